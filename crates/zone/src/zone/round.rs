//! A zone's round: [`Zone::receive`], [`Zone::step`], and [`Zone::publish`] once the tick is stored.

use crate::closing::ClosingLinks;
use crate::dispatch::Dispatch;
use crate::format::Format;
use crate::history::RecentHistory;
use crate::link::{Link, Threads};
use crate::messages::Audience;
use crate::notice::{CommandResult, PlayerEvent, Report};
use crate::published::Published;
use crate::seat::{Presence, Seat, TickInputs};
use crate::viewer::{Scratch, Traffic};
use std::collections::VecDeque;
use std::sync::Arc;
use truetick_protocol::{Event, Hash, ServerMessage};
use truetick_sim::content::Content;
use truetick_sim::{
    ById, Character, EntityId, Input, Ledger, Message, Outcome, PREFETCHED, Saved, Tick, TickRate,
    Times, World, ZoneId, prefetch,
};

/// Fewer connections than this are not worth waking a thread for.
const MIN_SEATS_PER_SHARD: usize = 64;

/// A tick that has run.
pub struct Stepped {
    pub inputs: Vec<Input>,
    pub outcome: Outcome,
    /// When the content changed: the new content, and the whole world after the tick.
    pub restart: Option<(Arc<Content>, Saved)>,
    /// Its inputs have moved out.
    pub(super) rest: TickInputs,
    /// Characters that were asked for after this tick, by ticket. They wait for its commit.
    pub(super) characters: Vec<(u64, Option<Box<Character>>)>,
}

pub struct Zone<L> {
    pub(super) world: World,
    /// For the next tick.
    pub(super) server_inputs: Vec<Input>,
    /// Who is to come in in the next tick, and go on to another copy at once.
    pub(super) diverted: Vec<(EntityId, ZoneId)>,
    /// Empty between steps, unless one panicked.
    pub(super) next: TickInputs,
    pub(super) unpublished: VecDeque<Stepped>,
    pub(super) published: Published,
    history: RecentHistory,
    pub(super) seats: Vec<Seat<L>>,
    pub(super) seat_of: ById<usize>,
    pub(super) wanted: Vec<EntityId>,
    pub(super) for_everyone: Vec<Event>,
    pub(super) reports: Vec<Report<L>>,
    pub(super) closing_links: ClosingLinks<L>,
    /// One for each shard.
    scratch: Vec<Scratch>,
    pub(super) connections: usize,
    pub(super) is_overloaded: bool,
    pub(super) last_serial: u64,
    /// What scripts have spent on chat in this round.
    pub(super) chat_operations: u64,
}

impl<L: Link> Zone<L> {
    /// The world and the history must be committed. Whoever was connected no longer is.
    pub fn new(world: World, history: RecentHistory) -> Self {
        let players = world.entities().map(|(id, _)| id).filter(|id| id.is_player());
        Self {
            server_inputs: players.map(Input::Disconnect).collect(),
            published: Published::new(world.content().clone(), &world.save()),
            world,
            diverted: Vec::new(),
            next: TickInputs::default(),
            unpublished: VecDeque::new(),
            history,
            seats: Vec::new(),
            seat_of: ById::default(),
            wanted: Vec::new(),
            for_everyone: Vec::new(),
            reports: Vec::new(),
            closing_links: ClosingLinks::default(),
            scratch: Vec::new(),
            connections: 0,
            is_overloaded: false,
            last_serial: 0,
            chat_operations: 0,
        }
    }

    /// As of the last step, which may not be committed: never show it to anyone.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The newest tick, until it is published.
    pub fn last_stepped(&self) -> Option<&Stepped> {
        self.unpublished.back()
    }

    pub fn rate(&self) -> TickRate {
        self.world.rate()
    }

    pub fn connections(&self) -> usize {
        self.connections
    }

    /// Nobody is in the zone, or on the way in.
    pub fn is_deserted(&self) -> bool {
        self.seats.is_empty() && !self.world.has_players()
    }

    pub fn ticks_ahead(&self) -> usize {
        self.unpublished.len()
    }

    /// Whether every connection that is being shown ticks has had all its intents answered. They
    /// also wait in queues, while the zone is too far ahead of its store to step.
    pub fn is_settled(&self) -> bool {
        let is_waiting = |seat: &Seat<L>| {
            !seat.queue.is_empty() && seat.connection.as_ref().is_some_and(|it| it.has_begun)
        };
        self.unpublished.is_empty() && !self.seats.iter().any(is_waiting)
    }

    /// The newest published tick, and the inputs of each one after it, up to any that panicked.
    pub fn unpublished_inputs(&self) -> (Tick, Vec<Vec<Input>>) {
        let ticks = self.unpublished.iter().map(|it| &it.inputs).chain([&self.next.inputs]);
        (Tick(self.published.head.tick), ticks.cloned().collect())
    }

    /// Swaps the content in the next tick.
    pub fn patch(&mut self, content: Arc<Content>) {
        self.server_inputs.push(Input::Patch(content));
    }

    /// For the next tick.
    pub fn set_clock(&mut self, times: Times) {
        self.server_inputs.insert(0, Input::Time(times));
    }

    /// For the next tick, whose ledger says whether it took the message.
    pub fn offer_message(&mut self, number: u64, message: Message) {
        self.server_inputs.push(Input::Message(number, Box::new(message)));
    }

    /// The caller acts on these after each round.
    pub fn take_reports(&mut self) -> Vec<Report<L>> {
        std::mem::take(&mut self.reports)
    }

    /// Reads every link.
    pub fn receive(&mut self, now_ms: u64, threads: &impl Threads) {
        each_shard(&mut self.seats, &mut self.scratch, threads, |seats, _| {
            for batch in seats.chunks_mut(PREFETCHED) {
                Seat::prefetch_all(batch);
                batch.iter_mut().for_each(|seat| seat.receive(now_ms));
            }
        });
        self.chat_operations = 0;
        for index in (0..self.seats.len()).rev() {
            // No script can judge the words of someone who is still on the way in.
            let is_arriving =
                matches!(self.seats[index].presence, Presence::Loading | Presence::Loaded(_));
            if !(is_arriving && self.world.judges_chat()) {
                self.report_asked(index);
            }
            if let Some(closing) = self.seats[index].ended.take() {
                self.disconnect(index, closing, now_ms);
            } else if self.seats[index].is_abandoned(now_ms) {
                self.seat_of.remove(self.seats.swap_remove(index).player);
                if let Some(moved) = self.seats.get(index) {
                    self.seat_of.insert(moved.player, index);
                }
            }
        }
        self.closing_links.poll(now_ms);
    }

    /// Runs one tick. The caller stores it.
    pub fn step(&mut self) -> (&World, &Stepped) {
        self.withhold_intents();
        self.next.inputs = std::mem::take(&mut self.server_inputs);
        self.next.inputs.reserve(self.seats.len());
        self.next.senders.reserve(self.seats.len());
        // A different player goes first each tick, so that nobody always wins a race for loot.
        let first = (self.world.head().hash % self.seats.len().max(1) as u64) as usize;
        let (later, sooner) = self.seats.split_at_mut(first);
        // Whoever is on the way into an instance that has closed is routed anew when it ends.
        if !self.world.is_closed() {
            for batch in sooner.chunks_mut(PREFETCHED).chain(later.chunks_mut(PREFETCHED)) {
                for seat in &*batch {
                    seat.queue.front().into_iter().for_each(prefetch);
                    seat.connection.iter().for_each(|it| {
                        prefetch(&it.delay);
                        prefetch(&it.starts_at);
                    });
                }
                batch.iter_mut().for_each(|seat| seat.take_inputs(&self.world, &mut self.next));
            }
        }
        let diverted = self.diverted.drain(..).map(|(player, zone)| Input::Divert { player, zone });
        self.next.inputs.extend(diverted);
        let content_before = self.world.head().content_hash;
        let outcome = self.world.step(&self.next.inputs);
        self.withhold_near_chat();
        let restarts = self.world.head().content_hash != content_before;
        if restarts {
            let limits = &self.world.content().limits;
            self.seats.iter_mut().for_each(|seat| seat.limits.follow(limits));
        }
        for character in
            outcome.ledger.departures.iter().filter(|it| it.zone != self.published.zone)
        {
            if let Some(&index) = self.seat_of.get(character.id) {
                self.seats[index].presence = Presence::Leaving;
            }
        }
        let restart = restarts.then(|| (self.world.content().clone(), self.world.save()));
        let mut rest = std::mem::take(&mut self.next);
        let inputs = std::mem::take(&mut rest.inputs);
        self.unpublished.push_back(Stepped {
            inputs,
            outcome,
            restart,
            rest,
            characters: Vec::new(),
        });
        (&self.world, &self.unpublished[self.unpublished.len() - 1])
    }

    /// Shows everyone the oldest unpublished tick, if it is no later than `committed`.
    pub fn publish(
        &mut self,
        committed: Tick,
        now_ms: u64,
        threads: &impl Threads,
    ) -> Option<Stepped> {
        let mut stepped =
            self.unpublished.pop_front_if(|stepped| stepped.outcome.tick <= committed)?;
        let (outcome, previous) = (&stepped.outcome, self.published.head.hash);
        let TickInputs { senders, tickets, chats, entered, .. } = std::mem::take(&mut stepped.rest);
        let mut formats = Vec::<Format>::new();
        for connection in self.seats.iter_mut().filter_map(|seat| seat.connection.as_mut()) {
            connection.viewer.wants_full |= stepped.restart.is_some();
            if !formats.contains(&connection.viewer.format) {
                formats.push(connection.viewer.format);
            }
        }
        let changes = match &stepped.restart {
            Some((content, saved)) => {
                self.published = Published::new(content.clone(), saved);
                &[][..]
            }
            None => &outcome.changes,
        };
        self.history.push(outcome.tick, outcome.hash, &outcome.news);
        self.published.clock = outcome.clock;
        self.published.begin_tick(outcome.tick, Hash(outcome.hash), previous, formats);
        let tick_id = outcome.tick.0;
        let mut dispatch = Dispatch { seats: &mut self.seats, seat_of: &self.seat_of, tick_id };
        self.published.apply(changes, |published| {
            dispatch.answer_intents(published, &stepped.inputs, outcome, senders.into_iter());
            dispatch.tell_events(published, outcome);
            dispatch.tell_chats(published, chats.into_iter());
            for payload in self.for_everyone.drain(..) {
                published.broadcast(Audience::Everyone, &ServerMessage::Event { tick_id, payload });
            }
        });
        self.send(true, now_ms, threads);

        self.reports.extend(entered.into_iter().map(PlayerEvent::Entered).map(Report::Player));
        for (ticket, result) in tickets.into_iter().zip(&outcome.commands) {
            let result = match result {
                Ok(()) => CommandResult::Done(outcome.tick),
                Err(refusal) => CommandResult::Refused(refusal.kind().into()),
            };
            self.reports.push(Report::Command { ticket, result });
        }
        let characters = stepped.characters.drain(..);
        self.reports
            .extend(characters.map(|(ticket, character)| Report::Character { ticket, character }));
        let Ledger { arrivals, departures, .. } = &outcome.ledger;
        let logouts = departures.iter().filter(|it| it.zone == self.published.zone).map(|it| it.id);
        let came_or_went = arrivals.iter().copied().chain(logouts).map(PlayerEvent::CameOrWent);
        self.reports.extend(came_or_went.map(Report::Player));
        departures.iter().for_each(|character| self.note_departure(character));
        Some(stepped)
    }

    /// While no tick can be published, clients still get their pongs and errors.
    pub fn send_replies(&mut self, now_ms: u64, threads: &impl Threads) {
        self.send(false, now_ms, threads);
    }

    fn send(&mut self, is_new_tick: bool, now_ms: u64, threads: &impl Threads) {
        let (published, history) = (&self.published, &self.history);
        // Neighbours see the same things, which are then still in the processor's cache.
        let connections = self.seats.iter_mut().filter_map(|seat| seat.connection.as_deref_mut());
        let mut connections: Vec<_> = connections.map(|it| (it.viewer.square, it)).collect();
        connections.sort_unstable_by_key(|(square, _)| *square);
        each_shard(&mut connections, &mut self.scratch, threads, |connections, scratch| {
            for batch in connections.chunks_mut(PREFETCHED) {
                batch.iter().for_each(|(_, it)| prefetch(&**it));
                batch.iter().for_each(|(_, it)| it.prefetch());
                for (_, connection) in &mut *batch {
                    connection.compose(published, history, is_new_tick, now_ms, scratch);
                }
                let Scratch { writes, traffic, .. } = scratch;
                batch.iter_mut().zip(writes.batches()).for_each(|((_, to), it)| to.link.send(it));
                traffic.bytes += writes.bytes() as u64;
                writes.clear();
            }
        });
    }

    pub fn take_traffic(&mut self) -> Traffic {
        let mut sum = Traffic::default();
        for it in self.scratch.iter_mut().map(|scratch| std::mem::take(&mut scratch.traffic)) {
            sum.bytes += it.bytes;
            sum.views += it.views;
            sum.visible += it.visible;
            for (code, count) in it.faults {
                *sum.faults.entry(code).or_default() += count;
            }
        }
        sum
    }
}

fn each_shard<S: Send>(
    seats: &mut [S],
    scratch: &mut Vec<Scratch>,
    threads: &impl Threads,
    work: impl Fn(&mut [S], &mut Scratch) + Sync,
) {
    scratch.resize_with(threads.count(), Scratch::default);
    let per_shard = seats.len().div_ceil(threads.count()).max(MIN_SEATS_PER_SHARD);
    let mut shards: Vec<_> = seats.chunks_mut(per_shard).zip(scratch).collect();
    threads.each(&mut shards, |(seats, scratch)| work(seats, scratch));
}
