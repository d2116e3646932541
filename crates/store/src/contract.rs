//! What a database must do for Truetick. It sees rows and bytes, and nothing of the rules.

use crate::error::Result;
use std::sync::Arc;
use truetick_sim::{EntityId, Good, Secret, Tick, ZoneId};

/// A zone's number in its store.
pub type ZoneNumber = u16;

/// One run of one server. It has 63 bits.
pub type NodeId = u64;

/// What a zone's first claim gives it.
pub const FIRST_EPOCH: u64 = 1;

/// A zone's lease.
#[derive(Clone, Debug, PartialEq)]
pub struct ZoneRow {
    pub number: ZoneNumber,
    pub id: ZoneId,
    pub owner: Option<NodeId>,
    /// Ticks and checkpoints of any other epoch are refused.
    pub epoch: u64,
}

/// One tick of the journal.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TickRow {
    pub tick: Tick,
    pub hash: u64,
    /// The rules version that ran it.
    pub rules: u32,
    pub chain: u32,
    pub checksum: u64,
    /// Empty when there is none.
    pub news: Vec<u8>,
    /// Empty when there are none.
    pub transfers: Vec<u8>,
    pub images: Vec<u8>,
    /// Only its own rules version can read these.
    pub inputs: Vec<u8>,
}

/// A tick, with the characters that it moved between the zone and their offline rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Commit {
    pub zone: ZoneNumber,
    pub epoch: u64,
    pub row: TickRow,
    pub arrivals: Vec<EntityId>,
    pub departures: Vec<(EntityId, Vec<u8>)>,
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
    /// Stored once for each hash and rules version.
    pub content: Arc<[u8]>,
}

/// How much history a zone has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    pub zone: ZoneNumber,
    /// The sum of what [`Store::checkpoints`] lists.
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

/// A guest at the door. Tokens are stored only as their hashes.
#[derive(Clone, Debug, PartialEq)]
pub enum Admission {
    NewGuest { token_hash: [u8; 32], name: String },
    Returning { token_hash: [u8; 32] },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Admitted {
    pub player: EntityId,
    pub name: String,
}

/// Every method that writes is one transaction, and is durable once it returns `Ok`.
pub trait Store {
    /// Made with the store, and never changed.
    fn secret(&mut self) -> Result<Secret>;

    /// By number.
    fn zones(&mut self) -> Result<Vec<ZoneRow>>;

    /// Sets the owner and raises the epoch by one, if it is still `seen_epoch`. A zone with no row
    /// has epoch 0, and gets the next number. Once this returns, no older write can land.
    fn claim(
        &mut self,
        zone: &ZoneId,
        seen_epoch: u64,
        owner: Option<NodeId>,
    ) -> Result<Option<ZoneRow>>;

    /// Ticks follow on from the zone's last. One that is already stored with the same hash is
    /// skipped whole, so a commit whose reply was lost can be sent again. An arrival must be
    /// offline or new.
    fn commit(&mut self, commits: &[Commit]) -> Result<()>;

    /// The newest tick that is journalled, or else checkpointed.
    fn last_tick(&mut self, zone: ZoneNumber) -> Result<Tick>;

    /// At most `limit` rows, in order, from `first` on.
    fn ticks(&mut self, zone: ZoneNumber, first: Tick, limit: usize) -> Result<Vec<TickRow>>;

    /// The tick, hash and news of each row from `first` on, without reading the rest.
    fn headlines(&mut self, zone: ZoneNumber, first: Tick) -> Result<Vec<(Tick, u64, Vec<u8>)>>;

    /// Each tick with arrivals begins an era of its zone. These are their ticks and numbers, in
    /// order. Numbers rise across all zones, so a character always arrives in a later era than it left.
    fn eras(&mut self, zone: ZoneNumber) -> Result<Vec<(Tick, u64)>>;

    /// Its tick must be committed. It replaces one of the same zone, tick and chain.
    fn save_checkpoint(&mut self, checkpoint: &Checkpoint) -> Result<()>;

    /// By tick and chain, each with the bytes that it and the ticks since the one before it take.
    fn checkpoints(&mut self, zone: ZoneNumber) -> Result<Vec<(CheckpointInfo, u64)>>;

    fn checkpoint_state(&mut self, info: CheckpointInfo) -> Result<Option<Vec<u8>>>;

    fn checkpoint_content(&mut self, info: CheckpointInfo) -> Result<Option<Vec<u8>>>;

    /// Of every zone, by number.
    fn footprints(&mut self) -> Result<Vec<Footprint>>;

    /// Drops the checkpoints before `keep` and the ticks up to it, and adds to the balances. With
    /// no checkpoint before `keep`, it does nothing.
    fn drop_history(&mut self, keep: CheckpointInfo, add: &[Balance]) -> Result<()>;

    /// None of them is 0.
    fn opening_balances(&mut self, zone: ZoneNumber) -> Result<Vec<Balance>>;

    /// At most `limit`, in order, from `first` on.
    fn characters(&mut self, first: EntityId, limit: usize)
    -> Result<Vec<(EntityId, Whereabouts)>>;

    /// `None` for a token that is unknown or has expired by `now`. The others last until `expires_at`.
    fn admit(
        &mut self,
        admissions: &[Admission],
        now: u64,
        expires_at: u64,
    ) -> Result<Vec<Option<Admitted>>>;
}
