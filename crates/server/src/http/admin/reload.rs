//! `/api/admin/reload`.

use super::audit_log::{Caller, IfUnknown};
use super::orders::ReloadOrder;
use crate::http::failure::Failure;
use crate::reload::{NotReloaded, Reloaded};
use axum::http::StatusCode;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use truetick_node::NotPatched;
use truetick_protocol::Hash;

/// The content that the world now runs on.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Patched {
    changed: bool,
    /// In the start zone: of the patch, or else the newest.
    tick_id: u64,
    content_hash: Hash,
    warnings: Vec<String>,
}

pub(super) async fn reload(caller: Caller, order: ReloadOrder) -> Result<Patched, Failure> {
    let act = async {
        let Some(reloads) = &caller.app.reloads else {
            let message = "this server runs the built-in starter world, which has no folder to \
                           reload: make one with `truetick new DIR`, and serve that";
            return Err(Failure(StatusCode::CONFLICT, "no_folder", message.into()));
        };
        let Reloaded { is_changed, tick, content_hash, warnings } = reloads.ask().await?;
        let content_hash = Hash(content_hash);
        Ok(Patched { changed: is_changed, tick_id: tick.0, content_hash, warnings })
    };
    caller.logged(&order, IfUnknown::Repeat, |_| act).await
}

impl From<NotReloaded> for Failure {
    fn from(reason: NotReloaded) -> Self {
        let (status, code) = match reason {
            NotReloaded::Problems(_) => (StatusCode::UNPROCESSABLE_ENTITY, "bad_world"),
            NotReloaded::NotPatched(
                NotPatched::OtherWorld(_) | NotPatched::ShiftsMap(_) | NotPatched::StillHeld(_),
            ) => (StatusCode::CONFLICT, "in_use"),
            NotReloaded::Busy
            | NotReloaded::NotPatched(NotPatched::Busy | NotPatched::Upgrading(_)) => {
                (StatusCode::SERVICE_UNAVAILABLE, "busy")
            }
            NotReloaded::NotPatched(_) | NotReloaded::Stopped => {
                (StatusCode::SERVICE_UNAVAILABLE, "unavailable")
            }
        };
        Self(status, code, reason.to_string())
    }
}
