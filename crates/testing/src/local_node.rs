//! A host for the node on one thread, on which all work takes no time.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;
use truetick_content::WorldPack;
use truetick_node::*;
use truetick_sim::{ScriptLine, Secret, Tenths, TickRate, World};
use truetick_store::{Database, Retention};
use truetick_zone::{Link, OneThread, Pipe, Threads};

/// Some day in 2023.
const BEGINNING_MS: u64 = 1_700_000_000_000;

pub(crate) struct LocalNode {
    pub store: Database,
    pub now_ms: u64,
    /// From scripts, and the rules' warnings. The caller takes them.
    pub log: Vec<ScriptLine>,
    node: Node<Pipe>,
    zones: BTreeMap<Lease, Box<ZoneRunner<Pipe>>>,
}

struct Untimed;

impl Threads for Untimed {
    fn count(&self) -> usize {
        1
    }

    fn each<T: Send>(&self, shards: &mut [T], work: impl Fn(&mut T) + Sync) {
        OneThread.each(shards, work);
    }
}

impl Stopwatch for Untimed {
    fn time<T>(&self, work: impl FnOnce() -> T) -> (T, Duration) {
        (work(), Duration::ZERO)
    }
}

fn open(store: &mut Database, pack: Arc<WorldPack>, now_ms: u64) -> Result<Node<Pipe>, String> {
    let config = Config {
        id: now_ms,
        name: "test".into(),
        is_cluster: false,
        checkpoint_seconds: 60,
        checkpoint_slice: 10_000,
        retention: Retention { max_bytes: 64 << 20, max_age_seconds: 600 },
    };
    let opened = open_world(store, &config, pack).map_err(|error| error.to_string())?;
    Ok(Node::new(config, opened, now_ms))
}

impl LocalNode {
    pub(crate) fn start(pack: Arc<WorldPack>, secret: Secret) -> Result<Self, String> {
        let connection = rusqlite::Connection::open_in_memory().map_err(|it| it.to_string())?;
        let mut store = Database::on_sqlite(connection, secret).map_err(|it| it.to_string())?;
        let node = open(&mut store, pack, BEGINNING_MS)?;
        Ok(Self { store, now_ms: BEGINNING_MS, log: Vec::new(), node, zones: BTreeMap::new() })
    }

    /// As after a crash: only the store is left.
    pub(crate) fn restart(&mut self, downtime_ms: u64) -> Result<(), String> {
        self.now_ms += downtime_ms - downtime_ms % Tenths::MS;
        self.zones.clear();
        self.node = open(&mut self.store, self.node.pack().clone(), self.now_ms)?;
        Ok(())
    }

    pub(crate) fn pack(&self) -> &WorldPack {
        self.node.pack()
    }

    /// Of the zones that are awake.
    pub(crate) fn worlds(&self) -> impl Iterator<Item = &World> {
        self.zones.values().filter_map(|runner| Some(runner.zone()?.world()))
    }

    pub(crate) fn handle(&mut self, event: Event<Pipe>) {
        self.node.handle(event, self.now_ms);
    }

    /// Lets the time pass until any zone's next tick, and does all that is then due.
    pub(crate) fn tick(&mut self) -> Result<(), String> {
        let rates = self.worlds().map(World::rate).chain([TickRate::Ten]);
        let beats = rates.map(|rate| rate.ms_of(rate.ticks_in_ms(self.now_ms) + 1));
        self.now_ms = beats.fold(u64::MAX, u64::min);
        self.handle(Event::Timer);
        while self.carry_out_effects()? | self.run_zones() {}
        self.zones.retain(|_, runner| runner.next_deadline().is_some());
        Ok(())
    }

    /// Returns whether there were any.
    fn carry_out_effects(&mut self) -> Result<bool, String> {
        let mut has_acted = false;
        while let Some(effect) = self.node.poll_effect() {
            has_acted = true;
            match effect {
                Effect::Store(mut job) => {
                    job.run(&mut self.store);
                    self.handle(job.into_event(None));
                }
                Effect::StartZone(runner) => _ = self.zones.insert(runner.lease(), runner),
                Effect::TellZone(lease, event) => {
                    self.zones.entry(lease).and_modify(|runner| runner.handle(event, self.now_ms));
                }
                Effect::Close(mut pipe, (code, reason)) => pipe.close(code, reason),
                Effect::ZonePanicked(zone, ..) => {
                    return Err(format!("the zone {zone} panicked, which is a bug in Truetick"));
                }
                // For clusters, spectators and a clean stop.
                Effect::StartRelay(_)
                | Effect::TellRelay(..)
                | Effect::Send(..)
                | Effect::AskSubscriber(..)
                | Effect::Stopped(_) => {}
            }
        }
        Ok(has_acted)
    }

    /// Returns whether any had something for the node.
    fn run_zones(&mut self) -> bool {
        let mut has_reported = false;
        for (&lease, runner) in &mut self.zones {
            while runner.work(self.now_ms, &Untimed) {}
            while let Some(effect) = runner.poll_effect() {
                match effect {
                    ZoneEffect::Report(report) => {
                        has_reported = true;
                        self.node.handle(Event::Zone(lease, report), self.now_ms);
                    }
                    ZoneEffect::Published(tick) => {
                        let outcome = tick.stepped.outcome;
                        self.log.extend(outcome.script_log);
                        let line = |text| ScriptLine { is_error: false, text };
                        self.log.extend(outcome.warnings.into_iter().map(line));
                    }
                    ZoneEffect::Down(..) => {}
                }
            }
        }
        has_reported
    }
}
