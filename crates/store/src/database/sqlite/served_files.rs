//! A data folder's files while a server writes to them.
//!
//! SQLite goes on writing to a file that has been deleted, replaced or cut short, and calls that a
//! commit. And it takes commits into its log for which the database has no room, after which the log
//! cannot start over, and so nothing can be deleted.

use super::disk::{Identity, free_bytes, identity, reserve};
use super::folder::{DATABASE_FILE, FolderLock, LOG_FILE, PAGE_BYTES, at, found};
use super::log_reading::bytes_of;
use super::stamp::Stamp;
use crate::error::{Error, Result};
use parking_lot::Mutex;
use rusqlite::Connection;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// It must outlive the server's connections: closing the database drops SQLite's locks on it.
pub(super) struct ServedFiles {
    folder: PathBuf,
    lock: FolderLock,
    database: Mutex<File>,
    identities: [(&'static str, Identity); 2],
    /// What the lock file has.
    noted: Mutex<Option<Stamp>>,
    /// The database's length after the last commit.
    length: AtomicU64,
}

fn pages_of(connection: &Connection) -> Result<u64> {
    Ok(connection.pragma_query_value(None, "page_count", |row| row.get::<_, u32>(0))?.into())
}

impl ServedFiles {
    /// SQLite has the database and its log open.
    pub(super) fn new(folder: &Path, lock: FolderLock) -> Result<Self> {
        let identify = |name| {
            let path = folder.join(name);
            path.metadata().map(|it| (name, identity(&it))).map_err(at(&path))
        };
        let path = folder.join(DATABASE_FILE);
        let database = File::options().read(true).write(true).open(&path).map_err(at(&path))?;
        Ok(Self {
            identities: [identify(DATABASE_FILE)?, identify(LOG_FILE)?],
            length: database.metadata().map_err(at(&path))?.len().into(),
            database: Mutex::new(database),
            folder: folder.to_owned(),
            noted: Mutex::default(),
            lock,
        })
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    fn changed(&self, name: &str, how: &str) -> Error {
        let path = self.folder.join(name);
        Error::Unavailable(format!("{} has been {how} under the running server", path.display()))
    }

    /// The lengths of the database and its log.
    fn lengths(&self) -> Result<[u64; 2]> {
        let [database, log] = self.identities.map(|(name, known)| {
            let path = self.folder.join(name);
            match found(&path, path.metadata())? {
                None => Err(self.changed(name, "deleted or moved")),
                Some(now) if identity(&now) != known => Err(self.changed(name, "replaced")),
                Some(now) => Ok(now.len()),
            }
        });
        Ok([database?, log?])
    }

    fn stamp_in_file(&self) -> Result<Stamp> {
        let (mut file, mut bytes) = (self.database.lock(), [0; 4]);
        let read = file.seek(SeekFrom::Start(Stamp::OFFSET as u64));
        match read.and_then(|_| file.read_exact(&mut bytes)) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                Err(self.changed(DATABASE_FILE, "cut short"))
            }
            read => read.map(|()| Stamp::from_bytes(bytes)).map_err(at(&self.folder)),
        }
    }

    /// The caller has the turn to write, and no transaction. `frames` counts those of the log.
    pub(super) fn ensure_in_place(
        &self,
        connection: &Connection,
        frames: impl FnOnce() -> Result<u64>,
    ) -> Result<()> {
        let ([length, log_length], in_file) = (self.lengths()?, self.stamp_in_file()?);
        if log_length < bytes_of(frames()?) {
            return Err(self.changed(LOG_FILE, "cut short"));
        }
        // A fold gives back what was reserved for a commit that failed.
        if length < self.length.load(Relaxed)
            && !pages_of(connection).is_ok_and(|pages| length >= pages * PAGE_BYTES)
        {
            return Err(self.changed(DATABASE_FILE, "cut short"));
        }
        let newest = Stamp::of(connection)?;
        if newest != in_file && !newest.follows(in_file) {
            return Err(self.changed(DATABASE_FILE, "overwritten"));
        }
        self.length.store(length, Relaxed);
        Ok(())
    }

    /// The last step of a transaction. Returns the stamp that it commits.
    pub(super) fn prepare_commit(&self, connection: &Connection) -> Result<Stamp> {
        let needed = pages_of(connection)? * PAGE_BYTES;
        let [length, _] = self.lengths()?;
        if length < needed && !reserve(&self.database.lock(), &self.folder, length..needed) {
            let advice = "free some room, or restart with a lower --keep-megabytes";
            return Err(Error::Unavailable(format!("the disk is full: {advice}")));
        }
        let stamp = Stamp::of(connection)?;
        if stamp != self.stamp_in_file()? {
            return Ok(stamp);
        }
        let next = stamp.next();
        next.store(connection).map(|()| next)
    }

    /// So that the next start knows how far this server came. Nothing is lost if it fails.
    pub(super) fn note_committed(&self, stamp: Stamp) {
        if self.noted.lock().replace(stamp) == Some(stamp) {
            return;
        }
        let mut lock = &self.lock.file;
        if let Err(error) = lock.rewind().and_then(|()| lock.write_all(stamp.to_text().as_bytes()))
        {
            tracing::debug!("the stamp was not noted: {error}");
        }
    }

    /// How long the log can grow before the disk is full.
    pub(super) fn room_for_log(&self) -> Result<u64> {
        Ok(self.lengths()?[1].saturating_add(free_bytes(&self.folder)))
    }
}
