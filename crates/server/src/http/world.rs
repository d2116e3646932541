//! What anyone may ask about the world. None of it reads a zone: only committed hashes and content.

use super::app::{App, Shared};
use super::failure::Failure;
use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::time::Duration;
use truetick_node::{Answer, Trouble, Unanswered};
use truetick_protocol::{Codec, Hash, NEWEST_PROTOCOL_VERSION, PROTOCOL_VERSION, SyncMode};
use truetick_sim::{Legend, Tick};

const DEFAULT_HISTORY: usize = 100;
const MAX_HISTORY: usize = 1_000;
const HEALTH_WAIT: Duration = Duration::from_millis(300);

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Health {
    /// Always `ok`.
    status: &'static str,
    /// Of the start zone. Null while that moves to another node.
    tick_id: Option<u64>,
    /// In this node's zones.
    players: i64,
}

pub(super) async fn health(State(app): Shared) -> Result<Json<Health>, Failure> {
    if let Some((code, message)) = app.node.trouble().map(Trouble::code_and_message) {
        return Err(Failure(StatusCode::SERVICE_UNAVAILABLE, code, message.into()));
    }
    let (zone, players) = (app.zone(None)?, app.node.figures().players as i64);
    // While another node's zone is being taken over, this node is none the worse.
    let progress = tokio::time::timeout(HEALTH_WAIT, app.node.progress(&zone)).await;
    let tick_id = progress.ok().flatten().map(|progress| progress.tick.0);
    Ok(Json(Health { status: "ok", tick_id, players }))
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct ClientConfig {
    world_name: String,
    ws_path: &'static str,
    /// The first, which every client knows.
    protocol_version: u32,
    newest_protocol_version: u32,
    tick_rate: u32,
    codecs: [Codec; 2],
    sync_modes: [SyncMode; 2],
    content_hash: Hash,
    start_zone: String,
    /// The Life stream's own port, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    life_port: Option<u16>,
    /// Where the Life stream is on this port, if it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    life_path: Option<&'static str>,
    logins: Logins,
}

/// Which ways in are on.
#[derive(Serialize, JsonSchema)]
struct Logins {
    guests: bool,
    accounts: bool,
    jwt: bool,
}

pub(super) async fn client_config(State(app): Shared) -> Json<ClientConfig> {
    let (content, auth) = (app.content(), &app.auth.settings);
    Json(ClientConfig {
        world_name: content.name.clone(),
        ws_path: "/ws",
        protocol_version: PROTOCOL_VERSION,
        newest_protocol_version: NEWEST_PROTOCOL_VERSION,
        tick_rate: content.tick_rate(&content.start_zone).per_second(),
        codecs: [Codec::Json, Codec::Binary],
        sync_modes: [SyncMode::Snapshot, SyncMode::Relay],
        content_hash: Hash(content.hash),
        start_zone: content.start_zone.to_string(),
        life_port: app.life_port,
        life_path: app.life_path,
        logins: Logins {
            guests: auth.has_guests,
            accounts: auth.has_accounts,
            jwt: app.auth.takes_jwts(),
        },
    })
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct ZoneQuery {
    /// By default the start zone. It must be awake.
    zone: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct HistoryQuery {
    /// By default the start zone. It must be awake.
    zone: Option<String>,
    /// By default 100. No more than 1,000 are given.
    limit: Option<usize>,
    /// The tick after which to begin. Without it, the newest are given.
    since: Option<u64>,
}

type Asked<T> = Result<Query<T>, QueryRejection>;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct ChronicleEntry {
    tick_id: u64,
    player_id: String,
    /// Whether nobody had done it before.
    is_first: bool,
    text: String,
}

pub(super) async fn chronicle(
    State(app): Shared,
    query: Asked<ZoneQuery>,
) -> Result<Json<Vec<ChronicleEntry>>, Failure> {
    let zone = app.zone(query?.zone.as_deref().map(Into::into))?;
    let Answer::Chronicle(legends) =
        app.node.ask_zone(&zone, truetick_node::Query::Chronicle).await?
    else {
        return Err(Unanswered.into());
    };
    let entry = |it: Legend| ChronicleEntry {
        tick_id: it.tick.0,
        player_id: it.hero.to_string(),
        is_first: it.is_first,
        text: it.text,
    };
    Ok(Json(legends.into_iter().map(entry).collect()))
}

/// One link of a zone's hash chain.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Manifest {
    hash: Hash,
    previous_hash: Hash,
    tick_id: u64,
    /// The zone.
    world_id: String,
}

async fn manifests(
    app: &App,
    HistoryQuery { zone, limit, since }: HistoryQuery,
) -> Result<Vec<Manifest>, Failure> {
    let zone = app.zone(zone.as_deref().map(Into::into))?;
    let (first, count) = (since.map(Tick), limit.unwrap_or(DEFAULT_HISTORY).min(MAX_HISTORY) + 1);
    let query = truetick_node::Query::Hashes { first, count };
    let Answer::Hashes(hashes) = app.node.ask_zone(&zone, query).await? else {
        return Err(Unanswered.into());
    };
    let manifest = |pair: &[(Tick, u64)]| Manifest {
        hash: Hash(pair[1].1),
        previous_hash: Hash(pair[0].1),
        tick_id: pair[1].0.0,
        world_id: zone.to_string(),
    };
    Ok(hashes.windows(2).map(manifest).collect())
}

pub(super) async fn current_manifest(
    State(app): Shared,
    query: Asked<ZoneQuery>,
) -> Result<Json<Manifest>, Failure> {
    let starting =
        || Failure(StatusCode::SERVICE_UNAVAILABLE, "starting", "no tick is committed yet".into());
    let newest = HistoryQuery { zone: query?.0.zone, limit: Some(1), since: None };
    manifests(&app, newest).await?.pop().map(Json).ok_or_else(starting)
}

pub(super) async fn manifest_history(
    State(app): Shared,
    query: Asked<HistoryQuery>,
) -> Result<Json<Vec<Manifest>>, Failure> {
    manifests(&app, query?.0).await.map(Json)
}
