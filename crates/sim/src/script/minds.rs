//! Who thinks for a creature: `on_think`, or else the built-in mind.

use super::{budget, runner};
use crate::hook_table::Hook;
use crate::ids::EntityId;
use crate::mechanics::activation::{has_player_near, sleep, think_in};
use crate::mechanics::monsters;
use crate::value::Value;
use crate::world::World;

pub(crate) fn wake(world: &mut World, id: EntityId) {
    let think_at = world.creature(id).ok().and_then(|it| it.think_at);
    if !world.has_come(id, think_at) {
        return;
    }
    let think_time = || world.creature_template(id)?.think_time;
    match world.scripts.is_heard(Hook::Think).then(think_time).flatten() {
        None => match monsters::think(world, id) {
            Some(period) => think_in(world, id, period),
            None => sleep(world, id),
        },
        Some(_) if !world.position(id).is_ok_and(|at| has_player_near(world, at)) => {
            sleep(world, id)
        }
        Some(_) if budget::is_tick_spent(world) => think_in(world, id, world.rate().period()),
        Some(period) => {
            think_in(world, id, period);
            think_by_script(world, id);
        }
    }
}

/// If no script runs to its end, the built-in mind has this thought.
fn think_by_script(world: &mut World, id: EntityId) {
    runner::run_triggered(world);
    let mut has_thought = false;
    for entry in world.scripts.listeners(Hook::Think).to_vec() {
        if world.living(id).is_err() {
            return;
        }
        has_thought |= runner::run(world, &entry, None, &[Value::Entity(id)]).is_ok();
    }
    if !has_thought {
        monsters::think(world, id);
    }
}
