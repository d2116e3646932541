//! Each zone's way through this node: claimed, recovered, run, saved and released.

use super::backoff::Backoff;
use crate::cluster::ClusterMessage;
use crate::config::Config;
use crate::content::KnownContent;
use crate::directory::{Directory, LocalZone};
use crate::effect::{Effect, Effects};
use crate::event::{JobResult, Started};
use crate::job::Lane;
use crate::runner::{End, Lease, Snapshot, ZoneEvent, ZoneRunner};
use truetick_sim::{MapId, Tick, VecMap, ZoneId};
use truetick_store::{Error, NodeId, Recovered, RecoveredBy, Result, Store, ZoneRow, retire};
use truetick_zone::Link;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    Recovering,
    Running,
    /// It has been told to end.
    Ending,
    /// Its last checkpoint is being written.
    Saving(Release),
    /// Its row is yet to say so.
    Releasing(Release),
    /// Its last checkpoint is being written, and its row deleted.
    Retiring,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Release {
    Sleep,
    HandOver,
}

pub(super) struct OwnedZone {
    pub row: ZoneRow,
    pub state: State,
    pub claimed_at_ms: u64,
}

impl OwnedZone {
    pub(super) fn end<L: Link + 'static>(&mut self, end: End, effects: &mut Effects<L>) {
        if self.state == State::Running {
            self.state = State::Ending;
            effects.tell(Lease::from(&self.row), ZoneEvent::End(end));
        }
    }
}

pub(crate) struct OwnedZones {
    config: Config,
    pub(super) all: VecMap<ZoneId, OwnedZone>,
    pub(super) backoff: Backoff,
    pub(super) claims_under_way: usize,
    pub is_stopping: bool,
    pub failures: u64,
    /// The first reason why a zone did not stop cleanly.
    pub failure_at_stop: Option<String>,
    /// What opening the world has recovered already.
    recovered: VecMap<ZoneId, Box<Recovered>>,
}

impl OwnedZones {
    pub(super) fn new(config: Config, recovered: VecMap<ZoneId, Box<Recovered>>) -> Self {
        Self {
            config,
            all: VecMap::new(),
            backoff: Backoff::default(),
            claims_under_way: 0,
            is_stopping: false,
            failures: 0,
            failure_at_stop: None,
            recovered,
        }
    }

    pub(super) fn claim<L: Link + 'static>(
        &mut self,
        (zone, map, seen_epoch): (&ZoneId, &MapId, u64),
        owner: Option<NodeId>,
        effects: &mut Effects<L>,
    ) {
        self.claims_under_way += 1;
        let map = map.clone();
        let claim = move |zone: &mut ZoneId, store: &mut dyn Store| {
            store.claim(zone, &map, seen_epoch, owner)
        };
        effects.store(Lane::Leases, zone.clone(), claim, JobResult::Claimed);
    }

    /// `None` when another claim came first.
    pub(super) fn note_claimed<L: Link + 'static>(
        &mut self,
        zone: ZoneId,
        row: Option<ZoneRow>,
        content: &KnownContent,
        now_ms: u64,
        effects: &mut Effects<L>,
    ) {
        self.all.remove(&zone);
        let Some(row) = row else { return };
        effects.broadcast(ClusterMessage::RowsChanged);
        if row.owner != Some(self.config.id) {
            return;
        }
        let owned = OwnedZone { row: row.clone(), state: State::Recovering, claimed_at_ms: now_ms };
        self.all.insert(zone.clone(), owned);

        let (config, content) = (self.config.clone(), content.clone());
        let recovered = self.recovered.remove(&zone).map(|boxed| *boxed);
        let recover = move |_: &mut ZoneId, store: &mut dyn Store| {
            // Read after the claim, or the zone might be patched back to older content.
            let content = content.newest(store)?;
            let current = content.pack.content.clone();
            let (runner, by) =
                ZoneRunner::recover(store, &config, row, recovered, current, now_ms)?;
            Ok(Box::new(Started { runner, by, content }))
        };
        effects.store(Lane::Recovery, zone, recover, JobResult::Recovered);
    }

    pub(crate) fn start<L: Link + 'static>(
        &mut self,
        runner: ZoneRunner<L>,
        by: RecoveredBy,
        now_ms: u64,
        directory: &mut Directory,
        effects: &mut Effects<L>,
    ) {
        let Some(owned) = self.all.get_mut(runner.id()) else { return };
        let status = runner.status().clone();
        log_start(&owned.row, by, status.progress().tick, now_ms - owned.claimed_at_ms);
        status.readings().published_at_ms = now_ms;
        directory.here.insert(runner.id().clone(), LocalZone { lease: runner.lease(), status });
        effects.push(Effect::StartZone(Box::new(runner)));
        owned.state = State::Running;
        if self.is_stopping {
            owned.end(End::Stopped, effects);
        }
    }

    pub(crate) fn note_not_recovered(&mut self, zone: &ZoneId, error: &Error, now_ms: u64) {
        if matches!(error, Error::Deposed(_)) {
            self.all.remove(zone);
        } else {
            self.fail(zone, format!("cannot recover the zone: {error}"), now_ms);
        }
    }

    pub(crate) fn note_ended<L: Link + 'static>(
        &mut self,
        zone: ZoneId,
        end: End,
        snapshot: Option<Box<Snapshot>>,
        now_ms: u64,
        effects: &mut Effects<L>,
    ) {
        let Some(owned) = self.all.get_mut(&zone) else { return };
        match (end, snapshot) {
            (End::Failed(why), _) => self.fail(&zone, why, now_ms),
            (End::Panicked(panic), _) => {
                effects.push(Effect::ZonePanicked(zone.clone(), Lease::from(&owned.row), panic));
                self.fail(&zone, "the zone panicked".into(), now_ms);
            }
            (end, Some(snapshot)) => {
                owned.state = match end {
                    End::Retired => State::Retiring,
                    End::Asleep(_) => State::Saving(Release::Sleep),
                    _ => State::Saving(Release::HandOver),
                };
                let row = owned.row.clone();
                let save = move |_: &mut ZoneId, store: &mut dyn Store| {
                    snapshot.save(store, now_ms)?;
                    match end {
                        End::Retired => retire(store, &row, now_ms / 1_000),
                        End::Asleep(alarm_ms) => store.set_alarm(&row, alarm_ms),
                        _ => Ok(()),
                    }
                };
                effects.store(Lane::Recovery, zone, save, JobResult::SavedLast);
            }
            (_, None) => drop(self.all.remove(&zone)),
        }
    }

    pub(crate) fn note_saved(&mut self, zone: &ZoneId, saved: Result<()>, now_ms: u64) {
        match (saved, self.all.get_mut(zone)) {
            (Ok(()), Some(owned)) => match owned.state {
                State::Saving(release) => owned.state = State::Releasing(release),
                State::Retiring => drop(self.all.remove(zone)),
                _ => {}
            },
            (Err(Error::Deposed(_)), _) | (_, None) => drop(self.all.remove(zone)),
            (Err(error), _) => {
                let what =
                    "the last checkpoint was not written; nothing that was confirmed is lost";
                self.fail(zone, format!("{what}: {error}"), now_ms);
            }
        }
    }

    fn fail(&mut self, zone: &ZoneId, why: String, now_ms: u64) {
        self.all.remove(zone);
        if self.is_stopping {
            self.failure_at_stop.get_or_insert(why);
            return;
        }
        let pause_ms = self.backoff.note_failure(zone, now_ms);
        tracing::error!(%zone, "{why}. The zone starts again in {pause_ms} ms");
        self.failures += 1;
    }

    pub(super) fn end_all<L: Link + 'static>(
        &mut self,
        end: fn() -> End,
        effects: &mut Effects<L>,
    ) {
        self.all.values_mut().for_each(|zone| zone.end(end(), effects));
    }
}

fn log_start(row: &ZoneRow, by: RecoveredBy, tick: Tick, ms: u64) {
    let _span = tracing::info_span!("zone", id = %row.id).entered();
    match by {
        RecoveredBy::Fresh if row.number == 0 => tracing::info!("founded a new world"),
        RecoveredBy::Fresh if row.id.is_instance() => tracing::debug!("founded the instance"),
        RecoveredBy::Fresh => tracing::info!("founded the zone"),
        RecoveredBy::Journal { ticks } => {
            tracing::info!("recovered tick {tick} in {ms} ms, running {ticks} ticks again")
        }
        RecoveredBy::Ledger { ticks } => tracing::warn!(
            "recovered tick {tick} in {ms} ms through the ledger of {ticks} ticks, and began a new \
             hash chain: possessions and progress are whole, while positions and timers step back"
        ),
    }
}
