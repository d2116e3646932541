//! When creatures think. With no player near they sleep, and cost nothing.

use crate::content::{CreatureTemplate, Role};
use crate::entity::Mind;
use crate::geometry::{Area, Distance, Pos};
use crate::ids::EntityId;
use crate::prefetch::PREFETCHED;
use crate::time::Period;
use crate::world::World;

pub(super) const IDLE_THINK_TENTHS: u32 = 8;

/// Whole squares of the grid, so that a creature is near a player exactly when the player is near it.
fn neighbourhood(world: &World, at: Pos) -> Area {
    let square = crate::grid::SQUARE.unsigned_abs();
    Area::around(at, Distance(world.content.limits.view_radius.0.div_ceil(square) * square))
}

pub(crate) fn has_player_near(world: &World, at: Pos) -> bool {
    world.entities.players.has_anyone_near(neighbourhood(world, at))
}

fn can_think(template: &CreatureTemplate) -> bool {
    template.role == Role::Monster
        || template.wander_radius > Distance(0)
        || template.think_time.is_some()
}

pub(crate) fn activate_around(world: &mut World, at: Pos) {
    let near = world.entities.creatures.near(neighbourhood(world, at)).collect();
    activate_all(world, near);
}

/// Those around `from` are awake already.
pub(crate) fn activate_ahead(world: &mut World, from: Pos, to: Pos) {
    let [before, area] = [from, to].map(|at| neighbourhood(world, at));
    activate_all(world, world.entities.creatures.newly_near(area, before));
}

fn activate_all(world: &mut World, mut near: Vec<EntityId>) {
    near.sort_unstable();
    for batch in near.chunks(PREFETCHED) {
        world.entities.prefetch_details(batch.iter().copied());
        batch.iter().for_each(|&id| activate(world, id));
    }
}

pub(crate) fn activate(world: &mut World, id: EntityId) {
    let Ok(creature) = world.creature(id) else { return };
    let sleeps = creature.think_at.is_none() && !creature.fighter.is_dead();
    if sleeps && world.content.creatures.get(&creature.template).is_some_and(can_think) {
        // Spread out, so that a herd does not think in one tick.
        let tick = world.rate().period();
        let turns = world.rate().ticks_in(Period::tenths(IDLE_THINK_TENTHS));
        think_in(world, id, Period(tick.0 * (1 + (id.number() % u64::from(turns)) as u32)));
    }
}

pub(crate) fn retaliate(world: &mut World, id: EntityId, attacker: EntityId) {
    let Ok(creature) = world.creature(id) else { return };
    let template = world.content.creatures.get(&creature.template);
    // Also on its way home, where it would otherwise take blows and never answer.
    let is_free = !matches!(creature.mind, Mind::Chasing { .. });
    if is_free && template.is_some_and(|it| it.role == Role::Monster) {
        set_mind(world, id, Mind::Chasing { target: attacker, failed_searches: 0 });
        think_in(world, id, world.rate().period());
    }
}

pub(crate) fn think_in(world: &mut World, id: EntityId, period: Period) {
    let at = world.time().after(period);
    if let Some(creature) = world.thoughts_mut(id) {
        creature.think_at = Some(at);
        world.entities.wake_by(id, at);
    }
}

pub(crate) fn sleep(world: &mut World, id: EntityId) {
    world.thoughts_mut(id).into_iter().for_each(|creature| creature.think_at = None);
}

pub(crate) fn set_mind(world: &mut World, id: EntityId, mind: Mind) {
    if let Some(creature) = world.creature_mut(id) {
        creature.mind = mind;
        creature.path.clear();
    }
}
