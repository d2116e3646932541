//! A data folder: one SQLite database, and a lock that keeps a second server out.

mod engine;
mod log_damage;
mod turns;

use super::schema;
use crate::error::{Error, Result};
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, OpenFlags};
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use turns::{Turn, Turns};

pub const DATABASE_FILE: &str = "world.sqlite";
const LOG_FILE: &str = "world.sqlite-wal";
const LOCK_FILE: &str = "server.lock";
/// Only another process can make a connection busy.
const BUSY_TIMEOUT: Duration = Duration::from_secs(2);
/// What the write-ahead log is cut back to once it has been folded in.
const WAL_LIMIT_BYTES: u32 = 8 << 20;
/// More than there are statements.
const CACHED_STATEMENTS: usize = 256;

pub(super) struct Sqlite {
    connection: Connection,
    folder: PathBuf,
    /// Held until the server's last connection closes. The system frees it after a crash.
    lock: Option<Arc<File>>,
    turns: Arc<Turns>,
    /// Held during a transaction.
    turn: Option<Turn>,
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

/// Keeps servers out of the folder, until it is dropped.
pub(super) fn lock(folder: &Path) -> Result<File> {
    let path = folder.join(LOCK_FILE);
    let lock = File::options().create(true).append(true).open(&path).map_err(at(&path))?;
    lock.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => Error::InUse(folder.display().to_string()),
        TryLockError::Error(error) => at(&path)(error),
    })?;
    Ok(lock)
}

/// Makes a data folder whose database appears whole or not at all. `fill` gets an empty file.
pub(super) fn create_whole(folder: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let path = folder.join(DATABASE_FILE);
    // Another world's log would be folded into the copy.
    if path.exists() || folder.join(LOG_FILE).exists() {
        return Err(Error::Refused(format!("{} already holds a world", folder.display())));
    }
    create_private_folder(folder)?;
    let partial = path.with_extension("partial");
    let file = File::create(&partial).map_err(at(&partial))?;
    fill(&partial)?;
    file.sync_all().map_err(at(&partial))?;
    drop(file);
    fs::rename(&partial, &path).map_err(at(&path))?;
    sync_folder(folder)
}

impl Sqlite {
    fn on(connection: Connection, folder: &Path) -> Result<Self> {
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
        let (folder, turns) = (folder.to_owned(), Arc::default());
        Ok(Self { connection, folder, lock: None, turns, turn: None })
    }

    /// For the one server of a folder.
    pub(super) fn open(folder: &Path) -> Result<Self> {
        // Read-only first: a writer could change a newer database merely by closing it.
        match Self::read(folder) {
            Ok(_) | Err(Error::NoWorld(_)) => create_private_folder(folder)?,
            Err(error) => return Err(error),
        }
        let lock = Some(Arc::new(lock(folder)?));
        Ok(Self { lock, ..Self::connect(folder)? })
    }

    pub(super) fn connect_again(&self) -> Result<Self> {
        let (lock, turns) = (self.lock.clone(), self.turns.clone());
        match lock {
            Some(_) => Ok(Self { lock, turns, ..Self::connect(&self.folder)? }),
            None => Self::read(&self.folder),
        }
    }

    fn connect(folder: &Path) -> Result<Self> {
        let sqlite = Self::on(Connection::open(folder.join(DATABASE_FILE))?, folder)?;
        // Until the first write: a world that is refused is left exactly as it was found.
        sqlite.connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        // Folding the log in during a tick's commit would multiply its worst times: see `tidy`.
        sqlite.connection.execute_batch(&format!(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
             PRAGMA wal_autocheckpoint = 0; PRAGMA journal_size_limit = {WAL_LIMIT_BYTES};"
        ))?;
        Ok(sqlite)
    }

    /// For the file that [`create_whole`] gives, which needs no journal to be whole.
    pub(super) fn draft(file: &Path, folder: &Path) -> Result<Self> {
        let sqlite = Self::on(Connection::open(file)?, folder)?;
        sqlite
            .connection
            .execute_batch("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF")?;
        Ok(sqlite)
    }

    pub(super) fn read(folder: &Path) -> Result<Self> {
        // It would become a folder, with the password in its name.
        if folder.to_string_lossy().contains("://") {
            return Err(Error::Refused("--data takes a folder: give a URL to --store".into()));
        }
        let (path, no_world) =
            (folder.join(DATABASE_FILE), || Error::NoWorld(folder.display().to_string()));
        if !path.is_file() {
            return Err(no_world());
        }
        ensure_log_is_sound(folder)?;
        let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        let sqlite = Self::on(connection, folder)?;
        sqlite.connection.execute_batch("BEGIN")?;
        if sqlite.has_tables()? { Ok(sqlite) } else { Err(no_world()) }
    }

    /// Fails if they are too new.
    pub(super) fn has_tables(&self) -> Result<bool> {
        match self.connection.pragma_query_value(None, "user_version", |row| row.get(0))? {
            0 => Ok(false),
            schema::VERSION => Ok(true),
            found => Err(Error::Newer {
                what: "the data folder's format",
                found,
                known: schema::VERSION,
            }),
        }
    }

    pub(super) fn create_tables(&self) -> Result<()> {
        self.connection.execute_batch(&schema::for_sqlite())?;
        Ok(self.connection.pragma_update(None, "user_version", schema::VERSION)?)
    }

    pub(super) fn sync_folder(&self) -> Result<()> {
        sync_folder(&self.folder)
    }

    pub(super) fn tidy(&self) -> Result<()> {
        Ok(self.connection.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(()))?)
    }

    /// Writes a compact copy of what it reads to an empty file.
    pub(super) fn copy_to(self, file: &Path) -> Result<()> {
        let not_text = || Error::Refused(format!("{} is not UTF-8", file.display()));
        self.connection.execute_batch("COMMIT")?;
        self.connection.execute("VACUUM INTO ?", [file.to_str().ok_or_else(not_text)?])?;
        Ok(())
    }
}
