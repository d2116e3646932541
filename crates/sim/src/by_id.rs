//! A hash table by entity, which is several times quicker than a tree.

use crate::ids::EntityId;
use rustc_hash::FxHasher;
use std::hash::BuildHasherDefault;

/// It cannot be iterated, so its order decides nothing. The server chooses every id that is
/// inserted, so no client can make them collide.
#[expect(clippy::disallowed_types, reason = "its order is hidden")]
pub struct ById<T>(std::collections::HashMap<u64, T, BuildHasherDefault<FxHasher>>);

impl<T> Default for ById<T> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<T> ById<T> {
    #[inline]
    pub fn get(&self, id: EntityId) -> Option<&T> {
        self.0.get(&id.bits())
    }

    #[inline]
    pub fn get_mut(&mut self, id: EntityId) -> Option<&mut T> {
        self.0.get_mut(&id.bits())
    }

    pub fn insert(&mut self, id: EntityId, value: T) -> Option<T> {
        self.0.insert(id.bits(), value)
    }

    pub fn remove(&mut self, id: EntityId) -> Option<T> {
        self.0.remove(&id.bits())
    }
}
