//! The process's allocator. It is set here, and not in the binary, so that its calls are optimised.

use crate::system::spawn;
use std::time::Duration;

const RETURN_EVERY: Duration = Duration::from_secs(5);

/// A tick's buffers are made on one thread and freed on another, which the system's does slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The allocator gives freed memory back only while more is being freed, so a quiet server would
/// keep all that its last checkpoint took.
pub fn keep_returning_memory() -> std::io::Result<()> {
    let thread = spawn("memory", || {
        loop {
            std::thread::sleep(RETURN_EVERY);
            mimalloc::collect(true);
        }
    });
    thread.map(drop)
}
