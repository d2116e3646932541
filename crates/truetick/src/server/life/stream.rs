//! One zone's stream, and who is watching it, on this node or through another.

use super::publisher::{Message, Start};
use super::ring::Ring;
use crate::server::node::lock;
use serde_bytes::ByteBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};
use tokio::sync::oneshot;

/// Another node that has not asked for this long has no spectators left.
const FOLLOWED_FOR: Duration = Duration::from_secs(10);
const MAX_DELTAS_AT_A_TIME: usize = 8;

pub(in crate::server) struct Stream {
    pub(super) ring: Ring,
    /// `None` for a copy of another node's stream.
    publisher: Option<mpsc::Sender<Message>>,
    watchers: AtomicUsize,
    followed_at: Mutex<Option<Instant>>,
}

/// Counts as a spectator for as long as it lives.
pub(super) struct Watcher(pub Arc<Stream>);

impl Watcher {
    pub(super) fn new(stream: Arc<Stream>) -> Self {
        stream.watchers.fetch_add(1, Relaxed);
        Self(stream)
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.0.watchers.fetch_sub(1, Relaxed);
    }
}

impl Stream {
    pub(super) fn new(interval_ticks: u32, publisher: Option<mpsc::Sender<Message>>) -> Self {
        let (watchers, followed_at) = Default::default();
        Self { ring: Ring::new(interval_ticks), publisher, watchers, followed_at }
    }

    pub(in crate::server) fn is_watched(&self) -> bool {
        self.watchers.load(Relaxed) > 0
            || lock(&self.followed_at).is_some_and(|at| at.elapsed() < FOLLOWED_FOR)
    }

    /// The caller must count as watching already, or the next delta might be skipped.
    pub(super) async fn start(&self) -> Option<Start> {
        let (answer, answered) = oneshot::channel();
        self.publisher.as_ref()?.send(Message::Join(answer)).ok()?;
        answered.await.ok()
    }

    /// A full state, and the number of the delta that follows it.
    pub(in crate::server) async fn start_elsewhere(&self) -> Option<(ByteBuf, u64)> {
        *lock(&self.followed_at) = Some(Instant::now());
        self.start().await.map(|start| (start.full_state.to_vec().into(), start.next_delta))
    }

    /// `None` when the first is no longer kept.
    pub(in crate::server) fn deltas_from(&self, first: u64) -> Option<Vec<ByteBuf>> {
        *lock(&self.followed_at) = Some(Instant::now());
        let watched = self.ring.watch();
        let deltas = watched.borrow();
        deltas.get(first).ok()?;
        let frames = (first..).map_while(|number| deltas.get(number).ok()?);
        Some(frames.take(MAX_DELTAS_AT_A_TIME).map(|frame| frame.to_vec().into()).collect())
    }
}
