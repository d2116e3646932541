//! Give, take and teleport are journaled inputs.

use super::*;
use crate::storage::stored::{audit, succeeds};

fn goods(player: &BareClient, item: &str, quantity: u64) -> Value {
    json!({ "playerId": id(player), "itemId": item, "quantity": quantity })
}

fn gems(client: &BareClient) -> u64 {
    let stacks = client.own["inventory"].as_array().unwrap().iter();
    stacks.map(|stack| stack["quantity"].as_u64().unwrap()).sum()
}

#[test]
fn commands_reach_a_character_online_or_not_and_history_stays_sound() {
    let (mut server, mut ada) = border_with("Ada");
    let given = order(&server, "give", goods(&ada, "gem", 7));
    let shown_in = ada.until(|it, message| (gems(it) == 27).then(|| message["tickId"].clone()));
    assert_eq!(given, json!({ "zoneId": "east", "tickId": shown_in }));
    order(&server, "take", goods(&ada, "gold", 400));
    let place = json!({ "x": 2.25, "y": 9.5 });
    order(&server, "teleport", json!({ "playerId": id(&ada), "position": place }));
    ada.until(|it, _| (it.me()["position"] == place && it.own["gold"] == 600).then_some(()));

    order(&server, "kick", json!({ "playerId": id(&ada) }));
    wait_until_offline(&server, &id(&ada));
    order(
        &server,
        "teleport",
        json!({ "playerId": id(&ada), "zoneId": "west", "position": place }),
    );
    assert_eq!(order(&server, "take", goods(&ada, "gem", 25))["zoneId"], "west");
    // What was answered is committed.
    server.restart();
    let mut again = come_back(&server, &ada);
    wait_for_zone(&mut again, "west");
    assert_eq!((gems(&again), &again.me()["position"]), (2, &place));

    let totals = &audit(&server)["totals"];
    assert_eq!(totals["gem"], json!({ "created": 27, "destroyed": 25, "held": 2 }));
    assert_eq!(totals["gold"], json!({ "created": 1000, "destroyed": 400, "held": 600 }));
    succeeds(&server, &["replay"]);
}

#[test]
fn what_the_rules_refuse_changes_nothing() {
    let (server, ada) = border_with("Ada");
    let far = json!({ "playerId": id(&ada), "position": { "x": 1e308, "y": -1e308 } });
    let nowhere = json!({ "playerId": id(&ada), "zoneId": "north" });
    for (action, body, code, words) in [
        ("give", goods(&ada, "sword", 1), "unknown_item", "no item \"sword\" (gold is \"gold\")"),
        ("give", goods(&ada, "gem", u64::MAX), "bag_full", "bag full"),
        ("give", goods(&ada, "gold", u64::MAX), "purse_full", "purse full"),
        ("take", goods(&ada, "gem", 21), "not_enough_items", "nothing was changed"),
        ("take", goods(&ada, "gold", u64::MAX), "not_enough_gold", "not enough gold"),
        ("teleport", far, "out_of_bounds", "out of bounds"),
        ("teleport", nowhere, "unknown_zone", "no zone \"north\""),
    ] {
        assert_refused(attempt(&server, action, body), 409, code, words);
    }
    assert_eq!(
        audit(&server)["totals"]["gem"],
        json!({ "created": 20, "destroyed": 0, "held": 20 })
    );
    succeeds(&server, &["replay"]);
}
