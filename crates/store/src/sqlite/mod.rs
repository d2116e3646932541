//! A data folder: one SQLite database, and a lock that keeps a second server out.

mod log_damage;
mod rows;

use crate::error::{Error, Result};
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use truetick_sim::Secret;

pub const DATABASE_FILE: &str = "world.sqlite";
const LOG_FILE: &str = "world.sqlite-wal";
const LOCK_FILE: &str = "server.lock";
/// Of the tables, kept as SQLite's `user_version`.
const SCHEMA_VERSION: u32 = 1;
const BUSY_TIMEOUT: Duration = Duration::from_secs(2);
/// What the write-ahead log is cut back to once it has been folded in.
const WAL_LIMIT_BYTES: u32 = 8 << 20;

pub struct Sqlite {
    connection: Connection,
    folder: PathBuf,
    /// Held until the server's last connection closes. The system frees it after a crash.
    lock: Option<Arc<File>>,
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) | None => {
                Self::Damaged(error.to_string())
            }
            Some(_) => Self::Unavailable(error.to_string()),
        }
    }
}

fn at(path: &Path) -> impl Fn(std::io::Error) -> Error {
    move |error| Error::Unavailable(format!("{}: {error}", path.display()))
}

/// The database holds the secret, so only its owner may look inside.
fn create_private_folder(folder: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).map_err(at(folder))
}

/// Makes the folder's entries durable. Only Unix needs that, or can.
fn sync_folder(folder: &Path) -> Result<()> {
    if cfg!(unix) {
        File::open(folder).and_then(|it| it.sync_all()).map_err(at(folder))
    } else {
        Ok(())
    }
}

fn ensure_log_is_sound(folder: &Path) -> Result<()> {
    let path = folder.join(LOG_FILE);
    let find = || File::open(&path).and_then(log_damage::find);
    match find() {
        // A frame that a running server is writing looks broken too, but not twice.
        Ok(Some(offset)) if find().is_ok_and(|again| again == Some(offset)) => {
            Err(Error::Damaged(format!(
                "{} is broken at byte {offset}, and confirmed ticks follow. Restore a backup",
                path.display()
            )))
        }
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => Err(at(&path)(error)),
        _ => Ok(()),
    }
}

impl Sqlite {
    /// For the one server of a folder. `secret` is used only if the folder is new.
    pub fn open(folder: &Path, secret: Secret) -> Result<Self> {
        // Read-only first: a writer could change a newer database merely by closing it.
        let is_new = match Self::read(folder) {
            Err(Error::NoWorld(_)) => true,
            other => other.map(|_| false)?,
        };
        create_private_folder(folder)?;
        let path = folder.join(LOCK_FILE);
        let lock = File::options().create(true).append(true).open(&path).map_err(at(&path))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::InUse(folder.to_owned()),
            TryLockError::Error(error) => at(&path)(error),
        })?;
        let mut store = Self::connect(folder, Some(Arc::new(lock)))?;
        if is_new {
            let transaction = store.connection.transaction()?;
            transaction.execute_batch(include_str!("schema.sql"))?;
            transaction.execute("INSERT INTO world VALUES (?)", [secret.0])?;
            transaction.pragma_update(None, "user_version", SCHEMA_VERSION)?;
            transaction.commit()?;
            sync_folder(folder)?;
        }
        Ok(store)
    }

    /// A second connection of the same server, for another thread.
    pub fn connect_again(&self) -> Result<Self> {
        Self::connect(&self.folder, self.lock.clone())
    }

    fn connect(folder: &Path, lock: Option<Arc<File>>) -> Result<Self> {
        let connection = Connection::open(folder.join(DATABASE_FILE))?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        // Until the first write: a world that recovery refuses is left exactly as it was found.
        connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        // Folding the log in during a tick's commit would multiply its worst times: see `tidy`.
        connection.execute_batch(&format!(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
             PRAGMA wal_autocheckpoint = 0; PRAGMA journal_size_limit = {WAL_LIMIT_BYTES};"
        ))?;
        Ok(Self { connection, folder: folder.to_owned(), lock })
    }

    /// The folder as it is at this moment, however a running server goes on to change it.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(DATABASE_FILE);
        if !path.is_file() {
            return Err(Error::NoWorld(folder.to_owned()));
        }
        ensure_log_is_sound(folder)?;
        let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.execute_batch("BEGIN")?;
        match connection.pragma_query_value(None, "user_version", |row| row.get(0))? {
            0 => Err(Error::NoWorld(folder.to_owned())),
            SCHEMA_VERSION => Ok(Self { connection, folder: folder.to_owned(), lock: None }),
            found => {
                Err(Error::Newer { what: "the data folder's format", found, known: SCHEMA_VERSION })
            }
        }
    }

    /// Folds the write-ahead log into the database, without holding up a writer.
    pub fn tidy(&mut self) -> Result<()> {
        Ok(self.connection.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(()))?)
    }

    /// Copies a folder, which may be in use, to a new one. The copy appears whole or not at all.
    pub fn back_up(folder: &Path, to: &Path) -> Result<()> {
        let (source, path) = (Self::read(folder)?, to.join(DATABASE_FILE));
        // Another world's log would be folded into the copy.
        if path.exists() || to.join(LOG_FILE).exists() {
            return Err(Error::Unavailable(format!("{} already holds a world", to.display())));
        }
        create_private_folder(to)?;
        let partial = path.with_extension("partial");
        File::create(&partial).map_err(at(&partial))?;
        let name = partial
            .to_str()
            .ok_or_else(|| Error::Unavailable(format!("{} is not UTF-8", to.display())))?;
        source.connection.execute_batch("COMMIT")?;
        source.connection.execute("VACUUM INTO ?", [name])?;
        File::options()
            .write(true)
            .open(&partial)
            .and_then(|file| file.sync_all())
            .map_err(at(&partial))?;
        fs::rename(&partial, &path).map_err(at(&path))?;
        sync_folder(to)
    }
}
