//! The queue of webhooks. A tick's commit adds to it, and any node sends from it.

use super::connection::Database;
use super::value::{pair, params};
use crate::error::Result;
use crate::format::{decode_value, encode_value};
use std::collections::BTreeMap;
use truetick_sim::Value;

/// For each name. Further ones are dropped.
pub const MAX_WEBHOOKS_WAITING: usize = 10_000;
/// One that is due later than this was dated by a clock that was ahead.
const LONGEST_WAIT_MS: u64 = 2 * 3_600_000;

pub struct Webhook {
    pub number: u64,
    pub made_at_ms: u64,
    /// With the one for which it was taken.
    pub tries: u32,
    pub data: Result<Value>,
}

impl Database {
    /// In a transaction.
    pub(super) fn queue_webhooks(&mut self, webhooks: Vec<&(String, Value)>) -> Result<()> {
        let mut by_name = BTreeMap::<&str, Vec<_>>::new();
        webhooks
            .into_iter()
            .for_each(|(name, data)| by_name.entry(name).or_default().push(encode_value(data)));
        for (name, all) in by_name {
            let sql = "SELECT count(*) FROM webhooks WHERE name = $1";
            let waiting = self.one(sql, params![name], |row| row.get(0))?.unwrap_or(0);
            let room = MAX_WEBHOOKS_WAITING.saturating_sub(waiting);
            if (1..=all.len()).contains(&room) {
                tracing::error!(
                    "{MAX_WEBHOOKS_WAITING} of the webhook `{name}` wait: further ones are dropped"
                );
            }
            let sql = format!(
                "INSERT INTO webhooks (name, made_at_ms, due_ms, tries, data)
                VALUES ($1, {now}, {now}, 0, $2)",
                now = self.clock_ms()
            );
            let inserts = all.iter().take(room).map(|data| (&*sql, params![name, data]));
            self.run_batch(&inserts.collect::<Vec<_>>())?;
        }
        Ok(())
    }

    /// Those that are due longest. For `lease_ms`, no other server takes them.
    pub fn take_webhooks(
        &mut self,
        name: &str,
        limit: usize,
        lease_ms: u64,
    ) -> Result<Vec<Webhook>> {
        let now = self.clock_ms();
        // In a subquery, so that PostgreSQL reads its clock once and can use the index.
        let sql = format!(
            "SELECT number, due_ms FROM webhooks WHERE name = $1
            AND (due_ms <= (SELECT {now}) OR due_ms > (SELECT {now}) + $2) ORDER BY due_ms, number LIMIT $3"
        );
        let due: Vec<(u64, u64)> = self.all(&sql, params![name, LONGEST_WAIT_MS, limit], pair)?;
        let sql = format!(
            "UPDATE webhooks SET due_ms = {now} + $3, tries = tries + 1 WHERE number = $1 AND due_ms = $2
            RETURNING number, made_at_ms, tries, data"
        );
        let takes: Vec<_> =
            due.iter().map(|(number, due_ms)| (&*sql, params![number, due_ms, lease_ms])).collect();
        if takes.is_empty() {
            return Ok(Vec::new());
        }
        self.write(|db| {
            db.read_batch(&takes, |row| {
                let data = decode_value(&row.get::<Vec<u8>>(3)?, "a webhook");
                Ok(Webhook {
                    number: row.get(0)?,
                    made_at_ms: row.get(1)?,
                    tries: row.get(2)?,
                    data,
                })
            })
        })
    }

    /// Each by its number, with the pause before its next try. Without one it leaves the queue.
    pub fn settle_webhooks(&mut self, endings: &[(u64, Option<u64>)]) -> Result<()> {
        let postpone =
            format!("UPDATE webhooks SET due_ms = {} + $2 WHERE number = $1", self.clock_ms());
        let writes = endings.iter().map(|(number, pause_ms)| match pause_ms {
            Some(pause_ms) => (&*postpone, params![number, pause_ms]),
            None => ("DELETE FROM webhooks WHERE number = $1", params![number]),
        });
        let writes: Vec<_> = writes.collect();
        self.write(|db| db.run_batch(&writes).map(drop))
    }

    /// By name: how many wait, and when the oldest was made.
    pub fn webhook_queues(&mut self) -> Result<Vec<(String, usize, u64)>> {
        let sql =
            "SELECT name, count(*), min(made_at_ms) FROM webhooks GROUP BY name ORDER BY name";
        self.all(sql, params![], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))
    }
}
