//! Takes a connection to the zone that has its character, wherever that runs.

use crate::directory::{Directory, Place, zone_of};
use crate::effect::{Effect, Effects};
use crate::event::{JobResult, Lookup};
use crate::job::Lane;
use crate::relay::{RelayEvent, RelayRunner};
use crate::runner::ZoneEvent;
use std::collections::BTreeMap;
use std::sync::Arc;
use truetick_protocol::close;
use truetick_sim::content::Content;
use truetick_sim::{Hasher, VecMap, ZoneId};
use truetick_store::{Error, NodeId, Result, Store};
use truetick_zone::{Closing, Handoff, Link, NOT_LOADED, REPLACED};

/// Outlasts a takeover.
const PATIENCE_MS: u64 = 20_000;
/// On a node that is cut off, where another node may do better.
const PATIENCE_WHEN_CUT_OFF_MS: u64 = 2_000;
const LOOK_AGAIN_MS: u64 = 50;
/// An instance that has not started by then may have retired.
const LOCATE_AGAIN_MS: u64 = 500;
/// After that, the player may have logged in again and played for a while.
const LOOKUP_HOLDS_MS: u64 = 2_000;
const STORE_RETRY_MS: u64 = 500;
const MAX_LOOKUPS_AT_A_TIME: usize = 256;

const RESTARTING: Closing = (close::RESTARTING, "the server is restarting");
const UNAVAILABLE: Closing = (close::UNAVAILABLE, "the zone is unavailable");

/// What routing goes by, and acts through.
pub(crate) struct Routing<'a, L> {
    pub now_ms: u64,
    pub is_stopping: bool,
    pub is_cut_off: bool,
    pub content: &'a Arc<Content>,
    pub directory: &'a mut Directory,
    pub effects: &'a mut Effects<L>,
}

struct Waiting<L> {
    handoff: Box<Handoff<L>>,
    not_before_ms: u64,
    asked_at_ms: u64,
    located_at_ms: u64,
    /// The store has been asked, or is about to be, where its character is.
    is_locating: bool,
}

struct Relay {
    stream: u64,
    connections: usize,
}

pub(crate) struct Router<L> {
    me: NodeId,
    /// By ticket. The limit on connections bounds them.
    waiting: BTreeMap<u64, Waiting<L>>,
    last_ticket: u64,
    look_at_ms: Option<u64>,
    to_locate: Vec<Lookup>,
    is_locating: bool,
    relays: VecMap<(ZoneId, NodeId), Relay>,
}

impl<L: Link + 'static> Router<L> {
    pub(crate) fn new(me: NodeId) -> Self {
        let (waiting, to_locate, relays) = Default::default();
        Self {
            me,
            waiting,
            last_ticket: 0,
            look_at_ms: None,
            to_locate,
            is_locating: false,
            relays,
        }
    }

    pub(crate) fn waiting(&self) -> usize {
        self.waiting.len()
    }

    pub(crate) fn relayed(&self) -> usize {
        self.relays.values().map(|relay| relay.connections).sum()
    }

    pub(crate) fn route(&mut self, mut handoff: Box<Handoff<L>>, routing: &mut Routing<'_, L>) {
        let has_come_back = handoff.session.unrouted_since_ms.is_some();
        handoff.session.unrouted_since_ms.get_or_insert(routing.now_ms);
        // No zone has shown it anything since it was last routed, so the directory misled.
        routing.directory.is_stale |= has_come_back;
        let not_before_ms = routing.now_ms + if has_come_back { LOOK_AGAIN_MS } else { 0 };
        self.last_ticket += 1;
        self.advance(
            self.last_ticket,
            Waiting {
                handoff,
                not_before_ms,
                asked_at_ms: routing.now_ms,
                located_at_ms: routing.now_ms,
                is_locating: false,
            },
            routing,
        );
    }

    fn advance(&mut self, ticket: u64, mut waiting: Waiting<L>, routing: &mut Routing<'_, L>) {
        let Handoff { session, toward, .. } = &mut *waiting.handoff;
        let patience_ms = if routing.is_cut_off { PATIENCE_WHEN_CUT_OFF_MS } else { PATIENCE_MS };
        let is_overdue =
            session.unrouted_since_ms.is_some_and(|it| routing.now_ms >= it + patience_ms);
        if routing.is_stopping || is_overdue {
            let closing = if routing.is_stopping { RESTARTING } else { UNAVAILABLE };
            return routing.effects.push(Effect::Close(waiting.handoff.link, closing));
        }
        if routing.now_ms >= waiting.not_before_ms && !waiting.is_locating {
            toward.take_if(|_| routing.now_ms >= waiting.asked_at_ms + LOOKUP_HOLDS_MS);
            let is_fresh = routing.now_ms < waiting.located_at_ms + LOCATE_AGAIN_MS;
            let may_start = |zone: &ZoneId| {
                routing.content.map_of(zone).is_some() && (is_fresh || !zone.is_instance())
            };
            match toward.clone().map(|zone| (routing.directory.place(&zone), zone)) {
                Some((Some(Place::Here(zone)), _)) => {
                    return routing.effects.tell(zone.lease, ZoneEvent::Admit(waiting.handoff));
                }
                Some((Some(Place::There(owner)), zone)) => {
                    return self.relay(waiting.handoff, zone, owner, routing);
                }
                Some((None, zone)) if may_start(&zone) => {
                    routing.directory.want(&zone);
                }
                // A zone that a patch has removed is about to put the character offline.
                removed => {
                    waiting.not_before_ms = removed.map_or(0, |_| routing.now_ms + LOOK_AGAIN_MS);
                    waiting.is_locating = toward.take().is_none();
                    waiting.asked_at_ms = routing.now_ms;
                    self.to_locate.extend(waiting.is_locating.then_some(Lookup {
                        ticket,
                        player: session.login.player,
                        login: session.login.number,
                    }));
                }
            }
        }
        self.waiting.insert(ticket, waiting);
        self.look_at_ms.get_or_insert(routing.now_ms + LOOK_AGAIN_MS);
    }

    /// A zone has started here, or the node has begun to stop.
    pub(crate) fn look_now(&mut self) {
        self.look_at_ms = Some(0);
    }

    pub(crate) fn next_deadline(&self) -> Option<u64> {
        self.look_at_ms
    }

    pub(crate) fn poll(&mut self, routing: &mut Routing<'_, L>) {
        if self.look_at_ms.take_if(|at_ms| *at_ms <= routing.now_ms).is_some() {
            for (ticket, waiting) in std::mem::take(&mut self.waiting) {
                self.advance(ticket, waiting, routing);
            }
            self.to_locate.retain(|it| self.waiting.contains_key(&it.ticket));
        }
        if !self.is_locating && !self.to_locate.is_empty() {
            self.is_locating = true;
            let count = self.to_locate.len().min(MAX_LOOKUPS_AT_A_TIME);
            let (asked, content) =
                (self.to_locate.drain(..count).collect(), routing.content.clone());
            let locate = move |asked: &mut Vec<Lookup>, store: &mut dyn Store| {
                let locate_one = |lookup: &Lookup| match look_up(store, &content, lookup) {
                    Err(error @ Error::Unavailable(_)) => Err(error),
                    located => Ok(located),
                };
                asked.iter().map(locate_one).collect()
            };
            routing.effects.store(Lane::Requests, asked, locate, JobResult::LocatedHandoffs);
        }
    }

    pub(crate) fn note_located(
        &mut self,
        asked: Vec<Lookup>,
        located: Result<Vec<Result<Option<ZoneId>>>>,
        routing: &mut Routing<'_, L>,
    ) {
        self.is_locating = false;
        let mut located = located.into_iter().flatten();
        for Lookup { ticket, player, .. } in asked {
            let (zone, waiting) = (located.next(), self.waiting.remove(&ticket));
            let Some(mut waiting) = waiting else { continue };
            match zone {
                Some(Ok(Some(zone))) => waiting.handoff.toward = Some(zone),
                Some(Ok(None)) => {
                    routing.effects.push(Effect::Close(waiting.handoff.link, REPLACED));
                    continue;
                }
                Some(Err(error)) => {
                    tracing::error!("cannot load {player}: {error}");
                    routing.effects.push(Effect::Close(waiting.handoff.link, NOT_LOADED));
                    continue;
                }
                None => waiting.not_before_ms = routing.now_ms + STORE_RETRY_MS,
            }
            self.advance(
                ticket,
                Waiting { is_locating: false, located_at_ms: routing.now_ms, ..waiting },
                routing,
            );
        }
    }

    fn relay(
        &mut self,
        handoff: Box<Handoff<L>>,
        zone: ZoneId,
        owner: NodeId,
        routing: &mut Routing<'_, L>,
    ) {
        let relay = self.relays.entry((zone.clone(), owner)).or_insert_with(|| {
            self.last_ticket += 1;
            let stream = Hasher::default().hash(self.me, &self.last_ticket);
            let runner = RelayRunner::new(stream, zone, owner, routing.now_ms);
            routing.effects.push(Effect::StartRelay(Box::new(runner)));
            Relay { stream, connections: 0 }
        });
        routing.effects.push(Effect::TellRelay(relay.stream, RelayEvent::Admit(handoff)));
    }

    pub(crate) fn note_relay_connections(&mut self, stream: u64, connections: usize) {
        let relay = self.relays.values_mut().find(|relay| relay.stream == stream);
        relay.into_iter().for_each(|relay| relay.connections = connections);
    }

    /// Their connections come back, to be routed anew.
    pub(crate) fn end_relays(
        &mut self,
        effects: &mut Effects<L>,
        is_over: impl Fn(u64, &ZoneId, NodeId) -> bool,
    ) {
        let over = self.relays.take_out(|(zone, owner), it| is_over(it.stream, zone, *owner));
        for relay in over {
            effects.push(Effect::TellRelay(relay.stream, RelayEvent::End));
        }
    }
}

/// `None` if the player has logged in since. A node that was frozen may hold such a connection, with
/// intents so old that the character no longer remembers having run them.
fn look_up(store: &mut dyn Store, content: &Content, lookup: &Lookup) -> Result<Option<ZoneId>> {
    let is_latest = store.last_login(lookup.player)? <= lookup.login;
    is_latest.then(|| zone_of(store, content, lookup.player)).transpose()
}
