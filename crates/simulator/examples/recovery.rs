//! Ages the starter world by a day in a temporary data folder, and times its recovery.

use std::error::Error;
use std::time::Instant;
use truetick_sim::*;
use truetick_store::*;
use truetick_zone::{HASHES_KEPT, History};

const CHECKPOINT_TICKS: u64 = 300;
/// It ends one tick short of a checkpoint, which makes the longest tail.
const TICKS: u64 = 24 * 3600 * 10 + CHECKPOINT_TICKS - 1;
const PLAYERS: u8 = 10;

fn main() -> std::result::Result<(), Box<dyn Error>> {
    let (folder, secret) = (tempfile::tempdir()?, Secret::from_seed(1));
    let content = truetick_content::load_starter()?.content;
    let location = Location::Folder(folder.path().into());
    let mut store = Database::open(&location, secret, Sharing::Alone)?;
    let (mut world, _) = start(&mut store, &content, 0)?;
    let guest = |number| Admission::NewGuest { token_hash: [number; 32], name: "Walker".into() };
    let players = store.admit(&(0..PLAYERS).map(guest).collect::<Vec<_>>(), 0, 1)?;
    let players: Vec<_> = players.into_iter().flatten().map(|it| it.player).collect();
    let mut commits = Vec::new();
    for tick in 1..=TICKS {
        let (head, inputs) = (world.head().clone(), inputs(tick, &players));
        commits.push(encode_tick(&head, FIRST_EPOCH, &inputs, &world.step(&inputs)));
        if tick % CHECKPOINT_TICKS == 0 {
            store.commit(&std::mem::take(&mut commits))?;
            store.save_checkpoint(&encode_checkpoint(
                &world.save(),
                FIRST_EPOCH,
                &content,
                tick / 10,
            )?)?;
            store.tidy()?;
        }
    }
    store.commit(&commits)?;
    drop(store);

    let began = Instant::now();
    let mut store = Database::open(&location, secret, Sharing::Alone)?;
    let (recovered, route) = start(&mut store, &content, TICKS / 10)?;
    let mut history = History::default();
    each_headline(&mut store, &recovered, HASHES_KEPT, |tick, hash, news| {
        history.push(tick, hash, news)
    })?;
    let (took, megabytes) =
        (began.elapsed(), folder.path().join(DATABASE_FILE).metadata()?.len() >> 20);
    assert_eq!(recovered.head(), world.head());
    println!("Recovered tick {TICKS} of {megabytes} MB in {took:.0?}: {route:?}");
    Ok(())
}

/// Everyone joins in the first tick, and then they take turns to walk somewhere new.
fn inputs(tick: u64, players: &[EntityId]) -> Vec<Input> {
    if tick == 1 {
        return players.iter().map(|&id| Input::Create { id, name: "Walker".into() }).collect();
    }
    let anywhere = |axis| 8_000 + (Hasher::default().hash(axis, &tick) % 10_000) as i32;
    let action = Action::Move { target: Pos { x: anywhere(0), y: anywhere(1) }, direction: None };
    let actor = players[tick as usize % players.len()];
    vec![Input::Intent(Intent { actor, action, from: None, zone: None, receipt: None })]
}
