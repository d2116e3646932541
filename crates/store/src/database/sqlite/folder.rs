//! The files of a data folder.

use super::stamp::Stamp;
use crate::error::{Error, Result};
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

pub const DATABASE_FILE: &str = "world.sqlite";
pub(super) const LOG_FILE: &str = "world.sqlite-wal";
pub(super) const INDEX_FILE: &str = "world.sqlite-shm";
/// It also holds the newest `Stamp` that a server has written.
pub(super) const LOCK_FILE: &str = "server.lock";
/// SQLite's default, which every data folder has.
pub(super) const PAGE_BYTES: u64 = 4_096;

pub(super) fn at(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::Unavailable(format!("{}: {error}", path.display()))
}

/// `None` if there is no such file.
pub(super) fn found<T>(path: &Path, result: io::Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some).map_err(at(path)),
    }
}

pub(super) fn length_of(path: &Path) -> Result<Option<u64>> {
    Ok(found(path, path.metadata())?.map(|it| it.len()))
}

/// The database holds the secret, so only its owner may look inside.
pub(super) fn create_private_folder(folder: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).map_err(at(folder))
}

/// Makes the folder's entries durable. Only Unix needs that, or can.
pub(in crate::database) fn sync_folder(folder: &Path) -> Result<()> {
    if cfg!(unix) {
        File::open(folder).and_then(|it| it.sync_all()).map_err(at(folder))
    } else {
        Ok(())
    }
}

/// Keeps servers out of the folder, until it is dropped.
pub(in crate::database) struct FolderLock {
    pub(super) file: File,
}

impl FolderLock {
    pub(in crate::database) fn take(folder: &Path) -> Result<Self> {
        let path = folder.join(LOCK_FILE);
        let file = File::options().create(true).read(true).write(true).truncate(false).open(&path);
        let file = file.map_err(at(&path))?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::InUse(folder.display().to_string()),
            TryLockError::Error(error) => at(&path)(error),
        })?;
        Ok(Self { file })
    }

    /// What the last server wrote. On Windows, only the handle that holds a lock may read the file.
    pub(super) fn last_stamp(&self) -> Option<Stamp> {
        Stamp::from_text(&io::read_to_string(&self.file).ok()?)
    }
}

impl Drop for FolderLock {
    /// Closing is not enough: a process that another thread is just starting shares the open file.
    fn drop(&mut self) {
        let _ = self.file.unlock();
    }
}
