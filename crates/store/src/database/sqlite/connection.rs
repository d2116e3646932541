//! One connection to SQLite, and the ways to open it.

use super::folder::{DATABASE_FILE, FolderLock, create_private_folder};
use super::inspection::{ensure_whole, last_stamp};
use super::served_files::ServedFiles;
use super::stamp::Stamp;
use crate::database::schema;
use crate::error::{Error, Result};
use parking_lot::lock_api::ArcMutexGuard;
use parking_lot::{FairMutex, RawFairMutex};
use rusqlite::config::DbConfig::{SQLITE_DBCONFIG_ENABLE_QPSG, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE};
use rusqlite::{Connection, OpenFlags};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// Only another process can make a connection busy.
pub(super) const BUSY_TIMEOUT: Duration = Duration::from_secs(2);
/// What the write-ahead log is cut back to once it has been folded in.
const WAL_LIMIT_BYTES: u32 = 8 << 20;
/// More than there are statements.
const CACHED_STATEMENTS: usize = 256;

/// What another connection would be opened on.
#[derive(Clone)]
enum Source {
    /// The lock is held until the server's last connection closes. The system frees it after a crash.
    Server(Arc<ServedFiles>),
    Reader(PathBuf),
    NoFolder,
}

pub(in crate::database) struct Sqlite {
    /// It is closed before the files in `source` are.
    pub(super) connection: Connection,
    source: Source,
    /// The right to write: first come, first served, for the connections of one process. SQLite
    /// itself would have them sleep and try again, and a busy one could keep a commit out for good.
    pub(super) turns: Arc<FairMutex<()>>,
    /// Held during a transaction.
    pub(super) turn: Option<ArcMutexGuard<RawFairMutex, ()>>,
}

impl Sqlite {
    pub(in crate::database) fn on(connection: Connection) -> Result<Self> {
        connection.busy_timeout(BUSY_TIMEOUT)?;
        // Otherwise SQLite plans a statement anew whenever its `LIMIT` is bound.
        connection.set_db_config(SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
        connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
        Ok(Self { connection, source: Source::NoFolder, turns: Arc::default(), turn: None })
    }

    /// For the one server of a folder.
    pub(in crate::database) fn open(folder: &Path) -> Result<Self> {
        // Read-only first: a writer could change a newer database merely by closing it.
        match Self::read(folder) {
            Ok(_) | Err(Error::NoWorld(_)) => create_private_folder(folder)?,
            Err(error) => return Err(error),
        }
        let lock = FolderLock::take(folder)?;
        let mut sqlite = Self::connect(folder)?;
        let stamp = Stamp::of(&sqlite.connection)?;
        if lock.last_stamp().is_some_and(|last| stamp != last && !stamp.follows(last)) {
            tracing::warn!(
                "{} is not the database that was last served there, or its log is gone. The world \
                 goes on from what it holds",
                folder.join(DATABASE_FILE).display()
            );
        }
        sqlite.source = Source::Server(Arc::new(ServedFiles::new(folder, lock)?));
        Ok(sqlite)
    }

    pub(in crate::database) fn connect_again(&self) -> Result<Self> {
        let Some(files) = self.served_files() else { return self.read_again() };
        let mut sqlite = Self::connect(files.folder())?;
        (sqlite.source, sqlite.turns) = (self.source.clone(), self.turns.clone());
        Ok(sqlite)
    }

    pub(in crate::database) fn read_again(&self) -> Result<Self> {
        match &self.source {
            Source::Server(files) => Self::read(files.folder()),
            Source::Reader(folder) => Self::read(folder),
            Source::NoFolder => Err(Error::Refused("this store has only one connection".into())),
        }
    }

    pub(super) fn served_files(&self) -> Option<&ServedFiles> {
        if let Source::Server(files) = &self.source { Some(files) } else { None }
    }

    fn connect(folder: &Path) -> Result<Self> {
        let sqlite = Self::on(Connection::open(folder.join(DATABASE_FILE))?)?;
        // Until the first write: a world that is refused is left exactly as it was found.
        sqlite.connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        // Folding the log in during a tick's commit would multiply its worst times: see `fold_log`.
        sqlite.connection.execute_batch(&format!(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
             PRAGMA wal_autocheckpoint = 0; PRAGMA journal_size_limit = {WAL_LIMIT_BYTES};"
        ))?;
        Ok(sqlite)
    }

    /// For the file that `NewFolder` gives, which needs no journal to be whole.
    pub(in crate::database) fn draft(file: &Path) -> Result<Self> {
        let sqlite = Self::on(Connection::open(file)?)?;
        sqlite
            .connection
            .execute_batch("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF")?;
        Ok(sqlite)
    }

    /// In a private file of SQLite's own, which is gone once it is closed.
    pub(in crate::database) fn temporary() -> Result<Self> {
        Self::on(Connection::open("")?)
    }

    pub(in crate::database) fn read(folder: &Path) -> Result<Self> {
        // It would become a folder, with the password in its name.
        if folder.to_string_lossy().contains("://") {
            return Err(Error::Refused("--data takes a folder: give a URL to --store".into()));
        }
        let (path, no_world) =
            (folder.join(DATABASE_FILE), || Error::NoWorld(folder.display().to_string()));
        ensure_whole(folder)?;
        if !path.is_file() {
            return Err(no_world());
        }
        let connection = Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        connection.execute_batch("BEGIN")?;
        let damaged =
            |cause: &str| Error::Damaged(format!("{}: {cause}. Restore a backup", path.display()));
        match version_of(&connection) {
            Err(Error::Damaged(cause)) => return Err(damaged(&cause)),
            Ok(0) if last_stamp(folder).is_some() || has_tables(&connection)? => {
                return Err(damaged("it is not the database of a truetick world"));
            }
            Ok(0) => return Err(no_world()),
            version => version?,
        };
        let mut sqlite = Self::on(connection)?;
        sqlite.source = Source::Reader(folder.to_owned());
        Ok(sqlite)
    }

    /// Writes a compact copy of what it reads to an empty file.
    pub(in crate::database) fn copy_to(self, file: &Path) -> Result<()> {
        let not_text = || Error::Refused(format!("{} is not UTF-8", file.display()));
        self.connection.execute_batch("COMMIT")?;
        self.connection.execute("VACUUM INTO ?", [file.to_str().ok_or_else(not_text)?])?;
        Ok(())
    }
}

fn has_tables(connection: &Connection) -> Result<bool> {
    Ok(connection.prepare("SELECT 1 FROM sqlite_schema")?.exists([])?)
}

/// Of the tables, and 0 without any. It fails if they are too new.
pub(super) fn version_of(connection: &Connection) -> Result<u32> {
    let found = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    schema::ensure_known("the data folder's format", found)
}
