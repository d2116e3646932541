//! One node: the zones that it has claimed, and the connections that it routes and relays.

use super::Surroundings;
use super::bus::Letter;
use super::tenure::Tenure;
use crate::bot::Door;
use crate::checkers::Observer;
use crate::editions::BORDERLANDS;
use crate::pipe::Pipe;
use crate::report::Checked;
use crate::server::unless_unavailable;
use std::collections::BTreeMap;
use truetick_sim::ZoneId;
use truetick_store::{Found, NodeId, Store, find};
use truetick_zone::relay::{AnyLink, Gateway};
use truetick_zone::{Login, Traveller, home_zone};

const LEASE_MS: u64 = 2_000;

#[derive(Default)]
pub(super) struct Node {
    pub frozen_until_ms: u64,
    pub without_store_until_ms: u64,
    /// It will claim this zone, as if the owner's lease had run out.
    pub usurps: Option<ZoneId>,
    id: NodeId,
    renewed_at_ms: u64,
    tenures: BTreeMap<ZoneId, Tenure>,
    /// With their streams.
    gateways: BTreeMap<(ZoneId, NodeId), (u64, Gateway<Pipe>)>,
    travellers: Vec<Traveller<Pipe>>,
}

impl Door for Node {
    fn is_admitting(&self, now_ms: u64) -> bool {
        now_ms >= self.frozen_until_ms.max(self.without_store_until_ms)
    }

    fn join(&mut self, login: Login, pipe: Pipe, now_ms: u64) {
        self.travellers.push(Traveller::new(login, pipe, now_ms));
    }
}

impl Node {
    pub(super) fn new(id: NodeId) -> Self {
        Self { id, ..Self::default() }
    }

    pub(super) fn id(&self) -> NodeId {
        self.id
    }

    pub(super) fn has_lease(&self, now_ms: u64) -> bool {
        now_ms < self.renewed_at_ms + LEASE_MS
    }

    pub(super) fn round(&mut self, around: &mut Surroundings, alive: &[NodeId]) -> Checked {
        if around.now_ms < self.frozen_until_ms {
            return Ok(());
        }
        let has_store = around.now_ms >= self.without_store_until_ms;
        if has_store {
            self.renewed_at_ms = around.now_ms;
            self.claim_zones(around, alive)?;
            self.route(around)?;
        }
        self.read_letters(around);
        for (zone, mut tenure) in std::mem::take(&mut self.tenures) {
            if tenure.round(around, has_store, &mut self.travellers)? {
                self.tenures.insert(zone, tenure);
            } else {
                tenure.evacuate(around, &mut self.travellers);
            }
        }
        self.relay(around);
        Ok(())
    }

    /// A node learns that it is deposed only from a refused commit, the latest that it could.
    fn claim_zones(&mut self, around: &mut Surroundings, alive: &[NodeId]) -> Checked {
        for zone in BORDERLANDS.zones.keys() {
            let row = around.disk.tables.zone(zone);
            let (owner, epoch) = row.map_or((None, 0), |row| (row.owner, row.epoch));
            let is_taken = owner.is_some_and(|it| it != self.id && alive.contains(&it));
            let usurps = self.usurps.take_if(|wanted| wanted == zone).is_some();
            let is_due = usurps || owner == Some(self.id) || !is_taken && around.dice.one_in(3);
            if !is_due || self.tenures.contains_key(zone) {
                continue;
            }
            let Some(row) =
                unless_unavailable(around.disk.claim(zone, epoch, Some(self.id)))?.flatten()
            else {
                continue;
            };
            self.tenures.extend(Tenure::start(self.id, row, around)?.map(|it| (zone.clone(), it)));
            let how = if is_taken { "zone: taken from a live node" } else { "zone: taken over" };
            around.history.tally().note(how);
        }
        Ok(())
    }

    fn route(&mut self, around: &mut Surroundings) -> Checked {
        for mut traveller in std::mem::take(&mut self.travellers) {
            let zone = match (
                traveller.toward.take(),
                find(&mut around.disk, traveller.passport.login.player)?,
            ) {
                (Some(zone), _) => zone,
                (_, Found::New) => home_zone(&BORDERLANDS, None).clone(),
                (_, Found::Offline(character)) => home_zone(&BORDERLANDS, Some(&character)).clone(),
                (_, Found::InZone(number)) => {
                    around.disk.tables.zones[usize::from(number)].id.clone()
                }
            };
            let owner = around.disk.tables.zone(&zone).and_then(|row| row.owner);
            if let Some(tenure) = self.tenures.get_mut(&zone) {
                tenure.zone.admit(traveller.map_link(AnyLink::Local), around.now_ms);
            } else if let Some(owner) = owner.filter(|owner| *owner != self.id) {
                around.history.tally().note("connection: relayed");
                let stream = around.dice.within(0..u64::MAX);
                let new = || (stream, Gateway::new(stream, around.now_ms));
                self.gateways.entry((zone, owner)).or_insert_with(new).1.admit(traveller);
            } else {
                self.travellers.push(traveller);
            }
        }
        Ok(())
    }

    fn read_letters(&mut self, Surroundings { bus, now_ms, .. }: &mut Surroundings) {
        for (from, letter) in bus.take(self.id) {
            match letter {
                Letter::Up(zone, up) => match self.tenures.get_mut(&zone) {
                    Some(tenure) => tenure.hear(from, up, *now_ms),
                    None => bus.send(self.id, from, Letter::Down(up.refusal()), *now_ms),
                },
                Letter::Down(down) => {
                    if let Some((_, gateway)) =
                        self.gateways.values_mut().find(|it| it.0 == down.stream())
                    {
                        self.travellers.extend(gateway.hear(down, *now_ms));
                    }
                }
            }
        }
    }

    fn relay(&mut self, Surroundings { bus, history, now_ms, .. }: &mut Surroundings) {
        for (_, (_, gateway)) in self.gateways.extract_if(.., |_, it| it.1.is_over(*now_ms)) {
            history.tally().note("connection: its relay broke");
            self.travellers.extend(gateway.evacuate().0);
        }
        for ((zone, owner), (_, gateway)) in &mut self.gateways {
            bus.send(self.id, *owner, Letter::Up(zone.clone(), gateway.receive(*now_ms)), *now_ms);
        }
    }
}
