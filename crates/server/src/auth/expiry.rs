//! Deletes guests and tokens that have expired, and replaces leaders who are gone. It goes by the
//! running clock, so that no wrong date takes anything from anyone.

use crate::running_clock::RunningClock;
use std::time::Duration;
use tokio::time::sleep;
use truetick_host::{DbPool, NodeHandle};
use truetick_social::replace_gone_leaders;
use truetick_store::accounts::Now;
use truetick_store::{Database, GroupStore, Result};
use truetick_zone::Notice;

const SWEEP_EVERY: Duration = Duration::from_secs(3600);
/// Leaves the store to the ticks for most of the time.
const PAUSE: Duration = Duration::from_millis(50);
/// How long a row outlasts its token.
const GRACE_SECONDS: u64 = 24 * 3600;

pub(super) async fn sweep(pool: DbPool, node: NodeHandle, clock: RunningClock, guest_seconds: u64) {
    loop {
        let Now { wall, running } = clock.now();
        match pool.run(move |db| db.note_who_is_online(running, running + guest_seconds)).await {
            Ok(()) => expire(&pool, &node, Now { wall, running }).await,
            Err(error) => tracing::warn!("what has expired is kept for now: {error}"),
        }
        sleep(SWEEP_EVERY).await;
    }
}

async fn expire(pool: &DbPool, node: &NodeHandle, now: Now) {
    // First, or a deleted leader could be followed by someone who is gone too.
    let node = node.clone();
    let replace_leaders = move |db: &mut Database| {
        let leaders = db.gone_leaders()?;
        let concerned = Vec::from_iter(replace_gone_leaders(db, &leaders, node.now_ms())?);
        let count = concerned.len() as u64;
        if count > 0 {
            node.announce(Notice::Refresh(concerned));
        }
        Ok(count)
    };
    repeat(pool, replace_leaders).await;

    let before = now.running.saturating_sub(GRACE_SECONDS);
    let guests = repeat(pool, move |db| db.expire_guests(before)).await;
    if guests > 0 {
        tracing::info!(guests, "deleted guests that had expired");
    }
    // An account's token is dated by the wall clock, which may be ahead.
    let before = before.min(now.wall.saturating_sub(GRACE_SECONDS));
    repeat(pool, move |db| db.forget_tokens(before)).await;
}

/// Until it finds nothing more. Returns the sum.
async fn repeat(
    pool: &DbPool,
    work: impl FnOnce(&mut Database) -> Result<u64> + Clone + Send + 'static,
) -> u64 {
    let mut sum = 0;
    loop {
        match pool.run(work.clone()).await {
            Ok(0) => return sum,
            Ok(count) => sum += count,
            Err(error) => {
                tracing::warn!("what has expired is kept for now: {error}");
                return sum;
            }
        }
        sleep(PAUSE).await;
    }
}
