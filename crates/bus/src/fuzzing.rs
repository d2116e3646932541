//! The readers, for `crates/fuzz`.

use crate::parts::Joiner;

pub fn read_address(urls: &str) -> bool {
    crate::address::parse(urls).is_ok()
}

/// The messages that they make.
pub fn join_parts<'a>(parts: impl Iterator<Item = &'a [u8]>) -> Vec<Vec<u8>> {
    let mut joiner = Joiner::default();
    parts.filter_map(|part| joiner.take(part)).map(|(_, bytes)| bytes.into_owned()).collect()
}
