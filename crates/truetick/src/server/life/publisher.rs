//! Encodes and compresses each delta and full state once, for all spectators.

use super::feed::merge;
use super::mirror::Mirror;
use super::ring::Frame;
use super::stream::Stream;
use flate2::{Compression, write::GzEncoder};
use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use tokio::sync::oneshot;
use truetick_protocol::life::{DELTA_STATE, FULL_STATE};
use truetick_sim::content::Content;
use truetick_sim::{Change, Saved, Tick};
use tungstenite::protocol::frame::FrameHeader;
use tungstenite::protocol::frame::coding::{Data, OpCode};

/// A full state serves later joiners for this many times as long as it took to make, so that a
/// rush of joins takes a bounded share of this thread.
const FULL_STATE_REUSE: u32 = 10;
const LONGEST_REUSE: Duration = Duration::from_secs(15);

/// The feed bounds the ticks under way, and the seats bound the joins.
pub(super) enum Message {
    Town(Arc<Content>, Saved),
    Tick(Tick, Vec<Change>),
    Join(oneshot::Sender<Start>),
    End,
}

#[derive(Clone)]
pub(super) struct Start {
    pub full_state: Frame,
    /// The number of the delta that follows it.
    pub next_delta: u64,
}

pub(super) struct Publisher {
    stream: Arc<Stream>,
    interval_ticks: u32,
    in_flight: Arc<AtomicUsize>,
    mirror: Option<Mirror>,
    /// Since the last delta.
    changes: Vec<Change>,
    joining: Vec<oneshot::Sender<Start>>,
    /// With the time until which it is good even if there are deltas after it.
    start: Option<(Start, Instant)>,
}

/// A whole WebSocket frame, which every socket writes as it is.
fn frame(kind: u8, message: &[u8]) -> Frame {
    let mut encoder = GzEncoder::new(vec![kind], Compression::fast());
    let payload = encoder
        .write_all(message)
        .and_then(|()| encoder.finish())
        .expect("a vector takes any bytes");
    let mut frame = Vec::with_capacity(payload.len() + 10);
    let header = FrameHeader { opcode: OpCode::Data(Data::Binary), ..FrameHeader::default() };
    header.format(payload.len() as u64, &mut frame).expect("a vector takes any bytes");
    frame.extend_from_slice(&payload);
    frame.into()
}

impl Publisher {
    pub(super) fn new(
        stream: Arc<Stream>,
        interval_ticks: u32,
        in_flight: Arc<AtomicUsize>,
    ) -> Self {
        Self {
            stream,
            interval_ticks,
            in_flight,
            mirror: None,
            changes: Vec::new(),
            joining: Vec::new(),
            start: None,
        }
    }

    pub(super) fn run(mut self, messages: &mpsc::Receiver<Message>) {
        for message in messages {
            match message {
                Message::Town(content, saved) => {
                    self.changes.clear();
                    self.forget();
                    self.mirror = Some(Mirror::new(content, saved));
                }
                Message::Tick(tick, changes) => {
                    self.changes.extend(changes);
                    self.publish(tick);
                    self.in_flight.fetch_sub(1, Relaxed);
                }
                Message::Join(answer) => self.joining.push(answer),
                Message::End => return self.forget(),
            }
            self.welcome();
        }
    }

    /// Nobody can go on from what was published before.
    fn forget(&mut self) {
        self.start = None;
        self.stream.ring.break_off();
    }

    fn publish(&mut self, tick: Tick) {
        let is_due = |mirror: &&mut Mirror| tick >= mirror.tick().after(self.interval_ticks);
        let Some(mirror) = self.mirror.as_mut().filter(is_due) else { return };
        merge(&mut self.changes);
        let delta = mirror.advance(tick, self.changes.drain(..));
        // A spectator is counted before it joins, so none can miss a delta that is skipped here.
        if self.stream.is_watched() {
            self.stream.ring.push(frame(DELTA_STATE, &mirror.delta_state(&delta)));
        } else {
            self.forget();
        }
    }

    fn welcome(&mut self) {
        let Some(mirror) = self.mirror.as_ref().filter(|_| !self.joining.is_empty()) else {
            return;
        };
        let (began, next_delta) = (Instant::now(), self.stream.ring.end());
        self.start
            .take_if(|(start, good_until)| start.next_delta != next_delta && began > *good_until);
        let (start, _) = self.start.get_or_insert_with(|| {
            let full_state = frame(FULL_STATE, &mirror.full_state());
            (
                Start { full_state, next_delta },
                began + (began.elapsed() * FULL_STATE_REUSE).min(LONGEST_REUSE),
            )
        });
        // Whoever has left meanwhile needs no answer.
        self.joining.drain(..).for_each(|answer| drop(answer.send(start.clone())));
    }
}
