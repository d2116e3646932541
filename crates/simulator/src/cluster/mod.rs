//! A run of three nodes and two zones. Bots trade and cross portals while nodes die, freeze and are
//! cut off, the bus loses letters, and zones are claimed from owners that are alive and well.

mod bus;
mod node;
mod tenure;

use crate::bot::Bot;
use crate::checkers::{Committed, Observer};
use crate::dice::Dice;
use crate::disk::Disk;
use crate::editions::BORDERLANDS;
use crate::report::{Checked, Plant, Tally, check};
use bus::Bus;
use node::Node;
use truetick_sim::Secret;

const NODES: u64 = 3;
const BOTS: usize = 6;
const ROUND_MS: u64 = 100;
const STORMY_ROUNDS: u64 = 600;
const CALM_ROUNDS: u64 = 200;

/// What all nodes have in common.
struct Surroundings {
    disk: Disk,
    bus: Bus,
    history: Committed,
    dice: Dice,
    plant: Option<Plant>,
    now_ms: u64,
}

struct Cluster {
    around: Surroundings,
    nodes: Vec<Node>,
    /// Each with the place in `nodes` of the one that it connects to.
    bots: Vec<(Bot, usize)>,
    nodes_started: u64,
}

pub(crate) fn storm(seed: u64, plant: Option<Plant>) -> Checked<Tally> {
    let mut dice = Dice(seed);
    let bot = |number| (Bot::new(number, plant, dice.fork()), number % NODES as usize);
    let bots = (0..BOTS).map(bot).collect();
    let mut disk = Disk::new(Secret::from_seed(seed));
    disk.dice = Some(dice.fork());
    let (bus, history) = (Bus::new(dice.fork()), Committed::default());
    let around = Surroundings { disk, bus, history, dice, plant, now_ms: 0 };
    let nodes = (0..NODES).map(Node::new).collect();
    let mut cluster = Cluster { around, nodes, bots, nodes_started: NODES };
    for _ in 0..STORMY_ROUNDS {
        cluster.strike()?;
        cluster.round()?;
    }
    cluster.calm_down()?;
    let Surroundings { disk, bus, mut history, .. } = cluster.around;
    history.tally().add(disk.tally);
    history.tally().add(bus.tally);
    Ok(std::mem::take(history.tally()))
}

impl Cluster {
    fn round(&mut self) -> Checked {
        let around = &mut self.around;
        around.now_ms += ROUND_MS;
        for (bot, door) in &mut self.bots {
            bot.turn(&mut self.nodes[*door], &mut around.disk, &mut around.history, around.now_ms)?;
        }
        let alive: Vec<_> =
            self.nodes.iter().filter(|it| it.has_lease(around.now_ms)).map(Node::id).collect();
        self.nodes.iter_mut().try_for_each(|node| node.round(around, &alive))
    }

    fn strike(&mut self) -> Checked {
        let around = &mut self.around;
        // It is the database that died in a write, and it comes back with that write or without.
        if around.disk.has_killed && around.dice.one_in(5) {
            around.disk.crash(&mut around.dice, false);
        }
        let place = around.dice.within(0..NODES) as usize;
        let (node, until_ms) =
            (&mut self.nodes[place], around.now_ms + around.dice.within(500..6_000));
        let fault = match around.dice.within(0..500) {
            0..3 => {
                *node = Node::new(self.nodes_started);
                self.nodes_started += 1;
                for (bot, door) in self.bots.iter_mut().filter(|it| it.1 == place) {
                    bot.lose_server(&mut around.history, around.now_ms)?;
                    *door = around.dice.within(0..NODES) as usize;
                }
                "node: killed"
            }
            3..5 => {
                node.frozen_until_ms = until_ms;
                "node: frozen"
            }
            5..7 => {
                node.without_store_until_ms = until_ms;
                "node: cut off from the store"
            }
            7..9 => {
                around.bus.cut_off(node.id(), until_ms);
                "node: cut off from the bus"
            }
            9..14 => {
                node.usurps = around.dice.pick(BORDERLANDS.zones.keys()).cloned();
                return Ok(());
            }
            _ => return Ok(()),
        };
        around.history.tally().note(fault);
        Ok(())
    }

    fn calm_down(&mut self) -> Checked {
        let around = &mut self.around;
        around.disk.crash(&mut around.dice, false);
        (around.disk.dice, around.bus.is_lossy) = (None, false);
        self.bots.iter_mut().for_each(|(bot, _)| bot.is_steady = true);
        (0..CALM_ROUNDS / 2).try_for_each(|_| self.round())?;
        let before: Vec<_> = self.bots.iter().map(|(bot, _)| bot.last_confirmed_tick()).collect();
        let owed: Vec<_> = self.bots.iter().map(|(bot, _)| bot.unanswered().to_vec()).collect();
        (0..CALM_ROUNDS / 2).try_for_each(|_| self.round())?;
        let stuck =
            self.bots.iter().zip(before).position(|(it, tick)| it.0.last_confirmed_tick() == tick);
        check!(
            KeepsWorking,
            stuck.is_none(),
            "bot {stuck:?} got nothing done once the faults ended"
        );
        for ((bot, _), owed) in self.bots.iter().zip(owed) {
            let lost = owed.iter().find(|intent| bot.unanswered().contains(intent));
            check!(KeepsWorking, lost.is_none(), "{lost:?} was never answered");
        }
        self.around.history.check_store(&mut self.around.disk)
    }
}
