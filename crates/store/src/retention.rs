//! Bounds the disk. Pruned ticks leave their sums behind, so the audit still closes.

use crate::audit::Books;
use crate::contract::{Store, ZoneNumber};
use crate::error::Result;
use crate::replay::each_row;

/// One to recover from, and one in case that is damaged.
const CHECKPOINTS_ALWAYS_KEPT: usize = 2;

#[derive(Clone, Copy, Debug)]
pub struct Retention {
    pub max_bytes: u64,
    pub max_age_seconds: u64,
}

/// Drops history from its old end, one checkpoint's worth to a transaction.
pub fn prune(
    store: &mut impl Store,
    zone: ZoneNumber,
    retention: Retention,
    now: u64,
) -> Result<()> {
    let checkpoints = store.checkpoints(zone)?;
    let droppable = checkpoints.len().saturating_sub(CHECKPOINTS_ALWAYS_KEPT);
    let mut bytes: u64 = checkpoints.iter().map(|(_, bytes)| bytes).sum();
    for pair in checkpoints.windows(2).take(droppable) {
        let ((oldest, oldest_bytes), (next, _)) = (pair[0], pair[1]);
        if bytes <= retention.max_bytes
            && now.saturating_sub(next.saved_at) <= retention.max_age_seconds
        {
            break;
        }
        let mut books = Books::default();
        each_row(store, zone, oldest.tick.after(1)..=next.tick, |_, row| {
            row.decode_transfers()?.iter().for_each(|transfer| books.enter(transfer));
            Ok(())
        })?;
        store.drop_history(next, &books.into_balances())?;
        bytes -= oldest_bytes;
    }
    Ok(())
}
