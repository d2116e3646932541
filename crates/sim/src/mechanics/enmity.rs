//! Who may hurt whom, and who may help. Where two have teams, those decide.

use super::parties;
use crate::content::Role;
use crate::ids::{EntityId, TeamId};
use crate::refusal::Refusal;
use crate::world::World;

fn teams(world: &World, one: EntityId, other: EntityId) -> Result<[Option<&TeamId>; 2], Refusal> {
    Ok([world.fighter(one).ok(), Some(world.living(other)?)].map(|it| it?.team.as_ref()))
}

pub(crate) fn ensure_enemy(
    world: &World,
    attacker: EntityId,
    target: EntityId,
) -> Result<(), Refusal> {
    let teams = teams(world, attacker, target)?;
    let role =
        world.creature_template(target).map(|it| it.role).filter(|it| *it != Role::Townsfolk);
    if attacker == target || !target.is_player() && role.is_none() {
        return Err(Refusal::InvalidTarget);
    }
    match (teams, attacker.is_player(), target.is_player()) {
        ([Some(mine), Some(theirs)], ..) if mine == theirs => return Err(Refusal::SameTeam),
        ([Some(_), Some(_)], ..) => {}
        ([None, None], false, false) => return Err(Refusal::InvalidTarget),
        (_, true, true) if parties::are_together(world, attacker, target) => {
            return Err(Refusal::SameParty);
        }
        (_, true, true) if !world.content.rules.pvp => return Err(Refusal::SafeArea),
        _ => {}
    }
    // A monster could not answer a player who is sheltered.
    let is_sheltered =
        |id: EntityId| id.is_player() && world.position(id).is_ok_and(|at| world.map.is_safe(at));
    let is_unfair = role != Some(Role::Dummy) && (is_sheltered(attacker) || is_sheltered(target));
    if is_unfair { Err(Refusal::SafeArea) } else { Ok(()) }
}

pub(crate) fn ensure_friend(
    world: &World,
    helper: EntityId,
    target: EntityId,
) -> Result<(), Refusal> {
    let is_friend = match teams(world, helper, target)? {
        [Some(mine), Some(theirs)] => mine == theirs,
        _ => helper.family() == target.family(),
    };
    if is_friend { Ok(()) } else { Err(Refusal::InvalidTarget) }
}
