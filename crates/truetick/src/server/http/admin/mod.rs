//! The routes that need the admin token, and the console's page, which holds no secret.

mod actions;
mod audit_log;
mod forensics;
mod orders;
mod overview;
mod players;
mod recording;
mod reload;
mod route;

use super::routes::{Access, Answer, Route, get};
use super::{App, Failure, HTML, Shared, bearer_token, files, is_token};
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use truetick_sim::EntityId;

#[rustfmt::skip]
pub(super) fn table() -> Vec<Route> {
    vec![
        get("/admin", async || files::page("admin.html"), "The console").answer(HTML),
        get("/metrics", metrics, "For Prometheus").access(Access::Admin).answer(Answer::Other("application/openmetrics-text")),
        Route::get("/api/admin/players", "Find players by id or name, online or not", players::find),
        Route::post("/api/admin/kick", "Close a player's connection", actions::kick),
        Route::post("/api/admin/ban", "Close a player's connection, and refuse new ones", actions::ban),
        Route::post("/api/admin/unban", "Lift a ban", actions::unban),
        Route::post("/api/admin/mute", "Refuse a player's chat", actions::mute),
        Route::post("/api/admin/unmute", "Lift a mute", actions::unmute),
        Route::post("/api/admin/announce", "Tell every player something", actions::announce),
        Route::post("/api/admin/teleport", "Move a character, online or not", actions::teleport),
        Route::post("/api/admin/give", "Create items or gold for a character", actions::give),
        Route::post("/api/admin/take", "Destroy a character's items or gold", actions::take),
        Route::post("/api/admin/reload", "Patch the world from its folder", reload::reload),
        Route::get("/api/admin/log", "Read the audit log", audit_log::read),
        Route::get("/api/admin/cluster", "List nodes and zones", overview::cluster),
        Route::get("/api/admin/census", "See a zone's players and entities", overview::census),
        Route::get("/api/admin/trace", "Follow an item or gold through the ledger", forensics::trace),
        Route::get("/api/admin/replay", "Run a window of kept history again", forensics::replay),
    ]
}

pub(super) async fn admit_admin(
    State(app): Shared,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    let Some(expected) = &app.node.settings.admin_token else {
        let message = "set TRUETICK_ADMIN_TOKEN to open this route";
        return Err(Failure(StatusCode::FORBIDDEN, "closed", message.into()));
    };
    if !is_token(bearer_token(request.headers()).as_deref(), expected) {
        let message = "give the admin token as a Bearer token";
        return Err(Failure(StatusCode::UNAUTHORIZED, "unauthorized", message.into()));
    }
    Ok(next.run(request).await)
}

async fn metrics(State(app): Shared) -> Response {
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, kind)], app.node.status.metrics.text()).into_response()
}

fn player_id(text: &str) -> Result<EntityId, Failure> {
    let id = text.parse().ok().filter(|id: &EntityId| id.is_player());
    id.ok_or_else(|| Failure::bad_request(format!("{text:?} is not a player's id, like player-3")))
}

fn limit(asked: Option<usize>) -> Result<usize, Failure> {
    match asked.unwrap_or(100) {
        limit @ 1..=1_000 => Ok(limit),
        _ => Err(Failure::bad_request("limit must be from 1 to 1000")),
    }
}

fn missing(message: String) -> Failure {
    Failure(StatusCode::NOT_FOUND, "not_found", message)
}

fn unavailable(why: impl ToString) -> Failure {
    Failure(StatusCode::SERVICE_UNAVAILABLE, "unavailable", why.to_string())
}
