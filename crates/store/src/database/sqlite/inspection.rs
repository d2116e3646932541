//! Finds a data folder's files missing, cut short or mismatched, before SQLite opens them. It would
//! take an empty file for a new database, and delete the log beside it.

use super::folder::*;
use super::log_reading::Log;
use super::new_folder::drafts_in;
use super::stamp::Stamp;
use crate::error::{Error, Result};
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_WRITABLE_SCHEMA;
use rusqlite::{Connection, OpenFlags};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// SQLite never writes the page at 1 GiB, which has the bytes that it locks.
const LOCK_PAGE: u64 = (1 << 30) / PAGE_BYTES + 1;
const RESTORE: &str = "Restore a backup to a new folder";

/// It changes nothing.
pub(super) fn ensure_whole(folder: &Path) -> Result<()> {
    let Some(fault) = fault_of(folder)? else {
        if let Some(stray) = misplaced_database(folder) {
            let (stray, name) = (stray.display(), folder.join(DATABASE_FILE));
            tracing::warn!("{stray} is not used: a world's database must be {}", name.display());
        }
        return Ok(());
    };
    // What a running server is writing looks broken too, but not twice alike.
    if fault_of(folder)?.as_ref() == Some(&fault) { Err(Error::Damaged(fault)) } else { Ok(()) }
}

/// As a restore by hand leaves it: `world (1).sqlite`, `world.sqlite.gz`, or a folder too deep.
fn misplaced_database(folder: &Path) -> Option<PathBuf> {
    let entries = fs::read_dir(folder).ok().filter(|_| !folder.join(DATABASE_FILE).exists())?;
    entries.flatten().find_map(|entry| {
        let nested = entry.path().join(DATABASE_FILE);
        let is_named_so = entry.file_name().to_string_lossy().to_lowercase().contains(".sqlite");
        is_named_so.then(|| entry.path()).or(nested.exists().then_some(nested))
    })
}

/// What the last server of this folder wrote into its lock file. Windows hides that while one runs,
/// but then also keeps its files from being deleted or replaced.
pub(super) fn last_stamp(folder: &Path) -> Option<Stamp> {
    Stamp::from_text(&fs::read_to_string(folder.join(LOCK_FILE)).ok()?)
}

fn fault_of(folder: &Path) -> Result<Option<String>> {
    let (path, log_path) = (folder.join(DATABASE_FILE), folder.join(LOG_FILE));
    let (name, log_name) = (path.display(), log_path.display());
    // First, since a running server may move on meanwhile: the lock, the log, and then the file.
    let last_stamp = last_stamp(folder);
    let log = found(&log_path, File::open(&log_path).and_then(Log::read))?.unwrap_or_default();
    let lost = |how| {
        format!(
            "{name} is {how}. Put it back or restore a backup. For a new world, remove the folder"
        )
    };
    match length_of(&path)? {
        Some(0) => return Ok(Some(lost("empty"))),
        Some(_) => {}
        None if last_stamp.is_some() || log_path.exists() => return Ok(Some(lost("missing"))),
        None => {
            let unfinished = |_| format!("{} holds a backup that did not finish", folder.display());
            return Ok(drafts_in(folder).next().map(unfinished));
        }
    }
    if let Some(offset) = log.broken_at {
        let fault = format!("{log_name} is broken at byte {offset}, and confirmed ticks follow");
        return Ok(Some(format!("{fault}. {RESTORE}")));
    }
    let stamp = match stamp_in(&path) {
        Err(Error::Damaged(cause)) => return Ok(Some(format!("{name}: {cause}. {RESTORE}"))),
        stamp => stamp?,
    };
    let bytes = length_of(&path)?.unwrap_or(0);
    // Without a log, SQLite itself notices whole pages that are missing.
    let pages = log.database_pages.unwrap_or(bytes.div_ceil(PAGE_BYTES));
    let mut beyond_the_file = bytes / PAGE_BYTES + 1..=pages;
    Ok(if !log.belongs_to(stamp) {
        Some(format!(
            "{name} has been replaced: {log_name} is the log of another database, or of another \
             time. Put back the one that it belongs to. To restore a backup, use a new folder"
        ))
    } else if beyond_the_file.any(|page| page != LOCK_PAGE && !log.pages.contains(&page)) {
        Some(format!("{name} has been cut short, at byte {bytes}. {RESTORE}"))
    } else if log.database_pages.is_none()
        && last_stamp.is_some_and(|last| last.follows(stamp))
        && folder.join(INDEX_FILE).exists()
    {
        Some(format!(
            "{log_name} is missing or empty, and it held confirmed ticks. Put it back or restore \
             a backup. To go on without those ticks, delete {LOCK_FILE}"
        ))
    } else {
        None
    })
}

/// Of the file alone, without its log. It is read through SQLite, since
/// closing a file in any other way would drop the locks that this process has on it.
fn stamp_in(path: &Path) -> Result<Stamp> {
    let escaped = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let file = Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags)?;
    // SQLite then takes a file that is shorter than its header says, as one is during a fold.
    file.set_db_config(SQLITE_DBCONFIG_WRITABLE_SCHEMA, true)?;
    Stamp::of(&file)
}
