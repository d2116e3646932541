//! The figures behind `/metrics`. No label names a player.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

pub(super) struct Metrics {
    pub players: Gauge,
    pub spectators: Gauge,
    pub ticks: Counter,
    pub intents: Counter,
    pub refusals: Family<[(&'static str, &'static str); 1], Counter>,
    pub script_hooks: Counter,
    pub sent_bytes: Counter,
    pub views: Counter,
    pub visible: Counter,
    pub checkpoints: Counter,
    pub tick_seconds: Histogram,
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
        let seconds = || Histogram::new(exponential_buckets(0.0001, 1.1, 100));
        Self {
            players: add(all, "players", "Connected players", Gauge::default()),
            spectators: add(all, "spectators", "Connected to the Life stream", Gauge::default()),
            ticks: add(all, "ticks", "Ticks published", Counter::default()),
            intents: add(all, "intents", "Intents that reached a tick", Counter::default()),
            refusals: add(all, "refusals", "Intents that the rules refused", Family::default()),
            script_hooks: add(all, "script_hooks", "Calls of scripts", Counter::default()),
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
            commit_seconds: add(all, "commit_seconds", "The wait for the disk", seconds()),
            registry,
        }
    }

    pub(super) fn text(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("a string takes any text");
        text
    }
}
