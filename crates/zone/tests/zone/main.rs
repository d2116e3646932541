//! A zone and its clients, joined in memory under a virtual clock.

mod action;
mod between_nodes;
mod full_views;
mod harness;
mod history_limits;
mod intents;
mod lean;
mod limits;
mod news;
mod placed;
mod relay;
mod replication;
mod resume;
mod sessions;
mod slow_clients;
mod visibility;
