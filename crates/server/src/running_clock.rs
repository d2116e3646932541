//! This server's part in the store's running clock, by which guests and history grow old.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::Duration;
use truetick_host::{Clock, DbPool};
use truetick_store::accounts::Now;
use truetick_store::{Database, RUNNING_CLOCK_STEP_SECONDS, Result};

#[derive(Clone)]
pub(crate) struct RunningClock {
    wall: Clock,
    /// How far it is ahead of `wall`.
    offset_seconds: Arc<AtomicI64>,
}

impl RunningClock {
    /// It goes on from where the last server left it.
    pub(crate) fn start(store: &mut Database, wall: Clock) -> Result<Self> {
        let wall_seconds = wall.now_ms() / 1_000;
        let seconds = store.start_running_clock(wall_seconds)?;
        let offset_seconds = seconds.cast_signed() - wall_seconds.cast_signed();
        Ok(Self { wall, offset_seconds: Arc::new(offset_seconds.into()) })
    }

    pub(crate) fn now(&self) -> Now {
        let wall = self.wall.now_ms() / 1_000;
        Now { wall, running: wall.saturating_add_signed(self.offset_seconds.load(Relaxed)) }
    }

    /// Also catches up with the cluster, after this machine was suspended.
    pub(crate) async fn keep_stored(self, db: DbPool) {
        loop {
            tokio::time::sleep(Duration::from_secs(RUNNING_CLOCK_STEP_SECONDS)).await;
            let own = self.now().running;
            match db.run(move |store| store.advance_running_clock(own)).await {
                Ok(stored) => {
                    let behind = stored.saturating_sub(self.now().running);
                    self.offset_seconds.fetch_add(behind.cast_signed(), Relaxed);
                }
                Err(error) => tracing::warn!("the running clock was not stored: {error}"),
            }
        }
    }
}
