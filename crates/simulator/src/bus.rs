//! Messages between nodes: encoded as on NATS, a little late, and in order unless they are lost.

use crate::report::Tally;
use crate::rng::Rng;
use std::collections::{BTreeMap, VecDeque};
use truetick_node::ClusterMessage;
use truetick_store::NodeId;

#[derive(Default)]
struct Subscriber {
    cut_off_until_ms: u64,
    /// Each with its time of arrival and its sender.
    waiting: VecDeque<(u64, NodeId, Vec<u8>)>,
}

pub(crate) struct Bus {
    pub is_lossy: bool,
    pub tally: Tally,
    rng: Rng,
    subscribers: BTreeMap<NodeId, Subscriber>,
}

impl Bus {
    pub(crate) fn new(rng: Rng) -> Self {
        Self { is_lossy: false, tally: Tally::default(), rng, subscribers: BTreeMap::new() }
    }

    pub(crate) fn subscribe(&mut self, node: NodeId) {
        self.subscribers.insert(node, Subscriber::default());
    }

    pub(crate) fn unsubscribe(&mut self, node: NodeId) {
        self.subscribers.remove(&node);
    }

    pub(crate) fn cut_off(&mut self, node: NodeId, until_ms: u64) {
        self.subscribers.entry(node).and_modify(|it| it.cut_off_until_ms = until_ms);
    }

    pub(crate) fn end_outages(&mut self, now_ms: u64) {
        for subscriber in self.subscribers.values_mut() {
            subscriber.cut_off_until_ms = subscriber.cut_off_until_ms.min(now_ms);
        }
    }

    /// To one node, or to every other.
    pub(crate) fn send(
        &mut self,
        from: NodeId,
        to: Option<NodeId>,
        message: &ClusterMessage,
        now_ms: u64,
    ) {
        let is_cut_off = |it: &Subscriber| now_ms < it.cut_off_until_ms;
        let is_unsent = self.subscribers.get(&from).is_none_or(is_cut_off);
        // NATS loses messages only in an outage, and nothing repeats these but the end of one.
        let is_repeated = !matches!(
            message,
            ClusterMessage::Notices(_)
                | ClusterMessage::PlayerChanged(_)
                | ClusterMessage::Reconnected
        );
        let bytes = truetick_msgpack::to_vec(message);
        for (_, subscriber) in
            self.subscribers.iter_mut().filter(|(id, _)| to.map_or(**id != from, |to| to == **id))
        {
            if is_unsent
                || is_cut_off(subscriber)
                || self.is_lossy && is_repeated && self.rng.one_in(300)
            {
                self.tally.note("bus: lost a message");
            } else {
                subscriber.waiting.push_back((
                    now_ms + self.rng.within(0..20),
                    from,
                    bytes.clone(),
                ));
            }
        }
    }

    pub(crate) fn receive(
        &mut self,
        node: NodeId,
        now_ms: u64,
    ) -> Option<(NodeId, ClusterMessage)> {
        let waiting = &mut self.subscribers.get_mut(&node)?.waiting;
        let (_, from, bytes) = waiting.pop_front_if(|(at_ms, ..)| *at_ms <= now_ms)?;
        Some((from, truetick_msgpack::from_slice(&bytes).expect("a node encoded it")))
    }

    /// Whether the node's connection has just been made anew.
    pub(crate) fn take_reconnection(&mut self, node: NodeId, now_ms: u64) -> bool {
        let subscriber = self.subscribers.get_mut(&node);
        let ended = subscriber.filter(|it| (1..=now_ms).contains(&it.cut_off_until_ms));
        ended.map(|it| it.cut_off_until_ms = 0).is_some()
    }
}
