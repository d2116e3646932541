//! The Life stream, a subscriber to zones' published ticks. One thread encodes and compresses the
//! changes of all zones, and another serves the sockets. Both give way to the tick.

mod feed;
mod finder;
mod follower;
mod mirror;
mod publisher;
mod ring;
mod spectator;
mod spectators;
mod stream;
mod streams;

pub use spectators::Spectators;
pub use streams::Streams;
