//! Who may ask, what is bad input, and how players are found.

use super::*;
use crate::harness::FIELD;

const POSTS: [&str; 10] =
    ["kick", "ban", "unban", "mute", "unmute", "announce", "teleport", "give", "take", "reload"];
const GETS: [&str; 6] = ["players", "log", "cluster", "census", "trace", "replay"];

#[test]
fn every_route_needs_the_admin_token_and_is_closed_without_one() {
    let ((server, ada), closed) = (border_with("Ada"), Server::world(FIELD).start());
    let players = format!("Authorization: Bearer {}", ada.welcomed("sessionToken"));
    for (method, name) in POSTS.map(|it| ("POST", it)).into_iter().chain(GETS.map(|it| ("GET", it)))
    {
        let path = format!("/api/admin/{name}");
        assert_refused(closed.request(method, &path, &[ADMIN]), 403, "closed", "ADMIN_TOKEN");
        for headers in [&[][..], &[&*players]] {
            assert_refused(server.request(method, &path, headers), 401, "unauthorized", "Bearer");
        }
        assert_refused(server.request("PUT", &path, &[ADMIN]), 405, "method_not_allowed", method);
    }
    assert_eq!(read(&server, "log")["entries"], json!([]));
}

#[test]
fn bad_input_is_named_and_does_nothing() {
    let (server, mut ada) = border_with("Ada");
    let with = |mut fields: Value| {
        fields["playerId"] = id(&ada).into();
        fields
    };
    for (action, body, words) in [
        ("ban", json!({}), "missing field `playerId`"),
        ("ban", json!({ "playerId": "Ada" }), "\"Ada\" is not a player's id"),
        ("ban", json!({ "playerId": "npc-1" }), "not a player's id"),
        ("ban", with(json!({ "second": 60 })), "unknown field `second`"),
        ("ban", with(json!({ "seconds": 0 })), "seconds: invalid value"),
        ("mute", with(json!({ "seconds": -1 })), "seconds: invalid value"),
        ("mute", with(json!({ "seconds": u64::MAX })), "seconds: invalid value"),
        ("kick", with(json!({ "reason": "a\0b" })), "reason has a control character"),
        ("kick", with(json!({ "moderator": "m".repeat(501) })), "moderator is over 500"),
        ("kick", with(json!({ "reason": "r".repeat(17_000) })), "the body is over"),
        ("give", with(json!({ "itemId": "gem", "quantity": 0 })), "quantity: invalid value"),
        ("take", with(json!({ "itemId": "gem", "quantity": 1.5 })), "quantity: invalid type"),
        ("teleport", with(json!({ "position": { "x": 1 } })), "missing field `y`"),
        ("announce", json!({ "message": " " }), "message is empty"),
        ("announce", json!({ "message": "m".repeat(501) }), "message is over 500"),
    ] {
        assert_refused(attempt(&server, action, body), 400, "bad_request", words);
    }
    let torn = server.request_with("POST", "/api/admin/kick", &[ADMIN], "{\"playerId\":");
    assert_refused(torn, 400, "bad_request", "JSON");
    let nobody = attempt(&server, "ban", json!({ "playerId": "player-99" }));
    assert_refused(nobody, 404, "not_found", "there is no player-99");
    for (path, words) in [
        ("players?limit=0", "limit must be"),
        ("players?search=%00", "control character"),
        ("log?limit=1001", "limit must be"),
        ("log?playerId=Ada", "not a player's id"),
        ("census?zone=west", "unknown field `zone`"),
        ("trace", "missing field `subject`"),
        ("trace?subject=gem&itemId=gem", "goes with a character"),
        ("replay?ticks=3001", "ticks must be"),
        ("replay?fromTickId=1&fromMs=1", "fromTickId or fromMs"),
    ] {
        assert_refused(ask(&server, path), 400, "bad_request", words);
    }
    assert_refused(ask(&server, "census?zoneId=north"), 404, "not_found", "no zone \"north\"");
    assert_refused(ask(&server, "replay?zoneId=north"), 404, "not_found", "There are: east");
    assert_refused(
        ask(&server, &format!("replay?fromTickId={}", u64::MAX)),
        404,
        "not_found",
        "not kept",
    );
    assert_eq!(read(&server, &format!("log?before={}", u64::MAX))["entries"], json!([]));
    assert!(!is_muted(&mut ada));
}

pub(super) fn assert_players_are_found(server: &Server) {
    let names = ["Ada", "Adam", "Madame", "100%25_!", "player-1", "%C3%89lodie"];
    let players = names.map(|name| BareClient::join(server, &format!("?name={name}")));
    order(server, "kick", json!({ "playerId": id(&players[2]) }));
    wait_until_offline(server, &id(&players[2]));
    let found = |query: &str| -> Value {
        let answer = read(server, &format!("players?{query}"));
        answer["players"].as_array().unwrap().iter().map(|it| it["name"].clone()).collect()
    };
    assert_eq!(found("search=aDA"), json!(["Ada", "Adam", "Madame"]));
    assert_eq!(found("search=%C3%89L"), json!(["Élodie"]));
    assert_eq!(found("search=player-1"), json!(["Ada"]));
    assert_eq!(found("search=player-99"), json!([]));
    for wildcard in ["%25", "_", "!"] {
        assert_eq!(found(&format!("search={wildcard}")), json!(["100%_!"]));
    }
    let more = |limit| read(server, &format!("players?limit={limit}"))["hasMore"].take();
    assert_eq!([more(5), more(6)], [true, false]);
}

#[test]
fn players_are_found_by_id_or_name_online_or_not() {
    assert_players_are_found(&serve(BORDER));
}
