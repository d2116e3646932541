//! What reaches a zone from outside it: notices, and moderators' commands.

use super::round::Zone;
use crate::link::{Closing, Link};
use crate::notice::{Notice, PlayerEvent, Report};
use crate::sanctions::send_expulsion;
use std::mem::discriminant;
use truetick_protocol::close;
use truetick_sim::{Character, Command, Entity, EntityId, Input, Player};

/// In one tick, or while the zone is paused.
const MAX_FOR_EVERYONE: usize = 256;
const REVOKED: Closing = (close::BAD_TOKEN, "the token has been revoked");

impl<L: Link> Zone<L> {
    pub fn hear(&mut self, notice: &Notice, now_ms: u64) {
        match notice {
            Notice::Tell { players, event } => {
                for &player in players {
                    self.connection(player).into_iter().for_each(|it| it.tell(event.clone()));
                }
            }
            Notice::TellEveryone(event) if self.for_everyone.len() < MAX_FOR_EVERYONE => {
                self.for_everyone.push(event.clone());
            }
            Notice::TellEveryone(_) => {}
            Notice::Refuse { player, fault } => {
                self.connection(*player).into_iter().for_each(|it| it.tell_fault(fault.clone()));
            }
            &Notice::Party { player, party } => {
                self.restate(player, Input::Party { player, party }, |it| it.party == party);
            }
            &Notice::Guild { player, ref guild } => {
                self.restate(player, Input::Guild { player, guild: guild.clone() }, |it| {
                    it.guild == *guild
                });
            }
            &Notice::Account { player, ref account } => {
                let input = Input::Account { player, account: account.clone() };
                self.restate(player, input, |it| it.account.as_ref() == Some(account));
            }
            Notice::Refresh(players) => {
                let here = players.iter().filter(|&&it| self.world.player(it).is_ok());
                self.reports.extend(here.map(|&it| Report::Player(PlayerEvent::Entered(it))));
            }
            Notice::Mute { player, mute } => {
                if let Some(&index) = self.seat_of.get(*player) {
                    self.seats[index].set_mute(mute.clone(), now_ms);
                }
            }
            Notice::Name { player, name } => self.rename(*player, name),
            Notice::Blocks { player, blocked } => {
                self.connection(*player).into_iter().for_each(|it| it.set_blocked(blocked));
            }
            Notice::Expel { player, fault } => {
                let Some(connection) = self.connection(*player) else { return };
                let codec = connection.viewer.format.dialect.codec();
                let reason = send_expulsion(&mut connection.link, codec, fault);
                self.dismiss(*player, (close::KICKED, &reason), now_ms);
            }
            &Notice::Revoke { player, token_mark } => {
                if self.connection(player).is_some_and(|it| it.session.token_mark == token_mark) {
                    self.dismiss(player, REVOKED, now_ms);
                }
            }
            Notice::Dismiss { player, code, reason } => {
                self.dismiss(*player, (*code, reason), now_ms)
            }
        }
    }

    fn dismiss(&mut self, player: EntityId, closing: (u16, &str), now_ms: u64) {
        if let Some(&index) = self.seat_of.get(player) {
            self.disconnect(index, closing, now_ms);
        }
    }

    fn rename(&mut self, player: EntityId, name: &str) {
        if let Some(connection) = self.connection(player) {
            name.clone_into(&mut connection.session.login.name);
        }
        self.restate(player, Input::Rename { player, name: name.into() }, |it| it.name == name);
    }

    /// Has the next tick hear what the store says of a player, in place of what it said before.
    fn restate(&mut self, player: EntityId, input: Input, is_known: impl Fn(&Player) -> bool) {
        let subject = |input: &Input| match *input {
            Input::Party { player, .. }
            | Input::Guild { player, .. }
            | Input::Account { player, .. }
            | Input::Rename { player, .. } => Some((player, discriminant(input))),
            _ => None,
        };
        self.server_inputs.retain(|earlier| subject(earlier) != subject(&input));
        if self.world.player(player).is_ok_and(|it| !is_known(it)) {
            self.server_inputs.push(input);
        }
    }

    /// An offline character is brought in for it. The ticket comes back in a [`Report::Command`],
    /// unless the zone ends while the command runs.
    pub fn command(&mut self, player: EntityId, command: Command, ticket: u64, now_ms: u64) {
        let index = self.seat_for(player, now_ms);
        self.seats[index].commands.push((command, ticket));
    }

    /// The ticket comes back in a [`Report::Character`], once what that shows is committed.
    pub fn ask_for_character(&mut self, id: EntityId, ticket: u64) {
        let character = self.world.entity(id).and_then(|Entity { body, detail }| {
            let player = Player { memory: Default::default(), ..detail.player()?.clone() };
            let (zone, position, direction) =
                (self.published.zone.clone(), body.position, body.direction);
            Some(Box::new(Character {
                id,
                zone,
                position,
                direction,
                last_seen: None,
                zone_number: None,
                player,
            }))
        });
        match self.unpublished.back_mut() {
            Some(newest) => newest.characters.push((ticket, character)),
            None => self.reports.push(Report::Character { ticket, character }),
        }
    }

    /// For when notices may have been lost.
    pub fn enter_everyone_again(&mut self) {
        let connected = self.seats.iter().filter(|seat| seat.connection.is_some());
        self.reports.extend(connected.map(|it| Report::Player(PlayerEvent::Entered(it.player))));
    }

    pub(super) fn report_asked(&mut self, index: usize) {
        if self.seats[index].asked.is_empty() {
            return;
        }
        self.withhold_far_chat(index);
        let seat = &mut self.seats[index];
        for message in seat.asked.drain(..) {
            let Some(login) = seat.connection.as_ref().map(|it| &it.session.login) else {
                continue;
            };
            let asked =
                PlayerEvent::Asked { player: login.player, name: login.name.clone(), message };
            self.reports.push(Report::Player(asked));
        }
    }
}
