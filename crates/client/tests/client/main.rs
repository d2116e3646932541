//! The SDK, through its public API.

mod folding;
mod harness;
mod sessions;
mod travelling;
mod walking;
