//! Saves a running world a slice at a time.

use crate::entity::Entity;
use crate::ids::EntityId;
use crate::outcome::Change;
use crate::saved::{Head, Saved};
use crate::world::World;

/// A save that is taken a slice on each tick, so that no one tick pays for copying a large world.
#[derive(Default)]
pub struct GradualSave {
    /// The last id that has been copied.
    reached: Option<EntityId>,
    /// One list for each tick. An entity's last entry is the one that counts.
    entries: Vec<Vec<(EntityId, Option<Entity>)>>,
}

/// A [`GradualSave`] that has all of one tick's world, not yet put in order.
pub struct Gathered {
    pub head: Head,
    hash_sum: u64,
    entries: Vec<Vec<(EntityId, Option<Entity>)>>,
}

impl GradualSave {
    /// After every step, with that step's changes, until it gives the world as of that step.
    pub fn advance(&mut self, world: &World, changes: &[Change], slice: usize) -> Option<Gathered> {
        let outdated = changes.iter().take_while(|change| Some(change.id) <= self.reached);
        self.entries
            .push(outdated.map(|change| (change.id, world.entity(change.id).cloned())).collect());
        let copied: Vec<_> = world
            .entities
            .after(self.reached)
            .take(slice)
            .map(|(id, it)| (id, Some(it.clone())))
            .collect();
        let is_whole = copied.len() < slice;
        self.reached = copied.last().map(|(id, _)| *id);
        self.entries.push(copied);
        is_whole.then(|| Gathered {
            head: world.head.clone(),
            hash_sum: world.entities.hash_sum(),
            entries: std::mem::take(self).entries,
        })
    }
}

impl Gathered {
    /// The slow part, for another thread.
    pub fn finish(self) -> Saved {
        let mut entries: Vec<_> = self.entries.into_iter().rev().flatten().collect();
        entries.sort_by_key(|(id, _)| *id);
        entries.dedup_by_key(|(id, _)| *id);
        let entities = entries.into_iter().filter_map(|(id, entity)| Some((id, entity?))).collect();
        Saved { head: self.head, hash_sum: self.hash_sum, entities }
    }
}

impl From<Saved> for Gathered {
    fn from(Saved { head, hash_sum, entities }: Saved) -> Self {
        Self {
            head,
            hash_sum,
            entries: vec![entities.into_iter().map(|(id, it)| (id, Some(it))).collect()],
        }
    }
}
