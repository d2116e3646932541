//! One player's place in a zone, which outlasts any one connection: the limits and the queue.

use crate::connection::Connection;
use crate::handoff::{Handoff, InFlight, Reply};
use crate::intents;
use crate::link::{Closing, FLOODING, Link, MAX_FRAMES_PER_TICK};
use crate::rate_limits::{Limit, RateLimits};
use crate::sanctions::Terms;

use std::collections::VecDeque;
use truetick_protocol::{
    self as wire, Chat, ClientMessage, ErrorCode, Fault, GroupKind, Operation,
};
use truetick_sim::{Action, Character, Command, EntityId, Input, Intent, World, ZoneId, prefetch};

/// What the sim has been told of the player.
pub(crate) enum Presence {
    /// Nothing, or that nobody is connected.
    Away,
    /// The store has been asked for the character.
    Loading,
    /// `None` for a character that has never been in the world.
    Loaded(Option<Box<Character>>),
    Connected,
    /// The character left for another zone in a tick that is not yet published.
    Leaving,
}

/// Whom an intent's answer goes to.
pub(crate) struct Sender {
    pub serial: u64,
    pub intent_id: Option<String>,
    /// What the client claims.
    pub seen_tick: Option<f64>,
}

/// What goes into a tick.
#[derive(Default)]
pub(crate) struct TickInputs {
    pub inputs: Vec<Input>,
    /// One for each intent.
    pub senders: Vec<Sender>,
    /// One for each command.
    pub tickets: Vec<u64>,
    pub chats: Vec<(EntityId, String)>,
    pub entered: Vec<EntityId>,
}

pub(crate) struct Seat<L> {
    pub player: EntityId,
    pub presence: Presence,
    pub connection: Option<Box<Connection<L>>>,
    /// A connection that has ended, until the zone takes its link away to close it.
    pub ended: Option<Closing>,
    pub limits: RateLimits,
    pub queue: VecDeque<(Intent, Sender)>,
    /// With their tickets.
    pub commands: Vec<(Command, u64)>,
    /// What is not this zone's to answer.
    pub asked: Vec<ClientMessage>,
    /// To those nearby.
    chats: Vec<Chat>,
    /// The session's, and when that was last found to hold. What a connection sent may outlast it.
    mute: Option<(Terms, u64)>,
}

/// Whether it shows others what the player has written: an invitation bears a guild's name.
fn speaks(message: &ClientMessage) -> bool {
    match message {
        ClientMessage::Social { payload, .. } => {
            payload.group == GroupKind::Guild
                && matches!(payload.operation, Operation::Create | Operation::Invite)
        }
        _ => matches!(message, ClientMessage::Chat { .. }),
    }
}

impl<L: Link> Seat<L> {
    pub(crate) fn new(player: EntityId, limits: RateLimits) -> Self {
        Self {
            player,
            presence: Presence::Away,
            connection: None,
            ended: None,
            commands: Vec::new(),
            asked: Vec::new(),
            chats: Vec::new(),
            mute: None,
            limits,
            queue: VecDeque::new(),
        }
    }

    pub(crate) fn is_abandoned(&self, now_ms: u64) -> bool {
        let is_unused = self.connection.is_none() && matches!(self.presence, Presence::Away);
        is_unused && self.commands.is_empty() && now_ms >= self.limits.rested_at_ms()
    }

    /// The seat must have no connection.
    pub(crate) fn connect(&mut self, mut connection: Box<Connection<L>>, now_ms: u64) {
        let in_flight = std::mem::take(&mut connection.session.in_flight);
        self.limits.advance(now_ms);
        in_flight.limits.into_iter().for_each(|spent| self.limits.carry_on(spent));
        (connection.confirmations, connection.replies) =
            (in_flight.confirmations, in_flight.replies);
        let sender = |intent_id| Sender { serial: connection.serial, intent_id, seen_tick: None };
        self.queue.extend(in_flight.intents.into_iter().map(|(intent, id)| (intent, sender(id))));
        self.chats.extend(in_flight.chats);
        if !connection.session.is_welcomed {
            // The client has yet to be told.
            let mute = connection.session.mute.take();
            connection.set_mute(mute, now_ms);
        }
        self.follow_mute(&mut connection, now_ms);
        for decoded in in_flight.unread.iter().filter_map(|kept| kept.frame().decode()) {
            self.take_frame(&mut connection, Some(decoded), now_ms);
        }
        self.connection = Some(connection);
    }

    /// Takes the connection away, with all that it has asked for and not yet been given.
    pub(crate) fn vacate(&mut self, here: &ZoneId) -> Option<Handoff<L>> {
        self.presence = Presence::Away;
        let (queue, chats) = (std::mem::take(&mut self.queue), std::mem::take(&mut self.chats));
        let connection = self.connection.take()?;
        let own = queue.into_iter().filter(|(_, sender)| sender.serial == connection.serial);
        let intents = own.map(|(mut intent, sender)| {
            // Places and ids that the player saw here mean something else in another zone.
            if connection.has_begun && !matches!(intent.action, Action::Inventory { .. }) {
                intent.zone.get_or_insert_with(|| here.clone());
            }
            (intent, sender.intent_id)
        });
        let (intents, limits) = (intents.collect(), Some(self.limits.clone()));
        Some(connection.into_handoff(InFlight { limits, intents, chats, ..InFlight::default() }))
    }

    /// The connections of some seats.
    pub(crate) fn prefetch_all(seats: &[Self]) {
        seats.iter().filter_map(|seat| seat.connection.as_deref()).for_each(prefetch);
    }

    pub(crate) fn receive(&mut self, now_ms: u64) {
        if let Some(mut connection) = self.connection.take() {
            self.limits.advance(now_ms);
            if self.mute.is_some() {
                self.follow_mute(&mut connection, now_ms);
            }
            self.ended = self.read_frames(&mut connection, now_ms).err();
            self.connection = Some(connection);
        }
    }

    pub(crate) fn set_mute(&mut self, mute: Option<Terms>, now_ms: u64) {
        if let Some(mut connection) = self.connection.take() {
            connection.set_mute(mute, now_ms);
            self.follow_mute(&mut connection, now_ms);
            self.connection = Some(connection);
        }
    }

    fn follow_mute(&mut self, connection: &mut Connection<L>, now_ms: u64) {
        let mute = connection.session.mute.clone().filter(|mute| mute.lasts(now_ms));
        if mute.is_some() {
            self.chats.clear();
        } else {
            connection.set_mute(None, now_ms);
        }
        self.mute = mute.map(|mute| (mute, now_ms));
    }

    /// `None` unless the player is muted.
    pub(crate) fn muted_fault(&self) -> Option<Fault> {
        self.mute.as_ref().map(|(mute, now_ms)| mute.fault(ErrorCode::Muted, *now_ms))
    }

    pub(crate) fn refuse_queued(&mut self, place: usize, mut fault: Fault) {
        if let Some((_, sender)) = self.queue.remove(place)
            && let Some(connection) =
                self.connection.as_mut().filter(|it| it.serial == sender.serial)
        {
            fault.client_intent_id = sender.intent_id;
            connection.tell_fault(fault);
        }
    }

    fn read_frames(&mut self, connection: &mut Connection<L>, now_ms: u64) -> Result<(), Closing> {
        if self.limits.is_flooding() {
            return Err(FLOODING);
        }
        for _ in 0..MAX_FRAMES_PER_TICK {
            let decoded = connection.link.receive(|frame| frame.decode());
            let Some(decoded) = decoded.map_err(|ended| ended.closing())? else { break };
            connection.heard(now_ms);
            self.take_frame(connection, decoded, now_ms);
        }
        connection.check_health(now_ms)
    }

    fn take_frame(
        &mut self,
        connection: &mut Connection<L>,
        decoded: Option<Result<ClientMessage, Fault>>,
        now_ms: u64,
    ) {
        if let Some(Ok(message)) = decoded {
            return self.handle(connection, message, now_ms);
        }
        // These cannot be refused, but too many of them count as a flood.
        self.limits.spend(Limit::Other);
        match decoded {
            Some(Err(fault)) => connection.tell_fault(fault),
            _ => connection.delay.note_pong(),
        }
    }

    fn handle(&mut self, connection: &mut Connection<L>, message: ClientMessage, now_ms: u64) {
        let limit = match message {
            ClientMessage::Intent(intent) => return self.enqueue(connection, intent),
            ClientMessage::Chat { .. }
            | ClientMessage::Social { .. }
            | ClientMessage::Block { .. }
            | ClientMessage::Unblock { .. } => Limit::Chat,
            ClientMessage::Resume { .. } => Limit::Resume,
            _ => Limit::Other,
        };
        if !self.limits.spend(limit) {
            return connection.refuse(
                ErrorCode::RateLimited,
                "too many messages of this type",
                message.id().map(String::from),
            );
        }
        if speaks(&message)
            && let Some(mut fault) = self.muted_fault()
        {
            fault.client_intent_id = message.id().map(String::from);
            return connection.tell_fault(fault);
        }
        match message {
            ClientMessage::Chat { ref payload } if !payload.is_local() => self.asked.push(message),
            ClientMessage::Chat { .. } if self.chats.len() >= self.limits.intent_burst() => {
                connection.refuse(ErrorCode::QueueFull, "the world is paused", None);
            }
            ClientMessage::Chat { payload } => self.chats.push(payload),
            ClientMessage::Social { .. }
            | ClientMessage::Block { .. }
            | ClientMessage::Unblock { .. } => self.asked.push(message),
            ClientMessage::Resume { payload } => connection.resume = Some(payload),
            ClientMessage::Ping { payload } => {
                let arrived_ms = connection.link.arrived_ms(now_ms);
                connection.replies.push(Reply::Pong { payload, arrived_ms });
            }
            _ => connection.refuse(ErrorCode::UnknownType, "unknown message type", None),
        }
    }

    fn enqueue(&mut self, connection: &mut Connection<L>, sent: wire::Intent) {
        const TOO_MANY: &str = "too many intents";
        if intents::has_wild_direction(&sent) {
            self.limits.spend(Limit::Other);
            let message = "direction must be between -65535 and 65535";
            return connection.refuse(ErrorCode::Malformed, message, sent.client_intent_id);
        }
        let Some(intent) = intents::for_sim(&sent, self.player, connection.client) else {
            return connection.refuse(
                ErrorCode::UnknownType,
                "unknown action",
                sent.client_intent_id,
            );
        };
        if !intents::is_move(&intent.action)
            && !self.limits.spend_intent_bytes(intents::journaled_bytes(&intent))
        {
            self.limits.spend(Limit::Intent);
            let message = "too many large intents";
            return connection.refuse(ErrorCode::RateLimited, message, sent.client_intent_id);
        }
        let evicted = if !self.limits.spend(Limit::Intent) {
            // After a lag spike it is the newest move that the player means.
            let oldest_move =
                self.queue.iter().position(|(queued, _)| intents::is_move(&queued.action));
            let Some(index) = oldest_move.filter(|_| intents::is_move(&intent.action)) else {
                return connection.refuse(ErrorCode::RateLimited, TOO_MANY, sent.client_intent_id);
            };
            self.queue.remove(index).map(|queued| (queued, ErrorCode::RateLimited, TOO_MANY))
        } else if self.queue.len() >= self.limits.intent_burst() {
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
            Sender {
                serial: connection.serial,
                seen_tick: intents::seen_tick(&sent),
                intent_id: sent.client_intent_id,
            },
        ));
    }

    /// Everything that the sim should hear of this player in the coming tick.
    pub(crate) fn take_inputs(&mut self, world: &World, next: &mut TickInputs) {
        let (id, has_commands) = (self.player, !self.commands.is_empty());
        match (std::mem::replace(&mut self.presence, Presence::Connected), &mut self.connection) {
            (waiting @ (Presence::Loading | Presence::Leaving), _) => {
                return self.presence = waiting;
            }
            (waiting @ Presence::Loaded(_), Some(_)) if !self.limits.spend_arrival() => {
                return self.presence = waiting;
            }
            (Presence::Connected, _) => {}
            (Presence::Loaded(Some(character)), None) if has_commands => {
                self.queue.clear();
                next.inputs.push(Input::Arrive(character));
            }
            (_, None) => {
                self.queue.clear();
                self.chats.clear();
                self.take_commands(next);
                return self.presence = Presence::Away;
            }
            (Presence::Loaded(None), Some(connection)) => {
                let name = connection.session.login.name.clone();
                next.inputs.push(Input::Create { id, name })
            }
            (Presence::Loaded(Some(mut character)), Some(connection)) => {
                // It may have been renamed while it was offline.
                character.player.name.clone_from(&connection.session.login.name);
                if let Some(seen) = character.last_seen
                    && character.zone == world.head().zone
                {
                    connection.was_away_since(seen);
                }
                next.inputs.push(Input::Arrive(character));
            }
            (Presence::Away, Some(connection)) => {
                if let Some(since) = world.player(id).ok().and_then(|player| player.away_since) {
                    connection.was_away_since(world.clock().tick_of(since));
                }
                next.inputs.push(Input::Reconnect(id));
            }
        }
        self.connection.iter_mut().for_each(|it| it.delay.advance(world.tick()));
        for (mut intent, sender) in self.queue.drain(..) {
            if let (Some(seen), Some(most), Some(connection)) =
                (sender.seen_tick, world.max_lag(), &self.connection)
            {
                intent.lag = connection.delay.lag(seen, world.tick(), most);
            }
            next.inputs.push(Input::Intent(intent));
            next.senders.push(sender);
        }
        next.chats.extend(self.chats.drain(..).map(|chat| (id, chat.message)));
        self.take_commands(next);
        match &mut self.connection {
            Some(connection) if connection.starts_at.is_some() => {}
            Some(connection) => {
                connection.starts_at = Some(world.tick().after(1));
                next.entered.push(id);
            }
            None => {
                next.inputs.push(Input::Disconnect(id));
                self.presence = Presence::Away;
            }
        }
    }

    fn take_commands(&mut self, next: &mut TickInputs) {
        for (command, ticket) in self.commands.drain(..) {
            next.inputs.push(Input::Command { player: self.player, command });
            next.tickets.push(ticket);
        }
    }
}
