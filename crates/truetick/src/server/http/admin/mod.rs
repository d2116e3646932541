//! The routes that need the admin token.

use super::{App, Failure, Shared, bearer_token, is_token};
use crate::server::patching::{NotInstalled, NotReloaded, Reloaded};
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};
use std::sync::Arc;
use truetick_protocol::Hash;

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/metrics", get(metrics))
        .route("/api/admin/reload", post(reload).fallback(async || Failure::use_method("POST")))
}

fn ensure_admin(app: &App, headers: &HeaderMap) -> Result<(), Failure> {
    let Some(expected) = &app.node.settings.admin_token else {
        let message = "set TRUETICK_ADMIN_TOKEN to open this route";
        return Err(Failure(StatusCode::FORBIDDEN, "closed", message.into()));
    };
    if !is_token(bearer_token(headers).as_deref(), expected) {
        let message = "give the admin token as a Bearer token";
        return Err(Failure(StatusCode::UNAUTHORIZED, "unauthorized", message.into()));
    }
    Ok(())
}

async fn metrics(State(app): Shared, headers: HeaderMap) -> Result<Response, Failure> {
    ensure_admin(&app, &headers)?;
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    Ok(([(header::CONTENT_TYPE, kind)], app.node.status.metrics.text()).into_response())
}

async fn reload(State(app): Shared, headers: HeaderMap) -> Result<Json<Value>, Failure> {
    ensure_admin(&app, &headers)?;
    let Some(reloads) = &app.reloads else {
        let message = "this server runs the built-in starter world, which has no folder to reload: \
                       make one with `truetick new DIR`, and serve that";
        return Err(Failure(StatusCode::CONFLICT, "no_folder", message.into()));
    };
    let Reloaded { is_changed, tick, content_hash, warnings } = reloads.ask().await?;
    Ok(Json(json!({
        "changed": is_changed,
        "tickId": tick,
        "contentHash": Hash(content_hash),
        "warnings": warnings,
    })))
}

impl From<NotReloaded> for Failure {
    fn from(reason: NotReloaded) -> Self {
        let (status, code) = match reason {
            NotReloaded::Problems(_) => (StatusCode::UNPROCESSABLE_ENTITY, "bad_world"),
            NotReloaded::Refused(NotInstalled::OtherWorld(_) | NotInstalled::StillHeld(_)) => {
                (StatusCode::CONFLICT, "in_use")
            }
            NotReloaded::Busy => (StatusCode::SERVICE_UNAVAILABLE, "busy"),
            NotReloaded::Refused(NotInstalled::Store(_))
            | NotReloaded::Unconfirmed
            | NotReloaded::Stopped => (StatusCode::SERVICE_UNAVAILABLE, "unavailable"),
        };
        Self(status, code, reason.to_string())
    }
}
