//! A zone's connections: sockets of this node, and those that other nodes relay.

use crate::server::socket::Socket;
use truetick_zone::relay::RemoteLink;
use truetick_zone::{Batch, Ended, Frame, Link};

#[expect(clippy::large_enum_variant, reason = "most are sockets, and each tick reads them all")]
pub(in crate::server) enum AnyLink {
    Local(Socket),
    Remote(RemoteLink),
}

macro_rules! either {
    ($any:expr, $link:ident => $call:expr) => {
        match $any {
            AnyLink::Local($link) => $call,
            AnyLink::Remote($link) => $call,
        }
    };
}

impl Link for AnyLink {
    fn receive<T>(&mut self, read: impl FnOnce(Frame<'_>) -> T) -> Result<Option<T>, Ended> {
        either!(self, link => link.receive(read))
    }

    fn waited_ms(&self) -> u64 {
        either!(self, link => link.waited_ms())
    }

    fn send(&mut self, batch: &Batch) {
        either!(self, link => link.send(batch))
    }

    fn backlog_bytes(&self) -> usize {
        either!(self, link => link.backlog_bytes())
    }

    fn close(&mut self, code: u16, reason: &str) {
        either!(self, link => link.close(code, reason))
    }

    fn poll_closed(&mut self) -> bool {
        either!(self, link => link.poll_closed())
    }
}
