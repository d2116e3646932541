//! Where spectators connect.

use super::spectator;
use super::spectators::Spectators;
use crate::auth::Address;
use crate::http::{Failure, accept, is_token, upgrade};
use axum::Router;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Extension, Path, Query, Request, State};
use axum::response::Response;
use axum::routing::get;
use serde::Deserialize;
use std::sync::Arc;
use tokio_rustls::TlsAcceptor;
use truetick_protocol::close;

/// The stream's own port.
pub(crate) fn serve(
    listener: std::net::TcpListener,
    tls: Option<TlsAcceptor>,
    spectators: &Arc<Spectators>,
) -> std::io::Result<()> {
    let _in_runtime = spectators.runtime.enter();
    let listener = tokio::net::TcpListener::from_std(listener)?;
    tokio::spawn(accept::serve(listener, tls, router(spectators), spectators.connections.clone()));
    Ok(())
}

pub(crate) fn router(spectators: &Arc<Spectators>) -> Router {
    Router::new()
        .route("/", get(connect))
        .route("/zones/{zone}", get(connect))
        .fallback(async || Failure::not_found())
        .with_state(spectators.clone())
}

#[derive(Deserialize)]
struct Credentials {
    token: Option<String>,
}

async fn connect(
    State(spectators): State<Arc<Spectators>>,
    Extension(address): Extension<Address>,
    zone: Option<Path<String>>,
    query: Result<Query<Credentials>, QueryRejection>,
    request: Request,
) -> Result<Response, Failure> {
    let content = spectators.node.content();
    let zone = zone.map_or(content.start_zone.clone(), |Path(zone)| zone.as_str().into());
    if !content.maps.contains_key(zone.as_str()) {
        return Err(Failure::not_found());
    }
    let given = upgrade::token(request.headers()).or(query?.0.token);
    let seat = if spectators.token.as_ref().is_some_and(|token| !is_token(given.as_deref(), token))
    {
        Err((close::BAD_TOKEN, "this stream needs its token"))
    } else {
        let seat = spectators.seats.clone().try_acquire_owned().ok();
        seat.zip(spectators.connections.permit(address).ok())
            .ok_or((close::UNAVAILABLE, "too many spectators"))
    };
    let (response, upgraded) = upgrade::accept(request)?;
    spectators.runtime.clone().spawn(async move {
        match upgraded.await {
            Ok(upgraded) => spectator::serve(&spectators, &zone, upgraded, seat).await,
            Err(error) => tracing::debug!("a spectator's upgrade failed: {error}"),
        }
    });
    Ok(response)
}
