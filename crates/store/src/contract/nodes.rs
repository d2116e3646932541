//! What servers that share a store tell each other through it.

use crate::error::Result;
use crate::rows::{NodeId, NodeRow};
use truetick_sim::Tenths;

pub trait NodeStore {
    /// Stores this node's row, and returns every node's, by id.
    fn heartbeat(&mut self, own: &NodeRow) -> Result<Vec<NodeRow>>;

    /// By id.
    fn nodes(&mut self) -> Result<Vec<NodeRow>>;

    /// Returns what it now reads, which is more if another server is ahead.
    fn raise_world_clock(&mut self, time: Tenths) -> Result<Tenths>;

    fn remove_node(&mut self, id: NodeId) -> Result<()>;
}
