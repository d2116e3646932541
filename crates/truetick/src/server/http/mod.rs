//! The HTTP routes.

pub(super) mod accept;
mod accounts;
mod admin;
mod body;
mod contracts;
mod failure;
mod files;
mod login;
mod public_content;
mod routes;
mod screen;
pub(super) mod upgrade;
mod world;

pub(super) use failure::Failure;
pub(super) use files::Edition;

use super::door::Door;
use super::node::Node;
use super::patching::Reloads;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::{Json, Router};
use public_content::PublicContent;
use routes::{Access, Answer, Route, get};
use serde_json::Value;
use std::sync::Arc;
use truetick_content::MapJson;
use truetick_sim::ZoneId;
use truetick_sim::content::Content;

const HTML: Answer = Answer::Other("text/html");
const ANY_FILE: Answer = Answer::Other("*/*");

pub(super) struct App {
    node: Arc<Node>,
    door: Door,
    life_port: Option<u16>,
    /// `None` for the starter world, which has no folder.
    reloads: Option<Reloads>,
}

impl App {
    pub(super) fn new(
        node: Arc<Node>,
        door: Door,
        life_port: Option<u16>,
        reloads: Option<Reloads>,
    ) -> Self {
        Self { node, door, life_port, reloads }
    }

    fn content(&self) -> Arc<Content> {
        self.node.content()
    }

    /// The zone that a request names, or else the start zone. It must be awake: anyone may call
    /// these routes, and waking zones is for players.
    fn zone(&self, named: Option<ZoneId>) -> Result<ZoneId, Failure> {
        let content = self.content();
        match named.filter(|zone| *zone != content.start_zone) {
            None => Ok(content.start_zone.clone()),
            Some(zone) if self.node.is_awake(&zone) => Ok(zone),
            Some(zone) if content.zones.contains_key(&zone) => Err(Failure(
                StatusCode::CONFLICT,
                "asleep",
                "nobody is in that zone, and it sleeps".into(),
            )),
            Some(_) => Err(Failure::not_found()),
        }
    }
}

type Shared = State<Arc<App>>;

/// Every route. Nothing reaches the router in any other way.
fn table() -> Vec<Route> {
    let content = async |State(app): Shared| Json(public_content::describe(&app.content()));
    let public = [
        get("/ws", login::connect, "The game's socket, which /asyncapi.json describes")
            .access(Access::AnyoneOrPlayer)
            .query::<login::Wishes>()
            .answer(Answer::WebSocket),
        get("/health", world::health, "Whether players can join").json::<world::Health>(),
        get("/client-config.json", world::client_config, "What the server offers")
            .json::<world::ClientConfig>(),
        get("/api/manifest/current", world::current_manifest, "The newest committed tick")
            .query::<world::ZoneQuery>()
            .json::<world::Manifest>(),
        get("/api/manifest/history", world::manifest_history, "The hash chain, oldest first")
            .query::<world::HistoryQuery>()
            .json::<Vec<world::Manifest>>(),
        get("/api/chronicle", world::chronicle, "A zone's deeds of note")
            .query::<world::ZoneQuery>()
            .json::<Vec<world::ChronicleEntry>>(),
        get("/api/content", content, "What a client needs to name, draw and predict")
            .json::<PublicContent>(),
        get("/api/maps/{zone}", files::map, "A zone's map").json::<MapJson>(),
        get("/assets/{*path}", files::asset, "A tileset's image, or a file under art/")
            .answer(ANY_FILE),
        get("/", async || files::page("index.html"), "The game").answer(HTML),
        get("/town", async || files::page("town.html"), "The town, live").answer(HTML),
        get("/app/{name}", files::page_file, "A file of the pages").answer(ANY_FILE),
        get("/openapi.json", contracts::openapi, "This document").json::<Value>(),
        get("/asyncapi.json", contracts::asyncapi, "The sockets' messages").json::<Value>(),
    ];
    public.into_iter().chain(accounts::routes()).chain(admin::table()).collect()
}

pub(super) fn router(app: App) -> Router {
    let app = Arc::new(app);
    routes::router(table(), &app).fallback(async || Failure::not_found()).with_state(app)
}

fn bearer_token(headers: &HeaderMap) -> Option<String> {
    let value = String::from_utf8_lossy(headers.get(header::AUTHORIZATION)?.as_bytes());
    let (scheme, token) = value.split_once(' ').unwrap_or((&value, ""));
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim().to_owned())
}

/// Hashes compare in constant time.
pub(super) fn is_token(given: Option<&str>, expected: &str) -> bool {
    given.is_some_and(|given| blake3::hash(given.as_bytes()) == blake3::hash(expected.as_bytes()))
}
