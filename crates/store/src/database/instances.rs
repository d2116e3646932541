//! Copies and retired instances in SQL.

use super::checkpoints::BYTES_DELETED_AT_A_TIME;
use super::clocks::RUNNING_CLOCK_STEP_SECONDS;
use super::connection::Database;
use super::value::{Row, pair, params};
use crate::contract::{InstanceStore, ZoneStore};
use crate::error::Result;
use crate::groups::Kind;
use crate::rows::{Balance, CheckpointInfo, NO_ZONE, RetiredZone, ZoneNumber, ZoneRow};
use truetick_sim::{EntityId, MapId, Tick, ZoneId};

const RETIRED: &str = "SELECT serial, number, id, retired_at,
    (SELECT seconds FROM running_clock) - running_at, bytes FROM retired_zones";

fn retired(row: &Row<'_>) -> Result<RetiredZone> {
    let number = row.get(1)?;
    Ok(RetiredZone {
        serial: row.get(0)?,
        number,
        id: format!("{}~{number}", row.get::<String>(2)?).as_str().into(),
        retired_at: row.get(3)?,
        running_age: row
            .get::<Option<i64>>(4)?
            .map(|it| RUNNING_CLOCK_STEP_SECONDS.saturating_add_signed(it)),
        bytes: row.get(5)?,
    })
}

impl Database {
    /// Those that have not retired, the newest first, each with how many characters are in it.
    pub fn instances(&mut self, limit: usize) -> Result<Vec<(ZoneId, usize)>> {
        let sql = "SELECT id, (SELECT count(*) FROM characters WHERE zone = number) FROM zones
            WHERE id <> map ORDER BY number DESC LIMIT $1";
        self.all(sql, params![limit], pair)
    }

    fn forget_ticks_and_row(&mut self, zone: ZoneNumber) -> Result<()> {
        let last = self.last_tick(zone)?;
        self.delete_ticks(zone, Tick(0), last)?;
        self.write(|db| {
            db.lock_balances()?;
            let sql = "DELETE FROM retired_zones WHERE number = $1 RETURNING bytes";
            let bytes: u64 = db.one(sql, params![zone], |row| row.get(0))?.unwrap_or(0);
            db.run("UPDATE world SET retired_bytes = retired_bytes - $1", params![bytes]).map(drop)
        })
    }
}

impl InstanceStore for Database {
    fn populations(&mut self, map: &MapId) -> Result<Vec<(ZoneId, usize)>> {
        let sql = "SELECT id, (SELECT count(*) FROM characters WHERE zone = number) FROM zones
            WHERE map = $1 AND owner IS NOT NULL";
        self.all(sql, params![map.as_str()], pair)
    }

    fn party_zones(
        &mut self,
        map: &MapId,
        players: &[EntityId],
    ) -> Result<Vec<(EntityId, ZoneId)>> {
        let sql = "SELECT own.character, zones.id FROM members AS own
            JOIN members AS mate ON mate.group_id = own.group_id
            JOIN characters ON characters.id = mate.character
            JOIN zones ON zones.number = characters.zone
            WHERE own.character = $1 AND own.kind = $2 AND zones.map = $3 ORDER BY zones.number";
        let reads = players.iter().map(|id| (sql, params![id, Kind::Party as u32, map.as_str()]));
        self.read_batch(&reads.collect::<Vec<_>>(), pair)
    }

    fn retire(
        &mut self,
        zone: &ZoneRow,
        oldest: CheckpointInfo,
        add: &[Balance],
        now: u64,
    ) -> Result<bool> {
        let ZoneRow { number, id, epoch, .. } = zone;
        self.write(|db| {
            db.lock_balances()?;
            db.fence(std::iter::once((*number, *epoch)))?;
            let checkpoints = db.checkpoints(*number)?;
            if checkpoints.first().is_none_or(|(first, _)| *first != oldest) {
                return Ok(false);
            }
            let opening = db.balances(*number)?;
            db.add_balances(NO_ZONE, &[&opening[..], add].concat())?;
            let bytes: u64 = checkpoints.iter().map(|(_, bytes)| bytes).sum();
            let insert = "INSERT INTO retired_zones SELECT retired_count, $1, $2, $3,
                (SELECT seconds FROM running_clock), $4 FROM world";
            let count = "UPDATE world SET retired_count = retired_count + 1, retired_bytes = retired_bytes + $1";
            let writes = [
                ("DELETE FROM opening_balances WHERE zone = $1", params![number]),
                ("DELETE FROM zones WHERE number = $1", params![number]),
                (insert, params![number, id.as_str(), now, bytes]),
                (count, params![bytes]),
            ];
            db.run_batch(&writes).map(|_| true)
        })
    }

    fn retired_zones(&mut self, first: u64, limit: usize) -> Result<Vec<RetiredZone>> {
        self.all(
            &format!("{RETIRED} WHERE serial >= $1 ORDER BY serial LIMIT $2"),
            params![first, limit],
            retired,
        )
    }

    fn retired_zone(&mut self, number: ZoneNumber) -> Result<Option<RetiredZone>> {
        self.one(&format!("{RETIRED} WHERE number = $1"), params![number], retired)
    }

    fn newest_retired(&mut self, limit: usize) -> Result<Vec<RetiredZone>> {
        self.all(&format!("{RETIRED} ORDER BY serial DESC LIMIT $1"), params![limit], retired)
    }

    fn retired_count(&mut self) -> Result<u64> {
        Ok(self.one("SELECT retired_count FROM world", params![], |row| row.get(0))?.unwrap_or(0))
    }

    fn retired_bytes(&mut self) -> Result<u64> {
        Ok(self.one("SELECT retired_bytes FROM world", params![], |row| row.get(0))?.unwrap_or(0))
    }

    fn forget_retired(&mut self, &RetiredZone { number, bytes, .. }: &RetiredZone) -> Result<()> {
        let is_small = bytes < BYTES_DELETED_AT_A_TIME;
        let deletes = [
            "DELETE FROM checkpoints WHERE zone = $1",
            "DELETE FROM eras WHERE zone = $1",
            "DELETE FROM patches WHERE zone = $1",
        ];
        self.write(|db| {
            db.lock_balances()?;
            db.run_batch(&deletes.map(|sql| (sql, params![number])))?;
            if is_small { db.forget_ticks_and_row(number) } else { Ok(()) }
        })?;
        if is_small { Ok(()) } else { self.forget_ticks_and_row(number) }
    }
}
