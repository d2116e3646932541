//! Reads what happened to the entities in view, in version 1.

use crate::encoding::{DecodeError, Reader};
use crate::entity::{EntityPatch, Group};
use crate::numbers::op_v1 as op;
use crate::server_message::{Delta, Positions};
use crate::values::Position;

/// The server refers to entities by their place in it.
#[derive(Debug, Default)]
pub(super) struct ListV1 {
    visible: Vec<Known>,
}

#[derive(Debug)]
struct Known {
    id: String,
    position: Position,
    last_step: (i32, i32),
}

impl ListV1 {
    pub(super) fn ids(&self) -> impl Iterator<Item = &str> {
        self.visible.iter().map(|it| it.id.as_str())
    }

    pub(super) fn read(
        &mut self,
        mut ops: Reader<'_>,
        delta: &mut Delta,
    ) -> Result<(), DecodeError> {
        const PAST_THE_END: &str = "an entity past the end of the list";
        let mut waiting = std::mem::take(&mut self.visible).into_iter();
        let mut entered = Vec::new();
        let mut patch = EntityPatch::default();
        while ops.has_more() {
            let (known, stays) = match ops.byte()? {
                op::SKIP => {
                    self.visible.extend(waiting.by_ref().take(ops.varint()?));
                    continue;
                }
                op::FIELDS => {
                    patch.read_fields(ops.block()?, |_, _| Ok(()))?;
                    continue;
                }
                op::LEAVE => {
                    delta.removed.push(waiting.next().ok_or(PAST_THE_END)?.id);
                    continue;
                }
                op::ENTER => {
                    let (id, position) = (ops.text()?, ops.position()?);
                    let last_step = (ops.signed()?, ops.signed()?);
                    (patch.id, patch.position) = (Some(id.clone()), Some(position));
                    patch.read_fields(ops.block()?, |_, _| Ok(()))?;
                    (Known { id, position, last_step }, &mut entered)
                }
                code => {
                    let mut known = waiting.next().ok_or(PAST_THE_END)?;
                    if code != op::NEXT {
                        known.advance(code, &mut ops)?;
                        patch.position = Some(known.position);
                    }
                    (known, &mut self.visible)
                }
            };
            delta.add(&known.id, std::mem::take(&mut patch));
            stays.push(known);
        }
        self.visible.extend(waiting.chain(entered));
        Ok(())
    }

    pub(super) fn positions(&mut self, mut block: Reader<'_>) -> Result<Positions, DecodeError> {
        let walkers =
            self.visible.iter_mut().filter(|known| Group::of(&known.id) != Group::Objects);
        let place = |known: &mut Known| {
            known.position = block.position()?;
            Ok((known.id.clone(), [known.position.x, known.position.y]))
        };
        walkers.map(place).collect()
    }
}

impl Known {
    fn advance(&mut self, code: u8, ops: &mut Reader<'_>) -> Result<(), DecodeError> {
        let split = |value: i32, reach: i32| {
            (value % (2 * reach + 1) - reach, value / (2 * reach + 1) - reach)
        };
        self.last_step = match code {
            op::JUMP => {
                self.position = ops.position()?;
                return Ok(());
            }
            ..op::SKIP => {
                let (dx, dy) = split(code.into(), op::NUDGE_REACH);
                (self.last_step.0.wrapping_add(dx), self.last_step.1.wrapping_add(dy))
            }
            op::STEP.. => {
                split(i32::from(code - op::STEP) << 8 | i32::from(ops.byte()?), op::STEP_REACH)
            }
            _ => return Err("unknown entity operation".into()),
        };
        self.position.x.0 = self.position.x.0.wrapping_add(self.last_step.0);
        self.position.y.0 = self.position.y.0.wrapping_add(self.last_step.1);
        Ok(())
    }
}
