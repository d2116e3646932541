//! Where scripts send a creature. It gets there by itself, between their thoughts.

use super::interruption::interrupt;
use super::movement;
use crate::geometry::{Distance, Pos};
use crate::ids::EntityId;
use crate::outcome::Interruption;
use crate::path::Search;
use crate::world::World;

/// From straight away, in the order of preference.
const FLEEING_TURNS: [u16; 7] = [0, 45, 315, 90, 270, 135, 225];

/// False when no way was found, and it goes on as before.
pub(crate) fn walk_to(world: &mut World, id: EntityId, goal: Pos) -> bool {
    let Ok(at) = world.position(id) else { return false };
    let Search::Found(route) = world.pathfinder.find(&world.walls, at, goal) else { return false };
    interrupt(world, id, Interruption::Moved);
    movement::follow(world, id, route);
    true
}

/// By the straight walk that ends furthest from the threat. False when none leads away.
pub(crate) fn flee(world: &mut World, id: EntityId, threat: Pos, distance: Distance) -> bool {
    let Ok(at) = world.position(id) else { return false };
    let away = threat.direction_to(at).unwrap_or(0);
    let ends = FLEEING_TURNS
        .map(|turn| world.walls.furthest_clear(at, at.ahead((away + turn) % 360, distance)));
    let best = ends.into_iter().rev().max_by_key(|end| end.distance_squared(threat)).unwrap_or(at);
    best.distance_squared(threat) > at.distance_squared(threat) && walk_to(world, id, best)
}
