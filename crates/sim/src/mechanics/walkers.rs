//! Each tick's walk, with all that arriving sets off.

use super::movement::{end_leg, halt};
use super::{activation, hooks, portals, quests, vetoes};
use crate::entity::{Gait, Order, Trail};
use crate::geometry::Pos;
use crate::grid::Grid;
use crate::hook_table::Hook;
use crate::ids::EntityId;
use crate::outcome::Event;
use crate::prefetch::PREFETCHED;
use crate::refusal::Refusal;
use crate::stride::{Footing, walk};
use crate::value::Value;
use crate::world::World;

pub(crate) fn walk_everyone(world: &mut World) {
    let has_map_walls = world.walls.is_copy_of(&world.map.walls);
    let may_be_stopped =
        [Hook::BeforeEnterRegion, Hook::BeforePortal].iter().any(|&it| world.scripts.is_heard(it));
    let (rate, mut trail) = (world.rate(), world.max_lag().map(|_| Trail::default()));
    let walkers = world.entities.take_walkers();
    for (index, &id) in walkers.iter().enumerate() {
        if index % PREFETCHED == 0 {
            world.entities.prefetch_bodies(&walkers[index..walkers.len().min(index + PREFETCHED)]);
        }
        let Some(body) = world.entity(id).map(|entity| entity.body) else { continue };
        let Some(order) = body.order.filter(|_| body.walking) else { continue };
        let start = body.footing();
        let end = walk(&world.walls, start, order, rate, |_| {});
        let (from, to) = (start.position, end.position);
        if may_be_stopped
            && id.is_player()
            && let Err(reason) = ask_for_passage(world, id, (start, to), order)
        {
            halt(world, id);
            world.emit(Event::Stopped { player: id, reason });
            continue;
        }
        let goes_on = end != start && end != order.target.into();
        world.entities.walk_to(id, end, goes_on);
        trail.iter_mut().for_each(|trail| trail.note(id, from, to));
        // Clients repeat others' walks by the map's own walls, so they must be told.
        let is_off_course =
            !has_map_walls && end != walk(&world.map.walls, start, order, rate, |_| {});
        if is_off_course {
            world.entities.note_off_course(id);
        }
        if !goes_on && body.gait != Gait::Free {
            end_leg(world, id);
        } else if !goes_on && is_off_course {
            halt(world, id);
        }
        if id.is_player() {
            hooks::trigger_regions(world, id, Some(from), (from, to));
            quests::note_step(world, id, from, to);
        }
        if id.is_player() && from.cell() != to.cell() {
            if !Grid::same_square(from, to) {
                activation::activate_ahead(world, from, to);
            }
            portals::note_stride(world, id, start, order);
        }
    }
    world.trail = trail;
}

fn ask_for_passage(
    world: &mut World,
    id: EntityId,
    (start, to): (Footing, Pos),
    order: Order,
) -> Result<(), Refusal> {
    let (map, from) = (world.map.clone(), start.position);
    if world.scripts.is_heard(Hook::BeforeEnterRegion) {
        for region in map.regions_entered(Some(from), (from, to)) {
            vetoes::ask(world, Hook::BeforeEnterRegion, Some(id), |_| {
                vec![Value::Entity(id), Value::text(region)]
            })?;
        }
    }
    let Some(zone) = portals::entered(world, start, order).first().map(|it| it.zone.clone()) else {
        return Ok(());
    };
    vetoes::ask(world, Hook::BeforePortal, Some(id), |_| vec![Value::Entity(id), Value::text(zone)])
}
