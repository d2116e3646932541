//! One player's place in a zone, which outlasts any one connection: the budget and the queue.

use crate::budget::{Budget, Expense};
use crate::connection::{Closing, Connection, Reply};
use crate::intents;
use crate::link::{Ended, Frame, Link};
use std::collections::VecDeque;
use truetick_protocol::{self as wire, ClientMessage, ErrorCode, ServerMessage, close};
use truetick_sim::{Character, EntityId, Input, Intent, World};

/// What a flooder sends beyond this waits in its own socket.
const MAX_FRAMES_PER_TICK: usize = 512;
/// By then an abandoned budget is as full as a new one.
const SEAT_KEPT_MS: u64 = 1_000;
const NORMAL_CLOSE: u16 = 1000;

/// What the sim has been told of the player.
pub(crate) enum Presence {
    /// Nothing, or that nobody is connected.
    Away,
    /// The store has been asked for the character.
    Loading,
    /// `None` for a character that has never been in the world.
    Loaded(Option<Box<Character>>),
    Connected,
}

/// Whom an intent's answer goes to.
pub(crate) struct Sender {
    pub serial: u64,
    pub intent_id: Option<String>,
}

pub(crate) struct Seat<L> {
    pub player: EntityId,
    pub name: String,
    pub presence: Presence,
    pub connection: Option<Connection<L>>,
    /// A connection that has ended, until the zone takes its link away to close it.
    pub ended: Option<Closing>,
    pub chats: VecDeque<String>,
    pub budget: Budget,
    queue: VecDeque<(Intent, Sender)>,
    connected_until_ms: u64,
}

impl<L: Link> Seat<L> {
    pub(crate) fn new(player: EntityId, name: String, budget: Budget) -> Self {
        Self {
            player,
            name,
            presence: Presence::Away,
            connection: None,
            ended: None,
            chats: VecDeque::new(),
            budget,
            queue: VecDeque::new(),
            connected_until_ms: 0,
        }
    }

    pub(crate) fn is_abandoned(&self, now_ms: u64) -> bool {
        let is_unused = self.connection.is_none() && matches!(self.presence, Presence::Away);
        is_unused && now_ms >= self.connected_until_ms + SEAT_KEPT_MS
    }

    pub(crate) fn receive(&mut self, now_ms: u64) {
        if let Some(mut connection) = self.connection.take() {
            self.connected_until_ms = now_ms;
            self.budget.advance(now_ms);
            self.ended = self.read_frames(&mut connection, now_ms).err();
            self.connection = Some(connection);
        }
    }

    fn read_frames(&mut self, connection: &mut Connection<L>, now_ms: u64) -> Result<(), Closing> {
        if self.budget.is_flooding() {
            return Err((close::FLOODING, "far over a rate limit"));
        }
        for _ in 0..MAX_FRAMES_PER_TICK {
            let decoded = connection.link.receive(|frame| match frame {
                Frame::Text(text) => Some(ClientMessage::from_json(text)),
                Frame::Binary(bytes) => Some(ClientMessage::from_binary(bytes)),
                Frame::Control => None,
            });
            let decoded = decoded.map_err(|ended| match ended {
                Ended::Gone => (NORMAL_CLOSE, ""),
                Ended::Violation(code, reason) => (code, reason),
            });
            let Some(decoded) = decoded? else { break };
            connection.heard(now_ms);
            if let Some(Ok(message)) = decoded {
                self.handle(connection, message, now_ms);
            } else {
                // These cannot be refused, but too many of them count as a flood.
                self.budget.spend(Expense::Other);
                connection.replies.extend(decoded.and_then(Result::err).map(Reply::Fault));
            }
        }
        connection.check_health(now_ms)
    }

    fn handle(&mut self, connection: &mut Connection<L>, message: ClientMessage, now_ms: u64) {
        let expense = match message {
            ClientMessage::Intent(intent) => return self.enqueue(connection, intent),
            ClientMessage::Chat { .. } => Expense::Chat,
            ClientMessage::Resume { .. } => Expense::Resume,
            _ => Expense::Other,
        };
        if !self.budget.spend(expense) {
            return connection.refuse(
                ErrorCode::RateLimited,
                "too many messages of this type",
                None,
            );
        }
        match message {
            ClientMessage::Chat { .. } if self.chats.len() >= self.budget.intent_burst() => {
                connection.refuse(ErrorCode::QueueFull, "the world is paused", None);
            }
            ClientMessage::Chat { payload } => self.chats.push_back(payload.message),
            ClientMessage::Resume { payload } => connection.resume = Some(payload),
            ClientMessage::Ping { payload } => {
                let pong = ServerMessage::Pong { tick_id: 0, held_ms: 0, payload };
                connection
                    .replies
                    .push(Reply::Pong(pong, now_ms.saturating_sub(connection.link.waited_ms())));
            }
            _ => connection.refuse(ErrorCode::UnknownType, "unknown message type", None),
        }
    }

    fn enqueue(&mut self, connection: &mut Connection<L>, wish: wire::Intent) {
        const TOO_MANY: &str = "too many intents";
        if intents::has_wild_direction(&wish) {
            self.budget.spend(Expense::Other);
            let message = "direction must be between -65535 and 65535";
            return connection.refuse(ErrorCode::Malformed, message, wish.client_intent_id);
        }
        let Some(intent) = intents::for_sim(&wish, self.player, connection.client) else {
            return connection.refuse(
                ErrorCode::UnknownType,
                "unknown action",
                wish.client_intent_id,
            );
        };
        let evicted = if !self.budget.spend(Expense::Intent) {
            // After a lag spike it is the newest move that the player means.
            let oldest_move =
                self.queue.iter().position(|(queued, _)| intents::is_move(&queued.action));
            let Some(index) = oldest_move.filter(|_| intents::is_move(&intent.action)) else {
                return connection.refuse(ErrorCode::RateLimited, TOO_MANY, wish.client_intent_id);
            };
            self.queue.remove(index).map(|queued| (queued, ErrorCode::RateLimited, TOO_MANY))
        } else if self.queue.len() >= self.budget.intent_burst() {
            self.queue
                .pop_front()
                .map(|queued| (queued, ErrorCode::QueueFull, "too many intents are waiting"))
        } else {
            None
        };
        if let Some(((_, sender), code, message)) = evicted
            && sender.serial == connection.serial
        {
            connection.refuse(code, message, sender.intent_id);
        }
        self.queue.push_back((
            intent,
            Sender { serial: connection.serial, intent_id: wish.client_intent_id },
        ));
    }

    /// Everything that the sim should hear of this player in the coming tick.
    pub(crate) fn take_inputs(
        &mut self,
        world: &World,
        inputs: &mut Vec<Input>,
        senders: &mut Vec<Sender>,
    ) {
        let (id, next_tick) = (self.player, world.tick().after(1));
        match (std::mem::replace(&mut self.presence, Presence::Connected), &mut self.connection) {
            (Presence::Loading, _) => return self.presence = Presence::Loading,
            (Presence::Connected, _) => {}
            (_, None) => {
                self.queue.clear();
                self.chats.clear();
                return self.presence = Presence::Away;
            }
            (Presence::Loaded(None), _) => {
                inputs.push(Input::Create { id, name: self.name.clone() })
            }
            (Presence::Loaded(Some(character)), Some(connection)) => {
                if character.zone == world.head().zone {
                    connection.was_away_since(character.last_seen);
                }
                inputs.push(Input::Arrive(character));
            }
            (Presence::Away, Some(connection)) => {
                if let Some(since) = world.player(id).ok().and_then(|player| player.away_since) {
                    connection.was_away_since(since);
                }
                inputs.push(Input::Reconnect(id));
            }
        }
        for (intent, sender) in self.queue.drain(..) {
            inputs.push(Input::Intent(intent));
            senders.push(sender);
        }
        if let Some(connection) = &mut self.connection {
            connection.starts_at.get_or_insert(next_tick);
        } else {
            inputs.push(Input::Disconnect(id));
            self.presence = Presence::Away;
        }
    }
}
