//! The world folder changes under a running world.

use crate::harness::{Game, build_wall, load};
use crate::wishes::*;
use std::sync::Arc;
use truetick_sim::content::Walls;
use truetick_sim::*;

#[test]
fn only_the_difference_in_spawns_comes_or_goes() {
    let mut game = Game::new(&[("rat", 12, 10), ("rat", 12, 10), ("elder", 9, 10)]);
    let (ada, rat) = (game.join(), game.all("rat")[0]);
    game.act(ada, attack(rat)).unwrap();
    game.patch(load(&[("tree", 11, 10), ("rat", 12, 10)], ""));
    assert_eq!((game.all("rat"), game.health(rat)), (vec![rat], 10));
    assert_eq!((game.all("elder").len(), game.all("tree").len()), (0, 1));
}

#[test]
fn new_numbers_apply_at_once_and_running_cooldowns_stay() {
    let mut game = Game::new(&[("dummy", 12, 10)]);
    let (ada, dummy) = (game.join(), game.the("dummy"));
    game.act(ada, attack(dummy)).unwrap();
    let mut content = load(&[("dummy", 12, 10)], "");
    (content.player.stats.max_health, content.player.stats.power) = (40, 3);
    game.patch(content);
    assert_eq!(game.act(ada, attack(dummy)), Err(Refusal::OnCooldown { remaining_ticks: 8 }));
    game.wait(8);
    game.act(ada, attack(dummy)).unwrap();
    assert_eq!((game.take_damage(), game.health(ada)), (vec![10, 13], 40));
}

#[test]
fn what_lost_its_definition_is_inert_and_comes_back_with_it() {
    let mut game = Game::new(&[]);
    let ada = game.join();
    game.give(ada, &[("sword", 1)]);
    game.act(ada, handle("sword", Handling::Equip)).unwrap();
    game.act(ada, cast("sprint", Aim::Nowhere)).unwrap();
    let mut content = load(&[], "");
    content.items.retain(|id, _| id.as_str() == "gold");
    content.effects.clear();
    game.patch(content);
    assert_eq!((game.fighter(ada).stats.power, game.fighter(ada).stats.speed), (0, Distance(50)));
    assert_eq!(game.act(ada, handle("potion", Handling::Use)), Err(Refusal::NotUsable));
    game.wait(50);
    game.patch(load(&[], ""));
    assert_eq!((game.fighter(ada).stats.power, game.bag(ada)), (10, vec![(0, "potion", 3)]));
}

#[test]
fn players_and_loot_are_moved_out_of_new_walls_and_off_lost_ground() {
    let mut game = Game::new(&[]);
    let (ada, bob, eve) = (game.join_at(15, 10), game.join_at(100, 50), game.join_at(17, 10));
    game.act(ada, drop_some("gold", 5)).unwrap();
    let mut content = load(&[], "");
    Arc::make_mut(content.zones.get_mut("z").unwrap()).walls = Walls::open(32, 32);
    build_wall(&mut content, 15, 0..32);
    game.patch(content);
    assert_eq!([ada, bob, game.the("loot")].map(|id| game.position(id)), [at(10, 10); 3]);
    assert_eq!(game.position(eve), at(17, 10));
    game.act(ada, cast("whirl", Aim::Nowhere)).unwrap();
    assert_eq!(game.health(bob), 95, "he is found at his new place");
}

#[test]
fn a_smaller_bag_loses_nothing() {
    let mut game = Game::new(&[]);
    let ada = game.join();
    game.fill_bag(ada);
    let mut content = load(&[], "");
    content.player.bag_slots = 1;
    game.patch(content);
    game.act(ada, drop_some("relic", 1)).unwrap();
    assert_eq!(game.bag(ada), [(0, "potion", 3), (2, "relic", 1), (3, "relic", 1)]);
    assert_eq!(game.act(ada, pick_up(game.the("loot"))), Err(Refusal::BagFull));
}

#[test]
fn a_sold_out_shop_follows_a_patch_that_makes_it_restock() {
    let spawns = [("merchant", 12, 10)];
    let mut content = load(&spawns, "");
    content.shops.get_mut("stall").unwrap().restock_ticks = 0;
    let mut game = Game::of(content);
    let (ada, purchase) = (game.join(), buy(game.the("merchant"), "sword", 1));
    game.act(ada, purchase.clone()).unwrap();
    game.patch(load(&spawns, ""));
    assert_eq!(game.act(ada, purchase.clone()), Err(Refusal::OutOfStock));
    game.wait(40);
    assert_eq!(game.act(ada, purchase), Ok(()));
}

#[test]
fn a_pile_of_what_became_the_currency_is_picked_up_with_sound_books() {
    let mut game = Game::new(&[]);
    let ada = game.join();
    game.give(ada, &[("wood", 6)]);
    game.act(ada, drop_some("wood", 6)).unwrap();
    let mut content = load(&[], "");
    content.rules.currency = "wood".into();
    game.patch(content);
    game.act(ada, pick_up(game.the("loot"))).unwrap();
    assert_eq!(game.player(ada).gold, 106);
}

#[test]
fn a_quest_made_easier_completes() {
    let spawns = [("elder", 9, 10), ("rat", 12, 10)];
    let quest = |count| {
        let objectives = format!("objectives = [{{ kill = 'rat', count = {count} }}]");
        load(&spawns, &format!("[quests.rats]\ngiver = 'elder'\nturn_in = false\n{objectives}"))
    };
    let mut game = Game::of(quest(5));
    let ada = game.join();
    game.act(ada, talk(game.the("elder"))).unwrap();
    game.act(ada, cast_on("bolt", game.the("rat"))).unwrap();
    let completed = Event::QuestCompleted { player: ada, quest: "rats".into() };
    assert_eq!(game.patch(quest(1)).events, [completed]);
}

#[test]
fn a_patch_without_the_zone_changes_nothing() {
    let mut game = Game::new(&[("rat", 12, 10)]);
    let before = game.world.content().clone();
    let mut content = load(&[], "");
    content.zones.clear();
    game.patch(content);
    assert_eq!((game.world.content(), game.all("rat").len()), (&before, 1));
}
