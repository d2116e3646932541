//! Heartbeats in SQL.

use super::connection::Database;
use super::value::{Row, params};
use crate::contract::NodeStore;
use crate::error::Result;
use crate::rows::{NodeId, NodeRow};
use truetick_sim::Tenths;

const FORGOTTEN_AFTER_MS: u64 = 3_600_000;
/// A heartbeat further ahead than this is from before the clock was set back.
const MAX_AHEAD_MS: u64 = 2_000;

fn node_row(row: &Row<'_>) -> Result<NodeRow> {
    Ok(NodeRow {
        id: row.get(0)?,
        name: row.get(1)?,
        has_bus: row.get(2)?,
        is_leaving: row.get(3)?,
        players: row.get(4)?,
        // Loads only guide placement, so damaged ones must not stop every heartbeat.
        loads: postcard::from_bytes(&row.get::<Vec<u8>>(5)?).unwrap_or_default(),
        rules: row.get(6)?,
        silent_ms: row.get::<i64>(7)?.try_into().unwrap_or(0),
    })
}

impl Database {
    fn list_nodes(&mut self) -> String {
        format!(
            "SELECT id, name, has_bus, is_leaving, players, loads, rules, {} - seen_at_ms
             FROM nodes ORDER BY id",
            self.clock_ms()
        )
    }
}

impl NodeStore for Database {
    fn heartbeat(&mut self, own: &NodeRow) -> Result<Vec<NodeRow>> {
        let NodeRow { id, name, has_bus, is_leaving, players, loads, rules, .. } = own;
        let loads = postcard::to_stdvec(loads).expect("numbers serialise into memory");
        let now = self.clock_ms();
        let store = format!(
            "INSERT INTO nodes VALUES ($1, $2, $3, $4, $5, $6, $7, {now}) ON CONFLICT (id) DO UPDATE SET
                 name = $2, has_bus = $3, is_leaving = $4, players = $5, loads = $6,
                 rules = $7, seen_at_ms = {now}"
        );
        let forget = format!("DELETE FROM nodes WHERE seen_at_ms < {now} - $1");
        // Or a dead node would count as alive until the clock had caught up.
        let correct = format!("UPDATE nodes SET seen_at_ms = {now} WHERE seen_at_ms > {now} + $1");
        let list = self.list_nodes();
        let statements = [
            (&*store, params![id, name, has_bus, is_leaving, players, &loads, rules]),
            (&*forget, params![FORGOTTEN_AFTER_MS]),
            (&*correct, params![MAX_AHEAD_MS]),
            (&*list, params![]),
        ];
        // In a transaction, a heartbeat that the network held up for long is never taken.
        self.write(|db| db.read_batch(&statements, node_row))
    }

    fn nodes(&mut self) -> Result<Vec<NodeRow>> {
        let list = self.list_nodes();
        self.all(&list, params![], node_row)
    }

    fn raise_world_clock(&mut self, time: Tenths) -> Result<Tenths> {
        // In no transaction, so that a node which freezes holds up no other's heartbeat.
        let sql = "INSERT INTO world_clock VALUES (0, $1) ON CONFLICT (id) DO UPDATE
            SET tenths = CASE WHEN world_clock.tenths < $1 THEN $1 ELSE world_clock.tenths END
            RETURNING tenths";
        Ok(self.one(sql, params![time.0], |row| row.get(0))?.map_or(time, Tenths))
    }

    fn remove_node(&mut self, id: NodeId) -> Result<()> {
        self.run("DELETE FROM nodes WHERE id = $1", params![id]).map(drop)
    }
}
