//! Trade between players.

mod endings;
mod invitations;
mod swaps;

use crate::harness::Game;
use crate::wishes::*;
use truetick_sim::*;

/// Each has 100 gold and 3 potions, and their trade is open.
fn table() -> (Game, EntityId, EntityId) {
    seat(Game::new(&[]))
}

fn seat(mut game: Game) -> (Game, EntityId, EntityId) {
    let [ada, bob] = [0; 2].map(|_| game.join());
    game.act(ada, invite(bob)).unwrap();
    game.act(bob, accept(ada)).unwrap();
    (game, ada, bob)
}

fn trade(game: &Game, id: EntityId) -> Option<&Trade> {
    game.player(id).trading.open.as_deref()
}

fn revision(game: &Game, id: EntityId) -> u64 {
    game.player(id).trading.revision
}

fn agree(game: &mut Game, id: EntityId) -> Result<(), Refusal> {
    game.act(id, confirm(revision(game, id)))
}

/// Who was told that a trade ended, and why.
fn endings(game: &mut Game) -> Vec<(EntityId, TradeEnd)> {
    let ending = |event| match event {
        Event::TradeEnded { player, reason, .. } => Some((player, reason)),
        _ => None,
    };
    let mut all: Vec<_> = game.take_events().into_iter().filter_map(ending).collect();
    all.sort_by_key(|(player, _)| *player);
    all
}
