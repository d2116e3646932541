//! Snapshots written by hand, and a scripted server to send them.

use serde_json::{Value, json};
use std::net::{TcpListener, TcpStream};
use std::thread::JoinHandle;
use std::time::Duration;
use truetick_client::protocol::{Hash, Own, Surroundings, view_hash};
use tungstenite::handshake::server::{Request, Response};
use tungstenite::{Message, WebSocket};

/// Only reached when a test fails.
pub(crate) const PATIENCE: Duration = Duration::from_secs(30);
/// Four cells in a row, of which the third is a wall.
pub(crate) const MAP: &str = r#"{"width":4,"height":1,"layers":[],"walls":"BA=="}"#;

pub(crate) fn player(number: u32, x: f64) -> Value {
    json!({
        "id": format!("player-{number}"), "kind": "player", "name": "Ada",
        "position": { "x": x, "y": 0.5 }, "direction": 0,
    })
}

pub(crate) fn hash_of(entities: &[Value], with_positions: bool) -> Value {
    let entities: Vec<_> = serde_json::from_value(json!(entities)).unwrap();
    json!(view_hash(&entities, &Own::default(), &Surroundings::default(), with_positions))
}

fn snapshot(tick: u64, payload: Value) -> Value {
    json!({
        "type": "snapshot", "tickId": tick, "stateHash": Hash(tick), "payload": payload,
        "previousTickId": tick - 1, "previousStateHash": Hash(tick - 1),
    })
}

pub(crate) fn full(tick: u64, players: &[Value]) -> Value {
    let (own, world) = (Own::default(), Surroundings::default());
    let payload =
        json!({ "players": players, "npcs": [], "objects": [], "self": own, "world": world });
    let mut full = snapshot(tick, payload);
    (full["zoneId"], full["contentHash"]) = (json!("vale"), json!(Hash(7)));
    full["viewHash"] = hash_of(players, true);
    full
}

pub(crate) fn delta(tick: u64, delta: Value) -> Value {
    let previous = tick - 1;
    let payload =
        json!({ "delta": delta, "previousTickId": previous, "previousStateHash": Hash(previous) });
    snapshot(tick, payload)
}

pub(crate) fn serve(script: impl FnOnce(TcpListener) + Send + 'static) -> (String, JoinHandle<()>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("ws://{}", listener.local_addr().unwrap());
    (address, std::thread::spawn(move || script(listener)))
}

/// The server's end of one connection.
pub(crate) struct Peer {
    pub(crate) socket: WebSocket<TcpStream>,
    pub(crate) uri: String,
    pub(crate) subprotocols: Option<String>,
}

impl Peer {
    pub(crate) fn accept(listener: &TcpListener) -> Self {
        let (stream, _) = listener.accept().unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let (mut uri, mut subprotocols) = (String::new(), None);
        let socket = tungstenite::accept_hdr(stream, |request: &Request, mut answer: Response| {
            uri = request.uri().to_string();
            if let Some(offer) = request.headers().get("Sec-WebSocket-Protocol") {
                subprotocols = Some(offer.to_str().unwrap().to_owned());
                answer.headers_mut().insert("Sec-WebSocket-Protocol", "truetick".parse().unwrap());
            }
            Ok(answer)
        });
        Self { socket: socket.unwrap(), uri, subprotocols }
    }

    /// Accepts, and sends `welcome` and a full snapshot with `player-1`.
    pub(crate) fn admit(listener: &TcpListener, tick: u64) -> Self {
        let mut peer = Self::accept(listener);
        peer.send(json!({ "type": "welcome", "tickId": tick, "payload": {
            "playerId": "player-1", "name": "Ada", "sessionToken": "secret", "zoneId": "vale",
            "tickRate": 10, "protocolVersion": 1, "moveSpeed": 5, "viewRadius": 32, "viewLimit": 9,
        } }));
        peer.send(full(tick, &[player(1, 0.5)]));
        peer
    }

    pub(crate) fn send(&mut self, message: Value) {
        self.socket.send(Message::text(message.to_string())).unwrap();
    }

    pub(crate) fn receive(&mut self) -> Value {
        serde_json::from_str(self.socket.read().unwrap().to_text().unwrap()).unwrap()
    }

    /// Reads to the end, since closing with bytes unread could discard what was sent.
    pub(crate) fn linger(mut self) {
        while self.socket.read().is_ok() {}
    }
}
