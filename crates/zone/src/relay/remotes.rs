//! The zone's end of its streams.

use super::batches::{ConnectionNumber, Down, DownItem, Leaving, Packed, Up, UpItem};
use crate::handoff::{Handoff, SessionState};
use crate::link::{Batch, Ended, FLOODING, Frame, Link, MAX_FRAMES_PER_TICK, OwnedFrame};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use truetick_protocol::close;
use truetick_sim::{TickRate, VecMap, ZoneId};

/// Longer than a gateway waits, so that its connections are back before they count as gone.
const SILENCE_MS: u64 = 3_000;
const MAX_UNREAD: usize = 4 * MAX_FRAMES_PER_TICK;

#[derive(Default)]
struct Buffers {
    unread: VecDeque<(OwnedFrame, u64)>,
    frames_read: u64,
    waited_ms: u64,
    backlog_bytes: usize,
    ended: Option<Ended>,
    unsent: Vec<DownItem>,
    leaving: Option<Leaving>,
}

/// A connection whose socket is on another node.
#[derive(Clone, Default)]
pub struct RemoteLink(Arc<Mutex<Buffers>>);

impl RemoteLink {
    fn buffers(&self) -> MutexGuard<'_, Buffers> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn send_back(self, session: SessionState, toward: Option<ZoneId>) {
        self.buffers().leaving = Some(Leaving { session: Box::new(session), toward });
    }
}

impl Link for RemoteLink {
    fn receive<T>(&mut self, read: impl FnOnce(Frame<'_>) -> T) -> Result<Option<T>, Ended> {
        let mut buffers = self.buffers();
        let Some((kept, waited_ms)) = buffers.unread.pop_front() else {
            return buffers.ended.map_or(Ok(None), Err);
        };
        (buffers.frames_read, buffers.waited_ms) = (buffers.frames_read + 1, waited_ms);
        Ok(Some(read(kept.frame())))
    }

    fn arrived_ms(&self, now_ms: u64) -> u64 {
        now_ms.saturating_sub(self.buffers().waited_ms)
    }

    fn send(&mut self, batch: Batch<'_>) {
        if batch.messages().next().is_some() {
            let (bytes, lengths) = batch.to_parts();
            self.buffers().unsent.push(DownItem::Write(bytes, lengths));
        }
    }

    fn backlog_bytes(&self) -> usize {
        self.buffers().backlog_bytes
    }

    fn close(&mut self, code: u16, reason: &str) {
        self.buffers().unsent.push(DownItem::Close(code, reason.into()));
    }

    fn poll_closed(&mut self) -> bool {
        true
    }
}

struct Stream {
    node: u64,
    links: VecMap<ConnectionNumber, RemoteLink>,
    next_up: u64,
    next_down: u64,
    heard_at_ms: u64,
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.links.values().for_each(|link| link.buffers().ended = Some(Ended::Gone));
    }
}

#[derive(Default)]
pub struct Remotes {
    streams: VecMap<u64, Stream>,
    refusals: Vec<(u64, Down)>,
}

impl Remotes {
    /// Returns the connections that join.
    pub fn hear(&mut self, node: u64, up: Up, now_ms: u64) -> Vec<Handoff<RemoteLink>> {
        let new =
            || Stream { node, links: VecMap::new(), next_up: 0, next_down: 0, heard_at_ms: 0 };
        let stream = self.streams.entry(up.stream).or_insert_with(new);
        let Some(items) = up.items.unpack().filter(|_| up.sequence == stream.next_up) else {
            self.streams.remove(&up.stream);
            self.refusals.push((node, up.refusal()));
            return Vec::new();
        };
        (stream.next_up, stream.heard_at_ms) = (up.sequence + 1, now_ms);
        let mut joining = Vec::new();
        for (number, session) in up.joins {
            let link = RemoteLink::default();
            stream.links.insert(number, link.clone());
            joining.push(Handoff { link, session, toward: None });
        }
        for (number, item) in items {
            if let Some(link) = stream.links.get(&number) {
                link.buffers().take(item);
            }
        }
        joining
    }

    pub fn is_empty(&self) -> bool {
        self.streams.is_empty() && self.refusals.is_empty()
    }

    /// What each node is to be sent, once a tick. See `Zone::is_settled`.
    pub fn flush(&mut self, is_settled: bool, rate: TickRate, now_ms: u64) -> Vec<(u64, Down)> {
        self.streams.retain(|_, stream| now_ms < stream.heard_at_ms + SILENCE_MS);
        let mut downs = std::mem::take(&mut self.refusals);
        for (&id, stream) in self.streams.iter_mut() {
            let (mut items, mut hand_offs) = (Vec::with_capacity(stream.links.len()), Vec::new());
            stream.links.retain(|&number, link| {
                let is_held = Arc::strong_count(&link.0) > 1;
                let mut buffers = link.buffers();
                let frames_read = buffers.frames_read;
                if let Some(leaving) = buffers.leaving.take() {
                    hand_offs.push((number, frames_read, leaving));
                } else if !is_held
                    && buffers.unsent.last().is_none_or(|it| matches!(it, DownItem::Write(..)))
                {
                    buffers
                        .unsent
                        .push(DownItem::Close(close::RESTARTING, "the zone restarted".into()));
                }
                items.extend(buffers.unsent.drain(..).map(|item| (number, frames_read, item)));
                is_held
            });
            let (sequence, items) = (Some(stream.next_down), Packed::new(&items));
            stream.next_down += 1;
            let down = Down { stream: id, sequence, is_settled, rate, items, hand_offs };
            downs.push((stream.node, down));
        }
        downs
    }
}

impl Buffers {
    fn take(&mut self, item: UpItem) {
        match item {
            UpItem::Frame(..) if self.unread.len() == MAX_UNREAD => {
                self.unread.clear();
                self.ended = Some(Ended::Violation(FLOODING.0, FLOODING.1));
            }
            UpItem::Frame(kept, waited_ms) if self.ended.is_none() => {
                self.unread.push_back((kept, waited_ms));
            }
            UpItem::Backlog(bytes) => self.backlog_bytes = bytes,
            UpItem::End => self.ended = Some(Ended::Gone),
            UpItem::Frame(..) => {}
        }
    }
}
