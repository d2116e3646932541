//! The HTTP routes and their errors.

use crate::bare_client::BareClient;
use crate::harness::{FIELD, Response, Server};
use serde_json::{Value, json};
use std::io::Read;

#[track_caller]
fn assert_fails(response: &Response, status: u16, code: &str) {
    let error = &response.json()["error"];
    assert_eq!((response.status, &error["code"]), (status, &json!(code)));
    assert!(!error["message"].as_str().unwrap().is_empty());
}

#[test]
fn health_and_the_client_config_agree_with_the_socket() {
    let server = Server::world(&format!("name = 'Lea'{FIELD}")).start();
    let client = BareClient::join(&server, "");
    let (health, full) = (server.get("/health").json(), &client.messages[1]);
    assert_eq!((&health["status"], &health["players"]), (&json!("ok"), &json!(1)));
    assert!(health["tickId"].as_u64() >= full["tickId"].as_u64());

    let config = server.get("/client-config.json");
    assert_eq!(config.header("access-control-allow-origin"), Some("*"));
    let expected = json!({
        "worldName": "Lea", "wsPath": "/ws", "protocolVersion": 1, "newestProtocolVersion": 2, "tickRate": 10,
        "codecs": ["json", "binary"], "syncModes": ["snapshot", "relay"],
        "contentHash": full["contentHash"], "startZone": "field",
        "logins": { "guests": true, "accounts": true, "jwt": false },
    });
    assert_eq!(config.json(), expected);
}

#[test]
fn manifests_are_the_hash_chain_that_clients_see() {
    let server = Server::world(FIELD).start();
    let mut client = BareClient::join(&server, "");
    let manifest = |it: Value| json!({ "hash": it["stateHash"], "previousHash": it["previousStateHash"], "tickId": it["tickId"], "worldId": "field" });
    let seen: Vec<_> = (0..5).map(|_| manifest(client.next("snapshot"))).collect();
    let history = |query: &str| server.get(&format!("/api/manifest/history?{query}")).json();
    assert_eq!(history(&format!("since={}&limit=3", seen[0]["tickId"])), json!(seen[1..4]));
    assert_eq!(history("since=0&limit=1")[0]["tickId"], 1);
    assert_eq!(history("limit=0"), json!([]));
    assert_eq!(history(&format!("since={0}&limit={0}", u64::MAX)), json!([]));
    let newest = history("limit=2");
    assert_eq!(newest.as_array().unwrap().len(), 2);
    assert!(newest[1]["tickId"].as_u64() >= seen[4]["tickId"].as_u64());

    let current = server.get("/api/manifest/current").json();
    let is_current = |message: &Value| manifest(message.clone()) == current;
    if !client.messages.iter().any(is_current) {
        client.until(|_, message| is_current(message).then_some(()));
    }
}

#[test]
fn bad_requests_get_a_code_and_a_message() {
    let server = Server::world(FIELD).start();
    let long_client = format!("/ws?client={}", "c".repeat(65));
    let queries = ["/api/manifest/history?limit=-1", "/api/manifest/history?since=soon"];
    let sockets = ["/ws", "/ws?codec=morse", "/ws?sync=never", "/ws?v=0", &long_client];
    for path in queries.into_iter().chain(sockets) {
        assert_fails(&server.get(path), 400, "bad_request");
    }
    for path in ["/nothing", "/api/maps/cave", "/api/maps/%FF", "/app/none.js", "/assets/"] {
        assert_fails(&server.get(path), 404, "not_found");
    }
    assert_fails(&server.request("POST", "/health", &[]), 405, "method_not_allowed");
}

#[test]
fn metrics_need_the_admin_token_and_are_closed_without_one() {
    let unset = Server::world(FIELD).env("TRUETICK_ADMIN_TOKEN", "").start();
    assert_fails(&unset.request("GET", "/metrics", &["Authorization: Bearer "]), 403, "closed");

    let server = Server::world(FIELD).flags(&["--admin-token", "sesame"]).start();
    let _client = BareClient::join(&server, "");
    assert_fails(&server.get("/metrics?token=sesame"), 401, "unauthorized");
    for wrong in ["Bearer sesam", "Bearer sesame2", "Bearer", "Basic sesame"] {
        let response = server.request("GET", "/metrics", &[&format!("Authorization: {wrong}")]);
        assert_fails(&response, 401, "unauthorized");
    }
    let metrics = server.request("GET", "/metrics", &["Authorization: Bearer sesame"]);
    assert!(String::from_utf8(metrics.body).unwrap().contains("\ntruetick_players 1\n"));
    assert!(!server.log().contains("sesame"));
}

#[test]
fn the_starter_serves_its_pages_content_map_and_tiles() {
    let server = Server::starter().start();
    for page in ["/", "/town"] {
        assert_eq!(server.get(page).header("content-type"), Some("text/html; charset=utf-8"));
    }
    assert_eq!(server.get("/app/icon.svg").header("content-type"), Some("image/svg+xml"));

    let content = server.get("/api/content").json();
    assert_eq!(content["skills"]["slash"]["cooldownTicks"], 10);
    assert_eq!(
        content["quests"]["gather-wood"]["objectives"],
        json!([{ "type": "gather", "id": "wood", "count": 5 }])
    );
    assert_eq!(
        content["creatures"]["slime"],
        json!({ "name": "Slime", "kind": "monster", "boss": false, "radius": 0.4 })
    );

    let (vale, cave) = (&content["zones"]["vale"], &content["zones"]["cave"]);
    assert_eq!([&vale["indoors"], &cave["indoors"]], [false, true]);
    assert_eq!(vale["portals"][0]["zoneId"], "cave");
    assert!(vale["places"]["creatures"]["elder"][0]["x"].is_number(), "{vale}");

    let map = server.get("/api/maps/vale");
    let packed = server.request("GET", "/api/maps/vale", &["Accept-Encoding: br, gzip"]);
    let mut unpacked = Vec::new();
    flate2::read::GzDecoder::new(&packed.body[..]).read_to_end(&mut unpacked).unwrap();
    assert!(unpacked == map.body && packed.body.len() < map.body.len() / 4);
    let map = map.json();
    assert_eq!([&map["width"], &map["height"]], [256, 256]);
    let tiles = server.get(&format!("/assets/{}", map["tilesets"][0]["image"].as_str().unwrap()));
    assert!(
        tiles.header("content-type") == Some("image/png") && tiles.body.starts_with(b"\x89PNG")
    );
}

#[test]
fn nothing_but_the_worlds_own_assets_is_served() {
    let server = Server::world(FIELD);
    server.write_world_file("art/hero.png", "a hero");
    server.write_world_file("art/notes.txt", "secret");
    let outside = server.path("outside.png");
    std::fs::write(&outside, "secret").unwrap();
    std::os::unix::fs::symlink(&outside, server.path("world/art/link.png")).unwrap();
    let server = server.start();

    assert_eq!(server.get("/assets/art/hero.png").body, b"a hero");
    let paths = "world.toml art/notes.txt art/link.png ../outside.png art/../../outside.png \
                 %2e%2e%2foutside.png ..%5coutside.png art/hero.png%00";
    for path in paths.split(' ').chain(outside.to_str()) {
        assert_fails(&server.get(&format!("/assets/{path}")), 404, "not_found");
    }
}

#[test]
fn a_connection_that_never_finishes_its_request_is_dropped() {
    use std::io::{Read, Write};
    let server = Server::world(crate::harness::FIELD).start();
    let mut stream = server.connect_tcp();
    stream.write_all(b"GET /health HTTP/1.1\r\n").unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    assert!(!answer.contains("200"), "{answer}");
}

#[test]
fn only_what_quests_ask_for_is_placed_in_the_public_content() {
    let world = r#"
        [zones.wood]
        generate = { width = 20, height = 20 }
        spawns = [
            { creature = "elder", x = 1.5, y = 1.5 },
            { creature = "rat", x = 2.5, y = 2.5 },
            { creature = "hermit", x = 3.5, y = 3.5 },
            { creature = "dragon", x = 4.5, y = 4.5 },
        ]
        [creatures]
        elder.role = "townsfolk"
        hermit.role = "townsfolk"
        rat.loot = "rat"
        dragon = {}
        [loot.rat]
        drops = [{ item = "pelt" }, { item = "gem" }]
        [items]
        pelt = {}
        gem = {}
        [quests]
        pelts = { giver = "elder", objectives = [{ gather = "pelt" }] }
        riddle = { giver = "elder", objectives = [{ talk = "hermit" }], show_places = false }
    "#;
    let content = Server::world(world).start().get("/api/content").json();
    let expected = json!({ "elder": [{ "x": 1.5, "y": 1.5 }], "rat": [{ "x": 2.5, "y": 2.5 }] });
    assert_eq!(content["zones"]["wood"]["places"]["creatures"], expected);
    let droppers = ["pelt", "gem"].map(|it| content["items"][it].get("droppedBy").cloned());
    assert_eq!(droppers, [Some(json!(["rat"])), None]);
}
