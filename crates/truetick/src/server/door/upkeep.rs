//! What follows a login: tokens are revoked, and guests expire.

use super::{DAY_SECONDS, SessionToken};
use crate::server::node::Node;
use crate::server::unix_seconds;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::sleep;
use truetick_store::{Database, Result};
use truetick_zone::{Happening, Notice};

const SWEEP_EVERY: Duration = Duration::from_secs(3600);
/// Leaves the store to the ticks for most of the time.
const PAUSE: Duration = Duration::from_millis(50);
/// How long a row outlasts its token.
const GRACE_SECONDS: u64 = DAY_SECONDS;

/// A revocation misses a socket that is between zones, or on a node that is cut off.
pub(in crate::server) async fn hear(node: &Arc<Node>, happenings: &[Happening]) {
    let entered = happenings.iter().filter_map(|happening| match happening {
        Happening::Entered(player) => Some(*player),
        _ => None,
    });
    let players: Vec<_> = entered.collect();
    if players.is_empty() {
        return;
    }
    match node.store(move |db| db.revoked_tokens(&players)).await {
        Ok(revoked) => revoked.into_iter().for_each(|(player, hash)| {
            node.announce(Notice::Revoke { player, token_mark: SessionToken::mark(&hash) });
        }),
        Err(error) => tracing::warn!("cannot look for revoked tokens: {error}"),
    }
}

pub(super) async fn sweep(node: Arc<Node>) {
    loop {
        let before = unix_seconds().saturating_sub(GRACE_SECONDS);
        let guests = repeat(&node, move |db| db.expire_guests(before)).await;
        if guests > 0 {
            tracing::info!(guests, "deleted guests that had expired");
        }
        repeat(&node, move |db| db.forget_tokens(before)).await;
        sleep(SWEEP_EVERY).await;
    }
}

/// Until it finds nothing more. Returns the sum.
async fn repeat(
    node: &Node,
    work: impl FnOnce(&mut Database) -> Result<u64> + Copy + Send + 'static,
) -> u64 {
    let mut sum = 0;
    loop {
        match node.store(work).await {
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
