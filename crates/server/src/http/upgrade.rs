//! Answers a WebSocket handshake, and takes the bare socket back from the HTTP server.

use super::failure::Failure;
use super::tls::HttpStream;
use super::tokens::bearer_token;
use anyhow::anyhow;
use axum::body::Body;
use axum::extract::Request;
use axum::http::{HeaderMap, HeaderValue, header};
use axum::response::Response;
use hyper_util::rt::TokioIo;
use std::time::Duration;
use tokio_util::either::Either;
use truetick_host::{Encryption, Upgraded};

const UPGRADE_TIMEOUT: Duration = Duration::from_secs(10);
const SUBPROTOCOL: &str = "truetick";
const TOKEN_PREFIX: &str = "token.";

fn subprotocols(headers: &HeaderMap) -> impl Iterator<Item = &str> {
    let lists = headers
        .get_all(header::SEC_WEBSOCKET_PROTOCOL)
        .iter()
        .filter_map(|list| list.to_str().ok());
    lists.flat_map(|list| list.split(',')).map(str::trim)
}

/// From a header or a subprotocol, neither of which ends up in a proxy's log as a query does.
pub(super) fn token(headers: &HeaderMap) -> Option<String> {
    let mut offered = subprotocols(headers).filter_map(|it| it.strip_prefix(TOKEN_PREFIX));
    bearer_token(headers).or_else(|| offered.find(|it| !it.is_empty()).map(str::to_owned))
}

/// The response, and the socket once the response has gone out.
pub(super) fn accept(
    mut request: Request,
) -> Result<(Response, impl Future<Output = anyhow::Result<Upgraded>>), Failure> {
    let mut response =
        tungstenite::handshake::server::create_response_with_body(&request, Body::empty).map_err(
            |error| Failure::bad_request(format!("this path takes a WebSocket: {error}")),
        )?;
    if subprotocols(request.headers()).any(|it| it == SUBPROTOCOL) {
        response
            .headers_mut()
            .insert(header::SEC_WEBSOCKET_PROTOCOL, HeaderValue::from_static(SUBPROTOCOL));
    }
    let upgrading = hyper::upgrade::on(&mut request);
    Ok((response, async {
        let upgraded = tokio::time::timeout(UPGRADE_TIMEOUT, upgrading).await??;
        let parts =
            upgraded.downcast::<TokioIo<HttpStream>>().map_err(|_| anyhow!("not a TCP socket"))?;
        let (timed, encryption) = match parts.io.into_inner() {
            Either::Left(timed) => (timed, None),
            Either::Right(secure) => {
                let (timed, connection) = secure.into_inner();
                (timed, Some(Encryption::new(connection)))
            }
        };
        let (stream, unread) = timed.into_parts();
        let early = [&parts.read_buf[..], &unread].concat();
        Ok(Upgraded { stream: stream.into_std()?, encryption, early })
    }))
}
