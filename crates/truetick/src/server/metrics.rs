//! The figures behind `/metrics`. No label names a player.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};
use std::time::Duration;
use truetick_sim::{Cause, Event, Outcome};
use truetick_zone::Traffic;

/// A tick's work, less the wait for the disk.
#[derive(Clone, Copy, Default)]
pub(super) struct Phases {
    pub receive: Duration,
    pub step: Duration,
    pub publish: Duration,
}

/// Counts in a gauge for as long as it lives.
pub(super) struct Counted(Gauge);

impl Counted {
    pub(super) fn new(gauge: &Gauge) -> Self {
        gauge.inc();
        Self(gauge.clone())
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.dec();
    }
}

pub(super) struct Metrics {
    pub players: Gauge,
    pub relayed: Gauge,
    pub travellers: Gauge,
    pub spectators: Gauge,
    pub zones: Gauge,
    pub zone_failures: Counter,
    pub ticks: Counter,
    pub intents: Counter,
    pub refusals: Family<[(&'static str, &'static str); 1], Counter>,
    pub script_hooks: Counter,
    pub hits: Counter,
    pub pickups: Counter,
    pub sent_bytes: Counter,
    pub views: Counter,
    pub visible: Counter,
    pub checkpoints: Counter,
    pub tick_seconds: Histogram,
    pub phase_seconds: Family<[(&'static str, &'static str); 1], Histogram>,
    pub commit_seconds: Histogram,
    registry: Registry,
}

fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
    registry.register(name, help, metric.clone());
    metric
}

impl Metrics {
    pub(super) fn new() -> Self {
        let mut registry = Registry::with_prefix("truetick");
        let all = &mut registry;
        // From 0.1 ms to over a second, a tenth apart, which is fine enough for percentiles.
        let seconds: fn() -> Histogram = || Histogram::new(exponential_buckets(0.0001, 1.1, 100));
        Self {
            players: add(all, "players", "Players in this node's zones", Gauge::default()),
            relayed: add(all, "relayed", "Sockets relayed to other nodes", Gauge::default()),
            travellers: add(all, "travellers", "Sockets between zones", Gauge::default()),
            zones: add(all, "zones", "Zones that are awake on this node", Gauge::default()),
            zone_failures: add(
                all,
                "zone_failures",
                "Zones that panicked or failed",
                Counter::default(),
            ),
            spectators: add(all, "spectators", "Connected to the Life stream", Gauge::default()),
            ticks: add(all, "ticks", "Ticks published", Counter::default()),
            intents: add(all, "intents", "Intents that reached a tick", Counter::default()),
            refusals: add(all, "refusals", "Intents that the rules refused", Family::default()),
            script_hooks: add(all, "script_hooks", "Calls of scripts", Counter::default()),
            hits: add(all, "hits", "Blows that did damage", Counter::default()),
            pickups: add(all, "pickups", "Stacks and purses of loot picked up", Counter::default()),
            sent_bytes: add(all, "sent_bytes", "Bytes of messages to players", Counter::default()),
            views: add(all, "views", "Snapshots sent", Counter::default()),
            visible: add(
                all,
                "visible",
                "Entities in view, summed over snapshots",
                Counter::default(),
            ),
            checkpoints: add(all, "checkpoints", "Checkpoints written", Counter::default()),
            tick_seconds: add(
                all,
                "tick_seconds",
                "A tick's work, sockets included, less the wait for the disk",
                seconds(),
            ),
            phase_seconds: add(
                all,
                "phase_seconds",
                "The parts of tick_seconds",
                Family::new_with_constructor(seconds),
            ),
            commit_seconds: add(all, "commit_seconds", "The wait for the disk", seconds()),
            registry,
        }
    }

    pub(super) fn count_traveller(&self) -> Counted {
        Counted::new(&self.travellers)
    }

    pub(super) fn count_tick(&self, outcome: &Outcome, traffic: Traffic) {
        self.ticks.inc();
        self.intents.inc_by(outcome.verdicts.len() as u64);
        for refusal in outcome.verdicts.iter().filter_map(|verdict| verdict.answer.refusal) {
            self.refusals.get_or_create(&[("reason", refusal.kind())]).inc();
        }
        self.script_hooks.inc_by(outcome.script_calls.into());
        let hits = outcome.events.iter().filter(|it| matches!(it, Event::Damage { .. }));
        self.hits.inc_by(hits.count() as u64);
        let pickups = outcome.ledger.transfers.iter().filter(|it| it.cause == Cause::PickedUp);
        self.pickups.inc_by(pickups.count() as u64);
        self.sent_bytes.inc_by(traffic.bytes);
        self.views.inc_by(traffic.views);
        self.visible.inc_by(traffic.visible);
    }

    pub(super) fn observe_tick(&self, Phases { receive, step, publish }: Phases) {
        self.tick_seconds.observe((receive + step + publish).as_secs_f64());
        for (phase, time) in [("receive", receive), ("step", step), ("publish", publish)] {
            self.phase_seconds.get_or_create(&[("phase", phase)]).observe(time.as_secs_f64());
        }
    }

    pub(super) fn text(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("a string takes any text");
        text
    }
}
