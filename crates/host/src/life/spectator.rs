//! One spectator's socket. It holds a share of one frame, and copies only what it must encrypt.

use super::finder::Finder;
use super::ring::{Frame, TooOld};
use super::stream::Start;
use crate::encryption::Encryption;
use crate::metrics::{Counted, Metrics};
use crate::socket::Upgraded;
use crate::transport::Transport;
use std::io::{self, ErrorKind, Read};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::{Instant, timeout};
use truetick_protocol::{close, life::READY};
use truetick_sim::ZoneId;
use truetick_zone::Closing;
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tungstenite::{Error, WebSocket};

const MAX_MESSAGE_BYTES: usize = 1_024;
/// A spectator has one word to say, so this leaves plenty for pings.
const MAX_BYTES_HEARD_PER_SECOND: usize = 8 << 10;
const SEND_BUFFER_BYTES: usize = 256 << 10;
const ENCRYPTED_AT_ONCE: usize = 64 << 10;
const CLOSING_TIME: Duration = Duration::from_secs(10);

const GONE: Closing = (1000, "");
const FLOODING: Closing = (close::FLOODING, "a spectator only sends READY");

/// By all spectators.
pub(super) struct Shared {
    pub finder: Finder,
    pub metrics: Arc<Metrics>,
    pub is_stopping: watch::Receiver<bool>,
}

struct Tcp {
    stream: TcpStream,
    /// What may still be read in this second.
    allowance: usize,
}

impl Read for Tcp {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.try_read(buffer)?;
        self.allowance = self.allowance.checked_sub(count).ok_or(ErrorKind::QuotaExceeded)?;
        Ok(count)
    }
}

struct Spectator {
    websocket: WebSocket<Transport<Tcp>>,
    /// The rest of the frame that is being written.
    unsent: Frame,
    /// What came before that rest, as it goes on the wire.
    outgoing: Frame,
    is_ready: bool,
    second_began: Instant,
}

pub(super) async fn serve(
    shared: &Shared,
    zone: &ZoneId,
    Upgraded { stream, encryption, early }: Upgraded,
    seat: Result<impl Send, Closing>,
) {
    let Ok(stream) = TcpStream::from_std(stream) else { return };
    // Neither is needed for correctness, and a broken socket shows at its first use.
    let _ = stream.set_nodelay(true);
    let _ = socket2::SockRef::from(&stream).set_send_buffer_size(SEND_BUFFER_BYTES);
    let config = WebSocketConfig::default()
        .read_buffer_size(MAX_MESSAGE_BYTES)
        .write_buffer_size(0)
        .max_message_size(Some(MAX_MESSAGE_BYTES))
        .max_frame_size(Some(MAX_MESSAGE_BYTES));
    let tcp = Tcp { stream, allowance: MAX_BYTES_HEARD_PER_SECOND };
    let transport = Transport { tcp, encryption, control: Vec::new() };
    let websocket = WebSocket::from_partially_read(transport, early, Role::Server, Some(config));
    let mut spectator = Spectator {
        websocket,
        unsent: Frame::new(),
        outgoing: Frame::new(),
        is_ready: false,
        second_began: Instant::now(),
    };
    let _counted = seat.is_ok().then(|| Counted::new(&shared.metrics.spectators));
    let closing = match seat.as_ref().err().copied() {
        None => {
            let Err(closing) = spectator.follow(shared, zone).await;
            closing
        }
        Some(closing) => closing,
    };
    // A peer that does not take its close frame in time is simply dropped.
    let _ = timeout(CLOSING_TIME, spectator.close(closing)).await;
}

impl Spectator {
    async fn follow(
        &mut self,
        shared: &Shared,
        zone: &ZoneId,
    ) -> Result<std::convert::Infallible, Closing> {
        const UNAVAILABLE: Closing = (close::UNAVAILABLE, "the stream has stopped");
        let (watcher, Start { full_state, mut next_delta }) =
            shared.finder.join(zone).await.ok_or(UNAVAILABLE)?;
        self.unsent = full_state;
        let (mut deltas, mut stopping) = (watcher.stream.ring.watch(), shared.is_stopping.clone());
        loop {
            self.listen()?;
            watcher.next_delta.store(next_delta, Relaxed);
            let delta = deltas.borrow_and_update().get(next_delta);
            let delta = delta.map_err(|TooOld| {
                if deltas.borrow().broke_off_after(next_delta) {
                    (close::RESTARTING, "the zone has changed or moved")
                } else {
                    (close::TOO_SLOW, "more than a minute behind")
                }
            })?;
            let control = &mut self.websocket.get_mut().control;
            if self.unsent.is_empty() && self.outgoing.is_empty() {
                if !control.is_empty() {
                    self.unsent = std::mem::take(control).into();
                } else if let Some(delta) = delta.filter(|_| self.is_ready) {
                    (self.unsent, next_delta) = (delta, next_delta + 1);
                }
            }
            self.fill_outgoing();
            let stream = &self.websocket.get_ref().tcp.stream;
            tokio::select! {
                _ = stream.writable(), if !self.outgoing.is_empty() => match stream.try_write(&self.outgoing) {
                    Ok(count) => {
                        shared.metrics.life_bytes.inc_by(count as u64);
                        self.outgoing = self.outgoing.slice(count..);
                    }
                    Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                    Err(_) => return Err(GONE),
                },
                _ = stream.readable() => {}
                _ = deltas.changed() => {}
                _ = stopping.wait_for(|is_stopping| *is_stopping) => return Err((close::RESTARTING, "the server is restarting")),
            }
        }
    }

    fn fill_outgoing(&mut self) {
        if !self.outgoing.is_empty() {
            return;
        }
        self.outgoing = match &mut self.websocket.get_mut().encryption {
            None => std::mem::take(&mut self.unsent),
            Some(encryption) => {
                let count = self.unsent.len().min(ENCRYPTED_AT_ONCE);
                let mut piece = self.unsent.split_to(count).to_vec();
                encryption.encrypt(&mut piece);
                piece.into()
            }
        };
    }

    async fn send_the_rest(&mut self) -> io::Result<()> {
        loop {
            self.fill_outgoing();
            if self.outgoing.is_empty() {
                return Ok(());
            }
            self.websocket.get_mut().tcp.stream.write_all_buf(&mut self.outgoing).await?;
        }
    }

    fn listen(&mut self) -> Result<(), Closing> {
        if self.second_began.elapsed() >= Duration::from_secs(1) {
            (self.second_began, self.websocket.get_mut().tcp.allowance) =
                (Instant::now(), MAX_BYTES_HEARD_PER_SECOND);
        }
        loop {
            match self.websocket.read() {
                Ok(tungstenite::Message::Text(text)) => self.is_ready |= text.trim() == READY,
                Ok(tungstenite::Message::Close(_)) => return Err(GONE),
                Ok(_) => {}
                Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => return Ok(()),
                Err(Error::Io(error)) if error.kind() == ErrorKind::QuotaExceeded => {
                    return Err(FLOODING);
                }
                Err(Error::Capacity(_)) => {
                    return Err((close::TOO_LARGE, "a message has at most 1 KiB"));
                }
                Err(_) => return Err((close::PROTOCOL_ERROR, "a broken WebSocket frame")),
            }
        }
    }

    /// Reads to the end, since dropping a socket with unread input resets it.
    async fn close(mut self, (code, reason): Closing) -> io::Result<()> {
        // An error here says that the peer has closed already, or is gone.
        let _ = self.websocket.close(Some(CloseFrame { code: code.into(), reason: reason.into() }));
        self.send_the_rest().await?;
        self.unsent = std::mem::take(&mut self.websocket.get_mut().control).into();
        self.send_the_rest().await?;
        self.websocket.get_mut().encryption.iter_mut().for_each(Encryption::end);
        self.send_the_rest().await?;
        let stream = &mut self.websocket.get_mut().tcp.stream;
        stream.shutdown().await?;
        tokio::io::copy(stream, &mut tokio::io::sink()).await.map(drop)
    }
}
