//! A store in memory that fails as disks do. It is a log of writes, of which only a prefix is
//! synced: a power cut may lose any tail of the rest, while the death of the process loses none.

use crate::dice::Dice;
use crate::report::Tally;
use crate::tables::{Tables, Write, key};
use truetick_sim::{EntityId, Secret, Tick, ZoneId};
use truetick_store::*;

/// The system writes its cache out now and then, even if nobody asks.
const MOST_UNSYNCED_WRITES: usize = 50;

pub struct Disk {
    secret: Secret,
    pub(crate) tables: Tables,
    log: Vec<Write>,
    synced: usize,
    /// Without them, no write fails by chance.
    pub(crate) dice: Option<Dice>,
    pub(crate) is_full: bool,
    /// The process died in a write, so nothing more is written until [`Self::crash`].
    pub(crate) has_killed: bool,
    pub(crate) skips_syncs: bool,
    pub(crate) tally: Tally,
}

impl Disk {
    /// An empty store that does not fail.
    pub fn new(secret: Secret) -> Self {
        Self {
            secret,
            tables: Tables::default(),
            log: Vec::new(),
            synced: 0,
            dice: None,
            is_full: false,
            has_killed: false,
            skips_syncs: false,
            tally: Tally::default(),
        }
    }

    fn write(&mut self, write: Write) -> Result<Vec<Option<Admitted>>> {
        if self.has_killed {
            return Err(Error::Unavailable("the process is dead".into()));
        }
        if self.is_full {
            return self.fail("store: full");
        }
        let answer = self.tables.apply(&write)?;
        // Ticks far outnumber the other writes, which would otherwise hardly ever fail.
        let rarity = if matches!(write, Write::Commit(_)) { 20 } else { 1 };
        self.log.push(write);
        if self.dice.as_mut().is_some_and(|dice| dice.one_in(30 * rarity)) {
            self.has_killed = true;
            return self.fail("store: died before the sync");
        }
        if !self.skips_syncs || self.log.len() > self.synced + MOST_UNSYNCED_WRITES {
            self.synced = self.log.len();
        }
        if self.dice.as_mut().is_some_and(|dice| dice.one_in(8 * rarity)) {
            return self.fail("store: wrote and lost the reply");
        }
        Ok(answer)
    }

    fn fail<T>(&mut self, how: &str) -> Result<T> {
        self.tally.note(how);
        Err(Error::Unavailable(how.into()))
    }

    pub(crate) fn crash(&mut self, dice: &mut Dice, is_power_cut: bool) {
        self.has_killed = false;
        let kept = dice.within(self.synced as u64..self.log.len() as u64 + 1) as usize;
        if is_power_cut && kept < self.log.len() {
            self.tally.note("store: lost unsynced writes");
            self.log.truncate(kept);
            self.tables = Tables::default();
            for write in &self.log {
                self.tables.apply(write).expect("it applied the first time");
            }
        }
    }

    /// Changes the store from outside, while no server runs.
    pub(crate) fn tamper(&mut self, write: Write) {
        self.tables.apply(&write).expect("tampering checks nothing");
        self.log.push(write);
        self.synced = self.log.len();
    }

    /// Damages the newest checkpoint, unless no other is sound.
    pub(crate) fn damage_newest_checkpoint(&mut self) {
        let Tables { checkpoints, damaged, .. } = &self.tables;
        let mut newest_first = checkpoints.values().rev().map(|(it, _)| it.info);
        if let Some(newest) = newest_first.next()
            && newest_first.any(|info| !damaged.contains(&key(info)))
        {
            self.tally.note("store: damaged checkpoint");
            self.tamper(Write::Damage(newest));
        }
    }

    /// Makes the same writes to another store.
    pub(crate) fn copy_to(&self, other: &mut impl Store) -> Result<()> {
        self.log.iter().try_for_each(|write| match write {
            Write::Claim { zone, seen_epoch, owner } => {
                other.claim(zone, *seen_epoch, *owner).map(drop)
            }
            Write::Commit(commits) => other.commit(commits),
            Write::Checkpoint(checkpoint) => other.save_checkpoint(checkpoint),
            Write::DropHistory(keep, add) => other.drop_history(*keep, add),
            Write::Admit { admissions, now, expires_at } => {
                other.admit(admissions, *now, *expires_at).map(drop)
            }
            Write::AgeRules | Write::Damage(_) => {
                Err(Error::Damaged("it was tampered with".into()))
            }
        })
    }
}

impl Store for Disk {
    fn secret(&mut self) -> Result<Secret> {
        Ok(self.secret)
    }

    fn zones(&mut self) -> Result<Vec<ZoneRow>> {
        Ok(self.tables.zones.clone())
    }

    fn claim(
        &mut self,
        zone: &ZoneId,
        seen_epoch: u64,
        owner: Option<NodeId>,
    ) -> Result<Option<ZoneRow>> {
        if self.tables.zone(zone).map_or(0, |row| row.epoch) != seen_epoch {
            return Ok(None);
        }
        self.write(Write::Claim { zone: zone.clone(), seen_epoch, owner })?;
        Ok(self.tables.zone(zone).cloned())
    }

    fn commit(&mut self, commits: &[Commit]) -> Result<()> {
        self.write(Write::Commit(commits.to_vec())).map(drop)
    }

    fn last_tick(&mut self, zone: ZoneNumber) -> Result<Tick> {
        Ok(self.tables.last_tick(zone))
    }

    fn ticks(&mut self, zone: ZoneNumber, first: Tick, limit: usize) -> Result<Vec<TickRow>> {
        Ok(self.tables.rows(zone, first).take(limit).cloned().collect())
    }

    fn headlines(&mut self, zone: ZoneNumber, first: Tick) -> Result<Vec<(Tick, u64, Vec<u8>)>> {
        Ok(self
            .tables
            .rows(zone, first)
            .map(|row| (row.tick, row.hash, row.news.clone()))
            .collect())
    }

    fn eras(&mut self, zone: ZoneNumber) -> Result<Vec<(Tick, u64)>> {
        let own = self.tables.eras.iter().zip(1..).filter(|(key, _)| key.0 == zone);
        Ok(own.map(|((_, tick), number)| (*tick, number)).collect())
    }

    fn save_checkpoint(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        self.write(Write::Checkpoint(checkpoint.clone())).map(drop)
    }

    fn checkpoints(&mut self, zone: ZoneNumber) -> Result<Vec<(CheckpointInfo, u64)>> {
        let all = self.tables.checkpoints.values().map(|(it, bytes)| (it.info, *bytes));
        Ok(all.filter(|(info, _)| info.zone == zone).collect())
    }

    fn checkpoint_state(&mut self, info: CheckpointInfo) -> Result<Option<Vec<u8>>> {
        Ok(self.tables.checkpoints.get(&key(info)).map(|(it, _)| it.state.clone()))
    }

    fn checkpoint_content(&mut self, info: CheckpointInfo) -> Result<Option<Vec<u8>>> {
        Ok(self.tables.checkpoints.get(&key(info)).map(|(it, _)| it.content.to_vec()))
    }

    fn footprints(&mut self) -> Result<Vec<Footprint>> {
        let zones = self.zones()?;
        let footprint = |ZoneRow { number: zone, .. }| {
            let list = self.checkpoints(zone)?;
            let bytes = list.iter().map(|(_, bytes)| bytes).sum();
            let second_saved_at = list.get(1).map(|(info, _)| info.saved_at);
            Ok(Footprint { zone, bytes, checkpoints: list.len(), second_saved_at })
        };
        zones.into_iter().map(footprint).collect()
    }

    fn drop_history(&mut self, keep: CheckpointInfo, add: &[Balance]) -> Result<()> {
        self.write(Write::DropHistory(keep, add.to_vec()))?;
        self.tally.note("store: pruned");
        Ok(())
    }

    fn opening_balances(&mut self, zone: ZoneNumber) -> Result<Vec<Balance>> {
        let own = self.tables.balances.iter().filter(|(key, _)| key.0 == zone);
        Ok(own
            .map(|((_, account, good), &amount)| Balance {
                account: *account,
                good: good.clone(),
                amount,
            })
            .collect())
    }

    fn characters(
        &mut self,
        first: EntityId,
        limit: usize,
    ) -> Result<Vec<(EntityId, Whereabouts)>> {
        let rows = self.tables.characters.range(first..).take(limit);
        Ok(rows.map(|(id, whereabouts)| (*id, whereabouts.clone())).collect())
    }

    fn admit(
        &mut self,
        admissions: &[Admission],
        now: u64,
        expires_at: u64,
    ) -> Result<Vec<Option<Admitted>>> {
        self.write(Write::Admit { admissions: admissions.to_vec(), now, expires_at })
    }
}
