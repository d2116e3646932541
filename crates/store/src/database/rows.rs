//! The storage contract in SQL.

use super::cluster::zone_row;
use super::journal::{LAST_POSSIBLE, key, tick_of};
use super::{Database, params};
use crate::contract::*;
use crate::error::{Error, Result};
use truetick_sim::{EntityId, Secret, Tick, ZoneId};

pub(super) fn admit(
    db: &mut Database,
    admission: &Admission,
    now: u64,
    expires_at: u64,
) -> Result<Option<Admitted>> {
    match admission {
        Admission::NewGuest { token_hash, name } => {
            let player = db.create_character(name)?;
            let sql = "INSERT INTO tokens VALUES ($1, $2, $3, 1, 0)";
            db.run(sql, params![token_hash, player, expires_at])?;
            Ok(Some(Admitted { player, name: name.clone() }))
        }
        Admission::Returning { token_hash } => db.one(
            "UPDATE tokens SET expires_at = $1
             WHERE hash = $2 AND expires_at > $3 AND is_guest = 1 AND is_revoked = 0
             RETURNING character, (SELECT name FROM characters WHERE id = tokens.character)",
            params![expires_at, token_hash, now],
            |row| Ok(Admitted { player: row.get(0)?, name: row.get(1)? }),
        ),
    }
}

impl Store for Database {
    fn secret(&mut self) -> Result<Secret> {
        let secret = self.one("SELECT secret FROM world", params![], |row| row.get(0))?;
        secret.map(Secret).ok_or_else(|| Error::Damaged("it has no secret".into()))
    }

    fn zones(&mut self) -> Result<Vec<ZoneRow>> {
        self.all("SELECT number, id, owner, epoch FROM zones ORDER BY number", params![], zone_row)
    }

    fn claim(
        &mut self,
        zone: &ZoneId,
        seen_epoch: u64,
        owner: Option<NodeId>,
    ) -> Result<Option<ZoneRow>> {
        self.write(|db| db.raise_epoch(zone, seen_epoch, owner))
    }

    fn commit(&mut self, commits: &[Commit]) -> Result<()> {
        self.write(|db| db.append(commits))
    }

    fn last_tick(&mut self, zone: ZoneNumber) -> Result<Tick> {
        self.newest_tick(zone)
    }

    fn ticks(&mut self, zone: ZoneNumber, first: Tick, limit: usize) -> Result<Vec<TickRow>> {
        let sql = "SELECT key, hash, rules, chain, checksum, news, transfers, images, inputs
                   FROM ticks WHERE key BETWEEN $1 AND $2 ORDER BY key LIMIT $3";
        self.all(sql, params![key(zone, first), key(zone, LAST_POSSIBLE), limit], |row| {
            Ok(TickRow {
                tick: tick_of(row.get(0)?),
                hash: row.get(1)?,
                rules: row.get(2)?,
                chain: row.get(3)?,
                checksum: row.get(4)?,
                news: row.get(5)?,
                transfers: row.get(6)?,
                images: row.get(7)?,
                inputs: row.get(8)?,
            })
        })
    }

    fn headlines(&mut self, zone: ZoneNumber, first: Tick) -> Result<Vec<(Tick, u64, Vec<u8>)>> {
        let sql = "SELECT key, hash, news FROM ticks WHERE key BETWEEN $1 AND $2 ORDER BY key";
        self.all(sql, params![key(zone, first), key(zone, LAST_POSSIBLE)], |row| {
            Ok((tick_of(row.get(0)?), row.get(1)?, row.get(2)?))
        })
    }

    fn eras(&mut self, zone: ZoneNumber) -> Result<Vec<(Tick, u64)>> {
        let sql = "SELECT key, number FROM eras WHERE key BETWEEN $1 AND $2 ORDER BY key";
        self.all(sql, params![key(zone, Tick(0)), key(zone, LAST_POSSIBLE)], |row| {
            Ok((tick_of(row.get(0)?), row.get(1)?))
        })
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

    fn checkpoint_content(&mut self, info: CheckpointInfo) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT content FROM contents WHERE hash = $1 AND rules = $2";
        self.one(sql, params![info.content_hash, info.rules], |row| row.get(0))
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

    fn drop_history(&mut self, keep: CheckpointInfo, add: &[Balance]) -> Result<()> {
        self.write(|db| db.drop_before(keep, add))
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

    fn admit(
        &mut self,
        admissions: &[Admission],
        now: u64,
        expires_at: u64,
    ) -> Result<Vec<Option<Admitted>>> {
        self.write(|db| {
            admissions.iter().map(|admission| admit(db, admission, now, expires_at)).collect()
        })
    }
}
