//! The tick's end of the Life stream. It never waits, and never holds more than one change for
//! each person for long.

use super::Settings;
use super::publisher::{Message, Publisher};
use super::stream::Stream;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use truetick_sim::content::Content;
use truetick_sim::{Change, Detail, Family, Saved, World};
use truetick_zone::Stepped;

const MAX_TICKS_IN_FLIGHT: usize = 20;
const LEAST_WORTH_MERGING: usize = 10_000;

pub(in crate::server) struct Feed {
    stream: Arc<Stream>,
    publisher: mpsc::Sender<Message>,
    in_flight: Arc<AtomicUsize>,
    /// Held back until the first tick, which may bring other content.
    first: Option<(Arc<Content>, Saved)>,
    /// What the publisher is too far behind to take.
    held: Vec<Change>,
    merge_at: usize,
}

/// Leaves one change for each entity: its last.
pub(super) fn merge(changes: &mut Vec<Change>) {
    changes.sort_by_key(|change| change.id);
    changes.dedup_by(|later, kept| {
        let is_same = later.id == kept.id;
        if is_same {
            (kept.entity, kept.detail_changed) =
                (later.entity.take(), kept.detail_changed || later.detail_changed);
        }
        is_same
    });
}

fn is_of_town(change: &Change) -> bool {
    match (change.id.family(), &change.entity) {
        (Family::Npc, Some(entity)) => matches!(*entity.detail, Detail::Person(_)),
        (family, _) => matches!(family, Family::Npc | Family::Council),
    }
}

impl Feed {
    pub(in crate::server) fn start(settings: &Settings, world: &World) -> std::io::Result<Self> {
        let ((publisher, messages), in_flight) = (mpsc::channel(), Arc::<AtomicUsize>::default());
        let stream = Arc::new(Stream::new(settings.interval_ticks, Some(publisher.clone())));
        let state = Publisher::new(stream.clone(), settings.interval_ticks, in_flight.clone());
        crate::server::spawn_yielding("life", move || state.run(&messages))?;
        Ok(Self {
            stream,
            publisher,
            in_flight,
            first: Some((world.content().clone(), world.save())),
            held: Vec::new(),
            merge_at: LEAST_WORTH_MERGING,
        })
    }

    pub(in crate::server) fn stream(&self) -> Arc<Stream> {
        self.stream.clone()
    }

    /// The tick must be committed. If the publisher has died, the world goes on without it.
    pub(in crate::server) fn push(&mut self, Stepped { outcome, restart, .. }: Stepped) {
        let (first, is_restart) = (self.first.take(), restart.is_some());
        if let Some((content, saved)) = restart.or(first) {
            self.held.clear();
            drop(self.publisher.send(Message::Town(content, saved)));
        }
        if is_restart {
            return;
        }
        self.held.extend(outcome.changes.into_iter().filter(is_of_town));
        if self.in_flight.load(Relaxed) < MAX_TICKS_IN_FLIGHT {
            self.in_flight.fetch_add(1, Relaxed);
            self.merge_at = LEAST_WORTH_MERGING;
            drop(self.publisher.send(Message::Tick(outcome.tick, std::mem::take(&mut self.held))));
        } else if self.held.len() >= self.merge_at {
            merge(&mut self.held);
            self.merge_at = 2 * self.held.len() + LEAST_WORTH_MERGING;
        }
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        drop(self.publisher.send(Message::End));
    }
}
