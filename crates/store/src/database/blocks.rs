//! Block lists in SQL.

use super::connection::Database;
use super::value::{pair, params};
use crate::contract::BlockStore;
use crate::error::Result;
use truetick_sim::EntityId;

impl BlockStore for Database {
    fn blocked_by(&mut self, blocker: EntityId) -> Result<Vec<(EntityId, String)>> {
        let sql = "SELECT id, name FROM blocks JOIN characters ON id = blocked
                   WHERE blocker = $1 ORDER BY id";
        self.all(sql, params![blocker], pair)
    }

    fn has_blocked(&mut self, blocker: EntityId, other: EntityId) -> Result<bool> {
        let sql = "SELECT 1 FROM blocks WHERE blocker = $1 AND blocked = $2";
        Ok(self.one(sql, params![blocker, other], |_| Ok(()))?.is_some())
    }

    fn block(&mut self, blocker: EntityId, other: EntityId) -> Result<()> {
        let sql = "INSERT INTO blocks VALUES ($1, $2) ON CONFLICT DO NOTHING";
        self.run(sql, params![blocker, other]).map(drop)
    }

    fn unblock(&mut self, blocker: EntityId, other: EntityId, now_ms: u64) -> Result<()> {
        self.run(
            "DELETE FROM blocks WHERE blocker = $1 AND blocked = $2",
            params![blocker, other],
        )?;
        self.record_removal(blocker, now_ms)
    }
}
