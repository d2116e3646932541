//! The world as it is now. Looking at a zone does not wake it.

use super::params::{NoQuery, missing};
use crate::http::app::App;
use crate::http::failure::Failure;
use futures_util::future::join_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::Duration;
use truetick_node::{Answer, Query, Survey, Unanswered, is_alive};
use truetick_protocol::Hash;
use truetick_sim::ZoneId;
use truetick_store::NodeRow;
use truetick_zone::Census;

/// A node that has just died must not hold up the list.
const PROGRESS_WAIT: Duration = Duration::from_millis(500);

/// One server alone is a cluster of one.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Cluster {
    content_hash: Hash,
    nodes: Vec<ClusterNode>,
    zones: Vec<ClusterZone>,
}

/// A server that has been heard from in the last hour.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ClusterNode {
    name: String,
    /// Whether it answered this request.
    is_this: bool,
    state: NodeState,
    /// In its zones.
    players: u32,
    /// They differ while the cluster is being upgraded.
    rules_version: u32,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum NodeState {
    Up,
    /// It is handing its zones over.
    Leaving,
    /// It cannot reach NATS.
    CutOff,
    /// Its lease has run out.
    Down,
}

/// A zone of the content.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ClusterZone {
    zone_id: String,
    /// The name of the node that runs it. Null while it sleeps.
    node: Option<String>,
    /// Null unless it answered.
    tick_id: Option<u64>,
    players: usize,
}

/// `None` while the zone sleeps.
pub(super) fn owner_name(survey: &Survey, zone: &str) -> Option<String> {
    let owner = survey.zones.iter().find(|row| row.id.as_str() == zone)?.owner?;
    survey.nodes.iter().find(|row| row.id == owner).map(|row| row.name.clone())
}

pub(super) async fn cluster(app: Arc<App>, _: NoQuery) -> Result<Cluster, Failure> {
    let (node, content) = (&app.node, app.content());
    let survey = node.survey();
    let zones = content.zones().map(async |zone| {
        let asked = tokio::time::timeout(PROGRESS_WAIT, node.progress(&zone));
        let progress = if node.is_awake(&zone) { asked.await.ok().flatten() } else { None };
        ClusterZone {
            zone_id: zone.to_string(),
            node: owner_name(&survey, zone.as_str()),
            tick_id: progress.map(|it| it.tick.0),
            players: progress.map_or(0, |it| it.connections),
        }
    });
    let zones = join_all(zones.collect::<Vec<_>>()).await;
    let describe = |row: &NodeRow| {
        let state = match row {
            _ if !is_alive(row) => NodeState::Down,
            _ if row.is_leaving => NodeState::Leaving,
            _ if app.is_cluster && !row.has_bus => NodeState::CutOff,
            _ => NodeState::Up,
        };
        let players = if matches!(state, NodeState::Down) { 0 } else { row.players };
        let (name, is_this) = (row.name.clone(), row.id == app.node_id);
        ClusterNode { name, is_this, state, players, rules_version: row.rules }
    };
    let mut nodes: Vec<_> = survey.nodes.iter().map(describe).collect();
    nodes.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(Cluster { content_hash: Hash(content.hash), nodes, zones })
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct CensusQuery {
    /// Default the start zone.
    zone_id: Option<String>,
}

/// A zone as of its newest committed tick.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct ZoneCensus {
    zone_id: String,
    /// Null while the zone sleeps.
    census: Option<Census>,
}

pub(super) async fn census(app: Arc<App>, query: CensusQuery) -> Result<ZoneCensus, Failure> {
    let content = app.content();
    let zone = query.zone_id.as_deref().map_or_else(|| content.start_zone.clone(), ZoneId::from);
    if content.map_of(&zone).is_none() {
        return Err(missing(format!("the world has no zone {:?}", zone.as_str())));
    }
    let mut census = None;
    if app.node.is_awake(&zone) {
        let Answer::Census(taken) = app.node.ask_zone(&zone, Query::Census).await? else {
            return Err(Unanswered.into());
        };
        census = Some(taken);
    }
    Ok(ZoneCensus { zone_id: zone.to_string(), census })
}
