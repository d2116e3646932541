//! Finds a zone's stream for a spectator, on this node or another.

use super::follower::Followers;
use super::stream::{Start, Watcher};
use super::streams::Streams;
use crate::handle::NodeHandle;
use std::sync::Arc;
use std::time::Duration;
use truetick_sim::ZoneId;

/// Long enough for a zone to wake or move.
const FIND_TIME: Duration = Duration::from_secs(10);
const LOOK_AGAIN: Duration = Duration::from_millis(50);

pub(super) struct Finder {
    node: NodeHandle,
    streams: Arc<Streams>,
    followers: Followers,
}

impl Finder {
    pub(super) fn new(node: NodeHandle, streams: Arc<Streams>) -> Self {
        Self { node, followers: Followers::new(streams.interval_tenths), streams }
    }

    /// Wakes a zone that sleeps.
    pub(super) async fn join(&self, zone: &ZoneId) -> Option<(Watcher, Start)> {
        let find = async {
            while self.node.progress(zone).await.is_none() {
                tokio::time::sleep(LOOK_AGAIN).await;
            }
        };
        tokio::time::timeout(FIND_TIME, find).await.ok()?;
        match self.streams.of(zone).map(Watcher::new) {
            Some(watcher) => self.streams.join(&watcher.stream).await.map(|start| (watcher, start)),
            None => self.followers.join(&self.node, zone).await,
        }
    }
}
