//! Splices a binary snapshot of version 2: a few bits for each entity, and bytes for what is rare.

use super::looks::Introduced;
use super::shown::{News, Shown, Update};
use super::snapshot::{Envelope, SnapshotWriter, write_section};
use crate::binary::{Stride, write_confirmations};
use crate::dialect::Dialect;
use crate::encoding::{BitWriter, Bits, Put, fit, write_field};
use crate::entity::Group;
use crate::numbers::pose_field::{FRACTION, ORDER, PACE, POSITION};
use crate::numbers::{enter_flag, flag, op, section, tick_flag, width};
use crate::values::{Position, SyncMode};

#[derive(Default)]
pub struct V2Writer {
    is_full: bool,
    moves: BitWriter,
    details: Vec<u8>,
    positions: Vec<u8>,
    last_placed: Position,
    sections: Vec<u8>,
}

fn gap(from: Position, to: Position) -> [i32; 2] {
    [to.x.0 - from.x.0, to.y.0 - from.y.0]
}

/// For a new order that differs from the last in its target alone, and not by much.
fn new_target(entity: &Shown, update: &Update) -> Option<Bits> {
    let (old, new) = update.before.order.zip(entity.pose.order)?;
    let [dx, dy] = gap(old.target, new.target);
    (old.speed == new.speed && fit([dx, dy], width::TARGET)).then(|| {
        let facing = Stride::code(op::ORDER).with(entity.pose.direction.into(), width::DIRECTION);
        facing.with(dx, width::TARGET).with(dy, width::TARGET)
    })
}

impl V2Writer {
    #[inline]
    fn push(&mut self, mut unchanged: usize, bits: Bits) {
        while unchanged >= op::LEAST_SKIPPED {
            let more = (unchanged - op::LEAST_SKIPPED).min((1 << width::SKIP) - 1);
            self.moves.push(0, Stride::code(op::SKIP).with(more as i32, width::SKIP));
            unchanged -= op::LEAST_SKIPPED + more;
        }
        self.moves.push(unchanged, bits);
    }
}

impl SnapshotWriter for V2Writer {
    fn write_change(
        entity: &Shown,
        update: &Update,
        sync: SyncMode,
        out: &mut Vec<u8>,
    ) -> Option<Bits> {
        let News { has_moved, has_turned, has_new_order, fraction } = entity.news(update, sync);
        let (pose, stride) = (&entity.pose, update.stride.filter(|_| sync == SyncMode::Snapshot));
        let target = has_new_order.then(|| new_target(entity, update)).flatten();
        let bits = stride.or(target).unwrap_or_else(|| {
            let facing = Stride::code(op::FACE).with(pose.direction.into(), width::DIRECTION);
            if has_turned { facing.then(Stride::AGAIN) } else { Stride::AGAIN }
        });
        let has_jumped = has_moved && stride.is_none();
        let has_pace = update.has_new_pace && stride.is_some();
        let has_order = has_new_order && target.is_none();
        if !(has_jumped || has_pace || has_order || update.traits.is_some()) {
            return Some(bits).filter(|it| *it != Stride::AGAIN);
        }
        out.block(|out| {
            if has_jumped {
                write_field(out, POSITION, Some(&pose.position));
            }
            if has_pace {
                write_field(out, PACE, Some(&entity.stride.pace));
            }
            if has_order {
                write_field(out, ORDER, pose.order.as_ref());
            }
            fraction.iter().for_each(|it| write_field(out, FRACTION, Some(it)));
            update.traits.iter().for_each(|patch| patch.write(out));
        });
        Some(Stride::code(op::FIELDS).then(bits))
    }

    fn begin(&mut self, is_full: bool) {
        (self.is_full, self.last_placed) = (is_full, Position::default());
        self.moves.clear();
        [&mut self.details, &mut self.positions, &mut self.sections]
            .into_iter()
            .for_each(Vec::clear);
    }

    #[inline]
    fn changed(&mut self, unchanged: usize, _: Group, bits: Bits, bytes: &[u8]) {
        self.push(unchanged, bits);
        if !bytes.is_empty() {
            self.details.extend_from_slice(bytes);
        }
    }

    fn left<'a>(&mut self, unchanged: usize, _: impl FnOnce() -> &'a Shown) {
        self.push(unchanged, const { Stride::code(op::LEAVE) });
    }

    fn entered(&mut self, entity: &Shown, sync: SyncMode, introduced: &mut Introduced) {
        let (Shown { pose, stride, look, .. }, out) = (entity, &mut self.details);
        let unusual = || entity.id_and(&entity.traits().changes_since(&look.traits));
        let (id, traits) = Shown::split(entity.v2.get_or_init(unusual));
        let has_stride = sync == SyncMode::Snapshot && *stride != Stride::STANDING;
        let (order, is_new_look) = (pose.order_for(sync), introduced.add_look(look));
        let new_speed = order.map(|it| it.speed).filter(|&it| introduced.set_speed(it));
        let flags = flag(has_stride, enter_flag::STRIDE)
            | flag(order.is_some(), enter_flag::ORDER)
            | flag(is_new_look, enter_flag::NEW_LOOK)
            | flag(new_speed.is_some(), enter_flag::NEW_SPEED);
        out.extend_from_slice(id);
        out.varint(u64::from(look.number) << enter_flag::LOOK_SHIFT | u64::from(flags));
        if is_new_look {
            out.extend_from_slice(&look.bytes);
        }
        out.position(pose.position);
        out.varint(pose.direction.into());
        if has_stride {
            stride.step.iter().for_each(|&it| out.signed(it));
            let [x, y] = stride.has_fallen.map(u64::from);
            out.varint(u64::from(stride.pace) << 2 | y << 1 | x);
        }
        new_speed.iter().for_each(|it| out.signed(it.0));
        if let Some(order) = order {
            gap(pose.position, order.target).iter().for_each(|&it| out.signed(it));
        }
        out.block(|out| {
            pose.fraction_for(sync).iter().for_each(|it| write_field(out, FRACTION, Some(it)));
            out.extend_from_slice(traits);
        });
    }

    fn placed(&mut self, entity: &Shown) {
        let last = std::mem::replace(&mut self.last_placed, entity.pose.position);
        gap(last, entity.pose.position).iter().for_each(|&it| self.positions.signed(it));
    }

    fn finish(&mut self, envelope: &Envelope<'_>, out: &mut Vec<u8>) {
        let &Envelope { dialect, head, confirmations, .. } = envelope;
        write_section(&mut self.sections, section::POSITIONS, &self.positions);
        envelope.write_sections(self.is_full, &mut self.sections);
        out.push(
            tick_flag::TICK
                | envelope.flags(self.is_full)
                | flag(dialect != Dialect::Lean, tick_flag::WHOLE_HASHES)
                | flag(!self.moves.is_empty(), tick_flag::MOVES)
                | flag(!self.details.is_empty(), tick_flag::DETAILS)
                | flag(!confirmations.is_empty(), tick_flag::CONFIRMATIONS)
                | flag(!self.sections.is_empty(), tick_flag::SECTIONS),
        );
        envelope.write_hashes(self.is_full, out);
        if !self.moves.is_empty() {
            out.block(|out| self.moves.write(out));
        }
        if !self.details.is_empty() {
            out.block(|out| out.extend_from_slice(&self.details));
        }
        if !confirmations.is_empty() {
            out.block(|out| write_confirmations(out, confirmations, head.tick, dialect));
        }
        if !self.sections.is_empty() {
            out.block(|out| out.extend_from_slice(&self.sections));
        }
    }
}
