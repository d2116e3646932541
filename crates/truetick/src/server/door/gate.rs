//! Counts connections, in total and for each address, and knows which origins may come.

use super::address::{Address, is_among};
use super::{Refusal, Settings};
use crate::server::metrics::Counted;
use crate::server::node::{Node, lock};
use axum::http::{HeaderMap, HeaderValue, header};
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};

/// A browser opens several connections for one page, and one over the limit must still be told so.
const SPARE_REQUESTS_PER_ADDRESS: u32 = 64;

#[derive(Default)]
struct Tally {
    total: u64,
    by_address: HashMap<Address, u32>,
}

/// Counts one connection for as long as it lives.
pub(in crate::server) struct Pass {
    tally: Arc<Mutex<Tally>>,
    address: Address,
    _counted: Option<Counted>,
}

impl Drop for Pass {
    fn drop(&mut self) {
        let mut tally = lock(&self.tally);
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
) -> Result<Pass, Refusal> {
    let mut tally = lock(shared);
    if max_each.is_some_and(|most| tally.by_address.get(&address).is_some_and(|it| *it >= most)) {
        return Err(Refusal::AddressLimit);
    }
    if tally.total >= max_total {
        return Err(Refusal::ConnectionLimit);
    }
    tally.total += 1;
    *tally.by_address.entry(address).or_default() += 1;
    Ok(Pass { tally: shared.clone(), address, _counted: None })
}

pub(in crate::server) struct Gate {
    pub node: Arc<Node>,
    max_sockets: u64,
    sockets: Arc<Mutex<Tally>>,
    requests: Arc<Mutex<Tally>>,
}

impl Gate {
    pub(super) fn new(node: Arc<Node>, max_by_files: u64) -> Self {
        let max_sockets = match node.settings.door.max_connections {
            0 => max_by_files,
            most => max_by_files.min(most.into()),
        };
        node.status.metrics.max_sockets.set(max_sockets.try_into().unwrap_or(i64::MAX));
        Self { node, max_sockets, sockets: Arc::default(), requests: Arc::default() }
    }

    fn settings(&self) -> &Settings {
        &self.node.settings.door
    }

    fn per_address(&self) -> Option<u32> {
        Some(self.settings().connections_per_address).filter(|most| *most > 0)
    }

    pub(in crate::server) fn client(&self, peer: IpAddr, headers: &HeaderMap) -> Address {
        Address::of_client(peer, headers, &self.settings().trusted_proxies)
    }

    /// For a connection that has not yet said a word, so that no one address can hold them all.
    pub(in crate::server) fn pass_for_requests(&self, peer: IpAddr) -> Option<Pass> {
        let is_proxy = is_among(peer, &self.settings().trusted_proxies);
        let most = self.per_address().filter(|_| !is_proxy);
        let most = most.map(|most| most.saturating_add(SPARE_REQUESTS_PER_ADDRESS));
        take(&self.requests, Address::of(peer), u64::MAX, most).ok()
    }

    /// For a WebSocket.
    pub(in crate::server) fn pass(&self, address: Address) -> Result<Pass, Refusal> {
        let mut pass = take(&self.sockets, address, self.max_sockets, self.per_address())?;
        pass._counted = Some(Counted::new(&self.node.status.metrics.sockets));
        Ok(pass)
    }

    pub(in crate::server) fn takes_any_origin(&self) -> bool {
        self.settings().origins.is_empty()
    }

    /// The server's own pages always may.
    pub(in crate::server) fn takes(&self, origin: &HeaderValue, headers: &HeaderMap) -> bool {
        let origin = origin.to_str().unwrap_or_default();
        let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
        let is_own = origin.split_once("://").is_some_and(|(_, rest)| Some(rest) == host);
        let is_listed = self.settings().origins.iter().any(|it| it.eq_ignore_ascii_case(origin));
        self.takes_any_origin() || is_own || is_listed
    }
}
