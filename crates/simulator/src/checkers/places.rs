//! Each character is in exactly one place, in the running world and in the store's rows.

use super::{Moment, Witness};
use crate::disk::Disk;
use crate::report::{Checked, check};
use crate::server::ZONE;
use truetick_store::Whereabouts;

impl Moment {
    pub(super) fn check_places(&self) -> Checked {
        let (tick, offline) = (self.saved.head.tick, &self.books.offline);
        let twice = offline.keys().find(|id| self.entity(**id).is_some());
        check!(
            OnePlaceEach,
            twice.is_none(),
            "{twice:?} is offline and in the world in tick {tick}"
        );
        let found =
            offline.len() + self.saved.entities.iter().filter(|it| it.0.is_player()).count();
        let created = self.books.characters_created;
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
