//! The numbers in the binary codec's layouts. The other SDKs' are generated from these.

/// Each group becomes a module.
macro_rules! numbers {
    ($($(#[$doc:meta])* $group:ident { $($(#[$own_doc:meta])* $name:ident: $type:ty = $value:literal;)* })*) => {
        $(
            $(#[$doc])*
            pub(crate) mod $group {
                $($(#[$own_doc])* pub(crate) const $name: $type = $value;)*
            }
        )*

        pub(crate) const GROUPS: &[(&str, &[(&str, u64)])] =
            &[$((stringify!($group), &[$((stringify!($name), $value)),*])),*];
    };
}

numbers! {
    /// The first byte of each of the server's messages, unless that is a snapshot's.
    part {
        LAST: u8 = 0;
        MORE: u8 = 1;
    }

    /// Those of events are in `events.rs`.
    record {
        JSON: u8 = 1;
        SNAPSHOT_V1: u8 = 2;
        ACTION: u8 = 3;
        UNSTAMPED_ACTION: u8 = 7;
    }

    /// The first byte of a snapshot of version 2.
    tick_flag {
        FULL: u8 = 1;
        VIEW_HASH: u8 = 2;
        WHOLE_HASHES: u8 = 4;
        MOVES: u8 = 8;
        DETAILS: u8 = 16;
        CONFIRMATIONS: u8 = 32;
        SECTIONS: u8 = 64;
        TICK: u8 = 128;
    }

    section {
        ENTITIES_V1: u8 = 1;
        CONFIRMATIONS_V1: u8 = 2;
        OWN: u8 = 3;
        WORLD: u8 = 4;
        POSITIONS_V1: u8 = 5;
        TICK_RATE: u8 = 6;
        POSITIONS: u8 = 7;
    }

    /// What happens to one entity of the list, in version 2.
    op {
        SWAY_X: u32 = 0;
        SWAY_Y: u32 = 1;
        SWAY_BOTH: u32 = 2;
        TURN: u32 = 3;
        NUDGE: u32 = 4;
        STOP: u32 = 5;
        STEP: u32 = 6;
        LEAVE: u32 = 7;
        SKIP: u32 = 8;
        FACE: u32 = 9;
        FIELDS: u32 = 10;
        ORDER: u32 = 11;
        ODD_TURN: u32 = 12;

        /// Fewer are shorter as a bit each.
        LEAST_SKIPPED: usize = 16;
    }

    /// In bits: of what follows an operation.
    width {
        DIRECTION: u32 = 9;
        LENGTH: u32 = 7;
        NUDGE: u32 = 2;
        STEP: u32 = 8;
        SKIP: u32 = 8;
        TARGET: u32 = 14;
    }

    /// Below the number of its look, for an entity that enters.
    enter_flag {
        STRIDE: u8 = 1;
        ORDER: u8 = 2;
        NEW_LOOK: u8 = 4;
        NEW_SPEED: u8 = 8;
        LOOK_SHIFT: u32 = 4;
        MAX_LOOKS: usize = 128;
    }

    /// What happens to one entity of the list, in version 1.
    op_v1 {
        /// A byte below `SKIP` is a step this near to the entity's last one, on each axis.
        NUDGE_REACH: i32 = 5;
        SKIP: u8 = 121;
        LEAVE: u8 = 122;
        FIELDS: u8 = 123;
        JUMP: u8 = 124;
        ENTER: u8 = 125;
        NEXT: u8 = 126;
        /// From here up, 15 bits hold a step this long on each axis.
        STEP: u8 = 128;
        STEP_REACH: i32 = 90;
    }

    /// The first byte of a client's message.
    client {
        JSON: u8 = 1;
        MOVE: u8 = 2;
    }

    move_flag {
        ID: u8 = 1;
        DIRECTION: u8 = 2;
        FROM: u8 = 4;
        ZONE: u8 = 8;
    }

    confirmation_flag {
        REFUSED: u8 = 1;
        COOLDOWN: u8 = 2;
        EARLIER_TICK: u8 = 4;
        UNSTAMPED: u8 = 8;
    }

    text_form {
        LITERAL: u64 = 0;
        WORD: u64 = 1;
        NUMBERED: u64 = 2;
    }

    field_form {
        DELETED: u64 = 0;
        NUMBER: u64 = 1;
        TEXT: u64 = 2;
        BLOCK: u64 = 3;
    }

    /// An entity's fields other than its traits.
    pose_field {
        DIRECTION: u64 = 1;
        ORDER: u64 = 2;
        FRACTION: u64 = 29;
        POSITION: u64 = 30;
        PACE: u64 = 31;
    }

    action_field {
        TARGET: u64 = 1;
        TARGET_ID: u64 = 2;
        SKILL_ID: u64 = 3;
        INTERACTION_TYPE: u64 = 4;
        SUB_ACTION: u64 = 5;
    }
}

pub(crate) fn flag(is_set: bool, flag: u8) -> u8 {
    if is_set { flag } else { 0 }
}
