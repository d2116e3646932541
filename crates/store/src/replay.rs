//! Runs stored ticks again, and compares what comes out with what was stored.

use crate::contract::{CheckpointInfo, Store, TickRow, ZoneNumber, ZoneRow};
use crate::error::{Error, Result};
use crate::format::{read_content, read_state};
use std::ops::RangeInclusive;
use truetick_sim::{Input, Outcome, RULES_VERSION, Secret, Tick, World, ZoneId};

const ROWS_AT_A_TIME: usize = 256;

/// Reads each of these ticks, and fails if one is missing or damaged.
pub(crate) fn each_row<S: Store>(
    store: &mut S,
    zone: ZoneNumber,
    ticks: RangeInclusive<Tick>,
    mut visit: impl FnMut(&mut S, TickRow) -> Result<()>,
) -> Result<()> {
    let (mut next, last) = ticks.into_inner();
    while next <= last {
        let rows = store.ticks(zone, next, ROWS_AT_A_TIME)?;
        let missing = |tick| Error::Damaged(format!("tick {tick} is missing from the journal"));
        if rows.is_empty() {
            return Err(missing(next));
        }
        for row in rows.into_iter().take(last.since(next) as usize + 1) {
            if row.tick != next {
                return Err(missing(next));
            }
            row.verify()?;
            visit(store, row)?;
            next = next.after(1);
        }
    }
    Ok(())
}

/// The checkpoint must be of today's rules.
pub(crate) fn restore(
    store: &mut impl Store,
    info: CheckpointInfo,
    secret: Secret,
) -> Result<World> {
    let saved = read_state(store, info)?;
    if !saved.hash_agrees() {
        return Err(Error::Mismatch {
            tick: info.tick,
            how: "its checkpoint hashes differently".into(),
        });
    }
    Ok(World::restore(saved, read_content(store, info)?, secret)?)
}

pub(crate) fn run_again(world: &mut World, row: &TickRow) -> Result<(Vec<Input>, Outcome)> {
    let inputs = row.decode_inputs()?;
    let outcome = world.step(&inputs);
    if !row.is_finished() {
        return Ok((inputs, outcome));
    }
    let how = if outcome.hash != row.hash {
        format!("its hash was {:#018x} and comes out as {:#018x}", row.hash, outcome.hash)
    } else if outcome.ledger.transfers != row.decode_transfers()? {
        "its ledger comes out differently".into()
    } else {
        return Ok((inputs, outcome));
    };
    Err(Error::Mismatch { tick: row.tick, how })
}

/// From the oldest checkpoint to the newest tick. The first is a state, not a tick to run.
pub fn kept_ticks(store: &mut impl Store, zone: ZoneNumber) -> Result<RangeInclusive<Tick>> {
    let oldest = store.checkpoints(zone)?.first().map(|(info, _)| info.tick);
    Ok(oldest.ok_or_else(|| Error::Damaged("it has no checkpoint".into()))?
        ..=store.last_tick(zone)?)
}

/// A zone that has been founded.
#[derive(Clone, Debug, PartialEq)]
pub struct History {
    pub number: ZoneNumber,
    pub id: ZoneId,
    /// See [`kept_ticks`].
    pub kept: RangeInclusive<Tick>,
}

/// By number.
pub fn histories(store: &mut impl Store) -> Result<Vec<History>> {
    let mut histories = Vec::new();
    for ZoneRow { number, id, .. } in store.zones()? {
        if store.last_tick(number)? > Tick(0) || !store.checkpoints(number)?.is_empty() {
            histories.push(History { number, id, kept: kept_ticks(store, number)? });
        }
    }
    Ok(histories)
}

#[derive(Default)]
pub struct Replayed {
    /// How many ticks of the window were run and agreed.
    pub verified: u64,
    /// Stretches of the window that other rules wrote.
    pub unverifiable: Vec<RangeInclusive<Tick>>,
    /// At the window's last tick, unless that is unverifiable.
    pub world: Option<World>,
}

/// Stops at the first tick that differs. The window must lie within [`kept_ticks`].
pub fn replay(
    store: &mut impl Store,
    zone: ZoneNumber,
    window: RangeInclusive<Tick>,
    mut visit: impl FnMut(&[Input], &Outcome),
) -> Result<Replayed> {
    replay_watching(store, zone, window, |_, inputs, outcome| visit(inputs, outcome))
}

/// A [`replay`] that also shows the world after each tick.
pub fn replay_watching(
    store: &mut impl Store,
    zone: ZoneNumber,
    window: RangeInclusive<Tick>,
    mut visit: impl FnMut(&World, &[Input], &Outcome),
) -> Result<Replayed> {
    let secret = store.secret()?;
    let checkpoints: Vec<_> = store.checkpoints(zone)?.into_iter().map(|(info, _)| info).collect();
    let before = checkpoints.iter().rfind(|info| info.tick < *window.start());
    let Some(&first) = before.or(checkpoints.first()) else { return Ok(Replayed::default()) };
    let usable = |tick, chain| {
        let from = checkpoints.partition_point(|info| (info.tick, info.chain) < (tick, chain));
        checkpoints
            .get(from)
            .copied()
            .filter(|it| (it.tick, it.chain, it.rules) == (tick, chain, RULES_VERSION))
    };
    let world =
        usable(first.tick, first.chain).map(|info| restore(store, info, secret)).transpose()?;
    let mut replayed = Replayed { world, ..Replayed::default() };

    each_row(store, zone, first.tick.after(1)..=*window.end(), |store, row| {
        let follows = |world: &World| row.rules == RULES_VERSION && world.head().chain == row.chain;
        if !replayed.world.as_ref().is_some_and(follows) {
            let origin =
                usable(Tick(row.tick.0 - 1), row.chain).filter(|_| row.rules == RULES_VERSION);
            replayed.world = origin.map(|info| restore(store, info, secret)).transpose()?;
        }
        let Some(world) = &mut replayed.world else {
            match replayed.unverifiable.last_mut() {
                _ if !window.contains(&row.tick) => {}
                Some(run) if run.end().after(1) == row.tick => *run = *run.start()..=row.tick,
                _ => replayed.unverifiable.push(row.tick..=row.tick),
            }
            return Ok(());
        };
        let (inputs, outcome) = run_again(world, &row)?;
        if let Some(info) = usable(row.tick, row.chain)
            && read_state(store, info)? != world.save()
        {
            return Err(Error::Mismatch {
                tick: row.tick,
                how: "its checkpoint holds another world".into(),
            });
        }
        if window.contains(&row.tick) {
            replayed.verified += u64::from(row.is_finished());
            visit(world, &inputs, &outcome);
        }
        Ok(())
    })?;
    Ok(replayed)
}
