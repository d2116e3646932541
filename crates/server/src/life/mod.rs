//! The Life stream, a subscriber to zones' published ticks. One thread encodes and compresses the
//! changes of all zones, and another serves the sockets. Both give way to the tick.

mod feed;
mod follower;
mod mirror;
mod publisher;
mod ring;
mod routes;
mod spectator;
mod spectators;
mod stream;
mod streams;

pub(crate) use routes::{router, serve};
pub(crate) use spectators::Spectators;
pub(crate) use streams::Streams;
