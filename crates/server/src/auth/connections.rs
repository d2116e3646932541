//! Counts connections, in total and for each address, and knows which origins may come.

use super::address::{Address, is_among};
use super::refusal::Refusal;
use crate::settings::AuthSettings;
use axum::http::{HeaderMap, HeaderValue, header};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;
use truetick_host::{Counted, Metrics};

/// A browser opens several connections for one page, and one over the limit must still be told so.
const SPARE_REQUESTS_PER_ADDRESS: u32 = 64;

#[derive(Default)]
struct Tally {
    total: u64,
    by_address: HashMap<Address, u32>,
}

/// Counts one connection for as long as it lives.
pub(crate) struct ConnectionPermit {
    tally: Arc<Mutex<Tally>>,
    address: Address,
    _counted: Option<Counted>,
}

impl Drop for ConnectionPermit {
    fn drop(&mut self) {
        let mut tally = self.tally.lock();
        tally.total -= 1;
        if let Entry::Occupied(mut count) = tally.by_address.entry(self.address) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }
}

fn take(
    shared: &Arc<Mutex<Tally>>,
    address: Address,
    max_total: u64,
    max_each: Option<u32>,
) -> Result<ConnectionPermit, Refusal> {
    let mut tally = shared.lock();
    if max_each.is_some_and(|most| tally.by_address.get(&address).is_some_and(|it| *it >= most)) {
        return Err(Refusal::AddressLimit);
    }
    if tally.total >= max_total {
        return Err(Refusal::ConnectionLimit);
    }
    tally.total += 1;
    *tally.by_address.entry(address).or_default() += 1;
    Ok(ConnectionPermit { tally: shared.clone(), address, _counted: None })
}

pub(crate) struct Connections {
    pub metrics: Arc<Metrics>,
    settings: AuthSettings,
    max_sockets: u64,
    max_by_files: u64,
    sockets: Arc<Mutex<Tally>>,
    requests: Arc<Mutex<Tally>>,
}

impl Connections {
    pub(super) fn new(settings: AuthSettings, max_by_files: u64, metrics: Arc<Metrics>) -> Self {
        let max_sockets = match settings.max_connections {
            0 => max_by_files,
            most => max_by_files.min(most.into()),
        };
        metrics.max_sockets.set(max_sockets.try_into().unwrap_or(i64::MAX));
        Refusal::LABELS.into_iter().for_each(|label| metrics.declare_refused_join(label));
        Self {
            metrics,
            settings,
            max_sockets,
            max_by_files,
            sockets: Arc::default(),
            requests: Arc::default(),
        }
    }

    fn per_address(&self) -> Option<u32> {
        Some(self.settings.connections_per_address).filter(|most| *most > 0)
    }

    pub(crate) fn client(&self, peer: IpAddr, headers: &HeaderMap) -> Address {
        Address::of_client(peer, headers, &self.settings.trusted_proxies)
    }

    pub(crate) fn is_proxy(&self, peer: IpAddr) -> bool {
        is_among(peer, &self.settings.trusted_proxies)
    }

    fn max_requests(&self, peer: IpAddr) -> Option<u32> {
        let most = self.per_address().filter(|_| !self.is_proxy(peer));
        most.map(|most| most.saturating_add(SPARE_REQUESTS_PER_ADDRESS))
    }

    /// For a connection that has not yet said a word, so that no one address can hold them all.
    pub(crate) fn permit_for_requests(&self, peer: IpAddr) -> Option<ConnectionPermit> {
        take(&self.requests, Address::of(peer), u64::MAX, self.max_requests(peer)).ok()
    }

    /// Whether the address holds at most half of what it may, and files are to spare.
    pub(crate) fn has_room_to_idle(&self, peer: IpAddr) -> bool {
        let (sockets, requests) = (self.sockets.lock().total, self.requests.lock());
        let held = requests.by_address.get(&Address::of(peer)).copied().unwrap_or(0);
        self.max_requests(peer).is_none_or(|most| held <= most / 2)
            && sockets + requests.total <= self.max_by_files
    }

    pub(crate) fn keep_alive(&self) -> Duration {
        Duration::from_secs(self.settings.keep_alive_seconds.into())
    }

    /// For a WebSocket.
    pub(crate) fn permit(&self, address: Address) -> Result<ConnectionPermit, Refusal> {
        let mut permit = take(&self.sockets, address, self.max_sockets, self.per_address())?;
        permit._counted = Some(Counted::new(&self.metrics.sockets));
        Ok(permit)
    }

    pub(crate) fn takes_any_origin(&self) -> bool {
        self.settings.origins.is_empty()
    }

    /// The server's own pages always may.
    pub(crate) fn takes(&self, origin: &HeaderValue, headers: &HeaderMap) -> bool {
        let origin = origin.to_str().unwrap_or_default();
        let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
        let is_own = origin.split_once("://").is_some_and(|(_, rest)| Some(rest) == host);
        let is_listed = self.settings.origins.iter().any(|it| it.eq_ignore_ascii_case(origin));
        self.takes_any_origin() || is_own || is_listed
    }
}
