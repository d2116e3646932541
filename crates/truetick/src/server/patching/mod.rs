//! Swaps in a changed world folder, unless that would leave a character with something that no
//! longer exists.
//!
//! The store names the world's content, and each zone on each node takes that on in its next tick.
//! Characters are checked in the store, while the world goes on:
//!
//! 1. All of them, in a snapshot.
//! 2. Those who changed since, in the transaction that names the new content, while no tick commits.
//! 3. That transaction also ends every zone's epoch, so a tick that ran meanwhile is never stored.
//!
//! A patch that removes nothing needs none of that.

mod holders;
mod install;
mod reloader;
mod watch;

pub(super) use install::{Install, NotInstalled, follow_store, install, stored_pack};
pub(super) use reloader::{NotReloaded, Reloaded, Reloader, Reloads};
