//! Where the zones that are awake run, as far as this node knows.

use crate::cluster::ClusterMessage;
use crate::effect::Effects;
use crate::runner::{Lease, ZoneEvent, ZoneStatus};
use std::sync::Arc;
use truetick_sim::content::Content;
use truetick_sim::{EntityId, VecMap, VecSet, ZoneId};
use truetick_store::{Found, NodeId, Result, Store, find};
use truetick_zone::{Notice, home_zone};

pub(crate) struct LocalZone {
    pub lease: Lease,
    pub status: Arc<ZoneStatus>,
}

pub(crate) enum Place<'a> {
    Here(&'a LocalZone),
    There(NodeId),
}

#[derive(Default)]
pub(crate) struct Directory {
    pub here: VecMap<ZoneId, LocalZone>,
    /// The other nodes that have leases, and are alive.
    pub elsewhere: VecMap<ZoneId, NodeId>,
    pub is_bus_up: bool,
    /// Zones that run nowhere, and that somebody waits for.
    pub wanted: VecSet<ZoneId>,
    /// The store's rows should be read now.
    pub is_stale: bool,
}

impl Directory {
    pub(crate) fn place(&self, zone: &ZoneId) -> Option<Place<'_>> {
        let there = || self.elsewhere.get(zone).filter(|_| self.is_bus_up).copied();
        self.here.get(zone).map(Place::Here).or_else(|| there().map(Place::There))
    }

    pub(crate) fn want(&mut self, zone: &ZoneId) {
        self.is_stale |= self.wanted.insert(zone.clone());
    }

    pub(crate) fn tell_each_zone<L: 'static>(
        &self,
        effects: &mut Effects<L>,
        event: impl Fn() -> ZoneEvent<L>,
    ) {
        self.here.values().for_each(|zone| effects.tell(zone.lease, event()));
    }

    pub(crate) fn announce_here<L: 'static>(&self, effects: &mut Effects<L>, notices: Vec<Notice>) {
        if !notices.is_empty() {
            let notices: Arc<[Notice]> = notices.into();
            self.tell_each_zone(effects, || ZoneEvent::Notices(notices.clone()));
        }
    }

    /// A zone on another node may miss them.
    pub(crate) fn announce<L: 'static>(&self, effects: &mut Effects<L>, notices: Vec<Notice>) {
        if !notices.is_empty() {
            effects.broadcast(ClusterMessage::Notices(notices.clone()));
            self.announce_here(effects, notices);
        }
    }
}

/// The zone that has the character, or the one that may take it in.
pub(crate) fn zone_of(store: &mut dyn Store, content: &Content, id: EntityId) -> Result<ZoneId> {
    Ok(match find(store, id)? {
        Found::New => home_zone(content, None).clone(),
        Found::Offline(character) => home_zone(content, Some(&character)).clone(),
        Found::InZone(zone) => zone,
    })
}
