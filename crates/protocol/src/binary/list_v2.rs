//! Reads what happened to the entities in view, in version 2.

use super::stride::Stride;
use crate::encoding::{BitReader, DecodeError, FieldValue, Reader};
use crate::entity::{EntityPatch, Group, Traits};
use crate::numbers::pose_field::{PACE, POSITION};
use crate::numbers::{enter_flag, op, width};
use crate::server_message::{Delta, Positions};
use crate::values::{Hundredths, Order, Position};
use std::collections::BTreeMap;

/// The server refers to entities by their place in it.
#[derive(Debug, Default)]
pub(super) struct ListV2 {
    visible: Vec<Known>,
    /// What an entity that enters is like, in all that is not said of it.
    looks: BTreeMap<usize, Traits>,
    /// Of the orders of those who enter.
    speed: Hundredths,
}

#[derive(Debug)]
struct Known {
    id: String,
    position: Position,
    direction: u16,
    stride: Stride,
    order: Option<Order>,
}

fn moved(from: Position, [dx, dy]: [i32; 2]) -> Position {
    Position::from_hundredths(from.x.0.wrapping_add(dx), from.y.0.wrapping_add(dy))
}

impl ListV2 {
    pub(super) fn ids(&self) -> impl Iterator<Item = &str> {
        self.visible.iter().map(|it| it.id.as_str())
    }

    pub(super) fn read(
        &mut self,
        moves: Reader<'_>,
        mut details: Reader<'_>,
        delta: &mut Delta,
    ) -> Result<(), DecodeError> {
        let (mut bits, mut skipped) = (BitReader::new(moves.0), 0);
        for mut known in std::mem::take(&mut self.visible) {
            let mut patch = EntityPatch::default();
            let mut has_left = false;
            while skipped == 0
                && let Some(op) = Stride::read_op(&mut bits)
            {
                match op {
                    op::SKIP => skipped = op::LEAST_SKIPPED + bits.unsigned(width::SKIP) as usize,
                    op::FACE => known.face(&mut bits, &mut patch),
                    op::FIELDS => known.read_fields(details.block()?, &mut patch)?,
                    last => {
                        has_left = last == op::LEAVE;
                        known.read_last(last, &mut bits, &mut patch)?;
                        break;
                    }
                }
            }
            skipped = skipped.saturating_sub(1);
            if has_left {
                delta.removed.push(known.id);
                continue;
            }
            if known.stride.step != [0, 0] {
                known.position = moved(known.position, known.stride.step);
                patch.position = Some(known.position);
            }
            delta.add(&known.id, patch);
            self.visible.push(known);
        }
        while details.has_more() {
            self.enter(&mut details, delta)?;
        }
        Ok(())
    }

    fn enter(&mut self, from: &mut Reader<'_>, delta: &mut Delta) -> Result<(), DecodeError> {
        let (id, header) = (from.text()?, from.varint::<usize>()?);
        let (look, has) = (header >> enter_flag::LOOK_SHIFT, |flag| header as u8 & flag != 0);
        if has(enter_flag::NEW_LOOK) && look < enter_flag::MAX_LOOKS {
            let (mut patch, mut traits) = (EntityPatch::default(), Traits::default());
            patch.read_fields(from.block()?, |_, _| Ok(()))?;
            traits.apply(&patch.traits);
            self.looks.insert(look, traits);
        }
        let mut traits = self.looks.get(&look).ok_or("an unknown look")?.clone();
        let (position, direction) = (from.position()?, from.varint()?);
        let mut known = Known { id, position, direction, stride: Stride::STANDING, order: None };
        if has(enter_flag::STRIDE) {
            let (step, rest) = ([from.signed()?, from.signed()?], from.varint::<u32>()?);
            let has_fallen = [rest & 1 != 0, rest & 2 != 0];
            known.stride = Stride { step, has_fallen, pace: (rest >> 2) as u16 };
        }
        if has(enter_flag::NEW_SPEED) {
            self.speed = Hundredths(from.signed()?);
        }
        if has(enter_flag::ORDER) {
            let target = moved(position, [from.signed()?, from.signed()?]);
            known.order = Some(Order { target, speed: self.speed });
        }
        let mut patch = EntityPatch {
            id: Some(known.id.clone()),
            position: Some(position),
            direction: Some(direction),
            order: known.order.map(Some),
            ..EntityPatch::default()
        };
        known.read_fields(from.block()?, &mut patch)?;
        traits.apply(&patch.traits);
        patch.traits = traits.whole();
        delta.add(&known.id, patch);
        self.visible.push(known);
        Ok(())
    }

    pub(super) fn positions(&mut self, mut block: Reader<'_>) -> Result<Positions, DecodeError> {
        let walkers =
            self.visible.iter_mut().filter(|known| Group::of(&known.id) != Group::Objects);
        let mut last = Position::default();
        let place = |known: &mut Known| {
            last = moved(last, [block.signed()?, block.signed()?]);
            known.position = last;
            Ok((known.id.clone(), [last.x, last.y]))
        };
        walkers.map(place).collect()
    }
}

impl Known {
    fn face(&mut self, bits: &mut BitReader<'_>, patch: &mut EntityPatch) {
        let direction = bits.unsigned(width::DIRECTION) as u16;
        if std::mem::replace(&mut self.direction, direction) != direction {
            patch.direction = Some(direction);
        }
    }

    /// An operation after which the next entity's begin.
    fn read_last(
        &mut self,
        op: u32,
        bits: &mut BitReader<'_>,
        patch: &mut EntityPatch,
    ) -> Result<(), DecodeError> {
        if matches!(op, op::TURN | op::ODD_TURN | op::ORDER) {
            self.face(bits, patch);
        }
        match op {
            ..=op::STEP | op::ODD_TURN => self.stride.read(op, self.direction, bits),
            op::LEAVE => {}
            op::ORDER => {
                let order = self.order.as_mut().ok_or("a change of an order that is not there")?;
                order.target = moved(order.target, [(); 2].map(|()| bits.signed(width::TARGET)));
                patch.order = Some(self.order);
            }
            _ => return Err("unknown entity operation".into()),
        }
        Ok(())
    }

    fn read_fields(
        &mut self,
        block: Reader<'_>,
        patch: &mut EntityPatch,
    ) -> Result<(), DecodeError> {
        let mut place = None;
        patch.read_fields(block, |number, field| {
            match number {
                POSITION => place = FieldValue::read(field)?,
                PACE => self.stride.pace = FieldValue::read(field)?.unwrap_or(0),
                _ => {}
            }
            Ok(())
        })?;
        if let Some(position) = place {
            (self.position, patch.position) = (position, place);
            self.stride.set_step([0, 0]);
        }
        self.order = patch.order.unwrap_or(self.order);
        Ok(())
    }
}
