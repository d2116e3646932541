//! One player's session, across reconnects.

use crate::address::Address;
use crate::connection::Connection;
use crate::error::Error;
use crate::intents::Intents;
use crate::membership::Membership;
use crate::options::{Options, random_client_id};
use crate::prediction::Prediction;
use crate::view::{Mismatch, View};
use crate::walls::Walls;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};
use truetick_protocol::{
    Action, AimSkill, Chat, ClientMessage, Confirmation, Entity, ErrorCode, Event, Hundredths,
    Intent, MAX_ID_BYTES, Position, Resume, ServerMessage, Snapshot, SyncMode, TICK_RATE, Welcome,
};

const MAX_KEPT_MESSAGES: usize = 1024;
/// So that one busy connection cannot hold up a thread that polls many.
const MAX_MESSAGES_PER_POLL: usize = 4096;
/// A little over the server's limit of one `resume` a second.
const RESUME_INTERVAL: Duration = Duration::from_millis(1200);
/// Waking this often keeps unsent bytes moving while nothing arrives.
const LONGEST_SLEEP: Duration = Duration::from_millis(100);

/// A connected player. Nothing happens in the background: the view advances, and the server's
/// pings are answered, only in [`poll`](Self::poll) and the calls that wait.
pub struct Client {
    server: Address,
    options: Options,
    connection: Connection,
    /// This connection has had its first snapshot.
    has_joined: bool,
    welcome: Welcome,
    view: View,
    prediction: Option<Prediction>,
    intents: Intents,
    pub(crate) membership: Membership,
    messages: VecDeque<ServerMessage>,
    counts: Counts,
    last_mismatch: Option<Mismatch>,
    resumed_at: Option<Instant>,
}

/// What a client has received since it first connected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// With WebSocket framing, and without TCP's headers.
    pub bytes: u64,
    /// Full ones and deltas.
    pub snapshots: u64,
    /// Snapshots whose `viewHash` the view agreed with.
    pub verified: u64,
    /// Times that the view went wrong, and a fresh snapshot was asked for.
    pub mismatches: u64,
    /// Intents that were refused, or answered with an error.
    pub failed_intents: u64,
    /// Messages that were pushed out before they were taken.
    pub dropped_messages: u64,
    /// In relay mode, the largest drift at any reconciliation.
    pub largest_drift: Hundredths,
}

impl Client {
    /// Connects to a server such as `ws://localhost:3000` or `wss://game.example.com`, and waits
    /// for the first snapshot.
    pub fn connect(server: &str, options: Options) -> Result<Self, Error> {
        let mut client = Self::open(server, options)?;
        client.wait_to_join()?;
        Ok(client)
    }

    /// The first half of [`connect`](Self::connect), for a game that shows a banned player the
    /// [`expulsion`](Self::expulsion). The second is [`wait_to_join`](Self::wait_to_join).
    pub fn open(server: &str, mut options: Options) -> Result<Self, Error> {
        let server = Address::parse(server, options.trust.as_ref())?;
        options.client_id.get_or_insert_with(random_client_id);
        Ok(Self {
            connection: Connection::open(&server, &options)?,
            server,
            options,
            has_joined: false,
            welcome: Welcome::default(),
            view: View::new(),
            prediction: None,
            intents: Intents::default(),
            membership: Membership::default(),
            messages: VecDeque::new(),
            counts: Counts::default(),
            last_mismatch: None,
            resumed_at: None,
        })
    }

    /// Connects again as the same character, asks what was missed, and sends again what was not
    /// answered: of moves, only the newest. The server runs none of them twice.
    ///
    /// This is one attempt. Do not repeat it after a code that
    /// [is final](truetick_protocol::close::is_final).
    pub fn reconnect(&mut self) -> Result<(), Error> {
        self.connection = Connection::open(&self.server, &self.options)?;
        self.has_joined = false;
        self.resume()?;
        for intent in self.intents.repeat_all() {
            self.connection.send(&ClientMessage::Intent(intent.clone()))?;
        }
        self.wait_to_join()
    }

    /// Waits for the first snapshot. Until then the view and the welcome are empty.
    pub fn wait_to_join(&mut self) -> Result<(), Error> {
        self.wait_until(self.options.timeout, |client| client.has_joined)
    }

    /// Ends the connection. [`reconnect`](Self::reconnect) can still follow.
    pub fn close(&mut self) {
        self.connection.close_normally();
    }

    /// Sends a wish under a new id, which it returns. Never blocks.
    ///
    /// A wish that may name a place or an npc is sent for the view's zone. If a portal is quicker,
    /// it fails with `wrong_zone`, and does nothing in the new one.
    pub fn send(&mut self, action: Action) -> Result<String, Error> {
        let holds_anywhere = matches!(action, Action::Inventory(_) | Action::Trade(_));
        // A client that only counts does not learn of a new zone.
        let zone_id =
            (!holds_anywhere && !self.options.count_only).then(|| self.view.zone_id().into());
        self.send_intent(Intent { client_intent_id: None, zone_id, payload: action })
    }

    /// Like [`send`](Self::send), for an intent that has its own id or names its own zone.
    pub fn send_intent(&mut self, mut intent: Intent) -> Result<String, Error> {
        let id = intent.client_intent_id.get_or_insert_with(|| self.intents.next_id()).clone();
        // The server's answer to such an intent could not name it.
        if id.is_empty() || id.len() > MAX_ID_BYTES {
            return Err(Error::Invalid(format!("an intent's id has 1 to {MAX_ID_BYTES} bytes")));
        }
        self.intents.ensure_room(&intent)?;
        self.connection.send(&ClientMessage::Intent(intent.clone()))?;
        if let Some(prediction) = &mut self.prediction {
            prediction.note_sent(&id, &intent.payload, &self.view, Instant::now());
        }
        if !self.options.count_only {
            self.intents.note_sent(intent);
        }
        Ok(id)
    }

    /// Uses a skill at a place, or in its direction. With [`Options::predict`], the server tests it
    /// against the others where they are drawn now.
    pub fn aim(
        &mut self,
        skill_id: impl Into<String>,
        position: Position,
    ) -> Result<String, Error> {
        let seen_tick = self.prediction.as_ref().map(|it| it.seen_tick(Instant::now()));
        self.send(Action::AimSkill(AimSkill::new(skill_id, position, seen_tick)))
    }

    /// Says something to all who see the player.
    pub fn chat(&mut self, message: impl Into<String>) -> Result<(), Error> {
        let payload = Chat { message: message.into(), ..Chat::default() };
        self.connection.send(&ClientMessage::Chat { payload })
    }

    /// Asks for a `pong` with this payload.
    pub fn ping(&mut self, payload: Option<serde_json::Value>) -> Result<(), Error> {
        self.connection.send(&ClientMessage::Ping { payload })
    }

    /// Takes in what has arrived, without blocking. The exceptions are prediction and relay mode, which
    /// fetch walls when the zone or the content changes. Relay mode first uses [`Options::walls`].
    pub fn poll(&mut self) -> Result<(), Error> {
        for _ in 0..MAX_MESSAGES_PER_POLL {
            if !self.receive_one()? {
                break;
            }
        }
        Ok(())
    }

    /// Takes in what arrives until a condition holds. It is tested after every WebSocket message.
    pub fn wait_until(
        &mut self,
        timeout: Duration,
        mut condition: impl FnMut(&Self) -> bool,
    ) -> Result<(), Error> {
        let start = Instant::now();
        while !condition(self) {
            let left = timeout.saturating_sub(start.elapsed());
            if left.is_zero() {
                return Err(Error::TimedOut);
            }
            if !self.receive_one()? {
                self.connection.wait_for_bytes(left.min(LONGEST_SLEEP))?;
            }
        }
        Ok(())
    }

    /// Waits for the answer to an intent. The view then shows what it did.
    pub fn wait_for_confirmation(
        &mut self,
        id: &str,
        timeout: Duration,
    ) -> Result<Confirmation, Error> {
        self.wait_until(timeout, |client| client.intents.answer(id).is_some())?;
        self.confirmation(id).unwrap_or(Err(Error::TimedOut))
    }

    /// The answer to an intent, if it is among the last 256 that came.
    pub fn confirmation(&self, id: &str) -> Option<Result<Confirmation, Error>> {
        self.intents.answer(id).map(|answer| answer.clone().map_err(Error::Rejected))
    }

    /// Who the player is, with the token to log in again.
    pub fn welcome(&self) -> &Welcome {
        &self.welcome
    }

    /// The world as this player sees it.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// Where to draw everything. `None` without [`Options::predict`].
    pub fn prediction(&self) -> Option<&Prediction> {
        self.prediction.as_ref()
    }

    /// The player's own character.
    pub fn me(&self) -> Option<&Entity> {
        self.view.entity(&self.welcome.player_id)
    }

    /// The last 1,024 messages other than `welcome` and snapshots, oldest first.
    pub fn messages(&self) -> impl Iterator<Item = &ServerMessage> {
        self.messages.iter()
    }

    /// The events among [`messages`](Self::messages).
    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.messages().filter_map(|message| match message {
            ServerMessage::Event { payload, .. } => Some(payload),
            _ => None,
        })
    }

    /// Of the [`events`](Self::events) that scripts sent under a name: the entity's id, and the data.
    pub fn custom_events(&self, name: &str) -> impl Iterator<Item = (&str, &serde_json::Value)> {
        self.events().filter_map(move |event| match event {
            Event::Custom { entity_id, name: sent, data } if sent == name => {
                Some((entity_id.as_str(), data))
            }
            _ => None,
        })
    }

    /// Hands over [`messages`](Self::messages), and forgets them.
    pub fn take_messages(&mut self) -> Vec<ServerMessage> {
        self.messages.drain(..).collect()
    }

    /// What has been received.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// What this connection has only counted.
    #[doc(hidden)]
    pub fn tally(&self) -> truetick_protocol::Tally {
        self.connection.tally
    }

    /// Why the view last went wrong. The client mends that by itself.
    pub fn last_mismatch(&self) -> Option<&Mismatch> {
        self.last_mismatch.as_ref()
    }

    /// `None` while the connection is open, and 1006 if it broke without a code.
    pub fn close_code(&self) -> Option<u16> {
        self.connection.close_code()
    }

    pub(crate) fn transmit(&mut self, message: &ClientMessage) -> Result<(), Error> {
        self.connection.send(message)
    }

    /// Whether there was a message.
    fn receive_one(&mut self) -> Result<bool, Error> {
        let received = self.connection.receive();
        self.counts.bytes += self.connection.take_bytes_read();
        let Some(frame) = received? else {
            while let Some(intent) = self.intents.take_due() {
                self.connection.send(&ClientMessage::Intent(intent))?;
            }
            return Ok(false);
        };
        if self.options.count_only && self.has_joined {
            self.counts.snapshots += self.connection.count_snapshots(&frame);
            return Ok(true);
        }
        // A failure must not lose the confirmations and events in the rest of the packet.
        let mut outcome = Ok(true);
        let messages = self.connection.decode(&frame)?;
        let newest = messages.iter().rposition(|it| matches!(it, ServerMessage::Snapshot(_)));
        for (index, message) in messages.into_iter().enumerate() {
            match message {
                ServerMessage::Welcome { payload, .. } => {
                    self.options.token = Some(payload.session_token.clone());
                    self.welcome = payload;
                    self.membership.forget();
                }
                ServerMessage::Snapshot(snapshot) => {
                    outcome = self.apply_snapshot(&snapshot, Some(index) != newest).and(outcome);
                }
                other => self.keep(other),
            }
        }
        outcome
    }

    fn keep(&mut self, message: ServerMessage) {
        if !self.membership.apply(&message)
            && let ServerMessage::Error { payload } = &message
            && let Some(id) = &payload.client_intent_id
        {
            let is_limit = matches!(payload.code, ErrorCode::RateLimited | ErrorCode::QueueFull);
            if is_limit && self.intents.postpone(id) {
                return;
            }
            self.counts.failed_intents += 1;
            self.intents.note_answer(id.clone(), Err(payload.clone()));
            self.prediction.iter_mut().for_each(|it| it.note_refused(id, Instant::now()));
        }
        if let (ServerMessage::Event { payload, .. }, Some(prediction)) =
            (&message, &mut self.prediction)
        {
            prediction.note_event(payload, &self.view, Instant::now());
        }
        if self.messages.len() == MAX_KEPT_MESSAGES {
            self.messages.pop_front();
            self.counts.dropped_messages += 1;
        }
        self.messages.push_back(message);
    }

    /// `was_held` when it came with a later one.
    fn apply_snapshot(&mut self, snapshot: &Snapshot, was_held: bool) -> Result<(), Error> {
        self.counts.snapshots += 1;
        for confirmation in snapshot.confirmations() {
            self.counts.failed_intents += u64::from(!confirmation.success);
            let id = confirmation.client_intent_id.clone();
            self.intents.note_answer(id, Ok(confirmation.clone()));
        }
        self.start_prediction(snapshot)?;
        self.load_walls(snapshot)?;
        self.has_joined = true;
        match self.view.fold(snapshot) {
            Ok(folded) => {
                self.prediction.iter_mut().for_each(|it| {
                    it.note_snapshot(snapshot, was_held, &self.view, Instant::now())
                });
                self.counts.verified += u64::from(folded.verified);
                let drift = folded.drift.unwrap_or_default();
                self.counts.largest_drift = self.counts.largest_drift.max(drift);
                return Ok(());
            }
            Err(Mismatch::NeedsFullSnapshot) => {}
            Err(mismatch) => {
                self.counts.mismatches += 1;
                self.last_mismatch = Some(mismatch);
            }
        }
        // Every delta until the full snapshot ends up here, so a refused request is repeated.
        let may_ask = self.resumed_at.is_none_or(|at| at.elapsed() >= RESUME_INTERVAL);
        if may_ask { self.resume() } else { Ok(()) }
    }

    /// Anew for each connection, zone and content: each drops the player's order.
    fn start_prediction(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        let Some(zone_id) = snapshot.zone_id.as_ref().filter(|_| self.options.predicts) else {
            return Ok(());
        };
        if !self.has_joined || !self.has_ground_of(snapshot) {
            let (timeout, rate) = (self.options.timeout, snapshot.tick_rate.unwrap_or(TICK_RATE));
            let (walls, content) = (
                Walls::fetch_from(&self.server, zone_id, timeout)?,
                self.server.get("/api/content", timeout)?,
            );
            self.prediction = Some(Prediction::new(&self.welcome.player_id, rate, walls, content)?);
        }
        Ok(())
    }

    fn has_ground_of(&self, full: &Snapshot) -> bool {
        full.zone_id.as_deref() == Some(self.view.zone_id())
            && full.content_hash == Some(self.view.content_hash())
    }

    fn load_walls(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        let (SyncMode::Relay, Some(zone_id)) = (self.options.sync, &snapshot.zone_id) else {
            return Ok(());
        };
        if !self.has_ground_of(snapshot) {
            // The walls that were given are those of the first zone.
            if !["", zone_id.as_str()].contains(&self.view.zone_id()) {
                self.options.walls = None;
            }
            let walls = match &self.options.walls {
                Some(walls) => Arc::clone(walls),
                None => Arc::new(Walls::fetch_from(&self.server, zone_id, self.options.timeout)?),
            };
            self.view = View::relay(walls);
        }
        Ok(())
    }

    fn resume(&mut self) -> Result<(), Error> {
        self.resumed_at = Some(Instant::now());
        let payload = Resume {
            tick_id: self.view.tick(),
            state_hash: self.view.state_hash().to_string(),
            zone_id: Some(self.view.zone_id().to_owned()),
        };
        self.connection.send(&ClientMessage::Resume { payload })
    }
}
