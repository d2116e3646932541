//! Accepts HTTP connections, and bounds how many there are and how long each may last. A socket that
//! has been upgraded is no longer counted here.

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

const MAX_CONNECTIONS: usize = 2_048;
/// Also how long an idle connection is kept.
const HEADER_TIMEOUT: Duration = Duration::from_secs(10);
/// Ends one that never reads its answer.
const MAX_LIFETIME: Duration = Duration::from_secs(300);
const MAX_HEADER_BYTES: usize = 32 << 10;
/// Accepting fails when the process is out of files, and trying again at once would spin.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(250);

pub(in crate::server) async fn serve(listener: TcpListener, router: Router) {
    let room = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Ok(permit) = room.clone().acquire_owned().await {
        let stream = match listener.accept().await {
            Ok((stream, _)) => stream,
            Err(error) => {
                tracing::warn!("cannot accept a connection: {error}");
                tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
                continue;
            }
        };
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEADER_TIMEOUT)
            .max_buf_size(MAX_HEADER_BYTES)
            .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router.clone()))
            .with_upgrades();
        tokio::spawn(async move {
            let _permit = permit;
            // However it ends is the client's affair.
            let _ = tokio::time::timeout(MAX_LIFETIME, connection).await;
        });
    }
}
