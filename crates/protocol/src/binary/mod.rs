//! The binary codec. `docs/binary.md` gives the layout.

mod client;
mod confirmations;
mod decoder;
mod events;
mod list_v1;
mod list_v2;
pub(crate) mod numbers;
mod stride;

pub(crate) use confirmations::write_confirmations;
pub use decoder::{BinaryDecoder, Tally};
pub(crate) use events::write_event;
pub(crate) use stride::Stride;
