//! Dying, what a kill is worth, and coming back.

use super::chronicle::{self, Deed};
use super::interruption::interrupt;
use super::{
    formulas, hooks, levels, loot, movement, parties, population, quests, teleport, vitals,
};
use crate::entity::Detail;
use crate::hook_table::Hook;
use crate::ids::EntityId;
use crate::outcome::{Event, Interruption, NewsKind};
use crate::refusal::Refusal;
use crate::value::Value;
use crate::world::{NewsDraft, World};

pub(crate) fn kill(world: &mut World, victim: EntityId, killer: EntityId) {
    let content = world.content.clone();
    let template = world.creature(victim).ok().and_then(|it| content.creatures.get(&it.template));
    let wait = template.map_or(content.rules.respawn_time, |template| template.respawn_time);
    let respawn_at = world.time().after(wait.max(world.rate().period()));
    // Durably, or a recovery from the ledger could bring it back to drop its loot again.
    let Some(fighter) = world.entities.edit_durably(victim).and_then(Detail::fighter_mut) else {
        return;
    };
    fighter.effects.retain(|id, _| content.effects.get(id).is_some_and(|it| it.outlasts_death));
    (fighter.respawn_at, fighter.pulse_at, fighter.fighting_until) = (Some(respawn_at), None, None);
    world.entities.wake_by(victim, respawn_at);
    movement::halt(world, victim);
    interrupt(world, victim, Interruption::Refused(Refusal::Dead));
    vitals::refresh(world, victim);
    world.emit(Event::Death { victim, killer });
    hooks::trigger(world, Hook::Death, || vec![Value::Entity(victim), Value::Entity(killer)]);

    let text = format!("{} was slain by {}", name(world, victim), name(world, killer));
    let (significance, private_to) = match template {
        Some(template) if template.boss => (900, None),
        Some(_) => (150, Some(killer)),
        None => (800, Some(victim)),
    };
    let position = world.position(victim).unwrap_or_default();
    let kind = NewsKind::CombatResult;
    world.announce(NewsDraft { kind, significance, position, private_to, text });

    let (Some(template), Some(creature)) = (template, world.creature_mut(victim)) else { return };
    let (id, attackers) = (creature.template.clone(), std::mem::take(&mut creature.attackers));
    creature.think_at = None;
    let present = attackers.iter().filter(|(player, _)| world.player(*player).is_ok());
    if let Some(&(hero, _)) = present.max_by_key(|(_, damage)| damage) {
        let again = template.boss.then(|| format!("slew {}", template.name));
        let (key, first) = (format!("slew {id}"), format!("slay {}", template.name));
        chronicle::record(world, hero, Deed { key, first, again });
    }
    let shares = parties::share_kill(world, position, &attackers, template.experience.into());
    for (&player, &share) in &shares {
        let share = formulas::experience(world, victim, player, share);
        levels::gain(world, player, share);
        quests::note_kill(world, player, &id);
    }
    if let Some(table) = template.loot.as_ref().and_then(|table| content.loot_tables.get(table)) {
        let winners = parties::main_attackers(world, &attackers, shares.into_keys());
        loot::roll(world, victim, table, winners);
    }
}

fn name(world: &World, id: EntityId) -> &str {
    match world.player(id) {
        Ok(player) => &player.name,
        Err(_) => world.creature_template(id).map_or("someone", |it| &it.name),
    }
}

pub(crate) fn wake(world: &mut World, id: EntityId) {
    let respawn_at = world.fighter(id).ok().and_then(|fighter| fighter.respawn_at);
    if !world.has_come(id, respawn_at) {
        return;
    }
    if let Ok(spawn) = world.creature(id).map(|creature| creature.spawn) {
        world.entities.remove(id);
        return population::replace(world, spawn);
    }
    let position = population::open_spot(world, id, world.map.start);
    if let Some(player) = world.player_mut(id) {
        player.fighter.respawn_at = None;
    }
    vitals::restore(world, id);
    vitals::keep_pulsing(world, id);
    world.emit(Event::Respawn { player: id, position });
    teleport::teleport(world, id, position);
}
