//! What other threads can see of a zone that runs on this node. All of it is committed.

use super::Message;
use crate::server::life::Stream;
use crate::server::node::{Post, lock};
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use truetick_sim::{Chronicle, Detail, Entity, Legend, Tick, World};
use truetick_zone::{Hashes, Stepped};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(in crate::server) struct Progress {
    pub tick: Tick,
    /// 0 before the first tick.
    pub content_hash: u64,
    /// When that content took over, or else when the zone started here.
    pub content_since: Tick,
    pub connections: usize,
}

pub(in crate::server) struct Hosted {
    pub post: Post<Message>,
    pub epoch: u64,
    pub hashes: Hashes,
    /// `None` when the Life stream is off.
    pub life: Option<Arc<Stream>>,
    content: Mutex<(u64, Tick)>,
    legends: Mutex<Vec<Legend>>,
    connections: AtomicUsize,
    published_at_ms: AtomicU64,
}

impl Hosted {
    pub(super) fn new(
        post: Post<Message>,
        epoch: u64,
        world: &World,
        hashes: Hashes,
        life: Option<Arc<Stream>>,
        now_ms: u64,
    ) -> Self {
        let hosted = Self {
            post,
            epoch,
            hashes,
            life,
            content: Mutex::new((world.head().content_hash, world.tick())),
            legends: Mutex::default(),
            connections: AtomicUsize::new(0),
            published_at_ms: AtomicU64::new(now_ms),
        };
        hosted.note_chronicle(world.entity(Chronicle::id()));
        hosted
    }

    pub(super) fn note_published(&self, Stepped { outcome, restart, .. }: &Stepped, now_ms: u64) {
        self.published_at_ms.store(now_ms, Relaxed);
        if let Some((content, _)) = restart {
            *lock(&self.content) = (content.hash, outcome.tick);
        }
        if let Ok(index) = outcome.changes.binary_search_by_key(&Chronicle::id(), |it| it.id) {
            self.note_chronicle(outcome.changes[index].entity.as_ref());
        }
    }

    fn note_chronicle(&self, entity: Option<&Entity>) {
        if let Some(Detail::Chronicle(chronicle)) = entity.map(|entity| &*entity.detail) {
            lock(&self.legends).clone_from(&chronicle.legends);
        }
    }

    /// Returns the change.
    pub(super) fn set_connections(&self, count: usize) -> i64 {
        count as i64 - self.connections.swap(count, Relaxed) as i64
    }

    pub(in crate::server) fn connections(&self) -> usize {
        self.connections.load(Relaxed)
    }

    pub(in crate::server) fn published_at_ms(&self) -> u64 {
        self.published_at_ms.load(Relaxed)
    }

    pub(in crate::server) fn legends(&self) -> Vec<Legend> {
        lock(&self.legends).clone()
    }

    pub(in crate::server) fn progress(&self) -> Progress {
        let (content_hash, content_since) = *lock(&self.content);
        let (tick, connections) = (self.hashes.newest().0, self.connections());
        Progress { tick, content_hash, content_since, connections }
    }
}
