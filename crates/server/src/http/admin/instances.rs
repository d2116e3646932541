//! `/api/admin/instances`: services, instances, and those that have retired.

use super::overview::owner_name;
use super::params::{NoQuery, unavailable};
use crate::http::app::App;
use crate::http::failure::Failure;
use schemars::JsonSchema;
use serde::Serialize;
use std::sync::Arc;
use truetick_store::InstanceStore;

const MAX_LISTED: usize = 200;

/// Of instances, the newest 200 in each list.
#[derive(Serialize, JsonSchema)]
pub(super) struct Instances {
    services: Vec<LiveZone>,
    instances: Vec<LiveZone>,
    retired: Vec<RetiredInstance>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct LiveZone {
    zone_id: String,
    /// The name of the node that runs it. Null while it sleeps.
    node: Option<String>,
    players: usize,
}

/// One whose history is still kept.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct RetiredInstance {
    /// By which to replay it.
    zone_id: String,
    /// Milliseconds since 1970.
    retired_at_ms: u64,
}

pub(super) async fn list(app: Arc<App>, _: NoQuery) -> Result<Instances, Failure> {
    let read =
        app.db.run(|store| Ok((store.instances(MAX_LISTED)?, store.newest_retired(MAX_LISTED)?)));
    let ((instances, retired), survey) = (read.await.map_err(unavailable)?, app.node.survey());
    let live =
        |id: &str, players| LiveZone { zone_id: id.into(), node: owner_name(&survey, id), players };
    let retired = retired.iter().map(|it| RetiredInstance {
        zone_id: it.id.to_string(),
        retired_at_ms: it.retired_at * 1_000,
    });
    Ok(Instances {
        services: app.content().services.keys().map(|id| live(id.as_str(), 0)).collect(),
        instances: instances.iter().map(|(id, players)| live(id.as_str(), *players)).collect(),
        retired: retired.collect(),
    })
}
