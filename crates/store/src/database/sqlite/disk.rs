//! What only the operating system knows of a file.

use std::fs::{File, Metadata};
use std::ops::Range;
use std::path::Path;

#[cfg(unix)]
pub(super) type Identity = (u64, u64);

#[cfg(unix)]
pub(super) fn identity(file: &Metadata) -> Identity {
    use std::os::unix::fs::MetadataExt;
    (file.dev(), file.ino())
}

/// A file that SQLite has open can be neither deleted nor replaced here.
#[cfg(windows)]
pub(super) type Identity = bool;

#[cfg(windows)]
pub(super) fn identity(file: &Metadata) -> Identity {
    file.is_file()
}

/// False only if there is no room: not every file system can reserve any.
#[cfg(target_os = "linux")]
pub(super) fn reserve(file: &File, _folder: &Path, Range { start, end }: Range<u64>) -> bool {
    use rustix::fs::{FallocateFlags, fallocate};
    use rustix::io::Errno;
    let reserved = fallocate(file, FallocateFlags::empty(), start, end - start);
    !matches!(reserved, Err(Errno::NOSPC | Errno::DQUOT | Errno::FBIG))
}

/// This only looks for room. Setting the length could cut off what a fold has just written, and
/// rustix's `fallocate` for macOS does that, after it has taken the whole length once more.
#[cfg(not(target_os = "linux"))]
pub(super) fn reserve(_file: &File, folder: &Path, Range { start, end }: Range<u64>) -> bool {
    free_bytes(folder) >= end - start
}

#[cfg(unix)]
pub(super) fn free_bytes(folder: &Path) -> u64 {
    rustix::fs::statvfs(folder).map_or(u64::MAX, |disk| disk.f_bavail.saturating_mul(disk.f_frsize))
}

#[cfg(windows)]
pub(super) fn free_bytes(folder: &Path) -> u64 {
    fs4::available_space(folder).unwrap_or(u64::MAX)
}
