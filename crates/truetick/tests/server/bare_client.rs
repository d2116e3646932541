//! A client that knows WebSockets and JSON, and none of this project's types.

use crate::harness::{PATIENCE, Server};
use serde_json::{Map, Value, json};
use std::net::TcpStream;
use std::time::Instant;
use tungstenite::client::IntoClientRequest;
use tungstenite::{Message, WebSocket};

pub(crate) struct BareClient {
    pub socket: WebSocket<TcpStream>,
    /// All that has been read, in order.
    pub messages: Vec<Value>,
    /// By id, folded from snapshots.
    pub entities: Map<String, Value>,
    pub own: Value,
}

fn merge(into: &mut Value, patch: &Value) {
    for (field, value) in patch.as_object().into_iter().flatten() {
        into[field] = value.clone();
    }
}

impl BareClient {
    pub(crate) fn new(socket: WebSocket<TcpStream>) -> Self {
        Self { socket, messages: Vec::new(), entities: Map::new(), own: Value::Null }
    }

    /// Does the handshake, and reads nothing.
    pub(crate) fn open(server: &Server, query: &str, headers: &[(&'static str, &str)]) -> Self {
        let mut request = format!("{}/ws{query}", server.url()).into_client_request().unwrap();
        for (name, value) in headers {
            request.headers_mut().insert(*name, value.parse().unwrap());
        }
        Self::new(tungstenite::client(request, server.connect_tcp()).unwrap().0)
    }

    pub(crate) fn join(server: &Server, query: &str) -> Self {
        let mut client = Self::open(server, query, &[]);
        client.next("snapshot");
        client
    }

    pub(crate) fn welcomed(&self, field: &str) -> String {
        assert_eq!(self.messages[0]["type"], "welcome");
        self.messages[0]["payload"][field].as_str().unwrap().to_owned()
    }

    pub(crate) fn me(&self) -> &Value {
        &self.entities[&self.welcomed("playerId")]
    }

    pub(crate) fn send(&mut self, message: Value) {
        self.send_text(&message.to_string());
    }

    pub(crate) fn send_text(&mut self, text: &str) {
        self.socket.send(Message::text(text)).unwrap();
    }

    /// Reads up to the first message in which `find` finds something.
    #[track_caller]
    pub(crate) fn until<T>(&mut self, find: impl Fn(&Self, &Value) -> Option<T>) -> T {
        let began = Instant::now();
        loop {
            assert!(began.elapsed() < PATIENCE, "gave up after {:?}", self.messages.last());
            let message = match self.socket.read().unwrap() {
                Message::Text(text) => serde_json::from_str(&text).unwrap(),
                Message::Close(frame) => panic!("closed: {frame:?}"),
                _ => continue,
            };
            self.fold(&message);
            self.messages.push(message.clone());
            if let Some(found) = find(self, &message) {
                return found;
            }
        }
    }

    fn fold(&mut self, message: &Value) {
        let (payload, delta) = (&message["payload"], &message["payload"]["delta"]);
        if message["type"] == "snapshot" && delta.is_null() {
            self.entities.clear();
            self.own = payload["self"].clone();
        }
        for group in ["players", "npcs", "objects"] {
            for entity in payload[group].as_array().into_iter().flatten() {
                self.entities.insert(entity["id"].as_str().unwrap().into(), entity.clone());
            }
            for (id, patch) in delta[group].as_object().into_iter().flatten() {
                merge(self.entities.entry(id).or_insert(Value::Null), patch);
            }
        }
        for id in delta["removed"].as_array().into_iter().flatten() {
            self.entities.remove(id.as_str().unwrap());
        }
        merge(&mut self.own, &delta["self"]);
    }

    #[track_caller]
    pub(crate) fn next(&mut self, kind: &str) -> Value {
        self.until(|_, message| (message["type"] == kind).then(|| message.clone()))
    }

    /// The data of the next event of one type.
    #[track_caller]
    pub(crate) fn event(&mut self, kind: &str) -> Value {
        self.until(|_, message| {
            (message["payload"]["eventType"] == kind).then(|| message["payload"]["data"].clone())
        })
    }

    /// Sends an intent that must succeed, and reads up to the snapshot that confirms it.
    #[track_caller]
    pub(crate) fn succeed(&mut self, id: &str, action: &str, data: Value) -> Value {
        let payload = json!({ "action": action, "data": data });
        self.send(json!({ "type": "intent", "clientIntentId": id, "payload": payload }));
        let confirmation = self.until(|_, message| {
            assert_ne!(message["type"], "error", "{message}");
            let mut confirmations = message["payload"]["confirmations"].as_array()?.iter();
            confirmations.find(|it| it["clientIntentId"] == id).cloned()
        });
        assert_eq!(confirmation["success"], true, "{confirmation}");
        confirmation
    }

    /// Reads to the end, without folding.
    #[track_caller]
    pub(crate) fn close_code(&mut self) -> u16 {
        let began = Instant::now();
        loop {
            assert!(began.elapsed() < PATIENCE, "the connection stayed open");
            if let Message::Close(frame) = self.socket.read().unwrap() {
                return frame.unwrap().code.into();
            }
        }
    }
}
