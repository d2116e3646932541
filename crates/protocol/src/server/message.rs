//! Messages other than snapshots, and the packets that carry binary ones.

use super::json_pieces::write_json;
use crate::binary::write_event;
use crate::dialect::Dialect;
use crate::encoding::Put;
use crate::numbers::{part, record, tick_flag};
use crate::server_message::ServerMessage;

/// Well under the 64 KiB that some engines buffer, so that several parts fit there at once.
const MAX_PART_BYTES: usize = 16 * 1024 - 1;

/// Appends any message but a snapshot: a text message's bytes, or a packet's record.
pub fn write_message(message: &ServerMessage, dialect: Dialect, out: &mut Vec<u8>) {
    match message {
        _ if dialect == Dialect::Json => write_json(out, message),
        ServerMessage::Event { payload, .. } if write_event(payload, dialect, out) => {}
        _ => out.tagged(record::JSON, |out| write_json(out, message)),
    }
}

/// A packet as WebSocket messages: each is some of the packet, after a first byte if it needs one.
pub fn parts(packet: &[u8]) -> impl Iterator<Item = (Option<u8>, &[u8])> {
    let count = packet.len().div_ceil(MAX_PART_BYTES);
    packet.chunks(MAX_PART_BYTES).enumerate().map(move |(index, bytes)| {
        let first_byte = if index + 1 == count { part::LAST } else { part::MORE };
        ((count > 1 || bytes[0] < tick_flag::TICK).then_some(first_byte), bytes)
    })
}
