//! The node's time.

use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub struct Clock {
    began: Instant,
    began_unix_ms: u64,
}

impl Clock {
    /// From the database's clock, so that a node whose own is wrong still agrees with the others.
    pub fn start(began_unix_ms: u64) -> Self {
        Self { began: Instant::now(), began_unix_ms }
    }

    /// Since 1970. It never goes back, and never jumps.
    pub fn now_ms(&self) -> u64 {
        self.began_unix_ms + self.began.elapsed().as_millis() as u64
    }

    pub(crate) fn instant_of(&self, ms: u64) -> Instant {
        self.began + Duration::from_millis(ms.saturating_sub(self.began_unix_ms))
    }
}
