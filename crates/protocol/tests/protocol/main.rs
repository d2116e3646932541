//! The codecs, through the crate's public API.

mod bad_input;
mod client_messages;
mod generated;
mod harness;
mod histories;
mod life;
mod trade;
mod view_hash;
