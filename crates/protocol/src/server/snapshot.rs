//! What the codecs' snapshot writers have in common.

use super::json_pieces::write_json;
use super::looks::Introduced;
use super::shown::{Shown, Update};
use crate::confirmation::Confirmation;
use crate::dialect::Dialect;
use crate::encoding::{Bits, Put};
use crate::entity::Group;
use crate::numbers::{flag, section, tick_flag};
use crate::own::{Own, Surroundings};
use crate::values::{Hash, SyncMode};
use crate::view_hash;

/// What all of one tick's snapshots say alike.
#[derive(Debug, Default)]
pub struct TickHead {
    pub tick: u64,
    pub hash: Hash,
    pub previous_hash: Hash,
    pub zone_id: String,
    pub content_hash: Hash,
    /// `None` in a world that has no rate but ten.
    pub tick_rate: Option<u32>,
    /// From `"type"` to `"previousStateHash"`, and the last two of those alone.
    pub(super) json: (String, String),
}

impl TickHead {
    pub fn new(
        tick: u64,
        hash: Hash,
        previous_hash: Hash,
        zone_id: String,
        content_hash: Hash,
    ) -> Self {
        let before = tick.saturating_sub(1);
        let previous =
            format!(r#""previousTickId":{before},"previousStateHash":"{previous_hash}""#);
        let top = format!(r#"{{"type":"snapshot","tickId":{tick},"stateHash":"{hash}",{previous}"#);
        Self {
            tick,
            hash,
            previous_hash,
            zone_id,
            content_hash,
            tick_rate: None,
            json: (top, previous),
        }
    }
}

/// All of a viewer's snapshot but its entities.
pub struct Envelope<'a> {
    pub dialect: Dialect,
    pub head: &'a TickHead,
    pub view_hash: Option<Hash>,
    pub world: Option<&'a Surroundings>,
    /// JSON of the whole `self`, or of its patch.
    pub own: Option<&'a [u8]>,
    pub confirmations: &'a [Confirmation],
}

/// Builds one viewer's snapshot. After `begin` come the entities of its list that changed or left,
/// in order, each with how many before it did neither. Then come those that enter; and then, to
/// reconcile, every walker's place.
pub trait SnapshotWriter {
    /// Once for all viewers of a mode. `None` when they would see no change.
    fn write_change(
        entity: &Shown,
        update: &Update,
        sync: SyncMode,
        out: &mut Vec<u8>,
    ) -> Option<Bits>;

    fn begin(&mut self, is_full: bool);
    /// With what [`Self::write_change`] gave.
    fn changed(&mut self, unchanged: usize, group: Group, bits: Bits, bytes: &[u8]);
    fn left<'a>(&mut self, unchanged: usize, entity: impl FnOnce() -> &'a Shown);
    fn entered(&mut self, entity: &Shown, sync: SyncMode, introduced: &mut Introduced);
    fn placed(&mut self, entity: &Shown);
    fn finish(&mut self, envelope: &Envelope<'_>, out: &mut Vec<u8>);
}

impl Envelope<'_> {
    /// Of a binary snapshot: the flags that both versions have.
    pub(super) fn flags(&self, is_full: bool) -> u8 {
        flag(is_full, tick_flag::FULL) | flag(self.view_hash.is_some(), tick_flag::VIEW_HASH)
    }

    /// What follows those flags.
    pub(super) fn write_hashes(&self, is_full: bool, out: &mut Vec<u8>) {
        let state_hash = |out: &mut Vec<u8>, hash: Hash| match self.dialect {
            Dialect::Lean => out.extend_from_slice(&hash.0.to_le_bytes()[..4]),
            _ => out.hash(hash),
        };
        state_hash(out, self.head.hash);
        if is_full {
            out.varint(self.head.tick - 1);
            state_hash(out, self.head.previous_hash);
            out.hash(self.head.content_hash);
            out.text(&self.head.zone_id);
        }
        self.view_hash.iter().for_each(|&hash| out.hash(hash));
    }

    /// Those that both versions have.
    pub(super) fn write_sections(&self, is_full: bool, out: &mut Vec<u8>) {
        write_section(out, section::OWN, self.own.unwrap_or_default());
        if let Some(rate) = self.head.tick_rate.filter(|_| is_full) {
            out.tagged(section::TICK_RATE, |out| out.varint(rate.into()));
        }
        if let Some(world) = self.world {
            out.tagged(section::WORLD, |out| write_json(out, world));
        }
    }
}

/// Unless it would be empty.
pub(super) fn write_section(out: &mut Vec<u8>, tag: u8, bytes: &[u8]) {
    if !bytes.is_empty() {
        out.tagged(tag, |out| out.extend_from_slice(bytes));
    }
}

/// The part of a view hash that is not its entities'.
pub fn private_view_hash(own: &Own, world: &Surroundings) -> u64 {
    view_hash::of_own(own).wrapping_add(view_hash::of_world(world))
}
