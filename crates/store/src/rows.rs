//! What is stored of zones and characters.

use smol_str::SmolStr;
use std::sync::Arc;
use truetick_sim::content::Content;
use truetick_sim::{EntityId, Exchange, Good, MapId, Message, Tick, ZoneId};

/// A zone's number in its store. It is never given out again.
pub type ZoneNumber = u64;

/// One run of one server. It has 63 bits.
pub type NodeId = u64;

/// What a zone's first claim gives it.
pub const FIRST_EPOCH: u64 = 1;

/// Has the balances of retired instances, and of what was written off outside any tick.
pub(crate) const NO_ZONE: ZoneNumber = ZoneNumber::MAX;

/// An instance whose history is still kept.
#[derive(Clone, Debug, PartialEq)]
pub struct RetiredZone {
    /// How many retired before it.
    pub serial: u64,
    pub number: ZoneNumber,
    /// With its number, as in `crypt:party-7~12`, since a later instance may have the id that it had.
    pub id: ZoneId,
    /// In seconds since 1970.
    pub retired_at: u64,
    /// The most that servers can have run since, in seconds. `None` in a store that was never served.
    pub running_age: Option<u64>,
    pub bytes: u64,
}

/// A message that no tick has received yet.
#[derive(Clone, Debug, PartialEq)]
pub struct WaitingMessage {
    pub number: u64,
    pub sent_at_ms: u64,
    pub message: Message,
}

/// A zone's lease.
#[derive(Clone, Debug, PartialEq)]
pub struct ZoneRow {
    pub number: ZoneNumber,
    pub id: ZoneId,
    pub map: MapId,
    pub owner: Option<NodeId>,
    /// Ticks and checkpoints of any other epoch are refused.
    pub epoch: u64,
}

/// One tick of the journal, and the empty ticks before it: those with no inputs, ledger or news.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TickRow {
    pub tick: Tick,
    pub hash: u64,
    /// The rules version that ran it.
    pub rules: u32,
    pub chain: u32,
    pub checksum: u64,
    /// How many quiet ticks after this one may be shown without being written.
    pub reserved_ticks: u32,
    /// Of the truetick that wrote it.
    pub version: SmolStr,
    /// The hashes of the empty ticks since the row before, oldest first.
    pub empty_ticks: Vec<u64>,
    /// Empty when there is none.
    pub news: Vec<u8>,
    /// Empty when there are none.
    pub transfers: Vec<u8>,
    pub images: Vec<u8>,
    /// Only its own rules version can read these.
    pub inputs: Vec<u8>,
}

impl TickRow {
    /// The one after the previous row's tick.
    pub fn first_tick(&self) -> Tick {
        Tick(self.tick.0.saturating_sub(self.empty_ticks.len() as u64))
    }

    /// Of each of its ticks, in order.
    pub fn hashes(&self) -> impl Iterator<Item = (Tick, u64)> {
        let hashes = self.empty_ticks.iter().copied().chain([self.hash]);
        (self.first_tick().0..).map(Tick).zip(hashes)
    }
}

/// A row, with the characters that it moved between the zone and their offline rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Commit {
    pub zone: ZoneNumber,
    pub epoch: u64,
    /// Of the content that the world has after the tick.
    pub content_hash: u64,
    pub row: TickRow,
    /// The contents that the row's inputs name. Each is stored if it is missing.
    pub patches: Vec<Arc<Content>>,
    pub arrivals: Vec<EntityId>,
    pub departures: Vec<(EntityId, Vec<u8>)>,
    pub exchange: Exchange,
}

impl Commit {
    pub fn tick(&self) -> Tick {
        self.row.tick
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CheckpointInfo {
    pub zone: ZoneNumber,
    pub tick: Tick,
    pub chain: u32,
    pub rules: u32,
    pub content_hash: u64,
    /// Seconds since 1970. It only decides when history is pruned.
    pub saved_at: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Checkpoint {
    pub info: CheckpointInfo,
    pub epoch: u64,
    pub state: Vec<u8>,
    /// It is stored if it is missing.
    pub content: Arc<Content>,
}

/// How much history a zone has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    pub zone: ZoneNumber,
    /// The sum of the bytes that its checkpoints are listed with.
    pub bytes: u64,
    pub checkpoints: usize,
    /// Of its second oldest checkpoint.
    pub second_saved_at: Option<u64>,
}

/// A character is in exactly one place.
#[derive(Clone, Debug, PartialEq)]
pub enum Whereabouts {
    /// It has never been in the world.
    New,
    InZone(ZoneNumber),
    Offline(Vec<u8>),
}

/// One side of a transfer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Account {
    Created,
    Destroyed,
    Holder(EntityId),
}

/// What pruned history added up to.
#[derive(Clone, Debug, PartialEq)]
pub struct Balance {
    pub account: Account,
    pub good: Good,
    pub amount: i64,
}

/// Which content every node is to run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContentVersion {
    /// Rises by one each time that the content is set, from 1.
    pub serial: u64,
    pub hash: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeRow {
    pub id: NodeId,
    pub name: String,
    pub has_bus: bool,
    pub is_leaving: bool,
    pub players: u32,
    /// What each of its zones costs it.
    pub loads: Vec<(ZoneNumber, u32)>,
    /// The version of the rules that it runs.
    pub rules: u32,
    /// Since its last heartbeat, by the database's clock.
    pub silent_ms: u64,
}
