//! What the routes work with.

use super::failure::Failure;
use super::file_cache::FileCache;
use crate::auth::Auth;
use crate::reload::Reloads;
use axum::extract::State;
use axum::http::StatusCode;
use std::sync::Arc;
use truetick_host::{DbPool, Metrics, NodeHandle};
use truetick_sim::ZoneId;
use truetick_sim::content::Content;
use truetick_store::{Location, NodeId};

pub(crate) struct App {
    pub node: NodeHandle,
    pub node_id: NodeId,
    pub is_cluster: bool,
    pub db: DbPool,
    pub location: Location,
    pub metrics: Arc<Metrics>,
    pub auth: Auth,
    pub admin_token: Option<String>,
    pub life_port: Option<u16>,
    pub life_path: Option<&'static str>,
    /// `None` for the starter world, which has no folder.
    pub reloads: Option<Reloads>,
    pub files: FileCache,
}

impl App {
    pub(super) fn content(&self) -> Arc<Content> {
        self.node.content()
    }

    /// The zone that a request names, or else the start zone. It must be awake: anyone may call
    /// these routes, and waking zones is for players.
    pub(super) fn zone(&self, named: Option<ZoneId>) -> Result<ZoneId, Failure> {
        let content = self.content();
        match named.filter(|zone| *zone != content.start_zone) {
            None => Ok(content.start_zone.clone()),
            Some(zone) if self.node.is_awake(&zone) => Ok(zone),
            Some(zone) if content.map_of(&zone).is_some() => Err(Failure(
                StatusCode::CONFLICT,
                "asleep",
                "nobody is in that zone, and it sleeps".into(),
            )),
            Some(_) => Err(Failure::not_found()),
        }
    }
}

pub(super) type Shared = State<Arc<App>>;
