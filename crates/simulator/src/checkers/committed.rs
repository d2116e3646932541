//! The witness of a cluster. Several nodes may each run their own version of a tick, and only the
//! one that the store took is history: nothing else may be shown, and all zones together must hold
//! each character and each item once.

use super::{Books, Moment, Observer, Witness};
use crate::disk::Disk;
use crate::report::{Checked, Tally, check};
use std::collections::BTreeMap;
use truetick_client::View;
use truetick_protocol::Confirmation;
use truetick_sim::{EntityId, Input, Outcome, Tick, World, ZoneId};
use truetick_store::{audit, kept_ticks, replay};
use truetick_zone::Stepped;

type Ran = (Moment, Vec<Input>, Outcome);

#[derive(Default)]
pub(crate) struct Committed {
    /// Follows the ticks of all zones as one history, in the order of their commits.
    witness: Witness,
    books: Books,
    /// By zone, tick and hash.
    stepped: BTreeMap<(ZoneId, Tick, u64), Ran>,
    /// Each zone's, from tick 1.
    moments: BTreeMap<ZoneId, Vec<Moment>>,
}

impl Committed {
    pub(crate) fn note_stepped(
        &mut self,
        world: &World,
        Stepped { inputs, outcome, .. }: &Stepped,
    ) {
        let moment = Moment {
            saved: world.save(),
            content: world.content().clone(),
            books: Books::default(),
        };
        let key = (world.head().zone.clone(), outcome.tick, outcome.hash);
        let (verdicts, ledger, events) =
            (outcome.verdicts.clone(), outcome.ledger.clone(), outcome.events.clone());
        let deeds = Outcome { tick: outcome.tick, verdicts, ledger, events, ..Outcome::default() };
        self.stepped.insert(key, (moment, inputs.clone(), deeds));
    }

    /// After every attempt to commit, whatever the writer was told.
    pub(crate) fn follow(&mut self, disk: &Disk) -> Checked {
        for zone in &disk.tables.zones {
            let next = Tick(self.moments.get(&zone.id).map_or(0, Vec::len) as u64 + 1);
            for row in disk.tables.rows(zone.number, next) {
                let key = (zone.id.clone(), row.tick, row.hash);
                let (moment, inputs, outcome) = self.stepped.remove(&key).expect("a node ran it");
                self.books =
                    self.witness.follow_from(std::mem::take(&mut self.books), &inputs, &outcome)?;
                self.moments.entry(zone.id.clone()).or_default().push(moment);
                let newest = self.moments.values().filter_map(|moments| moments.last());
                let entities: Vec<_> = newest.flat_map(|it| &it.saved.entities).collect();
                self.books.check_places(row.tick, &entities)?;
                self.books.check_goods(row.tick, entities)?;
                self.witness.tally.note("ticks");
            }
        }
        Ok(())
    }

    pub(crate) fn check_recovery(&self, world: &World) -> Checked {
        let newest = self.moments.get(&world.head().zone).and_then(|moments| moments.last());
        let is_whole = newest.map_or(world.tick() == Tick(0), |it| it.saved == world.save());
        check!(ConfirmedIsDurable, is_whole, "a takeover found another tick {}", world.tick());
        Ok(())
    }

    pub(crate) fn check_store(&mut self, disk: &mut Disk) -> Checked {
        for zone in disk.tables.zones.clone() {
            let kept = kept_ticks(disk, zone.number)?;
            let verified = replay(disk, zone.number, kept, |_, _| {})?.verified;
            let committed = self.moments.get(&zone.id).map_or(0, Vec::len) as u64;
            check!(KeepsWorking, verified == committed, "{verified} of {committed} ticks replay");
        }
        self.books.check_audit(&audit(disk)?)
    }
}

impl Observer for Committed {
    fn tally(&mut self) -> &mut Tally {
        &mut self.witness.tally
    }

    fn check_view(&mut self, viewer: EntityId, view: &View) -> Checked {
        let (zone, tick) = (ZoneId::from(view.zone_id()), view.tick());
        let moment = self.moments.get(&zone).and_then(|moments| moments.get(tick as usize - 1));
        let moment = moment.filter(|it| it.saved.head.hash == view.state_hash().0);
        check!(ConfirmedIsDurable, moment.is_some(), "tick {tick} of {zone} was shown uncommitted");
        moment.map_or(Ok(()), |it| it.check_view(viewer, view))
    }

    fn confirmed(&mut self, player: EntityId, confirmation: &Confirmation) -> Checked {
        self.witness.confirmed(player, confirmation)
    }
}
