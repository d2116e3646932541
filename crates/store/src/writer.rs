//! What a zone has for its store and wants of it, in the order that keeps characters in one place.

use crate::contract::{Commit, Store, Whereabouts};
use crate::error::{Error, Result};
use crate::format::decode_character;
use truetick_sim::{Character, EntityId, Tick};

/// It holds no more than the zone may run ahead, and one load for each connection.
#[derive(Default)]
pub struct Writer {
    commits: Vec<Commit>,
    loads: Vec<EntityId>,
}

#[derive(Debug, Default)]
pub struct Flushed {
    /// Everything up to this tick is durable, and may be shown.
    pub committed: Option<Tick>,
    /// `None` for a character that has never been in the world.
    pub loaded: Vec<(EntityId, Result<Option<Box<Character>>>)>,
}

impl Writer {
    pub fn push(
        &mut self,
        commits: impl IntoIterator<Item = Commit>,
        loads: impl IntoIterator<Item = EntityId>,
    ) {
        self.commits.extend(commits);
        self.loads.extend(loads);
    }

    pub fn is_idle(&self) -> bool {
        self.commits.is_empty() && self.loads.is_empty()
    }

    /// On an error everything is kept, to be tried again. Loads come after the ticks, one of which
    /// may hold that character's departure.
    pub fn flush(&mut self, store: &mut impl Store) -> Result<Flushed> {
        if !self.commits.is_empty() {
            store.commit(&self.commits)?;
        }
        Ok(Flushed {
            committed: self.commits.drain(..).next_back().map(|commit| commit.row.tick),
            loaded: self.loads.drain(..).map(|id| (id, load(store, id))).collect(),
        })
    }
}

fn load(store: &mut impl Store, id: EntityId) -> Result<Option<Box<Character>>> {
    match store.characters(id, 1)?.pop().filter(|(found, _)| *found == id) {
        Some((_, Whereabouts::New)) => Ok(None),
        Some((_, Whereabouts::Offline(bytes))) => Ok(Some(Box::new(decode_character(id, &bytes)?))),
        Some((_, Whereabouts::InZone(_))) | None => Err(Error::NotOffline(id)),
    }
}
