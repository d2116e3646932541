//! A connection on its way to the zone that has its character: after a login, through a portal, or
//! because its zone has moved or restarted.

use crate::intents;
use crate::link::OwnedFrame;
use crate::rate_limits::RateLimits;
use crate::sanctions::Terms;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use truetick_protocol::{
    Chat, ClientMessage, Codec, Confirmation, Event, Fault, SyncMode, Verbosity,
};
use truetick_sim::{EntityId, Intent, IntentMemory, ZoneId};

/// What a client asked for when it connected.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Options {
    pub codec: Codec,
    pub sync: SyncMode,
    pub version: Option<u32>,
    pub verbosity: Verbosity,
    /// The client's id. One that gave none needs a random one, or it would recall another's intents.
    pub client: String,
}

/// Someone who has proved to be a player.
#[derive(Clone, Serialize, Deserialize)]
pub struct Login {
    pub player: EntityId,
    /// The store counts each player's logins.
    pub number: u64,
    /// As the store has it.
    pub name: String,
    pub session_token: String,
    pub options: Options,
}

/// How often each reason was given to one connection.
pub type Refusals = BTreeMap<Cow<'static, str>, u64>;

/// All of a connection but its socket, so that it can cross to another machine.
#[derive(Clone, Serialize, Deserialize)]
pub struct SessionState {
    pub login: Login,
    /// Of two connections of one player, the later login stands.
    pub logged_in_ms: u64,
    pub mute: Option<Terms>,
    /// Whose chat and invitations the player does not want.
    pub blocked: BTreeSet<EntityId>,
    /// Tells the token that it came with from the player's others.
    pub token_mark: u64,
    /// Since when no zone has shown it anything. Whoever routes it sets this.
    pub unrouted_since_ms: Option<u64>,
    pub(crate) is_welcomed: bool,
    pub(crate) refusals: Refusals,
    pub(crate) in_flight: InFlight,
}

/// What never goes through a tick.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Reply {
    Fault(Fault),
    Event(Event),
    Pong { payload: Option<serde_json::Value>, arrived_ms: u64 },
}

/// What was under way when it left.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct InFlight {
    pub limits: Option<RateLimits>,
    pub confirmations: Vec<Confirmation>,
    pub replies: Vec<Reply>,
    /// With their ids.
    pub intents: Vec<(Intent, Option<String>)>,
    pub chats: Vec<Chat>,
    /// Taken from the socket, and read by no zone.
    pub unread: Vec<OwnedFrame>,
}

pub struct Handoff<L> {
    pub link: L,
    pub session: SessionState,
    /// `None` when only the store knows where the character is.
    pub toward: Option<ZoneId>,
}

impl<L> Handoff<L> {
    pub fn new(login: Login, link: L, now_ms: u64) -> Self {
        let session = SessionState {
            login,
            logged_in_ms: now_ms,
            mute: None,
            blocked: BTreeSet::new(),
            token_mark: 0,
            unrouted_since_ms: None,
            is_welcomed: false,
            refusals: Refusals::new(),
            in_flight: InFlight::default(),
        };
        Self { link, session, toward: None }
    }

    pub fn map_link<M>(self, wrap: impl FnOnce(L) -> M) -> Handoff<M> {
        Handoff { link: wrap(self.link), session: self.session, toward: self.toward }
    }
}

impl InFlight {
    /// For what may have run already: keeps only what cannot run twice. That is the newest, since a
    /// character remembers only so many intents.
    pub(crate) fn keep_repeatable(&mut self) {
        let mut remembered = 0;
        let mut is_safe = |intent: &Intent| {
            remembered += usize::from(intent.receipt.is_some());
            intents::is_repeatable(intent) && remembered <= IntentMemory::PER_CLIENT
        };
        self.chats.clear();
        retain_newest_first(&mut self.unread, |kept| match kept.frame().decode() {
            Some(Ok(ClientMessage::Intent(sent))) => {
                intents::for_sim(&sent, EntityId::NOBODY, 0).is_some_and(|intent| is_safe(&intent))
            }
            Some(Ok(ClientMessage::Resume { .. } | ClientMessage::Ping { .. })) => true,
            _ => false,
        });
        retain_newest_first(&mut self.intents, |(intent, _)| is_safe(intent));
    }
}

fn retain_newest_first<T>(list: &mut Vec<T>, keep: impl FnMut(&T) -> bool) {
    list.reverse();
    list.retain(keep);
    list.reverse();
}
