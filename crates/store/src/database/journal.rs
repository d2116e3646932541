//! Reads and appends ticks, and moves their characters. On PostgreSQL a commit is three round
//! trips, for any number of zones: read and lock, write, commit. Messages and webhooks add two each.

use super::connection::Database;
use super::engine::Statement;
use super::value::{Row, params};
use crate::error::{Error, Result};
use crate::rows::{Commit, TickRow, ZoneNumber};
use std::collections::BTreeMap;
use truetick_sim::{EntityId, Tick, VecMap, sort_by_key};

/// Two columns for the zone `$1`: the newest tick of its journal, and of its checkpoints.
macro_rules! newest_ticks {
    () => {
        "(SELECT tick FROM ticks WHERE zone = $1 ORDER BY tick DESC LIMIT 1),
         (SELECT tick FROM checkpoints WHERE zone = $1 ORDER BY tick DESC LIMIT 1)"
    };
}

fn last_tick_in(row: &Row<'_>, column: usize) -> Result<Tick> {
    Ok(row.get::<Option<Tick>>(column)?.max(row.get(column + 1)?).unwrap_or_default())
}

fn hashes_in(row: &Row<'_>, column: usize) -> Result<Vec<u64>> {
    Ok(row.get::<Vec<u8>>(column)?.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect())
}

/// What a transaction learns as it locks its zones.
#[derive(Default)]
pub(super) struct Fenced {
    last_ticks: BTreeMap<ZoneNumber, Tick>,
    /// The serial of the last content that removed something.
    last_removal: u64,
}

fn insertions<'a>(
    commit: &'a Commit,
    empty_ticks: &'a [u8],
) -> impl Iterator<Item = Statement<'a>> {
    let Commit { zone, row, patches, arrivals, exchange, .. } = commit;
    let TickRow { tick, hash, rules, chain, checksum, reserved_ticks, version, .. } = row;
    let mut values =
        params![zone, tick, hash, rules, chain, checksum, reserved_ticks, version.as_str()];
    values.extend(params![empty_ticks, &row.news, &row.transfers, &row.images, &row.inputs]);
    let sql = "INSERT INTO ticks VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)";
    let era = (!arrivals.is_empty() || exchange.has_received_goods)
        .then(|| ("INSERT INTO eras (zone, tick) VALUES ($1, $2)", params![zone, tick]));
    let patches = patches.iter().map(move |content| {
        let sql = "INSERT INTO patches VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
        (sql, params![zone, tick, content.hash, rules])
    });
    [(sql, values)].into_iter().chain(era).chain(patches)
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

/// Likewise. A message may have been turned back since the zone read it, which then starts again.
fn receipts(commit: &Commit) -> impl Iterator<Item = (Statement<'_>, Error)> {
    let sql = "DELETE FROM messages WHERE number = $1";
    let received = commit.exchange.received.iter();
    received.map(move |number| ((sql, params![number]), Error::Deposed(commit.zone)))
}

impl Database {
    pub(super) fn newest_tick(&mut self, zone: ZoneNumber) -> Result<Tick> {
        let sql = concat!("SELECT ", newest_ticks!());
        Ok(self.one(sql, params![zone], |row| last_tick_in(row, 0))?.unwrap_or_default())
    }

    pub(super) fn read_rows(
        &mut self,
        zone: ZoneNumber,
        first: Tick,
        limit: usize,
    ) -> Result<Vec<TickRow>> {
        let sql = "SELECT tick, hash, rules, chain, checksum, reserved_ticks, version, empty_ticks,
                          news, transfers, images, inputs
                   FROM ticks WHERE zone = $1 AND tick >= $2 ORDER BY tick LIMIT $3";
        self.all(sql, params![zone, first, limit], |row| {
            Ok(TickRow {
                tick: row.get(0)?,
                hash: row.get(1)?,
                rules: row.get(2)?,
                chain: row.get(3)?,
                checksum: row.get(4)?,
                reserved_ticks: row.get(5)?,
                version: row.get::<String>(6)?.into(),
                empty_ticks: hashes_in(row, 7)?,
                news: row.get(8)?,
                transfers: row.get(9)?,
                images: row.get(10)?,
                inputs: row.get(11)?,
            })
        })
    }

    pub(super) fn read_headlines(
        &mut self,
        zone: ZoneNumber,
        first: Tick,
    ) -> Result<Vec<(Tick, u64, Vec<u8>)>> {
        let sql = "SELECT tick, hash, empty_ticks, news FROM ticks
                   WHERE zone = $1 AND tick >= $2 ORDER BY tick";
        let mut headlines = Vec::new();
        self.batch(&[(sql, params![zone, first])], |row| {
            let (tick, hash, empty_ticks) = (row.get(0)?, row.get(1)?, hashes_in(row, 2)?);
            let stored = TickRow { tick, hash, empty_ticks, ..TickRow::default() };
            let empty = stored.hashes().filter(|(it, _)| (first..tick).contains(it));
            headlines.extend(empty.map(|(tick, hash)| (tick, hash, Vec::new())));
            headlines.push((tick, hash, row.get(3)?));
            Ok(())
        })?;
        Ok(headlines)
    }

    /// Checks each zone's epoch, and keeps claims and patches out until the transaction ends.
    pub(super) fn fence(
        &mut self,
        mut epochs: impl Iterator<Item = (ZoneNumber, u64)> + Clone,
    ) -> Result<Fenced> {
        // Shared, so that a checkpoint holds up no tick.
        let sql = concat!(
            "SELECT number, epoch, ",
            newest_ticks!(),
            " FROM zones WHERE number = $1 FOR SHARE"
        );
        let in_order: VecMap<_, _> = epochs.clone().collect();
        let mut reads: Vec<_> = in_order.into_keys().map(|zone| (sql, params![zone])).collect();
        // A statement of its own, so that it sees a patch that the locks have waited for.
        reads.push(("SELECT CAST(NULL AS BIGINT), last_removal FROM current_content", params![]));
        let (mut fenced, mut current) = (Fenced::default(), VecMap::new());
        self.batch(&reads, |row| {
            if let Some(zone) = row.get::<Option<ZoneNumber>>(0)? {
                current.insert(zone, row.get::<u64>(1)?);
                fenced.last_ticks.insert(zone, last_tick_in(row, 2)?);
            } else {
                fenced.last_removal = row.get(1)?;
            }
            Ok(())
        })?;
        match epochs.find(|(zone, epoch)| current.get(zone) != Some(epoch)) {
            Some((zone, _)) => Err(Error::Deposed(zone)),
            None => Ok(fenced),
        }
    }

    /// In a transaction.
    pub(super) fn append(&mut self, commits: &[Commit], content_serial: Option<u64>) -> Result<()> {
        let mut fenced = self.fence(commits.iter().map(|it| (it.zone, it.epoch)))?;
        let (mut new, mut repeats) = (Vec::new(), Vec::new());
        for commit in commits {
            let last = fenced.last_ticks.entry(commit.zone).or_default();
            if commit.row.first_tick() == last.after(1) {
                *last = commit.tick();
                new.push(commit);
            } else if commit.tick() <= *last {
                repeats.push(commit);
            } else {
                return Err(Error::Conflict(commit.row.first_tick()));
            }
        }
        if !new.is_empty() {
            if content_serial.is_some_and(|serial| serial < fenced.last_removal) {
                return Err(Error::Patched);
            }
            self.insert_ticks(&new)?;
        }
        for Commit { zone, row, .. } in repeats {
            let sql = "SELECT hash FROM ticks WHERE zone = $1 AND tick = $2";
            if self.one(sql, params![zone, row.tick], |it| it.get(0))? != Some(row.hash) {
                return Err(Error::Conflict(row.tick));
            }
        }
        Ok(())
    }

    fn insert_ticks(&mut self, commits: &[&Commit]) -> Result<()> {
        let patches: VecMap<_, _> =
            commits.iter().flat_map(|it| &it.patches).map(|it| (it.hash, it)).collect();
        patches.into_values().try_for_each(|content| self.ensure_content(content, None))?;

        let hash_bytes =
            |it: &&Commit| it.row.empty_ticks.iter().flat_map(|hash| hash.to_le_bytes()).collect();
        let empty_ticks: Vec<Vec<u8>> = commits.iter().map(hash_bytes).collect();
        let mut writes: Vec<_> = commits
            .iter()
            .zip(&empty_ticks)
            .flat_map(|(it, empty)| insertions(it, empty))
            .collect();
        let mut moved: Vec<_> = commits.iter().flat_map(|it| moves(it)).collect();
        // Two nodes that lock characters in the same order cannot deadlock.
        sort_by_key(&mut moved, |(id, ..)| *id);
        let inserts = writes.len();
        let moved = moved.into_iter().map(|(_, update, error)| (update, error));
        let (updates, errors): (Vec<_>, Vec<_>) =
            moved.chain(commits.iter().flat_map(|it| receipts(it))).unzip();
        writes.extend(updates);
        let changed = self.run_batch(&writes)?;
        let failed = changed[inserts..].iter().zip(errors).find(|(rows, _)| **rows != 1);
        failed.map_or(Ok(()), |(_, error)| Err(error))?;
        let exchanges = || commits.iter().map(|it| &it.exchange);
        self.answer_calls(exchanges().flat_map(|it| &it.answers))?;
        self.queue_webhooks(exchanges().flat_map(|it| &it.webhooks).collect())?;
        self.queue_messages(exchanges().flat_map(|it| &it.sent).collect())
    }
}
