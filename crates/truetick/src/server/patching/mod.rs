//! Swaps in a changed world folder, unless that would leave a character with something that no
//! longer exists.
//!
//! The world goes on while the store is searched, so each character is checked in one of three ways:
//!
//! 1. The [`Gate`], on the tick's thread, starts to check everyone who leaves the zone.
//! 2. Once all earlier departures are committed, the [`Reloader`] checks the offline characters.
//! 3. The gate checks those in the zone, and patches in the very next step.

mod gate;
mod holders;
mod reloader;
mod watch;

pub(super) use gate::Gate;
pub(super) use holders::check_start;
pub(super) use reloader::{NotReloaded, Reloaded, Reloader, Reloads};
