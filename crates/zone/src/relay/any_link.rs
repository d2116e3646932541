//! A zone's connections: sockets of this node, and those that other nodes relay.

use super::remotes::RemoteLink;
use crate::handoff::Handoff;
use crate::link::{Batch, Ended, Frame, Link};

pub enum AnyLink<L> {
    Local(L),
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

impl<L> Handoff<AnyLink<L>> {
    /// Only the node that has the socket can route it, so only a local one is left to the caller.
    pub fn send_back_if_remote(self) -> Option<Handoff<L>> {
        let Self { link, session, toward } = self;
        match link {
            AnyLink::Local(link) => return Some(Handoff { link, session, toward }),
            AnyLink::Remote(link) => link.send_back(session, toward),
        }
        None
    }
}

impl<L: Link> Link for AnyLink<L> {
    fn receive<T>(&mut self, read: impl FnOnce(Frame<'_>) -> T) -> Result<Option<T>, Ended> {
        either!(self, link => link.receive(read))
    }

    fn arrived_ms(&self, now_ms: u64) -> u64 {
        either!(self, link => link.arrived_ms(now_ms))
    }

    fn send(&mut self, batch: Batch<'_>) {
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
