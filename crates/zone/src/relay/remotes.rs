//! The zone's end of its streams.

use super::{Down, DownItem, Session, Up, UpItem};
use crate::link::{Batch, Ended, Frame, Kept, Link, MAX_FRAMES_PER_TICK};
use crate::traveller::{Passport, Traveller};
use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use truetick_protocol::close;
use truetick_sim::ZoneId;

/// Longer than a gateway waits, so that its connections are back before they count as gone.
const SILENCE_MS: u64 = 3_000;
const MAX_UNREAD: usize = 4 * MAX_FRAMES_PER_TICK;

#[derive(Default)]
struct Pipe {
    unread: VecDeque<(Kept, u64)>,
    frames_read: u64,
    waited_ms: u64,
    backlog_bytes: usize,
    ended: Option<Ended>,
    unsent: Vec<DownItem>,
}

/// A connection whose socket is on another node.
#[derive(Clone, Default)]
pub struct RemoteLink(Arc<Mutex<Pipe>>);

impl RemoteLink {
    fn pipe(&self) -> MutexGuard<'_, Pipe> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn send_back(self, passport: Passport, toward: Option<ZoneId>) {
        self.pipe().unsent.push(DownItem::Travel(Box::new(passport), toward));
    }
}

impl Link for RemoteLink {
    fn receive<T>(&mut self, read: impl FnOnce(Frame<'_>) -> T) -> Result<Option<T>, Ended> {
        let mut pipe = self.pipe();
        let Some((kept, waited_ms)) = pipe.unread.pop_front() else {
            return pipe.ended.map_or(Ok(None), Err);
        };
        (pipe.frames_read, pipe.waited_ms) = (pipe.frames_read + 1, waited_ms);
        Ok(Some(read(kept.frame())))
    }

    fn waited_ms(&self) -> u64 {
        self.pipe().waited_ms
    }

    fn send(&mut self, batch: &Batch) {
        if batch.messages().next().is_some() {
            let (bytes, ends) = batch.to_parts();
            self.pipe().unsent.push(DownItem::Write(bytes, ends));
        }
    }

    fn backlog_bytes(&self) -> usize {
        self.pipe().backlog_bytes
    }

    fn close(&mut self, code: u16, reason: &str) {
        self.pipe().unsent.push(DownItem::Close(code, reason.into()));
    }

    fn poll_closed(&mut self) -> bool {
        true
    }
}

struct Stream {
    node: u64,
    links: BTreeMap<Session, RemoteLink>,
    next_up: u64,
    next_down: u64,
    heard_at_ms: u64,
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.links.values().for_each(|link| link.pipe().ended = Some(Ended::Gone));
    }
}

#[derive(Default)]
pub struct Remotes {
    streams: BTreeMap<u64, Stream>,
    refusals: Vec<(u64, Down)>,
}

impl Remotes {
    /// Returns the connections that join.
    pub fn hear(&mut self, node: u64, up: Up, now_ms: u64) -> Vec<Traveller<RemoteLink>> {
        let new =
            || Stream { node, links: BTreeMap::new(), next_up: 0, next_down: 0, heard_at_ms: 0 };
        let stream = self.streams.entry(up.stream).or_insert_with(new);
        if up.sequence != stream.next_up {
            self.streams.remove(&up.stream);
            self.refusals.push((node, up.refusal()));
            return Vec::new();
        }
        (stream.next_up, stream.heard_at_ms) = (up.sequence + 1, now_ms);
        let mut joining = Vec::new();
        for (session, item) in up.items {
            if let UpItem::Join(passport) = item {
                let link = RemoteLink::default();
                stream.links.insert(session, link.clone());
                joining.push(Traveller { link, passport: *passport, toward: None });
            } else if let Some(link) = stream.links.get(&session) {
                link.pipe().take(item);
            }
        }
        joining
    }

    /// What each node is to be sent, once a tick. See [`crate::Zone::is_settled`].
    pub fn flush(&mut self, is_settled: bool, now_ms: u64) -> Vec<(u64, Down)> {
        self.streams.retain(|_, stream| now_ms < stream.heard_at_ms + SILENCE_MS);
        let mut downs = std::mem::take(&mut self.refusals);
        for (&id, stream) in &mut self.streams {
            let mut items = Vec::with_capacity(stream.links.len());
            stream.links.retain(|&session, link| {
                let is_held = Arc::strong_count(&link.0) > 1;
                let mut pipe = link.pipe();
                if !is_held && pipe.unsent.last().is_none_or(|it| matches!(it, DownItem::Write(..)))
                {
                    pipe.unsent
                        .push(DownItem::Close(close::RESTARTING, "the zone restarted".into()));
                }
                let frames_read = pipe.frames_read;
                items.extend(pipe.unsent.drain(..).map(|item| (session, frames_read, item)));
                is_held
            });
            let sequence = Some(stream.next_down);
            stream.next_down += 1;
            downs.push((stream.node, Down { stream: id, sequence, is_settled, items }));
        }
        downs
    }
}

impl Pipe {
    fn take(&mut self, item: UpItem) {
        match item {
            UpItem::Frame(..) if self.unread.len() == MAX_UNREAD => {
                self.unread.clear();
                self.ended = Some(Ended::Violation(close::FLOODING, "far over a rate limit"));
            }
            UpItem::Frame(kept, waited_ms) if self.ended.is_none() => {
                self.unread.push_back((kept, waited_ms));
            }
            UpItem::Backlog(bytes) => self.backlog_bytes = bytes,
            UpItem::End => self.ended = Some(Ended::Gone),
            UpItem::Frame(..) | UpItem::Join(_) => {}
        }
    }
}
