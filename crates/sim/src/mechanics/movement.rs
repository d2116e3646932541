//! Orders to walk. An intent only sets one; the tick moves everyone once, at their own speed.

use super::interruption::interrupt;
use crate::content::Shove;
use crate::entity::{Body, Fighter, Gait, Order};
use crate::geometry::{Distance, Pos, degrees_apart};
use crate::ids::EntityId;
use crate::outcome::{Event, Interruption};
use crate::refusal::Refusal;
use crate::world::World;

/// How far behind or ahead of the server an honest client may be.
const MAX_LAG_TENTHS: u32 = 20;
const POSITION_SLACK: Distance = Distance::units(1);
/// Clients stop by a move to where they stand, and that must not end a cast.
const STOPPING_SLACK: Distance = Distance(50);

/// How far beside a straight line a client's rounded steps may lie, and how much of an angle that
/// may make.
const SWAY: Distance = Distance(3);
const MAX_SWAY_DEGREES: u16 = 12;
const DEGREES_IN_RADIAN: u32 = 57;

pub(crate) fn order(
    world: &mut World,
    actor: EntityId,
    target: Pos,
    direction: Option<u16>,
) -> Result<(), Refusal> {
    if !world.map.walls.bounds().contains(target) {
        return Err(Refusal::OutOfBounds);
    }
    if world.fighter(actor)?.cast.is_some()
        && !target.is_within(STOPPING_SLACK, world.position(actor)?)
    {
        interrupt(world, actor, Interruption::Moved);
    }
    match direction {
        Some(direction) => world.entities.face(actor, direction),
        None => face_unless_ahead(world, actor, target),
    }
    head_for(world, actor, target);
    Ok(())
}

pub(crate) fn ensure_plausible(
    world: &World,
    fighter: &Fighter,
    truth: Pos,
    claimed: Pos,
) -> Result<(), Refusal> {
    // A client that has not yet heard of a snare still walks at the usual speed.
    let speed = fighter.stats.speed.max(world.content.player.stats.speed);
    let reach = Distance(speed.0 * MAX_LAG_TENTHS) + POSITION_SLACK;
    let shoves = world.content.skills.values().flat_map(|it| [it.dash, it.knockback]).flatten();
    let mut reaches = std::iter::once(reach).chain(shoves.map(|it| reach + it.distance));
    if reaches.any(|it| claimed.is_within(it, truth)) {
        Ok(())
    } else {
        Err(Refusal::ImplausiblePosition)
    }
}

fn body(world: &World, id: EntityId) -> Body {
    world.entity(id).map(|entity| entity.body).unwrap_or_default()
}

pub(crate) fn is_shoved(world: &World, id: EntityId) -> bool {
    body(world, id).gait == Gait::Shoved
}

pub(crate) fn head_for(world: &mut World, id: EntityId, target: Pos) {
    if is_shoved(world, id) {
        follow(world, id, vec![target]);
    } else {
        set_off(world, id, target, Gait::Free);
    }
}

/// Waypoints, the next one last. A shove runs to its end first.
pub(crate) fn follow(world: &mut World, id: EntityId, route: Vec<Pos>) {
    world.fighter_mut(id).into_iter().for_each(|fighter| fighter.route.clone_from(&route));
    if !is_shoved(world, id) {
        take_next_leg(world, id);
    }
}

fn set_off(world: &mut World, id: EntityId, target: Pos, gait: Gait) {
    if let Ok(fighter) = world.fighter(id) {
        world.entities.set_order(id, Some(Order { target, speed: fighter.stats.speed }), gait);
    }
}

fn take_next_leg(world: &mut World, id: EntityId) {
    let Some(Fighter { route, .. }) = world.fighter_mut(id) else { return };
    let Some(next) = route.pop() else { return halt(world, id) };
    let gait = if route.is_empty() { Gait::Free } else { Gait::Routed };
    face(world, id, next);
    set_off(world, id, next, gait);
}

/// When an order that was not free leads no further.
pub(crate) fn end_leg(world: &mut World, id: EntityId) {
    let Body { position, order: Some(order), gait, .. } = body(world, id) else { return };
    if gait == Gait::Shoved || position == order.target {
        take_next_leg(world, id);
    } else if order.speed > Distance(0) {
        halt(world, id);
    }
}

/// After a change of stats.
pub(crate) fn follow_speed(world: &mut World, id: EntityId) {
    let Body { order, gait, .. } = body(world, id);
    let speed = world.fighter(id).map(|it| it.stats.speed);
    if let Some(order) = order.filter(|it| gait != Gait::Shoved && Ok(it.speed) != speed) {
        set_off(world, id, order.target, gait);
    }
}

/// Straight along a direction, and no further than the first wall. A walk goes on afterwards.
pub(crate) fn shove(
    world: &mut World,
    id: EntityId,
    toward: Pos,
    Shove { distance, speed }: Shove,
) {
    let Body { position, order, walking, gait, .. } = body(world, id);
    let target = world.walls.furthest_clear(position, position.toward(toward, distance));
    let Some(Fighter { route, .. }) = world.fighter_mut(id).filter(|_| target != position) else {
        return;
    };
    if gait == Gait::Free {
        route.clear();
    }
    let is_unfinished = |it: &Order| walking || it.speed == Distance(0) && it.target != position;
    route.extend(order.filter(|it| gait != Gait::Shoved && is_unfinished(it)).map(|it| it.target));
    let order = Order { target, speed };
    world.entities.set_order(id, Some(order), Gait::Shoved);
    world.emit(Event::Shoved { id, order });
}

/// It ends a shove too.
pub(crate) fn halt(world: &mut World, id: EntityId) {
    if body(world, id).order.is_some() {
        world.entities.set_order(id, None, Gait::Free);
    }
}

pub(crate) fn face(world: &mut World, id: EntityId, toward: Pos) {
    if let Some(direction) = world.position(id).ok().and_then(|at| at.direction_to(toward)) {
        world.entities.face(id, direction);
    }
}

/// A near target says little of its direction, so facing it exactly would flicker with every step.
fn face_unless_ahead(world: &mut World, id: EntityId, target: Pos) {
    let Body { position, direction: old, .. } = body(world, id);
    let Some(new) = position.direction_to(target) else { return };
    let angle = degrees_apart(old, new);
    let length = Distance(SWAY.0 * DEGREES_IN_RADIAN / u32::from(angle.max(1)));
    if angle > MAX_SWAY_DEGREES || !position.is_within(length, target) {
        world.entities.face(id, new);
    }
}
