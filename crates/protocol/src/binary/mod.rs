//! The binary codec. `docs/binary.md` gives the layout.

mod client;
mod confirmations;
mod decoder;
mod events;
mod list_v1;
mod list_v2;
mod stride;
mod tables;

pub(crate) use confirmations::write_confirmations;
pub use decoder::{BinaryDecoder, Tally};
pub(crate) use events::write_event;
pub(crate) use stride::Stride;
pub use tables::tables;
