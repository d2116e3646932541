//! What all spectators share, and how one finds its zone's stream.

use super::follower::Followers;
use super::stream::{Start, Watcher};
use super::streams::Streams;
use crate::auth::Connections;
use crate::host::NodeHandle;
use crate::system::spawn_background;
use std::sync::Arc;
use std::time::Duration;
use tokio::runtime::{Builder, Handle};
use tokio::sync::{Semaphore, watch};
use truetick_sim::ZoneId;

const MAX_SPECTATORS: usize = 1_024;
/// Long enough for a zone to wake or move.
const FIND_TIME: Duration = Duration::from_secs(10);
const LOOK_AGAIN: Duration = Duration::from_millis(50);

pub(crate) struct Spectators {
    pub(super) node: NodeHandle,
    pub(super) connections: Arc<Connections>,
    pub(super) token: Option<String>,
    pub(super) seats: Arc<Semaphore>,
    pub(super) is_stopping: watch::Receiver<bool>,
    /// Of the thread that serves them, whichever port they came by.
    pub(super) runtime: Handle,
    streams: Arc<Streams>,
    followers: Followers,
}

impl Spectators {
    pub(crate) fn start(
        node: NodeHandle,
        streams: Arc<Streams>,
        connections: Arc<Connections>,
        token: Option<String>,
        is_stopping: watch::Receiver<bool>,
    ) -> std::io::Result<Arc<Self>> {
        let own = Builder::new_current_thread().enable_all().build()?;
        let runtime = own.handle().clone();
        spawn_background("spectators", move || own.block_on(std::future::pending::<()>()))?;
        let (seats, followers) =
            (Arc::new(Semaphore::new(MAX_SPECTATORS)), Followers::new(streams.interval_tenths));
        Ok(Arc::new(Self {
            node,
            connections,
            token,
            seats,
            is_stopping,
            runtime,
            streams,
            followers,
        }))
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
