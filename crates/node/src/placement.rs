//! Which node should run which zone. Every node decides from the same rows, and the store's
//! compare-and-set settles it when two disagree.
//!
//! A zone's load is the share of one thread that its ticks take, in millionths. Load decides. Among
//! nodes whose loads are about the same, the number of zones does.
//!
//! While a cluster is being upgraded, a zone starts only on a node with the newest rules, since older
//! ones could not recover it afterwards. The others keep what they run.

use truetick_sim::{RULES_VERSION, VecMap, sort_by};
use truetick_store::{NodeId, NodeRow, ZoneNumber, ZoneRow};

/// A node that is silent for this long has lost its zones.
pub const LEASE_MS: u64 = 4_000;
/// A smaller difference between two nodes is noise.
const NOTABLE_LOAD: u64 = 50_000;
/// A zone wakes where it is wanted, which spares a relay, unless that node is busier by this much.
const LOAD_WORTH_A_RELAY: u64 = 250_000;

pub fn is_alive(node: &NodeRow) -> bool {
    node.silent_ms < LEASE_MS
}

/// The name of a live node whose rules are not this one's.
pub(crate) fn with_other_rules(nodes: &[NodeRow]) -> Option<&str> {
    nodes.iter().find(|it| is_alive(it) && it.rules != RULES_VERSION).map(|it| it.name.as_str())
}

/// The store's rows at one moment. Of the zones that sleep it has only those that are to wake.
#[derive(Clone, Default)]
pub struct Survey {
    pub nodes: Vec<NodeRow>,
    pub zones: Vec<ZoneRow>,
}

pub(crate) type Loads = VecMap<ZoneNumber, u32>;

#[derive(Clone, Copy, Default)]
struct Share {
    load: u64,
    zones: usize,
}

pub(crate) struct Placement<'a> {
    me: NodeId,
    loads: &'a Loads,
    alive: Vec<NodeId>,
    /// Of the nodes that should have any zones.
    shares: VecMap<NodeId, Share>,
    /// Those whose rules are older than this node's, or than a fit one's.
    outdated: Vec<NodeId>,
}

impl<'a> Placement<'a> {
    pub(crate) fn new(me: NodeId, Survey { nodes, zones }: &Survey, loads: &'a Loads) -> Self {
        let alive = || nodes.iter().filter(|node| is_alive(node));
        let staying = || alive().filter(|node| !node.is_leaving);
        // With the bus down for all, each keeps its zones for its own players.
        let needs_bus = staying().any(|node| node.has_bus);
        let fit = || staying().filter(|node| node.has_bus || !needs_bus);
        let shares = fit().map(|node| (node.id, Share::default())).collect();
        let newest = fit().chain(nodes.iter().filter(|it| it.id == me)).map(|it| it.rules).max();
        let outdated = alive().filter(|it| Some(it.rules) < newest).map(|it| it.id).collect();
        let alive = alive().map(|it| it.id).collect();
        let mut placement = Self { me, loads, alive, shares, outdated };
        for zone in zones {
            zone.owner.into_iter().for_each(|owner| placement.assign(owner, Some(zone.number)));
        }
        placement
    }

    /// Whether this node should have any zones.
    pub(crate) fn is_fit(&self) -> bool {
        self.shares.contains_key(&self.me)
    }

    pub(crate) fn is_outdated(&self) -> bool {
        self.outdated.contains(&self.me)
    }

    pub(crate) fn is_alive(&self, node: NodeId) -> bool {
        self.alive.contains(&node)
    }

    fn load_of(&self, zone: ZoneNumber) -> u64 {
        self.loads.get(&zone).copied().unwrap_or(0).into()
    }

    fn assign(&mut self, node: NodeId, zone: Option<ZoneNumber>) {
        let load = zone.map_or(0, |zone| self.load_of(zone));
        if let Some(share) = self.shares.get_mut(&node) {
            (share.load, share.zones) = (share.load + load, share.zones + 1);
        }
    }

    fn least_loaded(&self, except: Option<NodeId>) -> Option<(NodeId, Share)> {
        let is_eligible = |node: NodeId| Some(node) != except && !self.outdated.contains(&node);
        let eligible = || self.shares.iter().filter(|(node, _)| is_eligible(**node));
        let least = eligible().map(|(_, share)| share.load).min()?;
        let light = eligible().filter(|(_, share)| share.load <= least + NOTABLE_LOAD / 2);
        light.min_by_key(|(node, share)| (share.zones, **node)).map(|(node, share)| (*node, *share))
    }

    /// Who is to have a zone that this node gives up.
    pub(crate) fn successor(&mut self, zone: ZoneNumber) -> Option<NodeId> {
        let (node, _) = self.least_loaded(Some(self.me))?;
        self.assign(node, Some(zone));
        Some(node)
    }

    /// Who is to run a zone that sleeps. `None` when this node is not fit to say.
    pub(crate) fn waker(&mut self) -> Option<NodeId> {
        let (mine, (other, theirs)) = (self.shares.get(&self.me)?, self.least_loaded(None)?);
        let is_busier = mine.load > theirs.load + LOAD_WORTH_A_RELAY;
        let node = if is_busier || self.is_outdated() { other } else { self.me };
        self.assign(node, None);
        Some(node)
    }

    /// This node's share of the zones whose owners are dead.
    pub(crate) fn orphans<'z>(&mut self, zones: &'z [ZoneRow]) -> Vec<&'z ZoneRow> {
        let is_orphan = |zone: &&ZoneRow| zone.owner.is_some_and(|node| !self.is_alive(node));
        let mut orphans: Vec<_> = zones.iter().filter(is_orphan).collect();
        // The heaviest first, so that the light ones fill the gaps.
        sort_by(&mut orphans, |a, b| self.load_of(b.number).cmp(&self.load_of(a.number)));
        orphans.retain(|zone| {
            let Some((node, _)) = self.least_loaded(None) else { return false };
            self.assign(node, Some(zone.number));
            node == self.me
        });
        orphans
    }

    /// Of these zones of this node: all when it is unfit, and else the one, if any, whose move
    /// evens the shares out most.
    pub(crate) fn surplus(&self, movable: &[ZoneNumber]) -> Vec<ZoneNumber> {
        let Some((_, theirs)) = self.least_loaded(Some(self.me)) else { return Vec::new() };
        let Some(mine) = self.shares.get(&self.me) else { return movable.to_vec() };
        let loads = || movable.iter().map(|&zone| (zone, self.load_of(zone)));

        let (gap, margin) =
            (mine.load.saturating_sub(theirs.load), NOTABLE_LOAD.max(mine.load / 8));
        let by_load = loads().filter(|(_, load)| gap > load + margin);
        let by_load = by_load.min_by_key(|(_, load)| gap.abs_diff(2 * load));

        let stays_even = |load: u64| theirs.load + 2 * load <= mine.load + NOTABLE_LOAD / 2;
        let lightest = loads().min_by_key(|(_, load)| *load);
        let by_count =
            lightest.filter(|(_, load)| mine.zones >= theirs.zones + 2 && stays_even(*load));
        by_load.or(by_count).map(|(zone, _)| zone).into_iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn node(id: NodeId) -> NodeRow {
        NodeRow { id, has_bus: true, ..NodeRow::default() }
    }

    /// Each zone is an owner and a load in percent, and is numbered by its place.
    fn survey(nodes: &[NodeRow], zones: &[(NodeId, u32)]) -> (Survey, Loads) {
        let row = |(number, (owner, _)): (u64, &(NodeId, u32))| ZoneRow {
            number,
            id: "z".into(),
            map: "z".into(),
            owner: Some(*owner),
            epoch: 1,
        };
        let loads = (0..).zip(zones.iter().map(|(_, percent)| percent * 10_000)).collect();
        (Survey { nodes: nodes.to_vec(), zones: (0..).zip(zones).map(row).collect() }, loads)
    }

    fn surplus(me: NodeId, nodes: &[NodeRow], zones: &[(NodeId, u32)]) -> Vec<ZoneNumber> {
        let (survey, loads) = survey(nodes, zones);
        let mine = survey.zones.iter().filter(|it| it.owner == Some(me)).map(|it| it.number);
        Placement::new(me, &survey, &loads).surplus(&mine.collect::<Vec<_>>())
    }

    #[test]
    fn each_of_a_dead_nodes_zones_goes_to_exactly_one_survivor_and_evenly() {
        let nodes = [node(1), node(2), NodeRow { silent_ms: LEASE_MS, ..node(3) }];
        let taken = |zones: &[(NodeId, u32)]| {
            let (survey, loads) = survey(&nodes, zones);
            [1, 2].map(|me| {
                let orphans = Placement::new(me, &survey, &loads).orphans(&survey.zones);
                orphans.iter().map(|zone| zone.number).collect::<Vec<_>>()
            })
        };
        assert_eq!(taken(&[(1, 0), (3, 0), (3, 0), (3, 0)]), [vec![2], vec![1, 3]]);
        assert_eq!(taken(&[(1, 10), (3, 10), (3, 10), (3, 60)]), [vec![1, 2], vec![3]]);
    }

    #[test]
    fn among_idle_zones_one_moves_only_when_that_makes_the_counts_more_even() {
        let both = [node(1), node(2)];
        assert_eq!(surplus(1, &both, &[(1, 1), (1, 0)]), [1]);
        assert!(surplus(1, &both, &[(1, 0), (1, 0), (2, 0)]).is_empty());
        let leaving = [node(1), NodeRow { is_leaving: true, ..node(2) }];
        assert!(surplus(1, &leaving, &[(1, 0), (1, 0)]).is_empty());
    }

    #[test]
    fn load_outweighs_the_count() {
        let both = [node(1), node(2)];
        assert_eq!(surplus(1, &both, &[(1, 50), (1, 40), (2, 0), (2, 0), (2, 0)]), [0]);
        assert!(surplus(2, &both, &[(1, 50), (2, 0), (2, 0), (2, 0), (2, 0)]).is_empty());
    }

    #[test]
    fn moves_come_to_an_end() {
        let nodes = [node(1), node(2), node(3)];
        for seed in 0..200_u32 {
            let load = |zone: u32| (seed * 31 + zone * zone * 17) % (1 + seed % 70);
            let mut zones: Vec<_> = (0..2 + seed % 11).map(|zone| (1, load(zone))).collect();
            let mut moves = 0;
            while let Some((from, zone)) =
                (1..=3).find_map(|me| Some((me, surplus(me, &nodes, &zones).pop()?)))
            {
                let (survey, loads) = survey(&nodes, &zones);
                let to = Placement::new(from, &survey, &loads).successor(zone).unwrap();
                (zones[zone as usize].0, moves) = (to, moves + 1);
                assert!(moves <= 2 * zones.len(), "{zones:?}");
            }
        }
    }

    #[test]
    fn a_zone_wakes_where_it_is_wanted_unless_that_node_is_far_busier() {
        let waker = |percent| {
            let (survey, loads) = survey(&[node(1), node(2)], &[(1, percent)]);
            Placement::new(1, &survey, &loads).waker()
        };
        assert_eq!([waker(20), waker(30)], [Some(1), Some(2)]);
    }

    #[test]
    fn zones_move_to_newer_rules_and_never_back() {
        let nodes = [node(1), node(2), NodeRow { rules: 1, ..node(3) }];
        assert!(surplus(3, &nodes, &[(3, 50), (3, 50), (3, 0)]).is_empty());
        assert!(surplus(1, &nodes, &[(1, 20), (1, 20), (3, 50), (3, 50)]).is_empty());
        assert_eq!(surplus(1, &nodes, &[(1, 0), (1, 0)]).len(), 1);

        let (all, loads) = survey(&nodes, &[(1, 0), (3, 90), (4, 0)]);
        let of = |me| Placement::new(me, &all, &loads);
        assert_eq!([of(1).successor(0), of(1).waker(), of(3).waker()], [Some(3); 3]);
        assert_eq!([1, 2, 3].map(|me| of(me).orphans(&all.zones).len()), [0, 0, 1]);

        let leaving = [node(1), NodeRow { rules: 1, is_leaving: true, ..node(3) }];
        let (all, loads) = survey(&leaving, &[(3, 0)]);
        assert_eq!(Placement::new(3, &all, &loads).successor(0), None);
    }

    #[test]
    fn a_node_without_the_bus_gives_up_its_zones_unless_nobody_has_it() {
        let (cut_off, zones) =
            (|id| NodeRow { has_bus: false, ..node(id) }, [(1, 0), (1, 0), (2, 0)]);
        assert_eq!(surplus(1, &[cut_off(1), node(2)], &zones).len(), 2);
        assert!(surplus(1, &[cut_off(1), cut_off(2)], &zones).is_empty());
    }
}
