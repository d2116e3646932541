//! Objects that scripts place, and tiles that they lay.

use super::reach;
use crate::entity::{Detail, Ground, Object};
use crate::geometry::{Area, Cell, Pos};
use crate::ids::{EntityId, Family, ObjectId, TileId};
use crate::refusal::Refusal;
use crate::world::World;

const MAX_OBJECTS: usize = 1_000_000;
const MAX_ON_A_CELL: usize = 4;

/// The oldest first.
pub(crate) fn at(world: &World, cell: Cell) -> Vec<EntityId> {
    let near = world.entities.objects.near(Area::point(cell.centre()));
    let mut found: Vec<_> = near.filter(|&id| world.position(id) == Ok(cell.centre())).collect();
    found.sort_unstable();
    found
}

fn is_stood_on(world: &World, cell: Cell) -> bool {
    let area = Area::point(cell.centre());
    let mut near = world.entities.players.near(area).chain(world.entities.creatures.near(area));
    near.any(|id| world.position(id).is_ok_and(|at| at.cell() == cell))
}

fn blocks(world: &World, template: &ObjectId) -> bool {
    world.content.objects.get(template).is_some_and(|it| it.blocks)
}

/// Why it cannot be placed there.
pub(crate) fn obstacle(world: &World, template: &ObjectId, cell: Cell) -> Option<String> {
    if world.walls.blocks(cell) {
        Some("the cell is blocked or off the map".into())
    } else if blocks(world, template) && is_stood_on(world, cell) {
        Some("somebody stands there".into())
    } else if world.entities.objects.len() >= MAX_OBJECTS {
        Some(format!("the zone has {MAX_OBJECTS} objects already"))
    } else {
        (at(world, cell).len() >= MAX_ON_A_CELL)
            .then(|| format!("the cell has {MAX_ON_A_CELL} objects already"))
    }
}

/// It has no [`obstacle`].
pub(crate) fn place(world: &mut World, template: ObjectId, cell: Cell) -> EntityId {
    let (id, blocks) = (world.new_id(Family::Object), blocks(world, &template));
    world.place(id, cell.centre(), Detail::Object(Object { template, ..Object::default() }));
    if blocks {
        note_occupation(world, cell);
    }
    id
}

/// It holds nothing.
pub(crate) fn remove(world: &mut World, id: EntityId) {
    let Some(entity) = world.entities.remove(id) else { return };
    let cell = entity.body.position.cell();
    if is_occupied(world, cell) {
        note_occupation(world, cell);
    }
}

fn ground(world: &World, cell: Cell) -> Option<(&Ground, u8)> {
    let (square, number) = Some(cell).filter(|it| it.x >= 0 && it.y >= 0).map(Ground::locate)?;
    if let Detail::Ground(ground) = world.detail(square)? { Some((ground, number)) } else { None }
}

fn is_occupied(world: &World, cell: Cell) -> bool {
    ground(world, cell).is_some_and(|(ground, number)| ground.occupied >> number & 1 == 1)
}

fn edit_ground(world: &mut World, cell: Cell, edit: impl FnOnce(&mut Ground, u8)) {
    let (square, number) = Ground::locate(cell);
    if world.entity(square).is_none() {
        let middle = |it: i32| it - it % Ground::SIDE + Ground::SIDE / 2;
        let (Pos { x, y }, last) =
            (Cell { x: middle(cell.x), y: middle(cell.y) }.centre(), world.map.walls.bounds().max);
        let position = Pos { x: x.min(last.x), y: y.min(last.y) };
        world.place(square, position, Detail::Ground(Ground::default()));
    }
    if let Some(Detail::Ground(ground)) = world.entities.edit_durably(square) {
        edit(ground, number);
    }
    world.derive_walls_of(square);
    world.changed_ground.push(square);
}

fn note_occupation(world: &mut World, cell: Cell) {
    let is_blocking = |id| {
        world.detail(id).and_then(Detail::object).is_some_and(|it| blocks(world, &it.template))
    };
    let is_blocked = at(world, cell).into_iter().any(is_blocking);
    if is_blocked != is_occupied(world, cell) {
        edit_ground(world, cell, |ground, number| ground.occupied ^= 1 << number);
    }
}

pub(crate) fn tile(world: &World, cell: Cell) -> Option<&TileId> {
    ground(world, cell).and_then(|(ground, number)| ground.tiles.get(&number))
}

/// The cell is on the map. Without a tile, it is as the map has it again.
pub(crate) fn set_tile(world: &mut World, cell: Cell, new: Option<TileId>) {
    if tile(world, cell) != new.as_ref() {
        edit_ground(world, cell, |ground, number| match new {
            Some(tile) => _ = ground.tiles.insert(number, tile),
            None => _ = ground.tiles.remove(&number),
        });
    }
}

/// The hooks do the rest.
pub(crate) fn use_object(world: &mut World, actor: EntityId, id: EntityId) -> Result<(), Refusal> {
    let template = world
        .detail(id)
        .and_then(Detail::object)
        .and_then(|it| world.content.objects.get(&it.template));
    template.filter(|it| it.is_usable).ok_or(Refusal::InvalidTarget)?;
    reach::ensure_in_interact_range(world, actor, id)?;
    super::movement::face(world, actor, world.position(id)?);
    Ok(())
}

/// An object whose template is gone without a word waits, unseen and in nobody's way.
pub(crate) fn follow_content(world: &mut World, id: EntityId) {
    let (content, Ok(position)) = (world.content.clone(), world.position(id)) else { return };
    let Some(object) = world.detail(id).and_then(Detail::object) else { return };
    let (template, holds_goods) =
        (&object.template, object.contents.as_ref().is_some_and(|it| !it.is_empty()));
    if !content.objects.contains_key(template) {
        match content.replacements.objects.get(template) {
            Some(Some(new)) => {
                if let Some(Detail::Object(object)) = world.entities.edit_durably(id) {
                    object.template = new.clone();
                }
            }
            Some(None) if !holds_goods => return remove(world, id),
            Some(None) => world.warn(format!("{id} holds goods, so it waits unseen: give `{template}` a successor in `[replaced.objects]`")),
            None => world.warn(format!("{id} waits unseen: the object `{template}` is gone, and `[replaced.objects]` does not name it")),
        }
    }
    let blocks =
        world.detail(id).and_then(Detail::object).is_some_and(|it| blocks(world, &it.template));
    if blocks != is_occupied(world, position.cell()) {
        note_occupation(world, position.cell());
    }
}
