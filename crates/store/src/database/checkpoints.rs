//! Writes checkpoints, and drops the history before them.
//!
//! Both lock the world's row, so that no content is dropped as unused while a checkpoint that uses
//! it is on its way, and so that two nodes prune one after the other.

use super::journal::key;
use super::{Database, params};
use crate::contract::{Account, Balance, Checkpoint, CheckpointInfo, ZoneNumber};
use crate::error::{Error, Result};
use truetick_sim::{Good, Tick};

/// About what a tick's row takes beside its blobs.
const ROW_OVERHEAD_BYTES: u32 = 40;

impl Database {
    /// Of the ticks since the checkpoint before.
    fn history_bytes(&mut self, info: CheckpointInfo) -> Result<usize> {
        let CheckpointInfo { zone, tick, chain, .. } = info;
        let sql = "SELECT tick FROM checkpoints WHERE zone = $1 AND (tick, chain) < ($2, $3)
                   ORDER BY tick DESC LIMIT 1";
        let previous = self.one(sql, params![zone, tick, chain], |row| row.get(0))?;
        let sql = "SELECT CAST(coalesce(sum(
                       $1 + length(news) + length(transfers) + length(images) + length(inputs)
                   ), 0) AS BIGINT) FROM ticks WHERE key > $2 AND key <= $3";
        let (after, last) = (key(zone, previous.unwrap_or_default()), key(zone, tick));
        Ok(self.one(sql, params![ROW_OVERHEAD_BYTES, after, last], |row| row.get(0))?.unwrap_or(0))
    }

    pub(super) fn write_checkpoint(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        let Checkpoint { info, epoch, state, content } = checkpoint;
        let CheckpointInfo { zone, tick, chain, rules, content_hash, saved_at } = *info;
        // Summed before the transaction, so that no tick's commit waits for it.
        let bytes = self.history_bytes(*info)? + state.len();
        self.write(|db| {
            db.fence(std::iter::once((zone, *epoch)))?;
            db.run("SELECT 1 FROM world FOR SHARE", params![])?;
            // Content is large. A connection sends it once, which also mends a damaged copy.
            let sql = "SELECT 1 FROM contents WHERE hash = $1 AND rules = $2";
            if db.stored_content != Some((content_hash, rules))
                || db.one(sql, params![content_hash, rules], |_| Ok(()))?.is_none()
            {
                let sql = "INSERT INTO contents VALUES ($1, $2, $3) ON CONFLICT (hash, rules) DO UPDATE
                           SET content = excluded.content WHERE contents.content != excluded.content";
                db.run(sql, params![content_hash, rules, &content[..]])?;
            }
            let sql = "INSERT INTO checkpoints VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
                       ON CONFLICT (zone, tick, chain) DO UPDATE SET rules = $4, content_hash = $5,
                           saved_at = $6, history_bytes = $7, state = $8";
            db.run(sql, params![zone, tick, chain, rules, content_hash, saved_at, bytes, state])
        })?;
        self.stored_content = Some((content_hash, rules));
        Ok(())
    }

    /// In a transaction.
    pub(super) fn drop_before(&mut self, keep: CheckpointInfo, add: &[Balance]) -> Result<()> {
        let CheckpointInfo { zone, tick, chain, .. } = keep;
        self.run("SELECT 1 FROM world FOR UPDATE", params![])?;
        let sql = "DELETE FROM checkpoints WHERE zone = $1 AND (tick, chain) < ($2, $3)
                   RETURNING content_hash, rules";
        let contents: Vec<(u64, u32)> =
            self.all(sql, params![zone, tick, chain], |row| Ok((row.get(0)?, row.get(1)?)))?;
        if contents.is_empty() {
            return Ok(());
        }
        let keys = params![key(zone, Tick(0)), key(zone, tick)];
        // The era in which the kept ticks begin stays.
        let sql = "DELETE FROM eras WHERE key >= $1 AND key <
                   (SELECT max(key) FROM eras WHERE key BETWEEN $1 AND $2)";
        let mut writes =
            vec![(sql, keys.clone()), ("DELETE FROM ticks WHERE key BETWEEN $1 AND $2", keys)];
        let sql = "DELETE FROM contents WHERE hash = $1 AND rules = $2 AND NOT EXISTS
                   (SELECT 1 FROM checkpoints WHERE content_hash = $1 AND rules = $2)";
        writes.extend(contents.iter().map(|(hash, rules)| (sql, params![hash, rules])));
        self.batch(&writes, |_| Ok(()))?;
        self.add_balances(zone, add)
    }

    /// In a transaction.
    pub(super) fn add_balances(&mut self, zone: ZoneNumber, add: &[Balance]) -> Result<()> {
        let mut writes = Vec::new();
        let accounts: Vec<_> = add.iter().map(|it| account_name(it.account)).collect();
        for (Balance { good, amount, .. }, account) in add.iter().zip(&accounts) {
            let item = if let Good::Item(item) = good { item.as_str() } else { "" };
            let sql = "INSERT INTO opening_balances VALUES ($1, $2, $3, $4)
                       ON CONFLICT (zone, account, item) DO UPDATE
                       SET amount = opening_balances.amount + $4";
            writes.push((sql, params![zone, account, item, amount]));
            let sql = "DELETE FROM opening_balances
                       WHERE zone = $1 AND account = $2 AND item = $3 AND amount = 0";
            writes.push((sql, params![zone, account, item]));
        }
        self.batch(&writes, |_| Ok(())).map(drop)
    }

    pub(super) fn balances(&mut self, zone: ZoneNumber) -> Result<Vec<Balance>> {
        let sql = "SELECT account, item, amount FROM opening_balances WHERE zone = $1";
        self.all(sql, params![zone], |row| {
            let account = match row.get::<String>(0)?.as_str() {
                "created" => Account::Created,
                "destroyed" => Account::Destroyed,
                id => Account::Holder(
                    id.parse().map_err(|_| Error::Damaged(format!("a balance of {id:?}")))?,
                ),
            };
            let item: String = row.get(1)?;
            let good = if item.is_empty() { Good::Gold } else { Good::Item(item.as_str().into()) };
            Ok(Balance { account, good, amount: row.get(2)? })
        })
    }
}

fn account_name(account: Account) -> String {
    match account {
        Account::Created => "created".into(),
        Account::Destroyed => "destroyed".into(),
        Account::Holder(id) => id.to_string(),
    }
}
