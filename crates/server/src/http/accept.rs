//! Accepts HTTP connections, and bounds how many there are and how long each may last. A socket that
//! has been upgraded is no longer counted here.

use super::failure::Failure;
use super::middleware::{Peer, check_origin};
use super::timed_stream::{HEADER_TIMEOUT, Stages, TimedStream};
use super::{proxy_protocol, tls};
use crate::auth::Connections;
use axum::http::{HeaderValue, StatusCode, header};
use axum::{Router, middleware};
use hyper::Request;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use std::convert::Infallible;
use std::io::ErrorKind;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

const MAX_CONNECTIONS: usize = 2_048;
const MAX_HEADER_BYTES: usize = 32 << 10;
/// Accepting fails when the process is out of files, and trying again at once would spin.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(250);

pub(crate) async fn serve(
    listener: TcpListener,
    tls: Option<TlsAcceptor>,
    router: Router,
    connections: Arc<Connections>,
) {
    Failure::CODES.split(' ').for_each(|code| connections.metrics.declare_http_error(code));
    let router = router.layer(middleware::from_fn_with_state(connections.clone(), check_origin));
    let room = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    let port = Port { tls, router, connections, room: room.clone() };
    while let Ok(place) = room.clone().acquire_owned().await {
        match listener.accept().await {
            Ok((socket, peer)) => {
                let serving = port.clone().serve(socket, peer.ip());
                tokio::spawn(async move { drop((serving.await, place)) });
            }
            Err(error) => {
                tracing::warn!("cannot accept a connection: {error}");
                tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
            }
        }
    }
}

#[derive(Clone)]
struct Port {
    tls: Option<TlsAcceptor>,
    router: Router,
    connections: Arc<Connections>,
    room: Arc<Semaphore>,
}

impl Port {
    /// However it ends is the client's affair.
    async fn serve(self, mut socket: TcpStream, peer: IpAddr) -> Option<()> {
        let (peer, unread) = self.client_of(&mut socket, peer).await?;
        let Some(_permit) = self.connections.permit_for_requests(peer) else {
            self.connections.metrics.dropped_connections.inc();
            return None;
        };
        let (stages, routes) = (Stages::new(), TowerToHyperService::new(self.router.clone()));
        let service = service_fn(|mut request: Request<_>| {
            stages.begin_handling();
            request.extensions_mut().insert(Peer(peer));
            let (handling, stages, port) = (routes.call(request), &stages, &self);
            async move {
                let mut response = handling.await?;
                if response.status() != StatusCode::SWITCHING_PROTOCOLS && !port.may_idle(peer) {
                    response
                        .headers_mut()
                        .insert(header::CONNECTION, HeaderValue::from_static("close"));
                }
                stages.begin_writing();
                Ok::<_, Infallible>(response)
            }
        });
        let connection = async {
            let stream = TimedStream::new(socket, unread, stages.clone());
            let stream = tls::shake_hands(self.tls.as_ref(), stream).await?;
            http1::Builder::new()
                .header_read_timeout(None)
                .max_buf_size(MAX_HEADER_BYTES)
                .serve_connection(TokioIo::new(stream), service)
                .with_upgrades()
                .await
                .ok()
        };
        tokio::select! {
            ended = connection => ended,
            () = stages.overdue(self.connections.keep_alive()) => None,
        }
    }

    /// Also returns what has been read of the first request.
    async fn client_of(&self, socket: &mut TcpStream, peer: IpAddr) -> Option<(IpAddr, Vec<u8>)> {
        if !self.connections.is_proxy(peer) {
            return Some((peer, Vec::new()));
        }
        match timeout(HEADER_TIMEOUT, proxy_protocol::read(socket)).await.ok()? {
            Ok((client, unread)) => Some((client.unwrap_or(peer), unread)),
            Err(error) => {
                if error.kind() == ErrorKind::InvalidData {
                    tracing::debug!(%peer, "a PROXY header is malformed");
                    self.connections.metrics.dropped_connections.inc();
                }
                None
            }
        }
    }

    /// Idle connections get half of each limit. The others are closed with their answer, which says
    /// so: a close at any later time could cross a load balancer's next request.
    fn may_idle(&self, peer: IpAddr) -> bool {
        self.room.available_permits() > MAX_CONNECTIONS / 2
            && self.connections.has_room_to_idle(peer)
    }
}
