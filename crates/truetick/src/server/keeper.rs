//! The thread for the store's slow work: checkpoints, pruning, and folding in SQLite's log.

use super::status::Status;
use super::unix_seconds;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;
use truetick_sim::content::Content;
use truetick_sim::{Gathered, Saved};
use truetick_store::{Result, Retention, Sqlite, Store, encode_checkpoint, prune};

const TIDY_EVERY: Duration = Duration::from_secs(2);

/// A world whose tick is committed.
pub(super) type Snapshot = (Gathered, Arc<Content>);

pub(super) struct Keeper {
    pub store: Sqlite,
    pub retention: Retention,
    pub status: Arc<Status>,
}

impl Keeper {
    /// Returns how the last checkpoint went.
    pub(super) fn run(mut self, snapshots: &Receiver<Snapshot>) -> Result<()> {
        let (mut last, mut is_open) = (Ok(()), true);
        while is_open {
            match snapshots.recv_timeout(TIDY_EVERY) {
                Ok((gathered, content)) => {
                    let saved = gathered.finish();
                    last = self.save(&saved, &content);
                    if let Err(error) = &last {
                        tracing::error!("no checkpoint at tick {}: {error}", saved.head.tick);
                    }
                    if let Err(error) = prune(
                        &mut self.store,
                        saved.head.zone_number,
                        self.retention,
                        unix_seconds(),
                    ) {
                        tracing::error!("history was not pruned: {error}");
                    }
                }
                Err(error) => is_open = error == RecvTimeoutError::Timeout,
            }
            // If this keeps failing, so will commits, and the writer reports those.
            if let Err(error) = self.store.tidy() {
                tracing::debug!("the write-ahead log was not folded in: {error}");
            }
        }
        last
    }

    fn save(&mut self, saved: &Saved, content: &Content) -> Result<()> {
        self.store.save_checkpoint(&encode_checkpoint(saved, content, unix_seconds())?)?;
        self.status.metrics.checkpoints.inc();
        Ok(())
    }
}
