//! The client's walking rule is the specification's.

use serde::Deserialize;
use truetick_client::protocol::{Hundredths, Order, Position};
use truetick_client::{Error, Walls};

#[derive(Deserialize)]
struct Vectors {
    map: serde_json::Value,
    rows: Vec<String>,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Case {
    name: String,
    from: [i32; 2],
    target: [i32; 2],
    speed_per_tick: i32,
    path: Vec<[i32; 2]>,
}

fn at([x, y]: [i32; 2]) -> Position {
    Position::from_hundredths(x, y)
}

#[test]
fn walks_agree_with_the_vectors() {
    let json = include_str!("../../../protocol/vectors/walk.json");
    let Vectors { map, rows, cases } = serde_json::from_str(json).unwrap();
    let walls = Walls::from_map_json(map.to_string().as_bytes()).unwrap();
    for (y, row) in (0..).zip(&rows) {
        for (x, cell) in (0..).zip(row.chars()) {
            assert_eq!(walls.blocks(at([x * 100, y * 100 + 99])), cell == '#', "{x}, {y}");
        }
    }
    assert_eq!(cases.len(), 25);
    for Case { name, from, target, speed_per_tick, path } in cases {
        let order = Order { target: at(target), speed: Hundredths(speed_per_tick * 10) };
        let mut position = at(from);
        for expected in path {
            position = walls.walk(position, order);
            assert_eq!(position, at(expected), "{name}");
        }
    }
}

#[test]
fn an_extreme_order_ends_at_the_maps_edge() {
    let walls = Walls::from_bits(2, 2, vec![0]).unwrap();
    let order = Order { target: at([i32::MAX, i32::MIN]), speed: Hundredths(i32::MAX) };
    assert_eq!(walls.walk(at([50, 50]), order), at([199, 0]));
}

#[test]
fn walls_that_do_not_fit_their_map_are_refused() {
    let map = br#"{"width":9,"height":1,"walls":"BA=="}"#;
    assert!(matches!(Walls::from_map_json(&map[..]), Err(Error::Unreadable(_))));
}
