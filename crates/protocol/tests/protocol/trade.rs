//! The action `trade`, and a trade in `self`.

use serde_json::{Value, json};
use truetick_protocol::*;

fn read(data: &Value) -> Result<ClientMessage, Fault> {
    let intent = json!({ "type": "intent", "payload": { "action": "trade", "data": data } });
    ClientMessage::from_json(intent.to_string().as_bytes())
}

#[test]
fn every_step_passes_through_both_codecs() {
    for data in [
        json!({ "subAction": "invite", "targetId": "player-2" }),
        json!({ "subAction": "accept", "targetId": "player-2" }),
        json!({ "subAction": "decline", "targetId": "player-2" }),
        json!({ "subAction": "offer", "items": [{ "itemId": "wood", "quantity": -1 }], "gold": 3 }),
        json!({ "subAction": "offer" }),
        json!({ "subAction": "confirm", "revision": 4 }),
        json!({ "subAction": "cancel" }),
    ] {
        let message = read(&data).unwrap();
        assert_eq!(json!(message)["payload"]["data"], data);
        assert_eq!(ClientMessage::from_binary(&message.to_binary()).unwrap(), message);
    }
}

#[test]
fn a_step_without_what_it_needs_is_malformed() {
    let offer = |items| json!({ "subAction": "offer", "items": items });
    for (data, named) in [
        (json!({}), "subAction"),
        (json!({ "subAction": "accept" }), "targetId"),
        (json!({ "subAction": "confirm" }), "revision"),
        (json!({ "subAction": "offer", "gold": 0.5 }), "gold"),
        (offer(json!([{ "itemId": "wood", "quantity": 1e30 }])), "quantity"),
        (offer(json!([{ "itemId": "w".repeat(65) }])), "itemId"),
        (offer(json!(vec![json!({ "itemId": "wood" }); 33])), "32 lines"),
    ] {
        let Fault { code, message, .. } = read(&data).unwrap_err();
        assert!(code == ErrorCode::Malformed && message.contains(named), "{data}: {message}");
    }
}

#[test]
fn a_trade_comes_and_goes_in_self_and_leaves_the_view_hash_alone() {
    let (idle, mut trading) = (Own::default(), Own::default());
    trading.trade = Some(OpenTrade::default());
    assert!(json!(idle).get("trade").is_none());
    assert_eq!(json!(idle.changes_since(&trading)), json!({ "trade": null }));
    for (before, after) in [(&idle, &trading), (&trading, &idle)] {
        let mut held = before.clone();
        held.apply(&serde_json::from_value(json!(after.changes_since(before))).unwrap());
        assert_eq!(held, *after);
    }
    let hash = |own| view_hash([], own, &Surroundings::default(), true);
    assert_eq!(hash(&idle), hash(&trading));
}
