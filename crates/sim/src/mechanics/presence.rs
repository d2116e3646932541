//! Characters coming into a zone, lingering without a connection, and leaving it.

use super::{
    activation, holdings, hooks, loot, movement, population, quests, replacements, settlement,
    trade, vitals,
};
use crate::entity::{Body, Character, Detail, Fighter, Goods, Notes, Player, TradeEnd};
use crate::geometry::Pos;
use crate::hook_table::Hook;
use crate::ids::EntityId;
use crate::ledger::Cause;
use crate::outcome::Event;
use crate::time::Time;
use crate::value::Value;
use crate::world::World;

impl Player {
    fn shift_timers(&mut self, shift: impl Fn(Time) -> Time) {
        self.notes.timers.iter_mut().for_each(|(_, timer)| timer.at = shift(timer.at));
        self.fighter.shift_timers(shift);
    }

    /// Only players have the same id in every zone. Any other would name a stranger there.
    pub(crate) fn forget_surroundings(&mut self) {
        (self.choices, self.panel) = (None, None);
        self.fighter.effects.values_mut().for_each(|effect| forget_entity(&mut effect.source));
        let Notes { variables, timers } = &mut self.notes;
        let data = timers.iter_mut().map(|(_, timer)| &mut timer.data);
        variables.iter_mut().map(|(_, value)| value).chain(data).for_each(forget_entities);
    }
}

impl Fighter {
    fn shift_timers(&mut self, shift: impl Fn(Time) -> Time) {
        let effects = self.effects.values_mut().map(|effect| &mut effect.until);
        let single = [&mut self.fighting_until, &mut self.pulse_at, &mut self.respawn_at];
        for timer in self.cooldowns.values_mut().chain(effects).chain(single.into_iter().flatten())
        {
            *timer = shift(*timer);
        }
    }
}

pub(crate) fn create(world: &mut World, id: EntityId, name: &str) {
    if world.entity(id).is_some() {
        return;
    }
    let content = world.content.clone();
    let fighter = vitals::new_fighter(content.player.stats.clone(), content.player.radius);
    let position = population::open_spot(world, id, world.map.start);
    let (name, version) = (name.to_owned(), content.scripting.version);
    enter(world, id, position, Player { name, fighter, level: 1, version, ..Player::default() });
    vitals::start_whole(world, id);
    trigger_join_hooks(world, id, true);
    let events_before = world.outcome.events.len();
    for amount in &content.player.kit {
        let goods = Goods::plain(amount.item.clone(), amount.quantity);
        holdings::grant(world, id, &goods, Cause::StartingKit);
    }
    // The kit is in the first snapshot: it is no news to its owner.
    world.outcome.events.truncate(events_before);
}

pub(crate) fn arrive(world: &mut World, character: &Character) {
    let Character { id, position, .. } = *character;
    if world.entity(id).is_some() {
        return;
    }
    let (mut player, now) = (character.player.clone(), world.time());
    player.shift_timers(|remaining| Time(now.0 + remaining.0));
    if character.zone != world.head.zone {
        player.forget_surroundings();
    }
    let can_stand = character.zone == world.head.zone && world.can_stand(position);
    let position =
        if can_stand { position } else { population::open_spot(world, id, world.map.start) };
    enter(world, id, position, player);
    trigger_migration(world, id);
    trigger_join_hooks(world, id, false);
    world.entities.face(id, character.direction);
    // Its deadlines are looked at in this very tick, and the content may have changed meanwhile.
    world.entities.wake_by(id, now);
    replacements::apply(world, id);
    vitals::refresh(world, id);
    quests::note_position(world, id);
    settlement::settle(world, id);
}

/// The runner raises the character's version once every script has succeeded.
pub(crate) fn trigger_migration(world: &mut World, id: EntityId) {
    let version = world.player(id).map(|it| it.version);
    if let Some(version) = version.ok().filter(|it| *it < world.content.scripting.version) {
        // Also when no script listens.
        let arguments = vec![Value::Entity(id), Value::Int(version.into())];
        world.scripts.triggered.push((Hook::Migrate, arguments));
    }
}

fn trigger_join_hooks(world: &mut World, id: EntityId, is_new: bool) {
    hooks::trigger(world, Hook::Join, || vec![Value::Entity(id), Value::Bool(is_new)]);
    let at = world.position(id).unwrap_or_default();
    hooks::trigger_regions(world, id, None, (at, at));
}

fn enter(world: &mut World, id: EntityId, position: Pos, player: Player) {
    world.emit(Event::Joined { player: id, name: player.name.clone(), position });
    world.place(id, position, Detail::Player(Box::new(player)));
    world.outcome.ledger.arrivals.push(id);
    activation::activate_around(world, position);
}

pub(crate) fn rename(world: &mut World, id: EntityId, name: &str) {
    if let Some(player) = world.player_mut(id) {
        player.name = name.into();
    }
}

pub(crate) fn reconnect(world: &mut World, id: EntityId) {
    if let Some(player) = world.player_mut(id) {
        player.away_since = None;
    }
}

pub(crate) fn disconnect(world: &mut World, id: EntityId) {
    let now = world.time();
    if let Some(player) = world.player_mut(id) {
        player.away_since.get_or_insert(now);
        trade::withdraw(world, id, TradeEnd::Disconnected);
        movement::halt(world, id);
        world.entities.wake_by(id, now);
    }
}

/// Pulling the cable is no way out of a fight.
fn leaves_at(world: &World, id: EntityId) -> Option<Time> {
    let (player, rules) = (world.player(id).ok()?, &world.content.rules);
    let away_since = player.away_since?;
    let fight_ends = player.fighter.fighting_until.unwrap_or_default();
    Some(
        fight_ends
            .min(away_since.after(rules.fight_linger_time))
            .max(away_since.after(rules.linger_time))
            .max(player.stays_until),
    )
}

pub(crate) fn is_due_to_log_out(world: &mut World, id: EntityId) -> bool {
    world.has_come(id, leaves_at(world, id)) && !world.is_leaving(id)
}

pub(crate) fn log_out(world: &mut World, id: EntityId) {
    if let Some(character) = remove_character(world, id) {
        world.outcome.ledger.departures.push(character);
        world.emit(Event::Left { player: id });
    }
}

/// Takes a player out of the zone. The caller puts the character among the departures.
pub(crate) fn remove_character(world: &mut World, id: EntityId) -> Option<Character> {
    trade::withdraw(world, id, TradeEnd::Disconnected);
    let mut player = world.player(id).ok()?.clone();
    let body = world.entities.remove(id)?.body;
    let (now, zone) = (world.time(), world.head.zone.clone());
    player.shift_timers(|deadline| Time(deadline.since(now)));
    player.piles.insert(zone.clone(), loot::piles_on_ground(world, &player));
    (player.panel, player.stays_until) = (None, Time(0));
    (player.fighter.cast, player.fighter.route) = (None, Vec::new());
    // Instances are without number, so only the last is remembered.
    player.piles.retain(|it, piles| !piles.is_empty() && (*it == zone || !it.is_instance()));
    let last_seen = Some(world.clock.tick_of(player.away_since.take().unwrap_or(now)));
    let Body { position, direction, .. } = body;
    let zone_number = Some(world.head.zone_number);
    Some(Character { id, zone, position, direction, last_seen, zone_number, player })
}

/// For a value that leaves the zone.
pub(crate) fn forget_entities(value: &mut Value) {
    value.each_mut(&mut |value| {
        if let Value::Entity(id) = value {
            forget_entity(id)
        }
    });
}

fn forget_entity(id: &mut EntityId) {
    if !id.is_player() && *id != Notes::world_id() {
        *id = EntityId::LEFT_BEHIND;
    }
}
