//! The real store: one schema and one set of statements, on SQLite or PostgreSQL.
//!
//! A new kind of row is a file in `schema/`, and a module with an `impl Database` over `sql.rs`.

pub mod accounts;
mod checkpoints;
mod cluster;
mod copy;
mod journal;
pub mod moderation;
mod postgres;
mod rows;
mod schema;
pub mod society;
mod sql;
mod sqlite;
mod value;

pub use cluster::NodeRow;
pub use copy::Migrated;
pub use sqlite::DATABASE_FILE;
pub(crate) use value::{Param, Row, params};

use crate::error::{Error, Result};
use postgres::{Postgres, Role};
use sqlite::Sqlite;
use std::fmt;
use std::path::PathBuf;
use truetick_sim::{RULES_VERSION, Secret};

/// Where a world is stored. It is printed without its password.
#[derive(Clone)]
pub enum Location {
    Folder(PathBuf),
    /// A `postgres://` URL.
    Postgres(String),
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(folder) => folder.display().fmt(f),
            Self::Postgres(url) => f.write_str(&postgres::describe(url)),
        }
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Which other servers may have the store open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sharing {
    Alone,
    /// Those that also say `Cluster`.
    Cluster,
}

enum Backend {
    Sqlite(Sqlite),
    Postgres(Box<Postgres>),
}

/// One connection. Every call blocks, so none belongs in an async task.
pub struct Database {
    backend: Backend,
    /// How many transactions are open, one inside the other.
    depth: u32,
    /// The hash and rules of the content that this connection last stored.
    stored_content: Option<(u64, u32)>,
}

impl Database {
    fn on(backend: Backend) -> Self {
        Self { backend, depth: 0, stored_content: None }
    }

    /// For a server. `secret` is used only if the store is new.
    pub fn open(location: &Location, secret: Secret, sharing: Sharing) -> Result<Self> {
        let mut db = Self::on(match location {
            Location::Folder(_) if sharing == Sharing::Cluster => {
                let why = "a cluster cannot share a data folder: give it --store postgres://…";
                return Err(Error::Refused(why.into()));
            }
            Location::Folder(folder) => Backend::Sqlite(Sqlite::open(folder)?),
            Location::Postgres(url) => {
                Backend::Postgres(Postgres::open(url, Role::server(sharing))?)
            }
        });
        db.create_with(|db| db.run("INSERT INTO world VALUES ($1)", params![&secret.0]))?;
        // Before the server's first write, so that the world is left exactly as it was found.
        let sql = "SELECT coalesce(max(rules), 0) FROM checkpoints";
        ensure_known_rules(db.one(sql, params![], |row| row.get(0))?.unwrap_or(0))?;
        Ok(db)
    }

    /// Makes the tables and fills them in one transaction. `None` if they were there already.
    fn create_with<T>(&mut self, fill: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        if matches!(&self.backend, Backend::Sqlite(sqlite) if sqlite.has_tables()?) {
            return Ok(None);
        }
        let filled = self.write(|db| {
            let is_new = match &mut db.backend {
                Backend::Sqlite(sqlite) => sqlite.create_tables().map(|()| true)?,
                Backend::Postgres(postgres) => postgres.create_tables()?,
            };
            is_new.then(|| fill(db)).transpose()
        })?;
        if let Backend::Sqlite(sqlite) = &self.backend {
            sqlite.sync_folder()?;
        }
        Ok(filled)
    }

    /// Another connection of the same server, for another thread.
    pub fn connect_again(&self) -> Result<Self> {
        Ok(Self::on(match &self.backend {
            Backend::Sqlite(sqlite) => Backend::Sqlite(sqlite.connect_again()?),
            Backend::Postgres(postgres) => Backend::Postgres(postgres.connect_again()),
        }))
    }

    /// The store as it is at this moment, however running servers go on to change it.
    pub fn read(location: &Location) -> Result<Self> {
        Ok(Self::on(match location {
            Location::Folder(folder) => Backend::Sqlite(Sqlite::read(folder)?),
            Location::Postgres(url) => Backend::Postgres(Postgres::read(url)?),
        }))
    }

    /// Folds SQLite's write-ahead log into the database, without holding up a writer.
    pub fn tidy(&mut self) -> Result<()> {
        match &self.backend {
            Backend::Sqlite(sqlite) => sqlite.tidy(),
            Backend::Postgres(_) => Ok(()),
        }
    }
}

pub(crate) fn ensure_known_rules(found: u32) -> Result<()> {
    if found > RULES_VERSION {
        let what = "the stored world's rule set";
        return Err(Error::Newer { what, found, known: RULES_VERSION });
    }
    Ok(())
}
