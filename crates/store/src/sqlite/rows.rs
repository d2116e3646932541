//! The storage contract in SQLite's terms.

use super::Sqlite;
use crate::contract::*;
use crate::error::{Error, Result};
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{
    Connection, OptionalExtension, Params, Row, Transaction, TransactionBehavior, params,
};
use truetick_sim::{EntityId, Good, Secret, Tick};

const TICK_BITS: u32 = 48;
const LAST_POSSIBLE: Tick = Tick((1 << TICK_BITS) - 1);
/// About what a tick's row takes beside its blobs.
const ROW_OVERHEAD_BYTES: u32 = 40;

fn key(zone: ZoneNumber, tick: Tick) -> i64 {
    i64::from(zone) << TICK_BITS | tick.min(LAST_POSSIBLE).0.cast_signed()
}

fn tick_of(key: i64) -> Tick {
    Tick(key.cast_unsigned() & LAST_POSSIBLE.0)
}

/// SQLite's integers are signed, and hashes use all 64 bits.
fn hash_at(row: &Row<'_>, column: usize) -> rusqlite::Result<u64> {
    row.get(column).map(i64::cast_unsigned)
}

fn run(db: &Connection, sql: &str, params: impl Params) -> Result<usize> {
    Ok(db.prepare_cached(sql)?.execute(params)?)
}

fn all<T>(
    db: &Connection,
    sql: &str,
    params: impl Params,
    read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
) -> Result<Vec<T>> {
    Ok(db.prepare_cached(sql)?.query_map(params, read)?.collect::<rusqlite::Result<_>>()?)
}

fn one<T>(
    db: &Connection,
    sql: &str,
    params: impl Params,
    read: impl FnOnce(&Row<'_>) -> rusqlite::Result<T>,
) -> Result<Option<T>> {
    Ok(db.prepare_cached(sql)?.query_row(params, read).optional()?)
}

fn last_tick(db: &Connection, zone: ZoneNumber) -> Result<Tick> {
    let sql = "SELECT key FROM ticks WHERE key BETWEEN ? AND ? ORDER BY key DESC LIMIT 1";
    let journalled = one(db, sql, [key(zone, Tick(0)), key(zone, LAST_POSSIBLE)], |row| {
        row.get(0).map(tick_of)
    })?;
    let sql = "SELECT tick FROM checkpoints WHERE zone = ? ORDER BY tick DESC LIMIT 1";
    Ok(journalled.max(one(db, sql, [zone], |row| row.get(0).map(Tick))?).unwrap_or_default())
}

fn append(db: &Connection, Commit { zone, row, arrivals, departures }: &Commit) -> Result<()> {
    let key = key(*zone, row.tick);
    if row.tick != last_tick(db, *zone)?.after(1) {
        let stored = one(db, "SELECT hash FROM ticks WHERE key = ?", [key], |row| hash_at(row, 0))?;
        return if stored == Some(row.hash) { Ok(()) } else { Err(Error::Conflict(row.tick)) };
    }
    let TickRow { hash, rules, chain, checksum, news, transfers, images, inputs, .. } = row;
    let values = params![
        key,
        hash.cast_signed(),
        rules,
        chain,
        checksum.cast_signed(),
        news,
        transfers,
        images,
        inputs
    ];
    run(db, "INSERT INTO ticks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", values)?;
    for id in arrivals {
        let sql = "UPDATE characters SET zone = ?, state = NULL WHERE id = ? AND zone IS NULL";
        if run(db, sql, params![zone, id.number()])? != 1 {
            return Err(Error::NotOffline(*id));
        }
    }
    for (id, state) in departures {
        let sql = "UPDATE characters SET zone = NULL, state = ? WHERE id = ? AND zone = ?";
        if run(db, sql, params![state, id.number(), zone])? != 1 {
            return Err(Error::Conflict(row.tick));
        }
    }
    Ok(())
}

fn admit(
    db: &Connection,
    admission: &Admission,
    now: u64,
    expires_at: u64,
) -> Result<Option<Admitted>> {
    match admission {
        Admission::NewGuest { token_hash, name } => {
            run(db, "INSERT INTO characters (name) VALUES (?)", [name])?;
            let number = db.last_insert_rowid();
            run(
                db,
                "INSERT INTO tokens VALUES (?, ?, ?)",
                params![token_hash, number, expires_at],
            )?;
            Ok(Some(Admitted {
                player: EntityId::player(number.cast_unsigned()),
                name: name.clone(),
            }))
        }
        Admission::Returning { token_hash } => one(
            db,
            "UPDATE tokens SET expires_at = ? WHERE hash = ? AND expires_at > ?
             RETURNING character, (SELECT name FROM characters WHERE id = character)",
            params![expires_at, token_hash, now],
            |row| Ok(Admitted { player: EntityId::player(row.get(0)?), name: row.get(1)? }),
        ),
    }
}

impl Sqlite {
    fn write<T>(&mut self, work: impl FnOnce(&Transaction<'_>) -> Result<T>) -> Result<T> {
        self.connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
        let transaction =
            self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let result = work(&transaction)?;
        transaction.commit()?;
        Ok(result)
    }
}

impl Store for Sqlite {
    fn secret(&mut self) -> Result<Secret> {
        let secret =
            one(&self.connection, "SELECT secret FROM world", [], |row| row.get(0).map(Secret))?;
        secret.ok_or_else(|| Error::Damaged("it has no secret".into()))
    }

    fn commit(&mut self, commits: &[Commit]) -> Result<()> {
        self.write(|db| commits.iter().try_for_each(|commit| append(db, commit)))
    }

    fn last_tick(&mut self, zone: ZoneNumber) -> Result<Tick> {
        last_tick(&self.connection, zone)
    }

    fn ticks(&mut self, zone: ZoneNumber, first: Tick, limit: usize) -> Result<Vec<TickRow>> {
        let sql = "SELECT key, hash, rules, chain, checksum, news, transfers, images, inputs
                   FROM ticks WHERE key BETWEEN ? AND ? ORDER BY key LIMIT ?";
        all(
            &self.connection,
            sql,
            params![key(zone, first), key(zone, LAST_POSSIBLE), limit],
            |row| {
                Ok(TickRow {
                    tick: tick_of(row.get(0)?),
                    hash: hash_at(row, 1)?,
                    rules: row.get(2)?,
                    chain: row.get(3)?,
                    checksum: hash_at(row, 4)?,
                    news: row.get(5)?,
                    transfers: row.get(6)?,
                    images: row.get(7)?,
                    inputs: row.get(8)?,
                })
            },
        )
    }

    fn headlines(&mut self, zone: ZoneNumber, first: Tick) -> Result<Vec<(Tick, u64, Vec<u8>)>> {
        let sql = "SELECT key, hash, news FROM ticks WHERE key BETWEEN ? AND ? ORDER BY key";
        all(&self.connection, sql, [key(zone, first), key(zone, LAST_POSSIBLE)], |row| {
            Ok((tick_of(row.get(0)?), hash_at(row, 1)?, row.get(2)?))
        })
    }

    fn save_checkpoint(&mut self, Checkpoint { info, state, content }: &Checkpoint) -> Result<()> {
        let CheckpointInfo { zone, tick, chain, rules, content_hash, saved_at } = *info;
        // Summed before the transaction, so that no tick's commit waits for it.
        let sql = "SELECT coalesce(max(tick), 0) FROM checkpoints WHERE zone = ? AND (tick, chain) < (?, ?)";
        let previous =
            one(&self.connection, sql, params![zone, tick.0, chain], |row| row.get(0).map(Tick))?;
        let sql = "SELECT coalesce(sum(? + length(news) + length(transfers) + length(images) + length(inputs)), 0)
                   FROM ticks WHERE key > ? AND key <= ?";
        let range =
            params![ROW_OVERHEAD_BYTES, key(zone, previous.unwrap_or_default()), key(zone, tick)];
        let bytes = one(&self.connection, sql, range, |row| row.get(0))?.unwrap_or(0) + state.len();
        let hash = content_hash.cast_signed();
        self.write(|db| {
            // It also mends a damaged copy, and leaves a sound one unwritten.
            let sql = "INSERT INTO contents VALUES (?, ?, ?)
                       ON CONFLICT DO UPDATE SET content = excluded.content WHERE content != excluded.content";
            run(db, sql, params![hash, rules, content])?;
            let values = params![zone, tick.0, chain, rules, hash, saved_at, bytes, state];
            run(db, "INSERT OR REPLACE INTO checkpoints VALUES (?, ?, ?, ?, ?, ?, ?, ?)", values).map(drop)
        })
    }

    fn checkpoints(&mut self, zone: ZoneNumber) -> Result<Vec<(CheckpointInfo, u64)>> {
        let sql = "SELECT tick, chain, rules, content_hash, saved_at, history_bytes
                   FROM checkpoints INDEXED BY checkpoint_list WHERE zone = ? ORDER BY tick, chain";
        all(&self.connection, sql, [zone], |row| {
            let (tick, chain, rules) = (Tick(row.get(0)?), row.get(1)?, row.get(2)?);
            let (content_hash, saved_at) = (hash_at(row, 3)?, row.get(4)?);
            Ok((CheckpointInfo { zone, tick, chain, rules, content_hash, saved_at }, row.get(5)?))
        })
    }

    fn checkpoint(&mut self, info: CheckpointInfo) -> Result<Checkpoint> {
        let sql = "SELECT state, (SELECT content FROM contents WHERE hash = content_hash AND rules = checkpoints.rules)
                   FROM checkpoints WHERE zone = ? AND tick = ? AND chain = ?";
        let found =
            one(&self.connection, sql, params![info.zone, info.tick.0, info.chain], |row| {
                Ok(Checkpoint {
                    info,
                    state: row.get(0)?,
                    content: row.get::<_, Option<_>>(1)?.unwrap_or_default(),
                })
            })?;
        found.ok_or_else(|| {
            Error::Damaged(format!("the checkpoint at tick {} is missing", info.tick))
        })
    }

    fn drop_history(&mut self, keep: CheckpointInfo, add: &[Balance]) -> Result<()> {
        let CheckpointInfo { zone, tick, chain, .. } = keep;
        self.write(|db| {
            let sql = "DELETE FROM checkpoints WHERE zone = ? AND (tick, chain) < (?, ?)";
            if run(db, sql, params![zone, tick.0, chain])? == 0 {
                return Ok(());
            }
            run(db, "DELETE FROM ticks WHERE key BETWEEN ? AND ?", [key(zone, Tick(0)), key(zone, tick)])?;
            let sql = "DELETE FROM contents WHERE (hash, rules) NOT IN (SELECT content_hash, rules FROM checkpoints)";
            run(db, sql, [])?;
            for Balance { account, good, amount } in add {
                let account = match account {
                    Account::Created => "created".into(),
                    Account::Destroyed => "destroyed".into(),
                    Account::Holder(id) => id.to_string(),
                };
                let item = if let Good::Item(item) = good { item.as_str() } else { "" };
                let sql = "INSERT INTO opening_balances VALUES (?, ?, ?, ?)
                           ON CONFLICT DO UPDATE SET amount = amount + excluded.amount";
                run(db, sql, params![zone, account, item, amount])?;
                let sql = "DELETE FROM opening_balances WHERE zone = ? AND account = ? AND item = ? AND amount = 0";
                run(db, sql, params![zone, account, item])?;
            }
            Ok(())
        })
    }

    fn opening_balances(&mut self, zone: ZoneNumber) -> Result<Vec<Balance>> {
        let sql = "SELECT account, item, amount FROM opening_balances WHERE zone = ?";
        let rows: Vec<(String, String, i64)> =
            all(&self.connection, sql, [zone], |row| row.try_into())?;
        let balance = |(account, item, amount): (String, String, i64)| {
            let account = match account.as_str() {
                "created" => Account::Created,
                "destroyed" => Account::Destroyed,
                id => Account::Holder(
                    id.parse().map_err(|_| Error::Damaged(format!("a balance of {id:?}")))?,
                ),
            };
            let good = if item.is_empty() { Good::Gold } else { Good::Item(item.as_str().into()) };
            Ok(Balance { account, good, amount })
        };
        rows.into_iter().map(balance).collect()
    }

    fn characters(
        &mut self,
        first: EntityId,
        limit: usize,
    ) -> Result<Vec<(EntityId, Whereabouts)>> {
        let sql = "SELECT id, zone, state FROM characters WHERE id >= ? ORDER BY id LIMIT ?";
        all(&self.connection, sql, params![first.number(), limit], |row| {
            let whereabouts = match (row.get(1)?, row.get(2)?) {
                (Some(zone), _) => Whereabouts::InZone(zone),
                (None, Some(state)) => Whereabouts::Offline(state),
                (None, None) => Whereabouts::New,
            };
            Ok((EntityId::player(row.get(0)?), whereabouts))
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
