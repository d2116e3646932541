//! Brings creatures and resources into line with new content. Only the difference comes or goes,
//! and nothing that a script has spawned or given variables goes without a warning.

use super::population::{self, SUMMONED};
use super::{activation, movement, vitals};
use crate::content::{Spawn, Spawned};
use crate::entity::{Detail, Mind, SpawnKey};
use crate::geometry::{Area, Distance};
use crate::ids::EntityId;
use crate::sorted::sort_by_key;
use crate::world::World;
use std::collections::BTreeMap;

/// How far a summoned creature is moved to get it out of a new wall.
const STEP_ASIDE: Distance = Distance::units(4);

pub(crate) fn follow_content(world: &mut World) {
    let map = world.map.clone();
    let mut vacancies = BTreeMap::<SpawnKey, u32>::new();
    for spawn in &map.spawns {
        *vacancies.entry(population::spawn_key(spawn)).or_default() += spawn.count;
    }
    let mut spawned: Vec<_> =
        world.entities().filter_map(|(id, it)| Some((id, origin(&it.detail)?.0))).collect();
    sort_by_key(&mut spawned, |&(id, _)| !has_notes(world, id));

    let mut without_spawn = Vec::new();
    for (id, key) in spawned {
        let vacancy = vacancies.get_mut(&key).filter(|count| **count > 0);
        if !follow_replacement(world, id) {
            world.entities.remove(id);
        } else if key == SUMMONED {
            keep_summoned(world, id);
        } else if let Some(count) = vacancy.filter(|_| !is_walled_in(world, id)) {
            *count -= 1;
            refresh(world, id);
        } else {
            without_spawn.push(id);
        }
    }
    for id in without_spawn {
        let is_vacant = |spawn: &&Spawn| vacancies[&population::spawn_key(spawn)] > 0;
        let fitting = has_notes(world, id)
            .then(|| nearest_of_its_kind(world, id, map.spawns.iter().filter(is_vacant)));
        match fitting.flatten() {
            Some(spawn) => {
                *vacancies.entry(population::spawn_key(spawn)).or_default() -= 1;
                reassign(world, id, spawn);
            }
            None => discard(world, id),
        }
    }
    for spawn in &map.spawns {
        for _ in 0..vacancies.remove(&population::spawn_key(spawn)).unwrap_or(0) {
            population::spawn_one(world, spawn);
        }
    }
}

/// Removes what the new content has no place for.
pub(crate) fn discard(world: &mut World, id: EntityId) {
    if has_notes(world, id) {
        world.warn(format!(
            "{} has no place in the new content, and is deleted",
            describe(world, id)
        ));
    }
    world.entities.remove(id);
}

fn origin(detail: &Detail) -> Option<(SpawnKey, Spawned)> {
    match detail {
        Detail::Creature(it) => Some((it.spawn, Spawned::Creature(it.template.clone()))),
        Detail::Node(it) => Some((it.spawn, Spawned::Resource(it.resource.clone()))),
        _ => None,
    }
}

fn has_notes(world: &World, id: EntityId) -> bool {
    world.detail(id).and_then(Detail::notes).is_some_and(|notes| !notes.is_empty())
}

fn is_walled_in(world: &World, id: EntityId) -> bool {
    world.position(id).is_ok_and(|at| world.map.walls.blocks(at.cell()))
}

fn describe(world: &World, id: EntityId) -> String {
    let what = match world.detail(id).and_then(origin) {
        Some((_, Spawned::Creature(template))) => format!("the creature `{template}`"),
        Some((_, Spawned::Resource(resource))) => format!("the resource `{resource}`"),
        None => "a townsperson".into(),
    };
    let notes = world.detail(id).and_then(Detail::notes).into_iter();
    let names: Vec<_> = notes.flat_map(|it| it.variables.keys().chain(it.timers.keys())).collect();
    if names.is_empty() {
        return format!("{what} ({id})");
    }
    format!("{what} ({id}), with the variables and timers {names:?},")
}

/// False for a creature that `[replaced.creatures]` deletes.
fn follow_replacement(world: &mut World, id: EntityId) -> bool {
    let template = world.creature(id).ok().map(|creature| &creature.template);
    match template.and_then(|it| world.content.replacements.creatures.get(it)).cloned() {
        None => true,
        Some(None) => false,
        Some(Some(new)) => {
            if let Some(Detail::Creature(creature)) = world.entities.edit_durably(id) {
                creature.template = new;
            }
            true
        }
    }
}

/// One whose template is gone waits unseen if it has variables, so that a later patch can save them.
fn keep_summoned(world: &mut World, id: EntityId) {
    let (Ok(creature), Ok(at)) = (world.creature(id), world.position(id)) else { return };
    let (template, map) = (creature.template.clone(), world.map.clone());
    if [at, creature.home].iter().any(|place| map.walls.blocks(place.cell())) {
        let aside = Area::around(at, STEP_ASIDE);
        let has_room = map.walls.open_cells(aside).next().is_some();
        move_home(world, id, if has_room { aside } else { map.start });
    }
    if world.content.creatures.contains_key(&template) {
        return refresh(world, id);
    }
    let gone = format!("{} was spawned by a script, and no longer exists", describe(world, id));
    if !has_notes(world, id) {
        world.entities.remove(id);
        return world.warn(format!("{gone}: it is deleted"));
    }
    world.warn(format!(
        "{gone}: it waits unseen. Under `[replaced.creatures]`, write \
         `\"{template}\" = \"another-creature\"`, or `false` to delete it"
    ));
    movement::halt(world, id);
    activation::set_mind(world, id, Mind::Idle);
    activation::sleep(world, id);
}

fn nearest_of_its_kind<'a>(
    world: &World,
    id: EntityId,
    spawns: impl Iterator<Item = &'a Spawn>,
) -> Option<&'a Spawn> {
    let ((_, what), at) = (origin(world.detail(id)?)?, world.position(id).ok()?);
    spawns.filter(|it| it.what == what).min_by_key(|it| it.area.centre().distance_squared(at))
}

fn reassign(world: &mut World, id: EntityId, spawn: &Spawn) {
    match world.entities.edit_durably(id) {
        Some(Detail::Creature(creature)) => creature.spawn = population::spawn_key(spawn),
        Some(Detail::Node(node)) => node.spawn = population::spawn_key(spawn),
        _ => {}
    }
    if is_walled_in(world, id) || !world.position(id).is_ok_and(|at| spawn.area.contains(at)) {
        move_home(world, id, spawn.area);
    }
    refresh(world, id);
}

fn move_home(world: &mut World, id: EntityId, area: Area) {
    let home = population::open_spot(world, id, area);
    world.entities.teleport(id, home);
    world.creature_mut(id).into_iter().for_each(|creature| creature.home = home);
}

fn refresh(world: &mut World, id: EntityId) {
    if let Some(Detail::Node(node)) = world.detail(id)
        && let Some(most) = world.content.resources.get(&node.resource).map(|it| it.charges)
        && node.charges > most
        && let Some(Detail::Node(node)) = world.entities.edit_durably(id)
    {
        node.charges = most;
    }
    // An order may lead off the new map.
    movement::halt(world, id);
    vitals::refresh(world, id);
    activation::activate(world, id);
}
