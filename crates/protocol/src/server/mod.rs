//! The server's side of the codecs: each change is encoded once, and a viewer's snapshot is
//! spliced from those bytes. Internal to the server: not a stable API.

#![allow(missing_docs)]

mod json_pieces;
mod json_writer;
mod looks;
mod message;
mod shown;
mod snapshot;
mod v1_writer;
mod v2_writer;

pub use crate::binary::tables;
pub use crate::dialect::Dialect;
pub use crate::encoding::Bits;
pub use crate::whole_numbers::make_integers;
pub use json_pieces::write_json;
pub use json_writer::JsonWriter;
pub use looks::{Introduced, Looks};
pub use message::{parts, write_message};
pub use shown::{Pose, Shown, Update};
pub use snapshot::{Envelope, SnapshotWriter, TickHead, private_view_hash};
pub use v1_writer::V1Writer;
pub use v2_writer::V2Writer;
