//! Which node should run which zone. Every node decides from the same rows, and the store's
//! compare-and-set settles it when two disagree.

use std::collections::BTreeMap;
use truetick_sim::ZoneId;
use truetick_store::{NodeId, NodeRow, ZoneRow};

/// A node that is silent for this long has lost its zones.
pub(in crate::server) const LEASE_MS: u64 = 4_000;

pub(super) struct Sharing {
    me: NodeId,
    /// Of the nodes that are alive.
    alive: Vec<NodeId>,
    /// How many zones each has, of the nodes that should have any.
    loads: BTreeMap<NodeId, usize>,
}

impl Sharing {
    pub(super) fn new(me: NodeId, nodes: &[NodeRow], zones: &[ZoneRow]) -> Self {
        let alive = || nodes.iter().filter(|node| node.silent_ms < LEASE_MS);
        let staying = || alive().filter(|node| !node.is_leaving);
        // With the bus down for all, each keeps its zones for its own players.
        let needs_bus = staying().any(|node| node.has_bus);
        let load = |node| zones.iter().filter(|zone| zone.owner == Some(node)).count();
        let fit = staying().filter(|node| node.has_bus || !needs_bus);
        Self {
            me,
            alive: alive().map(|node| node.id).collect(),
            loads: fit.map(|node| (node.id, load(node.id))).collect(),
        }
    }

    pub(super) fn is_fit(&self) -> bool {
        self.loads.contains_key(&self.me)
    }

    pub(super) fn is_alive(&self, node: NodeId) -> bool {
        self.alive.contains(&node)
    }

    /// The node with the fewest zones, which then counts as having one more.
    fn least_loaded(&mut self, is_eligible: impl Fn(NodeId) -> bool) -> Option<NodeId> {
        let eligible = self.loads.iter_mut().filter(|(node, _)| is_eligible(**node));
        let (node, load) = eligible.min_by_key(|(node, load)| (**load, **node))?;
        *load += 1;
        Some(*node)
    }

    /// Who is to have a zone that this node gives up.
    pub(super) fn heir(&mut self) -> Option<NodeId> {
        let me = self.me;
        self.least_loaded(|node| node != me)
    }

    /// This node's share of the zones whose owners are dead.
    pub(super) fn orphans<'a>(&mut self, zones: &'a [ZoneRow]) -> Vec<&'a ZoneRow> {
        let is_orphan = |zone: &&ZoneRow| zone.owner.is_some_and(|node| !self.is_alive(node));
        let orphans: Vec<_> = zones.iter().filter(is_orphan).collect();
        orphans.into_iter().filter(|_| self.least_loaded(|_| true) == Some(self.me)).collect()
    }

    /// Of this node's zones with their players: all when it is unfit, and else the emptiest one
    /// while another node has two fewer.
    pub(super) fn surplus(&self, mine: impl Iterator<Item = (ZoneId, usize)>) -> Vec<ZoneId> {
        let others = self.loads.iter().filter(|(node, _)| **node != self.me);
        let Some(fewest) = others.map(|(_, load)| *load).min() else { return Vec::new() };
        match self.loads.get(&self.me) {
            None => mine.map(|(zone, _)| zone).collect(),
            Some(&load) if load >= fewest + 2 => {
                mine.min_by_key(|(_, players)| *players).map(|(zone, _)| zone).into_iter().collect()
            }
            Some(_) => Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn node(id: NodeId) -> NodeRow {
        let name = String::new();
        NodeRow { id, name, has_bus: true, is_leaving: false, players: 0, silent_ms: 0 }
    }

    fn zones(owners: &[NodeId]) -> Vec<ZoneRow> {
        let row = |(number, owner): (u16, &NodeId)| ZoneRow {
            number,
            id: format!("z{number}").as_str().into(),
            owner: Some(*owner),
            epoch: 1,
        };
        (0..).zip(owners).map(row).collect()
    }

    fn surplus(nodes: &[NodeRow], owners: &[NodeId]) -> Vec<ZoneId> {
        let mine = [("busy".into(), 9), ("quiet".into(), 1)];
        Sharing::new(1, nodes, &zones(owners)).surplus(mine.into_iter())
    }

    #[test]
    fn each_of_a_dead_nodes_zones_goes_to_exactly_one_survivor_and_evenly() {
        let nodes = [node(1), node(2), NodeRow { silent_ms: LEASE_MS, ..node(3) }];
        let zones = zones(&[1, 3, 3, 3]);
        let taken = [1, 2].map(|me| {
            let orphans = Sharing::new(me, &nodes, &zones).orphans(&zones);
            orphans.iter().map(|zone| zone.number).collect::<Vec<_>>()
        });
        assert_eq!(taken, [vec![2], vec![1, 3]]);
    }

    #[test]
    fn a_zone_moves_only_when_that_makes_the_shares_more_even() {
        assert_eq!(surplus(&[node(1), node(2)], &[1, 1]), ["quiet".into()]);
        assert_eq!(surplus(&[node(1), node(2)], &[1, 1, 2]), []);
        assert_eq!(surplus(&[node(1), NodeRow { is_leaving: true, ..node(2) }], &[1, 1]), []);
    }

    #[test]
    fn a_node_without_the_bus_gives_up_its_zones_unless_nobody_has_it() {
        let cut_off = |id| NodeRow { has_bus: false, ..node(id) };
        assert_eq!(surplus(&[cut_off(1), node(2)], &[1, 1, 2]).len(), 2);
        assert_eq!(surplus(&[cut_off(1), cut_off(2)], &[1, 1, 2]), []);
    }
}
