//! The SDK, through its public API.

mod conformance;
mod fetching;
mod folding;
mod harness;
mod portals_and_trades;
mod sessions;
mod walking;
