//! Serde for MessagePack with field names. Internal to the server: not a stable API.
//!
//! It writes what `rmp_serde::to_vec_named` does, and the tests hold it against that. `rmp_serde`
//! compiles each type's reader for every kind of value, and its writer twice, which for a whole
//! world's state takes long. Here a type is read only in the form that it is written in.

mod input;
mod reader;
mod writer;

pub use input::Error;
pub use reader::from_slice;
pub use writer::{append, to_vec};
