//! Zones, their history and their characters in SQL.

use super::clocks::RUNNING_CLOCK_STEP_SECONDS;
use super::connection::Database;
use super::value::{Row, pair, params};
use crate::contract::ZoneStore;
use crate::error::{Error, Result};
use crate::rows::*;
use std::collections::BTreeMap;
use truetick_sim::{EntityId, MapId, Secret, Tick, ZoneId};

const WITH_ID: &str = "SELECT number, id, map, owner, epoch FROM zones WHERE id = $1";

/// Of `number, id, map, owner, epoch`.
fn zone_row(row: &Row<'_>) -> Result<ZoneRow> {
    let (id, map) = (row.get(1)?, row.get::<String>(2)?.as_str().into());
    Ok(ZoneRow { number: row.get(0)?, id, map, owner: row.get(3)?, epoch: row.get(4)? })
}

impl Database {
    /// In a transaction. `None` if the zone has a row already.
    pub(super) fn add_zone(
        &mut self,
        id: &ZoneId,
        map: &MapId,
        owner: Option<NodeId>,
    ) -> Result<Option<ZoneRow>> {
        // It goes round again only when another zone has just taken the number.
        loop {
            let sql =
                "SELECT coalesce((SELECT max(number) + 1 FROM zones WHERE number >= next_zone), next_zone)
                       FROM world WHERE NOT EXISTS (SELECT 1 FROM zones WHERE id = $1)";
            let Some(number) = self.one(sql, params![id.as_str()], |row| row.get(0))? else {
                return Ok(None);
            };
            let row =
                ZoneRow { number, id: id.clone(), map: map.clone(), owner, epoch: FIRST_EPOCH };
            if self.insert_zone(&row)? {
                return Ok(Some(row));
            }
        }
    }

    /// In a transaction. False if its number or its id is taken.
    pub(super) fn insert_zone(&mut self, row: &ZoneRow) -> Result<bool> {
        let ZoneRow { number, id, map, owner, epoch } = row;
        let sql = "INSERT INTO zones VALUES ($1, $2, $3, $4, $5, NULL) ON CONFLICT DO NOTHING";
        let is_new = self.run(sql, params![number, id.as_str(), map.as_str(), owner, epoch])? == 1;
        if is_new {
            self.run("UPDATE world SET next_zone = $1 + 1", params![number])?;
        }
        Ok(is_new)
    }
}

impl ZoneStore for Database {
    fn secret(&mut self) -> Result<Secret> {
        let secret = self.one("SELECT secret FROM world", params![], |row| row.get(0))?;
        secret.map(Secret).ok_or_else(|| Error::Damaged("it has no secret".into()))
    }

    fn zones(&mut self) -> Result<Vec<ZoneRow>> {
        let sql = "SELECT number, id, map, owner, epoch FROM zones ORDER BY number";
        self.all(sql, params![], zone_row)
    }

    fn zone(&mut self, number: ZoneNumber) -> Result<Option<ZoneRow>> {
        let sql = "SELECT number, id, map, owner, epoch FROM zones WHERE number = $1";
        self.one(sql, params![number], zone_row)
    }

    fn awake_zones_and(&mut self, others: &[ZoneId]) -> Result<Vec<ZoneRow>> {
        let awake =
            ("SELECT number, id, map, owner, epoch FROM zones WHERE owner IS NOT NULL", params![]);
        let named = others.iter().map(|id| (WITH_ID, params![id.as_str()]));
        let mut rows = BTreeMap::new();
        self.batch(&Vec::from_iter([awake].into_iter().chain(named)), |row| {
            zone_row(row).map(|it| _ = rows.insert(it.number, it))
        })?;
        Ok(rows.into_values().collect())
    }

    fn zone_with_id(&mut self, id: &ZoneId) -> Result<Option<ZoneRow>> {
        self.one(WITH_ID, params![id.as_str()], zone_row)
    }

    fn set_alarm(&mut self, zone: &ZoneRow, at_ms: Option<u64>) -> Result<()> {
        let sql = "UPDATE zones SET alarm_ms = $3
            WHERE number = $1 AND epoch = $2 AND coalesce(alarm_ms, 0) <> coalesce($3, 0)";
        self.run(sql, params![zone.number, zone.epoch, at_ms]).map(drop)
    }

    fn alarms(&mut self, limit: usize) -> Result<Vec<(u64, ZoneId)>> {
        let sql = "SELECT alarm_ms, id FROM zones WHERE alarm_ms IS NOT NULL AND owner IS NULL
            ORDER BY alarm_ms LIMIT $1";
        self.all(sql, params![limit], pair)
    }

    fn claim(
        &mut self,
        zone: &ZoneId,
        map: &MapId,
        seen_epoch: u64,
        owner: Option<NodeId>,
    ) -> Result<Option<ZoneRow>> {
        if seen_epoch == 0 {
            return self.write(|db| db.add_zone(zone, map, owner));
        }
        let sql = "UPDATE zones SET owner = $1, epoch = epoch + 1 WHERE id = $2 AND epoch = $3
                   RETURNING number, id, map, owner, epoch";
        self.write(|db| db.one(sql, params![owner, zone.as_str(), seen_epoch], zone_row))
    }

    fn commit(&mut self, commits: &[Commit], content_serial: Option<u64>) -> Result<()> {
        self.write(|db| db.append(commits, content_serial))
    }

    fn last_tick(&mut self, zone: ZoneNumber) -> Result<Tick> {
        self.newest_tick(zone)
    }

    fn ticks(&mut self, zone: ZoneNumber, first: Tick, limit: usize) -> Result<Vec<TickRow>> {
        self.read_rows(zone, first, limit)
    }

    fn headlines(&mut self, zone: ZoneNumber, first: Tick) -> Result<Vec<(Tick, u64, Vec<u8>)>> {
        self.read_headlines(zone, first)
    }

    fn eras(&mut self, zone: ZoneNumber) -> Result<Vec<(Tick, u64)>> {
        let sql = "SELECT tick, number FROM eras WHERE zone = $1 ORDER BY tick";
        self.all(sql, params![zone], pair)
    }

    fn save_checkpoint(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        self.write_checkpoint(checkpoint)
    }

    fn checkpoints(&mut self, zone: ZoneNumber) -> Result<Vec<(CheckpointInfo, u64)>> {
        let sql = "SELECT tick, chain, rules, content_hash, saved_at, history_bytes
                   FROM checkpoints WHERE zone = $1 ORDER BY tick, chain";
        self.all(sql, params![zone], |row| {
            let (tick, chain, rules) = (row.get(0)?, row.get(1)?, row.get(2)?);
            let (content_hash, saved_at) = (row.get(3)?, row.get(4)?);
            Ok((CheckpointInfo { zone, tick, chain, rules, content_hash, saved_at }, row.get(5)?))
        })
    }

    fn checkpoint_state(&mut self, info: CheckpointInfo) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT state FROM checkpoints WHERE zone = $1 AND tick = $2 AND chain = $3";
        self.one(sql, params![info.zone, info.tick, info.chain], |row| row.get(0))
    }

    fn footprints(&mut self) -> Result<Vec<Footprint>> {
        let sql = "SELECT number,
            (SELECT CAST(coalesce(sum(history_bytes), 0) AS BIGINT) FROM checkpoints WHERE zone = number),
            (SELECT saved_at FROM checkpoints WHERE zone = number ORDER BY tick, chain LIMIT 1 OFFSET 1),
            (SELECT count(*) FROM checkpoints WHERE zone = number)
            FROM zones ORDER BY number";
        self.all(sql, params![], |row| {
            let (second_saved_at, checkpoints) = (row.get(2)?, row.get(3)?);
            Ok(Footprint { zone: row.get(0)?, bytes: row.get(1)?, checkpoints, second_saved_at })
        })
    }

    fn running_age(&mut self, zone: ZoneNumber) -> Result<Option<u64>> {
        let sql = "SELECT (SELECT seconds FROM running_clock) - coalesce(running_at, saved_at)
                   FROM checkpoints WHERE zone = $1 ORDER BY tick, chain LIMIT 1 OFFSET 1";
        let age: Option<i64> = self.one(sql, params![zone], |row| row.get(0))?.flatten();
        Ok(age.map(|age| RUNNING_CLOCK_STEP_SECONDS.saturating_add_signed(age)))
    }

    fn drop_history(&mut self, keep: CheckpointInfo, add: &[Balance]) -> Result<()> {
        self.drop_before(keep, add)
    }

    fn opening_balances(&mut self, zone: ZoneNumber) -> Result<Vec<Balance>> {
        self.balances(zone)
    }

    fn characters(
        &mut self,
        first: EntityId,
        limit: usize,
    ) -> Result<Vec<(EntityId, Whereabouts)>> {
        let sql = "SELECT id, zone, state FROM characters WHERE id >= $1 ORDER BY id LIMIT $2";
        self.all(sql, params![first, limit], |row| {
            let whereabouts = match (row.get(1)?, row.get(2)?) {
                (Some(zone), _) => Whereabouts::InZone(zone),
                (None, Some(state)) => Whereabouts::Offline(state),
                (None, None) => Whereabouts::New,
            };
            Ok((row.get(0)?, whereabouts))
        })
    }
}
