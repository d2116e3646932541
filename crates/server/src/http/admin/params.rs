//! What several admin routes read from a request, and how they fail.

use crate::http::failure::Failure;
use axum::http::StatusCode;
use schemars::JsonSchema;
use serde::Deserialize;
use truetick_sim::EntityId;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct NoQuery {}

pub(super) fn player_id(text: &str) -> Result<EntityId, Failure> {
    let id = text.parse().ok().filter(|id: &EntityId| id.is_player());
    id.ok_or_else(|| Failure::bad_request(format!("{text:?} is not a player's id, like player-3")))
}

pub(super) fn limit(asked: Option<usize>) -> Result<usize, Failure> {
    match asked.unwrap_or(100) {
        limit @ 1..=1_000 => Ok(limit),
        _ => Err(Failure::bad_request("limit must be from 1 to 1000")),
    }
}

pub(super) fn missing(message: String) -> Failure {
    Failure(StatusCode::NOT_FOUND, "not_found", message)
}

pub(super) fn unavailable(why: impl ToString) -> Failure {
    Failure(StatusCode::SERVICE_UNAVAILABLE, "unavailable", why.to_string())
}
