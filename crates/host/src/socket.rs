//! A WebSocket that the tick drives: one read and one write for each tick, and no waiting.
//!
//! Tungstenite parses what comes in and answers control frames. What goes out is framed here, into
//! a buffer that the thread shares, so that a connection which keeps up holds no output at all.

use crate::clock::Clock;
use crate::encryption::Encryption;
use crate::transport::Transport;
use prometheus_client::metrics::counter::Counter;
use rustix::net::{RecvFlags, SendFlags, recv, send};
use std::cell::RefCell;
use std::io::{self, ErrorKind, Read};
use std::net::{Shutdown, TcpStream};
use truetick_protocol::close;
use truetick_zone::{Batch, Ended, Frame, Kind, Link};
use tungstenite::error::ProtocolError;
use tungstenite::protocol::frame::FrameHeader;
use tungstenite::protocol::frame::coding::{Control, Data, OpCode};
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tungstenite::{Error, Message, WebSocket};

const READ_BUFFER_BYTES: usize = 512;
/// Also bounds the fragments that one call of tungstenite's can be made to parse.
const READ_BYTES_PER_TICK: usize = 128 << 10;
/// Left alone, the kernel takes megabytes for a stalled client, and lag shows minutes late.
const SEND_BUFFER_BYTES: usize = 64 << 10;
/// A control frame holds 125 bytes, and the code takes two.
const MAX_REASON_BYTES: usize = 123;

thread_local! {
    static FRAMED: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Told what happens to a socket, and dropped with it.
pub trait SocketObserver: Send {
    /// Asked for once, so that a read need not fetch the observer.
    fn received_bytes(&self) -> Counter {
        Counter::default()
    }
    /// The first message went out.
    fn spoke(&self) {}
    fn closed(&self, _code: u16, _reason: &str, _has_spoken: bool) {}
}

/// A connection whose WebSocket handshake is done.
pub struct Upgraded {
    pub stream: TcpStream,
    pub encryption: Option<Encryption>,
    /// What HTTP had already read past the handshake.
    pub early: Vec<u8>,
}

pub struct Socket {
    websocket: WebSocket<Transport<Tcp>>,
    /// Framed, encrypted if need be, and not yet taken by the kernel.
    backlog: Vec<u8>,
    is_broken: bool,
    has_spoken: bool,
    clock: Clock,
    observer: Box<dyn SocketObserver>,
}

struct Tcp {
    stream: TcpStream,
    /// What may still be read in this tick.
    allowance: usize,
    received_bytes: Counter,
}

impl Read for Tcp {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.allowance == 0 {
            return Err(ErrorKind::WouldBlock.into());
        }
        // Not through libc, whose check for cancelled threads shows in a profile.
        let (count, _) = recv(&self.stream, &mut *buffer, RecvFlags::empty())?;
        self.received_bytes.inc_by(count as u64);
        // A short read emptied the socket, and a second call to learn that would cost as much again.
        self.allowance =
            if count < buffer.len() { 0 } else { self.allowance.saturating_sub(count) };
        Ok(count)
    }
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

impl Socket {
    pub fn new(
        Upgraded { stream, encryption, early }: Upgraded,
        message_bytes: usize,
        clock: Clock,
        observer: Box<dyn SocketObserver>,
    ) -> io::Result<Self> {
        stream.set_nonblocking(true)?;
        stream.set_nodelay(true)?;
        socket2::SockRef::from(&stream).set_send_buffer_size(SEND_BUFFER_BYTES)?;
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .write_buffer_size(0)
            .max_message_size(Some(message_bytes))
            .max_frame_size(Some(message_bytes));
        let received_bytes = observer.received_bytes();
        let tcp = Tcp { stream, allowance: READ_BYTES_PER_TICK, received_bytes };
        let transport = Transport { tcp, encryption, control: Vec::new() };
        let websocket =
            WebSocket::from_partially_read(transport, early, Role::Server, Some(config));
        Ok(Self {
            websocket,
            backlog: Vec::new(),
            is_broken: false,
            has_spoken: false,
            clock,
            observer,
        })
    }

    pub fn set_observer(&mut self, observer: Box<dyn SocketObserver>) {
        self.observer = observer;
    }

    /// Returns how many of the bytes are done with.
    fn write(&mut self, bytes: &[u8]) -> usize {
        let stream = &self.websocket.get_ref().tcp.stream;
        match send(stream, bytes, SendFlags::empty()).map_err(Into::into) {
            Ok(count) => count,
            Err(error) if is_transient(&error) => 0,
            Err(_) => {
                self.is_broken = true;
                bytes.len()
            }
        }
    }

    /// One write of the backlog, the control frames and then whatever `frame` adds.
    fn write_with(&mut self, frame: impl FnOnce(&mut Vec<u8>)) {
        FRAMED.with_borrow_mut(|framed| {
            framed.clear();
            let Transport { control, encryption, .. } = self.websocket.get_mut();
            framed.append(control);
            frame(framed);
            encryption.iter_mut().for_each(|it| it.encrypt(framed));
            if !self.backlog.is_empty() {
                let mut backlog = std::mem::take(&mut self.backlog);
                backlog.extend_from_slice(framed);
                backlog.drain(..self.write(&backlog));
                if !backlog.is_empty() {
                    self.backlog = backlog;
                }
            } else if !framed.is_empty() {
                let written = self.write(framed);
                self.backlog.extend_from_slice(&framed[written..]);
            }
        });
    }
}

impl Link for Socket {
    fn receive<T>(&mut self, read: impl FnOnce(Frame<'_>) -> T) -> Result<Option<T>, Ended> {
        match self.websocket.read() {
            Ok(Message::Text(text)) => Ok(Some(read(Frame::Text(text.as_bytes())))),
            Ok(Message::Binary(bytes)) => Ok(Some(read(Frame::Binary(&bytes)))),
            Ok(Message::Close(_)) => Err(Ended::Gone),
            Ok(_) => Ok(Some(read(Frame::Control))),
            Err(Error::Io(error)) if is_transient(&error) && !self.is_broken => {
                self.websocket.get_mut().tcp.allowance = READ_BYTES_PER_TICK;
                Ok(None)
            }
            Err(Error::Capacity(_)) => {
                Err(Ended::Violation(close::TOO_LARGE, "a message has at most 16 KiB"))
            }
            Err(Error::Utf8(_)) => Err(Ended::Violation(close::INVALID_TEXT, "text must be UTF-8")),
            Err(Error::Protocol(error)) if error != ProtocolError::ResetWithoutClosingHandshake => {
                Err(Ended::Violation(close::PROTOCOL_ERROR, "a broken WebSocket frame"))
            }
            Err(_) => Err(Ended::Gone),
        }
    }

    fn arrived_ms(&self, _: u64) -> u64 {
        // The clock is read second, so that a stall in between makes the arrival later, not earlier.
        let waited_ms = last_arrival_ms(&self.websocket.get_ref().tcp.stream);
        self.clock.now_ms().saturating_sub(waited_ms)
    }

    fn send(&mut self, batch: Batch<'_>) {
        if !self.has_spoken && batch.messages().any(|(kind, _)| kind != Kind::Ping) {
            self.has_spoken = true;
            self.observer.spoke();
        }
        self.write_with(|framed| {
            for (kind, bytes) in batch.messages() {
                let opcode = match kind {
                    Kind::Text => OpCode::Data(Data::Text),
                    Kind::Binary => OpCode::Data(Data::Binary),
                    Kind::Ping => OpCode::Control(Control::Ping),
                };
                let header = FrameHeader { opcode, ..FrameHeader::default() };
                header.format(bytes.len() as u64, framed).expect("a vector takes any bytes");
                framed.extend_from_slice(bytes);
            }
        });
    }

    fn backlog_bytes(&self) -> usize {
        self.backlog.len()
    }

    fn close(&mut self, code: u16, reason: &str) {
        self.observer.closed(code, reason, self.has_spoken);
        let reason = &reason[..reason.floor_char_boundary(MAX_REASON_BYTES)];
        // An error here says that the peer has closed already, or is gone.
        let _ = self.websocket.close(Some(CloseFrame { code: code.into(), reason: reason.into() }));
        self.write_with(|_| {});
    }

    /// Dropping a socket with unread input resets it, and the peer might never see the close code.
    fn poll_closed(&mut self) -> bool {
        self.websocket.get_mut().encryption.iter_mut().for_each(Encryption::end);
        self.write_with(|_| {});
        let stream = &mut self.websocket.get_mut().tcp.stream;
        if self.is_broken || self.backlog.is_empty() && stream.shutdown(Shutdown::Write).is_err() {
            return true;
        }
        let limit = READ_BYTES_PER_TICK as u64 * 8;
        match io::copy(&mut stream.take(limit), &mut io::sink()) {
            Ok(count) => count < limit,
            Err(error) => !is_transient(&error),
        }
    }
}

/// How long ago, at least, the kernel last received data on this socket.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "no safe wrapper reads TCP_INFO")]
fn last_arrival_ms(stream: &TcpStream) -> u64 {
    use std::os::fd::AsRawFd;
    let mut size = size_of::<libc::tcp_info>() as libc::socklen_t;
    // SAFETY: both structs are plain integers, for which zeroes are valid, and each call writes no
    // more than the struct that it is given. If one fails, its struct stays zero.
    let (info, jiffy) = unsafe {
        let (mut info, mut jiffy): (libc::tcp_info, libc::timespec) = std::mem::zeroed();
        libc::getsockopt(
            stream.as_raw_fd(),
            libc::IPPROTO_TCP,
            libc::TCP_INFO,
            (&raw mut info).cast(),
            &raw mut size,
        );
        libc::clock_getres(libc::CLOCK_MONOTONIC_COARSE, &raw mut jiffy);
        (info, jiffy)
    };
    // The kernel counts in whole jiffies, and the zone in whole milliseconds.
    u64::from(info.tcpi_last_data_recv).saturating_sub(jiffy.tv_nsec as u64 / 1_000_000 + 1)
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn last_arrival_ms(_: &TcpStream) -> u64 {
    0
}
