//! How a viewer wants its snapshots, and one tick's changes encoded in that way.

use crate::grid::Slot;
use truetick_protocol::SyncMode;
use truetick_protocol::server::{
    Bits, Dialect, JsonWriter, Shown, SnapshotWriter, Update, V1Writer, V2Writer,
};
use truetick_sim::prefetch;

pub(crate) const FORMATS: usize = 2 * Dialect::ALL.len();

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Format {
    pub dialect: Dialect,
    pub sync: SyncMode,
}

impl Format {
    pub(crate) fn index(self) -> usize {
        self.dialect as usize * 2 + self.sync as usize
    }

    pub(crate) fn bit(self) -> u8 {
        1 << self.index()
    }

    /// A lean client has them as orders, and would learn nothing from the events.
    pub(crate) fn relays_moves(self) -> bool {
        self.sync == SyncMode::Relay && self.dialect != Dialect::Lean
    }
}

#[derive(Default)]
pub(crate) struct EncodedChanges {
    bytes: Vec<u8>,
    /// By slot: bits, and a range of the bytes. Those of earlier ticks are left to go stale.
    pieces: Vec<(Bits, u32, u32)>,
}

impl EncodedChanges {
    pub(crate) fn begin_tick(&mut self) {
        self.bytes.clear();
    }

    /// Returns whether viewers of that format see a change.
    pub(crate) fn add(
        &mut self,
        format: Format,
        slot: Slot,
        shown: &Shown,
        update: &Update,
    ) -> bool {
        let (start, out) = (self.bytes.len() as u32, &mut self.bytes);
        let bits = match format.dialect {
            Dialect::Json => JsonWriter::write_change(shown, update, format.sync, out),
            Dialect::BinaryV1 => V1Writer::write_change(shown, update, format.sync, out),
            Dialect::BinaryV2 | Dialect::Lean => {
                V2Writer::write_change(shown, update, format.sync, out)
            }
        };
        let Some(bits) = bits else { return false };
        if self.pieces.len() <= slot as usize {
            self.pieces.resize(slot as usize + 1, Default::default());
        }
        self.pieces[slot as usize] = (bits, start, self.bytes.len() as u32);
        true
    }

    #[inline]
    pub(crate) fn prefetch(&self, slot: Slot) {
        self.pieces.get(slot as usize).into_iter().for_each(|piece| prefetch(&piece.0));
    }

    /// Only of one that was added in this tick.
    #[inline]
    pub(crate) fn get(&self, slot: Slot) -> (Bits, &[u8]) {
        let (bits, start, end) = self.pieces[slot as usize];
        (bits, &self.bytes[start as usize..end as usize])
    }
}
