//! Bounds the disk. Pruned ticks leave their sums behind, so the audit still closes.

use crate::audit::Books;
use crate::contract::{CheckpointInfo, Store};
use crate::error::{Error, Result};
use crate::replay::each_row;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// One to recover from, and one in case that is damaged.
const CHECKPOINTS_ALWAYS_KEPT: usize = 2;

#[derive(Clone, Copy, Debug)]
pub struct Retention {
    /// For all zones together.
    pub max_bytes: u64,
    pub max_age_seconds: u64,
}

/// Drops the oldest history of any zone, one checkpoint's worth to a transaction. Damage stops
/// only its own zone, and is returned at the end.
pub fn prune(store: &mut impl Store, retention: Retention, now: u64) -> Result<()> {
    let footprints = store.footprints()?;
    let mut bytes: u64 = footprints.iter().map(|it| it.bytes).sum();
    // A zone's oldest stretch is as old as the checkpoint that ends it.
    let mut by_age: BTreeSet<_> = footprints
        .iter()
        .filter(|it| it.checkpoints > CHECKPOINTS_ALWAYS_KEPT)
        .filter_map(|it| Some((it.second_saved_at?, it.zone)))
        .collect();
    let (mut lists, mut result) = (BTreeMap::<_, VecDeque<_>>::new(), Ok(()));
    while let Some((ended_at, zone)) = by_age.pop_first() {
        if bytes <= retention.max_bytes && now.saturating_sub(ended_at) <= retention.max_age_seconds
        {
            break;
        }
        let list = lists.entry(zone).or_default();
        if list.is_empty() {
            list.extend(store.checkpoints(zone)?);
        }
        // Another node has pruned it meanwhile, which makes `bytes` too high.
        if list.len() <= CHECKPOINTS_ALWAYS_KEPT || list[1].0.saved_at != ended_at {
            break;
        }
        let ((oldest, oldest_bytes), (next, _)) = (list[0], list[1]);
        match drop_stretch(store, oldest, next) {
            Ok(()) => list.pop_front(),
            Err(error @ Error::Damaged(_)) => {
                if store.checkpoints(zone)?.first().is_some_and(|(info, _)| *info != oldest) {
                    break;
                }
                result = result.and(Err(error));
                continue;
            }
            Err(error) => return Err(error),
        };
        bytes = bytes.saturating_sub(oldest_bytes);
        if list.len() > CHECKPOINTS_ALWAYS_KEPT {
            by_age.insert((list[1].0.saved_at, zone));
        }
    }
    result
}

fn drop_stretch(
    store: &mut impl Store,
    oldest: CheckpointInfo,
    next: CheckpointInfo,
) -> Result<()> {
    let mut books = Books::default();
    each_row(store, oldest.zone, oldest.tick.after(1)..=next.tick, |_, row| {
        row.decode_transfers()?.iter().for_each(|transfer| books.enter(transfer));
        Ok(())
    })?;
    store.drop_history(next, &books.into_balances())
}
