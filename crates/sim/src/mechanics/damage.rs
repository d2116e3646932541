//! What a blow does.

use super::interruption::interrupt;
use super::{activation, death, formulas, vetoes, vitals};
use crate::content::{Damage, Role};
use crate::hook_table::Hook;
use crate::ids::{EntityId, SkillId};
use crate::keys::Rng;
use crate::outcome::{Event, Interruption};
use crate::value::Value;
use crate::world::World;

/// How many players can share in one kill.
const MAX_ATTACKERS: usize = 1_024;

/// Starts or prolongs a fight between two.
pub(crate) fn provoke(world: &mut World, attacker: EntityId, target: EntityId) {
    let until = world.time().after(world.content.rules.fight_time);
    for id in [attacker, target] {
        if let Some(fighter) = world.fighter_mut(id) {
            fighter.fighting_until = Some(until);
        }
    }
    activation::retaliate(world, target, attacker);
}

pub(crate) fn strike(
    world: &mut World,
    source: EntityId,
    target: EntityId,
    (skill, blow): (&SkillId, &Damage),
    rng: &mut Rng,
) {
    let (Ok(attacker), Ok(defender)) = (world.fighter(source), world.living(target)) else {
        return;
    };
    let power = u128::from(attacker.stats.power) * u128::from(blow.power_percent) / 100;
    let rolled = rng.span(blow.amount);
    let critical = rng.chance(attacker.stats.crit_percent, 100);
    let percent = if critical { world.content.rules.crit_damage_percent } else { 100 };
    let dealt = (u128::from(rolled) + power) * u128::from(percent)
        / (100 + u128::from(defender.stats.armour));
    let amount = u32::try_from(dealt.max(1)).unwrap_or(u32::MAX);
    let hit = Hit { amount, rolled, critical, kind: &blow.kind, skill: Some(skill) };
    hurt(world, source, target, hit);
}

#[derive(Clone, Copy)]
pub(crate) struct Hit<'a> {
    amount: u32,
    /// Before power, armour and a critical hit.
    rolled: u32,
    critical: bool,
    kind: &'a str,
    skill: Option<&'a SkillId>,
}

/// The members of `hit`, for `check` to know.
pub(crate) const HIT_MEMBERS: [&str; 7] =
    ["source", "target", "amount", "rolled", "is_critical", "kind", "skill"];

impl<'a> Hit<'a> {
    /// Past armour.
    pub(crate) fn direct(amount: u32, kind: &'a str) -> Self {
        Self { amount, rolled: amount, critical: false, kind, skill: None }
    }

    fn describe(self, source: EntityId, target: EntityId, amount: u32) -> Value {
        let values = [
            Value::Entity(source),
            Value::Entity(target),
            Value::Int(amount.into()),
            Value::Int(self.rolled.into()),
            Value::Bool(self.critical),
            Value::text(self.kind),
            self.skill.map(Value::text).unwrap_or_default(),
        ];
        Value::Map(HIT_MEMBERS.into_iter().map(String::from).zip(values).collect())
    }
}

pub(crate) fn hurt(world: &mut World, source: EntityId, target: EntityId, hit: Hit<'_>) {
    let Hit { critical, kind, .. } = hit;
    let Ok(health) = world.living(target).map(|fighter| fighter.health) else { return };
    let describe = |amount| hit.describe(source, target, amount);
    let amount = formulas::damage(world, hit.amount, describe);
    if vetoes::ask(world, Hook::BeforeDamage, Some(source), |_| vec![describe(amount)]).is_err() {
        return;
    }
    world.emit(Event::Damage { source, target, amount, critical, kind: kind.to_owned() });
    let lost = amount.min(health);
    let is_dummy = world.creature_template(target).is_some_and(|it| it.role == Role::Dummy);
    if !is_dummy && source.is_player() {
        credit(world, target, source, lost);
    }
    let Some(fighter) = world.fighter_mut(target) else { return };
    fighter.health -= lost;
    if fighter.health == 0 && is_dummy {
        fighter.health = fighter.stats.max_health;
    }
    if fighter.health == 0 {
        death::kill(world, target, source);
    } else {
        vitals::keep_pulsing(world, target);
        if lost > 0 {
            interrupt(world, target, Interruption::Damaged);
        }
    }
}

fn credit(world: &mut World, target: EntityId, player: EntityId, damage: u32) {
    let Some(creature) = world.creature_mut(target) else { return };
    if let Some((_, total)) = creature.attackers.iter_mut().find(|(id, _)| *id == player) {
        *total += u64::from(damage);
    } else if creature.attackers.len() < MAX_ATTACKERS {
        creature.attackers.push((player, damage.into()));
    } else if let Some(least) = creature.attackers.iter_mut().min_by_key(|(_, total)| *total) {
        // With what the other had, or the next newcomer would push this one out before it adds up.
        *least = (player, least.1 + u64::from(damage));
    }
}
