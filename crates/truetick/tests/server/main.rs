//! The real binary, over real sockets.

#![cfg(unix)]

mod areloria;
mod bad_input;
mod bare_client;
mod documentation;
mod harness;
mod http;
mod life_stream;
mod logins;
mod playing;
mod sockets;
mod storage;
mod world_folders;
