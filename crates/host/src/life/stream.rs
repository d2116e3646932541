//! One zone's stream, and who is watching it, on this node or through another.

use super::ring::{Frame, Ring};
use parking_lot::{Mutex, MutexGuard};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

/// Another node that has not asked for this long has no spectators left.
const FOLLOWED_FOR: Duration = Duration::from_secs(10);
const MAX_DELTAS_AT_A_TIME: usize = 8;

pub(super) struct Stream {
    /// New at every start of the zone, after which the deltas' numbers mean something else.
    pub id: u64,
    pub ring: Ring,
    /// For each, the number of the delta that it wants next.
    watchers: Mutex<Vec<Weak<AtomicU64>>>,
    followed_at: Mutex<Option<Instant>>,
}

#[derive(Clone)]
pub(super) struct Start {
    pub full_state: Frame,
    /// The number of the delta that follows it.
    pub next_delta: u64,
}

/// From a node that has spectators of a zone, to the node that runs it.
#[derive(Serialize, Deserialize)]
pub(super) enum Wanted {
    Start,
    DeltasFrom(u64),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Frames {
    pub stream: u64,
    /// A full state, or deltas.
    pub frames: Vec<ByteBuf>,
    pub next_delta: u64,
}

/// Counts as a spectator for as long as it lives.
pub(super) struct Watcher {
    pub stream: Arc<Stream>,
    /// The deltas from this one on are kept for it.
    pub next_delta: Arc<AtomicU64>,
}

impl Watcher {
    pub(super) fn new(stream: Arc<Stream>) -> Self {
        let next_delta = Arc::default();
        stream.watchers().push(Arc::downgrade(&next_delta));
        Self { stream, next_delta }
    }
}

impl Stream {
    pub(super) fn new(id: u64, interval_tenths: u32) -> Self {
        let (watchers, followed_at) = Default::default();
        Self { id, ring: Ring::new(interval_tenths), watchers, followed_at }
    }

    fn watchers(&self) -> MutexGuard<'_, Vec<Weak<AtomicU64>>> {
        let mut watchers = self.watchers.lock();
        watchers.retain(|it| it.strong_count() > 0);
        watchers
    }

    fn is_followed(&self) -> bool {
        self.followed_at.lock().is_some_and(|at| at.elapsed() < FOLLOWED_FOR)
    }

    pub(super) fn is_watched(&self) -> bool {
        !self.watchers().is_empty() || self.is_followed()
    }

    /// Drops the deltas that every spectator has had, but none from `kept` on.
    pub(super) fn forget_passed(&self, kept: Option<u64>) {
        let wanted = |it: &Weak<AtomicU64>| Some(it.upgrade()?.load(Relaxed));
        let first = self.watchers().iter().filter_map(wanted).chain(kept).min();
        first
            .filter(|_| !self.is_followed())
            .into_iter()
            .for_each(|it| self.ring.forget_before(it));
    }

    pub(super) fn note_followed(&self) {
        *self.followed_at.lock() = Some(Instant::now());
    }

    /// `None` when the first is no longer kept.
    pub(super) fn deltas_from(&self, first: u64) -> Option<Frames> {
        let watched = self.ring.watch();
        let deltas = watched.borrow();
        deltas.get(first).ok()?;
        let frames = (first..).map_while(|number| deltas.get(number).ok()?);
        let frames: Vec<_> =
            frames.take(MAX_DELTAS_AT_A_TIME).map(|it| it.to_vec().into()).collect();
        Some(Frames { stream: self.id, next_delta: first + frames.len() as u64, frames })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deltas_are_kept_for_the_slowest_spectator_a_start_and_other_nodes() {
        let stream = Arc::new(Stream::new(1, 5));
        (0..10).for_each(|number| stream.ring.push(vec![number].into()));
        let first_kept = |start| {
            stream.forget_passed(start);
            (0..10).find(|&number| stream.deltas_from(number).is_some())
        };
        let [quick, slow] = [(); 2].map(|()| Watcher::new(stream.clone()));
        quick.next_delta.store(8, Relaxed);
        assert_eq!(first_kept(None), Some(0), "one has yet to get its full state");
        slow.next_delta.store(3, Relaxed);
        assert_eq!([first_kept(Some(2)), first_kept(None)], [Some(2), Some(3)]);
        drop(slow);
        assert_eq!(first_kept(None), Some(8));
        quick.next_delta.store(9, Relaxed);
        stream.note_followed();
        assert_eq!(first_kept(None), Some(8));
    }
}
