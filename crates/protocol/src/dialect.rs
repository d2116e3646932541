//! The ways in which the server writes to a client.

use crate::values::{Codec, Verbosity};

/// A codec at one version of the protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dialect {
    /// It is the same in every version.
    Json,
    /// The first layout.
    BinaryV1,
    /// The same messages in fewer bytes.
    BinaryV2,
    /// Version 2, without what few games read.
    Lean,
}

impl Dialect {
    /// In their order.
    pub const ALL: [Self; 4] = [Self::Json, Self::BinaryV1, Self::BinaryV2, Self::Lean];

    /// For what a client asked for when it connected.
    pub fn of(codec: Codec, version: Option<u32>, verbosity: Verbosity) -> Self {
        match (codec, version, verbosity) {
            (Codec::Json, ..) => Self::Json,
            (_, None | Some(..=1), _) => Self::BinaryV1,
            (.., Verbosity::Full) => Self::BinaryV2,
            (.., Verbosity::Lean) => Self::Lean,
        }
    }

    /// How its messages are framed.
    pub fn codec(self) -> Codec {
        if self == Self::Json { Codec::Json } else { Codec::Binary }
    }
}
