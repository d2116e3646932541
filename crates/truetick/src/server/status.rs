//! What the server's threads tell each other without a channel.

use super::http::Edition;
use super::metrics::Metrics;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;
use tokio::sync::watch;
use truetick_sim::{Detail, Entity, Legend};
use truetick_zone::Hashes;

/// Longer than an unwatched world waits between commits.
const STALLED_AFTER_MS: u64 = 3_000;

pub(super) struct Status {
    /// Of committed ticks only.
    pub hashes: Hashes,
    pub metrics: Metrics,
    began: Instant,
    published_at_ms: AtomicU64,
    is_store_failing: AtomicBool,
    is_stopping: watch::Sender<bool>,
    /// As of the newest committed tick.
    chronicle: watch::Sender<Vec<Legend>>,
    edition: watch::Sender<Arc<Edition>>,
}

impl Status {
    pub(super) fn new(hashes: Hashes, edition: Arc<Edition>) -> Self {
        Self {
            hashes,
            metrics: Metrics::new(),
            began: Instant::now(),
            published_at_ms: AtomicU64::new(0),
            is_store_failing: AtomicBool::new(false),
            is_stopping: watch::Sender::new(false),
            chronicle: watch::Sender::default(),
            edition: watch::Sender::new(edition),
        }
    }

    /// The zone's clock.
    pub(super) fn now_ms(&self) -> u64 {
        self.began.elapsed().as_millis() as u64
    }

    pub(super) fn note_published(&self) {
        self.published_at_ms.store(self.now_ms(), Relaxed);
    }

    /// Returns whether that is a change.
    pub(super) fn set_store_failing(&self, is_failing: bool) -> bool {
        self.is_store_failing.swap(is_failing, Relaxed) != is_failing
    }

    /// Why players cannot join now, as a code and a sentence.
    pub(super) fn trouble(&self) -> Option<(&'static str, &'static str)> {
        if self.is_store_failing.load(Relaxed) {
            Some(("store_failing", "the store is failing, and the world is paused"))
        } else if self.now_ms() > self.published_at_ms.load(Relaxed) + STALLED_AFTER_MS {
            Some(("stalled", "no tick has been committed for seconds"))
        } else {
            None
        }
    }

    pub(super) fn stop(&self) {
        self.is_stopping.send_replace(true);
    }

    pub(super) fn is_stopping(&self) -> bool {
        *self.is_stopping.borrow()
    }

    pub(super) fn watch_stopping(&self) -> watch::Receiver<bool> {
        self.is_stopping.subscribe()
    }

    pub(super) fn note_chronicle(&self, entity: Option<&Entity>) {
        if let Some(Detail::Chronicle(chronicle)) = entity.map(|entity| &*entity.detail) {
            self.chronicle.send_replace(chronicle.legends.clone());
        }
    }

    /// The world folder as of the newest committed tick.
    pub(super) fn edition(&self) -> Arc<Edition> {
        self.edition.borrow().clone()
    }

    pub(super) fn set_edition(&self, edition: Arc<Edition>) {
        self.edition.send_replace(edition);
    }

    pub(super) fn legends(&self) -> Vec<Legend> {
        self.chronicle.borrow().clone()
    }
}
