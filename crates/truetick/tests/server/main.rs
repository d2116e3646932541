//! The real binary, over real sockets.

#![cfg(unix)]

mod areloria;
mod bad_input;
mod bare_client;
mod bot;
mod documentation;
mod harness;
mod http;
mod life_stream;
mod logins;
mod playing;
mod scripts;
mod sockets;
mod storage;
mod tutorial;
mod world_folders;
