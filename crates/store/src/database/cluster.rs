//! What servers that share a store tell each other through it.

use super::{Backend, Database, Row, params};
use crate::contract::{FIRST_EPOCH, NodeId, ZoneRow};
use crate::error::Result;
use truetick_sim::{RULES_VERSION, ZoneId};

const FORGOTTEN_AFTER_MS: u64 = 3_600_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeRow {
    pub id: NodeId,
    pub name: String,
    pub has_bus: bool,
    pub is_leaving: bool,
    pub players: u32,
    /// Since its last heartbeat, by the database's clock.
    pub silent_ms: u64,
}

pub(super) fn zone_row(row: &Row<'_>) -> Result<ZoneRow> {
    let id = row.get::<String>(1)?.as_str().into();
    Ok(ZoneRow { number: row.get(0)?, id, owner: row.get(2)?, epoch: row.get(3)? })
}

impl Database {
    /// In a transaction.
    pub(super) fn raise_epoch(
        &mut self,
        zone: &ZoneId,
        seen_epoch: u64,
        owner: Option<NodeId>,
    ) -> Result<Option<ZoneRow>> {
        let id = zone.as_str();
        if seen_epoch > 0 {
            let sql = "UPDATE zones SET owner = $1, epoch = epoch + 1 WHERE id = $2 AND epoch = $3
                       RETURNING number, id, owner, epoch";
            return self.one(sql, params![owner, id, seen_epoch], zone_row);
        }
        // It goes round again only when another zone has just taken the number.
        while self.one("SELECT 1 FROM zones WHERE id = $1", params![id], |_| Ok(()))?.is_none() {
            let sql = "INSERT INTO zones
                       VALUES ((SELECT coalesce(max(number) + 1, 0) FROM zones), $1, $2, $3)
                       ON CONFLICT DO NOTHING RETURNING number, id, owner, epoch";
            if let Some(row) = self.one(sql, params![id, owner, FIRST_EPOCH], zone_row)? {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    /// Stores this node's row, and returns every node's, by id.
    pub fn heartbeat(&mut self, own: &NodeRow) -> Result<Vec<NodeRow>> {
        let NodeRow { id, name, has_bus, is_leaving, players, .. } = own;
        let now = self.clock_ms();
        let store = format!(
            "INSERT INTO nodes VALUES ($1, $2, $3, $4, $5, {now}) ON CONFLICT (id) DO UPDATE SET
                 name = $2, has_bus = $3, is_leaving = $4, players = $5, seen_at_ms = {now}"
        );
        let forget = format!("DELETE FROM nodes WHERE seen_at_ms < {now} - $1");
        let list = format!(
            "SELECT id, name, has_bus, is_leaving, players, {now} - seen_at_ms FROM nodes ORDER BY id"
        );
        let statements = [
            (&*store, params![id, name, has_bus, is_leaving, players]),
            (&*forget, params![FORGOTTEN_AFTER_MS]),
            (&*list, params![]),
        ];
        let mut nodes = Vec::new();
        let mut read = |row: &Row<'_>| {
            nodes.push(NodeRow {
                id: row.get(0)?,
                name: row.get(1)?,
                has_bus: row.get(2)?,
                is_leaving: row.get(3)?,
                players: row.get(4)?,
                // A clock can be set back.
                silent_ms: row.get::<i64>(5)?.try_into().unwrap_or(0),
            });
            Ok(())
        };
        // In a transaction, a heartbeat that the network held up for long is never taken.
        self.write(|db| db.batch(&statements, &mut read))?;
        Ok(nodes)
    }

    pub fn remove_node(&mut self, id: NodeId) -> Result<()> {
        self.run("DELETE FROM nodes WHERE id = $1", params![id]).map(drop)
    }

    /// One transaction, during which no tick commits and no claim happens. `work` may call any
    /// method of this connection. It must be quick, and on PostgreSQL never pause for 3 s.
    pub fn write_alone<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.write(|db| {
            if let Backend::Postgres(_) = db.backend {
                db.run("LOCK TABLE zones IN EXCLUSIVE MODE", params![])?;
            }
            work(db)
        })
    }

    /// Raises every zone's epoch, and keeps its owner.
    pub fn depose_all(&mut self) -> Result<()> {
        self.write_alone(|db| db.run("UPDATE zones SET epoch = epoch + 1", params![]).map(drop))
    }

    pub fn edition_hash(&mut self) -> Result<Option<u64>> {
        self.one("SELECT hash FROM edition", params![], |row| row.get(0))
    }

    /// Its hash, the rules version that stored it, and its bytes.
    pub fn edition(&mut self) -> Result<Option<(u64, u32, Vec<u8>)>> {
        let sql = "SELECT hash, rules, bytes FROM edition";
        self.one(sql, params![], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))
    }

    pub fn set_edition(&mut self, hash: u64, bytes: &[u8]) -> Result<()> {
        let sql = "INSERT INTO edition VALUES (0, $1, $2, $3)
                   ON CONFLICT (id) DO UPDATE SET hash = $1, rules = $2, bytes = $3";
        self.write(|db| db.run(sql, params![hash, RULES_VERSION, bytes]).map(drop))
    }
}
