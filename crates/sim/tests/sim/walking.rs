//! The server walks everyone, at its own speed.

use crate::harness::{Game, build_wall, load};
use crate::wishes::*;
use serde::Deserialize;
use truetick_sim::content::Walls;
use truetick_sim::*;

#[derive(Deserialize)]
struct Vectors {
    rows: Vec<String>,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Case {
    name: String,
    from: Pos,
    target: Pos,
    speed_per_tick: u32,
    path: Vec<Pos>,
}

#[test]
fn strides_agree_with_the_protocols_vectors() {
    let json = include_str!("../../../protocol/vectors/walk.json");
    let Vectors { rows, cases } = serde_json::from_str(json).unwrap();
    let mut walls = Walls::open(rows[0].len() as u32, rows.len() as u32);
    for (y, row) in (0..).zip(&rows) {
        row.match_indices('#').for_each(|(x, _)| walls.block(Cell { x: x as i32, y }));
    }
    assert_eq!(cases.len(), 25);
    for Case { name, mut from, target, speed_per_tick, path } in cases {
        for expected in path {
            from = stride(&walls, from, Order { target, speed: Distance(speed_per_tick) });
            assert_eq!(from, expected, "{name}");
        }
    }
}

#[test]
fn one_move_walks_all_the_way_and_then_costs_nothing() {
    let mut game = Game::new(&[]);
    let ada = game.join();
    game.act(ada, go(at(10, 5))).unwrap();
    assert_eq!(game.position(ada), Pos { x: 1050, y: 1000 });
    assert_eq!(game.world.entity(ada).unwrap().body.direction, 270);
    assert_eq!(game.wait_until(|game| game.position(ada) == at(10, 5)), 9);
    assert!(game.step(&[]).changes.is_empty());
}

#[test]
fn rounded_steps_along_a_line_do_not_make_the_facing_flicker() {
    // A step at ten ticks a second, and one at sixty.
    for (hundredths, most_degrees_off) in [(50, 4), (8, 12)] {
        for degrees in (1..360).step_by(23) {
            let mut game = Game::new(&[]);
            let ada = game.join();
            let start = game.position(ada);
            let mut facings = Vec::new();
            for step in 1..=12 {
                game.act(ada, go(start.ahead(degrees, Distance(hundredths * step)))).unwrap();
                facings.push(game.world.entity(ada).unwrap().body.direction);
            }
            facings.dedup();
            let off = facings[0].abs_diff(degrees);
            assert!(
                facings.len() == 1 && off.min(360 - off) <= most_degrees_off,
                "{degrees}: {facings:?}"
            );
        }
    }
}

#[test]
fn a_far_target_is_faced_to_the_degree() {
    let mut game = Game::new(&[]);
    let ada = game.join();
    for degrees in [10, 11, 12] {
        game.act(ada, go(game.position(ada).ahead(degrees, Distance::units(9)))).unwrap();
        assert_eq!(game.world.entity(ada).unwrap().body.direction, degrees);
    }
}

#[test]
fn a_new_move_replaces_the_order_and_may_set_the_direction() {
    let mut game = Game::new(&[]);
    let ada = game.join();
    game.act(ada, go(at(30, 10))).unwrap();
    game.act(ada, Action::Move { target: at(0, 10), direction: Some(45) }).unwrap();
    let body = game.world.entity(ada).unwrap().body;
    assert_eq!((body.position, body.direction), (at(10, 10), 45));
}

#[test]
fn ten_or_sixty_moves_a_second_cover_the_same_distance() {
    let mut game = Game::new(&[]);
    let (calm, eager) = (game.join(), game.join());
    for _ in 0..20 {
        game.race(&[calm, eager, eager, eager, eager, eager, eager], go(at(100, 10)));
    }
    assert_eq!([game.position(calm), game.position(eager)], [at(20, 10); 2]);
}

#[test]
fn no_direction_is_faster_than_straight() {
    let (walls, from) = (Walls::open(64, 64), at(32, 32));
    for (x, y) in (0..64).flat_map(|x| [(x, 0), (x, 63), (0, x), (63, x)]) {
        let to = stride(&walls, from, Order { target: at(x, y), speed: Distance(50) });
        assert!((48 * 48..=50 * 50).contains(&from.distance_squared(to)), "toward {x}, {y}");
    }
}

#[test]
fn a_wall_stops_a_walker() {
    let mut content = load(&[], "");
    build_wall(&mut content, 13, 0..64);
    let mut game = Game::of(content);
    let ada = game.join();
    game.act(ada, go(at(20, 10))).unwrap();
    game.wait(30);
    assert_eq!(game.position(ada), Pos { x: 1299, y: 1050 });
    assert!(!game.world.entity(ada).unwrap().body.walking);
}

#[test]
fn extreme_targets_are_refused_and_the_last_hundredth_is_not() {
    let mut game = Game::new(&[]);
    let ada = game.join();
    for (x, y) in [(-1, 0), (12_800, 0), (0, 6400), (i32::MAX, i32::MAX), (i32::MIN, 5)] {
        assert_eq!(game.act(ada, go(Pos { x, y })), Err(Refusal::OutOfBounds));
        for skill in ["blast", "bolt"] {
            assert!(game.act(ada, cast(skill, Aim::Position(Pos { x, y }))).is_err());
        }
    }
    assert_eq!(game.act(ada, go(Pos { x: 12_799, y: 6399 })), Ok(()));
}

#[test]
fn a_client_may_be_two_seconds_and_a_unit_from_the_truth() {
    let mut game = Game::new(&[]);
    let ada = game.join();
    let claim = |x| Intent { from: Some(Pos { x, y: 1050 }), ..intent(ada, go(at(10, 10))) };
    assert_eq!(game.submit(claim(2150)), Ok(()));
    assert_eq!(game.submit(claim(2151)), Err(Refusal::ImplausiblePosition));
    assert_eq!(game.submit(claim(i32::MIN)), Err(Refusal::ImplausiblePosition));
}

#[test]
fn buffs_and_debuffs_change_a_walk_under_way() {
    let mut game = Game::new(&[]);
    let (ada, bob) = (game.join(), game.join());
    game.act(ada, go(at(120, 10))).unwrap();
    let mut strides = Vec::new();
    let mut measure = |game: &mut Game| {
        let before = game.position(ada).x;
        game.wait(1);
        strides.push(game.position(ada).x - before);
    };
    game.act(bob, cast_on("frost", ada)).unwrap();
    measure(&mut game);
    game.act(ada, cast("sprint", Aim::Nowhere)).unwrap();
    measure(&mut game);
    for _ in 0..2 {
        game.wait(20);
        measure(&mut game);
    }
    assert_eq!(strides, [25, 75, 100, 50]);
}
