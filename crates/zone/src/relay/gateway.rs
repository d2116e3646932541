//! The sockets' end of a stream.

use super::{Down, DownItem, Session, Up, UpItem};
use crate::exit::Exit;
use crate::link::{Batch, Frame, Kept, Kind, Link, MAX_FRAMES_PER_TICK};
use crate::traveller::{Luggage, Passport, Traveller};
use std::collections::{BTreeMap, VecDeque};

/// Shorter than a lease, so that the connections are ready when another node has the zone.
const SILENCE_MS: u64 = 2_000;
/// Two seconds of the most that a player may send.
const MAX_UNANSWERED: usize = 128;

struct Guest<L> {
    link: L,
    passport: Passport,
    /// The newest frames sent up, until they are answered.
    unanswered: VecDeque<Kept>,
    frames_sent: u64,
    reported_backlog: usize,
}

pub struct Gateway<L> {
    stream: u64,
    guests: BTreeMap<Session, Guest<L>>,
    last_session: Session,
    items: Vec<(Session, UpItem)>,
    next_up: u64,
    next_down: u64,
    heard_at_ms: u64,
    is_broken: bool,
    exit: Exit<L>,
}

impl<L: Link> Gateway<L> {
    /// `stream` must be new.
    pub fn new(stream: u64, now_ms: u64) -> Self {
        Self {
            stream,
            guests: BTreeMap::new(),
            last_session: 0,
            items: Vec::new(),
            next_up: 0,
            next_down: 0,
            heard_at_ms: now_ms,
            is_broken: false,
            exit: Exit::default(),
        }
    }

    pub fn connections(&self) -> usize {
        self.guests.len()
    }

    /// Then the caller must [`Self::evacuate`].
    pub fn is_over(&self, now_ms: u64) -> bool {
        self.is_broken || now_ms >= self.heard_at_ms + SILENCE_MS
    }

    pub fn admit(&mut self, Traveller { link, passport, .. }: Traveller<L>) {
        self.last_session = self.last_session.wrapping_add(1);
        self.items.push((self.last_session, UpItem::Join(Box::new(passport.clone()))));
        let unanswered = VecDeque::new();
        let guest = Guest { link, passport, unanswered, frames_sent: 0, reported_backlog: 0 };
        self.guests.insert(self.last_session, guest);
    }

    /// Reads every link, once a tick.
    pub fn receive(&mut self, now_ms: u64) -> Up {
        let mut ended = Vec::new();
        for (&session, guest) in &mut self.guests {
            if let Err(closing) = guest.read(|item| self.items.push((session, item))) {
                ended.push((session, closing));
            }
        }
        for (session, closing) in ended {
            self.items.push((session, UpItem::End));
            self.close(session, closing, now_ms);
        }
        self.exit.poll(now_ms);
        self.next_up += 1;
        let items = std::mem::take(&mut self.items);
        Up { stream: self.stream, sequence: self.next_up - 1, items }
    }

    /// Writes to the links, and returns those that go on to another zone.
    pub fn hear(&mut self, down: Down, now_ms: u64) -> Vec<Traveller<L>> {
        self.is_broken |= down.sequence != Some(self.next_down);
        if self.is_broken {
            return Vec::new();
        }
        (self.next_down, self.heard_at_ms) = (self.next_down + 1, now_ms);
        let mut travellers = Vec::new();
        for (session, frames_read, item) in down.items {
            match item {
                DownItem::Write(bytes, ends) => {
                    let batch = Batch::from_parts(bytes, ends);
                    if let Some((guest, batch)) = self.guests.get_mut(&session).zip(batch) {
                        guest.write(&batch, down.is_settled.then_some(frames_read));
                    }
                }
                DownItem::Close(code, reason) => self.close(session, (code, &reason), now_ms),
                DownItem::Travel(mut passport, toward) => {
                    let Some(mut guest) = self.guests.remove(&session) else { continue };
                    guest.forget_frames(frames_read);
                    passport.luggage.unread.extend(guest.unanswered);
                    travellers.push(Traveller { link: guest.link, passport: *passport, toward });
                }
            }
        }
        travellers
    }

    fn close(&mut self, session: Session, closing: (u16, &str), now_ms: u64) {
        if let Some(guest) = self.guests.remove(&session) {
            self.exit.close(guest.link, closing, now_ms);
        }
    }

    pub fn evacuate(self) -> (Vec<Traveller<L>>, Exit<L>) {
        let travellers = self.guests.into_values().map(|mut guest| {
            let luggage = &mut guest.passport.luggage;
            luggage.unread.extend(guest.unanswered);
            luggage.keep_repeatable();
            luggage.unread.drain(..luggage.unread.len().saturating_sub(MAX_UNANSWERED));
            Traveller { link: guest.link, passport: guest.passport, toward: None }
        });
        (travellers.collect(), self.exit)
    }
}

/// Asking how long a frame waited costs a system call, and only a `pong` tells.
fn may_be_ping(frame: &Frame<'_>) -> bool {
    const WORD: &[u8] = b"\"ping\"";
    let (Frame::Text(bytes) | Frame::Binary(bytes)) = frame else { return false };
    bytes.windows(WORD.len()).any(|window| window == WORD)
}

impl<L: Link> Guest<L> {
    fn read(&mut self, mut send: impl FnMut(UpItem)) -> Result<(), (u16, &'static str)> {
        let mut has_output = self.link.backlog_bytes() > 0;
        for _ in 0..MAX_FRAMES_PER_TICK {
            let received = self.link.receive(|frame| frame.keep());
            let Some(kept) = received.map_err(|ended| ended.closing())? else { break };
            has_output |= matches!(kept, Kept::Control);
            let waited_ms = if may_be_ping(&kept.frame()) { self.link.waited_ms() } else { 0 };
            if self.unanswered.len() == MAX_UNANSWERED {
                self.unanswered.pop_front();
            }
            self.unanswered.push_back(kept.clone());
            self.frames_sent += 1;
            send(UpItem::Frame(kept, waited_ms));
        }
        if has_output {
            self.link.send(&Batch::default());
        }
        let backlog = self.link.backlog_bytes();
        if std::mem::replace(&mut self.reported_backlog, backlog) != backlog {
            send(UpItem::Backlog(backlog));
        }
        Ok(())
    }

    fn write(&mut self, batch: &Batch, frames_answered: Option<u64>) {
        self.link.send(batch);
        if batch.messages().any(|(kind, _)| kind != Kind::Ping) {
            let passport = &mut self.passport;
            (passport.is_welcomed, passport.astray_since_ms) = (true, None);
            passport.luggage = Luggage::default();
            frames_answered.into_iter().for_each(|count| self.forget_frames(count));
        }
    }

    /// Of the first `count` that were ever sent.
    fn forget_frames(&mut self, count: u64) {
        let newer = self.frames_sent.saturating_sub(count) as usize;
        self.unanswered.drain(..self.unanswered.len().saturating_sub(newer));
    }
}
