//! One row of the table of routes. Its schemas come from its handler's types, so they cannot differ.

use super::audit_log::Caller;
use super::{App, Failure, Shared};
use axum::Json;
use axum::body::to_bytes;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, Request, State};
use axum::routing::{MethodRouter, get, post};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::sync::Arc;

const MAX_BODY_BYTES: usize = 16 << 10;

#[allow(dead_code)]
pub(in crate::server::http) struct Route {
    pub method: &'static str,
    pub path: &'static str,
    pub summary: &'static str,
    /// Of a GET's query, or a POST's JSON body.
    pub request: fn(&mut SchemaGenerator) -> Schema,
    pub answer: fn(&mut SchemaGenerator) -> Schema,
    pub(super) handler: MethodRouter<Arc<App>>,
}

impl Route {
    pub(super) fn get<Q, A, F>(
        path: &'static str,
        summary: &'static str,
        handle: impl Fn(Arc<App>, Q) -> F + Copy + Send + Sync + 'static,
    ) -> Self
    where
        Q: DeserializeOwned + JsonSchema + Send + 'static,
        A: Serialize + JsonSchema + 'static,
        F: Future<Output = Result<A, Failure>> + Send + 'static,
    {
        let handler =
            get(move |State(app): Shared, query: Result<Query<Q>, QueryRejection>| async move {
                handle(app, query?.0).await.map(Json)
            });
        let (request, answer) = (Q::json_schema, SchemaGenerator::subschema_for::<A>);
        Self { method: "GET", path, summary, request, answer, handler }
    }

    pub(super) fn post<B, A, F>(
        path: &'static str,
        summary: &'static str,
        handle: impl Fn(Caller, B) -> F + Copy + Send + Sync + 'static,
    ) -> Self
    where
        B: DeserializeOwned + JsonSchema + Send + 'static,
        A: Serialize + JsonSchema + Send + 'static,
        F: Future<Output = Result<A, Failure>> + Send + 'static,
    {
        let action = path.rsplit('/').next().unwrap_or(path);
        let handler = post(move |State(app): Shared, request: Request| async move {
            let caller = Caller { app, action, address: None };
            let body = read_body(request).await?;
            // On a task of its own, so that a client that hangs up leaves nothing half done.
            tokio::spawn(handle(caller, body)).await.map_err(super::unavailable)?.map(Json)
        });
        let request = SchemaGenerator::subschema_for::<B>;
        let answer = SchemaGenerator::subschema_for::<A>;
        Self { method: "POST", path, summary, request, answer, handler }
    }
}

/// No body is an empty object.
async fn read_body<B: DeserializeOwned>(request: Request) -> Result<B, Failure> {
    let too_long = |_| Failure::bad_request(format!("the body is over {MAX_BODY_BYTES} bytes"));
    let bytes = to_bytes(request.into_body(), MAX_BODY_BYTES).await.map_err(too_long)?;
    let json = Json::from_bytes(if bytes.is_empty() { b"{}" } else { &bytes });
    json.map(|Json(body)| body).map_err(|rejection| Failure::bad_request(rejection.body_text()))
}
