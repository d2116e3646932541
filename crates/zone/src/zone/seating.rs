//! Connections coming into a zone and leaving it.
//!
//! An offline character names the one zone that may take it in, and nothing else can change that
//! name. So two zones never take the same character, and a portal is a logout and a login.

use super::round::Zone;
use crate::closing::ClosingLinks;
use crate::connection::Connection;
use crate::handoff::Handoff;
use crate::intents;
use crate::link::{Closing, Link};
use crate::notice::{CommandResult, Report};
use crate::rate_limits::RateLimits;
use crate::seat::{Presence, Seat, TickInputs};
use truetick_protocol::{ErrorCode, close};
use truetick_sim::content::Content;
use truetick_sim::{Character, EntityId, Input, IntentMemory, ZoneId};

pub const FULL: Closing = (close::UNAVAILABLE, "the server is full");
pub const OVERLOADED: Closing = (close::UNAVAILABLE, "the server is overloaded");
pub const REPLACED: Closing = (close::REPLACED, "connected again elsewhere");
pub const NOT_LOADED: Closing = (close::UNAVAILABLE, "the character could not be loaded");

/// The zone that may take in an offline character, or a new one.
pub fn home_zone<'a>(content: &'a Content, character: Option<&'a Character>) -> &'a ZoneId {
    let named = character.map(|character| &character.zone);
    named.filter(|zone| content.map_of(zone).is_some()).unwrap_or(&content.start_zone)
}

impl<L: Link> Zone<L> {
    /// While it is, newcomers are turned away.
    pub fn set_overloaded(&mut self, is_overloaded: bool) {
        self.is_overloaded = is_overloaded;
    }

    pub fn admit(&mut self, Handoff { link, session, .. }: Handoff<L>, now_ms: u64) {
        let player = session.login.player;
        let is_full = self.connections >= self.world.content().limits.max_players as usize;
        match self.connection(player).map(|seated| seated.session.logged_in_ms) {
            // A login that was held up on its way must not displace the client's next try.
            Some(seated_ms) if seated_ms > session.logged_in_ms => {
                return self.closing_links.close(link, REPLACED, now_ms);
            }
            // Whoever is playing already is not thrown out for taking a portal.
            None if is_full && !session.is_welcomed => {
                return self.closing_links.close(link, FULL, now_ms);
            }
            None if self.is_overloaded && !session.is_welcomed => {
                return self.closing_links.close(link, OVERLOADED, now_ms);
            }
            _ => {}
        }
        let index = self.seat_for(player, now_ms);
        self.last_serial += 1;
        let mut connection = Box::new(Connection::new(link, session, self.last_serial, now_ms));
        if let Some(old) = &self.seats[index].connection {
            connection.replaces(old);
        }
        self.disconnect(index, REPLACED, now_ms);
        self.connections += 1;
        self.seats[index].connect(connection, now_ms);
    }

    pub(super) fn connection(&mut self, player: EntityId) -> Option<&mut Connection<L>> {
        self.seats[*self.seat_of.get(player)?].connection.as_deref_mut()
    }

    /// The player's seat. The store is asked for a character that is not here.
    pub(super) fn seat_for(&mut self, player: EntityId, now_ms: u64) -> usize {
        let index = self.seat_of.get(player).copied().unwrap_or_else(|| {
            self.seat_of.insert(player, self.seats.len());
            self.seats
                .push(Seat::new(player, RateLimits::new(&self.world.content().limits, now_ms)));
            self.seats.len() - 1
        });
        let seat = &mut self.seats[index];
        if matches!(seat.presence, Presence::Away) && self.world.entity(player).is_none() {
            seat.presence = Presence::Loading;
            self.wanted.push(player);
        }
        index
    }

    pub(super) fn disconnect(&mut self, index: usize, closing: (u16, &str), now_ms: u64) {
        if let Some(connection) = self.seats[index].connection.take() {
            self.connections -= 1;
            self.closing_links.close(connection.link, closing, now_ms);
        }
    }

    pub fn close_all(&mut self, closing: (u16, &str), now_ms: u64) {
        (0..self.seats.len()).for_each(|index| self.disconnect(index, closing, now_ms));
    }

    /// Characters to fetch for [`Self::loaded`]. The store must first have every tick stepped so
    /// far, since one of them may hold the character's departure.
    pub fn take_wanted(&mut self) -> Vec<EntityId> {
        std::mem::take(&mut self.wanted)
    }

    /// `None` for a character that has never been in the world.
    pub fn loaded(&mut self, player: EntityId, character: Option<Box<Character>>) {
        if *home_zone(self.world.content(), character.as_deref()) != self.published.zone {
            self.found_elsewhere(player);
        } else if let Some(&index) = self.seat_of.get(player) {
            self.seats[index].presence = Presence::Loaded(character);
        }
    }

    /// Those who are in the zone or about to come in, each with their party.
    pub fn occupants(&self) -> impl Iterator<Item = Option<u64>> {
        let is_diverted = |seat: &Seat<L>| self.diverted.iter().any(|(id, _)| *id == seat.player);
        let arriving = self.seats.iter().filter_map(move |seat| match &seat.presence {
            Presence::Loaded(it) if !is_diverted(seat) => {
                Some(it.as_ref().and_then(|it| it.player.party))
            }
            _ => None,
        });
        self.world.players().map(|player| player.party).chain(arriving)
    }

    /// After [`Self::loaded`]. Returns whether it will be done: only a player who is connected and
    /// has yet to come in is sent on.
    pub fn divert(&mut self, player: EntityId, copy: ZoneId) -> bool {
        let seat = self.seat_of.get(player).map(|&index| &self.seats[index]);
        let is_arriving = seat.is_some_and(|it| {
            it.connection.is_some() && matches!(it.presence, Presence::Loaded(_))
        });
        self.diverted.extend(is_arriving.then_some((player, copy)));
        is_arriving
    }

    /// In place of [`Self::loaded`], when another zone has the character.
    pub fn found_elsewhere(&mut self, player: EntityId) {
        if let Some(&index) = self.seat_of.get(player) {
            self.send_on(index, None);
        }
    }

    pub fn failed_to_load(&mut self, player: EntityId, now_ms: u64) {
        if let Some(&index) = self.seat_of.get(player) {
            self.disconnect(index, NOT_LOADED, now_ms);
            self.send_on(index, None);
        }
    }

    /// Its departure is committed.
    pub(super) fn note_departure(&mut self, character: &Character) {
        let index = self.seat_of.get(character.id).copied();
        let seat = index.map(|index| &self.seats[index]);
        if let Some((index, Seat { presence: Presence::Leaving, .. })) = index.zip(seat)
            && character.zone != self.published.zone
        {
            self.send_on(index, Some(character.zone.clone()));
        }
    }

    fn send_on(&mut self, index: usize, toward: Option<ZoneId>) {
        self.report_asked(index);
        let seat = &mut self.seats[index];
        let undone = seat.commands.drain(..);
        self.reports.extend(
            undone.map(|(_, ticket)| Report::Command { ticket, result: CommandResult::Elsewhere }),
        );
        if let Some(handoff) = seat.vacate(&self.published.zone) {
            self.connections -= 1;
            self.reports.push(Report::HandedOff(Box::new(Handoff { toward, ..handoff })));
        }
    }

    /// Ends the zone, also after a panic, and sends every connection on. The store may or may not
    /// have the unpublished ticks, so only their intents that cannot run twice are tried again.
    pub fn drain(mut self) -> (Vec<Report<L>>, ClosingLinks<L>) {
        // Trying these again would panic again.
        let poisoned = std::mem::take(&mut self.next);
        self.take_back(poisoned, false);
        while let Some(stepped) = self.unpublished.pop_back() {
            self.take_back(TickInputs { inputs: stepped.inputs, ..stepped.rest }, true);
        }
        (0..self.seats.len()).for_each(|index| self.send_on(index, None));
        (self.reports, self.closing_links)
    }

    fn take_back(&mut self, TickInputs { inputs, senders, .. }: TickInputs, may_run: bool) {
        let intents: Vec<_> = inputs.iter().filter_map(Input::intent).zip(senders).collect();
        for (intent, sender) in intents.into_iter().rev() {
            let Some(seat) = self.seat_of.get(intent.actor).map(|&it| &mut self.seats[it]) else {
                continue;
            };
            // A character remembers only its newest intents, so an older one would run twice.
            let newer = seat.queue.iter().filter(|(it, _)| it.receipt.is_some()).count();
            if may_run && intents::is_repeatable(intent) && newer < IntentMemory::PER_CLIENT {
                seat.queue.push_front((intent.clone(), sender));
            } else if let Some(it) =
                seat.connection.as_mut().filter(|it| it.serial == sender.serial)
            {
                it.refuse(ErrorCode::Interrupted, "the zone restarted", sender.intent_id);
            }
        }
    }
}
