//! What both ends know of how an entity walks, in version 2, and the bits that change it.
//!
//! Steps are rounded, so on a straight walk each axis sways between two neighbouring lengths.

use crate::encoding::{BitReader, Bits, fit};
use crate::numbers::{op, width};

/// In hundredths of a unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stride {
    /// It is taken again on every tick, until something else is said.
    pub step: [i32; 2],
    /// For each axis, whether its step last fell, and so would next rise.
    pub has_fallen: [bool; 2],
    /// The length of a step after a turn.
    pub pace: u16,
}

impl Stride {
    pub(crate) const STANDING: Self = Self { step: [0; 2], has_fallen: [false; 2], pace: 0 };
    /// For an entity that takes its step again.
    pub(crate) const AGAIN: Bits = Bits::NONE.with(0, 1);

    /// The more frequent, the shorter.
    pub(crate) const fn code(op: u32) -> Bits {
        let (one, op) = (Bits::NONE.with(1, 1), op.cast_signed());
        match op {
            0..2 => one.with(op, 2),
            2..5 => one.with(op / 2 + 1, 2).with(op % 2, 1),
            _ => one.with(3, 2).with(1, 1).with(op - 5, 3),
        }
    }

    /// `None` for [`Self::AGAIN`].
    pub(crate) fn read_op(bits: &mut BitReader<'_>) -> Option<u32> {
        (bits.unsigned(1) == 1).then(|| match bits.unsigned(2) {
            op @ 0..2 => op,
            pair => match 2 * pair - 2 + bits.unsigned(1) {
                op @ 2..5 => op,
                _ => 5 + bits.unsigned(3),
            },
        })
    }

    pub(crate) fn set_step(&mut self, step: [i32; 2]) {
        for axis in [0, 1] {
            let (old, new) = (self.step[axis], step[axis]);
            self.has_fallen[axis] = (new < old) | (new == old) & self.has_fallen[axis];
        }
        self.step = step;
    }

    fn sway(&self) -> [i32; 2] {
        self.has_fallen.map(|has_fallen| if has_fallen { 1 } else { -1 })
    }

    /// A step in a direction, with each axis one hundredth shorter if its bit is set. It takes
    /// Bhaskara's sine, which needs no floats, and so is the same in every language.
    fn ahead(length: u16, direction: u16, shortened: u32) -> [i32; 2] {
        [(i32::from(direction) + 90, shortened & 1), (direction.into(), shortened >> 1)].map(
            |(degrees, less)| {
                let arc = i64::from(degrees % 180 * (180 - degrees % 180));
                let along = ((i64::from(length) * 8 * arc / (40_500 - arc) + 1) / 2
                    - i64::from(less)) as i32;
                if degrees % 360 < 180 { along } else { -along }
            },
        )
    }

    /// The bits for which [`Self::ahead`] gives that step.
    fn shortening(length: u16, direction: u16, step: [i32; 2]) -> Option<i32> {
        let [whole, short] = [0, 3].map(|bits| Self::ahead(length, direction, bits));
        let bit = |axis: usize| [whole[axis], short[axis]].iter().position(|it| *it == step[axis]);
        Some((bit(0)? | bit(1)? << 1) as i32)
    }

    /// Takes a step that [`fit`]s its width, and says how. Only a turn takes on `pace`.
    pub(crate) fn write(&mut self, step: [i32; 2], facing: (u16, bool), pace: u16) -> Bits {
        let (direction, has_turned) = facing;
        let sway = self.sway();
        let nudge = [0, 1].map(|axis| (self.step[axis] - step[axis]) * sway[axis]);
        self.set_step(step);
        let pair = |op, [x, y]: [i32; 2], width| Self::code(op).with(x, width).with(y, width);
        let facing = |op| Self::code(op).with(direction.into(), width::DIRECTION);
        let usual = match nudge {
            [0, 0] => Some(Self::AGAIN),
            [-1, 0] => Some(const { Self::code(op::SWAY_X) }),
            [0, -1] => Some(const { Self::code(op::SWAY_Y) }),
            [-1, -1] => Some(const { Self::code(op::SWAY_BOTH) }),
            _ if step == [0, 0] => Some(const { Self::code(op::STOP) }),
            _ => fit(nudge, width::NUDGE).then(|| pair(op::NUDGE, nudge, width::NUDGE)),
        };
        if let Some(bits) = usual.filter(|_| !has_turned) {
            return bits;
        }
        if let Some(shortened) = Self::shortening(pace, direction, step).filter(|_| pace > 0) {
            self.pace = pace;
            return facing(op::TURN).with(shortened, 2);
        }
        let plain = usual.unwrap_or_else(|| pair(op::STEP, step, width::STEP));
        if !has_turned {
            return plain;
        }
        let least = (step[0] * step[0] + step[1] * step[1]).isqrt() as u16;
        let odd = (least..(least + 3).min(1 << width::LENGTH)).find_map(|length| {
            let shortened = Self::shortening(length, direction, step)?;
            Some(facing(op::ODD_TURN).with(length.into(), width::LENGTH).with(shortened, 2))
        });
        odd.filter(|_| usual.is_none()).unwrap_or(facing(op::FACE).then(plain))
    }

    /// For an operation that changes the step. A turn's direction has been read.
    pub(crate) fn read(&mut self, op: u32, direction: u16, bits: &mut BitReader<'_>) {
        let (step, sway) = (self.step, self.sway());
        let nudged =
            |nudge: [i32; 2]| [0, 1].map(|axis| step[axis].wrapping_sub(nudge[axis] * sway[axis]));
        self.set_step(match op {
            op::SWAY_X => nudged([-1, 0]),
            op::SWAY_Y => nudged([0, -1]),
            op::SWAY_BOTH => nudged([-1, -1]),
            op::NUDGE => nudged([(); 2].map(|()| bits.signed(width::NUDGE))),
            op::TURN => Self::ahead(self.pace, direction, bits.unsigned(2)),
            op::ODD_TURN => {
                Self::ahead(bits.unsigned(width::LENGTH) as u16, direction, bits.unsigned(2))
            }
            op::STEP => [(); 2].map(|()| bits.signed(width::STEP)),
            _ => [0, 0],
        });
    }
}
