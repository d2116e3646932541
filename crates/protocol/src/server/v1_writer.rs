//! Splices a binary snapshot of version 1.

use super::looks::Introduced;
use super::shown::{News, Shown, Update};
use super::snapshot::{Envelope, SnapshotWriter, write_section};
use crate::binary::write_confirmations;
use crate::encoding::{Bits, Put, write_field};
use crate::entity::Group;
use crate::numbers::pose_field::{DIRECTION, FRACTION, ORDER};
use crate::numbers::{op_v1 as op, record, section};
use crate::values::SyncMode;

#[derive(Default)]
pub struct V1Writer {
    is_full: bool,
    ops: Vec<u8>,
    positions: Vec<u8>,
}

fn within([dx, dy]: [i32; 2], reach: i32) -> Option<i32> {
    let fits = dx.abs() <= reach && dy.abs() <= reach;
    fits.then(|| (dy + reach) * (2 * reach + 1) + dx + reach)
}

fn write_move(entity: &Shown, update: &Update, out: &mut Vec<u8>) {
    let (step, before) = update.steps_v1;
    let change = step.map(|[dx, dy]| [dx - before[0], dy - before[1]]);
    if let Some(nudge) = change.and_then(|change| within(change, op::NUDGE_REACH)) {
        out.push(nudge as u8);
    } else if let Some(code) = step.and_then(|step| within(step, op::STEP_REACH)) {
        out.extend_from_slice(&[op::STEP + (code >> 8) as u8, code as u8]);
    } else {
        out.push(op::JUMP);
        out.position(entity.pose.position);
    }
}

impl V1Writer {
    #[inline]
    fn skip(&mut self, count: usize) {
        match count {
            0 => {}
            1 => self.ops.push(op::NEXT),
            _ => {
                self.ops.push(op::SKIP);
                self.ops.varint(count as u64);
            }
        }
    }
}

impl SnapshotWriter for V1Writer {
    fn write_change(
        entity: &Shown,
        update: &Update,
        sync: SyncMode,
        out: &mut Vec<u8>,
    ) -> Option<Bits> {
        let News { has_moved, has_turned, has_new_order, fraction } = entity.news(update, sync);
        if has_turned || has_new_order || fraction.is_some() || update.traits.is_some() {
            out.tagged(op::FIELDS, |out| {
                if has_turned {
                    write_field(out, DIRECTION, Some(&entity.pose.direction));
                }
                if has_new_order {
                    write_field(out, ORDER, entity.pose.order.as_ref());
                }
                fraction.iter().for_each(|it| write_field(out, FRACTION, Some(it)));
                update.traits.iter().for_each(|patch| patch.write(out));
            });
        } else if !has_moved {
            return None;
        }
        if has_moved {
            write_move(entity, update, out)
        } else {
            out.push(op::NEXT)
        }
        Some(Bits::NONE)
    }

    fn begin(&mut self, is_full: bool) {
        self.is_full = is_full;
        self.ops.clear();
        self.positions.clear();
    }

    #[inline]
    fn changed(&mut self, unchanged: usize, _: Group, _: Bits, bytes: &[u8]) {
        self.skip(unchanged);
        // Most changes are one byte, for which a call to memcpy would be most of the work.
        match *bytes {
            [byte] => self.ops.push(byte),
            _ => self.ops.extend_from_slice(bytes),
        }
    }

    fn left<'a>(&mut self, unchanged: usize, _: impl FnOnce() -> &'a Shown) {
        self.skip(unchanged);
        self.ops.push(op::LEAVE);
    }

    fn entered(&mut self, entity: &Shown, sync: SyncMode, _: &mut Introduced) {
        let cached = entity.older().v1.get_or_init(|| entity.id_and(&entity.traits().whole()));
        let ((id, traits), pose, out) = (Shown::split(cached), entity.pose, &mut self.ops);
        out.push(op::ENTER);
        out.extend_from_slice(id);
        out.position(pose.position);
        entity.last_step_v1.iter().for_each(|&it| out.signed(it));
        out.block(|out| {
            write_field(out, DIRECTION, Some(&pose.direction));
            pose.order_for(sync).iter().for_each(|it| write_field(out, ORDER, Some(it)));
            pose.fraction_for(sync).iter().for_each(|it| write_field(out, FRACTION, Some(it)));
            out.extend_from_slice(traits);
        });
    }

    fn placed(&mut self, entity: &Shown) {
        self.positions.position(entity.pose.position);
    }

    fn finish(&mut self, envelope: &Envelope<'_>, out: &mut Vec<u8>) {
        let &Envelope { dialect, head, confirmations, .. } = envelope;
        out.tagged(record::SNAPSHOT_V1, |out| {
            out.push(envelope.flags(self.is_full));
            envelope.write_hashes(self.is_full, out);
            write_section(out, section::ENTITIES_V1, &self.ops);
            write_section(out, section::POSITIONS_V1, &self.positions);
            envelope.write_sections(self.is_full, out);
            if !confirmations.is_empty() {
                out.tagged(section::CONFIRMATIONS_V1, |out| {
                    write_confirmations(out, confirmations, head.tick, dialect);
                });
            }
        });
    }
}
