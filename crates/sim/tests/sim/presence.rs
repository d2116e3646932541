//! Coming, lingering and going.

use crate::harness::{Game, build_wall, load};
use crate::wishes::*;
use truetick_sim::*;

#[test]
fn a_new_character_gets_its_kit_once() {
    let mut game = Game::new(&[]);
    let ada = game.join();
    game.step(&[Input::Create { id: ada, name: "Twin".into() }]);
    let joined = Event::Joined { player: ada, name: "Ada".into(), position: at(10, 10) };
    assert_eq!(game.take_events(), [joined]);
    assert_eq!((game.player(ada).gold, game.bag(ada)), (100, vec![(0, "potion", 3)]));
}

#[test]
fn a_disconnected_character_stops_lingers_and_comes_back_where_it_was() {
    let mut game = Game::new(&[]);
    let ada = game.join();
    game.act(ada, go(at(30, 10))).unwrap();
    let before = game.player(ada).clone();
    assert_eq!(game.log_out(ada), 20);
    assert_eq!(game.take_events().last(), Some(&Event::Left { player: ada }));
    assert_eq!(game.offline[&ada].last_seen, Some(Tick(4)));

    let arrival = Input::Arrive(Box::new(game.offline[&ada].clone()));
    assert_eq!(game.step(&[arrival.clone(), arrival]).ledger.arrivals, [ada]);
    assert_eq!((game.position(ada), game.player(ada)), (Pos { x: 1100, y: 1050 }, &before));
}

#[test]
fn a_reconnect_keeps_the_character_in_the_world() {
    let mut game = Game::new(&[]);
    let ada = game.join();
    game.step(&[Input::Disconnect(ada), Input::Reconnect(ada)]);
    game.step(&[Input::Disconnect(ada)]);
    game.wait(19);
    game.step(&[Input::Reconnect(ada)]);
    game.wait(100);
    assert_eq!((game.player(ada).away_since, game.take_events().len()), (None, 1));
}

#[test]
fn a_fight_keeps_a_character_until_it_is_over_but_not_for_ever() {
    let mut game = Game::new(&[]);
    let (ada, bob, eve) = (game.join(), game.join(), game.join());
    game.act(ada, attack(bob)).unwrap();
    assert_eq!(game.log_out(bob), 79);

    game.step(&[Input::Disconnect(eve)]);
    let left_at = game.world.tick().after(300);
    while game.world.entity(eve).is_some() {
        let _ = game.act(ada, cast_on("frost", eve));
        assert!(game.world.tick() <= left_at);
    }
    assert_eq!(game.world.tick(), left_at);
}

#[test]
fn cooldowns_and_effects_stand_still_while_offline() {
    let mut game = Game::new(&[]);
    let ada = game.join();
    game.act(ada, cast("sprint", Aim::Nowhere)).unwrap();
    game.log_out(ada);
    game.wait(500);
    game.log_in(ada);
    assert_eq!(game.fighter(ada).stats.speed, Distance(100));
    // It spent 21 ticks in the world after the cast.
    assert_eq!(game.wait_until(|game| game.fighter(ada).effects.is_empty()), 40 - 21);
    let again = game.act(ada, cast("sprint", Aim::Nowhere));
    assert_eq!(again, Err(Refusal::OnCooldown { remaining_ticks: 100 - 41 }));
}

#[test]
fn logging_out_is_no_way_around_death() {
    let mut game = Game::new(&[]);
    let (ada, bob) = (game.join(), game.join());
    game.edit(bob, |player| player.fighter.health = 1);
    game.act(ada, attack(bob)).unwrap();
    game.log_out(bob);
    game.wait(100);
    game.log_in(bob);
    assert_eq!(game.wait_until(|game| game.health(bob) == 100), 50 - 21);
}

#[test]
fn a_character_whose_place_was_walled_in_meanwhile_arrives_at_the_start() {
    let mut game = Game::new(&[]);
    let ada = game.join_at(30, 10);
    game.log_out(ada);
    let mut content = load(&[], "");
    build_wall(&mut content, 30, 0..64);
    game.patch(content);
    game.log_in(ada);
    assert_eq!(game.position(ada), at(10, 10));
}
