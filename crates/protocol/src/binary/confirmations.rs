//! Confirmations and stamps, written and read.

use crate::confirmation::{Confirmation, ServerTruth};
use crate::dialect::Dialect;
use crate::encoding::{DecodeError, Put, Reader};
use crate::numbers::confirmation_flag::{COOLDOWN, EARLIER_TICK, REFUSED, UNSTAMPED};
use crate::numbers::flag;

pub(super) fn write_stamp(out: &mut Vec<u8>, truth: &ServerTruth) {
    out.varint(truth.logical_index);
    out.varint(truth.received_order.into());
    out.hash(truth.canonical_intent_hash);
}

pub(super) fn read_truth(
    block: &mut Reader<'_>,
    tick_id: u64,
    is_stamped: bool,
) -> Result<ServerTruth, DecodeError> {
    if !is_stamped {
        return Ok(ServerTruth { tick_id, ..ServerTruth::default() });
    }
    let (logical_index, received_order) = (block.varint()?, block.varint()?);
    Ok(ServerTruth { tick_id, logical_index, received_order, canonical_intent_hash: block.hash()? })
}

pub(crate) fn write_confirmations(
    out: &mut Vec<u8>,
    all: &[Confirmation],
    tick: u64,
    dialect: Dialect,
) {
    for Confirmation { client_intent_id, server_truth, reason, cooldown_remaining_ticks, .. } in all
    {
        let is_earlier = server_truth.tick_id != tick;
        out.block(|out| {
            out.push(
                flag(reason.is_some(), REFUSED)
                    | flag(cooldown_remaining_ticks.is_some(), COOLDOWN)
                    | flag(is_earlier, EARLIER_TICK)
                    | flag(dialect == Dialect::Lean, UNSTAMPED),
            );
            match dialect {
                Dialect::BinaryV1 => out.text(client_intent_id),
                _ => out.literal(client_intent_id),
            }
            if is_earlier {
                out.varint(server_truth.tick_id);
            }
            if dialect != Dialect::Lean {
                write_stamp(out, server_truth);
            }
            reason.iter().for_each(|reason| out.text(reason));
            cooldown_remaining_ticks.iter().for_each(|&ticks| out.varint(ticks.into()));
        });
    }
}

pub(super) fn read_confirmations(
    mut list: Reader<'_>,
    tick: u64,
) -> Result<Vec<Confirmation>, DecodeError> {
    let mut confirmations = Vec::new();
    while list.has_more() {
        let mut block = list.block()?;
        let (flags, client_intent_id) = (block.byte()?, block.text()?);
        let has = |flag| flags & flag != 0;
        let tick = if has(EARLIER_TICK) { block.varint()? } else { tick };
        confirmations.push(Confirmation {
            client_intent_id,
            server_truth: read_truth(&mut block, tick, !has(UNSTAMPED))?,
            success: !has(REFUSED),
            reason: has(REFUSED).then(|| block.text()).transpose()?,
            cooldown_remaining_ticks: has(COOLDOWN).then(|| block.varint()).transpose()?,
        });
    }
    Ok(confirmations)
}
