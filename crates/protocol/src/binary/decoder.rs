//! Turns the server's binary messages into the same values that JSON would have carried.

use super::confirmations::read_confirmations;
use super::events::read_event;
use super::list_v1::ListV1;
use super::list_v2::ListV2;
use crate::encoding::{DecodeError, Reader};
use crate::entity::{Entity, Group};
use crate::numbers::{part, record, section, tick_flag};
use crate::server_message::*;
use crate::values::Hash;

const MAX_PACKET_BYTES: usize = 64 << 20;

/// Reads every version. The codec is stateful: use one decoder for one connection, and give it
/// every message in order.
#[derive(Debug, Default)]
pub struct BinaryDecoder {
    packet: Vec<u8>,
    tick: u64,
    hash: Hash,
    list_v1: ListV1,
    list_v2: ListV2,
}

/// What [`BinaryDecoder::count`] has found.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub snapshots: u64,
    /// In version 2: of the moves, the details, the confirmations and the sections.
    pub block_bytes: [u64; 4],
    /// Of all messages but snapshots.
    pub event_bytes: u64,
}

/// What follows the hashes of a snapshot of version 2: its moves, details, confirmations and sections.
fn blocks<'a>(flags: u8, from: &mut Reader<'a>) -> Result<[Reader<'a>; 4], DecodeError> {
    use tick_flag::*;
    let mut next = |flag| if flags & flag == 0 { Ok(Reader::default()) } else { from.block() };
    Ok([next(MOVES)?, next(DETAILS)?, next(CONFIRMATIONS)?, next(SECTIONS)?])
}

impl BinaryDecoder {
    /// Gives nothing until the last part of a packet has come.
    #[inline] // As `ServerMessage::from_json` is, and likewise all that leads to a JSON reader.
    pub fn decode(&mut self, message: &[u8]) -> Result<Vec<ServerMessage>, DecodeError> {
        let Some(packet) = self.gather(message)? else { return Ok(Vec::new()) };
        let (mut reader, mut messages) = (Reader(&packet), Vec::new());
        while reader.has_more() {
            let snapshot = |snapshot| Some(ServerMessage::Snapshot(Box::new(snapshot)));
            messages.extend(match reader.byte()? {
                flags @ tick_flag::TICK.. => snapshot(self.snapshot_v2(flags, &mut reader)?),
                record::SNAPSHOT_V1 => snapshot(self.snapshot_v1(reader.block()?)?),
                record::JSON => Some(ServerMessage::from_json(reader.block()?.0)?),
                number => read_event(number, reader.block()?, self.tick)?
                    .map(|payload| ServerMessage::Event { tick_id: self.tick, payload }),
            });
        }
        Ok(messages)
    }

    /// For load tests, in place of [`decode`](Self::decode), at a fraction of its cost.
    #[doc(hidden)]
    pub fn count(&mut self, message: &[u8], tally: &mut Tally) -> Result<(), DecodeError> {
        let Some(packet) = self.gather(message)? else { return Ok(()) };
        let mut reader = Reader(&packet);
        while reader.has_more() {
            let (before, kind) = (reader.0.len(), reader.byte()?);
            if kind >= tick_flag::TICK {
                self.head(kind, &mut reader)?;
                let sizes = blocks(kind, &mut reader)?.map(|it| it.0.len() as u64);
                tally.block_bytes.iter_mut().zip(sizes).for_each(|(sum, size)| *sum += size);
            } else {
                reader.block()?;
            }
            match kind {
                record::SNAPSHOT_V1 | tick_flag::TICK.. => tally.snapshots += 1,
                _ => tally.event_bytes += (before - reader.0.len()) as u64,
            }
        }
        Ok(())
    }

    /// The packet, once it is whole.
    fn gather(&mut self, message: &[u8]) -> Result<Option<Vec<u8>>, DecodeError> {
        let (&first, part) = message.split_first().ok_or("it is empty")?;
        let is_whole = first >= tick_flag::TICK;
        if self.packet.len() + part.len() > MAX_PACKET_BYTES {
            return Err("the packet is too large".into());
        }
        self.packet.extend_from_slice(if is_whole { message } else { part });
        Ok((is_whole || first == part::LAST).then(|| std::mem::take(&mut self.packet)))
    }

    /// A snapshot with an empty delta.
    fn head(&mut self, flags: u8, from: &mut Reader<'_>) -> Result<Snapshot, DecodeError> {
        let hash_bytes = if flags & tick_flag::WHOLE_HASHES == 0 { 4 } else { 8 };
        let (state_hash, mut zone_id, mut content_hash) = (from.hash_of(hash_bytes)?, None, None);
        if flags & tick_flag::FULL != 0 {
            (self.tick, self.hash) = (from.varint()?, from.hash_of(hash_bytes)?);
            (content_hash, zone_id) = (Some(from.hash()?), Some(from.text()?));
            (self.list_v1, self.list_v2) = Default::default();
        }
        let (previous_tick_id, previous_state_hash) = (self.tick, self.hash);
        (self.tick, self.hash) = (self.tick + 1, state_hash);
        Ok(Snapshot {
            tick_id: self.tick,
            previous_tick_id,
            state_hash,
            previous_state_hash,
            zone_id,
            content_hash,
            tick_rate: None,
            view_hash: (flags & tick_flag::VIEW_HASH != 0).then(|| from.hash()).transpose()?,
            payload: SnapshotPayload::Delta(DeltaPayload::default()),
        })
    }

    #[inline]
    fn snapshot_v1(&mut self, mut body: Reader<'_>) -> Result<Snapshot, DecodeError> {
        let head = self.head(body.byte()? | tick_flag::WHOLE_HASHES, &mut body)?;
        self.complete(head, DeltaPayload::default(), body)
    }

    #[inline]
    fn snapshot_v2(&mut self, flags: u8, from: &mut Reader<'_>) -> Result<Snapshot, DecodeError> {
        let head = self.head(flags, from)?;
        let [moves, details, confirmations, sections] = blocks(flags, from)?;
        let confirmations = read_confirmations(confirmations, self.tick)?;
        let mut changes = DeltaPayload { confirmations, ..Default::default() };
        self.list_v2.read(moves, details, &mut changes.delta)?;
        self.complete(head, changes, sections)
    }

    #[inline]
    fn complete(
        &mut self,
        mut snapshot: Snapshot,
        mut changes: DeltaPayload,
        mut sections: Reader<'_>,
    ) -> Result<Snapshot, DecodeError> {
        while sections.has_more() {
            let (tag, mut block) = (sections.byte()?, sections.block()?);
            match tag {
                section::OWN => changes.delta.own = Some(serde_json::from_slice(block.0)?),
                section::WORLD => changes.delta.world = Some(serde_json::from_slice(block.0)?),
                section::TICK_RATE => snapshot.tick_rate = Some(block.varint()?),
                section::POSITIONS => changes.positions = Some(self.list_v2.positions(block)?),
                section::POSITIONS_V1 => changes.positions = Some(self.list_v1.positions(block)?),
                section::ENTITIES_V1 => self.list_v1.read(block, &mut changes.delta)?,
                section::CONFIRMATIONS_V1 => {
                    changes.confirmations = read_confirmations(block, self.tick)?;
                }
                _ => {}
            }
        }
        changes.previous_tick_id = snapshot.previous_tick_id;
        changes.previous_state_hash = snapshot.previous_state_hash;
        snapshot.payload = match snapshot.zone_id {
            Some(_) => SnapshotPayload::Full(self.whole(changes)),
            None => SnapshotPayload::Delta(changes),
        };
        Ok(snapshot)
    }

    /// A full snapshot is written as a delta from nothing.
    fn whole(&self, DeltaPayload { delta, confirmations, .. }: DeltaPayload) -> FullPayload {
        let mut full = FullPayload {
            world: delta.world.unwrap_or_default(),
            confirmations,
            ..Default::default()
        };
        full.own.apply(&delta.own.unwrap_or_default());
        for id in self.list_v1.ids().chain(self.list_v2.ids()) {
            let (patches, list) = match Group::of(id) {
                Group::Players => (&delta.players, &mut full.players),
                Group::Npcs => (&delta.npcs, &mut full.npcs),
                Group::Objects => (&delta.objects, &mut full.objects),
            };
            let mut entity = Entity::default();
            patches.get(id).iter().for_each(|patch| entity.apply(patch));
            list.push(entity);
        }
        full
    }
}
