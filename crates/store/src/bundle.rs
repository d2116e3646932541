//! A data folder that holds just enough to run into a zone's panic again.

use crate::contract::{Checkpoint, Commit, FIRST_EPOCH, Store, ZoneNumber};
use crate::database::{Database, params};
use crate::error::{Error, Result};
use crate::format::encode_unfinished_tick;
use crate::replay::each_row;
use std::path::Path;
use truetick_sim::{Input, Tick};

/// `inputs` are those of the ticks that follow `after`, which is committed. The last panicked.
pub fn write_bundle(
    store: &mut impl Store,
    zone: ZoneNumber,
    after: Tick,
    inputs: &[Vec<Input>],
    folder: &Path,
) -> Result<()> {
    let missing = || Error::Damaged(format!("zone {zone} has no checkpoint by tick {after}"));
    let row = store.zones()?.into_iter().find(|row| row.number == zone).ok_or_else(missing)?;
    let last_sound = Tick(after.0 + inputs.len().saturating_sub(1) as u64);
    let newest = store.checkpoints(zone)?.into_iter().rfind(|(info, _)| info.tick <= last_sound);
    let (info, _) = newest.ok_or_else(missing)?;
    let state = store.checkpoint_state(info)?.ok_or_else(missing)?;
    let content = store.checkpoint_content(info)?.ok_or_else(missing)?.into();

    let (epoch, secret, mut rows) = (FIRST_EPOCH, store.secret()?, Vec::new());
    each_row(store, zone, info.tick.after(1)..=after, |_, row| {
        rows.push(row);
        Ok(())
    })?;
    let unfinished = (after.0 + 1..).map(Tick).zip(inputs).filter(|(tick, _)| *tick > info.tick);
    rows.extend(unfinished.map(|(tick, inputs)| encode_unfinished_tick(tick, info.chain, inputs)));
    let commit = |row| Commit { zone, epoch, row, arrivals: Vec::new(), departures: Vec::new() };

    Database::create_folder(folder, |db| {
        db.run("INSERT INTO world VALUES ($1)", params![&secret.0])?;
        db.run(
            "INSERT INTO zones VALUES ($1, $2, NULL, $3)",
            params![zone, row.id.as_str(), epoch],
        )?;
        db.save_checkpoint(&Checkpoint { info, epoch, state, content })?;
        db.commit(&rows.into_iter().map(commit).collect::<Vec<_>>())
    })
}
