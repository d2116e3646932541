//! A zone whose store is a map, and peers that fold and check all that they are sent.

use serde_json::{Value, json};
use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};
use truetick_client::{View, Walls};
use truetick_content::WorldPack;
use truetick_protocol::*;
use truetick_sim::{Character, EntityId, Input, Saved, Secret, World};
use truetick_zone::{
    Batch, Ended, Frame, Handoff, Kind, Link, Login, OneThread, Options, RecentHistory, Report,
    Zone,
};

/// Everything stands still, within reach of where players appear. Tables can be appended.
pub(crate) const VILLAGE: &str = r#"
[zones.field]
generate = { width = 200, height = 64 }
start = { x = 30.5, y = 30.5 }
regions = [{ id = "green", x = 20, y = 20, width = 20, height = 20 }]
spawns = [
  { creature = "dummy", x = 31.5, y = 30.5 },
  { creature = "elder", x = 30.5, y = 31.5 },
  { creature = "rat", x = 30.5, y = 29.5 },
  { creature = "ogre", x = 31.5, y = 29.5 },
  { resource = "tree", x = 29.5, y = 30.5 },
]
[player]
skills = ["slash"]
kit = [{ item = "potion", quantity = 90 }, { item = "gold", quantity = 777 }]
[skills.slash]
damage = 9
cooldown_seconds = 2
[items.potion]
consume = { health = 1 }
[items.wood]
[resources.tree]
item = "wood"
charges = 1
cooldown_seconds = 0.1
regrow_seconds = 0.1
[shops.stall]
offers = [{ item = "potion", price = 10 }, { item = "wood", price = 1, stock = 1 }]
[quests.firewood]
giver = "elder"
objectives = [{ gather = "wood" }]
[creatures]
dummy = { role = "dummy" }
elder = { role = "townsfolk", shop = "stall" }
rat = { max_health = 1 }
ogre = { max_health = 1, boss = true }
"#;

pub(crate) const CODECS: [Codec; 2] = [Codec::Json, Codec::Binary];

pub(crate) fn load(toml: &str) -> WorldPack {
    truetick_content::load_files(&[("world.toml", toml.as_bytes())])
        .unwrap_or_else(|problems| panic!("{problems}"))
}

pub(crate) fn options(codec: Codec, sync: SyncMode) -> Options {
    Options { codec, sync, version: Some(2), verbosity: Verbosity::Full, client: "tab".into() }
}

pub(crate) fn lean(sync: SyncMode) -> Options {
    Options { verbosity: Verbosity::Lean, ..options(Codec::Binary, sync) }
}

pub(crate) fn plain() -> Options {
    options(Codec::Json, SyncMode::Snapshot)
}

pub(crate) fn walk(x: f64, y: f64) -> Value {
    json!({ "action": "move", "data": { "position": { "x": x, "y": y } } })
}

pub(crate) fn attack(target: &str, skill: &str) -> Value {
    json!({ "action": "attack", "data": { "targetId": target, "skillId": skill } })
}

pub(crate) fn interact(target: &str, how: &str) -> Value {
    json!({ "action": "interact", "data": { "targetId": target, "interactionType": how } })
}

pub(crate) fn drop_potion() -> Value {
    let data = json!({ "subAction": "drop", "itemId": "potion", "quantity": 1 });
    json!({ "action": "inventory", "data": data })
}

/// What lies between the two ends.
#[derive(Default)]
pub(crate) struct Wire {
    /// The peer reads nothing, and the kernel takes no more.
    pub is_stalled: bool,
    /// The peer has closed, after what it sent.
    pub has_hung_up: bool,
    pub close_code: Option<u16>,
    /// What the peer sends takes so many ticks to arrive.
    pub delay_ticks: usize,
    /// By the tick in which it was sent.
    under_way: VecDeque<VecDeque<(Kind, Vec<u8>)>>,
    to_zone: VecDeque<(Kind, Vec<u8>)>,
    to_peer: Vec<(Kind, Vec<u8>)>,
}

impl Wire {
    fn delay(&mut self) {
        self.under_way.push_back(std::mem::take(&mut self.to_zone));
        if self.under_way.len() > self.delay_ticks {
            self.to_zone = self.under_way.pop_front().unwrap();
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Pipe(Arc<Mutex<Wire>>);

impl Pipe {
    fn wire(&self) -> MutexGuard<'_, Wire> {
        self.0.lock().unwrap()
    }
}

impl Link for Pipe {
    fn receive<T>(&mut self, read: impl FnOnce(Frame<'_>) -> T) -> Result<Option<T>, Ended> {
        let mut wire = self.wire();
        match wire.to_zone.pop_front() {
            Some((Kind::Text, bytes)) => Ok(Some(read(Frame::Text(&bytes)))),
            Some((Kind::Binary, bytes)) => Ok(Some(read(Frame::Binary(&bytes)))),
            Some((Kind::Ping, _)) => Ok(Some(read(Frame::Control))),
            None if wire.has_hung_up => Err(Ended::Gone),
            None => Ok(None),
        }
    }

    fn arrived_ms(&self, now_ms: u64) -> u64 {
        now_ms.saturating_sub(30)
    }

    fn send(&mut self, batch: Batch<'_>) {
        self.wire().to_peer.extend(batch.messages().map(|(kind, bytes)| (kind, bytes.to_vec())));
    }

    fn backlog_bytes(&self) -> usize {
        let wire = self.wire();
        wire.to_peer.iter().filter(|_| wire.is_stalled).map(|(_, bytes)| bytes.len()).sum()
    }

    fn close(&mut self, code: u16, _: &str) {
        assert_eq!(self.wire().close_code.replace(code), None, "closed twice");
    }

    fn poll_closed(&mut self) -> bool {
        true
    }
}

/// One connection's far end.
pub(crate) struct Peer {
    pub id: String,
    pub view: View,
    pub messages: Vec<ServerMessage>,
    /// The same, as they came.
    pub frames: Vec<Vec<u8>>,
    pub answers_pings: bool,
    pub pipe: Pipe,
    codec: Codec,
    decoder: BinaryDecoder,
}

impl Peer {
    pub(crate) fn wire(&self) -> MutexGuard<'_, Wire> {
        self.pipe.wire()
    }

    pub(crate) fn close_code(&self) -> Option<u16> {
        self.wire().close_code
    }

    pub(crate) fn send_text(&self, text: &str) {
        self.wire().to_zone.push_back((Kind::Text, text.into()));
    }

    pub(crate) fn send(&self, message: Value) {
        let text = message.to_string();
        match (self.codec, ClientMessage::from_json(text.as_bytes())) {
            (Codec::Binary, Ok(it)) => {
                self.wire().to_zone.push_back((Kind::Binary, it.to_binary()))
            }
            _ => self.send_text(&text),
        }
    }

    pub(crate) fn intend(&self, id: impl ToString, payload: Value) {
        self.send(
            json!({ "type": "intent", "clientIntentId": id.to_string(), "payload": payload }),
        );
    }

    pub(crate) fn chat(&self, message: &str) {
        self.send(json!({ "type": "chat", "payload": { "message": message } }));
    }

    pub(crate) fn resume(&self, tick: u64, hash: Hash) {
        self.send(json!({ "type": "resume", "payload": { "tickId": tick, "stateHash": hash } }));
    }

    fn read(&mut self) {
        if self.wire().is_stalled {
            return;
        }
        let arrived = std::mem::take(&mut self.wire().to_peer);
        for (kind, bytes) in arrived {
            let messages = match kind {
                Kind::Text => vec![serde_json::from_slice(&bytes).unwrap()],
                Kind::Binary => self.decoder.decode(&bytes).unwrap(),
                Kind::Ping => {
                    let pong = self.answers_pings.then_some((kind, bytes));
                    self.wire().to_zone.extend(pong);
                    continue;
                }
            };
            for message in &messages {
                let ServerMessage::Snapshot(snapshot) = message else { continue };
                let folded = self.view.fold(snapshot).unwrap();
                assert_eq!(folded.drift.unwrap_or_default(), Hundredths(0), "{snapshot:?}");
            }
            self.messages.extend(messages);
            self.frames.push(bytes);
        }
    }

    pub(crate) fn forget(&mut self) {
        self.messages.clear();
        self.frames.clear();
    }

    pub(crate) fn me(&self) -> &Entity {
        self.view.entity(&self.id).unwrap()
    }

    /// The id of the first entity in view that has this template or kind.
    #[track_caller]
    pub(crate) fn find(&self, what: &str) -> String {
        let is_it = |it: &Traits| it.template_id.as_ref().unwrap_or(&it.kind) == what;
        self.view.entities().find(|it| is_it(&it.traits)).expect(what).id.clone()
    }

    pub(crate) fn potions(&self) -> u32 {
        let stacks = self.view.own().inventory.iter();
        stacks.filter(|it| it.template_id == "potion").map(|it| it.quantity).sum()
    }

    /// Each message's `type`, but `full` or `delta` for a snapshot and `eventType` for an event.
    pub(crate) fn outline(&self) -> Vec<String> {
        self.messages.iter().map(|message| label(&json!(message)).to_owned()).collect()
    }

    /// The messages with one label of [`Self::outline`].
    pub(crate) fn all(&self, wanted: &str) -> Vec<Value> {
        self.messages.iter().map(|it| json!(it)).filter(|it| label(it) == wanted).collect()
    }

    pub(crate) fn snapshots(&self) -> impl Iterator<Item = &Snapshot> {
        self.messages.iter().filter_map(|message| match message {
            ServerMessage::Snapshot(snapshot) => Some(&**snapshot),
            _ => None,
        })
    }

    pub(crate) fn confirmations(&self) -> Vec<Confirmation> {
        self.snapshots().flat_map(Snapshot::confirmations).cloned().collect()
    }

    /// The intents' ids, of the errors with one code. It is empty for what was no intent.
    pub(crate) fn errors(&self, code: ErrorCode) -> Vec<String> {
        let id = |message: &ServerMessage| match message {
            ServerMessage::Error { payload } if payload.code == code => {
                Some(payload.client_intent_id.clone().unwrap_or_default())
            }
            _ => None,
        };
        self.messages.iter().filter_map(id).collect()
    }

    pub(crate) fn summaries(&self) -> Vec<Summary> {
        let summary = |message: &ServerMessage| match message {
            ServerMessage::CausalCatchupSummary { payload } => Some(payload.clone()),
            _ => None,
        };
        self.messages.iter().filter_map(summary).collect()
    }
}

fn label(message: &Value) -> &str {
    match message["type"].as_str().unwrap() {
        "snapshot" if message["payload"]["delta"].is_null() => "full",
        "snapshot" => "delta",
        "event" => message["payload"]["eventType"].as_str().unwrap(),
        other => other,
    }
}

/// Indexed by what [`Self::connect`] returns, it gives the peer.
pub(crate) struct Rig {
    pub zone: Zone<Pipe>,
    /// Of all ticks so far, which is what a store would have journaled.
    pub inputs: Vec<Input>,
    now_ms: u64,
    peers: Vec<Peer>,
    offline: BTreeMap<EntityId, Character>,
    walls: Arc<Walls>,
}

impl Rig {
    pub(crate) fn new(toml: &str) -> Self {
        Self::of_zone(&load(toml), "field", 0)
    }

    pub(crate) fn of_zone(pack: &WorldPack, zone: &str, number: u64) -> Self {
        let saved = Saved::empty(zone.into(), number, zone.into());
        let world = World::restore(saved, pack.content.clone(), Secret::from_seed(1)).unwrap();
        let mut rig = Self {
            zone: Zone::new(world, RecentHistory::default()),
            inputs: Vec::new(),
            now_ms: 0,
            peers: Vec::new(),
            offline: BTreeMap::new(),
            walls: Arc::new(Walls::from_map_json(pack.map_json(zone).unwrap()).unwrap()),
        };
        rig.tick();
        rig
    }

    /// The village, with players 1 to `N` in it, who have forgotten their welcome.
    pub(crate) fn village<const N: usize>() -> (Self, [usize; N]) {
        let mut rig = Self::new(VILLAGE);
        let peers = std::array::from_fn(|index| rig.enter(index as u64 + 1, plain()));
        rig.forget();
        (rig, peers)
    }

    pub(crate) fn connect(&mut self, number: u64, options: Options) -> usize {
        let (peer, handoff) = self.log_in(number, options);
        self.admit(handoff);
        peer
    }

    pub(crate) fn admit(&mut self, handoff: Handoff<Pipe>) {
        self.zone.admit(handoff, self.now_ms);
    }

    /// Passes on whoever has taken a portal. Their peers stay with the rig that made them.
    pub(crate) fn hand_off_to(&mut self, other: &mut Self) {
        for report in self.zone.take_reports() {
            if let Report::HandedOff(handoff) = report {
                other.offline.extend(self.offline.remove_entry(&handoff.session.login.player));
                other.admit(*handoff);
            }
        }
    }

    /// A connection that has not yet reached the zone.
    pub(crate) fn log_in(&mut self, number: u64, options: Options) -> (usize, Handoff<Pipe>) {
        let (player, pipe) = (EntityId::player(number), Pipe::default());
        self.peers.push(Peer {
            id: player.to_string(),
            view: match options.sync {
                SyncMode::Snapshot => View::new(),
                SyncMode::Relay => View::relay(self.walls.clone()),
            },
            messages: Vec::new(),
            frames: Vec::new(),
            answers_pings: true,
            pipe: pipe.clone(),
            codec: options.codec,
            decoder: BinaryDecoder::default(),
        });
        let (name, session_token) = (format!("Hero {number}"), format!("token-{number}"));
        let login = Login { number: 1, player, name, session_token, options };
        (self.peers.len() - 1, Handoff::new(login, pipe, self.now_ms))
    }

    /// Connects, and waits for the character: one tick to load it, and one to place it.
    pub(crate) fn enter(&mut self, number: u64, options: Options) -> usize {
        let peer = self.connect(number, options);
        self.ticks(2);
        peer
    }

    pub(crate) fn forget(&mut self) {
        self.peers.iter_mut().for_each(Peer::forget);
    }

    pub(crate) fn ticks(&mut self, count: u32) {
        (0..count).for_each(|_| self.tick());
    }

    pub(crate) fn tick(&mut self) {
        self.step();
        self.publish();
    }

    /// A tick that the store has not yet taken.
    pub(crate) fn step(&mut self) {
        self.peers.iter().for_each(|peer| peer.wire().delay());
        self.now_ms += self.zone.rate().ms_of(1);
        self.zone.receive(self.now_ms, &OneThread);
        let stepped = self.zone.step().1;
        self.inputs.extend_from_slice(&stepped.inputs);
        let departures = &stepped.outcome.ledger.departures;
        self.offline.extend(departures.iter().map(|it| (it.id, it.clone())));
        for player in self.zone.take_wanted() {
            self.zone.loaded(player, self.offline.get(&player).cloned().map(Box::new));
        }
    }

    pub(crate) fn publish(&mut self) {
        let newest = self.zone.world().tick();
        while self.zone.publish(newest, self.now_ms, &OneThread).is_some() {}
        self.peers.iter_mut().for_each(Peer::read);
    }

    /// A tick's time, in which the world stands still.
    pub(crate) fn pause(&mut self) {
        self.now_ms += self.zone.rate().ms_of(1);
        self.zone.receive(self.now_ms, &OneThread);
        self.zone.send_replies(self.now_ms, &OneThread);
        self.peers.iter_mut().for_each(Peer::read);
    }
}

impl std::ops::Index<usize> for Rig {
    type Output = Peer;

    fn index(&self, peer: usize) -> &Peer {
        &self.peers[peer]
    }
}

impl std::ops::IndexMut<usize> for Rig {
    fn index_mut(&mut self, peer: usize) -> &mut Peer {
        &mut self.peers[peer]
    }
}
