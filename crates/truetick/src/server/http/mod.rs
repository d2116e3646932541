//! The HTTP routes. None of them reads the world: they answer from committed hashes and content.

pub(super) mod accept;
mod admin;
mod files;
mod login;
mod public_content;
pub(super) mod upgrade;

pub(super) use files::Edition;
pub(super) use login::{Door, MAX_LOGINS_UNDER_WAY};

use super::patching::Reloads;
use super::status::Status;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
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

pub(super) struct App {
    zone: ZoneId,
    status: Arc<Status>,
    door: Door,
    logins: Arc<Semaphore>,
    admin_token: Option<String>,
    life_port: Option<u16>,
    /// `None` for the starter world, which has no folder.
    reloads: Option<Reloads>,
}

impl App {
    pub(super) fn new(
        zone: ZoneId,
        status: Arc<Status>,
        door: Door,
        admin_token: Option<String>,
        life_port: Option<u16>,
        reloads: Option<Reloads>,
    ) -> Self {
        let logins = Arc::new(Semaphore::new(MAX_LOGINS_UNDER_WAY));
        Self { zone, status, door, logins, admin_token, life_port, reloads }
    }

    fn content(&self) -> Arc<Content> {
        self.status.edition().pack.content.clone()
    }
}

type Shared = State<Arc<App>>;

pub(super) fn router(app: App) -> Router {
    Router::new()
        .route("/ws", get(login::connect))
        .route("/health", get(health))
        .route("/metrics", get(admin::metrics))
        .route(
            "/api/admin/reload",
            post(admin::reload).fallback(async || Failure::use_method("POST")),
        )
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
        .with_state(Arc::new(app))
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
    if let Some((code, message)) = app.status.trouble() {
        return Err(Failure(StatusCode::SERVICE_UNAVAILABLE, code, message.into()));
    }
    let (tick, players) = (app.status.hashes.newest().0, app.status.metrics.players.get());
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
        "startZone": app.zone,
    });
    if let Some(port) = app.life_port {
        config["lifePort"] = port.into();
    }
    Json(config)
}

async fn chronicle(State(app): Shared) -> Json<Value> {
    let row = |it: Legend| json!({ "tickId": it.tick, "playerId": it.hero, "isFirst": it.is_first, "text": it.text });
    Json(app.status.legends().into_iter().map(row).collect())
}

/// Of at most `count` ticks after `since`.
fn manifests(app: &App, since: Tick, count: usize) -> Vec<Value> {
    let manifest = |pair: &[(Tick, u64)]| json!({ "hash": Hash(pair[1].1), "previousHash": Hash(pair[0].1), "tickId": pair[1].0, "worldId": app.zone });
    app.status.hashes.from(since, count + 1).windows(2).map(manifest).collect()
}

fn ticks_ago(app: &App, count: usize) -> Tick {
    Tick(app.status.hashes.newest().0.since(Tick(count as u64)))
}

async fn current_manifest(State(app): Shared) -> Result<Json<Value>, Failure> {
    let starting =
        || Failure(StatusCode::SERVICE_UNAVAILABLE, "starting", "no tick is committed yet".into());
    manifests(&app, ticks_ago(&app, 1), 1).pop().map(Json).ok_or_else(starting)
}

#[derive(Deserialize)]
struct HistoryQuery {
    limit: Option<usize>,
    since: Option<Tick>,
}

async fn manifest_history(
    State(app): Shared,
    query: Result<Query<HistoryQuery>, QueryRejection>,
) -> Result<Json<Vec<Value>>, Failure> {
    let Query(HistoryQuery { limit, since }) = query?;
    let limit = limit.unwrap_or(DEFAULT_HISTORY).min(MAX_HISTORY);
    Ok(Json(manifests(&app, since.unwrap_or_else(|| ticks_ago(&app, limit)), limit)))
}
