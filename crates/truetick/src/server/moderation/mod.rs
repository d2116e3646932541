//! Makes bans and mutes hold. The store has the truth and a notice may be lost, so whoever enters
//! a zone is checked again.

use super::node::Node;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;
use truetick_protocol::close;
use truetick_sim::EntityId;
use truetick_store::moderation::{Sanction, Standing};
use truetick_store::{Error, Result};
use truetick_zone::{Happening, Notice};

/// What a WebSocket close frame has room for.
const MAX_CLOSE_REASON_BYTES: usize = 123;
const TRY_AGAIN: Duration = Duration::from_millis(250);
/// An outage of the bus that is shorter than this may go unnoticed.
const TELL_AGAIN: Duration = Duration::from_secs(5);

pub(super) async fn hear(node: &Arc<Node>, happenings: &[Happening]) {
    let entered = happenings.iter().filter_map(|happening| match happening {
        Happening::Entered(player) => Some(*player),
        _ => None,
    });
    enforce(node, entered.collect(), Node::announce_here).await;
}

/// It holds once this returns, though another node may take a moment to hear of it.
pub(super) async fn impose(node: &Arc<Node>, player: EntityId, sanction: Sanction) -> Result<()> {
    let stored = node.store(move |store| store.sanction(player, &sanction)).await;
    // A write that failed may have happened all the same.
    let later = node.clone();
    tokio::spawn(async move {
        tokio::time::sleep(TELL_AGAIN).await;
        enforce(&later, vec![player], Node::announce).await;
    });
    stored?;
    enforce(node, vec![player], Node::announce).await;
    Ok(())
}

pub(super) fn kick(node: &Node, player: EntityId, reason: &str) {
    node.announce(dismissal(player, "kicked", reason));
}

fn dismissal(player: EntityId, what: &str, why: &str) -> Notice {
    let mut reason = if why.is_empty() { what.into() } else { format!("{what}: {why}") };
    reason.truncate(reason.floor_char_boundary(MAX_CLOSE_REASON_BYTES));
    Notice::Dismiss { player, code: close::KICKED, reason }
}

/// Tells zones what the store says of these players. A notice may overtake a newer one, so whoever
/// was told of is read again, until nothing has changed.
async fn enforce(node: &Node, mut players: Vec<EntityId>, tell: fn(&Node, Notice)) {
    let mut told = BTreeMap::new();
    while !players.is_empty() {
        let mut standings = read(node, players).await;
        standings.retain(|player, standing| told.get(player) != Some(standing));
        for (&player, standing) in &standings {
            tell(node, Notice::Mute { player, until_ms: standing.muted_until_ms });
            if node.status.now_ms() < standing.banned_until_ms {
                tell(node, dismissal(player, "banned", &standing.ban_reason));
            }
        }
        (players, told) = (standings.keys().copied().collect(), standings);
    }
}

/// Waits out a store that fails. The world is paused meanwhile.
async fn read(node: &Node, players: Vec<EntityId>) -> BTreeMap<EntityId, Standing> {
    loop {
        let players = players.clone();
        match node.store(move |store| store.standings(&players)).await {
            Ok(standings) => return standings,
            Err(Error::Unavailable(_)) => tokio::time::sleep(TRY_AGAIN).await,
            Err(error) => {
                tracing::error!("cannot check for bans and mutes: {error}");
                return BTreeMap::new();
            }
        }
    }
}
