//! Each character is in exactly one place, in the running world and in the store's rows.

use super::{Books, Witness};
use crate::disk::Disk;
use crate::report::{Checked, check};
use crate::server::ZONE;
use std::collections::BTreeSet;
use truetick_sim::{Entity, EntityId, Tick};
use truetick_store::Whereabouts;

impl Books {
    pub(super) fn check_places(&self, tick: Tick, entities: &[&(EntityId, Entity)]) -> Checked {
        let mut players = BTreeSet::new();
        for id in
            entities.iter().map(|it| &it.0).filter(|id| id.is_player()).chain(self.offline.keys())
        {
            check!(OnePlaceEach, players.insert(id), "{id} is in two places in tick {tick}");
        }
        let (found, created) = (players.len(), self.characters_created);
        check!(OnePlaceEach, found == created, "tick {tick} has {found} of {created} characters");
        Ok(())
    }
}

impl Witness {
    pub(crate) fn check_rows(&self, disk: &Disk) -> Checked {
        let tick = disk.tables.last_tick(ZONE);
        let Some(moment) = self.moments.get(&tick) else { return Ok(()) };
        for (id, row) in &disk.tables.characters {
            let really = (moment.entity(*id).is_some(), moment.books.offline.contains_key(id));
            let stored =
                (*row == Whereabouts::InZone(ZONE), matches!(row, Whereabouts::Offline(_)));
            check!(
                OnePlaceEach,
                stored == really,
                "in tick {tick}, {id} is (in the world, offline) = {really:?}, and stored as {stored:?}"
            );
        }
        Ok(())
    }
}
