//! A zone's round: read every link, step, and write every link once the tick may be shown.

use super::checkpoints::{Checkpoints, Snapshot};
use super::fetching::{Fetched, Wanted};
use super::inbox::Inbox;
use super::journal::Journal;
use super::load::{Load, Phases, Stopwatch};
use super::messages::{End, Panic, PublishedTick, ZoneEffect, ZoneEvent, ZoneReport};
use super::outbox::Outbox;
use super::overflow::{Expected, Overflow};
use super::sleep;
use super::status::ZoneStatus;
use crate::config::Config;
use crate::query::Answer;
use crate::world_clock::WorldClock;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;
use truetick_protocol::close;
use truetick_sim::content::Content;
use truetick_sim::{Tick, Times, World};
use truetick_store::{Commit, Found};
use truetick_zone::relay::AnyLink;
use truetick_zone::{Closing, Handoff, Link, RecentHistory, Threads, Zone};

const LAST_COMMIT_WAIT_MS: u64 = 5_000;
/// Ticks that are so late are made up for. After a longer stall, none rushes.
const MADE_UP_MS: u64 = 100;
const REMOVED: Closing = (close::UNAVAILABLE, "the zone is no longer part of the world");

enum Next {
    /// At the next beat.
    Receive,
    /// With the time that receiving took.
    Step(Duration),
    /// The tick that ends the zone's run.
    LastStep(End),
    /// Until then, for the commit of that tick.
    Wait(End, u64),
}

pub(super) enum Turn {
    Idle,
    Worked,
    Ended(End),
}

pub(super) struct Ticking<L> {
    pub zone: Zone<AnyLink<L>>,
    pub status: Arc<ZoneStatus>,
    pub is_watched: bool,
    epoch: u64,
    /// The node's, which the zone takes on in its next tick.
    content: Arc<Content>,
    world_clock: WorldClock,
    /// Each run begins by setting the zone's.
    has_set_clock: bool,
    inbox: Inbox,
    expected_in_copies: Expected,
    journal: Journal,
    checkpoints: Checkpoints,
    load: Load,
    next: Next,
    /// When the running round was due. All zones keep one beat, so their commits come together.
    beat_ms: u64,
    next_beat_ms: u64,
    /// For each unpublished tick, the time that it has taken so far.
    work: VecDeque<Phases>,
    has_published: bool,
    /// For how long nobody has been in it, and no message has come.
    idle_ms: u64,
}

impl<L: Link> Ticking<L> {
    pub(super) fn new(
        config: &Config,
        epoch: u64,
        world: World,
        history: RecentHistory,
        content: Arc<Content>,
    ) -> Self {
        let status = Arc::new(ZoneStatus::new(&world, history.hashes().clone()));
        let zone = Zone::new(world, history);
        let world = zone.world();
        Self {
            journal: Journal::new(epoch, world.tick()),
            checkpoints: Checkpoints::new(config, world, epoch),
            load: Load::default(),
            inbox: Inbox::new(world),
            expected_in_copies: Expected::new(),
            world_clock: WorldClock::UNKNOWN,
            has_set_clock: false,
            zone,
            status,
            is_watched: false,
            epoch,
            content,
            next: Next::Receive,
            beat_ms: 0,
            next_beat_ms: 0,
            work: VecDeque::new(),
            has_published: true,
            idle_ms: 0,
        }
    }

    /// Returns an end that takes effect at once.
    pub(super) fn handle(
        &mut self,
        event: ZoneEvent<L>,
        now_ms: u64,
        outbox: &mut Outbox<L>,
    ) -> Option<End> {
        match event {
            ZoneEvent::Admit(handoff) => {
                self.admit(handoff.map_link(AnyLink::Local), now_ms, outbox);
            }
            ZoneEvent::Up(from, up) => {
                for handoff in outbox.remotes.hear(from, up, now_ms) {
                    self.admit(handoff.map_link(AnyLink::Remote), now_ms, outbox);
                }
            }
            ZoneEvent::Written(committed, fetched) => {
                self.note_fetched(*fetched, now_ms);
                committed.into_iter().for_each(|tick| self.journal.note_committed(tick));
                if let Some(snapshot) = self.checkpoints.take_committed(self.journal.committed()) {
                    outbox.report(ZoneReport::Checkpoint(snapshot));
                }
            }
            ZoneEvent::MessagesWait(receivers) => self.inbox.expect(receivers),
            ZoneEvent::WorldClock(clock) => self.world_clock = clock,
            ZoneEvent::CheckpointTaken => self.checkpoints.note_taken(),
            ZoneEvent::Content(content) => self.content = content,
            ZoneEvent::Notices(all) => all.iter().for_each(|it| self.zone.hear(it, now_ms)),
            ZoneEvent::NoticesLost => self.zone.enter_everyone_again(),
            ZoneEvent::Census(asker) => {
                outbox.report(ZoneReport::Answer(asker, Answer::Census(self.zone.census(now_ms))));
            }
            ZoneEvent::Character(asker, player) => {
                self.zone.ask_for_character(player, outbox.ticket_for(asker));
            }
            ZoneEvent::Command(asker, player, command) => {
                self.zone.command(player, command, outbox.ticket_for(asker), now_ms);
            }
            ZoneEvent::End(End::Stopped) => {
                if matches!(self.next, Next::Receive | Next::Step(_)) {
                    self.next = Next::LastStep(End::Stopped);
                }
            }
            ZoneEvent::End(end) => return Some(end),
            ZoneEvent::Unrouted => {}
        }
        None
    }

    /// Asks for the character now, so that it is there for the next tick.
    fn admit(&mut self, handoff: Handoff<AnyLink<L>>, now_ms: u64, outbox: &mut Outbox<L>) {
        self.zone.admit(handoff, now_ms);
        self.write(Vec::new(), outbox);
    }

    fn note_fetched(&mut self, Fetched { characters, crowding, messages }: Fetched, now_ms: u64) {
        let mut overflow = crowding.and_then(|crowding| {
            Overflow::of(&self.zone, crowding, &mut self.expected_in_copies, now_ms)
        });
        for (player, found) in characters {
            let character = match found {
                Ok(Found::New) => None,
                Ok(Found::Offline(character)) => Some(character),
                Ok(Found::InZone(_)) => {
                    self.zone.found_elsewhere(player);
                    continue;
                }
                Err(error) => {
                    tracing::error!("cannot load {player}: {error}");
                    self.zone.failed_to_load(player, now_ms);
                    continue;
                }
            };
            let party = character.as_ref().and_then(|it| it.player.party);
            self.zone.loaded(player, character);
            overflow.iter_mut().for_each(|it| it.seat(&mut self.zone, player, party));
        }
        messages.into_iter().for_each(|messages| self.inbox.note_fetched(messages));
    }

    pub(super) fn next_deadline(&self) -> u64 {
        match self.next {
            _ if self.may_publish() => 0,
            Next::Receive => self.next_beat_ms,
            Next::Step(_) | Next::LastStep(_) => 0,
            Next::Wait(..) if self.is_all_committed() => 0,
            Next::Wait(_, deadline_ms) => deadline_ms,
        }
    }

    fn published_tick(&self) -> Tick {
        Tick(self.zone.world().tick().0 - self.zone.ticks_ahead() as u64)
    }

    fn may_publish(&self) -> bool {
        self.zone.ticks_ahead() > 0 && self.published_tick() < self.journal.showable()
    }

    fn is_all_committed(&self) -> bool {
        self.journal.committed() == self.zone.world().tick()
    }

    /// Does one phase of a round, if any is due.
    pub(super) fn work(
        &mut self,
        now_ms: u64,
        host: &(impl Threads + Stopwatch),
        outbox: &mut Outbox<L>,
    ) -> Turn {
        if now_ms < self.next_deadline() {
            return Turn::Idle;
        }
        // Intents that have been read go into their tick first.
        if self.may_publish() && !matches!(self.next, Next::Step(_)) {
            self.publish(now_ms, host, outbox);
            return Turn::Worked;
        }
        self.next = match std::mem::replace(&mut self.next, Next::Receive) {
            Next::Receive => Next::Step(self.receive(now_ms, host, outbox)),
            Next::Step(receive) => {
                self.step_and_write(receive, host, outbox);
                self.own_end().map_or(Next::Receive, Next::LastStep)
            }
            Next::LastStep(mut end) => {
                self.step(Duration::ZERO, host);
                if let End::Asleep(alarm_ms) = &mut end {
                    *alarm_ms = self.zone.world().longest_sleep_ms().map(|ms| now_ms + ms);
                }
                let commits = self.journal.write_last(self.zone.world());
                self.write(commits, outbox);
                Next::Wait(end, now_ms + LAST_COMMIT_WAIT_MS)
            }
            Next::Wait(end, _) if self.is_all_committed() => return Turn::Ended(end),
            Next::Wait(..) => {
                let why = "the store did not take the last ticks, which were never confirmed";
                return Turn::Ended(End::Failed(why.into()));
            }
        };
        Turn::Worked
    }

    /// Its characters go offline, and log in at the start.
    fn is_removed(&self) -> bool {
        self.content.map_of(&self.zone.world().head().zone).is_none()
    }

    fn receive(
        &mut self,
        now_ms: u64,
        host: &(impl Threads + Stopwatch),
        outbox: &mut Outbox<L>,
    ) -> Duration {
        let (rate, is_first) = (self.zone.rate(), self.next_beat_ms == 0);
        let earliest_ms = if is_first { now_ms } else { now_ms.saturating_sub(MADE_UP_MS) };
        let beat = rate.ticks_in_ms(self.next_beat_ms.max(earliest_ms));
        (self.beat_ms, self.next_beat_ms) = (rate.ms_of(beat), rate.ms_of(beat + 1));

        if !std::mem::take(&mut self.has_published) {
            self.zone.send_replies(now_ms, host);
            outbox.deliver(&mut self.zone, now_ms);
        }
        if self.is_removed() {
            self.zone.close_all(REMOVED, now_ms);
        }
        let ((), time) = host.time(|| self.zone.receive(now_ms, host));
        self.status.readings().connections = self.zone.connections();
        time
    }

    fn step_and_write(&mut self, receive: Duration, host: &impl Stopwatch, outbox: &mut Outbox<L>) {
        let mut commits = Vec::new();
        if self.zone.ticks_ahead() < Journal::max_ticks_ahead(self.zone.world()) {
            let has_checkpoint = self.step(receive, host);
            if has_checkpoint || self.journal.is_write_due(self.zone.world(), self.beat_ms) {
                commits = self.journal.write(self.zone.world());
            }
        }
        self.write(commits, outbox);
    }

    fn write(&mut self, mut commits: Vec<Commit>, outbox: &mut Outbox<L>) {
        // It can never take on the patch, so the committer must not hold its ticks against that.
        if self.is_removed() {
            commits.iter_mut().for_each(|commit| commit.content_hash = self.content.hash);
        }
        let world = self.zone.world();
        let copies_of = world.map().instancing.overflow.map(|_| world.head().map.clone());
        let wanted = Wanted {
            characters: self.zone.take_wanted(),
            copies_of,
            messages: self.inbox.take_wanted(),
        };
        if !commits.is_empty() || !wanted.is_empty() {
            outbox.report(ZoneReport::Write(commits, wanted));
        }
    }

    /// All that the node has for the next tick.
    fn give_inputs(&mut self) {
        let times = Times { real_ms: self.beat_ms, world_time: self.world_clock.at(self.beat_ms) };
        let world = self.zone.world();
        let is_due = !self.has_set_clock || world.clock().has_drifted(world.tick().after(1), times);
        // A zone that is stopped before its first beat has no time to tell.
        if is_due && self.beat_ms > 0 {
            self.zone.set_clock(times);
            self.has_set_clock = true;
        }
        if self.content.hash != self.zone.world().content().hash && !self.is_removed() {
            self.zone.patch(self.content.clone());
        }
        // Those to a zone that is removed are being turned back.
        let (held, is_removed) = (self.inbox.take_held(), self.is_removed());
        for waiting in held.into_iter().filter(|_| !is_removed) {
            self.zone.offer_message(waiting.number, waiting.message);
            self.idle_ms = 0;
        }
    }

    /// Returns whether a checkpoint waits for this tick.
    fn step(&mut self, receive: Duration, host: &impl Stopwatch) -> bool {
        let (has_checkpoint, step) = host.time(|| {
            self.give_inputs();
            let (world, stepped) = self.zone.step();
            self.inbox.note_stepped(world, stepped);
            self.journal.push(world, stepped, self.is_watched);
            self.checkpoints.advance(world, stepped)
        });
        self.work.push_back(Phases { receive, step, publish: Duration::ZERO });
        self.status.readings().waiting_ticks = self.zone.ticks_ahead();
        has_checkpoint
    }

    /// Whether the zone ends by itself now.
    fn own_end(&mut self) -> Option<End> {
        let is_deserted = self.zone.is_deserted() && !self.is_watched;
        self.idle_ms = if is_deserted { self.idle_ms + self.zone.rate().ms_of(1) } else { 0 };
        let world = self.zone.world();
        if world.is_closed() {
            return Some(End::Retired);
        }
        let sleeps = self.inbox.is_idle()
            && sleep::is_due(world, self.idle_ms, &self.content.start_zone, self.is_removed());
        sleeps.then_some(End::Asleep(None))
    }

    fn publish(&mut self, now_ms: u64, host: &(impl Threads + Stopwatch), outbox: &mut Outbox<L>) {
        let showable = self.journal.showable();
        let (stepped, publish) = host.time(|| self.zone.publish(showable, now_ms, host));
        let Some(stepped) = stepped else { return };
        self.has_published = true;
        outbox.deliver(&mut self.zone, now_ms);

        let phases = Phases { publish, ..self.work.pop_front().unwrap_or_default() };
        self.load.note_tick(phases.total(), self.zone.rate());
        let players = self.zone.connections();
        let is_overloaded = self.load.is_overloaded(players);
        self.zone.set_overloaded(is_overloaded);

        let mut readings = self.status.readings();
        readings.note_published(&stepped, now_ms);
        readings.projectiles = self.zone.world().projectile_count();
        (readings.load, readings.waiting_ticks) = (self.load.share(), self.zone.ticks_ahead());
        let was_overloaded = std::mem::replace(&mut readings.is_overloaded, is_overloaded);
        drop(readings);

        let zone = &self.zone.world().head().zone;
        match (was_overloaded, is_overloaded) {
            (false, true) => tracing::warn!(%zone, players, "overloaded: joins are refused"),
            (true, false) => tracing::info!(%zone, players, "no longer overloaded"),
            _ => {}
        }
        let tick = PublishedTick { stepped, phases, traffic: self.zone.take_traffic() };
        outbox.effects.push_back(ZoneEffect::Published(Box::new(tick)));
    }

    pub(super) fn snapshot(&self) -> Box<Snapshot> {
        Box::new(Snapshot::whole(self.zone.world(), self.epoch))
    }

    pub(super) fn describe_panic(&self) -> Panic {
        let (published, unpublished) = self.zone.unpublished_inputs();
        let after = published.min(self.journal.committed());
        let quiet = vec![Vec::new(); published.since(after) as usize];
        Panic { after, inputs: [quiet, unpublished].concat() }
    }
}
