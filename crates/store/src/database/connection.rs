//! Statements and transactions, the same on both backends.
//!
//! One text serves both, if it keeps to this:
//!
//! - Parameters are `$1`, `$2`. Truths are the integers 0 and 1. A sum is `CAST(… AS BIGINT)`.
//! - An upsert names its conflict and qualifies its columns. A row that may exist is inserted with
//!   `ON CONFLICT DO NOTHING`, because any statement that fails ends its whole transaction.
//! - PostgreSQL runs transactions side by side. To read and then write, end the `SELECT` with
//!   ` FOR UPDATE`. SQLite has one writer at a time, and is not sent those words.
//! - PostgreSQL refuses text with a NUL in it.

use super::content_cache::ContentCache;
use super::engine::{Engine, Statement};
use super::postgres::Postgres;
use super::sqlite::Sqlite;
use super::value::{Row, Value, params};
use crate::error::Result;
use std::sync::Arc;
use truetick_sim::EntityId;

pub(super) enum Backend {
    Sqlite(Sqlite),
    Postgres(Box<Postgres>),
}

/// One connection. Every call blocks, so none belongs in an async task.
pub struct Database {
    pub(super) backend: Backend,
    /// Shared by the connections of one server.
    pub(super) contents: Arc<ContentCache>,
    /// How many transactions are open, one inside the other.
    depth: u32,
}

/// Rolls back unless it was committed, also in a panic.
struct Transaction<'a> {
    db: &'a mut Database,
    is_committed: bool,
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        self.db.depth -= 1;
        if !self.is_committed {
            let depth = self.db.depth;
            self.db.engine().roll_back(depth);
        }
    }
}

impl Database {
    pub(super) fn on(backend: Backend) -> Self {
        Self { backend, contents: Arc::default(), depth: 0 }
    }

    pub(super) fn engine(&mut self) -> &mut dyn Engine {
        match &mut self.backend {
            Backend::Sqlite(sqlite) => sqlite,
            Backend::Postgres(postgres) => postgres.as_mut(),
        }
    }

    /// Several statements in one round trip. Returns how many rows each changed.
    pub(super) fn batch(
        &mut self,
        statements: &[Statement<'_>],
        mut visit: impl FnMut(&Row<'_>) -> Result<()>,
    ) -> Result<Vec<u64>> {
        self.engine().execute(statements, &mut visit)
    }

    /// A [`Self::batch`] that reads nothing.
    pub(super) fn run_batch(&mut self, statements: &[Statement<'_>]) -> Result<Vec<u64>> {
        self.batch(statements, |_| Ok(()))
    }

    /// The rows of a [`Self::batch`], in order.
    pub(super) fn read_batch<T>(
        &mut self,
        statements: &[Statement<'_>],
        mut read: impl FnMut(&Row<'_>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        self.batch(statements, |row| read(row).map(|it| rows.push(it)))?;
        Ok(rows)
    }

    /// The rows that one statement gives with each player as `$1`, in one round trip.
    pub(super) fn read_for_each<T>(
        &mut self,
        sql: &str,
        players: &[EntityId],
        read: impl FnMut(&Row<'_>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let reads: Vec<_> = players.iter().map(|player| (sql, params![player])).collect();
        self.read_batch(&reads, read)
    }

    /// Returns how many rows it changed.
    pub(super) fn run(&mut self, sql: &str, params: Vec<Value<'_>>) -> Result<u64> {
        Ok(self.run_batch(&[(sql, params)])?.iter().sum())
    }

    pub(super) fn all<T>(
        &mut self,
        sql: &str,
        params: Vec<Value<'_>>,
        read: impl FnMut(&Row<'_>) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.read_batch(&[(sql, params)], read)
    }

    /// For a statement that gives one row at most.
    pub(super) fn one<T>(
        &mut self,
        sql: &str,
        params: Vec<Value<'_>>,
        read: impl FnMut(&Row<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.all(sql, params, read)?.into_iter().next())
    }

    /// One transaction, which an error undoes. Inside another, it is part of that.
    pub(super) fn write<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let depth = self.depth;
        self.engine().begin(depth)?;
        self.depth += 1;
        let mut transaction = Transaction { db: self, is_committed: false };
        let result = work(transaction.db)?;
        transaction.db.engine().commit(depth)?;
        transaction.is_committed = true;
        Ok(result)
    }

    /// Sends a statement that takes a lock with the transaction's next one. SQLite needs none.
    pub(super) fn lock_on_postgres(&mut self, sql: &str) {
        if let Backend::Postgres(postgres) = &mut self.backend {
            postgres.queue(sql);
        }
    }

    /// An expression for the database's own clock, in milliseconds since 1970.
    pub(super) fn clock_ms(&self) -> &'static str {
        match self.backend {
            Backend::Sqlite(_) => "CAST(unixepoch('subsec') * 1000 AS INTEGER)",
            Backend::Postgres(_) => "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)",
        }
    }
}
