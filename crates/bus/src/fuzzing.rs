//! The readers, for `crates/fuzz`. Each says whether it took the input.

use crate::parts::Joiner;
use truetick_node::ClusterMessage;

pub fn read_address(urls: &str) -> bool {
    crate::address::parse(urls).is_ok()
}

/// Whether they make at least one message.
pub fn read_parts<'a>(parts: impl Iterator<Item = &'a [u8]>) -> bool {
    let mut joiner = Joiner::default();
    let joined = parts.filter_map(|part| joiner.take(part));
    joined.filter(|(_, bytes)| rmp_serde::from_slice::<ClusterMessage>(bytes).is_ok()).count() > 0
}
