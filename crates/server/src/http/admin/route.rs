//! One row of the table of routes. Its schemas come from its handler's types, so they cannot differ.

use super::audit_log::Caller;
use super::idempotency;
use super::params::unavailable;
use crate::http::app::{App, Shared};
use crate::http::body::with_integers;
use crate::http::failure::Failure;
use crate::http::routes::{Access, Route, get, post};
use crate::http::shape::HasShape;
use axum::Json;
use axum::body::to_bytes;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, Request, State};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::sync::Arc;

const MAX_BODY_BYTES: usize = 16 << 10;

impl Route {
    pub(super) fn get<Q, A, F>(
        path: &'static str,
        summary: &'static str,
        handle: impl Fn(Arc<App>, Q) -> F + Copy + Send + Sync + 'static,
    ) -> Self
    where
        Q: DeserializeOwned + HasShape + Send + 'static,
        A: Serialize + HasShape + 'static,
        F: Future<Output = Result<A, Failure>> + Send + 'static,
    {
        let handler = move |State(app): Shared, query: Result<Query<Q>, QueryRejection>| async move {
            handle(app, query?.0).await.map(Json)
        };
        get(path, handler, summary).access(Access::Admin).query::<Q>().json::<A>()
    }

    pub(super) fn post<B, A, F>(
        path: &'static str,
        summary: &'static str,
        handle: impl Fn(Caller, B) -> F + Copy + Send + Sync + 'static,
    ) -> Self
    where
        B: DeserializeOwned + HasShape + Send + 'static,
        A: Serialize + HasShape + Send + 'static,
        F: Future<Output = Result<A, Failure>> + Send + 'static,
    {
        let action = path.rsplit('/').next().unwrap_or(path);
        let handler = move |State(app): Shared, request: Request| async move {
            let address = request.extensions().get().copied();
            let idempotency_key = idempotency::key(request.headers())?;
            let caller = Caller { app, action, address, idempotency_key };
            let body = read_body(request).await?;
            // On a task of its own, so that a client that hangs up leaves nothing half done.
            tokio::spawn(handle(caller, body)).await.map_err(unavailable)?.map(Json)
        };
        post(path, handler, summary).access(Access::Admin).body::<B>().json::<A>()
    }
}

/// No body is an empty object.
async fn read_body<B: DeserializeOwned>(request: Request) -> Result<B, Failure> {
    let too_long = |_| Failure::bad_request(format!("the body is over {MAX_BODY_BYTES} bytes"));
    let bytes = to_bytes(request.into_body(), MAX_BODY_BYTES).await.map_err(too_long)?;
    let bytes = with_integers(&bytes);
    let json = Json::from_bytes(if bytes.is_empty() { b"{}" } else { &bytes });
    json.map(|Json(body)| body).map_err(|rejection| Failure::bad_request(rejection.body_text()))
}
