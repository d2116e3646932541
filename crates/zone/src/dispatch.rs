//! Sorts one tick's messages: the public ones onto the published state, the private ones to their connections.

use crate::connection::Connection;
use crate::intents;
use crate::link::Link;
use crate::messages::{self, Audience};
use crate::published::Published;
use crate::seat::{Seat, Sender};
use truetick_protocol::{Event, ServerMessage};
use truetick_sim::{ById, EntityId, Input, Outcome, PREFETCHED, prefetch};

pub(crate) struct Dispatch<'a, L> {
    pub seats: &'a mut [Seat<L>],
    pub seat_of: &'a ById<usize>,
    pub tick_id: u64,
}

impl<L: Link> Dispatch<'_, L> {
    fn connection(&mut self, player: EntityId) -> Option<&mut Connection<L>> {
        self.seats[*self.seat_of.get(player)?].connection.as_deref_mut()
    }

    pub(crate) fn answer_intents(
        &mut self,
        published: &mut Published,
        inputs: &[Input],
        outcome: &Outcome,
        senders: impl Iterator<Item = Sender>,
    ) {
        let intents = inputs.iter().filter_map(Input::intent);
        let mut coming = intents.clone().skip(PREFETCHED);
        for ((intent, verdict), sender) in intents.zip(&outcome.verdicts).zip(senders) {
            if let Some(later) = coming.next().and_then(|it| self.connection(it.actor)) {
                prefetch(&later.serial);
                prefetch(&later.confirmations);
            }
            if let Some(connection) =
                self.connection(intent.actor).filter(|it| it.serial == sender.serial)
            {
                verdict.answer.refusal.iter().for_each(|it| connection.count_refusal(it.kind()));
                connection
                    .confirmations
                    .push(intents::confirmation(sender.intent_id, verdict.answer));
            }
            let is_move = intents::is_move(&intent.action);
            if verdict.answer.refusal.is_none()
                && !verdict.repeated
                && (!is_move || published.relays_moves())
                && let Some(action) =
                    intents::relayed(intent, verdict, &published.content.player.basic_attack)
            {
                let audience = if is_move {
                    Audience::RelaySeeing(intent.actor)
                } else {
                    Audience::seeing(intent.actor)
                };
                let payload = Event::Action(action);
                published
                    .broadcast(audience, &ServerMessage::Event { tick_id: self.tick_id, payload });
            }
        }
    }

    pub(crate) fn tell_events(&mut self, published: &mut Published, outcome: &Outcome) {
        let tick_id = self.tick_id;
        for told in outcome.events.iter().filter_map(|event| messages::for_event(tick_id, event)) {
            match told {
                (Audience::Only(player), message) => {
                    if let Some(connection) = self.connection(player) {
                        connection.private.push(message);
                    }
                }
                (audience, message) => published.broadcast(audience, &message),
            }
        }
    }

    pub(crate) fn tell_chats(
        &mut self,
        published: &mut Published,
        chats: impl Iterator<Item = (EntityId, String)>,
    ) {
        for (player, message) in chats {
            let Some(slot) = published.slot(player) else { continue };
            let (player_id, name) =
                (player.to_string(), published.shown(slot).traits().name.clone());
            let payload =
                Event::Chat { player_id, name, channel: "local".into(), message, to: None };
            published.broadcast(
                Audience::seeing(player),
                &ServerMessage::Event { tick_id: self.tick_id, payload },
            );
        }
    }
}
