//! The one form of an HTTP error.

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::Serialize;
use truetick_node::Unanswered;

/// A status, a code for programs, and a message for people.
pub(super) struct Failure(pub StatusCode, pub &'static str, pub String);

#[derive(Serialize, JsonSchema)]
pub(super) struct ErrorAnswer {
    error: ErrorDetail,
}

#[derive(Serialize, JsonSchema)]
struct ErrorDetail {
    /// Stable, and in snake_case.
    code: &'static str,
    /// For people.
    message: String,
}

impl Failure {
    /// Every code but the rules' refusals, so that each has a metric from the start.
    pub(super) const CODES: &str = "already_registered asleep bad_origin bad_request bad_world \
        banned busy closed in_use method_not_allowed no_account no_folder not_found offline \
        rate_limited starting timeout too_large unauthorized unavailable unverifiable \
        username_taken wrong_password store_failing stopping cut_off stalled key_reused muted \
        name_taken not_in_guild outcome_unknown pending refused";

    pub(super) fn not_found() -> Self {
        Self(StatusCode::NOT_FOUND, "not_found", "there is nothing at this path".into())
    }

    pub(super) fn use_method(method: &str) -> Self {
        Self(StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed", format!("use {method}"))
    }

    pub(super) fn name_taken() -> Self {
        let message = "another character has that name, or one that looks like it";
        Self(StatusCode::CONFLICT, "name_taken", message.into())
    }

    pub(super) fn bad_request(message: impl Into<String>) -> Self {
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
        let Self(status, code, message) = self;
        let mut response =
            (status, Json(ErrorAnswer { error: ErrorDetail { code, message } })).into_response();
        response.extensions_mut().insert(FailureCode(code));
        response
    }
}

/// Lets the metrics count an answer without reading its body.
#[derive(Clone, Copy)]
pub(super) struct FailureCode(pub &'static str);
