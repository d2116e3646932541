//! The real binary, over real sockets.

#![cfg(unix)]

mod harness;
