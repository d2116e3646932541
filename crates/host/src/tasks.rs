//! A zone's runner and a relay's, as tasks of the scheduler.

use crate::metrics::Metrics;
use crate::scheduler::{Scheduler, Task};
use crate::socket::Socket;
use crossbeam_channel::Receiver;
use futures_util::future::BoxFuture;
use serde_bytes::ByteBuf;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};
use truetick_node::{
    ClusterMessage, Event, PublishedTick, RelayEffect, RelayEvent, RelayRunner, Stopwatch,
    ZoneEffect, ZoneEvent, ZoneRunner,
};
use truetick_sim::{World, ZoneId};
use truetick_store::NodeId;
use truetick_zone::{Stepped, Threads};

/// About a round. A zone that is always due then lets the others have a turn.
const MAX_PHASES_PER_TURN: usize = 4;
/// A turn that has taken this long starts no further phase.
const LONG_TURN: Duration = Duration::from_millis(20);

/// Follows the published ticks of every zone that runs here.
pub trait Subscriber: Send + Sync {
    fn subscribe(&self, world: &World) -> Box<dyn Subscription>;

    /// A query from the subscriber of another node. `None` if it does not follow that zone.
    fn answer(&self, zone: &ZoneId, query: &[u8]) -> BoxFuture<'static, Option<ByteBuf>>;
}

/// It is dropped when its zone ends, or when it panics: the zone goes on without it.
pub trait Subscription: Send {
    fn is_watched(&self) -> bool;

    /// It must not block.
    fn push(&mut self, stepped: Stepped);
}

/// To one node, or to every other. It never waits.
pub type SendToNodes = Arc<dyn Fn(Option<NodeId>, &ClusterMessage) + Send + Sync>;

/// Where tasks' effects go.
#[derive(Clone)]
pub(crate) struct Outlets {
    pub tell_node: Arc<dyn Fn(Event<Socket>) + Send + Sync>,
    pub send_to_nodes: SendToNodes,
    pub metrics: Arc<Metrics>,
}

impl Outlets {
    fn send(&self, to: NodeId, message: &ClusterMessage) {
        (self.send_to_nodes)(Some(to), message);
    }
}

pub(crate) struct ZoneTask {
    runner: Box<ZoneRunner<Socket>>,
    outlets: Outlets,
    /// Until the first turn, since subscribing copies the world.
    subscriber: Option<Arc<dyn Subscriber>>,
    subscription: Option<Box<dyn Subscription>>,
    span: tracing::Span,
}

impl ZoneTask {
    pub(crate) fn new(
        runner: Box<ZoneRunner<Socket>>,
        outlets: Outlets,
        subscriber: Option<Arc<dyn Subscriber>>,
    ) -> Self {
        let span = tracing::info_span!(parent: None, "zone", id = %runner.id());
        Self { runner, outlets, subscriber, subscription: None, span }
    }

    fn carry_out_effects(&mut self) {
        while let Some(effect) = self.runner.poll_effect() {
            match effect {
                ZoneEffect::Report(report) => {
                    (self.outlets.tell_node)(Event::Zone(self.runner.lease(), report));
                }
                ZoneEffect::Down(to, down) => self.outlets.send(to, &ClusterMessage::Down(down)),
                ZoneEffect::Published(tick) => self.note_published(*tick),
            }
        }
    }

    fn note_published(&mut self, PublishedTick { stepped, phases, traffic }: PublishedTick) {
        self.outlets.metrics.count_tick(&stepped.outcome, phases, traffic);
        for warning in &stepped.outcome.warnings {
            self.span.in_scope(|| tracing::warn!("{warning}"));
        }
        for line in &stepped.outcome.script_log {
            let _span = self.span.enter();
            if line.is_error {
                tracing::error!("{}", line.text)
            } else {
                tracing::info!("{}", line.text)
            }
        }
        self.subscription
            .take_if(|it| catch_unwind(AssertUnwindSafe(|| it.push(stepped))).is_err());
    }
}

/// The scheduler's threads for one turn, which count the time that they are used.
struct TimedThreads<'a> {
    scheduler: &'a Scheduler,
    used: Cell<Duration>,
}

impl Threads for TimedThreads<'_> {
    fn count(&self) -> usize {
        self.scheduler.count()
    }

    fn each<T: Send>(&self, shards: &mut [T], work: impl Fn(&mut T) + Sync) {
        let ((), time) = self.time(|| self.scheduler.each(shards, work));
        self.used.update(|used| used + time);
    }
}

impl Stopwatch for TimedThreads<'_> {
    fn time<T>(&self, work: impl FnOnce() -> T) -> (T, Duration) {
        let began = Instant::now();
        (work(), began.elapsed())
    }
}

impl Task for ZoneTask {
    type Event = ZoneEvent<Socket>;

    fn run(&mut self, events: &Receiver<Self::Event>, scheduler: &Scheduler) -> Option<u64> {
        if let Some((subscriber, zone)) = self.subscriber.take().zip(self.runner.zone()) {
            self.subscription =
                catch_unwind(AssertUnwindSafe(|| subscriber.subscribe(zone.world()))).ok();
        }
        self.runner.set_watched(self.subscription.as_ref().is_some_and(|it| it.is_watched()));
        let (began, threads) = (Instant::now(), TimedThreads { scheduler, used: Cell::default() });
        for _ in 0..MAX_PHASES_PER_TURN {
            let now_ms = scheduler.clock.now_ms();
            // Only those that wait now, so that a flood cannot hold up the tick.
            events.try_iter().take(events.len()).for_each(|it| self.runner.handle(it, now_ms));
            let has_worked = self.runner.work(scheduler.clock.now_ms(), &threads);
            self.carry_out_effects();
            if !has_worked || began.elapsed() >= LONG_TURN {
                break;
            }
        }
        let serial = began.elapsed().saturating_sub(threads.used.get());
        self.outlets.metrics.serial_seconds.inc_by(serial.as_secs_f64());
        self.subscription.take_if(|_| self.runner.zone().is_none());
        self.runner.next_deadline()
    }
}

pub(crate) struct RelayTask {
    pub runner: Box<RelayRunner<Socket>>,
    pub outlets: Outlets,
}

impl Task for RelayTask {
    type Event = RelayEvent<Socket>;

    fn run(&mut self, events: &Receiver<Self::Event>, scheduler: &Scheduler) -> Option<u64> {
        let Self { runner, outlets } = self;
        events
            .try_iter()
            .take(events.len())
            .for_each(|it| runner.handle(it, scheduler.clock.now_ms()));
        runner.work(scheduler.clock.now_ms());
        while let Some(effect) = runner.poll_effect() {
            match effect {
                RelayEffect::Report(it) => (outlets.tell_node)(Event::Relay(runner.stream(), it)),
                RelayEffect::Up(to, zone, up) => outlets.send(to, &ClusterMessage::Up(zone, up)),
            }
        }
        runner.next_deadline()
    }
}
