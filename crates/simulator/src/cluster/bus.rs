//! Letters between nodes: in order, unless they are lost.

use crate::dice::Dice;
use crate::report::Tally;
use std::collections::BTreeMap;
use truetick_sim::ZoneId;
use truetick_store::NodeId;
use truetick_zone::relay::{Down, Up};

pub(super) enum Letter {
    Up(ZoneId, Up),
    Down(Down),
}

pub(super) struct Bus {
    pub is_lossy: bool,
    pub tally: Tally,
    dice: Dice,
    cut_off_until_ms: BTreeMap<NodeId, u64>,
    /// Each with its sender.
    waiting: BTreeMap<NodeId, Vec<(NodeId, Letter)>>,
}

impl Bus {
    pub(super) fn new(dice: Dice) -> Self {
        let (cut_off_until_ms, waiting) = Default::default();
        Self { is_lossy: true, tally: Tally::default(), dice, cut_off_until_ms, waiting }
    }

    pub(super) fn cut_off(&mut self, node: NodeId, until_ms: u64) {
        self.cut_off_until_ms.insert(node, until_ms);
    }

    pub(super) fn send(&mut self, from: NodeId, to: NodeId, letter: Letter, now_ms: u64) {
        let is_cut_off = |node| self.cut_off_until_ms.get(&node).is_some_and(|it| now_ms < *it);
        if is_cut_off(from) || is_cut_off(to) || self.is_lossy && self.dice.one_in(300) {
            return self.tally.note("bus: lost a letter");
        }
        self.waiting.entry(to).or_default().push((from, letter));
    }

    pub(super) fn take(&mut self, node: NodeId) -> Vec<(NodeId, Letter)> {
        self.waiting.remove(&node).unwrap_or_default()
    }
}
