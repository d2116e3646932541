//! The tick's thread: read every socket, step, and write every socket once the store has the tick.

use super::Settings;
use super::keeper::Snapshot;
use super::life::Feed;
use super::patching::Gate;
use super::socket::Socket;
use super::status::Status;
use super::writer::Request;
use anyhow::{Context, ensure};
use rayon::prelude::*;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender};
use std::time::{Duration, Instant};
use truetick_protocol::close;
use truetick_sim::{Chronicle, GradualSave, Tick};
use truetick_store::{Commit, Flushed, encode_tick};
use truetick_zone::{Login, MAX_TICKS_AHEAD, OneThread, Stepped, Threads, Zone};

const TICK: Duration = Duration::from_millis(100);
/// With nobody watching, nothing waits for a commit, and the disk is spared.
const UNWATCHED_TICKS_PER_COMMIT: usize = 10;
/// Entities copied for a checkpoint in one tick: about a millisecond.
const SAVED_PER_TICK: usize = 4_096;
const LAST_COMMIT_WAIT: Duration = Duration::from_secs(5);
const LAST_CLOSE_WAIT: Duration = Duration::from_millis(500);
const RESTARTING: (u16, &str) = (close::RESTARTING, "the server is restarting");

/// An upgraded socket, with who it is or why it is turned away.
pub(super) type Arrival = (Socket, Result<Login, (u16, &'static str)>);

pub(super) struct Channels {
    pub arrivals: Receiver<Arrival>,
    pub requests: Sender<Request>,
    pub flushed: Receiver<Flushed>,
    pub checkpoints: SyncSender<Snapshot>,
    pub life: Option<Feed>,
    pub patches: Gate,
}

/// With one thread, or one shard, the tick's own thread does the work.
struct Shards(Option<rayon::ThreadPool>);

impl Threads for Shards {
    fn count(&self) -> usize {
        self.0.as_ref().map_or(1, rayon::ThreadPool::current_num_threads)
    }

    fn each<T: Send>(&self, shards: &mut [T], work: impl Fn(&mut T) + Sync) {
        match &self.0 {
            Some(pool) if shards.len() > 1 => {
                pool.install(|| shards.par_iter_mut().for_each(&work))
            }
            _ => OneThread.each(shards, work),
        }
    }
}

pub(super) struct TickLoop {
    zone: Zone<Socket>,
    channels: Channels,
    status: Arc<Status>,
    shards: Shards,
    /// Stepped, and not yet handed to the writer.
    unsent: Vec<Commit>,
    /// For each unpublished tick, the time that it has taken so far.
    work: VecDeque<Duration>,
    has_published: bool,
    checkpoint_ticks: u32,
    next_checkpoint: Tick,
    saving: Option<GradualSave>,
    /// Waiting for its tick to be committed.
    checkpoint: Option<Snapshot>,
}

impl TickLoop {
    pub(super) fn new(
        zone: Zone<Socket>,
        channels: Channels,
        status: Arc<Status>,
        settings: &Settings,
    ) -> anyhow::Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(settings.io_threads)
            .thread_name(|n| format!("io-{n}"));
        Ok(Self {
            shards: Shards((settings.io_threads > 1).then(|| pool.build()).transpose()?),
            next_checkpoint: zone.world().tick().after(settings.checkpoint_ticks),
            checkpoint_ticks: settings.checkpoint_ticks,
            zone,
            channels,
            status,
            unsent: Vec::new(),
            work: VecDeque::new(),
            has_published: false,
            saving: None,
            checkpoint: None,
        })
    }

    pub(super) fn run(mut self) -> anyhow::Result<()> {
        let mut due = Instant::now();
        while !self.status.is_stopping() {
            self.round()?;
            // One late tick is made up for. After a longer stall the world does not rush.
            let now = Instant::now();
            due = (due + TICK).max(now.checked_sub(TICK).unwrap_or(now));
            while self.hear_from_store(due)? {}
            if !std::mem::take(&mut self.has_published) {
                self.zone.send_replies(self.status.now_ms(), &self.shards);
            }
        }
        self.stop()
    }

    fn round(&mut self) -> anyhow::Result<()> {
        let (began, now_ms) = (Instant::now(), self.status.now_ms());
        for (socket, login) in
            self.channels.arrivals.try_iter().take(super::http::MAX_LOGINS_UNDER_WAY)
        {
            match login {
                Ok(login) => self.zone.join(login, socket, now_ms),
                Err(closing) => self.zone.turn_away(socket, closing, now_ms),
            }
        }
        self.zone.receive(now_ms, &self.shards);
        self.status.metrics.players.set(self.zone.connections() as i64);
        if self.zone.ticks_ahead() - self.unsent.len() < MAX_TICKS_AHEAD {
            self.step();
            self.work.push_back(began.elapsed());
        }
        let loads = self.zone.take_wanted();
        // A new world commits its first tick at once, so that HTTP has a tick to name.
        let matters = self.zone.connections() > 0
            || self.status.metrics.spectators.get() > 0
            || !loads.is_empty()
            || self.channels.patches.is_busy()
            || self.status.hashes.newest().0 == Tick(0);
        if matters || self.unsent.len() >= UNWATCHED_TICKS_PER_COMMIT {
            self.send_to_store(loads)?;
        }
        Ok(())
    }

    fn step(&mut self) {
        let head = self.zone.world().head().clone();
        self.channels.patches.before_step(&mut self.zone);
        let stepped = self.zone.step();
        self.channels.patches.note_departures(&stepped.outcome.ledger.departures);
        self.unsent.push(encode_tick(&head, &stepped.inputs, &stepped.outcome));
        let world = self.zone.world();
        if world.tick() >= self.next_checkpoint && self.checkpoint.is_none() {
            self.next_checkpoint = world.tick().after(self.checkpoint_ticks);
            self.saving.get_or_insert_default();
        }
        if let (Some(saving), Some(stepped)) = (&mut self.saving, self.zone.last_stepped())
            && let Some(gathered) = saving.advance(world, &stepped.outcome.changes, SAVED_PER_TICK)
        {
            (self.saving, self.checkpoint) = (None, Some((gathered, world.content().clone())));
        }
    }

    fn send_to_store(&mut self, loads: Vec<truetick_sim::EntityId>) -> anyhow::Result<()> {
        let request = Request::Zone { commits: std::mem::take(&mut self.unsent), loads };
        self.channels.requests.send(request).ok().context("the writer thread has stopped")
    }

    /// Publishes what the store's next answer allows. False when none came by the deadline.
    fn hear_from_store(&mut self, deadline: Instant) -> anyhow::Result<bool> {
        let flushed = match self
            .channels
            .flushed
            .recv_timeout(deadline.saturating_duration_since(Instant::now()))
        {
            Err(RecvTimeoutError::Timeout) => return Ok(false),
            result => result.context("the writer thread has stopped")?,
        };
        for (player, loaded) in flushed.loaded {
            match loaded {
                Ok(character) => self.zone.loaded(player, character),
                Err(error) => {
                    tracing::error!("cannot load {player}: {error}");
                    self.zone.failed_to_load(player, self.status.now_ms());
                }
            }
        }
        let Some(committed) = flushed.committed else { return Ok(true) };
        self.channels.patches.before_publishing(committed, &self.status);
        let mut began = Instant::now();
        while let Some(stepped) = self.zone.publish(committed, self.status.now_ms(), &self.shards) {
            self.count(&stepped);
            self.pass_on(stepped);
            let work = self.work.pop_front().unwrap_or_default() + began.elapsed();
            self.status.metrics.tick_seconds.observe(work.as_secs_f64());
            began = Instant::now();
        }
        self.channels.patches.after_publishing(committed);
        if let Some(snapshot) = self.checkpoint.take_if(|(saved, _)| saved.head.tick <= committed)
            && self.channels.checkpoints.try_send(snapshot).is_err()
        {
            tracing::warn!(
                "a checkpoint was skipped, because the last ones are still being written"
            );
        }
        Ok(true)
    }

    /// To those who follow the committed world from other threads.
    fn pass_on(&mut self, stepped: Stepped) {
        let changes = &stepped.outcome.changes;
        if let Ok(index) = changes.binary_search_by_key(&Chronicle::id(), |change| change.id) {
            self.status.note_chronicle(changes[index].entity.as_ref());
        }
        if let Some(feed) = &mut self.channels.life {
            feed.push(stepped);
        }
    }

    fn count(&mut self, stepped: &Stepped) {
        self.has_published = true;
        self.status.note_published();
        let (metrics, traffic) = (&self.status.metrics, self.zone.take_traffic());
        metrics.ticks.inc();
        metrics.intents.inc_by(stepped.outcome.verdicts.len() as u64);
        for refusal in stepped.outcome.verdicts.iter().filter_map(|verdict| verdict.answer.refusal)
        {
            metrics.refusals.get_or_create(&[("reason", refusal.kind())]).inc();
        }
        metrics.script_hooks.inc_by(stepped.outcome.script_calls.into());
        for line in &stepped.outcome.script_log {
            if line.is_error {
                tracing::error!("{}", line.text)
            } else {
                tracing::info!("{}", line.text)
            }
        }
        metrics.sent_bytes.inc_by(traffic.bytes);
        metrics.views.inc_by(traffic.views);
        metrics.visible.inc_by(traffic.visible);
    }

    fn stop(mut self) -> anyhow::Result<()> {
        self.send_to_store(Vec::new())?;
        let deadline = Instant::now() + LAST_COMMIT_WAIT;
        while self.zone.ticks_ahead() > 0 && self.hear_from_store(deadline)? {}

        let now_ms = self.status.now_ms();
        self.zone.close_all(RESTARTING, now_ms);
        self.channels
            .arrivals
            .try_iter()
            .for_each(|(socket, _)| self.zone.turn_away(socket, RESTARTING, now_ms));
        let is_stored = self.zone.ticks_ahead() == 0;
        if is_stored {
            self.channels
                .checkpoints
                .send(snapshot(&self.zone))
                .ok()
                .context("the checkpoint thread has stopped")?;
        }
        let deadline = Instant::now() + LAST_CLOSE_WAIT;
        while self.zone.poll_closing(self.status.now_ms()) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(10));
        }
        ensure!(
            is_stored,
            "the store did not take the last ticks; nothing that was confirmed is lost"
        );
        Ok(())
    }
}

fn snapshot(zone: &Zone<Socket>) -> Snapshot {
    (zone.world().save().into(), zone.world().content().clone())
}
