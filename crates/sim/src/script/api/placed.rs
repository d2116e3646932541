//! What scripts put into a zone: creatures, objects and tiles.

use super::arguments::{cell, checked_name, defined, existing, open_place};
use super::entities::listed;
use crate::entity::Detail;
use crate::geometry::{Area, Distance};
use crate::ids::EntityId;
use crate::mechanics::{objects, population};
use crate::script::session::{read, spend, write};
use crate::world::World;
use rhai::{Dynamic, Engine};

/// No script spawns where this many npcs are about already, which bounds them by the map's size.
const MAX_NPCS_AROUND: usize = 256;
/// Finding a cell's objects looks at all those around it.
const SEARCH_OPERATIONS: u32 = 20;

fn objects_at(world: &World, x: &Dynamic, y: &Dynamic) -> Result<Vec<EntityId>, String> {
    spend(SEARCH_OPERATIONS);
    Ok(objects::at(world, cell(x, y)?))
}

pub(super) fn register_queries(engine: &mut Engine) {
    engine.register_fn("objects_at", |x: Dynamic, y: Dynamic| {
        read(|world| objects_at(world, &x, &y).map(listed))
    });
    engine.register_fn("object_at", |x: Dynamic, y: Dynamic, template: &str| {
        read(|world| {
            let template = defined(&world.content.objects, "object", template)?;
            let is_it = |id: &EntityId| {
                world.detail(*id).and_then(Detail::object).is_some_and(|it| it.template == template)
            };
            let found = objects_at(world, &x, &y)?.into_iter().find(is_it);
            Ok(found.map_or(Dynamic::UNIT, Dynamic::from))
        })
    });
    engine.register_fn("can_place", |template: &str, x: Dynamic, y: Dynamic| {
        spend(SEARCH_OPERATIONS);
        read(|world| {
            let template = defined(&world.content.objects, "object", template)?;
            Ok(objects::obstacle(world, &template, cell(&x, &y)?).is_none())
        })
    });
    engine.register_fn("tile", |x: Dynamic, y: Dynamic| {
        read(|world| {
            Ok(objects::tile(world, cell(&x, &y)?).map_or(Dynamic::UNIT, |it| it.as_str().into()))
        })
    });
}

pub(super) fn register_actions(engine: &mut Engine) {
    engine.register_fn("spawn_creature", |creature: &str, x: Dynamic, y: Dynamic| {
        write(|world| {
            let at = open_place(world, &x, &y)?;
            if world.entities.creatures.near(Area::around(at, Distance::units(16))).count()
                >= MAX_NPCS_AROUND
            {
                return Err(format!("there are {MAX_NPCS_AROUND} npcs around ({x}, {y}) already"));
            }
            population::summon(world, &creature.into(), at)
                .ok_or_else(|| format!("there is no creature {creature:?}"))
        })
    });
    engine.register_fn("place", |template: &str, x: Dynamic, y: Dynamic| {
        spend(SEARCH_OPERATIONS);
        write(|world| {
            let (template, cell) =
                (defined(&world.content.objects, "object", template)?, cell(&x, &y)?);
            match objects::obstacle(world, &template, cell) {
                Some(obstacle) => Err(format!(
                    "no {template} fits on ({x}, {y}), since {obstacle}: ask `can_place` first"
                )),
                None => Ok(objects::place(world, template, cell)),
            }
        })
    });
    engine.register_fn("despawn", |id: EntityId| {
        write(|world| {
            match &*existing(world, id)?.detail {
                Detail::Creature(creature) if creature.spawn == population::SUMMONED => {
                    drop(world.entities.remove(id))
                }
                Detail::Object(object)
                    if object.contents.as_ref().is_none_or(|it| it.is_empty()) =>
                {
                    objects::remove(world, id)
                }
                Detail::Object(_) => {
                    return Err(format!("{id} holds goods: `transfer` or `take` them first"));
                }
                _ => return Err(format!("{id} was not spawned by a script")),
            }
            Ok(())
        })
    });
    engine.register_fn("set_state", |id: EntityId, state: &str| {
        write(|world| {
            let state = if state.is_empty() { String::new() } else { checked_name(state)? };
            existing(world, id)?;
            let Some(Detail::Object(object)) = world.entities.edit_durably(id) else {
                return Err(format!("{id} is not an object"));
            };
            object.state = state.into();
            Ok(())
        })
    });
    engine.register_fn("set_tile", |x: Dynamic, y: Dynamic, tile: &str| {
        write(|world| set_tile(world, &x, &y, Some(tile)))
    });
    engine.register_fn("set_tile", |x: Dynamic, y: Dynamic, (): ()| {
        write(|world| set_tile(world, &x, &y, None))
    });
}

fn set_tile(world: &mut World, x: &Dynamic, y: &Dynamic, tile: Option<&str>) -> Result<(), String> {
    let (tile, cell) =
        (tile.map(|id| defined(&world.content.tiles, "tile", id)).transpose()?, cell(x, y)?);
    if !world.map.walls.bounds().contains(cell.centre()) {
        return Err(format!("({x}, {y}) is off the map"));
    }
    objects::set_tile(world, cell, tile);
    Ok(())
}
