//! What several connections are about to be sent.
//!
//! A system call pushes much out of the processor's caches. So several connections' messages are put
//! together first, and then all are written.

use crate::link::{Batch, Kind};
use truetick_protocol::ServerMessage;
use truetick_protocol::server::{Dialect, parts, write_message};

#[derive(Default)]
pub(crate) struct Writes {
    bytes: Vec<u8>,
    lengths: Vec<(Kind, usize)>,
    /// Where each batch ends in those two.
    ends: Vec<(usize, usize)>,
    /// The binary records of the batch under way, until they are cut into messages.
    pub packet: Vec<u8>,
}

impl Writes {
    /// One protocol message.
    #[inline]
    pub(crate) fn push(&mut self, dialect: Dialect, write: impl FnOnce(&mut Vec<u8>)) {
        if dialect == Dialect::Json {
            let start = self.bytes.len();
            write(&mut self.bytes);
            self.lengths.push((Kind::Text, self.bytes.len() - start));
        } else {
            write(&mut self.packet);
        }
    }

    pub(crate) fn push_message(&mut self, dialect: Dialect, message: &ServerMessage) {
        self.push(dialect, |out| write_message(message, dialect, out));
    }

    pub(crate) fn push_ping(&mut self) {
        self.lengths.push((Kind::Ping, 0));
    }

    /// What follows is for the next connection.
    pub(crate) fn end_batch(&mut self) {
        for (first, rest) in parts(&self.packet) {
            let start = self.bytes.len();
            self.bytes.extend(first);
            self.bytes.extend_from_slice(rest);
            self.lengths.push((Kind::Binary, self.bytes.len() - start));
        }
        self.packet.clear();
        self.ends.push((self.bytes.len(), self.lengths.len()));
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes.len()
    }

    pub(crate) fn batches(&self) -> impl Iterator<Item = Batch<'_>> {
        let starts = std::iter::once(&(0, 0)).chain(&self.ends);
        starts.zip(&self.ends).map(|(start, end)| {
            Batch::new(&self.bytes[start.0..end.0], &self.lengths[start.1..end.1])
        })
    }

    pub(crate) fn clear(&mut self) {
        self.bytes.clear();
        self.lengths.clear();
        self.ends.clear();
    }
}
