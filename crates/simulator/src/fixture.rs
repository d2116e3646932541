//! Writes a small data folder as a crash would leave it, and what it must be found to hold.

use crate::editions::WORLD;
use crate::report::Checked;
use crate::server::Settings;
use crate::simulation::Simulation;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::Path;
use truetick_sim::{Detail, Family, Good, Player, Saved};
use truetick_store::{
    Database, Location, Retention, Sharing, Store, Whereabouts, decode_character,
};

const SEED: u64 = 1;
const BOTS: usize = 4;
const CHECKPOINT_TICKS: u32 = 150;
const LEAST_TICKS: u64 = 340;

/// Makes `world.toml`, `data/` and `expected.json` in a new folder. It gives the same every time.
pub fn write_fixture(folder: &Path) -> Result<(), Box<dyn Error>> {
    let (Simulation { mut disk, bots, .. }, saved) = play().map_err(|violation| violation.1)?;
    let mut characters = Vec::new();
    for (id, token) in bots.iter().filter_map(|bot| bot.account.as_ref()) {
        let online =
            saved.entities.iter().find(|it| it.0 == *id).and_then(|it| it.1.detail.player());
        let player: Player = match &disk.tables.characters[id] {
            Whereabouts::Offline(bytes) => decode_character(*id, bytes)?.player,
            _ => online.ok_or("a bot never entered the world")?.clone(),
        };
        characters.push(json!({
            "id": id, "token": token, "name": player.name, "online": online.is_some(),
            "experience": player.experience, "holdings": sums(player.holdings()),
        }));
    }
    let lying = saved
        .entities
        .iter()
        .filter(|it| matches!(*it.1.detail, Detail::Loot(_) | Detail::Shop(_)));
    let lying: Value = lying.map(|(id, it)| (id.to_string(), sums(it.detail.holdings()))).collect();
    let expected = json!({
        "tick": saved.head.tick,
        "stateHash": truetick_protocol::Hash(saved.head.hash),
        "characters": characters,
        "pilesAndShops": lying,
    });

    let (scratch, data) = (folder.join("scratch"), folder.join("data"));
    let location = Location::Folder(scratch.clone());
    let mut store = Database::open(&location, disk.secret()?, Sharing::Alone)?;
    disk.copy_to(&mut store)?;
    // A backup is one compact file, with no log beside it.
    Database::back_up(&location, &data)?;
    drop(store);
    fs::remove_dir_all(scratch)?;
    fs::write(folder.join("world.toml"), WORLD)?;
    Ok(fs::write(folder.join("expected.json"), format!("{expected:#}\n"))?)
}

/// Ends with one bot offline, the others online, loot on the ground and a tail in the journal.
fn play() -> Checked<(Simulation, Saved)> {
    let retention = Retention { max_bytes: u64::MAX, max_age_seconds: u64::MAX };
    let settings = Settings { checkpoint_ticks: CHECKPOINT_TICKS, retention, plant: None };
    let mut simulation = Simulation::new(SEED, BOTS, settings);
    let mut server = simulation.start()?;
    loop {
        simulation.round(&mut server)?;
        let saved = server.zone.world().save();
        let tick = saved.head.tick.0;
        if tick == LEAST_TICKS - 60 {
            simulation.bots[0].leave_until(u64::MAX);
            simulation.bots[1..].iter_mut().for_each(|bot| bot.is_steady = true);
        }
        let has_loot = saved.entities.iter().any(|(id, _)| id.family() == Family::Loot);
        if tick >= LEAST_TICKS && tick % u64::from(CHECKPOINT_TICKS) > 20 && has_loot {
            return Ok((simulation, saved));
        }
    }
}

fn sums(holdings: Vec<(Good, u64)>) -> Value {
    let mut sums = BTreeMap::<String, u64>::new();
    holdings.iter().for_each(|(good, count)| *sums.entry(good.to_string()).or_default() += count);
    json!(sums)
}
