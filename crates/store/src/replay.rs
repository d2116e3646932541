//! Runs stored ticks again, and compares what comes out with what was stored.

use crate::contract::Store;
use crate::error::{Error, Result};
use crate::history::{each_tick, read_state, reserved_through};
use crate::rerun::{restore, run_again, run_reserved};
use crate::rows::{TickRow, ZoneNumber};
use std::ops::RangeInclusive;
use truetick_sim::{Input, Outcome, RULES_VERSION, Tick, World};

/// A stretch of ticks that other rules wrote.
#[derive(Clone, Debug, PartialEq)]
pub struct Unverifiable {
    pub ticks: RangeInclusive<Tick>,
    pub rules: u32,
    /// Of the truetick that wrote them, and can verify them.
    pub version: String,
}

#[derive(Default)]
pub struct Replayed {
    /// How many ticks of the window were run and agreed.
    pub verified: u64,
    pub unverifiable: Vec<Unverifiable>,
    /// At the window's last tick. `None` when that is unverifiable, or reserved and never reached.
    pub world: Option<World>,
}

impl Replayed {
    fn skip(&mut self, row: &TickRow) {
        let TickRow { tick, rules, ref version, .. } = *row;
        match self.unverifiable.last_mut() {
            Some(run)
                if (run.ticks.end().after(1), run.rules) == (tick, rules)
                    && run.version == *version =>
            {
                run.ticks = *run.ticks.start()..=tick
            }
            _ => self.unverifiable.push(Unverifiable {
                ticks: tick..=tick,
                rules,
                version: version.to_string(),
            }),
        }
    }
}

/// Stops at the first tick that differs. The window must lie within the zone's kept and reserved
/// ticks. Reserved ones are run as far as they are quiet, and have no hash to verify.
pub fn replay(
    store: &mut dyn Store,
    zone: ZoneNumber,
    window: RangeInclusive<Tick>,
    mut visit: impl FnMut(&[Input], &Outcome),
) -> Result<Replayed> {
    replay_watching(store, zone, window, &mut |_, inputs, outcome| visit(inputs, outcome))
}

type OnTick<'a> = dyn FnMut(&World, &[Input], &Outcome) + 'a;

/// A [`replay`] that also shows the world after each tick.
pub fn replay_watching(
    store: &mut dyn Store,
    zone: ZoneNumber,
    window: RangeInclusive<Tick>,
    visit: &mut OnTick<'_>,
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

    let (end, last) = (*window.end(), store.last_tick(zone)?);
    let ends_reserved = end > last && end <= reserved_through(store, zone, last)?;
    let written = first.tick.after(1)..=if ends_reserved { last } else { end };
    each_tick(store, zone, written, |store, row| {
        let follows = |world: &World| row.rules == RULES_VERSION && world.head().chain == row.chain;
        if !replayed.world.as_ref().is_some_and(follows) {
            let origin =
                usable(Tick(row.tick.0 - 1), row.chain).filter(|_| row.rules == RULES_VERSION);
            replayed.world = origin.map(|info| restore(store, info, secret)).transpose()?;
        }
        let Some(world) = &mut replayed.world else {
            if window.contains(&row.tick) {
                replayed.skip(row);
            }
            return Ok(());
        };
        let (inputs, outcome) = run_again(store, world, row)?;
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
    if ends_reserved {
        if let Some(world) = &mut replayed.world {
            run_reserved(world, secret, end.since(last), |world, outcome| {
                if window.contains(&outcome.tick) {
                    visit(world, &[], outcome);
                }
            })?;
        }
        replayed.world.take_if(|world| world.tick() != end);
    }
    Ok(replayed)
}
