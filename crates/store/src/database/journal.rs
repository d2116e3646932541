//! Appends ticks, and moves their characters. On PostgreSQL that is three round trips, for any
//! number of zones: read and lock, write, commit.

use super::sql::Statement;
use super::{Database, params};
use crate::contract::{Commit, TickRow, ZoneNumber};
use crate::error::{Error, Result};
use std::collections::BTreeMap;
use truetick_sim::{EntityId, Tick};

const TICK_BITS: u32 = 48;
pub(super) const LAST_POSSIBLE: Tick = Tick((1 << TICK_BITS) - 1);

/// With [`tips_of`] as its parameters, the newest key of the journal and the newest checkpoint.
macro_rules! tips {
    () => {
        "(SELECT key FROM ticks WHERE key BETWEEN $2 AND $3 ORDER BY key DESC LIMIT 1),
         (SELECT tick FROM checkpoints WHERE zone = $1 ORDER BY tick DESC LIMIT 1)"
    };
}

pub(super) fn key(zone: ZoneNumber, tick: Tick) -> i64 {
    i64::from(zone) << TICK_BITS | tick.min(LAST_POSSIBLE).0.cast_signed()
}

pub(super) fn tick_of(key: i64) -> Tick {
    Tick(key.cast_unsigned() & LAST_POSSIBLE.0)
}

fn tips_of(sql: &str, zone: ZoneNumber) -> Statement<'_> {
    (sql, params![zone, key(zone, Tick(0)), key(zone, LAST_POSSIBLE)])
}

fn last_tick_in(row: &super::Row<'_>) -> Result<Tick> {
    let journalled = row.get::<Option<i64>>(0)?.map(tick_of);
    Ok(journalled.max(row.get(1)?).unwrap_or_default())
}

fn insertion(zone: ZoneNumber, row: &TickRow) -> Statement<'_> {
    let TickRow { tick, hash, rules, chain, checksum, news, transfers, images, inputs } = row;
    (
        "INSERT INTO ticks VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
        params![key(zone, *tick), hash, rules, chain, checksum, news, transfers, images, inputs],
    )
}

/// Each with the error for when it changes no row.
fn moves(commit: &Commit) -> impl Iterator<Item = (EntityId, Statement<'_>, Error)> {
    let arrivals = commit.arrivals.iter().map(|id| {
        let sql = "UPDATE characters SET zone = $1, state = NULL WHERE id = $2 AND zone IS NULL";
        (*id, (sql, params![commit.zone, id]), Error::NotOffline(*id))
    });
    let departures = commit.departures.iter().map(|(id, state)| {
        let sql = "UPDATE characters SET zone = NULL, state = $1 WHERE id = $2 AND zone = $3";
        (*id, (sql, params![state, id, commit.zone]), Error::Conflict(commit.row.tick))
    });
    arrivals.chain(departures)
}

impl Database {
    pub(super) fn newest_tick(&mut self, zone: ZoneNumber) -> Result<Tick> {
        let (sql, params) = tips_of(concat!("SELECT ", tips!()), zone);
        Ok(self.one(sql, params, last_tick_in)?.unwrap_or_default())
    }

    /// Checks each zone's epoch, and keeps claims out until the transaction ends. Returns each
    /// zone's last tick.
    pub(super) fn fence(
        &mut self,
        mut epochs: impl Iterator<Item = (ZoneNumber, u64)> + Clone,
    ) -> Result<BTreeMap<ZoneNumber, Tick>> {
        // Shared, so that a checkpoint holds up no tick.
        let sql =
            concat!("SELECT ", tips!(), ", number, epoch FROM zones WHERE number = $1 FOR SHARE");
        let in_order: BTreeMap<_, _> = epochs.clone().collect();
        let reads: Vec<_> = in_order.into_keys().map(|zone| tips_of(sql, zone)).collect();
        let (mut last_ticks, mut current) = (BTreeMap::new(), BTreeMap::new());
        self.batch(&reads, |row| {
            let zone: ZoneNumber = row.get(2)?;
            last_ticks.insert(zone, last_tick_in(row)?);
            current.insert(zone, row.get::<u64>(3)?);
            Ok(())
        })?;
        match epochs.find(|(zone, epoch)| current.get(zone) != Some(epoch)) {
            Some((zone, _)) => Err(Error::Deposed(zone)),
            None => Ok(last_ticks),
        }
    }

    /// In a transaction.
    pub(super) fn append(&mut self, commits: &[Commit]) -> Result<()> {
        let mut last_ticks = self.fence(commits.iter().map(|it| (it.zone, it.epoch)))?;
        let (mut writes, mut moved, mut repeats) = (Vec::new(), Vec::new(), Vec::new());
        for commit in commits {
            let last = last_ticks.entry(commit.zone).or_default();
            if commit.row.tick == last.after(1) {
                *last = commit.row.tick;
                writes.push(insertion(commit.zone, &commit.row));
                if !commit.arrivals.is_empty() {
                    let key = key(commit.zone, commit.row.tick);
                    writes.push(("INSERT INTO eras (key) VALUES ($1)", params![key]));
                }
                moved.extend(moves(commit));
            } else if commit.row.tick <= *last {
                repeats.push(commit);
            } else {
                return Err(Error::Conflict(commit.row.tick));
            }
        }
        // Two nodes that lock characters in the same order cannot deadlock.
        moved.sort_by_key(|(id, ..)| *id);
        let inserts = writes.len();
        let (updates, errors): (Vec<_>, Vec<_>) =
            moved.into_iter().map(|(_, update, error)| (update, error)).unzip();
        writes.extend(updates);
        let changed = self.batch(&writes, |_| Ok(()))?;
        if let Some((_, error)) = changed[inserts..].iter().zip(errors).find(|it| *it.0 != 1) {
            return Err(error);
        }
        for Commit { zone, row, .. } in repeats {
            let sql = "SELECT hash FROM ticks WHERE key = $1";
            if self.one(sql, params![key(*zone, row.tick)], |it| it.get(0))? != Some(row.hash) {
                return Err(Error::Conflict(row.tick));
            }
        }
        Ok(())
    }
}
