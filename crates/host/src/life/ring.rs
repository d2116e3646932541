//! Deltas of the last minute, numbered. A spectator's only state is the number that it wants next.

use bytes::Bytes;
use std::collections::VecDeque;
use tokio::sync::watch;
use truetick_sim::TENTHS_IN_SECOND;

const KEPT_TENTHS: u32 = 60 * TENTHS_IN_SECOND;
const MAX_BYTES: usize = 256 << 20;

pub(super) type Frame = Bytes;

#[derive(Default)]
pub(super) struct Deltas {
    first: u64,
    /// The first number since the stream last broke off.
    origin: u64,
    frames: VecDeque<Frame>,
    bytes: usize,
}

/// The delta that was asked for is no longer kept.
#[derive(Debug, PartialEq)]
pub(super) struct TooOld;

impl Deltas {
    /// `None` until it has been published.
    pub(super) fn get(&self, number: u64) -> Result<Option<Frame>, TooOld> {
        Ok(self.frames.get(number.checked_sub(self.first).ok_or(TooOld)? as usize).cloned())
    }

    /// Whether the stream has started over since this delta was due.
    pub(super) fn broke_off_after(&self, number: u64) -> bool {
        number < self.origin
    }

    fn forget_while(&mut self, has_too_many: impl Fn(&Self) -> bool) {
        while has_too_many(self)
            && let Some(oldest) = self.frames.pop_front()
        {
            self.bytes -= oldest.len();
            self.first += 1;
        }
    }

    fn end(&self) -> u64 {
        self.first + self.frames.len() as u64
    }
}

pub(super) struct Ring {
    deltas: watch::Sender<Deltas>,
    capacity: usize,
}

impl Ring {
    pub(super) fn new(interval_tenths: u32) -> Self {
        Self {
            deltas: watch::Sender::default(),
            capacity: KEPT_TENTHS.div_ceil(interval_tenths) as usize,
        }
    }

    pub(super) fn watch(&self) -> watch::Receiver<Deltas> {
        self.deltas.subscribe()
    }

    /// The number that the next delta will have.
    pub(super) fn end(&self) -> u64 {
        self.deltas.borrow().end()
    }

    pub(super) fn push(&self, frame: Frame) {
        self.deltas.send_modify(|deltas| {
            deltas.bytes += frame.len();
            deltas.frames.push_back(frame);
            deltas.forget_while(|it| it.frames.len() > self.capacity || it.bytes > MAX_BYTES);
        });
    }

    pub(super) fn forget_before(&self, number: u64) {
        self.deltas.send_if_modified(|deltas| {
            deltas.forget_while(|it| it.first < number);
            // Nobody waits for that.
            false
        });
    }

    /// For a ring that copies another node's.
    pub(super) fn begin_at(&self, first: u64) {
        self.deltas
            .send_modify(|deltas| *deltas = Deltas { first, origin: first, ..Deltas::default() });
    }

    /// Skips a number, so that every spectator finds a gap.
    pub(super) fn break_off(&self) {
        self.deltas.send_modify(|deltas| {
            let origin = deltas.end() + 1;
            *deltas = Deltas { first: origin, origin, ..Deltas::default() }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_minute_of_deltas_is_kept_and_no_more() {
        let ring = Ring::new(5);
        (0..=120u8).for_each(|number| ring.push(vec![number].into()));
        let deltas = ring.watch();
        assert_eq!(deltas.borrow().get(0), Err(TooOld));
        assert_eq!(deltas.borrow().get(1), Ok(Some(vec![1].into())));
        assert_eq!(deltas.borrow().get(120), Ok(Some(vec![120].into())));
        assert_eq!(deltas.borrow().get(121), Ok(None));
        ring.break_off();
        assert_eq!(deltas.borrow().get(121), Err(TooOld));
    }
}
