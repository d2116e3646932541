//! Parties. The server keeps who belongs to which; the rules only hear of it.

use super::hooks;
use crate::entity::Player;
use crate::geometry::{Area, Pos};
use crate::hook_table::Hook;
use crate::ids::EntityId;
use crate::sorted::VecMap;
use crate::value::Value;
use crate::world::World;

/// Whoever did less than one part in this many of the most that anyone did has no claim on loot.
const LOOT_CLAIM_PARTS: u64 = 10;

/// Notes a change of party, guild or account.
pub(crate) fn note<T: PartialEq>(
    world: &mut World,
    id: EntityId,
    field: fn(&mut Player) -> &mut T,
    new: T,
) {
    if let Some(old) = world.player_mut(id).map(field).filter(|old| **old != new) {
        *old = new;
        hooks::trigger(world, Hook::Membership, || vec![Value::Entity(id)]);
    }
}

fn of(world: &World, id: EntityId) -> Option<u64> {
    world.player(id).ok()?.party
}

pub(crate) fn are_together(world: &World, one: EntityId, other: EntityId) -> bool {
    of(world, one).is_some_and(|party| of(world, other) == Some(party))
}

/// Everyone who has a part in a kill, with their experience. The parts add up to `experience`.
///
/// Each attacker earns by the damage done. What a party's members earn goes evenly to those of it
/// who are alive and near; when there are none, each keeps their own.
pub(crate) fn share_kill(
    world: &World,
    at: Pos,
    attackers: &[(EntityId, u64)],
    experience: u64,
) -> VecMap<EntityId, u64> {
    let mut shares = VecMap::new();
    let mut pools = VecMap::<u64, (Vec<EntityId>, u64)>::new();
    for (attacker, earned) in split(experience, attackers) {
        let pool = of(world, attacker)
            .map(|party| pools.entry(party).or_insert_with(|| (members_near(world, party, at), 0)));
        let own = shares.entry(attacker).or_default();
        *pool.filter(|(members, _)| !members.is_empty()).map_or(own, |(_, sum)| sum) += earned;
    }
    for (members, pool) in pools.into_values() {
        let evenly: Vec<_> = members.into_iter().map(|member| (member, 1)).collect();
        split(pool, &evenly).for_each(|(id, part)| *shares.entry(id).or_default() += part);
    }
    shares
}

/// Those of `sharers` who did more than scratch the victim. A party's damage counts as one.
pub(crate) fn main_attackers(
    world: &World,
    attackers: &[(EntityId, u64)],
    sharers: impl Iterator<Item = EntityId>,
) -> Vec<EntityId> {
    let side = |id| of(world, id).ok_or(id);
    let mut totals = VecMap::<_, u64>::new();
    attackers.iter().for_each(|&(id, damage)| *totals.entry(side(id)).or_default() += damage);
    let least = totals.values().max().map_or(0, |most| most.div_ceil(LOOT_CLAIM_PARTS));
    sharers.filter(|&id| totals.get(&side(id)).is_some_and(|&total| total >= least)).collect()
}

fn members_near(world: &World, party: u64, at: Pos) -> Vec<EntityId> {
    let reach = world.content.limits.view_radius;
    let is_near = |id| world.position(id).is_ok_and(|there| there.is_within(reach, at));
    let around = world.entities.players.near(Area::around(at, reach));
    let mut members: Vec<_> = around
        .filter(|&id| of(world, id) == Some(party) && is_near(id) && world.living(id).is_ok())
        .collect();
    members.sort_unstable();
    members
}

/// Rounds the running total rather than each part, so that nothing is lost.
fn split(whole: u64, weights: &[(EntityId, u64)]) -> impl Iterator<Item = (EntityId, u64)> {
    let total: u128 = weights.iter().map(|(_, weight)| u128::from(*weight)).sum();
    let (mut weight_so_far, mut given) = (0, 0);
    weights.iter().map(move |&(id, weight)| {
        weight_so_far += u128::from(weight);
        let due = (u128::from(whole) * weight_so_far / total.max(1)) as u64;
        (id, due - std::mem::replace(&mut given, due))
    })
}
