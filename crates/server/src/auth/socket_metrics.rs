//! Counts what happens to a player's socket.

use super::connections::ConnectionPermit;
use super::refusal::Refusal;
use prometheus_client::metrics::counter::Counter;
use std::sync::Arc;
use truetick_host::{Metrics, SocketObserver};
use truetick_protocol::close;
use truetick_zone::{FULL, OVERLOADED};

pub(crate) struct SocketMetrics {
    pub metrics: Arc<Metrics>,
    /// Counts against the limits on connections. `None` for a refused login, which is counted
    /// where its cause is known.
    pub permit: Option<ConnectionPermit>,
}

impl SocketObserver for SocketMetrics {
    fn received_bytes(&self) -> Counter {
        self.metrics.received_bytes.clone()
    }

    fn spoke(&self) {
        if self.permit.is_some() {
            self.metrics.joins.inc();
        }
    }

    fn closed(&self, code: u16, reason: &str, has_spoken: bool) {
        self.metrics.closes.get_or_create(&[("code", code)]).inc();
        let refusal = match (code, reason) {
            _ if has_spoken || self.permit.is_none() => return,
            FULL => Refusal::Full,
            OVERLOADED => Refusal::Overloaded,
            (close::UNAVAILABLE | close::RESTARTING, _) => Refusal::Unavailable,
            _ => return,
        };
        self.metrics.count_refused_join(refusal.label());
    }
}
