//! The zone's record of great deeds.

use crate::ids::{EntityId, Family, Tick};
use crate::sorted::VecSet;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Chronicle {
    /// What has been done before, such as `slew wolf`.
    pub(crate) done: VecSet<String>,
    /// Oldest first.
    pub legends: Vec<Legend>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Legend {
    pub tick: Tick,
    pub hero: EntityId,
    pub is_first: bool,
    pub text: String,
}

impl Chronicle {
    /// A zone has one, from its first legend on.
    pub fn id() -> EntityId {
        EntityId::new(Family::Chronicle, 1)
    }
}
