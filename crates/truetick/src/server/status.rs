//! What the server's threads tell each other without a channel, and their clock.

use super::http::Edition;
use super::metrics::Metrics;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant, SystemTime};
use tokio::sync::watch;
use truetick_zone::{Exit, Link};

pub(super) const TICK: Duration = Duration::from_millis(100);

pub(super) struct Status {
    pub metrics: Metrics,
    began: Instant,
    began_unix_ms: u64,
    is_store_failing: AtomicBool,
    is_cut_off_from_store: AtomicBool,
    is_cut_off_from_bus: AtomicBool,
    is_stopping: watch::Sender<bool>,
    edition: watch::Sender<Arc<Edition>>,
}

impl Status {
    pub(super) fn new(edition: Arc<Edition>) -> Self {
        Self {
            metrics: Metrics::new(),
            began: Instant::now(),
            began_unix_ms: SystemTime::UNIX_EPOCH.elapsed().map_or(0, |it| it.as_millis() as u64),
            is_store_failing: AtomicBool::new(false),
            is_cut_off_from_store: AtomicBool::new(false),
            is_cut_off_from_bus: AtomicBool::new(false),
            is_stopping: watch::Sender::new(false),
            edition: watch::Sender::new(edition),
        }
    }

    /// Since 1970, so that nodes roughly agree. It never goes back.
    pub(super) fn now_ms(&self) -> u64 {
        self.began_unix_ms + self.began.elapsed().as_millis() as u64
    }

    pub(super) fn ticks_since_start(&self) -> u64 {
        (self.began.elapsed().as_nanos() / TICK.as_nanos()) as u64
    }

    /// When the tick after the one that was `due` is. All zones keep the same beat, so that their
    /// commits come together. One late tick is made up for; after a longer stall none rushes.
    pub(super) fn tick_after(&self, due: Instant) -> Instant {
        let now = Instant::now();
        let since = due.max(now.checked_sub(TICK).unwrap_or(now)).duration_since(self.began);
        let beats = since.as_nanos() / TICK.as_nanos() + 1;
        self.began + Duration::from_nanos((beats * TICK.as_nanos()) as u64)
    }

    /// Blocks until these links have delivered their close codes, or are given up.
    pub(super) fn see_out(&self, mut exit: Exit<impl Link>) {
        let _held = self.metrics.count_traveller();
        while exit.poll(self.now_ms()) {
            std::thread::sleep(TICK / 5);
        }
    }

    /// Returns whether that is a change.
    pub(super) fn set_store_failing(&self, is_failing: bool) -> bool {
        self.is_store_failing.swap(is_failing, Relaxed) != is_failing
    }

    pub(super) fn set_cut_off_from_store(&self, is_cut_off: bool) {
        self.is_cut_off_from_store.store(is_cut_off, Relaxed);
    }

    pub(super) fn set_cut_off_from_bus(&self, is_cut_off: bool) {
        self.is_cut_off_from_bus.store(is_cut_off, Relaxed);
    }

    pub(super) fn trouble(&self) -> Option<(&'static str, &'static str)> {
        if self.is_stopping() {
            Some(("stopping", "the server is stopping"))
        } else if self.is_store_failing.load(Relaxed) || self.is_cut_off_from_store.load(Relaxed) {
            Some(("store_failing", "the store is failing, and the world is paused"))
        } else if self.is_cut_off_from_bus.load(Relaxed) {
            Some(("cut_off", "this node cannot reach NATS, and others can"))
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

    /// The world folder that the store has accepted. Each zone takes it on in its next tick.
    pub(super) fn edition(&self) -> Arc<Edition> {
        self.edition.borrow().clone()
    }

    pub(super) fn set_edition(&self, edition: Arc<Edition>) {
        self.edition.send_replace(edition);
    }
}
