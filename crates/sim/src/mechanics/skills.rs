//! Attacks and skills, for players and creatures alike: who may use one, and when.

use super::interruption::take_cast;
use super::release::Release;
use super::{movement, reach, targeting, vitals};
use crate::content::Skill;
use crate::entity::{Cast, Focus};
use crate::ids::{EntityId, SkillId};
use crate::input::Aim;
use crate::outcome::{Event, Interruption};
use crate::refusal::Refusal;
use crate::time::Lag;
use crate::world::World;

pub(crate) fn attack(
    world: &mut World,
    actor: EntityId,
    target: EntityId,
    skill: Option<&SkillId>,
) -> Result<(), Refusal> {
    let skill = skill.unwrap_or(&world.content.player.basic_attack).clone();
    use_known(world, actor, &skill, Aim::Entity(target), Lag(0))
}

pub(crate) fn use_known(
    world: &mut World,
    actor: EntityId,
    skill: &SkillId,
    aim: Aim,
    lag: Lag,
) -> Result<(), Refusal> {
    if !world.player(actor)?.known_skills(&world.content.player).any(|known| known == skill) {
        return Err(Refusal::UnknownSkill);
    }
    let aim = match aim {
        Aim::Entity(target) => Aim::Entity(reach::as_seen_by(world, actor, target)),
        other => other,
    };
    cast(world, actor, skill, aim, lag)
}

/// Checks run cheapest first: most refused casts never reach the line of sight.
pub(crate) fn cast(
    world: &mut World,
    caster: EntityId,
    id: &SkillId,
    aim: Aim,
    lag: Lag,
) -> Result<(), Refusal> {
    let content = world.content.clone();
    let skill = content.skills.get(id).ok_or(Refusal::UnknownSkill)?;
    ensure_able(world, caster, id, skill)?;
    let focus = targeting::focus(world, caster, skill, aim)?;
    let Some(casting) = skill.casting else {
        let lag =
            lag.min(world.max_lag().filter(|_| skill.looks_back(world.rate())).unwrap_or_default());
        return Release::prepare(world, caster, (id, skill), (focus, lag))
            .map(|it| it.pay_and_apply(world));
    };
    let (began_at, ends_at) = (world.time(), world.time().after(casting.time));
    movement::face(world, caster, targeting::place_of(world, focus)?);
    if casting.ends_on_move {
        movement::follow(world, caster, Vec::new());
    }
    if let Some(fighter) = world.fighter_mut(caster) {
        fighter.cast = Some(Box::new(Cast { skill: id.clone(), focus, began_at, ends_at }));
    }
    world.entities.wake_by(caster, ends_at);
    Ok(())
}

/// For scripts: at once and at no cost, whatever the caster is doing.
pub(crate) fn trigger(
    world: &mut World,
    caster: EntityId,
    id: &SkillId,
    aim: Aim,
) -> Result<(), Refusal> {
    let content = world.content.clone();
    let skill = content.skills.get(id).ok_or(Refusal::UnknownSkill)?;
    let focus = targeting::focus(world, caster, skill, aim)?;
    Release::prepare(world, caster, (id, skill), (focus, Lag(0))).map(|it| it.apply(world))
}

/// Finishes a cast. Its warning could be seen and dodged, so it looks back for nobody.
pub(crate) fn wake(world: &mut World, source: EntityId) {
    let ends_at = world.fighter(source).ok().and_then(|it| Some(it.cast.as_ref()?.ends_at));
    if world.has_come(source, ends_at)
        && let Some(Cast { skill, focus, .. }) = take_cast(world, source)
        && let Err(refusal) = finish(world, source, &skill, focus)
    {
        let reason = Interruption::Refused(refusal);
        world.emit(Event::CastInterrupted { source, skill, reason });
    }
}

fn finish(world: &mut World, caster: EntityId, id: &SkillId, focus: Focus) -> Result<(), Refusal> {
    let content = world.content.clone();
    let skill = content.skills.get(id).ok_or(Refusal::UnknownSkill)?;
    ensure_able(world, caster, id, skill)?;
    let focus = match focus {
        Focus::Entity(target) => targeting::focus(world, caster, skill, Aim::Entity(target))?,
        place => place,
    };
    Release::prepare(world, caster, (id, skill), (focus, Lag(0))).map(|it| it.pay_and_apply(world))
}

fn ensure_able(
    world: &World,
    caster: EntityId,
    id: &SkillId,
    skill: &Skill,
) -> Result<(), Refusal> {
    vitals::ensure_ready(world, caster, id.as_str())?;
    let fighter = world.fighter(caster)?;
    let effects = || fighter.effects.keys().filter_map(|id| world.content.effects.get(id));
    let objections = [
        (fighter.is_dead(), Refusal::Dead),
        (effects().any(|it| it.blocks_skills), Refusal::Stunned),
        (skill.dash.is_some() && effects().any(|it| it.blocks_move), Refusal::Rooted),
        (fighter.cast.is_some(), Refusal::Casting),
        (fighter.mana < skill.mana, Refusal::NotEnoughMana),
    ];
    objections.into_iter().find(|(holds, _)| *holds).map_or(Ok(()), |(_, refusal)| Err(refusal))
}
