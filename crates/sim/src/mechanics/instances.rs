//! Who goes to which instance, and how one closes.

use crate::content::InstanceOwner;
use crate::entity::{Character, Detail, Instance, Player, ZoneClock};
use crate::geometry::Pos;
use crate::ids::{EntityId, ZoneId};
use crate::ledger::{Cause, Place};
use crate::time::{Period, Time};
use crate::world::{PendingDeparture, World};
use crate::zone_kind::ZoneKind;

/// How much longer a new instance waits for its first player.
const FIRST_WAIT: Period = Period::seconds(30);
/// Whoever arrives there is put at the zone's start.
const OFF_ANY_MAP: Pos = Pos { x: -1, y: -1 };

/// Where a player really goes. An instance's own map means that instance.
pub(crate) fn destination(world: &World, id: EntityId, zone: &ZoneId) -> ZoneId {
    if zone.as_str() == world.head.map.as_str() {
        return world.head.zone.clone();
    }
    let owner = world.content.maps.get(zone.as_str()).and_then(|map| map.instancing.owner);
    let (Some(owner), Ok(player)) = (owner, world.player(id)) else { return zone.clone() };
    let group = match owner {
        InstanceOwner::Player => None,
        InstanceOwner::Party => player.party.map(|party| format!("party-{party}")),
        InstanceOwner::Guild => player.guild.as_ref().map(|guild| guild.id.clone()),
    };
    ZoneId::instance(zone.as_str(), group.unwrap_or_else(|| id.to_string()))
}

/// For a character that goes from where it stands into that zone.
pub(crate) fn exit_from(zone: &ZoneId, character: &Character) -> Option<(ZoneId, Pos)> {
    let needs_exit =
        |zone: &ZoneId| matches!(zone.kind(), Some(ZoneKind::Owned | ZoneKind::Opened));
    match (needs_exit(&character.zone), needs_exit(zone)) {
        (_, false) => None,
        (true, true) => character.player.exit.clone(),
        (false, true) => Some((character.zone.declared().into(), character.position)),
    }
}

/// A zone that the world does not have stands for its start.
fn way_out(instance: &ZoneId, player: &Player, position: Pos) -> (ZoneId, Pos) {
    match instance.kind() {
        Some(ZoneKind::Copy(_)) => (instance.declared().into(), position),
        _ => player.exit.clone().unwrap_or((ZoneId::default(), OFF_ANY_MAP)),
    }
}

impl Character {
    /// For an offline one whose instance has retired.
    pub fn leave_instance(&mut self) {
        (self.zone, self.position) = way_out(&self.zone, &self.player, self.position);
        (self.player.exit, self.last_seen, self.zone_number) = (None, None, None);
        self.player.forget_surroundings();
    }
}

/// Unless a script has already sent the player elsewhere.
pub(crate) fn divert(world: &mut World, id: EntityId, zone: &ZoneId) {
    if let Some(position) = world.position(id).ok().filter(|_| !world.is_leaving(id)) {
        world.leaving.push(PendingDeparture { id, zone: zone.clone(), position });
    }
}

pub(crate) fn close(world: &mut World) {
    world.put(Instance::id(), Detail::Instance(Instance::Closing));
}

/// Unless somebody comes first.
pub(crate) fn closes_at(world: &World) -> Option<Time> {
    match world.instance()? {
        Instance::Deserted { since } if !world.has_players() => {
            Some(since.after(world.map.instancing.retire_time?))
        }
        Instance::Closing => Some(Time(0)),
        _ => None,
    }
}

pub(crate) fn is_due_to_close(world: &World) -> bool {
    closes_at(world).is_some_and(|at| at <= world.time())
}

pub(crate) fn send_everyone_out(world: &mut World) {
    let staying = world.entities().filter(|(id, _)| !world.is_leaving(*id));
    let departures = staying.filter_map(|(id, entity)| {
        let (zone, position) =
            way_out(&world.head.zone, entity.detail.player()?, entity.body.position);
        Some(PendingDeparture { id, zone, position })
    });
    let departures: Vec<_> = departures.collect();
    world.leaving.extend(departures);
}

/// Once everyone has left.
pub(crate) fn write_off(world: &mut World) {
    let all = world.entities().map(|(id, _)| id).filter(|id| *id != ZoneClock::id());
    for id in all.collect::<Vec<_>>() {
        let Some(entity) = world.entities.remove(id) else { continue };
        let mut loose = entity.detail.holdings();
        loose.truncate(loose.len() - entity.detail.stacks().count());
        for (good, quantity) in loose {
            world.record(good, quantity, (Place::loose(id), None), Cause::Retired);
        }
        for stack in entity.detail.stacks() {
            world.record_destroyed(id, stack, Cause::Retired);
        }
    }
    world.put(Instance::id(), Detail::Instance(Instance::Closed));
}

/// At the end of each tick.
pub(crate) fn note_occupation(world: &mut World) {
    let state = match (world.instance(), world.has_players()) {
        (None, _) if !world.head.zone.is_instance() => return,
        (None | Some(Instance::Deserted { .. }), true) => Instance::Occupied,
        (None, false) => Instance::Deserted { since: world.time().after(FIRST_WAIT) },
        (Some(Instance::Occupied), false) => Instance::Deserted { since: world.time() },
        _ => return,
    };
    world.put(Instance::id(), Detail::Instance(state));
}
