//! Acts on what zones report and cannot decide alone.

use super::node::Node;
use super::{door, moderation, society};
use std::sync::Arc;
use tokio::sync::mpsc::Receiver;
use truetick_zone::Happening;

pub(super) const MAX_WAITING: usize = 8_192;
const MAX_AT_A_TIME: usize = 256;

pub(super) async fn run(node: Arc<Node>, mut happenings: Receiver<Happening>) {
    let (mut batch, mut society) = (Vec::new(), society::Society::default());
    while happenings.recv_many(&mut batch, MAX_AT_A_TIME).await > 0 {
        let waiting = &node.status.metrics.queues.happenings;
        waiting.set((batch.len() + happenings.len()) as i64);
        door::hear(&node, &batch).await;
        moderation::hear(&node, &batch).await;
        society.hear(&node, &batch).await;
        waiting.set(happenings.len() as i64);
        batch.clear();
    }
}
