//! Leases, the journal, checkpoints and where characters are.

use crate::error::Result;
use crate::rows::*;
use truetick_sim::{EntityId, MapId, Secret, Tick, ZoneId};

pub trait ZoneStore {
    /// Made with the store, and never changed.
    fn secret(&mut self) -> Result<Secret>;

    /// By number.
    fn zones(&mut self) -> Result<Vec<ZoneRow>>;

    fn zone(&mut self, number: ZoneNumber) -> Result<Option<ZoneRow>>;

    /// Those that have an owner, and these besides. By number.
    fn awake_zones_and(&mut self, others: &[ZoneId]) -> Result<Vec<ZoneRow>>;

    fn zone_with_id(&mut self, id: &ZoneId) -> Result<Option<ZoneRow>>;

    /// When the zone must be woken if it sleeps. Under another epoch it does nothing.
    fn set_alarm(&mut self, zone: &ZoneRow, at_ms: Option<u64>) -> Result<()>;

    /// The earliest of the zones that sleep.
    fn alarms(&mut self, limit: usize) -> Result<Vec<(u64, ZoneId)>>;

    /// Sets the owner and raises the epoch by one, if it is still `seen_epoch`. A zone with no row
    /// has epoch 0, and gets the next number and `map`, which it keeps. Once this returns, no older
    /// write can land.
    fn claim(
        &mut self,
        zone: &ZoneId,
        map: &MapId,
        seen_epoch: u64,
        owner: Option<NodeId>,
    ) -> Result<Option<ZoneRow>>;

    /// Ticks follow on from the zone's last. One that is already stored with the same hash is
    /// skipped whole, so a commit whose reply was lost can be sent again. An arrival must be
    /// offline or new, and a message that was received must be waiting.
    ///
    /// `content_serial` is of the content that the ticks were checked against. If a later one
    /// removed something, no new tick is taken: [`Error::Patched`](crate::Error::Patched).
    fn commit(&mut self, commits: &[Commit], content_serial: Option<u64>) -> Result<()>;

    /// The newest tick that is journalled, or else checkpointed.
    fn last_tick(&mut self, zone: ZoneNumber) -> Result<Tick>;

    /// At most `limit` rows, in order, from the one that covers `first` on.
    fn ticks(&mut self, zone: ZoneNumber, first: Tick, limit: usize) -> Result<Vec<TickRow>>;

    /// The tick, hash and news of each tick from `first` on, without reading the rest.
    fn headlines(&mut self, zone: ZoneNumber, first: Tick) -> Result<Vec<(Tick, u64, Vec<u8>)>>;

    /// Each tick in which characters or goods arrive begins an era of its zone. These are their ticks
    /// and numbers, in order. Numbers rise across all zones, so whatever arrives does so in a later
    /// era than it left.
    fn eras(&mut self, zone: ZoneNumber) -> Result<Vec<(Tick, u64)>>;

    /// Its tick must be committed. It replaces one of the same zone, tick and chain.
    fn save_checkpoint(&mut self, checkpoint: &Checkpoint) -> Result<()>;

    /// By tick and chain, each with the bytes that it and the ticks since the one before it take.
    fn checkpoints(&mut self, zone: ZoneNumber) -> Result<Vec<(CheckpointInfo, u64)>>;

    fn checkpoint_state(&mut self, info: CheckpointInfo) -> Result<Option<Vec<u8>>>;

    /// Of every zone, by number.
    fn footprints(&mut self) -> Result<Vec<Footprint>>;

    /// The most that servers can have run since the zone's second oldest checkpoint, in seconds.
    /// `None` without one, and in a store that has never been served.
    fn running_age(&mut self, zone: ZoneNumber) -> Result<Option<u64>>;

    /// Drops the checkpoints before `keep` and adds to the balances, and then, in further
    /// transactions, drops the ticks up to it. With no checkpoint before `keep`, it does nothing.
    fn drop_history(&mut self, keep: CheckpointInfo, add: &[Balance]) -> Result<()>;

    /// None of them is 0.
    fn opening_balances(&mut self, zone: ZoneNumber) -> Result<Vec<Balance>>;

    /// At most `limit`, in order, from `first` on.
    fn characters(&mut self, first: EntityId, limit: usize)
    -> Result<Vec<(EntityId, Whereabouts)>>;
}
