//! How the binary codec writes single values and numbered fields, whatever message they are in.

mod bits;
mod fields;
mod primitives;

pub use bits::Bits;
pub(crate) use bits::{BitReader, BitWriter, fit};
pub(crate) use fields::{Field, FieldValue, write_field};
pub use primitives::DecodeError;
pub(crate) use primitives::{PREFIXES, Put, Reader, WORDS};
