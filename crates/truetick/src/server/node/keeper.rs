//! The thread for the store's slow work: checkpoints, pruning, and folding in SQLite's log.

use crate::server::status::Status;
use crate::server::unix_seconds;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};
use truetick_sim::Gathered;
use truetick_sim::content::Content;
use truetick_store::{Database, Error, Result, Retention, Store, encode_checkpoint, prune};

const TIDY_EVERY: Duration = Duration::from_secs(2);

/// A zone whose tick is committed.
pub(in crate::server) struct Snapshot {
    pub world: Gathered,
    pub epoch: u64,
    pub content: Arc<Content>,
}

impl Snapshot {
    pub(in crate::server) fn save(self, store: &mut Database) -> Result<()> {
        let saved = self.world.finish();
        store.save_checkpoint(&encode_checkpoint(
            &saved,
            self.epoch,
            &self.content,
            unix_seconds(),
        )?)
    }
}

pub(super) struct Keeper {
    pub store: Database,
    pub retention: Retention,
    /// However many zones there are.
    pub prune_every: Duration,
    pub status: Arc<Status>,
}

impl Keeper {
    /// `None` ends it.
    pub(super) fn run(mut self, snapshots: &Receiver<Option<Snapshot>>) {
        let (mut next_pruning, mut is_open) = (Instant::now() + self.prune_every, true);
        while is_open {
            match snapshots.recv_timeout(TIDY_EVERY) {
                Ok(Some(snapshot)) => self.save(snapshot),
                Ok(None) => is_open = false,
                Err(_) => {}
            }
            if Instant::now() >= next_pruning || !is_open {
                next_pruning = Instant::now() + self.prune_every;
                if let Err(error) = prune(&mut self.store, self.retention, unix_seconds()) {
                    tracing::error!("history was not pruned: {error}");
                }
            }
            // If this keeps failing, so will commits, and the writer reports those.
            if let Err(error) = self.store.tidy() {
                tracing::debug!("the write-ahead log was not folded in: {error}");
            }
        }
    }

    fn save(&mut self, snapshot: Snapshot) {
        let (zone, tick) = (snapshot.world.head.zone.clone(), snapshot.world.head.tick);
        match snapshot.save(&mut self.store) {
            Ok(()) => _ = self.status.metrics.checkpoints.inc(),
            Err(Error::Deposed(_)) => {}
            Err(error) => tracing::error!(%zone, "no checkpoint at tick {tick}: {error}"),
        }
    }
}
