//! Skills, damage, effects, death and levels.

use crate::harness::{Game, build_wall, load};
use crate::wishes::*;
use std::collections::BTreeSet;
use truetick_sim::*;

#[test]
fn a_skill_costs_mana_hurts_and_cools_down() {
    let mut game = Game::new(&[("dummy", 15, 10)]);
    let (ada, dummy) = (game.join(), game.the("dummy"));
    game.take_events();
    game.act(ada, Action::Attack { target: dummy, skill: Some("bolt".into()) }).unwrap();
    let kind = "fire".into();
    let hit = Event::Damage { source: ada, target: dummy, amount: 20, critical: false, kind };
    assert_eq!(game.take_events(), [hit]);
    assert_eq!((game.health(dummy), game.fighter(ada).mana), (5, 30));

    for remaining_ticks in (1..30).rev() {
        let outcome = game.act(ada, cast_on("bolt", dummy));
        assert_eq!(outcome, Err(Refusal::OnCooldown { remaining_ticks }));
    }
    game.act(ada, cast_on("bolt", dummy)).unwrap();
    game.wait(30);
    assert!(game.fighter(ada).cooldowns.is_empty());
    assert_eq!(game.act(ada, cast_on("bolt", dummy)), Err(Refusal::NotEnoughMana));
}

#[test]
fn many_attacks_in_one_tick_land_once() {
    let mut game = Game::new(&[("dummy", 11, 10)]);
    let ada = game.join();
    game.race(&[ada; 6], attack(game.the("dummy")));
    assert_eq!(game.take_damage(), [10]);
}

#[test]
fn range_is_measured_between_the_hitboxes_edges() {
    let mut game = Game::new(&[("dummy", 15, 10)]);
    let (ada, dummy) = (game.join(), game.the("dummy"));
    let reach = 40 + 150 + 40;
    game.put(ada, Pos { x: 1550 - reach - 1, y: 1050 });
    assert_eq!(game.act(ada, attack(dummy)), Err(Refusal::OutOfRange));
    game.put(ada, Pos { x: 1550 - reach, y: 1050 });
    assert_eq!(game.act(ada, attack(dummy)), Ok(()));
}

#[test]
fn a_single_target_skill_may_be_aimed_at_a_point_of_a_hitbox() {
    let mut game = Game::new(&[("dummy", 15, 10)]);
    let ada = game.join();
    let bolt_at = |x| cast("bolt", Aim::Position(Pos { x, y: 1050 }));
    assert_eq!(game.act(ada, bolt_at(1591)), Err(Refusal::InvalidTarget));
    assert_eq!(game.act(ada, bolt_at(1590)), Ok(()));
    assert_eq!(game.health(game.the("dummy")), 5);
}

#[test]
fn a_blast_hits_every_enemy_that_it_touches_but_not_through_walls() {
    let dummies = [(15, 10), (15, 12), (15, 13), (17, 10)].map(|(x, y)| ("dummy", x, y));
    let mut content = load(&[&dummies[..], &[("elder", 14, 10)]].concat(), "");
    build_wall(&mut content, 16, 0..64);
    let mut game = Game::of(content);
    let (ada, bob) = (game.join_at(13, 10), game.join_at(15, 9));
    // The second dummy's edge just touches the circle.
    game.act(ada, cast("blast", Aim::Position(Pos { x: 1550, y: 1010 }))).unwrap();
    let healths: Vec<_> = game.all("dummy").into_iter().map(|id| game.health(id)).collect();
    assert_eq!(healths, [20, 20, 25, 25]);
    assert_eq!([ada, bob, game.the("elder")].map(|id| game.health(id)), [100, 95, 50]);
    game.wait(10);
    assert_eq!(
        game.act(ada, cast("blast", Aim::Position(at(17, 10)))),
        Err(Refusal::NoLineOfSight)
    );
}

#[test]
fn an_area_without_range_is_around_the_caster_wherever_it_is_aimed() {
    let mut game = Game::new(&[("dummy", 12, 10), ("dummy", 30, 10)]);
    let ada = game.join();
    game.act(ada, cast("whirl", Aim::Position(at(30, 10)))).unwrap();
    assert_eq!(game.all("dummy").iter().map(|&id| game.health(id)).collect::<Vec<_>>(), [20, 25]);
}

#[test]
fn power_adds_and_armour_divides() {
    let mut game = Game::new(&[]);
    let (ada, bob) = (game.join(), game.join());
    game.give(ada, &[("sword", 1)]);
    game.give(bob, &[("plate", 1)]);
    game.act(ada, handle("sword", Handling::Equip)).unwrap();
    game.act(ada, attack(bob)).unwrap();
    game.act(ada, cast_on("bolt", bob)).unwrap();
    game.act(bob, handle("plate", Handling::Equip)).unwrap();
    game.wait(10);
    game.act(ada, attack(bob)).unwrap();
    assert_eq!(game.take_damage(), [10 + 10, 20 + 5, 20 / 2]);
}

/// Two hundred rolls from 1 to 4, of which a quarter count ten times.
fn rolls(seed: u64) -> Vec<u32> {
    let mut content = load(&[("dummy", 11, 10)], "");
    (content.player.stats.crit_percent, content.rules.crit_damage_percent) = (25, 1000);
    let mut game = Game::seeded(content, seed);
    let ada = game.join();
    (0..200).for_each(|_| game.act(ada, cast_on("gamble", game.the("dummy"))).unwrap());
    let damage = game.take_events().into_iter().filter_map(|event| match event {
        Event::Damage { amount, critical, .. } => Some((amount, critical)),
        _ => None,
    });
    damage
        .inspect(|(amount, critical)| assert_eq!(*critical, *amount >= 10))
        .map(|it| it.0)
        .collect()
}

#[test]
fn damage_and_crits_are_rolled_from_the_secret() {
    let first = rolls(1);
    assert_eq!(BTreeSet::from_iter(first.clone()), BTreeSet::from([1, 2, 3, 4, 10, 20, 30, 40]));
    assert!((30..=70).contains(&first.iter().filter(|amount| **amount >= 10).count()));
    assert_eq!(first, rolls(1));
    assert_ne!(first, rolls(2));
}

#[test]
fn a_dummy_neither_dies_nor_fights_back() {
    let mut game = Game::new(&[("dummy", 11, 10)]);
    let (ada, dummy) = (game.join(), game.the("dummy"));
    for health in [15, 5, 25] {
        game.act(ada, attack(dummy)).unwrap();
        game.wait(10);
        assert_eq!(game.health(dummy), health);
    }
    assert_eq!((game.health(ada), game.player(ada).experience), (100, 0));
}

#[test]
fn poison_hurts_each_second_through_armour_and_then_ends() {
    let mut game = Game::new(&[]);
    let (ada, bob) = (game.join(), game.join());
    game.give(bob, &[("plate", 1)]);
    game.act(bob, handle("plate", Handling::Equip)).unwrap();
    game.act(ada, cast_on("venom", bob)).unwrap();
    assert_eq!(game.wait_until(|game| game.fighter(bob).effects.is_empty()), 30);
    game.wait(30);
    assert_eq!(game.take_damage(), [4, 4, 4]);
}

#[test]
fn an_effect_applied_again_is_renewed_and_not_doubled() {
    let mut game = Game::new(&[]);
    let (ada, bob) = (game.join(), game.join());
    game.act(ada, cast_on("frost", bob)).unwrap();
    game.wait(10);
    game.act(ada, cast_on("frost", bob)).unwrap();
    assert_eq!(game.fighter(bob).stats.speed, Distance(25));
    assert_eq!(game.wait_until(|game| game.fighter(bob).stats.speed == Distance(50)), 20);
}

#[test]
fn healing_reaches_allies_and_oneself_up_to_the_maximum() {
    let mut game = Game::new(&[("rat", 11, 10)]);
    let (ada, bob) = (game.join(), game.join());
    game.edit(ada, |player| player.fighter.health = 10);
    game.edit(bob, |player| player.fighter.health = 90);
    assert_eq!(game.act(ada, cast_on("mend", game.the("rat"))), Err(Refusal::InvalidTarget));
    game.take_events();
    game.act(ada, cast_on("mend", bob)).unwrap();
    assert_eq!(game.take_events(), [Event::Heal { source: ada, target: bob, amount: 10 }]);
    game.wait(10);
    game.act(ada, cast("mend", Aim::Nowhere)).unwrap();
    assert_eq!([game.health(ada), game.health(bob)], [35, 100]);
}

#[test]
fn mana_always_returns_and_health_only_outside_a_fight() {
    let mut content = load(&[], "");
    content.rules.regeneration_percent = 3;
    let mut game = Game::of(content);
    let (ada, bob) = (game.join(), game.join());
    game.act(ada, cast_on("bolt", bob)).unwrap();
    game.wait(79);
    assert_eq!((game.fighter(ada).mana, game.health(bob)), (30 + 7 * 2, 80));
    game.wait(1);
    assert_eq!(game.health(bob), 83);
    game.wait(70);
    assert_eq!((game.fighter(ada).mana, game.health(bob)), (50, 100));
    assert_eq!(game.world.entity(bob).unwrap().body.wake_at, None);
}

#[test]
fn players_cannot_fight_into_or_out_of_a_safe_area() {
    let mut game = Game::new(&[("rat", 7, 11)]);
    let (inside, outside) = (game.join_at(5, 10), game.join_at(7, 10));
    assert_eq!(game.act(inside, attack(outside)), Err(Refusal::SafeArea));
    assert_eq!(game.act(outside, attack(inside)), Err(Refusal::SafeArea));
    game.act(outside, cast("whirl", Aim::Nowhere)).unwrap();
    assert_eq!([game.health(inside), game.health(game.the("rat"))], [100, 15]);

    game.put(inside, at(8, 10));
    game.act(outside, cast_on("venom", inside)).unwrap();
    game.put(inside, at(5, 10));
    game.wait(40);
    assert_eq!(game.health(inside), 100, "poison does not follow into safety");
}

#[test]
fn a_world_may_forbid_fights_between_players() {
    let mut content = load(&[], "");
    content.rules.pvp = false;
    let mut game = Game::of(content);
    let (ada, bob) = (game.join(), game.join());
    assert_eq!(game.act(ada, attack(bob)), Err(Refusal::SafeArea));
}

#[test]
fn a_dead_player_lies_still_and_respawns_whole_with_everything() {
    let mut game = Game::new(&[]);
    let (ada, bob) = (game.join_at(30, 10), game.join_at(31, 10));
    game.edit(bob, |player| (player.fighter.health, player.fighter.mana) = (5, 0));
    game.act(bob, cast("sprint", Aim::Nowhere)).unwrap();
    game.act(bob, go(at(31, 30))).unwrap();
    game.act(ada, attack(bob)).unwrap();
    assert!(game.take_events().contains(&Event::Death { victim: bob, killer: ada }));
    assert_eq!((game.news[0].significance, game.news[0].private_to), (800, Some(bob)));
    assert_eq!(game.act(ada, cast_on("mend", bob)), Err(Refusal::InvalidTarget));
    game.wait(48);
    assert_eq!((game.position(bob), game.health(bob)), (at(31, 11), 0));

    let outcome = game.step(&[]);
    assert_eq!(outcome.events, [Event::Respawn { player: bob, position: at(10, 10) }]);
    assert!(outcome.changes.iter().any(|change| change.id == bob && change.teleported));
    let Fighter { health, mana, effects, .. } = game.fighter(bob);
    assert_eq!((*health, *mana, effects.len()), (100, 50, 0));
    assert_eq!((game.player(bob).gold, game.bag(bob)), (100, vec![(0, "potion", 3)]));
}

#[test]
fn experience_is_shared_by_the_damage_that_counted() {
    let mut game = Game::new(&[("rat", 12, 10)]);
    let (ada, bob, rat) = (game.join(), game.join(), game.the("rat"));
    game.act(ada, cast("whirl", Aim::Nowhere)).unwrap();
    game.act(bob, cast_on("bolt", rat)).unwrap();
    assert_eq!([ada, bob].map(|id| game.player(id).experience), [15, 45]);
}

#[test]
fn a_level_raises_stats_restores_and_teaches() {
    let mut game = Game::new(&[("rat", 11, 10), ("dummy", 12, 10)]);
    let (ada, dummy) = (game.join(), game.the("dummy"));
    game.edit(ada, |player| (player.experience, player.fighter.health) = (40, 1));
    assert_eq!(game.act(ada, cast_on("smite", dummy)), Err(Refusal::UnknownSkill));
    game.act(ada, cast_on("bolt", game.the("rat"))).unwrap();
    assert!(game.take_events().contains(&Event::LevelUp { player: ada, level: 2 }));
    assert_eq!((game.health(ada), game.fighter(ada).mana), (110, 50));
    game.act(ada, cast_on("smite", dummy)).unwrap();
    assert_eq!(game.take_damage(), [1001]);
}

#[test]
fn an_effect_pulses_once_for_each_second_whenever_it_lands() {
    for delay in 0..12 {
        let mut game = Game::new(&[]);
        let (ada, bob) = (game.join(), game.join());
        // Haste starts the pulse, so the poison lands at each of its phases.
        game.act(bob, cast("sprint", Aim::Nowhere)).unwrap();
        game.wait(delay);
        game.act(ada, cast_on("venom", bob)).unwrap();
        game.wait(60);
        assert_eq!(game.take_damage(), [4, 4, 4], "after {delay} ticks");
    }
}
