//! The numbers in the binary codec's layouts.

/// The first byte of each of the server's messages, unless that is a [`tick_flag::TICK`].
pub(crate) mod part {
    pub(crate) const LAST: u8 = 0;
    pub(crate) const MORE: u8 = 1;
}

/// Those of events are in `events.rs`.
pub(crate) mod record {
    pub(crate) const JSON: u8 = 1;
    pub(crate) const SNAPSHOT_V1: u8 = 2;
    pub(crate) const ACTION: u8 = 3;
    pub(crate) const UNSTAMPED_ACTION: u8 = 7;
}

/// The first byte of a snapshot of version 2.
pub(crate) mod tick_flag {
    pub(crate) const FULL: u8 = 1;
    pub(crate) const VIEW_HASH: u8 = 2;
    pub(crate) const WHOLE_HASHES: u8 = 4;
    pub(crate) const MOVES: u8 = 8;
    pub(crate) const DETAILS: u8 = 16;
    pub(crate) const CONFIRMATIONS: u8 = 32;
    pub(crate) const SECTIONS: u8 = 64;
    pub(crate) const TICK: u8 = 128;
}

pub(crate) mod section {
    pub(crate) const ENTITIES_V1: u8 = 1;
    pub(crate) const CONFIRMATIONS_V1: u8 = 2;
    pub(crate) const OWN: u8 = 3;
    pub(crate) const WORLD: u8 = 4;
    pub(crate) const POSITIONS_V1: u8 = 5;
    pub(crate) const TICK_RATE: u8 = 6;
    pub(crate) const POSITIONS: u8 = 7;
}

/// What happens to one entity of the list, in version 2.
pub(crate) mod op {
    pub(crate) const SWAY_X: u32 = 0;
    pub(crate) const SWAY_Y: u32 = 1;
    pub(crate) const SWAY_BOTH: u32 = 2;
    pub(crate) const TURN: u32 = 3;
    pub(crate) const NUDGE: u32 = 4;
    pub(crate) const STOP: u32 = 5;
    pub(crate) const STEP: u32 = 6;
    pub(crate) const LEAVE: u32 = 7;
    pub(crate) const SKIP: u32 = 8;
    pub(crate) const FACE: u32 = 9;
    pub(crate) const FIELDS: u32 = 10;
    pub(crate) const ORDER: u32 = 11;
    pub(crate) const ODD_TURN: u32 = 12;

    /// Fewer are shorter as a bit each.
    pub(crate) const LEAST_SKIPPED: usize = 16;
}

/// In bits: of what follows an [`op`].
pub(crate) mod width {
    pub(crate) const DIRECTION: u32 = 9;
    pub(crate) const LENGTH: u32 = 7;
    pub(crate) const NUDGE: u32 = 2;
    pub(crate) const STEP: u32 = 8;
    pub(crate) const SKIP: u32 = 8;
    pub(crate) const TARGET: u32 = 14;
}

/// Below the number of its look, for an entity that enters.
pub(crate) mod enter_flag {
    pub(crate) const STRIDE: u8 = 1;
    pub(crate) const ORDER: u8 = 2;
    pub(crate) const NEW_LOOK: u8 = 4;
    pub(crate) const NEW_SPEED: u8 = 8;
    pub(crate) const LOOK_SHIFT: u32 = 4;
}

pub(crate) const MAX_LOOKS: usize = 128;

/// What happens to one entity of the list, in version 1.
pub(crate) mod op_v1 {
    /// A byte below [`SKIP`] is a step this near to the entity's last one, on each axis.
    pub(crate) const NUDGE_REACH: i32 = 5;
    pub(crate) const SKIP: u8 = 121;
    pub(crate) const LEAVE: u8 = 122;
    pub(crate) const FIELDS: u8 = 123;
    pub(crate) const JUMP: u8 = 124;
    pub(crate) const ENTER: u8 = 125;
    pub(crate) const NEXT: u8 = 126;
    /// From here up, 15 bits hold a step this long on each axis.
    pub(crate) const STEP: u8 = 128;
    pub(crate) const STEP_REACH: i32 = 90;
}

pub(crate) fn flag(is_set: bool, flag: u8) -> u8 {
    if is_set { flag } else { 0 }
}
