//! Writes checkpoints, and drops the history before them.

use super::connection::Database;
use super::value::params;
use crate::error::{Error, Result};
use crate::rows::{Account, Balance, Checkpoint, CheckpointInfo, NO_ZONE, ZoneNumber};
use truetick_sim::{EntityId, Good, Tick};

/// About what a tick's row and its index entry take beside its blobs.
const ROW_OVERHEAD_BYTES: u32 = 64;
const ROW_BYTES: &str = "$1 + length(empty_ticks) + length(news) + length(transfers)
                         + length(images) + length(inputs)";
/// Whatever is deleted passes through SQLite's log, which on a full disk cannot grow.
pub(super) const BYTES_DELETED_AT_A_TIME: u64 = 512 << 10;

impl Database {
    /// Of the ticks since the checkpoint before.
    fn history_bytes(&mut self, info: CheckpointInfo) -> Result<usize> {
        let CheckpointInfo { zone, tick, chain, .. } = info;
        let sql = "SELECT tick FROM checkpoints WHERE zone = $1 AND (tick, chain) < ($2, $3)
                   ORDER BY tick DESC LIMIT 1";
        let previous: Option<Tick> = self.one(sql, params![zone, tick, chain], |row| row.get(0))?;
        let sql = format!(
            "SELECT CAST(coalesce(sum({ROW_BYTES}), 0) AS BIGINT) FROM ticks
             WHERE zone = $2 AND tick > $3 AND tick <= $4"
        );
        let params = params![ROW_OVERHEAD_BYTES, zone, previous.unwrap_or_default(), tick];
        Ok(self.one(&sql, params, |row| row.get(0))?.unwrap_or(0))
    }

    pub(super) fn write_checkpoint(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        let Checkpoint { info, epoch, state, content } = checkpoint;
        let CheckpointInfo { zone, tick, chain, rules, content_hash, saved_at } = *info;
        // Summed before the transaction, so that no tick's commit waits for it.
        let bytes = self.history_bytes(*info)? + state.len();
        self.write(|db| {
            db.fence(std::iter::once((zone, *epoch)))?;
            db.ensure_content(content, None)?;
            let sql = "INSERT INTO checkpoints
                       VALUES ($1, $2, $3, $4, $5, $6, $7, $8, (SELECT seconds FROM running_clock))
                       ON CONFLICT (zone, tick, chain) DO UPDATE SET rules = $4, content_hash = $5,
                           saved_at = $6, history_bytes = $7, state = $8";
            db.run(sql, params![zone, tick, chain, rules, content_hash, saved_at, bytes, state])
                .map(drop)
        })
    }

    /// Nothing reads ticks from before the oldest checkpoint, so they need not go together with it.
    pub(super) fn drop_before(&mut self, keep: CheckpointInfo, add: &[Balance]) -> Result<()> {
        let Some(oldest) = self.write(|db| db.drop_checkpoints(keep, add))? else { return Ok(()) };
        // From the very first, in case a crash has left some.
        match self.delete_ticks(keep.zone, Tick(0), keep.tick) {
            // SQLite cannot delete what lies in a damaged page, but can delete what follows it.
            Err(Error::Damaged(_)) => self.delete_ticks(keep.zone, oldest, keep.tick),
            deleted => deleted,
        }
    }

    pub(super) fn delete_ticks(
        &mut self,
        zone: ZoneNumber,
        mut after: Tick,
        last: Tick,
    ) -> Result<()> {
        let sql = format!(
            "SELECT tick, CAST({ROW_BYTES} AS BIGINT) FROM ticks
             WHERE zone = $2 AND tick > $3 AND tick <= $4 ORDER BY tick"
        );
        let (mut ends, mut bytes) = (Vec::new(), 0);
        self.batch(&[(&sql, params![ROW_OVERHEAD_BYTES, zone, after, last])], |row| {
            bytes += row.get::<u64>(1)?;
            if bytes >= BYTES_DELETED_AT_A_TIME {
                ends.push(row.get(0)?);
                bytes = 0;
            }
            Ok(())
        })?;
        for end in ends.into_iter().chain((bytes > 0).then_some(last)) {
            let sql = "DELETE FROM ticks WHERE zone = $1 AND tick > $2 AND tick <= $3";
            self.run(sql, params![zone, after, end])?;
            after = end;
        }
        Ok(())
    }

    /// In a transaction. Returns the tick of the oldest, if there were any.
    fn drop_checkpoints(&mut self, keep: CheckpointInfo, add: &[Balance]) -> Result<Option<Tick>> {
        let CheckpointInfo { zone, tick, chain, .. } = keep;
        self.lock_balances()?;
        let sql = "DELETE FROM checkpoints WHERE zone = $1 AND (tick, chain) < ($2, $3)
            AND EXISTS (SELECT 1 FROM zones WHERE number = $1) RETURNING tick";
        let dropped: Vec<Tick> = self.all(sql, params![zone, tick, chain], |row| row.get(0))?;
        let Some(oldest) = dropped.into_iter().min() else { return Ok(None) };
        let deletes = [
            // The era in which the kept ticks begin stays.
            "DELETE FROM eras WHERE zone = $1
             AND tick < (SELECT max(tick) FROM eras WHERE zone = $1 AND tick <= $2)",
            "DELETE FROM patches WHERE zone = $1 AND tick <= $2",
        ];
        let writes = deletes.map(|sql| (sql, params![zone, tick]));
        self.run_batch(&writes)?;
        self.add_balances(zone, add).map(|()| Some(oldest))
    }

    /// Until the transaction ends, no other node prunes, retires or writes off.
    pub(super) fn lock_balances(&mut self) -> Result<()> {
        self.run("SELECT 1 FROM world FOR UPDATE", params![]).map(drop)
    }

    /// In a transaction. They count as destroyed, so the audit still closes.
    pub(super) fn write_off(&mut self, holder: EntityId, holdings: Vec<(Good, u64)>) -> Result<()> {
        let balances = holdings.into_iter().flat_map(|(good, quantity)| {
            let amount = quantity.cast_signed();
            [
                Balance { account: Account::Holder(holder), good: good.clone(), amount: -amount },
                Balance { account: Account::Destroyed, good, amount },
            ]
        });
        self.lock_balances()?;
        self.add_balances(NO_ZONE, &balances.collect::<Vec<_>>())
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
        self.run_batch(&writes).map(drop)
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
