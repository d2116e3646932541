//! Echoes WebSocket messages through the server's own socket code, as a tick drives it: read all,
//! then write all. `bench/autobahn` runs the Autobahn test suite against it.

use std::net::{TcpListener, TcpStream};
use std::time::Duration;
use truetick_host::{Clock, Socket, SocketObserver, Upgraded};
use truetick_zone::{Batch, ClosingLinks, Frame, Kind, Link};

/// Far quicker than the server's, since the suite makes thousands of round trips.
const ROUND: Duration = Duration::from_micros(200);
/// The suite's largest.
const MAX_MESSAGE_BYTES: usize = 16 << 20;

struct Unobserved;

impl SocketObserver for Unobserved {}

fn shake_hands(stream: TcpStream) -> anyhow::Result<Socket> {
    stream.set_nonblocking(false)?;
    tungstenite::accept(&stream).map_err(|error| anyhow::anyhow!("{error}"))?;
    let upgraded = Upgraded { stream, encryption: None, early: Vec::new() };
    Ok(Socket::new(upgraded, MAX_MESSAGE_BYTES, Clock::start(0), Box::new(Unobserved))?)
}

fn echo(socket: &mut Socket) -> Result<(), truetick_zone::Ended> {
    let copy = |frame: Frame<'_>| match frame {
        Frame::Text(bytes) => Some((Kind::Text, bytes.to_vec())),
        Frame::Binary(bytes) => Some((Kind::Binary, bytes.to_vec())),
        Frame::Control => None,
    };
    while let Some(message) = socket.receive(copy)? {
        if let Some((kind, bytes)) = message {
            socket.send(Batch::new(&bytes, &[(kind, bytes.len())]));
        }
    }
    socket.send(Batch::default());
    Ok(())
}

fn main() -> anyhow::Result<()> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    listener.set_nonblocking(true)?;
    println!("ws://{}", listener.local_addr()?);
    let (mut sockets, mut exit, began) =
        (Vec::new(), ClosingLinks::default(), std::time::Instant::now());
    loop {
        let now_ms = began.elapsed().as_millis() as u64;
        sockets.extend(listener.accept().ok().and_then(|(stream, _)| shake_hands(stream).ok()));
        for mut socket in std::mem::take(&mut sockets) {
            match echo(&mut socket) {
                Ok(()) => sockets.push(socket),
                Err(ended) => exit.close(socket, ended.closing(), now_ms),
            }
        }
        exit.poll(now_ms);
        std::thread::sleep(ROUND);
    }
}
