//! What the node can read of a running zone without waiting for its tick. All of it may be shown.

use crate::query::Progress;
use std::sync::{Mutex, MutexGuard, PoisonError};
use truetick_sim::{Chronicle, Detail, Legend, Tick, World};
use truetick_zone::{Hashes, Stepped};

pub(crate) struct ZoneStatus {
    hashes: Hashes,
    readings: Mutex<Readings>,
}

#[derive(Default)]
pub(crate) struct Readings {
    pub connections: usize,
    /// Stepped, and not yet shown.
    pub waiting_ticks: usize,
    pub projectiles: usize,
    pub is_overloaded: bool,
    /// In millionths of one thread's time.
    pub load: u32,
    pub published_at_ms: u64,
    pub legends: Vec<Legend>,
    content_hash: u64,
    content_since: Tick,
}

impl Readings {
    fn note_chronicle(&mut self, detail: Option<&Detail>) {
        if let Some(Detail::Chronicle(chronicle)) = detail {
            self.legends.clone_from(&chronicle.legends);
        }
    }

    pub(super) fn note_published(&mut self, stepped: &Stepped, now_ms: u64) {
        let Stepped { outcome, restart, .. } = stepped;
        self.published_at_ms = now_ms;
        if let Some((content, _)) = restart {
            (self.content_hash, self.content_since) = (content.hash, outcome.tick);
        }
        if let Ok(index) = outcome.changes.binary_search_by_key(&Chronicle::id(), |it| it.id) {
            self.note_chronicle(outcome.changes[index].detail.as_deref());
        }
    }
}

impl ZoneStatus {
    pub(super) fn new(world: &World, hashes: Hashes) -> Self {
        let (content_hash, content_since) = (world.head().content_hash, world.tick());
        let mut readings = Readings { content_hash, content_since, ..Readings::default() };
        readings.note_chronicle(world.entity(Chronicle::id()).map(|it| &*it.detail));
        Self { hashes, readings: Mutex::new(readings) }
    }

    pub(crate) fn readings(&self) -> MutexGuard<'_, Readings> {
        self.readings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn progress(&self) -> Progress {
        let Readings { content_hash, content_since, connections, .. } = *self.readings();
        Progress { tick: self.hashes.newest_tick(), content_hash, content_since, connections }
    }

    /// At most `count` ticks from `first` on, or else the newest.
    pub(crate) fn hashes(&self, first: Option<Tick>, count: usize) -> Vec<(Tick, u64)> {
        let newest = || Tick(self.hashes.newest_tick().after(1).since(Tick(count as u64)));
        self.hashes.from(first.unwrap_or_else(newest), count)
    }
}
