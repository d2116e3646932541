//! A client against a scripted server.

use crate::harness::{MAP, PATIENCE, Peer, delta, full, player, serve};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::time::Duration;
use truetick_client::protocol::*;
use truetick_client::{Client, Error, Mismatch, Options};
use tungstenite::Message;
use tungstenite::protocol::CloseFrame;

fn attack() -> Action {
    Action::Attack(Attack { target_id: "npc-2".into(), ..Attack::default() })
}

fn confirming(tick: u64, id: &str) -> Value {
    let mut snapshot = delta(tick, json!({}));
    let truth = ServerTruth { tick_id: tick, ..ServerTruth::default() };
    snapshot["payload"]["confirmations"] =
        json!([{ "clientIntentId": id, "success": true, "serverTruth": truth }]);
    snapshot
}

#[test]
fn an_intent_gets_its_confirmation_or_its_error() {
    let (address, server) = serve(|listener| {
        let mut peer = Peer::admit(&listener, 10);
        assert_eq!(peer.uri, "/ws?v=2&name=Zo%C3%AB%20%26%20co&client=run-1");
        assert_eq!([0; 2].map(|_| peer.receive()["clientIntentId"].take()), ["1", "2"]);
        let fault = json!({ "code": "rate_limited", "message": "slower", "clientIntentId": "2" });
        peer.send(json!({ "type": "error", "payload": fault }));
        peer.send(confirming(11, "1"));
        peer.linger();
    });
    let options = Options::new().name("Zoë & co").client_id("run-1");
    let mut client = Client::connect(&address, options).unwrap();
    assert_eq!(client.me().unwrap().position, Position::from_hundredths(50, 50));
    let [first, second] = [0; 2].map(|_| client.send(attack()).unwrap());
    assert_eq!(client.wait_for_confirmation(&first, PATIENCE).unwrap().server_truth.tick_id, 11);
    let outcome = client.wait_for_confirmation(&second, PATIENCE);
    assert!(matches!(outcome, Err(Error::Rejected(it)) if it.code == ErrorCode::RateLimited));
    let outcome = client.wait_for_confirmation("3", Duration::from_millis(1));
    assert!(matches!(outcome, Err(Error::TimedOut)));
    drop(client);
    server.join().unwrap();
}

#[test]
fn a_bad_token_gives_the_close_code() {
    let (address, server) = serve(|listener| {
        let mut peer = Peer::accept(&listener);
        assert_eq!(peer.subprotocols.as_deref(), Some("truetick, token.stale"));
        assert!(!peer.uri.contains("stale"));
        peer.socket.close(Some(CloseFrame { code: 4003.into(), reason: "".into() })).unwrap();
        peer.linger();
    });
    let outcome = Client::connect(&address, Options::new().token("stale"));
    assert!(matches!(outcome, Err(Error::Closed(close::BAD_TOKEN))));
    server.join().unwrap();
}

#[test]
fn a_reconnect_resumes_and_sends_again_what_was_not_answered() {
    let (address, server) = serve(|listener| {
        let mut first = Peer::admit(&listener, 10);
        let sent = [0; 4].map(|_| first.receive());
        first.send(confirming(11, "1"));
        drop(first.socket);

        let mut second = Peer::admit(&listener, 20);
        assert_eq!(second.uri, first.uri);
        assert_eq!(second.subprotocols.as_deref(), Some("truetick, token.secret"));
        let seen = json!({ "tickId": 11, "stateHash": Hash(11), "zoneId": "vale" });
        assert_eq!(second.receive(), json!({ "type": "resume", "payload": seen }));
        assert_eq!([second.receive(), second.receive()], sent[2..]);
        // That says nothing of the first sending, which may have run.
        let fault = json!({ "code": "rate_limited", "message": "slower", "clientIntentId": "3" });
        second.send(json!({ "type": "error", "payload": fault }));
        assert_eq!(second.receive(), sent[2]);
        second.send(confirming(21, "3"));
        second.linger();
    });
    let mut client = Client::connect(&address, Options::new()).unwrap();
    let step = Action::Move(Move::default());
    let ids = [attack(), step.clone(), attack(), step].map(|action| client.send(action).unwrap());
    assert!(matches!(client.wait_for_confirmation(&ids[2], PATIENCE), Err(Error::Closed(1006))));
    assert!(matches!(client.send(attack()), Err(Error::Closed(1006))));
    client.reconnect().unwrap();
    assert!(client.wait_for_confirmation(&ids[2], PATIENCE).unwrap().success);
    assert_eq!((client.close_code(), client.counts().mismatches), (None, 0));
    drop(client);
    server.join().unwrap();
}

#[test]
fn a_mismatch_asks_for_a_fresh_snapshot_and_loses_no_confirmation() {
    let (address, server) = serve(|listener| {
        let mut peer = Peer::admit(&listener, 10);
        peer.send(delta(12, json!({})));
        peer.send(confirming(13, "1"));
        assert_eq!(peer.receive()["type"], "resume");
        peer.send(full(14, &[player(1, 1.5)]));
        peer.linger();
    });
    let mut client = Client::connect(&address, Options::new()).unwrap();
    client.wait_until(PATIENCE, |client| client.view().tick() == 14).unwrap();
    assert_eq!(client.last_mismatch(), Some(&Mismatch::BrokenChain { tick: 12, held: 10 }));
    assert_eq!((client.counts().mismatches, client.view().is_synced()), (1, true));
    assert!(client.confirmation("1").is_some());
    drop(client);
    server.join().unwrap();
}

#[test]
fn events_and_unanswered_intents_are_bounded() {
    let (address, server) = serve(|listener| {
        let mut peer = Peer::admit(&listener, 10);
        for level in 0..1030 {
            let payload = Event::LevelUp { player_id: "player-1".into(), level };
            peer.send(json!(ServerMessage::Event { tick_id: 10, payload }));
        }
        peer.send(delta(11, json!({})));
        peer.linger();
    });
    let mut client = Client::connect(&address, Options::new()).unwrap();
    client.wait_until(PATIENCE, |client| client.view().tick() == 11).unwrap();
    assert!(matches!(client.events().next(), Some(Event::LevelUp { level: 6, .. })));
    assert_eq!((client.take_messages().len(), client.counts().dropped_messages), (1024, 6));
    assert_eq!((0..70).filter(|_| client.send(attack()).is_ok()).count(), 64);
    assert!(matches!(client.send(attack()), Err(Error::Backlog)));
    assert!(client.send(Action::Move(Move::default())).is_ok());
    drop(client);
    server.join().unwrap();
}

#[test]
fn a_message_over_the_servers_limit_is_not_sent() {
    for codec in [Codec::Json, Codec::Binary] {
        let (address, server) = serve(|listener| {
            let mut peer = Peer::admit(&listener, 10);
            assert_eq!(peer.socket.read().unwrap().len(), MAX_MESSAGE_BYTES);
            peer.send(delta(11, json!({})));
            peer.linger();
        });
        let mut client = Client::connect(&address, Options::new().codec(codec)).unwrap();
        let empty = ClientMessage::Chat { payload: Chat::default() };
        let frame =
            if codec == Codec::Json { empty.to_json().into_bytes() } else { empty.to_binary() };
        let longest = "a".repeat(MAX_MESSAGE_BYTES - frame.len());

        let error = client.chat(format!("{longest}a")).unwrap_err();
        assert_eq!(error.to_string(), "a message has at most 16384 bytes, not 16385");
        // More than may be unanswered: one that was kept would end in `Backlog`.
        for _ in 0..70 {
            let sent = client.send(Action::Custom(Custom::new("write").with("text", &*longest)));
            assert!(matches!(sent, Err(Error::Invalid(_))));
        }
        client.chat(longest).unwrap();
        client.wait_until(PATIENCE, |client| client.view().tick() == 11).unwrap();
        drop(client);
        server.join().unwrap();
    }
}

#[test]
fn relay_mode_fetches_the_zones_walls() {
    let (address, server) = serve(|listener| {
        let peer = Peer::admit(&listener, 10);
        let (mut http, _) = listener.accept().unwrap();
        let lines = BufReader::new(&http).lines().map(Result::unwrap);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        assert_eq!(head[0], "GET /api/maps/vale HTTP/1.0");
        write!(http, "HTTP/1.0 200 OK\r\ncontent-type: application/json\r\n\r\n{MAP}").unwrap();
        drop(http);
        peer.linger();
    });
    let client = Client::connect(&address, Options::new().sync(SyncMode::Relay)).unwrap();
    assert!(client.view().walls().unwrap().blocks(Position::from_units(2.5, 0.5)));
    drop(client);
    server.join().unwrap();
}

#[test]
fn a_counting_client_counts_snapshots_and_framed_bytes_without_decoding() {
    let (address, server) = serve(|listener| {
        let mut peer = Peer::admit(&listener, 10);
        peer.receive();
        // A record of 130 bytes that is no snapshot, then a snapshot in the packet's last part.
        let first_part = [&[1, 1, 0x82, 1][..], &[2; 100]].concat();
        let last_part = [&[0][..], &[2; 30], &[2, 1, 0xff]].concat();
        peer.socket.send(Message::binary(first_part)).unwrap();
        peer.socket.send(Message::binary(last_part)).unwrap();
        peer.socket.send(Message::text(r#"{"type":"snapshot""#)).unwrap();
        peer.linger();
    });
    let mut client = Client::connect(&address, Options::new().count_only(true)).unwrap();
    client.poll().unwrap();
    let before = client.counts().bytes;
    client.ping(None).unwrap();
    client.wait_until(PATIENCE, |client| client.counts().snapshots == 3).unwrap();
    assert_eq!(client.counts().bytes - before, (2 + 104) + (2 + 34) + (2 + 18));
    drop(client);
    server.join().unwrap();
}
