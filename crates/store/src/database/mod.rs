//! The real store: one schema and one set of statements, on SQLite or PostgreSQL.
//!
//! A new kind of row is a step in `schema/`, and a module with an `impl Database` over
//! `connection.rs`.

mod accounts;
mod blocks;
mod calls;
mod checkpoints;
mod clocks;
mod connection;
mod content;
mod content_cache;
mod content_collection;
mod copy;
mod engine;
mod groups;
mod instances;
mod journal;
mod location;
mod messages;
mod migration;
mod moderation;
mod names;
mod nodes;
mod open;
mod postgres;
mod schema;
mod sqlite;
mod store;
mod value;
mod webhooks;
mod zones;

pub use clocks::RUNNING_CLOCK_STEP_SECONDS;
pub use connection::Database;
pub use copy::Copied;
pub use location::{Access, Location};
pub use messages::Inbox;
#[cfg(feature = "fuzzing")]
pub use postgres::{read_certificates, read_credentials};
pub use sqlite::{DATABASE_FILE, NewFolder};
pub use webhooks::{MAX_WEBHOOKS_WAITING, Webhook};
