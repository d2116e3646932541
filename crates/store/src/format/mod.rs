//! How the sim's values become the bytes of rows.
//!
//! Whatever a later version must read (checkpoints, characters, the ledger, news) is MessagePack
//! with field names, after a version byte. Inputs and content are postcard, which is smaller and
//! describes nothing: only the rules version that wrote them reads them.

mod blob;
pub(crate) mod content;
#[cfg(feature = "fuzzing")]
mod fuzzing;
mod state;
mod tick;
mod upgrade;

#[cfg(feature = "fuzzing")]
pub use fuzzing::count_readers;
pub use state::{decode_character, encode_checkpoint};
pub(crate) use state::{
    decode_message, decode_state, decode_value, encode_character, encode_message, encode_value,
};
pub(crate) use tick::{decode_news, encode_tick, encode_unfinished_tick};
