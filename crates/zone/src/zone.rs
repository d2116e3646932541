//! A zone's round: [`Zone::receive`], [`Zone::step`], and [`Zone::publish`] once the tick is stored.

use crate::budget::Budget;
use crate::connection::{Closing, Connection, Login};
use crate::history::History;
use crate::intents;
use crate::link::{Link, Threads};
use crate::messages::{self, Audience};
use crate::seat::{Presence, Seat, Sender};
use crate::stage::{Format, Stage};
use crate::viewer::{Scratch, Traffic};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use truetick_protocol::{Event, Hash, ServerMessage, close};
use truetick_sim::content::Content;
use truetick_sim::{Character, EntityId, Input, Outcome, Saved, Tick, World};

/// How many ticks may wait for the store before the zone waits too.
pub const MAX_TICKS_AHEAD: usize = 5;
/// How long a closed link may take to deliver its close code.
const CLOSING_MS: u64 = 10_000;
const MAX_CLOSING: usize = 4_096;
/// Fewer connections than this are not worth waking a thread for.
const MIN_SEATS_PER_SHARD: usize = 64;

/// A tick that has run.
pub struct Stepped {
    pub inputs: Vec<Input>,
    pub outcome: Outcome,
    /// When the content changed: the new content, and the whole world after the tick.
    pub restart: Option<(Arc<Content>, Saved)>,
    /// One for each intent.
    senders: Vec<Sender>,
    chats: Vec<(EntityId, String)>,
}

pub struct Zone<L> {
    world: World,
    /// Inputs from the server itself, for the next tick.
    orders: Vec<Input>,
    unpublished: VecDeque<Stepped>,
    stage: Stage,
    history: History,
    seats: Vec<Seat<L>>,
    seat_of: BTreeMap<EntityId, usize>,
    wanted: Vec<EntityId>,
    closing: VecDeque<(L, u64)>,
    /// One for each shard.
    scratch: Vec<Scratch>,
    connections: usize,
    last_serial: u64,
}

impl<L: Link> Zone<L> {
    /// The world and the history must be committed. Whoever was connected no longer is.
    pub fn new(world: World, history: History) -> Self {
        let players = world.entities().map(|(id, _)| id).filter(|id| id.is_player());
        Self {
            orders: players.map(Input::Disconnect).collect(),
            stage: Stage::new(world.content().clone(), &world.save()),
            world,
            unpublished: VecDeque::new(),
            history,
            seats: Vec::new(),
            seat_of: BTreeMap::new(),
            wanted: Vec::new(),
            closing: VecDeque::new(),
            scratch: Vec::new(),
            connections: 0,
            last_serial: 0,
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

    pub fn connections(&self) -> usize {
        self.connections
    }

    pub fn ticks_ahead(&self) -> usize {
        self.unpublished.len()
    }

    /// Swaps the content in the next tick.
    pub fn patch(&mut self, content: Arc<Content>) {
        self.orders.push(Input::Patch(content));
    }

    pub fn join(&mut self, login: Login, link: L, now_ms: u64) {
        let (player, limits) = (login.player, &self.world.content().limits);
        let is_replacing =
            self.seat_of.get(&player).is_some_and(|&index| self.seats[index].connection.is_some());
        if !is_replacing && self.connections >= limits.max_players as usize {
            return self.turn_away(link, (close::UNAVAILABLE, "the server is full"), now_ms);
        }
        let index = *self.seat_of.entry(player).or_insert_with(|| {
            self.seats.push(Seat::new(player, login.name.clone(), Budget::new(limits, now_ms)));
            self.seats.len() - 1
        });
        self.last_serial += 1;
        let mut connection = Connection::new(link, login, self.last_serial, now_ms);
        if let Some(old) = &self.seats[index].connection {
            connection.replaces(old);
        }
        self.disconnect(index, (close::REPLACED, "connected again elsewhere"), now_ms);
        let seat = &mut self.seats[index];
        if matches!(seat.presence, Presence::Away) && self.world.entity(player).is_none() {
            seat.presence = Presence::Loading;
            self.wanted.push(player);
        }
        self.connections += 1;
        seat.connection = Some(connection);
    }

    /// Closes a link that gets no seat.
    pub fn turn_away(&mut self, mut link: L, (code, reason): Closing, now_ms: u64) {
        link.close(code, reason);
        if self.closing.len() == MAX_CLOSING {
            self.closing.pop_front();
        }
        self.closing.push_back((link, now_ms + CLOSING_MS));
    }

    fn disconnect(&mut self, index: usize, closing: Closing, now_ms: u64) {
        if let Some(connection) = self.seats[index].connection.take() {
            self.connections -= 1;
            self.turn_away(connection.link, closing, now_ms);
        }
    }

    pub fn close_all(&mut self, closing: Closing, now_ms: u64) {
        (0..self.seats.len()).for_each(|index| self.disconnect(index, closing, now_ms));
    }

    /// Returns whether any link is still closing.
    pub fn poll_closing(&mut self, now_ms: u64) -> bool {
        self.closing.retain_mut(|(link, deadline_ms)| !link.poll_closed() && now_ms < *deadline_ms);
        !self.closing.is_empty()
    }

    /// Characters to fetch for [`Self::loaded`]. The store must first have every tick stepped so
    /// far, since one of them may hold the character's departure.
    pub fn take_wanted(&mut self) -> Vec<EntityId> {
        std::mem::take(&mut self.wanted)
    }

    /// `None` for a character that has never been in the world.
    pub fn loaded(&mut self, player: EntityId, character: Option<Box<Character>>) {
        if let Some(&index) = self.seat_of.get(&player) {
            self.seats[index].presence = Presence::Loaded(character);
        }
    }

    pub fn failed_to_load(&mut self, player: EntityId, now_ms: u64) {
        if let Some(&index) = self.seat_of.get(&player) {
            self.seats[index].presence = Presence::Away;
            self.disconnect(
                index,
                (close::UNAVAILABLE, "the character could not be loaded"),
                now_ms,
            );
        }
    }

    /// Reads every link.
    pub fn receive(&mut self, now_ms: u64, threads: &impl Threads) {
        each_seat(&mut self.seats, &mut self.scratch, threads, |seat, _| seat.receive(now_ms));
        for index in (0..self.seats.len()).rev() {
            if let Some(closing) = self.seats[index].ended.take() {
                self.disconnect(index, closing, now_ms);
            } else if self.seats[index].is_abandoned(now_ms) {
                self.seat_of.remove(&self.seats.swap_remove(index).player);
                self.seat_of.extend(self.seats.get(index).map(|moved| (moved.player, index)));
            }
        }
        self.poll_closing(now_ms);
    }

    /// Runs one tick. The caller stores it, and keeps to [`MAX_TICKS_AHEAD`].
    pub fn step(&mut self) -> &Stepped {
        let mut inputs = std::mem::take(&mut self.orders);
        inputs.reserve(self.seats.len());
        let (mut senders, mut chats) = (Vec::with_capacity(self.seats.len()), Vec::new());
        // A different player goes first each tick, so that nobody always wins a race for loot.
        let first = (self.world.head().hash % self.seats.len().max(1) as u64) as usize;
        let (later, sooner) = self.seats.split_at_mut(first);
        for seat in sooner.iter_mut().chain(later) {
            seat.take_inputs(&self.world, &mut inputs, &mut senders);
            if !matches!(seat.presence, Presence::Loading) {
                chats.extend(seat.chats.drain(..).map(|message| (seat.player, message)));
            }
        }
        let content_before = self.world.head().content_hash;
        let outcome = self.world.step(&inputs);
        let restarts = self.world.head().content_hash != content_before;
        if restarts {
            let limits = &self.world.content().limits;
            self.seats.iter_mut().for_each(|seat| seat.budget.follow(limits));
        }
        let restart = restarts.then(|| (self.world.content().clone(), self.world.save()));
        self.unpublished.push_back(Stepped { inputs, outcome, restart, senders, chats });
        &self.unpublished[self.unpublished.len() - 1]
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
        let (outcome, previous) = (&stepped.outcome, self.stage.head.hash);
        let mut formats = Vec::<Format>::new();
        for connection in self.seats.iter_mut().filter_map(|seat| seat.connection.as_mut()) {
            connection.viewer.wants_full |= stepped.restart.is_some();
            if !formats.contains(&connection.viewer.format) {
                formats.push(connection.viewer.format);
            }
        }
        let changes = match &stepped.restart {
            Some((content, saved)) => {
                self.stage = Stage::new(content.clone(), saved);
                &[][..]
            }
            None => &outcome.changes,
        };
        self.history.push(outcome.tick, outcome.hash, &outcome.news);
        self.stage.begin_tick(outcome.tick, Hash(outcome.hash), previous, formats);
        let mut mail =
            Mail { seats: &mut self.seats, seat_of: &self.seat_of, tick_id: outcome.tick.0 };
        self.stage.apply(changes, |stage| {
            mail.answer_intents(stage, &stepped.inputs, outcome, stepped.senders.drain(..));
            mail.tell_events(stage, outcome);
            mail.tell_chats(stage, stepped.chats.drain(..));
        });
        self.send(true, now_ms, threads);
        Some(stepped)
    }

    /// While no tick can be published, clients still get their pongs and errors.
    pub fn send_replies(&mut self, now_ms: u64, threads: &impl Threads) {
        self.send(false, now_ms, threads);
    }

    fn send(&mut self, is_new_tick: bool, now_ms: u64, threads: &impl Threads) {
        let (stage, history) = (&self.stage, &self.history);
        each_seat(&mut self.seats, &mut self.scratch, threads, |seat, scratch| {
            if let Some(connection) = &mut seat.connection {
                connection.send(stage, history, is_new_tick, now_ms, scratch);
            }
        });
    }

    pub fn take_traffic(&mut self) -> Traffic {
        let each = self.scratch.iter_mut().map(|scratch| std::mem::take(&mut scratch.traffic));
        each.fold(Traffic::default(), |sum, it| Traffic {
            bytes: sum.bytes + it.bytes,
            views: sum.views + it.views,
            visible: sum.visible + it.visible,
        })
    }
}

fn each_seat<L: Link>(
    seats: &mut [Seat<L>],
    scratch: &mut Vec<Scratch>,
    threads: &impl Threads,
    work: impl Fn(&mut Seat<L>, &mut Scratch) + Sync,
) {
    scratch.resize_with(threads.count(), Scratch::default);
    let per_shard = seats.len().div_ceil(threads.count()).max(MIN_SEATS_PER_SHARD);
    let mut shards: Vec<_> = seats.chunks_mut(per_shard).zip(scratch).collect();
    threads.each(&mut shards, |(seats, scratch)| {
        seats.iter_mut().for_each(|seat| work(seat, scratch))
    });
}

/// Sorts one tick's messages: the public ones onto the stage, the private ones to their connections.
struct Mail<'a, L> {
    seats: &'a mut [Seat<L>],
    seat_of: &'a BTreeMap<EntityId, usize>,
    tick_id: u64,
}

impl<L> Mail<'_, L> {
    fn connection(&mut self, player: EntityId) -> Option<&mut Connection<L>> {
        self.seats[*self.seat_of.get(&player)?].connection.as_mut()
    }

    fn answer_intents(
        &mut self,
        stage: &mut Stage,
        inputs: &[Input],
        outcome: &Outcome,
        senders: impl Iterator<Item = Sender>,
    ) {
        let intents = inputs.iter().filter_map(Input::intent);
        for ((intent, verdict), sender) in intents.zip(&outcome.verdicts).zip(senders) {
            if let Some(connection) =
                self.connection(intent.actor).filter(|it| it.serial == sender.serial)
            {
                connection
                    .confirmations
                    .push(intents::confirmation(sender.intent_id, verdict.answer));
            }
            let is_move = intents::is_move(&intent.action);
            if verdict.answer.refusal.is_none()
                && !verdict.repeated
                && (!is_move || stage.has_relay_viewers())
            {
                let audience = if is_move {
                    Audience::RelaySeeing(intent.actor)
                } else {
                    Audience::seeing(intent.actor)
                };
                let payload = Event::Action(intents::relayed(
                    intent,
                    verdict,
                    &stage.content.player.basic_attack,
                ));
                stage.post(audience, &ServerMessage::Event { tick_id: self.tick_id, payload });
            }
        }
    }

    fn tell_events(&mut self, stage: &mut Stage, outcome: &Outcome) {
        for event in &outcome.events {
            match messages::for_event(self.tick_id, event) {
                (Audience::Only(player), message) => {
                    if let Some(connection) = self.connection(player) {
                        connection.private.push(message);
                    }
                }
                (audience, message) => stage.post(audience, &message),
            }
        }
    }

    fn tell_chats(&mut self, stage: &mut Stage, chats: impl Iterator<Item = (EntityId, String)>) {
        for (player, message) in chats {
            let Some(slot) = stage.slot(player) else { continue };
            let (player_id, name) = (player.to_string(), stage.actor(slot).shown.name().into());
            let payload = Event::Chat { player_id, name, channel: "local".into(), message };
            stage.post(
                Audience::seeing(player),
                &ServerMessage::Event { tick_id: self.tick_id, payload },
            );
        }
    }
}
