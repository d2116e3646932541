//! A map and a set that are sorted lists. They iterate, compare and serialise as `BTreeMap` and
//! `BTreeSet` do, in far less memory, and each use of them compiles to far less code.
//!
//! An insertion or a removal moves all that follows it. So they suit what is built once, or has at most
//! some thousands of entries. What grows with a zone's entities or with the characters needs a tree.

mod map;
mod order;
mod set;

pub use map::VecMap;
pub use order::{sort_by, sort_by_key};
pub use set::VecSet;
