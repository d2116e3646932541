//! The HTTP routes.

pub(crate) mod accept;
mod accounts;
mod admin;
mod app;
mod body;
#[cfg(test)]
mod contracts;
mod documents;
mod failure;
mod file_cache;
mod files;
mod login;
mod middleware;
mod proxy_protocol;
mod public_content;
mod public_skills;
mod query;
mod quest_places;
mod routes;
mod shape;
mod spectators;
mod table;
mod timed_stream;
mod tls;
mod tokens;
mod upgrade;
mod world;

pub(crate) use app::App;
pub(crate) use file_cache::FileCache;
pub(crate) use spectators::LifeRoutes;
pub(crate) use table::router;
