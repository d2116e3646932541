//! Who is shown what.

use crate::harness::*;
use serde_json::{Value, json};
use truetick_protocol::SyncMode;

#[test]
fn an_idle_player_enters_the_view_with_every_public_field_and_no_other() {
    let (mut rig, [walker, idle]) = Rig::village();
    rig[walker].intend("away", walk(70.5, 30.5));
    rig.ticks(80);
    assert_eq!(rig[walker].view.entities().len(), 1);
    assert_eq!(rig[walker].view.world().chunk_x, 1);
    rig.forget();
    rig[walker].intend("back", walk(60.5, 30.5));
    rig.ticks(20);

    let deltas = rig[walker].frames.iter().map(|it| serde_json::from_slice::<Value>(it).unwrap());
    let patches = deltas.map(|it| it["payload"]["delta"]["players"][&rig[idle].id].clone());
    let patches: Vec<_> = patches.filter(|patch| !patch.is_null()).collect();
    let [patch] = &patches[..] else { panic!("{patches:?}") };
    let expected = json!({
        "id": "player-2", "kind": "player", "name": "Hero 2", "state": "idle",
        "position": { "x": 30.5, "y": 30.5 }, "direction": 90, "level": 1, "equipment": {},
        "health": 100, "maxHealth": 100, "mana": 50, "maxMana": 50,
    });
    assert_eq!(*patch, expected);
}

#[test]
fn the_view_ends_two_units_further_out_than_it_begins() {
    let (mut rig, [walker, idle]) = Rig::village();
    for (x, is_seen) in [(64.5, true), (64.51, false), (62.51, false), (62.5, true)] {
        rig[walker].intend(x, walk(x, 30.5));
        rig.ticks(70);
        assert_eq!(rig[idle].view.entity(&rig[walker].id).is_some(), is_seen, "at {x}");
    }
}

#[test]
fn private_events_and_possessions_reach_only_their_owner() {
    let (mut rig, [ada, bob]) = Rig::village();
    let (elder, tree) = (rig[ada].find("elder"), rig[ada].find("tree"));
    let mut buy = interact(&elder, "trade");
    buy["data"]["buy"] = json!({ "itemId": "potion" });
    let talk = interact(&elder, "talk");
    for (id, intent) in [talk.clone(), interact(&tree, "gather"), talk, buy].into_iter().enumerate()
    {
        rig[ada].intend(id, intent);
        rig.tick();
    }
    for kind in
        "dialogue quest_started item_received quest_progress quest_completed shop".split(' ')
    {
        assert!(!rig[ada].all(kind).is_empty(), "the owner got no {kind}");
    }
    assert_eq!(rig[bob].outline(), ["delta", "action"].repeat(4));
    let overheard = String::from_utf8(rig[bob].frames.concat()).unwrap();
    for secret in ["potion", "wood", "gold", "self", "confirmations", "token"] {
        assert!(!overheard.contains(secret), "{secret} is in {overheard}");
    }
}

#[test]
fn public_events_reach_those_in_view_and_nobody_else() {
    let (mut rig, [ada, near, far]) = Rig::village();
    rig[far].intend("away", walk(70.5, 30.5));
    rig.ticks(80);
    rig.forget();
    rig[ada].intend("hit", attack(&rig[ada].find("dummy"), "slash"));
    rig[ada].chat("héllo <b>");
    let late = rig.enter(4, plain());
    rig[late].wire().has_hung_up = true;
    rig.ticks(25);

    assert_eq!(rig[far].outline(), ["delta"; 27]);
    let payload =
        |kind| rig[near].all(kind).iter().map(|it| it["payload"].clone()).collect::<Value>();
    let said = json!({ "playerId": "player-1", "name": "Hero 1", "channel": "local", "message": "héllo <b>" });
    assert_eq!(payload("chat"), json!([{ "eventType": "chat", "data": said }]));
    assert_eq!(payload("damage")[0]["data"]["damage"], 9);
    assert_eq!(
        payload("player_join"),
        json!([{ "playerId": "player-4", "name": "Hero 4", "position": { "x": 30.5, "y": 30.5 } }])
    );
    assert_eq!(
        payload("player_leave"),
        json!([{ "playerId": "player-4", "reason": "disconnected" }])
    );
}

#[test]
fn a_binary_snapshot_of_a_great_crowd_comes_in_small_parts() {
    let mut rig = Rig::new(
        r#"
        [zones.field]
        generate = { width = 20, height = 20 }
        spawns = [{ creature = "onlooker", count = 7000 }]
        [creatures.onlooker]
        role = "dummy"
        [limits]
        view_limit = 8000"#,
    );
    for version in [Some(1), Some(2)] {
        let ada = rig.enter(1, truetick_zone::Options { version, ..lean(SyncMode::Snapshot) });
        assert_eq!(rig[ada].view.entities().len(), 7001);
        let sizes: Vec<_> = rig[ada].frames.iter().map(Vec::len).collect();
        assert!(sizes.iter().sum::<usize>() > 64 << 10, "{sizes:?}");
        assert!(sizes.iter().all(|&size| size <= 16 << 10), "{sizes:?}");
    }
}

#[test]
fn whoever_has_long_stood_still_sees_a_walker_come_and_go_at_the_right_tick() {
    for (x, y) in [(1.0, 1.0), (40.9, 41.0), (81.9, 20.5), (119.0, 119.0)] {
        let mut rig = Rig::new(&format!(
            "[zones.field]
             generate = {{ width = 120, height = 120 }}
             start = {{ x = {x}, y = {y}, width = 0.01, height = 0.01 }}
             [limits]
             view_radius = 18.4
             [player]
             speed = 30"
        ));
        let [ada, bob] = [1, 2].map(|number| rig.enter(number, plain()));
        let mut was_seen = true;
        for (to_x, to_y) in [(60.0, 119.0), (x, y), (119.0, 30.0), (x, y), (0.0, 60.0), (x, y)] {
            rig[bob].intend("go", walk(to_x, to_y));
            for _ in 0..65 {
                rig.tick();
                let (here, there) = (rig[ada].me().position, rig[bob].me().position);
                let away =
                    (here.x.units() - there.x.units()).hypot(here.y.units() - there.y.units());
                was_seen = away <= if was_seen { 20.4 } else { 18.4 };
                assert_eq!(
                    rig[ada].view.entity("player-2").map(|it| it.position),
                    was_seen.then_some(there)
                );
            }
        }
    }
}
