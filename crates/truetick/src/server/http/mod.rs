//! The HTTP routes. None of them reads the world: they answer from committed hashes and content.

pub(super) mod accept;
mod admin;
mod files;
mod login;
mod public_content;
pub(super) mod upgrade;

pub(super) use files::Edition;

use super::node::{Node, Question, Unanswered};
use super::patching::Reloads;
use super::zone::Progress;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router, middleware};
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;
use tokio::sync::Semaphore;
use truetick_protocol::{Hash, PROTOCOL_VERSION, TICK_RATE};
use truetick_sim::content::Content;
use truetick_sim::{Legend, Tick, ZoneId};

const DEFAULT_HISTORY: usize = 100;
const MAX_HISTORY: usize = 1_000;
const HEALTH_WAIT: std::time::Duration = std::time::Duration::from_millis(300);

pub(super) struct App {
    node: Arc<Node>,
    logins: Arc<Semaphore>,
    life_port: Option<u16>,
    /// `None` for the starter world, which has no folder.
    reloads: Option<Reloads>,
}

impl App {
    pub(super) fn new(node: Arc<Node>, life_port: Option<u16>, reloads: Option<Reloads>) -> Self {
        let logins = Arc::new(Semaphore::new(login::MAX_LOGINS_UNDER_WAY));
        Self { node, logins, life_port, reloads }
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

pub(super) fn router(app: App) -> Router {
    let app = Arc::new(app);
    Router::new()
        .route("/ws", get(login::connect))
        .route("/health", get(health))
        .merge(admin::routes(&app))
        .route("/client-config.json", get(client_config))
        .route("/api/manifest/current", get(current_manifest))
        .route("/api/manifest/history", get(manifest_history))
        .route(
            "/api/content",
            get(async |State(app): Shared| Json(public_content::describe(&app.content()))),
        )
        .route("/api/chronicle", get(chronicle))
        .route("/api/maps/{zone}", get(files::map))
        .route("/assets/{*path}", get(files::asset))
        .route("/", get(async || files::page("index.html")))
        .route("/town", get(async || files::page("town.html")))
        .route("/app/{name}", get(files::page_file))
        .fallback(async || Failure::not_found())
        .method_not_allowed_fallback(async || Failure::use_method("GET"))
        .layer(middleware::map_response(add_headers))
        .with_state(app)
}

/// There are no cookies, so a page of any origin may read what anyone may.
async fn add_headers(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    response
}

/// A status, a code for programs, and a message for people.
pub(super) struct Failure(StatusCode, &'static str, String);

impl Failure {
    pub(super) fn not_found() -> Self {
        Self(StatusCode::NOT_FOUND, "not_found", "there is nothing at this path".into())
    }

    fn use_method(method: &str) -> Self {
        Self(StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed", format!("use {method}"))
    }

    fn bad_request(message: impl Into<String>) -> Self {
        Self(StatusCode::BAD_REQUEST, "bad_request", message.into())
    }
}

impl From<QueryRejection> for Failure {
    fn from(rejection: QueryRejection) -> Self {
        Self::bad_request(rejection.body_text())
    }
}

impl From<Unanswered> for Failure {
    fn from(Unanswered: Unanswered) -> Self {
        Self(StatusCode::SERVICE_UNAVAILABLE, "unavailable", "the zone did not answer".into())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.0, Json(json!({ "error": { "code": self.1, "message": self.2 } }))).into_response()
    }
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

async fn health(State(app): Shared) -> Result<Json<Value>, Failure> {
    if let Some((code, message)) = app.node.trouble() {
        return Err(Failure(StatusCode::SERVICE_UNAVAILABLE, code, message.into()));
    }
    let (zone, players) = (app.zone(None)?, app.node.status.metrics.players.get());
    // While another node's zone is being taken over, this node is none the worse.
    let progress =
        tokio::time::timeout(HEALTH_WAIT, app.node.ask::<Progress>(&zone, Question::Progress))
            .await;
    let tick = progress.ok().and_then(Result::ok).map(|progress| progress.tick);
    Ok(Json(json!({ "status": "ok", "tickId": tick, "players": players })))
}

async fn client_config(State(app): Shared) -> Json<Value> {
    let content = app.content();
    let mut config = json!({
        "worldName": content.name,
        "wsPath": "/ws",
        "protocolVersion": PROTOCOL_VERSION,
        "tickRate": TICK_RATE,
        "codecs": ["json", "binary"],
        "syncModes": ["snapshot", "relay"],
        "contentHash": Hash(content.hash),
        "startZone": content.start_zone,
    });
    if let Some(port) = app.life_port {
        config["lifePort"] = port.into();
    }
    Json(config)
}

#[derive(Deserialize)]
struct ZoneQuery {
    zone: Option<ZoneId>,
    limit: Option<usize>,
    since: Option<Tick>,
}

type Asked = Result<Query<ZoneQuery>, QueryRejection>;

async fn chronicle(State(app): Shared, query: Asked) -> Result<Json<Value>, Failure> {
    let legends: Vec<Legend> = app.node.ask(&app.zone(query?.0.zone)?, Question::Chronicle).await?;
    let row = |it: Legend| json!({ "tickId": it.tick, "playerId": it.hero, "isFirst": it.is_first, "text": it.text });
    Ok(Json(legends.into_iter().map(row).collect()))
}

/// Of at most `limit` ticks after `since`, or else the newest.
async fn manifests(
    app: &App,
    ZoneQuery { zone, limit, since }: ZoneQuery,
) -> Result<Vec<Value>, Failure> {
    let (zone, count) = (app.zone(zone)?, limit.unwrap_or(DEFAULT_HISTORY).min(MAX_HISTORY) + 1);
    let hashes: Vec<(Tick, u64)> =
        app.node.ask(&zone, Question::Hashes { first: since, count }).await?;
    let manifest = |pair: &[(Tick, u64)]| json!({ "hash": Hash(pair[1].1), "previousHash": Hash(pair[0].1), "tickId": pair[1].0, "worldId": zone });
    Ok(hashes.windows(2).map(manifest).collect())
}

async fn current_manifest(State(app): Shared, query: Asked) -> Result<Json<Value>, Failure> {
    let starting =
        || Failure(StatusCode::SERVICE_UNAVAILABLE, "starting", "no tick is committed yet".into());
    let newest = ZoneQuery { limit: Some(1), since: None, ..query?.0 };
    manifests(&app, newest).await?.pop().map(Json).ok_or_else(starting)
}

async fn manifest_history(State(app): Shared, query: Asked) -> Result<Json<Vec<Value>>, Failure> {
    manifests(&app, query?.0).await.map(Json)
}
