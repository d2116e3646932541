//! An HTTP connection's socket, and how long each stage of a request on it may last.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::timeout;

pub(super) const HEADER_TIMEOUT: Duration = Duration::from_secs(10);
/// For making an answer, and for a client that takes none of it.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(300);
/// Room for a whole request, since closing with input unread would reset the connection.
const PEEK_BYTES: usize = 4 << 10;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Headers,
    Handling,
    Writing,
    Idle,
}

/// Each change of stage starts its time anew.
#[derive(Clone)]
pub(super) struct Stages(watch::Sender<Stage>);

impl Stages {
    pub(super) fn new() -> Self {
        Self(watch::Sender::new(Stage::Headers))
    }

    pub(super) fn begin_handling(&self) {
        self.0.send_replace(Stage::Handling);
    }

    pub(super) fn begin_writing(&self) {
        self.0.send_replace(Stage::Writing);
    }

    fn change(&self, from: &[Stage], to: Stage) {
        let stage = *self.0.borrow();
        if from.contains(&stage) {
            self.0.send_replace(to);
        }
    }

    /// Returns once a stage has lasted too long.
    pub(super) async fn overdue(&self, keep_alive: Duration) {
        let mut stages = self.0.subscribe();
        loop {
            let limit = match *stages.borrow_and_update() {
                Stage::Headers => HEADER_TIMEOUT,
                Stage::Handling | Stage::Writing => ANSWER_TIMEOUT,
                Stage::Idle => keep_alive,
            };
            if timeout(limit, stages.changed()).await.is_err() {
                return;
            }
        }
    }
}

pub(super) struct TimedStream {
    socket: TcpStream,
    /// What was read from the socket before HTTP got it.
    unread: Vec<u8>,
    stages: Stages,
}

impl TimedStream {
    pub(super) fn new(socket: TcpStream, unread: Vec<u8>, stages: Stages) -> Self {
        Self { socket, unread, stages }
    }

    /// The next byte, unless the peer has closed.
    pub(super) async fn peek(&mut self) -> io::Result<Option<u8>> {
        if self.unread.is_empty() {
            self.unread.reserve(PEEK_BYTES);
            self.socket.read_buf(&mut self.unread).await?;
        }
        Ok(self.unread.first().copied())
    }

    pub(super) fn into_parts(self) -> (TcpStream, Vec<u8>) {
        (self.socket, self.unread)
    }
}

impl AsyncRead for TimedStream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.unread.is_empty() {
            ready!(Pin::new(&mut self.socket).poll_read(cx, buffer))?;
        } else {
            let count = self.unread.len().min(buffer.remaining());
            buffer.put_slice(self.unread.drain(..count).as_slice());
        }
        self.stages.change(&[Stage::Idle], Stage::Headers);
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for TimedStream {
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let written = ready!(Pin::new(&mut self.socket).poll_write_vectored(cx, slices));
        self.stages.change(&[Stage::Writing, Stage::Idle], Stage::Writing);
        Poll::Ready(written)
    }

    /// Otherwise hyper would copy each body.
    fn is_write_vectored(&self) -> bool {
        true
    }

    /// hyper asks for it once it has written all that it has.
    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.stages.change(&[Stage::Writing], Stage::Idle);
        Pin::new(&mut self.socket).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_shutdown(cx)
    }
}
