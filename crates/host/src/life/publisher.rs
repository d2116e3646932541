//! Encodes and compresses each delta and full state once, for all spectators.

use super::mirror::Mirror;
use super::ring::Frame;
use super::stream::{Start, Stream};
use flate2::{Compression, write::GzEncoder};
use std::io::{BufWriter, IntoInnerError};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use tokio::sync::oneshot;
use truetick_protocol::life::{DELTA_STATE, FULL_STATE};
use truetick_sim::content::Content;
use truetick_sim::{Change, Period, Saved, Tick, VecMap};
use tungstenite::protocol::frame::FrameHeader;
use tungstenite::protocol::frame::coding::{Data, OpCode};

/// A full state serves later joiners for this many times as long as it took to make, so that a
/// rush of joins takes a bounded share of this thread.
const FULL_STATE_REUSE: u32 = 10;
const LONGEST_REUSE: Duration = Duration::from_secs(15);
const COMPRESSED_AT_A_TIME: usize = 64 << 10;

/// The feed bounds the batches under way, and the seats bound the joins.
pub(super) enum Message {
    /// With the count of batches of changes that are under way.
    Open(Arc<Stream>, Arc<AtomicUsize>),
    Town(Arc<Content>, Box<Saved>),
    /// Up to that tick.
    Changes(Tick, Vec<Change>),
    Join(oneshot::Sender<Start>),
    End,
}

/// Leaves one change for each entity: its last.
pub(super) fn merge(changes: &mut Vec<Change>) {
    changes.sort_by_key(|change| change.id);
    changes.dedup_by(|later, kept| {
        let is_same = later.id == kept.id;
        if is_same {
            (kept.body, kept.detail) = (later.body, later.detail.take().or(kept.detail.take()));
        }
        is_same
    });
}

struct Publisher {
    stream: Arc<Stream>,
    interval_tenths: u32,
    in_flight: Arc<AtomicUsize>,
    mirror: Option<Mirror>,
    /// Since the last delta.
    changes: Vec<Change>,
    joining: Vec<oneshot::Sender<Start>>,
    /// With the time until which it is good even if there are deltas after it.
    start: Option<(Start, Instant)>,
}

/// A whole WebSocket frame, which every socket writes as it is.
fn frame(kind: u8, write: impl FnOnce(&mut BufWriter<GzEncoder<Vec<u8>>>)) -> Frame {
    let encoder = GzEncoder::new(vec![kind], Compression::fast());
    let mut buffered = BufWriter::with_capacity(COMPRESSED_AT_A_TIME, encoder);
    write(&mut buffered);
    let encoder = buffered.into_inner().map_err(IntoInnerError::into_error);
    let payload = encoder.and_then(GzEncoder::finish).expect("a vector takes any bytes");
    let mut frame = Vec::with_capacity(payload.len() + 10);
    let header = FrameHeader { opcode: OpCode::Data(Data::Binary), ..FrameHeader::default() };
    header.format(payload.len() as u64, &mut frame).expect("a vector takes any bytes");
    frame.extend_from_slice(&payload);
    frame.into()
}

/// Each message comes with its stream's id.
pub(super) fn run(interval_tenths: u32, messages: &mpsc::Receiver<(u64, Message)>) {
    let mut publishers = VecMap::new();
    for (id, message) in messages {
        match (message, publishers.get_mut(&id)) {
            (Message::Open(stream, in_flight), _) => {
                publishers.insert(id, Publisher::new(stream, interval_tenths, in_flight));
            }
            (Message::Town(content, saved), Some(it)) => it.start_over(content, *saved),
            (Message::Changes(tick, changes), Some(it)) => it.take(tick, changes),
            (Message::Join(answer), Some(it)) => it.joining.push(answer),
            (Message::End, _) => publishers.remove(&id).iter_mut().for_each(Publisher::forget),
            (_, None) => {}
        }
        publishers.get_mut(&id).into_iter().for_each(Publisher::answer_joins);
    }
}

impl Publisher {
    fn new(stream: Arc<Stream>, interval_tenths: u32, in_flight: Arc<AtomicUsize>) -> Self {
        Self {
            stream,
            interval_tenths,
            in_flight,
            mirror: None,
            changes: Vec::new(),
            joining: Vec::new(),
            start: None,
        }
    }

    fn start_over(&mut self, content: Arc<Content>, saved: Saved) {
        self.changes.clear();
        self.forget();
        self.mirror = Some(Mirror::new(content, saved));
    }

    fn take(&mut self, tick: Tick, changes: Vec<Change>) {
        self.changes.extend(changes);
        self.publish(tick);
        self.in_flight.fetch_sub(1, Relaxed);
    }

    /// Nobody can go on from what was published before.
    fn forget(&mut self) {
        self.start = None;
        self.stream.ring.break_off();
    }

    fn publish(&mut self, tick: Tick) {
        let is_due =
            |mirror: &&mut Mirror| tick >= mirror.tick_after(Period::tenths(self.interval_tenths));
        let Some(mirror) = self.mirror.as_mut().filter(is_due) else { return };
        merge(&mut self.changes);
        // A spectator is counted before it joins, so none can miss a delta that is skipped here.
        let is_watched = self.stream.is_watched();
        let delta = mirror.advance(tick, &mut self.changes, is_watched);
        if is_watched {
            self.stream.ring.push(frame(DELTA_STATE, |out| mirror.write_delta(&delta, out)));
            self.start.take_if(|(_, good_until)| Instant::now() > *good_until);
            self.stream.forget_passed(self.start.as_ref().map(|(start, _)| start.next_delta));
        } else {
            self.forget();
        }
    }

    fn answer_joins(&mut self) {
        let Some(mirror) = self.mirror.as_ref().filter(|_| !self.joining.is_empty()) else {
            return;
        };
        let (began, next_delta) = (Instant::now(), self.stream.ring.end());
        self.start
            .take_if(|(start, good_until)| start.next_delta != next_delta && began > *good_until);
        let (start, _) = self.start.get_or_insert_with(|| {
            let full_state = frame(FULL_STATE, |out| mirror.write_full_state(out));
            (
                Start { full_state, next_delta },
                began + (began.elapsed() * FULL_STATE_REUSE).min(LONGEST_REUSE),
            )
        });
        // Whoever has left meanwhile needs no answer.
        self.joining.drain(..).for_each(|answer| drop(answer.send(start.clone())));
    }
}
