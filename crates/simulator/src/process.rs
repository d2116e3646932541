//! One server process: the real node and its runners, with turns on one thread in place of threads.

use crate::bus::Bus;
use crate::checkers::History;
use crate::disk::Disk;
use crate::report::{Checked, check};
use crate::rng::Rng;
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;
use truetick_node::*;
use truetick_sim::ZoneId;
use truetick_store::{Error, NodeId};
use truetick_zone::{Link, OneThread, Pipe, Threads};

/// What all processes share.
pub(crate) struct Environment {
    pub now_ms: u64,
    pub disk: Disk,
    pub bus: Bus,
    pub history: History,
    pub rng: Rng,
    /// While it is, jobs and their replies each take up to most of a second.
    pub is_store_slow: bool,
    /// That zone panics at every turn until then.
    pub poisoned: Option<(ZoneId, u64)>,
}

/// A job that a thread of the pool has taken.
struct Running {
    job: Job<Event<Pipe>>,
    due_ms: u64,
    /// Once it has run: the failure to report, if any.
    outcome: Option<Option<Error>>,
}

struct Task<R, E> {
    runner: Box<R>,
    events: VecDeque<E>,
    /// The node has sent its last event.
    is_unrouted: bool,
}

impl<R, E> Task<R, E> {
    fn new(runner: Box<R>) -> Self {
        Self { runner, events: VecDeque::new(), is_unrouted: false }
    }
}

pub(crate) struct Process {
    pub id: NodeId,
    pub node: Node<Pipe>,
    pub frozen_until_ms: u64,
    pub without_store_until_ms: u64,
    pub has_stopped: bool,
    zones: BTreeMap<Lease, Task<ZoneRunner<Pipe>, ZoneEvent<Pipe>>>,
    relays: BTreeMap<u64, Task<RelayRunner<Pipe>, RelayEvent<Pipe>>>,
    queued: VecDeque<Job<Event<Pipe>>>,
    running: Vec<Running>,
    /// Of the node, not yet carried out.
    effects: VecDeque<Effect<Pipe>>,
}

/// Says that each phase of a zone's tick takes a fixed time, or panics.
struct FalseThreads {
    phase: Duration,
    panics: bool,
}

impl Threads for FalseThreads {
    fn count(&self) -> usize {
        1
    }

    fn each<T: Send>(&self, shards: &mut [T], work: impl Fn(&mut T) + Sync) {
        OneThread.each(shards, work);
    }
}

impl Stopwatch for FalseThreads {
    fn time<T>(&self, work: impl FnOnce() -> T) -> (T, Duration) {
        if self.panics {
            // Unlike `panic!`, this prints nothing.
            std::panic::resume_unwind(Box::new(()));
        }
        (work(), self.phase)
    }
}

/// Two zones are heavy, so they belong on different nodes.
pub(crate) const HEAVY_ZONES: [&str; 2] = ["ground", "cellar"];

fn threads_of(lane: Lane) -> usize {
    if matches!(lane, Lane::Requests | Lane::Recovery) { 2 } else { 1 }
}

impl Process {
    pub(crate) fn new(id: NodeId, node: Node<Pipe>) -> Self {
        let (zones, relays, queued, running, effects) = Default::default();
        Self {
            id,
            node,
            frozen_until_ms: 0,
            without_store_until_ms: 0,
            has_stopped: false,
            zones,
            relays,
            queued,
            running,
            effects,
        }
    }

    pub(crate) fn running_zones(&self) -> impl Iterator<Item = (&ZoneId, Lease)> {
        let runners = self.zones.values().map(|task| &task.runner);
        runners.filter(|it| it.zone().is_some()).map(|it| (it.id(), it.lease()))
    }

    pub(crate) fn is_responsive(&self, now_ms: u64) -> bool {
        now_ms >= self.frozen_until_ms
    }

    pub(crate) fn handle(&mut self, event: Event<Pipe>, now_ms: u64) {
        self.node.handle(event, now_ms);
        self.effects.extend(std::iter::from_fn(|| self.node.poll_effect()));
    }

    /// The place of a write that is on its way to the database.
    fn write_in_flight(&self) -> Option<usize> {
        self.running.iter().position(|it| it.outcome.is_none() && it.job.lane == Lane::Commits)
    }

    pub(crate) fn is_writing(&self) -> bool {
        self.write_in_flight().is_some()
    }

    /// The database may yet take it after the process has died.
    pub(crate) fn into_write_in_flight(mut self) -> Option<Job<Event<Pipe>>> {
        self.write_in_flight().map(|index| self.running.swap_remove(index).job)
    }

    /// Does what is due. Now and then a runner's thread is late.
    pub(crate) fn turn(&mut self, env: &mut Environment) -> Checked {
        let now_ms = env.now_ms;
        if !self.is_responsive(now_ms) {
            return Ok(());
        }
        if env.bus.take_reconnection(self.id, now_ms) {
            self.handle(Event::BusReconnected, now_ms);
        }
        while let Some((from, message)) = env.bus.receive(self.id, now_ms) {
            self.handle(Event::Cluster(from, message), now_ms);
        }
        if self.node.next_deadline().is_some_and(|due_ms| due_ms <= now_ms) {
            self.handle(Event::Timer, now_ms);
        }
        self.carry_out_effects(env)?;
        self.run_jobs(env)?;
        for lease in self.zones.keys().copied().collect::<Vec<_>>() {
            if !env.rng.one_in(5) {
                self.run_zone(lease, env)?;
            }
        }
        for stream in self.relays.keys().copied().collect::<Vec<_>>() {
            if !env.rng.one_in(5) {
                self.run_relay(stream, env)?;
            }
        }
        Ok(())
    }

    fn carry_out_effects(&mut self, env: &mut Environment) -> Checked {
        while let Some(effect) = self.effects.pop_front() {
            match effect {
                Effect::Store(job) => self.queued.push_back(job),
                Effect::StartZone(runner) => {
                    let world = runner.zone().expect("it has just started").world();
                    env.history.check_start(world, runner.lease(), &mut env.disk)?;
                    self.zones.insert(runner.lease(), Task::new(runner));
                }
                Effect::TellZone(lease, event) => {
                    let refused =
                        if let ZoneEvent::End(End::Failed(why)) = &event { why } else { "" };
                    check!(KeepsWorking, refused.is_empty(), "the store refused a tick: {refused}");
                    self.zones.entry(lease).and_modify(|task| {
                        task.is_unrouted |= matches!(event, ZoneEvent::Unrouted);
                        task.events.push_back(event);
                    });
                }
                Effect::StartRelay(runner) => {
                    env.history.tally.note("connection: relayed");
                    self.relays.insert(runner.stream(), Task::new(runner));
                }
                Effect::TellRelay(stream, event) => {
                    self.relays.entry(stream).and_modify(|task| {
                        task.is_unrouted |= matches!(event, RelayEvent::End);
                        task.events.push_back(event);
                    });
                }
                Effect::Send(to, message) => env.bus.send(self.id, to, &message, env.now_ms),
                Effect::Close(mut pipe, (code, reason)) => pipe.close(code, reason),
                Effect::AskSubscriber(..) => unreachable!("nobody asks a subscriber"),
                Effect::ZonePanicked(zone, ..) => {
                    let was_poisoned = env.poisoned.as_ref().is_some_and(|(it, _)| *it == zone);
                    check!(KeepsWorking, was_poisoned, "{zone} panicked");
                    env.history.note_panic(self.id, env.now_ms)?;
                }
                Effect::Stopped(_) => self.has_stopped = true,
            }
        }
        Ok(())
    }

    fn run_jobs(&mut self, env: &mut Environment) -> Checked {
        let now_ms = env.now_ms;
        let delay_ms =
            |env: &mut Environment| env.rng.within(0..if env.is_store_slow { 800 } else { 15 });
        for job in std::mem::take(&mut self.queued) {
            if self.running.iter().filter(|it| it.job.lane == job.lane).count()
                < threads_of(job.lane)
            {
                self.running.push(Running { job, due_ms: now_ms + delay_ms(env), outcome: None });
            } else {
                self.queued.push_back(job);
            }
        }
        for running in
            self.running.iter_mut().filter(|it| it.outcome.is_none() && it.due_ms <= now_ms)
        {
            running.due_ms = now_ms + delay_ms(env);
            running.outcome = Some(if now_ms < self.without_store_until_ms {
                Some(Error::Unavailable("it cannot be reached".into()))
            } else {
                env.run(&mut running.job)?
            });
        }
        let done = self.running.extract_if(.., |it| it.outcome.is_some() && it.due_ms <= now_ms);
        for Running { job, outcome, .. } in done.collect::<Vec<_>>() {
            self.handle(job.into_event(outcome.flatten()), now_ms);
        }
        self.carry_out_effects(env)
    }

    fn run_zone(&mut self, lease: Lease, env: &mut Environment) -> Checked {
        let (now_ms, task) = (env.now_ms, self.zones.get_mut(&lease).expect("it is listed"));
        let runner = &mut task.runner;
        task.events.drain(..).for_each(|event| runner.handle(event, now_ms));
        let threads = FalseThreads {
            phase: Duration::from_millis(if HEAVY_ZONES.contains(&runner.id().as_str()) {
                10
            } else {
                0
            }),
            panics: env
                .poisoned
                .as_ref()
                .is_some_and(|(zone, until_ms)| zone == runner.id() && now_ms < *until_ms),
        };
        while runner.work(now_ms, &threads) {
            runner.zone().into_iter().for_each(|zone| env.history.note_stepped(zone, lease.epoch));
        }
        let effects: Vec<_> = std::iter::from_fn(|| runner.poll_effect()).collect();
        if task.is_unrouted && runner.next_deadline().is_none() {
            self.zones.remove(&lease);
        }
        for effect in effects {
            match effect {
                ZoneEffect::Report(report) => {
                    env.history.tally.note_all(describe(&report));
                    self.handle(Event::Zone(lease, report), now_ms);
                }
                ZoneEffect::Down(to, down) => {
                    env.bus.send(self.id, Some(to), &ClusterMessage::Down(down), now_ms)
                }
                ZoneEffect::Published(tick) => {
                    env.history.check_published(lease.zone, &tick.stepped)?
                }
            }
        }
        self.carry_out_effects(env)
    }

    fn run_relay(&mut self, stream: u64, env: &mut Environment) -> Checked {
        let (now_ms, task) = (env.now_ms, self.relays.get_mut(&stream).expect("it is listed"));
        task.events.drain(..).for_each(|event| task.runner.handle(event, now_ms));
        task.runner.work(now_ms);
        let effects: Vec<_> = std::iter::from_fn(|| task.runner.poll_effect()).collect();
        if task.is_unrouted && task.runner.next_deadline().is_none() {
            self.relays.remove(&stream);
        }
        for effect in effects {
            match effect {
                RelayEffect::Report(report) => self.handle(Event::Relay(stream, report), now_ms),
                RelayEffect::Up(to, zone, up) => {
                    env.bus.send(self.id, Some(to), &ClusterMessage::Up(zone, up), now_ms)
                }
            }
        }
        self.carry_out_effects(env)
    }
}

impl Environment {
    /// Returns the failure to report in place of its result.
    pub(crate) fn run(&mut self, job: &mut Job<Event<Pipe>>) -> Checked<Option<Error>> {
        let failure = self.disk.run(job);
        if matches!(job.lane, Lane::Commits | Lane::Recovery) {
            self.history.follow(&mut self.disk)?;
        }
        Ok(failure)
    }
}

fn describe(report: &ZoneReport<Pipe>) -> Option<&'static str> {
    Some(match report {
        ZoneReport::Checkpoint(_) => "zone: checkpointed",
        ZoneReport::Ended(_, End::Asleep(_), _) => "zone: fell asleep",
        ZoneReport::Ended(_, End::Retired, _) => "zone: retired",
        ZoneReport::Ended(_, End::Stopped, _) => "zone: stopped or handed over",
        ZoneReport::Ended(_, End::Deposed, _) => "zone: deposed",
        ZoneReport::Ended(_, End::CutOff, _) => "zone: cut off",
        ZoneReport::Ended(_, End::Failed(_), _) => "zone: failed",
        ZoneReport::Ended(_, End::Panicked(_), _) => "zone: panicked",
        _ => return None,
    })
}
