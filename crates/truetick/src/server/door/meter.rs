//! Counts what happens to a player's socket.

use super::{Pass, Refusal};
use crate::server::socket::Witness;
use crate::server::status::Status;
use std::sync::Arc;
use truetick_protocol::close;
use truetick_zone::{FULL, OVERLOADED};

pub(in crate::server) struct Meter {
    pub status: Arc<Status>,
    /// Counts against the limits on connections. `None` for a refused login, which is counted
    /// where its cause is known.
    pub pass: Option<Pass>,
}

impl Witness for Meter {
    fn received(&self, bytes: usize) {
        self.status.metrics.received_bytes.inc_by(bytes as u64);
    }

    fn spoke(&self) {
        self.status.metrics.joins.inc();
    }

    fn closed(&self, code: u16, reason: &str, has_spoken: bool) {
        self.status.metrics.closes.get_or_create(&[("code", code)]).inc();
        let refusal = match (code, reason) {
            _ if has_spoken || self.pass.is_none() => return,
            FULL => Refusal::Full,
            OVERLOADED => Refusal::Overloaded,
            (close::UNAVAILABLE | close::RESTARTING, _) => Refusal::Unavailable,
            _ => return,
        };
        self.status.metrics.count_refused_join(refusal.label());
    }
}
