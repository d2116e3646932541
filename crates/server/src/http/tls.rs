//! The TLS handshake of a new connection.

use super::timed_stream::TimedStream;
use tokio::io::AsyncWriteExt;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;
use tokio_util::either::Either;

const HANDSHAKE_RECORD: u8 = 22;
const NOT_TLS: &str = concat!(
    "HTTP/1.1 400 Bad Request\r\nconnection: close\r\ncontent-type: application/json\r\n\r\n",
    r#"{"error":{"code":"bad_request","message":"this port speaks TLS: use https:// or wss://"}}"#
);

pub(super) type HttpStream = Either<TimedStream, TlsStream<TimedStream>>;

/// Its time counts toward that for the first request's headers.
pub(super) async fn shake_hands(
    tls: Option<&TlsAcceptor>,
    mut stream: TimedStream,
) -> Option<HttpStream> {
    let Some(tls) = tls else { return Some(Either::Left(stream)) };
    if stream.peek().await.ok()?? != HANDSHAKE_RECORD {
        stream.write_all(NOT_TLS.as_bytes()).await.ok()?;
        return None;
    }
    let shaken = tls.accept(stream).await;
    shaken.inspect_err(|it| tracing::debug!("a TLS handshake failed: {it}")).ok().map(Either::Right)
}
