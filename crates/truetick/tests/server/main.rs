//! The real binary, over real sockets.

#![cfg(unix)]

mod action;
mod areloria;
mod auth;
mod bad_input;
mod bare_client;
mod between;
mod bot;
mod cluster;
mod conventions;
mod costs;
mod documentation;
mod harness;
mod http;
mod life_stream;
mod logins;
mod moderation;
mod playing;
mod release;
mod scripts;
mod social;
mod sockets;
mod storage;
mod tls;
mod trading_bots;
mod tutorial;
mod tutorial_reader;
mod world_folders;
mod world_tests;
mod world_types;
mod zones;
