//! Checkpoints, offline characters, and what waits in queues.

use super::blob::{pack_sealed, unpack, unseal};
use super::upgrade::Kind;
use crate::error::{Error, Result};
use crate::rows::{Checkpoint, CheckpointInfo};
use std::sync::Arc;
use truetick_sim::content::Content;
use truetick_sim::{Character, EntityId, Head, Message, RULES_VERSION, Saved, Value};

pub(crate) fn encode_character(character: &Character) -> Vec<u8> {
    pack_sealed(character)
}

pub fn decode_character(id: EntityId, bytes: &[u8]) -> Result<Character> {
    unpack(Kind::Character, &unseal(bytes, id)?, id)
}

/// Slow for a large world, so it belongs on another thread than the tick's.
#[inline] // So that it is compiled in its caller's crate, which is optimised further.
pub fn encode_checkpoint(
    saved: &Saved,
    epoch: u64,
    content: &Arc<Content>,
    saved_at: u64,
) -> Result<Checkpoint> {
    let Head { zone_number: zone, tick, chain, .. } = saved.head;
    if !saved.hash_agrees() {
        let how =
            "the world's running hash is not that of its entities, which is a bug in truetick";
        return Err(Error::Mismatch { tick, how: how.into() });
    }
    Ok(Checkpoint {
        info: CheckpointInfo {
            zone,
            tick,
            chain,
            rules: RULES_VERSION,
            content_hash: content.hash,
            saved_at,
        },
        epoch,
        state: pack_sealed(saved),
        content: content.clone(),
    })
}

pub(crate) fn decode_state(bytes: &[u8], what: &str) -> Result<Saved> {
    unpack(Kind::Checkpoint, &unseal(bytes, what)?, what)
}

pub(crate) fn encode_message(message: &Message) -> Vec<u8> {
    pack_sealed(message)
}

pub(crate) fn decode_message(number: u64, bytes: &[u8]) -> Result<Message> {
    let what = format_args!("message {number}");
    unpack(Kind::Message, &unseal(bytes, what)?, what)
}

pub(crate) fn encode_value(value: &Value) -> Vec<u8> {
    pack_sealed(value)
}

pub(crate) fn decode_value(bytes: &[u8], what: &str) -> Result<Value> {
    unpack(Kind::Value, &unseal(bytes, what)?, what)
}
