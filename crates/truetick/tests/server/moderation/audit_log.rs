//! No action happens unlogged.

use super::*;
use crate::storage::stored::{audit, tamper};

fn column(log: &Value, field: &str) -> Value {
    log["entries"].as_array().unwrap().iter().map(|entry| entry[field].clone()).collect()
}

fn every_action(player: &str) -> Vec<(&'static str, Value)> {
    let named = json!({ "playerId": player });
    let goods = json!({ "playerId": player, "itemId": "gem", "quantity": 3 });
    let mut actions = vec![("give", goods.clone()), ("take", goods), ("reload", json!({}))];
    actions.push(("announce", json!({ "message": "hello" })));
    actions.extend(
        ["teleport", "mute", "unmute", "kick", "ban", "unban"].map(|it| (it, named.clone())),
    );
    actions
}

#[test]
fn every_action_is_logged_with_its_outcome_and_outlasts_a_crash() {
    let (mut server, ada) = border_with("Ada");
    let actions = every_action(&id(&ada));
    actions.iter().for_each(|(action, body)| drop(order(&server, action, body.clone())));
    let body = json!({
        "playerId": id(&ada), "itemId": "gem", "quantity": 99, "reason": "it's '; --", "moderator": "Mo",
    });
    assert_eq!(attempt(&server, "take", body).status, 409);
    server.restart();

    let log = read(&server, "log?before=11");
    assert_eq!(column(&log, "action"), actions.iter().rev().map(|it| it.0).collect::<Value>());
    assert_eq!(column(&log, "outcome"), json!(vec!["done"; 10]));
    assert_eq!(log["entries"][9]["answer"]["zoneId"], "east");
    let mut newest = read(&server, "log?limit=1")["entries"].take();
    assert!(newest[0]["atMs"].take().as_u64() >= log["entries"][0]["atMs"].as_u64());
    let expected = json!([{
        "number": 11, "atMs": null, "action": "take", "playerId": id(&ada), "name": "Ada",
        "details": { "itemId": "gem", "quantity": 99 }, "reason": "it's '; --", "moderator": "Mo",
        "address": "127.0.0.1", "outcome": "refused",
        "answer": { "code": "not_enough_items", "message": "nothing was changed: not enough items" },
    }]);
    assert_eq!(newest, expected);
    let own = read(&server, &format!("log?playerId={}&before=6", id(&ada)));
    assert_eq!(column(&own, "number"), json!([5, 2, 1]));
    assert!(!server.log().contains(TOKEN));
}

#[test]
fn nothing_is_done_while_the_log_cannot_be_written() {
    let (server, mut ada) = border_with("Ada");
    let hash = read(&server, "cluster")["contentHash"].take();
    server.write_world_file("world.toml", BORDER.replace("value = 2", "value = 3"));
    tamper(
        &server,
        "CREATE TRIGGER full BEFORE INSERT ON deeds BEGIN SELECT RAISE(FAIL, 'full'); END",
    );
    for (action, body) in every_action(&id(&ada)) {
        assert_refused(attempt(&server, action, body), 503, "unavailable", "nothing was done");
    }
    assert!(!is_muted(&mut ada));
    assert!(ada.messages.iter().all(|it| it["payload"]["eventType"] != "announcement"));
    assert_eq!(
        audit(&server)["totals"]["gem"],
        json!({ "created": 20, "destroyed": 0, "held": 20 })
    );
    assert_eq!(read(&server, "cluster")["contentHash"], hash);
}

#[test]
fn an_action_whose_end_was_not_stored_has_an_unknown_outcome() {
    let (server, mut ada) = border_with("Ada");
    tamper(
        &server,
        "CREATE TRIGGER full BEFORE UPDATE ON deeds BEGIN SELECT RAISE(FAIL, 'full'); END",
    );
    order(&server, "mute", json!({ "playerId": id(&ada) }));
    assert!(is_muted(&mut ada));
    assert_eq!(column(&read(&server, "log"), "outcome"), json!(["unknown"]));
}
