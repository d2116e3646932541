//! The tick's end of the Life stream. It never waits, and never holds more than one change for
//! each person for long.

use super::publisher::{Message, merge};
use super::stream::Stream;
use crate::tasks::Subscription;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use truetick_sim::content::Content;
use truetick_sim::{Change, Family, Period, Saved, Tick, World, ZoneClock};
use truetick_zone::Stepped;

const MAX_BATCHES_IN_FLIGHT: usize = 20;
/// Fewer changes wait until a delta is due, which spares the publisher a wake-up.
const LEAST_WORTH_SENDING: usize = 1_000;
const LEAST_WORTH_MERGING: usize = 10_000;

pub(super) struct Feed {
    stream: Arc<Stream>,
    publisher: mpsc::Sender<(u64, Message)>,
    in_flight: Arc<AtomicUsize>,
    /// Held back until the first tick, which may bring other content.
    first: Option<(Arc<Content>, Saved)>,
    held: Vec<Change>,
    has_town: bool,
    merge_at: usize,
    interval_tenths: u32,
    delta_due: Tick,
    on_end: Box<dyn Fn() + Send>,
}

fn is_of_town(change: &Change, has_town: bool) -> bool {
    has_town && matches!(change.id.family(), Family::Npc | Family::Council)
        || change.id == ZoneClock::id()
}

impl Feed {
    pub(super) fn start(
        stream: Arc<Stream>,
        publisher: mpsc::Sender<(u64, Message)>,
        interval_tenths: u32,
        world: &World,
        on_end: Box<dyn Fn() + Send>,
    ) -> Self {
        let feed = Self {
            stream,
            publisher,
            in_flight: Arc::default(),
            first: Some((world.content().clone(), world.save())),
            held: Vec::new(),
            has_town: false,
            merge_at: LEAST_WORTH_MERGING,
            interval_tenths,
            delta_due: Tick(0),
            on_end,
        };
        feed.send(Message::Open(feed.stream.clone(), feed.in_flight.clone()));
        feed
    }

    /// If the publisher has died, the world goes on without it.
    fn send(&self, message: Message) {
        drop(self.publisher.send((self.stream.id, message)));
    }
}

impl Subscription for Feed {
    fn is_watched(&self) -> bool {
        self.stream.is_watched()
    }

    fn push(&mut self, Stepped { outcome, restart, .. }: Stepped) {
        let interval = Period::tenths(self.interval_tenths);
        let (first, is_restart) = (self.first.take(), restart.is_some());
        if let Some((content, saved)) = restart.or(first) {
            self.held.clear();
            self.has_town =
                content.maps.get(&saved.head.map).is_some_and(|it| !it.town.districts.is_empty());
            self.delta_due = saved.head.tick.after(saved.clock().rate().ticks_in(interval));
            self.send(Message::Town(content, Box::new(saved)));
        }
        if is_restart {
            return;
        }
        self.held.extend(outcome.changes.into_iter().filter(|it| is_of_town(it, self.has_town)));
        let is_due = outcome.tick >= self.delta_due;
        if self.in_flight.load(Relaxed) >= MAX_BATCHES_IN_FLIGHT {
            if self.held.len() >= self.merge_at {
                merge(&mut self.held);
                self.merge_at = 2 * self.held.len() + LEAST_WORTH_MERGING;
            }
        } else if is_due || self.held.len() >= LEAST_WORTH_SENDING {
            if is_due {
                self.delta_due = outcome.tick.after(outcome.clock.rate().ticks_in(interval));
            }
            self.in_flight.fetch_add(1, Relaxed);
            self.merge_at = LEAST_WORTH_MERGING;
            let changes = std::mem::take(&mut self.held);
            self.send(Message::Changes(outcome.tick, changes));
        }
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        (self.on_end)();
        self.send(Message::End);
    }
}
