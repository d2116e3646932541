//! Cuts a message into parts that NATS takes, and puts them together again.
//!
//! A part is a version byte, the sender (8 bytes), the message's number (4), the part's index (2) and
//! the count of parts (2), little-endian, and then its share of the message's MessagePack.

use std::borrow::Cow;
use std::collections::BTreeMap;
use truetick_store::NodeId;

/// Rises when an older node could misread a message. Nodes of other versions ignore each other.
const VERSION: u8 = 2;
/// NATS takes 1 MiB by default.
const PART_BYTES: usize = 512 << 10;
const HEADER_BYTES: usize = 17;
/// Senders that died in the middle of a message.
const MAX_UNFINISHED: usize = 64;

pub(crate) fn cut(from: NodeId, number: u32, message: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let count = message.len().div_ceil(PART_BYTES) as u16;
    (0_u16..).zip(message.chunks(PART_BYTES)).map(move |(index, bytes)| {
        let (from, number) = (from.to_le_bytes(), number.to_le_bytes());
        [&[VERSION][..], &from, &number, &index.to_le_bytes(), &count.to_le_bytes(), bytes].concat()
    })
}

/// For each sender: the message's number, the next index, and the bytes so far.
#[derive(Default)]
pub(crate) struct Joiner(BTreeMap<NodeId, (u32, u16, Vec<u8>)>);

impl Joiner {
    /// A message that lacks a part is lost whole.
    pub(crate) fn take<'a>(&mut self, part: &'a [u8]) -> Option<(NodeId, Cow<'a, [u8]>)> {
        let (&[VERSION, ref header @ ..], bytes) = part.split_first_chunk::<HEADER_BYTES>()? else {
            return None;
        };
        let from = u64::from_le_bytes(*header.first_chunk()?);
        let number = u32::from_le_bytes(*header[8..].first_chunk()?);
        let [index, count] = [12, 14].map(|at| u16::from_le_bytes([header[at], header[at + 1]]));
        if count == 1 {
            return Some((from, bytes.into()));
        }
        let begun = self.0.remove(&from).filter(|it| (it.0, it.1) == (number, index));
        let mut message = begun.map(|it| it.2).or((index == 0).then(Vec::new))?;
        message.extend_from_slice(bytes);
        let next = index.checked_add(1)?;
        if next == count {
            return Some((from, message.into()));
        }
        if self.0.len() == MAX_UNFINISHED {
            self.0.pop_first();
        }
        self.0.insert(from, (number, next, message));
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_message_arrives_whole_or_not_at_all() {
        let bytes: Vec<_> = (0..3 * PART_BYTES).map(|it| (it % 251) as u8).collect();
        let mut joiner = Joiner::default();
        let lossy = cut(5, 1, &bytes).enumerate().filter(|(index, _)| *index != 1);
        assert_eq!(lossy.filter(|(_, part)| joiner.take(part).is_some()).count(), 0);

        let parts: Vec<_> = cut(5, 2, &bytes).collect();
        assert!(parts.iter().all(|part| part.len() < 1 << 20));
        let messages: Vec<_> = parts.iter().filter_map(|part| joiner.take(part)).collect();
        assert!(messages == [(5, Cow::from(&bytes))]);
    }
}
