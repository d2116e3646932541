//! The sockets' end of a stream.

use super::batches::{ConnectionNumber, Down, DownItem, Leaving, Packed, Up, UpItem};
use crate::closing::ClosingLinks;
use crate::handoff::{Handoff, InFlight, SessionState};
use crate::link::{Batch, Closing, Frame, Kind, Link, MAX_FRAMES_PER_TICK, OwnedFrame};
use std::collections::{BTreeMap, VecDeque};

/// Shorter than a lease, so that the connections are ready when another node has the zone.
const SILENCE_MS: u64 = 2_000;
/// Two seconds of the most that a player may send.
const MAX_UNANSWERED: usize = 128;

struct Relayed<L> {
    link: L,
    session: SessionState,
    /// The newest frames sent up, until they are answered.
    unanswered: VecDeque<OwnedFrame>,
    frames_sent: u64,
    reported_backlog: usize,
}

pub struct Gateway<L> {
    stream: u64,
    relayed: BTreeMap<ConnectionNumber, Relayed<L>>,
    last_number: ConnectionNumber,
    joins: Vec<(ConnectionNumber, SessionState)>,
    next_up: u64,
    next_down: u64,
    heard_at_ms: u64,
    is_broken: bool,
    closing_links: ClosingLinks<L>,
}

impl<L: Link> Gateway<L> {
    /// `stream` must be new.
    pub fn new(stream: u64, now_ms: u64) -> Self {
        Self {
            stream,
            relayed: BTreeMap::new(),
            last_number: 0,
            joins: Vec::new(),
            next_up: 0,
            next_down: 0,
            heard_at_ms: now_ms,
            is_broken: false,
            closing_links: ClosingLinks::default(),
        }
    }

    pub fn connections(&self) -> usize {
        self.relayed.len()
    }

    /// Then the caller must [`Self::drain`].
    pub fn is_over(&self, now_ms: u64) -> bool {
        self.is_broken || now_ms >= self.heard_at_ms + SILENCE_MS
    }

    pub fn admit(&mut self, Handoff { link, session, .. }: Handoff<L>) {
        self.last_number = self.last_number.wrapping_add(1);
        self.joins.push((self.last_number, session.clone()));
        let unanswered = VecDeque::new();
        let connection = Relayed { link, session, unanswered, frames_sent: 0, reported_backlog: 0 };
        self.relayed.insert(self.last_number, connection);
    }

    /// Reads every link, once a tick.
    pub fn receive(&mut self, now_ms: u64) -> Up {
        let (mut items, mut ended) = (Vec::new(), Vec::new());
        for (&number, connection) in &mut self.relayed {
            if let Err(closing) = connection.read(now_ms, |item| items.push((number, item))) {
                ended.push((number, closing));
            }
        }
        for (number, closing) in ended {
            items.push((number, UpItem::End));
            self.close(number, closing, now_ms);
        }
        self.closing_links.poll(now_ms);
        self.next_up += 1;
        let (joins, items) = (std::mem::take(&mut self.joins), Packed::new(&items));
        Up { stream: self.stream, sequence: self.next_up - 1, joins, items }
    }

    /// Writes to the links, and returns those that go on to another zone.
    pub fn hear(&mut self, down: Down, now_ms: u64) -> Vec<Handoff<L>> {
        let is_next = !self.is_broken && down.sequence == Some(self.next_down);
        let Some(items) = down.items.unpack().filter(|_| is_next) else {
            self.is_broken = true;
            return Vec::new();
        };
        (self.next_down, self.heard_at_ms) = (self.next_down + 1, now_ms);
        for (number, frames_read, item) in items {
            match item {
                DownItem::Write(bytes, lengths) => {
                    if let Some(connection) = self.relayed.get_mut(&number) {
                        connection.write(
                            Batch::new(&bytes, &lengths),
                            down.is_settled.then_some(frames_read),
                        );
                    }
                }
                DownItem::Close(code, reason) => self.close(number, (code, &reason), now_ms),
            }
        }
        let mut handoffs = Vec::new();
        for (number, frames_read, Leaving { mut session, toward }) in down.hand_offs {
            let Some(mut connection) = self.relayed.remove(&number) else { continue };
            connection.forget_frames(frames_read);
            session.in_flight.unread.extend(connection.unanswered);
            handoffs.push(Handoff { link: connection.link, session: *session, toward });
        }
        handoffs
    }

    fn close(&mut self, number: ConnectionNumber, closing: (u16, &str), now_ms: u64) {
        if let Some(connection) = self.relayed.remove(&number) {
            self.closing_links.close(connection.link, closing, now_ms);
        }
    }

    pub fn drain(self) -> (Vec<Handoff<L>>, ClosingLinks<L>) {
        let handoffs = self.relayed.into_values().map(|mut connection| {
            let in_flight = &mut connection.session.in_flight;
            in_flight.unread.extend(connection.unanswered);
            in_flight.keep_repeatable();
            in_flight.unread.drain(..in_flight.unread.len().saturating_sub(MAX_UNANSWERED));
            Handoff { link: connection.link, session: connection.session, toward: None }
        });
        (handoffs.collect(), self.closing_links)
    }
}

/// Asking how long a frame waited costs a system call, and only a `pong` tells.
fn may_be_ping(frame: &Frame<'_>) -> bool {
    const WORD: &[u8] = b"\"ping\"";
    let (Frame::Text(bytes) | Frame::Binary(bytes)) = frame else { return false };
    bytes.windows(WORD.len()).any(|window| window == WORD)
}

impl<L: Link> Relayed<L> {
    fn read(&mut self, now_ms: u64, mut send: impl FnMut(UpItem)) -> Result<(), Closing> {
        let mut has_output = self.link.backlog_bytes() > 0;
        for _ in 0..MAX_FRAMES_PER_TICK {
            let received = self.link.receive(|frame| frame.keep());
            let Some(kept) = received.map_err(|ended| ended.closing())? else { break };
            has_output |= matches!(kept, OwnedFrame::Control);
            let arrived_ms =
                if may_be_ping(&kept.frame()) { self.link.arrived_ms(now_ms) } else { now_ms };
            if self.unanswered.len() == MAX_UNANSWERED {
                self.unanswered.pop_front();
            }
            self.unanswered.push_back(kept.clone());
            self.frames_sent += 1;
            send(UpItem::Frame(kept, now_ms.saturating_sub(arrived_ms)));
        }
        if has_output {
            self.link.send(Batch::default());
        }
        let backlog = self.link.backlog_bytes();
        if std::mem::replace(&mut self.reported_backlog, backlog) != backlog {
            send(UpItem::Backlog(backlog));
        }
        Ok(())
    }

    fn write(&mut self, batch: Batch<'_>, frames_answered: Option<u64>) {
        self.link.send(batch);
        if batch.messages().any(|(kind, _)| kind != Kind::Ping) {
            let session = &mut self.session;
            (session.is_welcomed, session.unrouted_since_ms) = (true, None);
            session.in_flight = InFlight::default();
            frames_answered.into_iter().for_each(|count| self.forget_frames(count));
        }
    }

    /// Of the first `count` that were ever sent.
    fn forget_frames(&mut self, count: u64) {
        let newer = self.frames_sent.saturating_sub(count) as usize;
        self.unanswered.drain(..self.unanswered.len().saturating_sub(newer));
    }
}
