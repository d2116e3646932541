//! Takes each event to the part that it concerns, and lets every part do what is then due.

use crate::bus_health::BusHealth;
use crate::checkpointer::Checkpointer;
use crate::cluster::ClusterMessage;
use crate::committer::Committer;
use crate::config::Config;
use crate::content::{KnownContent, LiveContent};
use crate::directory::Directory;
use crate::dispatcher::Dispatcher;
use crate::effect::{Effect, Effects};
use crate::event::{Event, JobResult, Started, Stored, Surveyed};
use crate::health::{Figures, Trouble};
use crate::job::Lane;
use crate::opening::Opened;
use crate::patcher::{self, PatchReply, Patcher};
use crate::placement::Survey;
use crate::player_events::PlayerEvents;
use crate::queries::{Asking, Queries};
use crate::query::{Query, Target};
use crate::relay::{RelayEvent, RelayReport};
use crate::router::{Router, Routing};
use crate::runner::{Lease, ZoneEvent, ZoneReport};
use crate::supervisor::Supervisor;
use crate::world_clock::WorldClock;
use std::sync::Arc;
use truetick_content::WorldPack;
use truetick_sim::{Tenths, VecSet, ZoneId};
use truetick_store::{NodeId, Store, prune};
use truetick_zone::{Handoff, Link};

const STALLED_AFTER_MS: u64 = 3_000;

/// One server among any number that share a store. Times are milliseconds since 1970, and never
/// go back.
pub struct Node<L> {
    config: Config,
    content: KnownContent,
    directory: Directory,
    effects: Effects<L>,
    supervisor: Supervisor,
    committer: Committer,
    checkpointer: Checkpointer,
    router: Router<L>,
    queries: Queries,
    player_events: PlayerEvents,
    patcher: Patcher,
    dispatcher: Dispatcher,
    world_clock: WorldClock,
    /// `None` unless this is a cluster.
    bus: Option<BusHealth>,
    is_leaving: bool,
}

impl<L: Link + 'static> Node<L> {
    pub fn new(config: Config, Opened { content, recovered }: Opened, now_ms: u64) -> Self {
        let mut world_clock = WorldClock::UNKNOWN;
        for saved in recovered.values().map(|it| &it.saved) {
            world_clock.raise(saved.clock().world_time(saved.head.tick), now_ms);
        }
        Self {
            world_clock,
            dispatcher: Dispatcher::default(),
            content: KnownContent { live: content, unconfirmed: Vec::new() },
            directory: Directory {
                is_bus_up: config.is_cluster,
                is_stale: true,
                ..Directory::default()
            },
            effects: Effects::new(config.is_cluster),
            supervisor: Supervisor::new(&config, recovered, now_ms),
            committer: Committer::default(),
            checkpointer: Checkpointer::new(&config, now_ms),
            router: Router::new(config.id),
            queries: Queries::new(config.id),
            player_events: PlayerEvents::default(),
            patcher: Patcher::default(),
            bus: config.is_cluster.then(|| BusHealth::new(config.id, now_ms)),
            is_leaving: false,
            config,
        }
    }

    pub fn handle(&mut self, event: Event<L>, now_ms: u64) {
        match event {
            Event::Timer => {}
            Event::Enter(handoff) => self.route(handoff, now_ms),
            Event::Ask(target, query, reply) => {
                let (queries, mut asking) = self.asking(now_ms);
                queries.ask(target, query, reply, &mut asking);
            }
            Event::Announce(notice) => self.directory.announce(&mut self.effects, vec![notice]),
            Event::Sanction(player, sanction, reply) => {
                PlayerEvents::impose(player, sanction, reply, now_ms, &mut self.effects);
            }
            Event::Renamed(player, reply) => {
                PlayerEvents::spread_name(player, reply, &mut self.effects)
            }
            Event::Patch(pack, reply) => self.patch(pack, reply, now_ms),
            Event::Posted(receiver) => {
                self.dispatcher.note_sent([receiver].into(), &mut self.directory, &mut self.effects)
            }
            Event::Stop => self.stop(),
            Event::Zone(lease, report) => self.hear_zone(lease, report, now_ms),
            Event::Relay(_, RelayReport::HandOff(handoff)) => self.route(handoff, now_ms),
            Event::Relay(stream, RelayReport::Connections(count)) => {
                self.router.note_relay_connections(stream, count);
            }
            Event::Relay(ended, RelayReport::Ended) => {
                self.router.end_relays(&mut self.effects, |stream, _, _| stream == ended);
            }
            Event::SubscriberAnswered(asker, answer) => {
                let (queries, mut asking) = self.asking(now_ms);
                queries.note_answer(asker, answer, &mut asking);
            }
            Event::Cluster(from, message) => self.hear_cluster(from, message, now_ms),
            Event::BusReconnected => self.bus.iter_mut().for_each(BusHealth::note_reconnected),
            Event::Stored(Stored(result)) => self.hear_store(*result, now_ms),
        }
        self.poll(now_ms);
    }

    pub fn poll_effect(&mut self) -> Option<Effect<L>> {
        self.effects.pop()
    }

    pub fn next_deadline(&self) -> Option<u64> {
        let deadlines = [
            self.bus.as_ref().map(BusHealth::next_deadline),
            self.committer.next_deadline(),
            self.router.next_deadline(),
            self.queries.next_deadline(),
            self.player_events.next_deadline(),
            self.checkpointer.next_deadline(),
            self.dispatcher.next_deadline(),
            self.supervisor.next_deadline(&self.directory),
        ];
        deadlines.into_iter().flatten().min()
    }

    fn poll(&mut self, now_ms: u64) {
        if let Some(bus) = &mut self.bus {
            self.directory.is_bus_up = bus.poll(now_ms, &mut self.effects);
        }
        self.committer.poll(now_ms, &self.content, &mut self.effects);
        let (router, mut routing) = self.routing(now_ms);
        router.poll(&mut routing);
        let is_stopping = self.supervisor.zones.is_stopping;
        let (queries, mut asking) = self.asking(now_ms);
        queries.poll(is_stopping, &mut asking);
        self.player_events.poll(now_ms, &mut self.effects);
        self.checkpointer.poll(now_ms, &mut self.effects);
        self.dispatcher.poll(now_ms, &self.content, &mut self.effects);
        let world_time = self.world_clock.at(now_ms);
        // Last, since the others say which zones they want.
        self.supervisor.poll(
            now_ms,
            &self.content,
            world_time,
            &mut self.directory,
            &mut self.effects,
        );
        if self.supervisor.has_stopped() && !std::mem::replace(&mut self.is_leaving, true) {
            self.leave(now_ms);
        }
    }

    fn routing(&mut self, now_ms: u64) -> (&mut Router<L>, Routing<'_, L>) {
        let routing = Routing {
            now_ms,
            is_stopping: self.supervisor.zones.is_stopping,
            is_cut_off: self.config.is_cluster && self.lasting_trouble().is_some(),
            content: self.content.current(),
            directory: &mut self.directory,
            effects: &mut self.effects,
        };
        (&mut self.router, routing)
    }

    fn asking(&mut self, now_ms: u64) -> (&mut Queries, Asking<'_, L>) {
        let (directory, effects) = (&mut self.directory, &mut self.effects);
        (&mut self.queries, Asking { now_ms, content: self.content.current(), directory, effects })
    }

    fn route(&mut self, handoff: Box<Handoff<L>>, now_ms: u64) {
        let (router, mut routing) = self.routing(now_ms);
        router.route(handoff, &mut routing);
    }

    fn patch(&mut self, pack: Arc<WorldPack>, reply: PatchReply, now_ms: u64) {
        if pack.content.hash == self.content.current().hash {
            return self.confirm_patch(reply, false, now_ms);
        }
        self.patcher.begin(pack, reply, &self.content, self.config.is_cluster, &mut self.effects);
    }

    fn confirm_patch(&mut self, reply: PatchReply, is_changed: bool, now_ms: u64) {
        let ((queries, mut asking), reply) =
            (self.asking(now_ms), patcher::confirm(reply, is_changed));
        queries.ask(Target::PatchedStartZone, Query::Progress, reply, &mut asking);
    }

    /// Each zone takes it on in its next tick.
    fn adopt(&mut self, content: LiveContent) {
        if content.serial > self.content.live.serial {
            let new = content.pack.content.clone();
            let is_own = self.content.unconfirmed.iter().any(|it| it.content.hash == new.hash);
            if !is_own && new.hash != self.content.current().hash {
                let hash = truetick_protocol::Hash(new.hash);
                tracing::info!("another node has patched the world: the content is {hash}");
            }
            self.content.unconfirmed.retain(|it| it.content.hash != new.hash);
            self.content.live = content;
            self.directory.tell_each_zone(&mut self.effects, || ZoneEvent::Content(new.clone()));
        }
    }

    fn stop(&mut self) {
        self.supervisor.stop(&mut self.effects);
        self.router.end_relays(&mut self.effects, |_, _, _| true);
        self.router.look_now();
        self.directory.is_stale = true;
    }

    fn leave(&mut self, now_ms: u64) {
        let Config { id, is_cluster, retention, .. } = self.config;
        let work = move |(): &mut (), store: &mut dyn Store| {
            // If this fails, the lease runs out instead.
            is_cluster.then(|| store.remove_node(id)).transpose()?;
            prune(store, retention, now_ms / 1_000)
        };
        self.effects.store(Lane::Maintenance, (), work, |(), pruned| JobResult::Left(pruned));
    }

    fn hear_zone(&mut self, lease: Lease, report: ZoneReport<L>, now_ms: u64) {
        let effects = &mut self.effects;
        match report {
            ZoneReport::Write(commits, wanted) => self.committer.push(lease, commits, wanted),
            ZoneReport::Checkpoint(snapshot) => {
                Checkpointer::save(lease, snapshot, now_ms, effects)
            }
            ZoneReport::Player(event) => {
                self.player_events.hear(*event, now_ms, &self.directory, effects)
            }
            ZoneReport::HandOff(handoff) => self.route(handoff, now_ms),
            ZoneReport::Answer(asker, answer) => {
                let (queries, mut asking) = self.asking(now_ms);
                queries.note_answer(asker, answer, &mut asking);
            }
            ZoneReport::Ended(zone, end, snapshot) => {
                self.directory.here.remove(&zone);
                self.directory.is_stale = true;
                self.committer.forget(lease);
                effects.tell(lease, ZoneEvent::Unrouted);
                self.supervisor.zones.note_ended(zone, end, snapshot, now_ms, effects);
            }
        }
    }

    fn hear_cluster(&mut self, from: NodeId, message: ClusterMessage, now_ms: u64) {
        let (directory, effects) = (&mut self.directory, &mut self.effects);
        match message {
            ClusterMessage::Up(zone, up) => match directory.here.get(&zone) {
                Some(zone) => effects.tell(zone.lease, ZoneEvent::Up(from, up)),
                None => effects.send(from, ClusterMessage::Down(up.refusal())),
            },
            ClusterMessage::Down(down) => {
                effects.push(Effect::TellRelay(down.stream(), RelayEvent::Down(down)));
            }
            ClusterMessage::Notices(notices) => directory.announce_here(effects, notices),
            ClusterMessage::MessagesWait(zone, receivers) => {
                if let Some(zone) = directory.here.get(&zone) {
                    effects.tell(zone.lease, ZoneEvent::MessagesWait(receivers));
                }
            }
            ClusterMessage::PlayerChanged(player) => self.player_events.note_changed(player),
            ClusterMessage::RowsChanged => directory.is_stale = true,
            ClusterMessage::Reconnected => {
                directory.tell_each_zone(effects, || ZoneEvent::NoticesLost)
            }
            ClusterMessage::Echo => {
                self.bus.iter_mut().for_each(|bus| bus.note_echo(now_ms, effects))
            }
            ClusterMessage::Query(asker, zone, query) => {
                let (queries, mut asking) = self.asking(now_ms);
                queries.hear_from_cluster(asker, &zone, query, &mut asking);
            }
            ClusterMessage::Answer(asker, answer) => {
                let (queries, mut asking) = self.asking(now_ms);
                queries.note_answer(asker, answer, &mut asking);
            }
        }
    }

    fn hear_store(&mut self, result: JobResult<L>, now_ms: u64) {
        let (supervisor, directory, effects) =
            (&mut self.supervisor, &mut self.directory, &mut self.effects);
        match result {
            JobResult::Surveyed(wanted, Ok(surveyed)) => self.note_survey(surveyed, wanted, now_ms),
            JobResult::Surveyed(wanted, Err(error)) => {
                directory.wanted.extend(wanted);
                supervisor.note_survey_failed(&error, now_ms, effects)
            }
            JobResult::Claimed(zone, row) => {
                supervisor.note_claimed(zone, row, &self.content, now_ms, effects);
                directory.is_stale = true;
            }
            JobResult::Recovered(_, Ok(started)) => self.start_zone(*started, now_ms),
            JobResult::Recovered(zone, Err(error)) => {
                supervisor.zones.note_not_recovered(&zone, &error, now_ms);
                directory.is_stale = true;
            }
            JobResult::SavedLast(zone, saved) => {
                supervisor.zones.note_saved(&zone, saved, now_ms);
                directory.is_stale = true;
            }
            JobResult::Left(pruned) => {
                self.checkpointer.note_pruned(pruned, now_ms);
                effects.broadcast(ClusterMessage::RowsChanged);
                effects.push(Effect::Stopped(supervisor.zones.failure_at_stop.take()));
            }
            JobResult::Written(writes, results) => {
                let commits =
                    writes.iter().filter(|_| results.is_ok()).flat_map(|(_, it)| &it.commits);
                let receivers = commits.flat_map(|it| &it.exchange.sent).map(|it| it.to.clone());
                self.dispatcher.note_sent(receivers.collect(), directory, effects);
                directory.is_stale |= self.committer.note_written(writes, results, now_ms, effects);
            }
            JobResult::Checkpointed(lease, zone, saved) => {
                self.checkpointer.note_saved(lease, &zone, saved, effects);
            }
            JobResult::Pruned(pruned) => self.checkpointer.note_pruned(pruned, now_ms),
            JobResult::LocatedHandoffs(asked, zones) => {
                let (router, mut routing) = self.routing(now_ms);
                router.note_located(asked, zones, &mut routing);
            }
            JobResult::LocatedCharacter(ticket, zone) => {
                let (queries, mut asking) = self.asking(now_ms);
                queries.note_located(ticket, zone, &mut asking);
            }
            JobResult::LocatedReceivers(located) => {
                self.dispatcher.note_located(located, directory, effects)
            }
            JobResult::PlayersChecked(check, notices) => {
                self.player_events.note_checked(check, notices, now_ms, directory, effects);
            }
            JobResult::Served(requests, concerned, told) => {
                self.player_events.note_served(&requests, concerned, told, directory, effects);
            }
            JobResult::PlayerChanged(player, reply, concerned) => {
                self.player_events
                    .note_written(player, reply, concerned, now_ms, directory, effects);
            }
            JobResult::PatchChecked(Ok(patch)) => {
                self.patcher.note_checked(patch, &mut self.content, effects)
            }
            JobResult::PatchChecked(Err(reason)) | JobResult::PatchStored(Err(reason)) => {
                self.patcher.refuse(reason);
                directory.is_stale = true;
            }
            JobResult::PatchStored(Ok(content)) => {
                effects.broadcast(ClusterMessage::RowsChanged);
                self.adopt(content);
                if let Some(reply) = self.patcher.finish() {
                    self.confirm_patch(reply, true, now_ms);
                }
            }
        }
    }

    fn raise_world_clock(&mut self, time: Tenths, at_ms: u64) {
        if self.world_clock.raise(time, at_ms) {
            self.directory
                .tell_each_zone(&mut self.effects, || ZoneEvent::WorldClock(self.world_clock));
        }
    }

    fn note_survey(&mut self, surveyed: Surveyed, wanted: VecSet<ZoneId>, now_ms: u64) {
        self.adopt(surveyed.content.clone());
        surveyed.world_time.into_iter().for_each(|time| self.raise_world_clock(time, now_ms));
        let (directory, effects) = (&mut self.directory, &mut self.effects);
        self.supervisor.note_survey(
            surveyed,
            wanted,
            self.content.current(),
            now_ms,
            directory,
            effects,
        );
        // An owner that is cut off from the store still answers, and does not know that it is deposed.
        self.router
            .end_relays(effects, |_, zone, owner| directory.elsewhere.get(zone) != Some(&owner));
    }

    fn start_zone(&mut self, Started { mut runner, by, content }: Started<L>, now_ms: u64) {
        self.adopt(content);
        runner.handle(ZoneEvent::Content(self.content.current().clone()), now_ms);
        if let Some(world) = runner.zone().map(|zone| zone.world()) {
            // Its next tick is due at the beat that has just been.
            let next = world.clock().world_time(world.tick().after(1));
            self.raise_world_clock(next, now_ms - now_ms % Tenths::MS);
        }
        runner.handle(ZoneEvent::WorldClock(self.world_clock), now_ms);
        self.supervisor.zones.start(runner, by, now_ms, &mut self.directory, &mut self.effects);
        self.router.look_now();
    }

    /// The world folder that the store has accepted.
    pub fn pack(&self) -> &Arc<WorldPack> {
        &self.content.live.pack
    }

    pub fn is_awake(&self, zone: &ZoneId) -> bool {
        self.directory.place(zone).is_some()
    }

    /// The store's rows, as they were last read.
    pub fn survey(&self) -> &Survey {
        &self.supervisor.survey
    }

    fn lasting_trouble(&self) -> Option<Trouble> {
        if self.supervisor.zones.is_stopping {
            Some(Trouble::Stopping)
        } else if self.committer.is_failing || self.supervisor.is_store_failing() {
            Some(Trouble::StoreFailing)
        } else {
            self.supervisor.is_unfit.then_some(Trouble::CutOffFromBus)
        }
    }

    pub fn trouble(&self, now_ms: u64) -> Option<Trouble> {
        let published = self.directory.here.values().map(|it| it.status.readings().published_at_ms);
        let oldest_ms = published.chain(self.committer.writing_since_ms).min();
        let is_stalled = oldest_ms.is_some_and(|ms| now_ms > ms + STALLED_AFTER_MS);
        self.lasting_trouble().or(is_stalled.then_some(Trouble::Stalled))
    }

    pub fn figures(&self) -> Figures {
        let mut figures = Figures {
            zones: self.directory.here.len(),
            relayed: self.router.relayed(),
            handoffs: self.router.waiting(),
            waiting_player_events: self.player_events.waiting(),
            checkpoints: self.checkpointer.written,
            zone_failures: self.supervisor.zones.failures,
            ..Figures::default()
        };
        for readings in self.directory.here.values().map(|zone| zone.status.readings()) {
            figures.projectiles += readings.projectiles;
            figures.players += readings.connections;
            figures.waiting_ticks += readings.waiting_ticks;
            figures.overloaded_zones += usize::from(readings.is_overloaded);
        }
        figures
    }
}
