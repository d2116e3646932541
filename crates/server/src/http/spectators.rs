//! Where spectators connect.

use super::failure::Failure;
use super::tokens::is_token;
use super::{accept, upgrade};
use crate::auth::{Address, Connections};
use axum::Router;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Extension, Path, Query, Request, State};
use axum::response::Response;
use axum::routing::get;
use serde::Deserialize;
use std::sync::Arc;
use tokio_rustls::TlsAcceptor;
use truetick_host::NodeHandle;
use truetick_host::life::Spectators;
use truetick_protocol::close;

#[derive(Clone)]
pub(crate) struct LifeRoutes {
    pub node: NodeHandle,
    pub spectators: Spectators,
    pub connections: Arc<Connections>,
    pub token: Option<String>,
}

impl LifeRoutes {
    /// On the stream's own port.
    pub(crate) fn serve(
        &self,
        listener: std::net::TcpListener,
        tls: Option<TlsAcceptor>,
    ) -> std::io::Result<()> {
        let _in_runtime = self.spectators.runtime.enter();
        let listener = tokio::net::TcpListener::from_std(listener)?;
        tokio::spawn(accept::serve(listener, tls, self.router(), self.connections.clone()));
        Ok(())
    }

    pub(crate) fn router(&self) -> Router {
        Router::new()
            .route("/", get(connect))
            .route("/zones/{zone}", get(connect))
            .fallback(async || Failure::not_found())
            .with_state(self.clone())
    }
}

#[derive(Deserialize)]
struct Credentials {
    token: Option<String>,
}

async fn connect(
    State(LifeRoutes { node, spectators, connections, token }): State<LifeRoutes>,
    Extension(address): Extension<Address>,
    zone: Option<Path<String>>,
    query: Result<Query<Credentials>, QueryRejection>,
    request: Request,
) -> Result<Response, Failure> {
    let content = node.content();
    let zone = zone.map_or(content.start_zone.clone(), |Path(zone)| zone.as_str().into());
    if !content.maps.contains_key(zone.as_str()) {
        return Err(Failure::not_found());
    }
    let given = upgrade::token(request.headers()).or(query?.0.token);
    let permit = if token.is_some_and(|token| !is_token(given.as_deref(), &token)) {
        Err((close::BAD_TOKEN, "this stream needs its token"))
    } else {
        connections.permit(address).map_err(|_| Spectators::TOO_MANY)
    };
    let (response, upgraded) = upgrade::accept(request)?;
    tokio::spawn(async move {
        match upgraded.await {
            Ok(socket) => spectators.serve(zone, socket, permit.map(|it| Box::new(it) as _)),
            Err(error) => tracing::debug!("a spectator's upgrade failed: {error}"),
        }
    });
    Ok(response)
}
