//! A view follows snapshots, and notices when it cannot.

use crate::harness::{MAP, delta, full, hash_of, player};
use serde_json::{Value, json};
use std::sync::Arc;
use truetick_client::protocol::{Hash, Hundredths};
use truetick_client::{Folded, Mismatch, View, Walls};

fn fold(view: &mut View, snapshot: Value) -> Result<Folded, Mismatch> {
    view.fold(&serde_json::from_value(snapshot).unwrap())
}

fn view_of(players: &[Value]) -> View {
    let mut view = View::new();
    assert!(fold(&mut view, full(10, players)).unwrap().verified);
    view
}

fn xs(view: &View) -> Vec<i32> {
    view.entities().map(|entity| entity.position.x.0).collect()
}

#[test]
fn a_delta_adds_changes_deletes_and_removes() {
    let mut hasted = player(1, 0.5);
    hasted["effects"] = json!(["haste"]);
    let mut view = view_of(&[hasted, player(2, 1.0)]);
    let change = json!({ "position": { "x": 0.75, "y": 0.5 }, "effects": null });
    let players = json!({ "player-1": change, "player-3": player(3, 3.0) });
    let mut next = delta(11, json!({ "players": players, "removed": ["player-2"] }));
    next["viewHash"] = hash_of(&[player(1, 0.75), player(3, 3.0)], true);
    assert!(fold(&mut view, next).unwrap().verified);
    assert_eq!((xs(&view), view.tick(), view.zone_id()), (vec![75, 300], 11, "vale"));

    assert!(!fold(&mut view, delta(12, json!({ "self": { "gold": 5 } }))).unwrap().verified);
    assert_eq!(view.own().gold, 5);
}

#[test]
fn an_entity_that_leaves_and_enters_in_one_tick_is_there_once() {
    let mut view = view_of(&[player(1, 0.5)]);
    let changes = json!({ "players": { "player-1": player(1, 3.0) }, "removed": ["player-1"] });
    fold(&mut view, delta(11, changes)).unwrap();
    assert_eq!(xs(&view), [300]);
}

#[test]
fn each_way_of_going_wrong_is_an_error_until_the_next_full_snapshot() {
    let with = |key: &str| {
        let mut next = delta(11, json!({}));
        next[key] = json!(Hash(99));
        next
    };
    let cases = [
        (delta(12, json!({})), "tick 12 does not follow the view's tick 10"),
        (with("previousStateHash"), "tick 11 does not follow"),
        (with("viewHash"), "the server's is 0x0000000000000063"),
        (delta(11, json!({ "npcs": { "npc-4": { "health": 1 } } })), "names npc-4"),
        (delta(11, json!({ "removed": ["loot-5"] })), "names loot-5"),
    ];
    for (bad, words) in cases {
        let mut view = view_of(&[player(1, 0.5)]);
        let mismatch = fold(&mut view, bad).unwrap_err();
        assert!(mismatch.to_string().contains(words), "{mismatch}");
        let next = delta(view.tick() + 1, json!({}));
        assert_eq!(fold(&mut view, next), Err(Mismatch::NeedsFullSnapshot));
        fold(&mut view, full(40, &[player(2, 1.0)])).unwrap();
        assert_eq!((view.is_synced(), xs(&view)), (true, vec![100]));
    }
}

#[test]
fn a_relay_view_walks_everyone_but_those_just_placed_and_reports_drift() {
    let order = json!({ "target": { "x": 3.5, "y": 0.5 }, "speed": 5 });
    let mut view = View::relay(Arc::new(Walls::from_map_json(MAP.as_bytes()).unwrap()));
    fold(&mut view, full(10, &[player(1, 1.0)])).unwrap();

    let mut newcomer = player(2, 0.1);
    newcomer["order"] = order.clone();
    let players = json!({ "player-1": { "order": order }, "player-2": newcomer });
    let mut next = delta(11, json!({ "players": players }));
    next["viewHash"] = hash_of(&[player(1, 0.0), player(2, 0.0)], false);
    assert_eq!(fold(&mut view, next).unwrap().drift, None);
    assert_eq!(xs(&view), [150, 10]);

    fold(&mut view, delta(12, json!({}))).unwrap();
    assert_eq!(xs(&view), [199, 60], "the first stops at the wall");

    let mut next = delta(13, json!({}));
    next["payload"]["positions"] = json!({ "player-1": [1.99, 0.5], "player-2": [1.03, 0.5] });
    next["viewHash"] = hash_of(&[player(1, 1.99), player(2, 1.03)], true);
    assert_eq!(fold(&mut view, next).unwrap().drift, Some(Hundredths(7)));
    assert_eq!(xs(&view), [199, 103]);
}
