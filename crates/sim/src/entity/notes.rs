//! The variables and timers that scripts keep on an entity. They are as durable as its possessions.

use crate::ids::{EntityId, Family};
use crate::sorted::VecMap;
use crate::time::Time;
use crate::value::Value;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notes {
    pub variables: VecMap<String, Value>,
    /// By name, so that setting one again replaces it.
    pub timers: VecMap<String, Timer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timer {
    /// It means nothing with a date.
    pub at: Time,
    pub data: Value,
    /// In seconds since 1970.
    #[serde(default)]
    pub date: Option<u64>,
}

impl Notes {
    /// The zone's own notes are on this entity, which exists from the first that is made.
    pub fn world_id() -> EntityId {
        EntityId::new(Family::World, 1)
    }

    /// With its timer's name.
    pub(crate) fn first_date(&self) -> Option<(u64, &String)> {
        self.timers.iter().filter_map(|(name, timer)| Some((timer.date?, name))).min()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.variables.is_empty() && self.timers.is_empty()
    }
}
