//! What becomes of things that are in the world, once the content no longer has them.

use crate::ids::{CreatureId, ItemId, ObjectId, QuestId};
use crate::sorted::VecMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Replacements {
    /// From an item that no longer exists to one that does, or to nothing.
    pub items: VecMap<ItemId, Option<ItemId>>,
    /// For a character in the middle of a quest that is gone, or that lost an objective.
    pub quests: VecMap<QuestId, QuestFate>,
    /// As for items.
    pub creatures: VecMap<CreatureId, Option<CreatureId>>,
    /// As for items.
    pub objects: VecMap<ObjectId, Option<ObjectId>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum QuestFate {
    /// It is as if never started.
    Forget,
    /// It goes on with the objectives that it has now. The quest must exist.
    Continue,
}
