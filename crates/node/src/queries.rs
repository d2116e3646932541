//! Takes a query to its zone, on whichever node, and brings the answer back.

use crate::cluster::ClusterMessage;
use crate::directory::{Directory, LocalZone, Place, zone_of};
use crate::effect::{Effect, Effects};
use crate::event::{Answered, JobResult, Reply};
use crate::job::Lane;
use crate::query::{Answer, Asker, Query, Target, Unanswered};
use crate::runner::ZoneEvent;
use std::sync::Arc;
use truetick_sim::content::Content;
use truetick_sim::{VecMap, ZoneId};
use truetick_store::{NodeId, Result, Store};
use truetick_zone::CommandResult;

/// Long enough to wake a zone.
const PATIENCE_MS: u64 = 5_000;
/// Long enough to recover a large one.
const PATIENCE_FOR_CONTENT_MS: u64 = 30_000;
const ASK_AGAIN_MS: u64 = 20;
const MAX_UNDER_WAY: usize = 4_096;

/// What asking goes by, and acts through.
pub(crate) struct Asking<'a, L> {
    pub now_ms: u64,
    pub content: &'a Arc<Content>,
    pub directory: &'a mut Directory,
    pub effects: &'a mut Effects<L>,
}

struct Pending {
    target: Target,
    query: Query,
    reply: Reply<Answered>,
    /// For a character, `None` until the store has said.
    zone: Option<ZoneId>,
    /// The store or the zone has it now.
    is_out: bool,
    give_up_at_ms: u64,
}

pub(crate) struct Queries {
    me: NodeId,
    pending: VecMap<u64, Pending>,
    last_ticket: u64,
    look_at_ms: Option<u64>,
}

impl Queries {
    pub(crate) fn new(me: NodeId) -> Self {
        Self { me, pending: VecMap::new(), last_ticket: 0, look_at_ms: None }
    }

    pub(crate) fn ask<L: 'static>(
        &mut self,
        target: Target,
        query: Query,
        reply: Reply<Answered>,
        asking: &mut Asking<'_, L>,
    ) {
        let is_for_content = matches!(target, Target::PatchedStartZone);
        let give_up_at_ms =
            asking.now_ms + if is_for_content { PATIENCE_FOR_CONTENT_MS } else { PATIENCE_MS };
        if self.pending.len() >= MAX_UNDER_WAY {
            return reply(Err(Unanswered));
        }
        self.last_ticket += 1;
        let pending = Pending { target, query, reply, zone: None, is_out: false, give_up_at_ms };
        self.send(self.last_ticket, pending, asking);
    }

    fn send<L: 'static>(&mut self, ticket: u64, mut pending: Pending, asking: &mut Asking<'_, L>) {
        let zone = match (&pending.target, pending.zone.take()) {
            (Target::Zone(zone), _) => zone.clone(),
            (Target::PatchedStartZone, _) => asking.content.start_zone.clone(),
            (Target::Character(_), Some(zone)) => zone,
            (&Target::Character(id), None) => {
                let content = asking.content.clone();
                let locate = move |_: &mut u64, store: &mut dyn Store| zone_of(store, &content, id);
                asking.effects.store(Lane::Requests, ticket, locate, JobResult::LocatedCharacter);
                return self.keep(ticket, Pending { is_out: true, ..pending }, asking.now_ms);
            }
        };
        let (asker, query) = (Asker { node: self.me, ticket }, pending.query.clone());
        let answer = match asking.directory.place(&zone) {
            Some(Place::Here(local)) => answer_here(&zone, local, query, asker, asking.effects),
            Some(Place::There(owner)) => {
                asking.effects.send(owner, ClusterMessage::Query(asker, zone.clone(), query));
                None
            }
            None => {
                asking.directory.want(&zone);
                Some(Answer::NotHere)
            }
        };
        let pending = Pending { zone: Some(zone), is_out: true, ..pending };
        match answer {
            Some(answer) => self.settle(ticket, pending, answer, asking),
            None => self.keep(ticket, pending, asking.now_ms),
        }
    }

    fn keep(&mut self, ticket: u64, pending: Pending, now_ms: u64) {
        self.pending.insert(ticket, pending);
        self.look_at_ms.get_or_insert(now_ms + ASK_AGAIN_MS);
    }

    fn settle<L>(&mut self, ticket: u64, pending: Pending, answer: Answer, asking: &Asking<'_, L>) {
        let must_ask_again = match (&answer, &pending.target) {
            (Answer::NotHere | Answer::Command(CommandResult::Elsewhere), _) => true,
            (Answer::Progress(it), Target::PatchedStartZone) => {
                it.content_hash != asking.content.hash
            }
            _ => false,
        };
        if must_ask_again {
            return self.keep(
                ticket,
                Pending { zone: None, is_out: false, ..pending },
                asking.now_ms,
            );
        }
        let zone = pending.zone.filter(|_| !matches!(answer, Answer::Interrupted));
        (pending.reply)(zone.map(|zone| (zone, answer)).ok_or(Unanswered));
    }

    pub(crate) fn note_located<L: 'static>(
        &mut self,
        ticket: u64,
        zone: Result<ZoneId>,
        asking: &mut Asking<'_, L>,
    ) {
        match (self.pending.remove(&ticket), zone) {
            (Some(pending), Ok(zone)) => {
                self.send(ticket, Pending { zone: Some(zone), ..pending }, asking)
            }
            (Some(pending), Err(_)) => (pending.reply)(Err(Unanswered)),
            (None, _) => {}
        }
    }

    /// From a zone of this node or of another, for whichever node has asked.
    pub(crate) fn note_answer<L: 'static>(
        &mut self,
        asker: Asker,
        answer: Answer,
        asking: &mut Asking<'_, L>,
    ) {
        if asker.node != self.me {
            asking.effects.send(asker.node, ClusterMessage::Answer(asker, answer));
        } else if let Some(pending) = self.pending.remove(&asker.ticket) {
            self.settle(asker.ticket, pending, answer, asking);
        }
    }

    pub(crate) fn hear_from_cluster<L: 'static>(
        &mut self,
        asker: Asker,
        zone: &ZoneId,
        query: Query,
        asking: &mut Asking<'_, L>,
    ) {
        let answer = match asking.directory.here.get(zone) {
            Some(local) => answer_here(zone, local, query, asker, asking.effects),
            None => Some(Answer::NotHere),
        };
        answer.into_iter().for_each(|answer| self.note_answer(asker, answer, asking));
    }

    pub(crate) fn next_deadline(&self) -> Option<u64> {
        self.look_at_ms
    }

    pub(crate) fn poll<L: 'static>(&mut self, is_stopping: bool, asking: &mut Asking<'_, L>) {
        if self.look_at_ms.take_if(|at_ms| *at_ms <= asking.now_ms).is_none() {
            return;
        }
        for (ticket, pending) in std::mem::take(&mut self.pending) {
            if asking.now_ms >= pending.give_up_at_ms || is_stopping && !pending.is_out {
                (pending.reply)(Err(Unanswered));
            } else if pending.is_out {
                self.keep(ticket, pending, asking.now_ms);
            } else {
                self.send(ticket, pending, asking);
            }
        }
    }
}

/// `None` when the answer comes later.
fn answer_here<L: 'static>(
    zone: &ZoneId,
    LocalZone { lease, status }: &LocalZone,
    query: Query,
    asker: Asker,
    effects: &mut Effects<L>,
) -> Option<Answer> {
    match query {
        Query::Progress => return Some(Answer::Progress(status.progress())),
        Query::Hashes { first, count } => return Some(Answer::Hashes(status.hashes(first, count))),
        Query::Chronicle => return Some(Answer::Chronicle(status.readings().legends.clone())),
        Query::Census => effects.tell(*lease, ZoneEvent::Census(asker)),
        Query::Character(player) => effects.tell(*lease, ZoneEvent::Character(asker, player)),
        Query::Command { player, command } => {
            effects.tell(*lease, ZoneEvent::Command(asker, player, command));
        }
        Query::Subscriber(bytes) => effects.push(Effect::AskSubscriber(zone.clone(), asker, bytes)),
    }
    None
}
