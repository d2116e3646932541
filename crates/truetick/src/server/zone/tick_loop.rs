//! A zone's round: read every socket, step, and write every socket once the store has the tick.

use super::AnyLink;
use super::outbox::Outbox;
use super::strain::Strain;
use super::{End, Hosted, Message};
use crate::server::life::Feed;
use crate::server::metrics::{Counted, Phases};
use crate::server::node::{Inbox, Node, Post, Snapshot, Write};
use anyhow::anyhow;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};
use truetick_protocol::close;
use truetick_sim::{GradualSave, TICKS_PER_SECOND, Tick, World};
use truetick_store::{Commit, Flushed, Found, encode_tick};
use truetick_zone::{Exit, History, MAX_TICKS_AHEAD, Stepped, Zone};

/// With nobody watching, nothing waits for a commit, and the disk is spared.
const UNWATCHED_TICKS_PER_COMMIT: usize = 10;
/// Entities copied for a checkpoint in one tick: about a millisecond.
const SAVED_PER_TICK: usize = 2_048;
const LAST_COMMIT_WAIT: Duration = Duration::from_secs(5);
/// A deserted zone sleeps after the first when nothing is due, and after the second anyway.
const DESERTED_TICKS: [u32; 2] = [5 * TICKS_PER_SECOND, 600 * TICKS_PER_SECOND];
/// Past the tick's time, so that a flood of messages cannot hold it up.
const MAX_LATE_MESSAGES: usize = 4_096;
const REMOVED: (u16, &str) = (close::UNAVAILABLE, "the zone is no longer part of the world");

pub(super) struct TickLoop {
    pub zone: Zone<AnyLink>,
    pub hosted: Arc<Hosted>,
    node: Arc<Node>,
    outbox: Outbox,
    life: Option<Feed>,
    /// Stepped, and not yet handed to the writer.
    unsent: Vec<Commit>,
    /// For each unpublished tick, the time that it has taken so far.
    work: VecDeque<(Phases, Counted)>,
    strain: Strain,
    overloaded: Option<Counted>,
    has_published: bool,
    /// The content no longer has this zone. Its characters go offline, and log in at the start.
    is_removed: bool,
    deserted_ticks: u32,
    next_checkpoint: Tick,
    saving: Option<GradualSave>,
    /// Waiting for its tick to be committed.
    checkpoint: Option<Snapshot>,
}

impl TickLoop {
    pub(super) fn new(
        node: Arc<Node>,
        epoch: u64,
        world: World,
        history: History,
        post: Post<Message>,
    ) -> anyhow::Result<Self> {
        let life = node.settings.life.as_ref().map(|it| Feed::start(it, &world)).transpose()?;
        let (hashes, stream) = (history.hashes().clone(), life.as_ref().map(Feed::stream));
        Ok(Self {
            hosted: Arc::new(Hosted::new(
                post,
                epoch,
                &world,
                hashes,
                stream,
                node.status.now_ms(),
            )),
            next_checkpoint: world.tick().after(node.settings.checkpoint_ticks),
            zone: Zone::new(world, history),
            node,
            outbox: Outbox::default(),
            life,
            unsent: Vec::new(),
            work: VecDeque::new(),
            strain: Strain::default(),
            overloaded: None,
            has_published: false,
            is_removed: false,
            deserted_ticks: 0,
            saving: None,
            checkpoint: None,
        })
    }

    fn now_ms(&self) -> u64 {
        self.node.status.now_ms()
    }

    pub(super) fn run(&mut self, inbox: &Inbox<Message>) -> End {
        let mut due = Instant::now();
        let end = loop {
            self.round();
            if self.should_sleep() {
                break End::Asleep;
            }
            due = self.node.status.tick_after(due);
            if let Err(end) = self.listen(inbox, due, |_| false) {
                break end;
            }
            if !std::mem::take(&mut self.has_published) {
                self.zone.send_replies(self.now_ms(), &self.node.shards);
                self.deliver();
            }
        };
        if matches!(end, End::Asleep | End::Stopped) {
            self.commit_the_rest(inbox, end)
        } else {
            end
        }
    }

    fn listen(
        &mut self,
        inbox: &Inbox<Message>,
        deadline: Instant,
        is_done: impl Fn(&Self) -> bool,
    ) -> Result<(), End> {
        let mut late = 0;
        while late < MAX_LATE_MESSAGES && !is_done(self) {
            let Some(message) = inbox.next_before(deadline) else { break };
            self.hear(message)?;
            late += usize::from(Instant::now() > deadline);
        }
        Ok(())
    }

    fn hear(&mut self, message: Message) -> Result<(), End> {
        let now_ms = self.now_ms();
        match message {
            Message::Traveller(traveller) => {
                self.zone.admit(traveller.map_link(AnyLink::Local), now_ms)
            }
            Message::Up(from, up) => {
                let joining = self.outbox.remotes.hear(from, up, now_ms);
                joining.into_iter().for_each(|traveller| {
                    self.zone.admit(traveller.map_link(AnyLink::Remote), now_ms)
                });
            }
            Message::Flushed(flushed) => self.hear_from_store(flushed),
            Message::Notice(notice) => self.zone.hear(&notice, now_ms),
            Message::Command(parcel) => {
                let (player, command, answer) = *parcel;
                self.zone.command(player, command, self.outbox.ticket_for(answer), now_ms);
            }
            Message::Census(answer) => drop(answer.send(self.zone.census(now_ms))),
            Message::EnterEveryoneAgain => self.zone.enter_everyone_again(),
            Message::End(end) => return Err(end),
        }
        Ok(())
    }

    fn round(&mut self) {
        let began = Instant::now();
        let (content, world) = (self.node.content(), self.zone.world());
        self.is_removed = !content.zones.contains_key(&world.head().zone);
        let is_outdated = content.hash != world.content().hash && !self.is_removed;
        if self.is_removed {
            self.zone.close_all(REMOVED, self.now_ms());
        }
        self.zone.receive(self.now_ms(), &self.node.shards);
        self.node
            .status
            .metrics
            .players
            .inc_by(self.hosted.set_connections(self.zone.connections()));
        let receive = began.elapsed();
        if self.zone.ticks_ahead() - self.unsent.len() < MAX_TICKS_AHEAD {
            if is_outdated {
                self.zone.patch(content);
            }
            self.step();
            let phases =
                Phases { receive, step: began.elapsed() - receive, publish: Duration::ZERO };
            self.work.push_back((phases, Counted::new(&self.node.status.metrics.queues.writer)));
        }
        let loads = self.zone.take_wanted();
        let matters = self.zone.connections() > 0
            || !loads.is_empty()
            || self.outbox.is_awaited()
            || self.is_watched()
            || self.zone.last_stepped().is_some_and(|it| it.restart.is_some());
        // All unwatched zones commit in the same tick, and so share a transaction.
        let is_common_turn =
            self.node.status.ticks_since_start().is_multiple_of(UNWATCHED_TICKS_PER_COMMIT as u64);
        if matters || is_common_turn || self.unsent.len() >= UNWATCHED_TICKS_PER_COMMIT {
            self.send_to_store(loads);
        }
    }

    fn is_watched(&self) -> bool {
        self.hosted.life.as_ref().is_some_and(|stream| stream.is_watched())
    }

    fn should_sleep(&mut self) -> bool {
        let is_deserted = self.zone.is_deserted() && !self.is_watched();
        self.deserted_ticks = if is_deserted { self.deserted_ticks.saturating_add(1) } else { 0 };
        let ([soon, at_last], world) = (DESERTED_TICKS, self.zone.world());
        let may_sleep = || world.head().zone != self.node.content().start_zone && !world.has_town();
        self.deserted_ticks >= soon
            && (self.is_removed
                || may_sleep() && (self.deserted_ticks >= at_last || !world.has_timers()))
    }

    fn step(&mut self) {
        let head = self.zone.world().head().clone();
        let stepped = self.zone.step();
        self.unsent.push(encode_tick(&head, self.hosted.epoch, &stepped.inputs, &stepped.outcome));
        let world = self.zone.world();
        if world.tick() >= self.next_checkpoint && self.checkpoint.is_none() {
            self.next_checkpoint = world.tick().after(self.node.settings.checkpoint_ticks);
            self.saving.get_or_insert_default();
        }
        if let (Some(saving), Some(stepped)) = (&mut self.saving, self.zone.last_stepped())
            && let Some(gathered) = saving.advance(world, &stepped.outcome.changes, SAVED_PER_TICK)
        {
            let content = world.content().clone();
            self.checkpoint = Some(Snapshot { world: gathered, epoch: self.hosted.epoch, content });
            self.saving = None;
        }
    }

    fn send_to_store(&mut self, loads: Vec<truetick_sim::EntityId>) {
        if self.unsent.is_empty() && loads.is_empty() {
            return;
        }
        let tenure = (self.zone.world().head().zone_number, self.hosted.epoch);
        let (commits, zone) = (std::mem::take(&mut self.unsent), self.hosted.post.clone());
        // Without a writer nothing is committed, and `/health` says that the world has stalled.
        drop(self.node.writer.send(Write::Write { tenure, commits, loads, zone }));
    }

    fn hear_from_store(&mut self, flushed: Flushed) {
        for (player, found) in flushed.loaded {
            match found {
                Ok(Found::New) => self.zone.loaded(player, None),
                Ok(Found::Offline(character)) => self.zone.loaded(player, Some(character)),
                Ok(Found::InZone(_)) => self.zone.is_elsewhere(player),
                Err(error) => {
                    tracing::error!("cannot load {player}: {error}");
                    self.zone.failed_to_load(player, self.now_ms());
                }
            }
        }
        let Some(committed) = flushed.committed else { return };
        let mut began = Instant::now();
        while let Some(stepped) = self.zone.publish(committed, self.now_ms(), &self.node.shards) {
            self.has_published = true;
            self.deliver();
            self.hosted.note_published(&stepped, self.now_ms());
            self.count(&stepped);
            self.life.iter_mut().zip([stepped]).for_each(|(feed, stepped)| feed.push(stepped));
            let earlier = self.work.pop_front().map(|(phases, _)| phases).unwrap_or_default();
            let phases = Phases { publish: began.elapsed(), ..earlier };
            self.note_work(phases);
            began = Instant::now();
        }
        if let Some(snapshot) = self.checkpoint.take_if(|it| it.world.head.tick <= committed)
            && self.node.keeper.try_send(Some(snapshot)).is_err()
        {
            tracing::warn!(
                "a checkpoint was skipped, because the last ones are still being written"
            );
        }
    }

    fn note_work(&mut self, phases: Phases) {
        let metrics = &self.node.status.metrics;
        metrics.observe_tick(phases);
        self.strain.note_tick(phases.total());
        let is_overloaded = self.strain.is_overloaded(self.zone.connections());
        if is_overloaded != self.overloaded.is_some() {
            self.overloaded = is_overloaded.then(|| Counted::new(&metrics.overloaded_zones));
            self.zone.set_overloaded(is_overloaded);
            let (zone, players) = (&self.zone.world().head().zone, self.zone.connections());
            if is_overloaded {
                tracing::warn!(%zone, players, "overloaded: joins are refused");
            } else {
                tracing::info!(%zone, players, "no longer overloaded");
            }
        }
    }

    fn deliver(&mut self) {
        self.outbox.deliver(&self.node, self.zone.take_reports(), self.zone.is_settled());
    }

    fn count(&mut self, Stepped { outcome, .. }: &Stepped) {
        self.node.status.metrics.count_tick(outcome, self.zone.take_traffic());
        for line in &outcome.script_log {
            if line.is_error {
                tracing::error!("{}", line.text)
            } else {
                tracing::info!("{}", line.text)
            }
        }
    }

    fn commit_the_rest(&mut self, inbox: &Inbox<Message>, end: End) -> End {
        self.send_to_store(Vec::new());
        let deadline = Instant::now() + LAST_COMMIT_WAIT;
        loop {
            match self.listen(inbox, deadline, |it| it.zone.ticks_ahead() == 0) {
                Err(End::Stopped) => {}
                Err(other) => return other,
                Ok(()) if self.zone.ticks_ahead() == 0 => return end,
                Ok(()) => {
                    let lost =
                        "the store did not take the last ticks; nothing that was confirmed is lost";
                    return End::Failed(anyhow!(lost));
                }
            }
        }
    }

    /// Sends every connection on, and checkpoints a zone that ended in good order.
    pub(super) fn wind_up(mut self, end: End) -> (End, Exit<AnyLink>) {
        let (node, world) = (&self.node, self.zone.world());
        node.status.metrics.players.inc_by(self.hosted.set_connections(0));
        let snapshot = matches!(end, End::Asleep | End::Stopped).then(|| Snapshot {
            world: world.save().into(),
            epoch: self.hosted.epoch,
            content: world.content().clone(),
        });
        let (reports, exit) = self.zone.evacuate();
        self.outbox.deliver(node, reports, false);
        let saved = snapshot.map(|it| node.runtime.block_on(node.store(|store| it.save(store))));
        if let Some(Err(error)) = saved {
            let lost = "the last checkpoint was not written; nothing that was confirmed is lost";
            return (End::Failed(anyhow!(error).context(lost)), exit);
        }
        (end, exit)
    }
}
