//! What a zone needs of the world outside: connections, and threads to serve them on.

use crate::typed::tidy;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use truetick_protocol::{ClientMessage, Fault, close};

/// What a flooder sends beyond this waits in its own socket.
pub(crate) const MAX_FRAMES_PER_TICK: usize = 512;

/// A close code and its reason.
pub type Closing = (u16, &'static str);

pub(crate) const FLOODING: Closing = (close::FLOODING, "far over a rate limit");

pub enum Frame<'a> {
    Text(&'a [u8]),
    Binary(&'a [u8]),
    /// A WebSocket ping or pong. The link has answered it, if it wanted an answer.
    Control,
}

impl Frame<'_> {
    pub(crate) fn decode(&self) -> Option<Result<ClientMessage, Fault>> {
        match self {
            Self::Text(text) => Some(ClientMessage::from_json(text).and_then(tidy)),
            Self::Binary(bytes) => Some(ClientMessage::from_binary(bytes).and_then(tidy)),
            Self::Control => None,
        }
    }

    pub(crate) fn keep(&self) -> OwnedFrame {
        match *self {
            Self::Text(text) => OwnedFrame::Text(ByteBuf::from(text)),
            Self::Binary(bytes) => OwnedFrame::Binary(ByteBuf::from(bytes)),
            Self::Control => OwnedFrame::Control,
        }
    }
}

/// A [`Frame`] that owns its bytes.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum OwnedFrame {
    Text(ByteBuf),
    Binary(ByteBuf),
    Control,
}

impl OwnedFrame {
    pub(crate) fn frame(&self) -> Frame<'_> {
        match self {
            Self::Text(text) => Frame::Text(text),
            Self::Binary(bytes) => Frame::Binary(bytes),
            Self::Control => Frame::Control,
        }
    }
}

/// Nothing more will come over a link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ended {
    /// The peer closed it, or it broke.
    Gone,
    /// The peer did what deserves this close code.
    Violation(u16, &'static str),
}

impl Ended {
    pub fn closing(self) -> Closing {
        const NORMAL: u16 = 1000;
        match self {
            Self::Gone => (NORMAL, ""),
            Self::Violation(code, reason) => (code, reason),
        }
    }
}

/// One client's connection. No method blocks.
pub trait Link: Send {
    /// The next frame that has arrived. `None` ends this tick's reading.
    fn receive<T>(&mut self, read: impl FnOnce(Frame<'_>) -> T) -> Result<Option<T>, Ended>;

    /// The latest that the last frame can have arrived. That may be after `now_ms`, which was read
    /// before the round began.
    fn arrived_ms(&self, now_ms: u64) -> u64;

    /// Writes the backlog and then the batch, at once. What the peer does not take is the new backlog.
    fn send(&mut self, batch: Batch<'_>);

    fn backlog_bytes(&self) -> usize;

    fn close(&mut self, code: u16, reason: &str);

    /// Goes on with closing. True once the link can be dropped without losing the close code.
    fn poll_closed(&mut self) -> bool;
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Text,
    Binary,
    Ping,
}

/// The WebSocket messages of one write.
#[derive(Clone, Copy, Default)]
pub struct Batch<'a> {
    bytes: &'a [u8],
    lengths: &'a [(Kind, usize)],
}

impl<'a> Batch<'a> {
    /// The messages lie one after another in `bytes`.
    pub fn new(bytes: &'a [u8], lengths: &'a [(Kind, usize)]) -> Self {
        Self { bytes, lengths }
    }

    /// They end early at one whose bytes are missing.
    pub fn messages(&self) -> impl Iterator<Item = (Kind, &'a [u8])> {
        let mut rest = self.bytes;
        self.lengths
            .iter()
            .map_while(move |&(kind, length)| Some((kind, rest.split_off(..length)?)))
    }

    pub(crate) fn to_parts(self) -> (ByteBuf, Vec<(Kind, usize)>) {
        (ByteBuf::from(self.bytes), self.lengths.to_vec())
    }
}

/// Runs the same work on each shard of a zone's connections.
pub trait Threads {
    fn count(&self) -> usize;

    fn each<T: Send>(&self, shards: &mut [T], work: impl Fn(&mut T) + Sync);
}

pub struct OneThread;

impl Threads for OneThread {
    fn count(&self) -> usize {
        1
    }

    fn each<T: Send>(&self, shards: &mut [T], work: impl Fn(&mut T) + Sync) {
        shards.iter_mut().for_each(work);
    }
}
