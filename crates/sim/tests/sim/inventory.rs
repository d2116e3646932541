//! Equipping, moving and using what is in the bag.

use crate::harness::Game;
use crate::wishes::*;
use truetick_sim::*;

fn unequip(item: &str, slot: Option<i64>) -> Action {
    handle(item, Handling::Unequip { slot })
}

#[test]
fn equipping_swaps_even_in_a_full_bag_and_keeps_ids() {
    let mut game = Game::new(&[]);
    let ada = game.join();
    game.give(ada, &[("sword", 1), ("axe", 1)]);
    let sword = game.player(ada).bag[&1].id;
    game.act(ada, handle(&sword.to_string(), Handling::Equip)).unwrap();
    assert_eq!(game.bag(ada), [(0, "potion", 3), (2, "axe", 1)]);
    game.fill_bag(ada);
    game.act(ada, handle("axe", Handling::Equip)).unwrap();
    assert_eq!((game.player(ada).bag[&2].id, game.fighter(ada).stats.power), (sword, 20));
    assert_eq!(game.act(ada, unequip("axe", None)), Err(Refusal::BagFull));
}

#[test]
fn unequipping_takes_the_wished_slot_if_it_is_free() {
    let mut game = Game::new(&[]);
    let ada = game.join();
    game.give(ada, &[("plate", 1)]);
    for (wish, slot) in [(Some(3), 3), (Some(0), 1), (None, 1)] {
        game.act(ada, handle("plate", Handling::Equip)).unwrap();
        game.edit(ada, |player| player.fighter.health = 150);
        game.act(ada, unequip("plate", wish)).unwrap();
        assert_eq!(game.bag(ada), [(0, "potion", 3), (slot, "plate", 1)]);
        assert_eq!((game.health(ada), game.fighter(ada).stats.armour), (100, 0));
    }
    assert_eq!(game.act(ada, unequip("plate", None)), Err(Refusal::UnknownItem));
}

#[test]
fn moving_merges_what_fits_and_otherwise_swaps() {
    let mut game = Game::new(&[]);
    let ada = game.join();
    game.give(ada, &[("potion", 4), ("wood", 1)]);
    let mut shift = |item, slot, expected: &[(u16, &str, u32)]| {
        game.act(ada, handle(item, Handling::Move { slot })).unwrap();
        assert_eq!(game.bag(ada), expected);
    };
    shift("potion", 0, &[(0, "potion", 3), (1, "potion", 4), (2, "wood", 1)]);
    shift("potion", 1, &[(0, "potion", 2), (1, "potion", 5), (2, "wood", 1)]);
    shift("wood", 0, &[(0, "wood", 1), (1, "potion", 5), (2, "potion", 2)]);
    shift("wood", 3, &[(1, "potion", 5), (2, "potion", 2), (3, "wood", 1)]);
    for slot in [-1, 4, 65_536, i64::MAX, i64::MIN] {
        assert_eq!(
            game.act(ada, handle("wood", Handling::Move { slot })),
            Err(Refusal::InvalidSlot)
        );
    }
}

#[test]
fn a_potion_restores_is_used_up_and_cools_down() {
    let mut game = Game::new(&[]);
    let ada = game.join();
    game.edit(ada, |player| (player.fighter.health, player.fighter.mana) = (50, 45));
    game.act(ada, handle("potion", Handling::Use)).unwrap();
    assert_eq!((game.health(ada), game.fighter(ada).mana), (80, 50));
    let again = game.act(ada, handle("potion", Handling::Use));
    assert_eq!(again, Err(Refusal::OnCooldown { remaining_ticks: 19 }));
    assert_eq!(game.bag(ada), [(0, "potion", 2)]);
}

#[test]
fn the_last_of_a_stack_can_be_used_once_and_may_have_an_effect() {
    let mut game = Game::new(&[]);
    let ada = game.join();
    game.give(ada, &[("tonic", 1)]);
    game.edit(ada, |player| player.fighter.health = 50);
    assert_eq!(
        game.race(&[ada; 2], handle("tonic", Handling::Use)),
        [None, Some(Refusal::UnknownItem)]
    );
    game.wait(40);
    assert_eq!((game.health(ada), game.bag(ada).len()), (50 + 2 * 7, 1));
}

#[test]
fn another_players_stack_is_unknown() {
    let mut game = Game::new(&[]);
    let (ada, bob) = (game.join(), game.join());
    let bobs = game.player(bob).bag[&0].id.to_string();
    assert_eq!(game.act(ada, drop_some(&bobs, 1)), Err(Refusal::UnknownItem));
}
