//! The figures behind `/metrics`. No label names a player.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};
use std::sync::atomic::AtomicU64;
use truetick_node::{Figures, Phases};
use truetick_protocol::{ErrorCode, close};
use truetick_sim::{Cause, Event, Outcome, Refusal};
use truetick_zone::Traffic;

const PHASES: [&str; 3] = ["receive", "step", "publish"];
const FAULTS: [ErrorCode; 7] = {
    use ErrorCode::*;
    [Malformed, UnknownType, RateLimited, QueueFull, Muted, Interrupted, Refused]
};
/// 1000 is for a client that has left.
const CLOSES: [u16; 11] = {
    use close::*;
    [
        1000,
        PROTOCOL_ERROR,
        INVALID_TEXT,
        TOO_LARGE,
        RESTARTING,
        UNAVAILABLE,
        REPLACED,
        BAD_TOKEN,
        KICKED,
        TOO_SLOW,
        FLOODING,
    ]
};

/// Counts in a gauge for as long as it lives.
pub struct Counted(Gauge);

impl Counted {
    pub fn new(gauge: &Gauge) -> Self {
        gauge.inc();
        Self(gauge.clone())
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.dec();
    }
}

type By<Label, M> = Family<[(&'static str, Label); 1], M>;

/// How much is waiting, or being worked on.
pub struct Queues {
    /// Ticks that have run, and wait for the store.
    ticks: Gauge,
    /// Work with the store that players and moderators wait for.
    pub(crate) requests: Gauge,
    pub logins: Gauge,
    pub passwords: Gauge,
    player_events: Gauge,
}

impl Queues {
    fn among(all: &By<&'static str, Gauge>) -> Self {
        let [ticks, requests, logins, passwords, player_events] =
            ["writer", "desk", "logins", "passwords", "happenings"]
                .map(|label| all.get_or_create(&[("queue", label)]).clone());
        Self { ticks, requests, logins, passwords, player_events }
    }
}

pub struct Metrics {
    pub queues: Queues,
    pub sockets: Gauge,
    pub max_sockets: Gauge,
    pub joins: Counter,
    refused_joins: By<&'static str, Counter>,
    pub closes: By<u16, Counter>,
    pub dropped_connections: Counter,
    pub http_errors: By<&'static str, Counter>,
    faults: By<&'static str, Counter>,
    pub received_bytes: Counter,
    pub(crate) life_bytes: Counter,
    players: Gauge,
    relayed: Gauge,
    handoffs: Gauge,
    pub(crate) spectators: Gauge,
    zones: Gauge,
    overloaded_zones: Gauge,
    projectiles: Gauge,
    zone_failures: Counter,
    ticks: Counter,
    intents: Counter,
    refusals: By<&'static str, Counter>,
    script_hooks: Counter,
    hits: Counter,
    pickups: Counter,
    sent_bytes: Counter,
    pub(crate) serial_seconds: Counter<f64, AtomicU64>,
    views: Counter,
    visible: Counter,
    checkpoints: Counter,
    tick_seconds: Histogram,
    phase_seconds: By<&'static str, Histogram>,
    pub(crate) commit_seconds: Histogram,
    registry: Registry,
}

fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
    registry.register(name, help, metric.clone());
    metric
}

impl Default for Metrics {
    fn default() -> Self {
        let mut registry = Registry::with_prefix("truetick");
        let all = &mut registry;
        // From 0.1 ms to over a second, a tenth apart, which is fine enough for percentiles.
        let seconds: fn() -> Histogram = || Histogram::new(exponential_buckets(0.0001, 1.1, 100));
        let metrics = Self {
            queues: Queues::among(&add(all, "queued", "Waiting or under way", By::default())),
            sockets: add(all, "sockets", "WebSockets that are open", Gauge::default()),
            max_sockets: add(all, "max_sockets", "The limit on sockets", Gauge::default()),
            joins: add(all, "joins", "Welcomes sent", Counter::default()),
            refused_joins: add(all, "refused_joins", "Sockets closed unwelcomed", By::default()),
            closes: add(all, "closes", "Players' sockets that were closed", By::default()),
            dropped_connections: add(
                all,
                "dropped_connections",
                "HTTP connections over their address's limit",
                Counter::default(),
            ),
            http_errors: add(all, "http_errors", "Requests that were refused", By::default()),
            faults: add(all, "faults", "Messages refused before any tick", By::default()),
            received_bytes: add(all, "received_bytes", "Bytes from players", Counter::default()),
            life_bytes: add(all, "life_sent_bytes", "Bytes to spectators", Counter::default()),
            players: add(all, "players", "Players in this node's zones", Gauge::default()),
            relayed: add(all, "relayed", "Sockets relayed to other nodes", Gauge::default()),
            handoffs: add(all, "travellers", "Sockets between zones", Gauge::default()),
            zones: add(all, "zones", "Zones that are awake on this node", Gauge::default()),
            projectiles: add(all, "projectiles", "In flight in those zones", Gauge::default()),
            overloaded_zones: add(
                all,
                "overloaded_zones",
                "Zones that refuse joins for want of time",
                Gauge::default(),
            ),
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
            serial_seconds: add(
                all,
                "serial_seconds",
                "Zones' work that more threads cannot share",
                Counter::default(),
            ),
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
        };
        metrics.declare_series();
        metrics
    }
}

impl Metrics {
    /// Prometheus sees no rise in a series that first appears with a count of 1.
    fn declare_series(&self) {
        for &reason in Refusal::CODES.iter().chain(&["scripted"]) {
            drop(self.refusals.get_or_create(&[("reason", reason)]));
        }
        FAULTS.iter().for_each(|it| drop(self.faults.get_or_create(&[("reason", it.as_str())])));
        CLOSES.iter().for_each(|&code| drop(self.closes.get_or_create(&[("code", code)])));
        PHASES.iter().for_each(|&it| drop(self.phase_seconds.get_or_create(&[("phase", it)])));
    }

    pub fn declare_refused_join(&self, reason: &'static str) {
        drop(self.refused_joins.get_or_create(&[("reason", reason)]));
    }

    pub fn declare_http_error(&self, code: &'static str) {
        drop(self.http_errors.get_or_create(&[("code", code)]));
    }

    pub fn count_refused_join(&self, reason: &'static str) {
        self.refused_joins.get_or_create(&[("reason", reason)]).inc();
    }

    pub(crate) fn count_tick(&self, outcome: &Outcome, phases: Phases, traffic: Traffic) {
        self.observe_phases(phases);
        self.ticks.inc();
        self.intents.inc_by(outcome.verdicts.len() as u64);
        for refusal in outcome.verdicts.iter().filter_map(|verdict| verdict.answer.refusal) {
            self.refusals.get_or_create(&[("reason", refusal.kind())]).inc();
        }
        for (reason, count) in traffic.faults {
            self.faults.get_or_create(&[("reason", reason)]).inc_by(count);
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

    fn observe_phases(&self, phases: Phases) {
        self.tick_seconds.observe(phases.total().as_secs_f64());
        let Phases { receive, step, publish } = phases;
        for (phase, time) in PHASES.into_iter().zip([receive, step, publish]) {
            self.phase_seconds.get_or_create(&[("phase", phase)]).observe(time.as_secs_f64());
        }
    }

    pub fn text(&self, figures: &Figures) -> String {
        for (gauge, value) in [
            (&self.players, figures.players),
            (&self.relayed, figures.relayed),
            (&self.handoffs, figures.handoffs),
            (&self.zones, figures.zones),
            (&self.projectiles, figures.projectiles),
            (&self.overloaded_zones, figures.overloaded_zones),
            (&self.queues.ticks, figures.waiting_ticks),
            (&self.queues.player_events, figures.waiting_player_events),
        ] {
            gauge.set(value as i64);
        }
        for (counter, total) in
            [(&self.checkpoints, figures.checkpoints), (&self.zone_failures, figures.zone_failures)]
        {
            counter.inc_by(total.saturating_sub(counter.get()));
        }

        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("a string takes any text");
        text
    }
}
