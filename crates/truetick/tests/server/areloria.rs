//! A client written from Areloria's protocol alone can play the starter world.

use crate::bare_client::BareClient;
use crate::harness::Server;
use serde_json::{Value, json};

fn start() -> (Server, BareClient) {
    let server = Server::starter().start();
    let client = BareClient::join(&server, "");
    (server, client)
}

#[track_caller]
fn assert_has(value: &Value, fields: &str) {
    for field in fields.split(' ') {
        assert!(!value[field].is_null(), "no {field} in {value}");
    }
}

fn named(client: &BareClient, name: &str) -> Value {
    client.entities.values().find(|it| it["name"] == name).expect(name).clone()
}

fn stack(client: &BareClient, template: &str) -> Value {
    let mut stacks = client.own["inventory"].as_array().unwrap().iter();
    stacks.find(|it| it["templateId"] == template).cloned().unwrap_or_default()
}

fn walk_to(client: &mut BareClient, x: f64, y: f64) {
    let position = json!({ "x": x, "y": y });
    client.succeed("walk", "move", json!({ "position": position }));
    client.until(|client, _| (client.me()["position"] == position).then_some(()));
}

fn walk_beside(client: &mut BareClient, name: &str) -> Value {
    let other = named(client, name);
    let [x, y] = ["x", "y"].map(|axis| other["position"][axis].as_f64().unwrap());
    walk_to(client, x + 1.0, y);
    other
}

#[test]
fn the_welcome_and_the_snapshots_have_every_documented_field() {
    let (_server, mut client) = start();
    assert_has(&client.messages[0]["payload"], "playerId sessionToken");
    let full = client.messages[1].clone();
    assert_has(&full, "tickId previousTickId stateHash previousStateHash");
    let player = &full["payload"]["players"][0];
    assert_has(player, "id name position health maxHealth mana maxMana level equipment");
    assert_has(&named(&client, "Elder"), "id name position health state");
    assert_has(&full["payload"]["world"], "time weather chunkX chunkY");

    let delta = client.next("snapshot");
    assert_eq!(delta["tickId"], full["tickId"].as_u64().unwrap() + 1);
    assert!(delta["payload"]["delta"].is_object());
    assert_eq!(delta["payload"]["previousTickId"], full["tickId"]);
    assert_eq!(delta["payload"]["previousStateHash"], full["stateHash"]);
    let again = client.until(|_, it| it["payload"]["players"].is_array().then(|| it.clone()));
    assert_eq!(again["tickId"], full["tickId"].as_u64().unwrap() + 20);
}

#[test]
fn a_move_is_stamped_and_walks() {
    let (_server, mut client) = start();
    let place = |client: &BareClient| ["x", "y"].map(|axis| client.me()["position"][axis].as_f64());
    let before = place(&client);
    let data = json!({ "position": { "x": 100, "y": 200 }, "direction": 45 });
    let truth = client.succeed("move-0001", "move", data)["serverTruth"].clone();
    assert_eq!(truth["tickId"], client.messages.last().unwrap()["tickId"]);
    assert_eq!((&truth["logicalIndex"], &truth["receivedOrder"]), (&json!(0), &json!(0)));
    assert!(truth["canonicalIntentHash"].as_str().unwrap().starts_with("0x"));
    let after = place(&client);
    assert!(after[0] < before[0] && after[1] > before[1], "{before:?} to {after:?}");
    assert_eq!(client.me()["direction"], 45);
}

#[test]
fn attacks_and_skills_do_damage() {
    let (_server, mut client) = start();
    let dummy = walk_beside(&mut client, "Training Dummy");
    let (target, me) = (&dummy["id"], client.welcomed("playerId"));
    let blows = [
        ("attack", json!({ "targetId": target, "skillId": "slash" }), "physical"),
        ("attack", json!({ "targetId": target }), "physical"),
        ("useSkill", json!({ "skillId": "fireball", "targetId": target }), "fire"),
        ("useSkill", json!({ "skillId": "fireball", "position": dummy["position"] }), "fire"),
    ];
    for (action, data, kind) in blows {
        // Until nothing is cooling down or burning, so that the next damage is this blow's.
        client.until(|client, _| {
            let is_burning = !named(client, "Training Dummy")["effects"].is_null();
            (client.own["cooldowns"] == json!({}) && !is_burning).then_some(())
        });
        client.succeed(&format!("{action}-0001"), action, data);
        let hit = client.event("damage");
        assert_eq!([&hit["sourceId"], &hit["targetId"]], [&json!(me), target]);
        assert!(hit["damage"].as_u64() >= Some(4) && hit["isCrit"].is_boolean(), "{hit}");
        assert_eq!(hit["damageType"], kind);
    }
    assert!(client.me()["mana"].as_u64() < Some(50));
}

#[test]
fn talking_trading_and_gathering_have_their_effects() {
    let (_server, mut client) = start();
    let interact = |client: &mut BareClient, target: &Value, how: &str| {
        let data = json!({ "targetId": target["id"], "interactionType": how });
        client.succeed("interact-0001", "interact", data);
    };
    let elder = walk_beside(&mut client, "Elder");
    interact(&mut client, &elder, "talk");
    assert_eq!(client.own["quests"][0]["questId"], "gather-wood");
    assert_eq!(client.event("dialogue")["npcId"], elder["id"]);

    let merchant = walk_beside(&mut client, "Merchant");
    interact(&mut client, &merchant, "trade");
    let offers = client.event("shop")["offers"].clone();
    assert!(offers.as_array().unwrap().iter().any(|it| it["itemId"] == "health-potion"));
    for (side, potions) in [("buy", 12), ("sell", 10)] {
        let gold = client.own["gold"].as_u64();
        let mut data = json!({ "targetId": merchant["id"], "interactionType": "trade" });
        data[side] = json!({ "itemId": "health-potion", "quantity": 2 });
        client.succeed(side, "interact", data);
        assert_eq!(stack(&client, "health-potion")["quantity"], potions);
        assert_eq!(client.own["gold"].as_u64() > gold, side == "sell");
    }

    walk_to(&mut client, 128.5, 130.5);
    walk_to(&mut client, 128.5, 142.5);
    walk_to(&mut client, 125.5, 142.5);
    let place = json!({ "x": 123.5, "y": 142.5 });
    let tree = client.entities.values().find(|it| it["position"] == place).unwrap().clone();
    interact(&mut client, &tree, "gather");
    assert_eq!(stack(&client, "wood")["quantity"], 1);
    let progress =
        json!({ "questId": "gather-wood", "objectiveIndex": 0, "current": 1, "target": 5 });
    assert_eq!(client.event("quest_progress"), progress);
}

#[test]
fn every_inventory_sub_action_has_its_effect() {
    let (_server, mut client) = start();
    let handle = |client: &mut BareClient, how: &str, item: &Value| {
        let data = json!({ "subAction": how, "itemId": item, "targetSlot": 5 });
        client.succeed("inventory-0001", "inventory", data);
    };
    let [sword, potions] =
        ["wooden-sword", "health-potion"].map(|it| stack(&client, it)["itemId"].clone());
    handle(&mut client, "equip", &sword);
    assert_eq!(client.me()["equipment"], json!({ "weapon": "wooden-sword" }));
    handle(&mut client, "unequip", &sword);
    assert_eq!(client.me()["equipment"], json!({}));
    assert_eq!(stack(&client, "wooden-sword")["slot"], 5);
    handle(&mut client, "move", &potions);
    assert_eq!(stack(&client, "health-potion")["slot"], 5);
    handle(&mut client, "use", &potions);
    assert_eq!(stack(&client, "health-potion")["quantity"], 9);

    handle(&mut client, "drop", &potions);
    assert!(stack(&client, "health-potion").is_null());
    let dropped = client.event("loot_drop");
    assert_eq!(dropped["items"], json!([{ "id": "health-potion", "quantity": 9 }]));
    assert_eq!(dropped["position"], client.me()["position"]);
    let data = json!({ "targetId": dropped["lootId"], "interactionType": "pickup" });
    client.succeed("pickup", "interact", data);
    assert_eq!(stack(&client, "health-potion")["quantity"], 9);
}

#[test]
fn others_join_chat_and_leave_and_a_ping_is_answered() {
    let (server, mut client) = start();
    let mut other = BareClient::join(&server, "?name=Hero");
    let id = other.welcomed("playerId");
    assert_eq!(client.next("player_join")["payload"]["playerId"], id);
    other.send(json!({ "type": "chat", "payload": { "message": "well met" } }));
    let said = json!({ "playerId": id, "name": "Hero", "channel": "local", "message": "well met" });
    assert_eq!(client.event("chat"), said);
    drop(other);
    assert_eq!(client.next("player_leave")["payload"]["playerId"], id);
    assert!(!client.entities.contains_key(&id));
    client.send(json!({ "type": "ping" }));
    assert_has(&client.next("pong"), "tickId heldMs");
}

#[test]
fn a_client_that_reconnects_recovers_its_state_and_what_it_missed() {
    let world = r#"
        zones.field.generate = { width = 8, height = 8 }
        zones.field.start = { x = 4, y = 4 }
        zones.field.spawns = [{ creature = "ogre", x = 5, y = 4 }]
        creatures.ogre = { max_health = 1, boss = true }"#;
    let server = Server::world(world).start();
    let gone = BareClient::join(&server, "");
    let (token, last) = (gone.welcomed("sessionToken"), gone.messages[1].clone());
    drop(gone);
    let mut hero = BareClient::join(&server, "");
    let blow = hero.succeed("slay", "attack", json!({ "targetId": named(&hero, "Ogre")["id"] }));

    let mut back = BareClient::join(&server, &format!("?token={token}"));
    let payload = json!({ "tickId": last["tickId"], "stateHash": last["stateHash"] });
    back.send(json!({ "type": "resume", "payload": payload }));
    assert_eq!(back.next("resumed")["payload"]["status"], "matched");
    assert!(back.next("snapshot")["payload"]["players"].is_array());
    let summary = back.next("causal_catchup_summary")["payload"].clone();
    assert_has(&summary, "eventCount firstTick lastTick events summaryHash");
    assert_eq!(summary["sideChannelOnly"], true);
    let mut events = summary["events"].as_array().unwrap().iter();
    let event = events.find(|it| it["type"] == "combat_result").unwrap();
    assert_has(event, "eventId significancePerMille regionId chunkKey payloadHash eventHash");
    assert_eq!(event["tick"], blow["serverTruth"]["tickId"]);
}
