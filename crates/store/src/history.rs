//! Reads a zone's stored history: its rows, its checkpoints and its extent.

use crate::contract::Store;
use crate::error::{Error, Result};
use crate::format::decode_state;
use crate::rows::{CheckpointInfo, TickRow, ZoneNumber};
use std::ops::RangeInclusive;
use std::sync::Arc;
use truetick_sim::content::Content;
use truetick_sim::{RULES_VERSION, Saved, Tick, ZoneId};

const ROWS_AT_A_TIME: usize = 256;

/// Reads the rows that cover these ticks, and fails if a tick is missing or damaged. The last row
/// may reach beyond them.
fn each_covering_row(
    store: &mut dyn Store,
    zone: ZoneNumber,
    ticks: RangeInclusive<Tick>,
    mut visit: impl FnMut(&mut dyn Store, TickRow) -> Result<()>,
) -> Result<()> {
    let (mut next, last) = ticks.into_inner();
    let missing = |tick| Error::Damaged(format!("tick {tick} is missing from the journal"));
    while next <= last {
        let rows = store.ticks(zone, next, ROWS_AT_A_TIME)?;
        if rows.is_empty() {
            return Err(missing(next));
        }
        for row in rows {
            if next > last {
                break;
            }
            if row.first_tick() > next {
                return Err(missing(next));
            }
            row.verify()?;
            next = row.tick.after(1);
            visit(store, row)?;
        }
    }
    Ok(())
}

/// Those of these ticks that have a row, which is all that have inputs, a ledger or news. It fails
/// if any tick is missing or damaged.
pub(crate) fn each_row(
    store: &mut dyn Store,
    zone: ZoneNumber,
    ticks: RangeInclusive<Tick>,
    mut visit: impl FnMut(TickRow) -> Result<()>,
) -> Result<()> {
    let last = *ticks.end();
    each_covering_row(
        store,
        zone,
        ticks,
        |_, row| if row.tick <= last { visit(row) } else { Ok(()) },
    )
}

/// Every one of these ticks. An empty one comes as a row without blobs.
pub(crate) fn each_tick(
    store: &mut dyn Store,
    zone: ZoneNumber,
    ticks: RangeInclusive<Tick>,
    mut visit: impl FnMut(&mut dyn Store, &TickRow) -> Result<()>,
) -> Result<()> {
    each_covering_row(store, zone, ticks.clone(), |store, row| {
        let (rules, chain, version) = (row.rules, row.chain, row.version.clone());
        let mut empty = TickRow { rules, chain, version, ..TickRow::default() };
        for (tick, hash) in row.hashes().filter(|(tick, _)| ticks.contains(tick)) {
            (empty.tick, empty.hash) = (tick, hash);
            visit(store, if tick == row.tick { &row } else { &empty })?;
        }
        Ok(())
    })
}

/// How many ticks after the zone's last one are reserved, for a world of today's rules on `chain`.
pub(crate) fn reserved_after(
    store: &mut dyn Store,
    zone: ZoneNumber,
    last: Tick,
    chain: u32,
) -> Result<u32> {
    let row = store.ticks(zone, last, 1)?.pop();
    match row.filter(|it| (it.tick, it.rules, it.chain) == (last, RULES_VERSION, chain)) {
        Some(row) if row.reserved_ticks > 0 => row.verify().map(|()| row.reserved_ticks),
        _ => Ok(0),
    }
}

pub(crate) fn read_state(store: &mut dyn Store, info: CheckpointInfo) -> Result<Saved> {
    let what = format!("the checkpoint at tick {}", info.tick);
    let missing = || Error::Damaged(format!("{what} is missing"));
    decode_state(&store.checkpoint_state(info)?.ok_or_else(missing)?, &what)
}

/// The content that history of today's rules names at that tick.
pub(crate) fn read_content(store: &mut dyn Store, hash: u64, tick: Tick) -> Result<Arc<Content>> {
    let missing = || Error::Damaged(format!("the content of tick {tick} is missing"));
    store.load_content(hash)?.ok_or_else(missing)
}

/// See [`ZoneHistory::kept`].
pub(crate) fn kept_ticks(store: &mut dyn Store, zone: ZoneNumber) -> Result<RangeInclusive<Tick>> {
    let oldest = store.checkpoints(zone)?.first().map(|(info, _)| info.tick);
    let oldest = oldest.ok_or_else(|| Error::Damaged("it has no checkpoint".into()))?;
    Ok(oldest..=store.last_tick(zone)?)
}

/// A recovery by the ledger starts a new chain, which ends the old one's reservation.
pub(crate) fn reserved_through(
    store: &mut dyn Store,
    zone: ZoneNumber,
    last: Tick,
) -> Result<Tick> {
    let chain = store.checkpoints(zone)?.last().map_or(0, |(info, _)| info.chain);
    match reserved_after(store, zone, last, chain) {
        // Whoever reads that tick reports it.
        Err(Error::Damaged(_)) => Ok(last),
        reserved => Ok(last.after(reserved?)),
    }
}

/// A zone that has been founded.
#[derive(Clone, Debug, PartialEq)]
pub struct ZoneHistory {
    pub number: ZoneNumber,
    pub id: ZoneId,
    /// From the oldest checkpoint, which is a state and not a tick to run, to the newest tick.
    pub kept: RangeInclusive<Tick>,
    /// Clients may have been shown quiet ticks up to this one, which are not written yet. Without a
    /// reservation it is the end of `kept`.
    pub reserved_through: Tick,
}

/// `None` for one that has not been founded, or whose history is being dropped.
fn history(
    store: &mut dyn Store,
    number: ZoneNumber,
    id: ZoneId,
    is_retired: bool,
) -> Result<Option<ZoneHistory>> {
    if store.checkpoints(number)?.is_empty() && (is_retired || store.last_tick(number)? == Tick(0))
    {
        return Ok(None);
    }
    let kept = kept_ticks(store, number)?;
    let reserved_through = reserved_through(store, number, *kept.end())?;
    Ok(Some(ZoneHistory { number, id, kept, reserved_through }))
}

/// By number, and without retired instances.
pub fn histories(store: &mut dyn Store) -> Result<Vec<ZoneHistory>> {
    let zones = store.zones()?.into_iter();
    zones.filter_map(|it| history(store, it.number, it.id, false).transpose()).collect()
}

/// With the retired instances after the others.
pub fn all_histories(store: &mut dyn Store) -> Result<Vec<ZoneHistory>> {
    let mut all = histories(store)?;
    for zone in store.retired_zones(0, usize::MAX)? {
        all.extend(history(store, zone.number, zone.id, true)?);
    }
    Ok(all)
}

/// Retired or not.
pub fn history_of(store: &mut dyn Store, id: &ZoneId) -> Result<Option<ZoneHistory>> {
    let retired = id.as_str().split_once('~').and_then(|(_, number)| number.parse().ok());
    let number = match retired {
        Some(number) => store.retired_zone(number)?.filter(|it| it.id == *id).map(|it| it.number),
        None => store.zone_with_id(id)?.map(|it| it.number),
    };
    number.map_or(Ok(None), |number| history(store, number, id.clone(), retired.is_some()))
}
