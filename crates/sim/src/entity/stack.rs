//! Items of one kind that lie together, and what has slots for them.

use crate::content::Content;
use crate::ids::*;
use crate::sorted::VecMap;
use crate::value::Value;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stack {
    pub id: StackId,
    pub item: ItemId,
    pub quantity: u32,
    #[serde(default)]
    pub data: ItemData,
}

/// Items that lie nowhere yet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Goods {
    pub item: ItemId,
    pub quantity: u32,
    #[serde(default)]
    pub data: ItemData,
}

/// What sets a stack apart from others of its item. Stacks merge only when it is equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ItemData(Option<Arc<Particulars>>);

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Particulars {
    values: VecMap<String, Value>,
    is_bound: bool,
}

impl ItemData {
    pub(crate) fn new(values: VecMap<String, Value>, is_bound: bool) -> Self {
        let particulars = Particulars { values, is_bound };
        Self((particulars != Particulars::default()).then(|| Arc::new(particulars)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn values(&self) -> &VecMap<String, Value> {
        static NONE: VecMap<String, Value> = VecMap::new();
        self.0.as_ref().map_or(&NONE, |it| &it.values)
    }

    pub(crate) fn is_bound(&self) -> bool {
        self.0.as_ref().is_some_and(|it| it.is_bound)
    }
}

impl Goods {
    pub(crate) fn plain(item: ItemId, quantity: u32) -> Self {
        Self { item, quantity, data: ItemData::default() }
    }
}

impl Stack {
    pub fn is_bound(&self, content: &Content) -> bool {
        self.data.is_bound() || content.items.get(&self.item).is_some_and(|it| it.is_bound)
    }

    pub(crate) fn is_like(&self, item: &ItemId, data: &ItemData) -> bool {
        self.item == *item && self.data == *data
    }
}

/// What a chest or a bank holds. How many slots it has is content.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Container {
    pub gold: u64,
    pub stacks: VecMap<u16, Stack>,
}

impl Container {
    /// A character's container for what has come by message, and waits for room in the bag. No id of
    /// a world folder has brackets.
    pub const WAITING: &str = "(waiting)";

    pub fn is_empty(&self) -> bool {
        self.gold == 0 && self.stacks.is_empty()
    }
}
