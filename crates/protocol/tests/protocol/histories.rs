//! Random histories, written as the server writes them, read the same in every dialect and fold
//! into the truth.

use crate::harness::{decode_packet, seeded};
use proptest::collection::{btree_map, vec};
use proptest::option::of;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::json;
use std::collections::BTreeMap;
use truetick_protocol::server::*;
use truetick_protocol::*;

const IDS: [&str; 8] = [
    "player-1",
    "npc-2",
    "player-300",
    "loot-4",
    "npc-50000",
    "resource-node-6",
    "player-7",
    "npc-18446744073709551615",
];

/// What one tick does to one entity.
#[derive(Clone, Debug)]
struct Change {
    step: (i32, i32),
    teleported: bool,
    direction: Option<u16>,
    order: Option<Option<Order>>,
    traits: Option<Traits>,
}

#[derive(Clone, Debug)]
struct Tick {
    entities: Vec<(bool, Option<Change>)>,
    is_full: bool,
    reconciles: bool,
    gold: Option<u64>,
    confirmations: Vec<(String, Option<u32>, bool)>,
}

fn traits() -> impl Strategy<Value = Traits> {
    let word = || "idle|dead|[a-z\"é]{0,3}";
    let numbers = proptest::array::uniform3(of(prop_oneof![0..3_u32, any::<u32>()]));
    let lists = (of(btree_map(word(), word(), 0..2)), of(vec(word(), 1..3)), of(any::<u64>()));
    (".{0,6}", of(word()), numbers, lists).prop_map(|(name, state, numbers, lists)| {
        let ([health, mana, remaining], (equipment, effects, gold)) = (numbers, lists);
        let items = gold.map(|quantity| [ItemAmount { id: "gold".into(), quantity }]);
        let traits = json!({
            "kind": "monster", "name": name, "state": state, "health": health, "mana": mana,
            "remaining": remaining, "equipment": equipment, "effects": effects, "items": items,
        });
        serde_json::from_value(traits).unwrap()
    })
}

fn change() -> impl Strategy<Value = Change> {
    // Around the edges of every form, and far beyond them.
    let step = prop_oneof![
        (0..=1, 0..=1),
        (-7..=7, -7..=7),
        (33..=37, -37..=-33),
        (84..=92, -92..=-84),
        (125..=130, -130..=-125),
        (-9000..9000, -99..99)
    ];
    let order = prop_oneof![(0..409_600, 0..409_600, 0..5000), (0..12_000, 0..9, Just(500))];
    let direction = of(prop_oneof![0..360_u16, 314..316_u16]);
    let order = order.prop_map(|(x, y, speed)| Order {
        target: Position::from_hundredths(x, y),
        speed: Hundredths(speed),
    });
    let seldom_traits = proptest::option::weighted(0.15, traits());
    (
        step,
        prop::bool::weighted(0.1),
        direction,
        of(proptest::option::weighted(0.9, order)),
        seldom_traits,
    )
        .prop_map(|(step, teleported, direction, order, traits)| Change {
            step,
            teleported,
            direction,
            order,
            traits,
        })
}

fn history() -> impl Strategy<Value = Vec<Tick>> {
    let chance = prop::bool::weighted;
    let entities = vec((chance(0.85), of(change())), IDS.len());
    let confirmations = vec((".{0,4}", any::<Option<u32>>(), any::<bool>()), 0..3);
    let tick = (entities, chance(0.1), chance(0.3), any::<Option<u64>>(), confirmations).prop_map(
        |(entities, is_full, reconciles, gold, confirmations)| Tick {
            entities,
            is_full,
            reconciles,
            gold,
            confirmations,
        },
    );
    vec(tick, 1..20)
}

/// The server's side: the truth, and one viewer's list.
struct Stage {
    sync: SyncMode,
    tick: u64,
    truth: Vec<Entity>,
    shown: Vec<Shown>,
    updates: Vec<Option<Update>>,
    list: Vec<usize>,
    /// For each dialect.
    looks: [Introduced; 4],
    own: Own,
}

fn pose(entity: &Entity) -> Pose {
    Pose {
        position: entity.position,
        direction: entity.direction,
        order: entity.order,
        fraction: [0; 2],
        pace: entity.order.map_or(0, |it| it.speed.0 as u16 / 10),
    }
}

impl Stage {
    fn new(sync: SyncMode, ids: impl Iterator<Item = String>) -> Self {
        let entity = |id| {
            let at = Position::from_hundredths(50, 50);
            json!({ "id": id, "kind": "player", "name": "Ada", "position": at, "direction": 0 })
        };
        let truth: Vec<Entity> = serde_json::from_value(ids.map(entity).collect()).unwrap();
        let mut looks = Looks::default();
        let show = |it: &Entity| {
            Shown::new(it.id.clone(), pose(it), it.traits.clone().into(), looks.of(&it.traits))
        };
        let shown = truth.iter().map(show).collect();
        let (updates, list, looks, own) = Default::default();
        Self { sync, tick: 126, truth, shown, updates, list, looks, own }
    }

    /// The tick's snapshot in each dialect.
    fn play(&mut self, tick: &Tick) -> [Vec<u8>; 4] {
        self.tick += 1;
        self.own.gold = tick.gold.unwrap_or(self.own.gold);
        let all = self.truth.iter_mut().zip(&mut self.shown).zip(&tick.entities);
        self.updates = all
            .map(|((entity, shown), (_, change))| {
                let Some(change) = change else {
                    return shown.is_striding().then(|| shown.update(pose(entity), None, false));
                };
                entity.position.x.0 += change.step.0;
                entity.position.y.0 += change.step.1;
                entity.direction = change.direction.unwrap_or(entity.direction);
                entity.order = change.order.unwrap_or(entity.order);
                entity.traits = change.traits.clone().unwrap_or(entity.traits.clone());
                Some(shown.update(
                    pose(entity),
                    change.traits.clone().map(Into::into),
                    change.teleported,
                ))
            })
            .collect();
        let had = if tick.is_full { Vec::new() } else { self.list.clone() };
        let entering = (0..self.truth.len()).filter(|index| !had.contains(index));
        self.list = had.iter().copied().chain(entering).filter(|&it| tick.entities[it].0).collect();
        if tick.is_full {
            self.looks = Default::default();
        }
        [
            self.write::<JsonWriter>(Dialect::Json, tick, &had),
            self.write::<V1Writer>(Dialect::BinaryV1, tick, &had),
            self.write::<V2Writer>(Dialect::BinaryV2, tick, &had),
            self.write::<V2Writer>(Dialect::Lean, tick, &had),
        ]
    }

    fn write<W: SnapshotWriter + Default>(
        &mut self,
        dialect: Dialect,
        tick: &Tick,
        had: &[usize],
    ) -> Vec<u8> {
        let (mut writer, mut unchanged) = (W::default(), 0);
        writer.begin(tick.is_full);
        for &index in had {
            let (shown, mut bytes) = (&self.shown[index], Vec::new());
            let update = self.updates[index].as_ref();
            let bits = update.and_then(|it| W::write_change(shown, it, self.sync, &mut bytes));
            match (self.list.contains(&index), bits) {
                (false, _) => writer.left(std::mem::take(&mut unchanged), || shown),
                (true, None) => unchanged += 1,
                (true, Some(bits)) => {
                    writer.changed(std::mem::take(&mut unchanged), shown.group(), bits, &bytes)
                }
            }
        }
        for &index in self.list.iter().filter(|index| !had.contains(index)) {
            writer.entered(&self.shown[index], self.sync, &mut self.looks[dialect as usize]);
        }
        if self.sync == SyncMode::Relay && tick.reconciles && !tick.is_full {
            let in_view = self.list.iter().map(|&index| &self.shown[index]);
            in_view.filter(|it| it.group() != Group::Objects).for_each(|it| writer.placed(it));
        }
        let hash = |tick: u64| Hash(tick.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let head =
            TickHead::new(self.tick, hash(self.tick), hash(self.tick - 1), "vale".into(), hash(1));
        let (own, world) = (serde_json::to_vec(&self.own).unwrap(), Surroundings::default());
        let envelope = Envelope {
            dialect,
            head: &head,
            view_hash: tick.reconciles.then_some(hash(2)),
            world: tick.is_full.then_some(&world),
            own: (tick.is_full || tick.gold.is_some()).then_some(&own),
            confirmations: &self.confirmations(tick),
        };
        let mut out = Vec::new();
        writer.finish(&envelope, &mut out);
        out
    }

    fn confirmations(&self, tick: &Tick) -> Vec<Confirmation> {
        let each = tick.confirmations.iter().map(|(id, cooldown, is_earlier)| {
            let mut confirmation = Confirmation::default();
            confirmation.client_intent_id.clone_from(id);
            confirmation.server_truth.tick_id = self.tick - u64::from(*is_earlier);
            confirmation.server_truth.canonical_intent_hash = Hash(u64::MAX - self.tick);
            confirmation.success = cooldown.is_none();
            confirmation.reason = cooldown.map(|_| "on_cooldown".into());
            confirmation.cooldown_remaining_ticks = *cooldown;
            confirmation
        });
        each.collect()
    }
}

fn fold(held: &mut BTreeMap<String, Entity>, snapshot: &Snapshot) {
    match &snapshot.payload {
        SnapshotPayload::Full(full) => {
            let everyone = full.players.iter().chain(&full.npcs).chain(&full.objects);
            *held = everyone.map(|entity| (entity.id.clone(), entity.clone())).collect();
        }
        SnapshotPayload::Delta(DeltaPayload { delta, .. }) => {
            delta.removed.iter().for_each(|id| assert!(held.remove(id).is_some()));
            for (id, patch) in delta.players.iter().chain(&delta.npcs).chain(&delta.objects) {
                assert_eq!(patch.id.is_some(), !held.contains_key(id));
                held.entry(id.clone()).or_default().apply(patch);
            }
        }
    }
}

fn lean(mut message: ServerMessage) -> ServerMessage {
    let ServerMessage::Snapshot(it) = &mut message else { return message };
    (it.state_hash, it.previous_state_hash) =
        (it.state_hash.short(), it.previous_state_hash.short());
    let confirmations = match &mut it.payload {
        SnapshotPayload::Full(full) => &mut full.confirmations,
        SnapshotPayload::Delta(delta) => {
            delta.previous_state_hash = it.previous_state_hash;
            &mut delta.confirmations
        }
    };
    for truth in confirmations.iter_mut().map(|it| &mut it.server_truth) {
        *truth = ServerTruth { tick_id: truth.tick_id, ..Default::default() };
    }
    message
}

fn assert_codecs_agree(mut stage: Stage, history: &[Tick]) {
    let (mut decoders, mut held) = <([BinaryDecoder; 3], BTreeMap<_, _>)>::default();
    for (index, tick) in history.iter().enumerate() {
        let tick = Tick { is_full: tick.is_full || index == 0, ..tick.clone() };
        let [text, packets @ ..] = stage.play(&tick);
        let message: ServerMessage = serde_json::from_slice(&text).unwrap();
        let expected = [message.clone(), message.clone(), lean(message.clone())];
        for ((decoder, packet), expected) in decoders.iter_mut().zip(packets).zip(expected) {
            assert_eq!(decode_packet(decoder, &packet), [expected]);
        }
        let ServerMessage::Snapshot(snapshot) = message else { panic!("{message:?}") };
        assert_eq!(snapshot.confirmations(), stage.confirmations(&tick));
        fold(&mut held, &snapshot);
        assert_eq!(held.len(), stage.list.len());
        for &index in &stage.list {
            let mut expected = stage.truth[index].clone();
            let actual = &held[&expected.id];
            if let SnapshotPayload::Delta(DeltaPayload { positions: Some(positions), .. }) =
                &snapshot.payload
            {
                let walks = Group::of(&expected.id) != Group::Objects;
                let place = [expected.position.x, expected.position.y];
                assert_eq!(positions.get(&expected.id), walks.then_some(&place));
            }
            let jumped = tick.entities[index].1.as_ref().is_some_and(|change| change.teleported);
            match stage.sync {
                SyncMode::Snapshot => expected.order = None,
                SyncMode::Relay if tick.is_full || jumped => {}
                // Walking is the client's own work there.
                SyncMode::Relay => expected.position = actual.position,
            }
            assert_eq!(*actual, expected);
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn all_dialects_tell_the_same_true_story(history in history()) {
        for sync in [SyncMode::Snapshot, SyncMode::Relay] {
            assert_codecs_agree(Stage::new(sync, IDS.into_iter().map(Into::into)), &history);
        }
    }

    #[test]
    fn damaged_packets_never_panic(history in history(), damage in vec(any::<(Index, u8)>(), 20)) {
        for sync in [SyncMode::Snapshot, SyncMode::Relay] {
            let mut stage = Stage::new(sync, IDS.into_iter().map(Into::into));
            let mut decoders = <[BinaryDecoder; 3]>::default();
            for (tick, (at, byte)) in history.iter().zip(&damage) {
                let [_, packets @ ..] = stage.play(tick);
                for (decoder, mut packet) in decoders.iter_mut().zip(packets) {
                    *at.get_mut(&mut packet) = *byte;
                    let _ = decoder.decode(&[&[0], &*packet].concat());
                }
            }
        }
    }
}

fn tick_of(entities: Vec<(bool, Option<Change>)>, is_full: bool) -> Tick {
    Tick { entities, is_full, reconciles: false, gold: None, confirmations: Vec::new() }
}

#[test]
fn a_crowd_comes_in_parts_and_steady_walkers_cost_a_byte_each_or_in_version_2_nothing() {
    const CROWD: usize = 2000;
    let crowd = || Stage::new(SyncMode::Snapshot, (1..=CROWD).map(|n| format!("player-{n}")));
    let step =
        Change { step: (30, -40), teleported: false, direction: None, order: None, traits: None };
    let mut history = [true, false, false]
        .map(|is_full| tick_of(vec![(true, Some(step.clone())); CROWD], is_full));
    // With gaps just under and at each length of skip.
    for index in [15, 32, 304, 577, 1999] {
        history[2].entities[index].1 = None;
    }
    assert_codecs_agree(crowd(), &history);

    let mut stage = crowd();
    let [[_, full, ..], [_, v1, v2, lean], _] = history.map(|tick| stage.play(&tick));
    assert_eq!(parts(&full).count(), 3);
    // The record's type and length, flags, the hash, and the section's tag and length.
    assert_eq!(v1.len(), CROWD + 3 + 1 + 8 + 3);
    assert_eq!((v2.len(), lean.len()), (1 + 8, 1 + 4));
}

#[test]
fn more_sorts_of_entity_than_there_are_looks_all_come_whole() {
    let mut stage = Stage::new(SyncMode::Snapshot, (1..=300).map(|n| format!("npc-{n}")));
    let mut looks = Looks::default();
    for (number, (entity, shown)) in stage.truth.iter_mut().zip(&mut stage.shown).enumerate() {
        entity.traits.template_id = Some(format!("beast-{}", number / 2));
        entity.traits.max_health = Some(number as u32).filter(|it| it % 3 > 0);
        let look = looks.of(&entity.traits);
        *shown = Shown::new(entity.id.clone(), pose(entity), entity.traits.clone().into(), look);
    }
    assert_codecs_agree(stage, &[true, true].map(|it| tick_of(vec![(true, None); 300], it)));
}

#[test]
fn events_read_the_same_in_every_dialect() {
    let truth = json!({
        "tickId": 0, "logicalIndex": 954, "receivedOrder": 3, "canonicalIntentHash": Hash(77),
    });
    let at = json!({ "x": 1.25, "y": 300 });
    let payloads = [
        json!({ "eventType": "action", "data": {
            "characterId": "player-1", "action": "useSkill", "position": at, "serverTruth": truth,
            "target": at, "targetId": "npc-2", "skillId": "slash", "interactionType": "talk",
            "subAction": "use",
        } }),
        json!({ "eventType": "damage", "data": {
            "sourceId": "npc-2", "targetId": "player-1", "damage": 300, "isCrit": true,
            "damageType": "fire",
        } }),
        json!({ "eventType": "heal", "data": { "sourceId": "npc-2", "targetId": "x", "amount": 7 } }),
        json!({ "eventType": "death", "data": { "targetId": "npc-2", "killerId": "player-1" } }),
        json!({ "eventType": "loot_drop", "data": {
            "lootId": "loot-3", "items": [{ "id": "gold", "quantity": 1_u64 << 40 }], "position": at,
        } }),
        json!({ "eventType": "chat", "data": {
            "playerId": "player-1", "name": "Ada", "channel": "local", "message": "é",
        } }),
        json!({ "eventType": "chat", "data": {
            "playerId": "player-1", "name": "Ada", "channel": "whisper", "message": "idle",
            "to": { "playerId": "player-2", "name": "Bob" },
        } }),
        json!({ "eventType": "skill_released", "data": {
            "sourceId": "npc-2", "skillId": "slam", "from": at, "target": at,
        } }),
        json!({ "eventType": "level_up", "data": { "playerId": "player-1", "level": 2 } }),
        json!({ "eventType": "eclipse", "data": { "from": "a later version" } }),
    ];
    for payload in payloads {
        let is_known = payload["eventType"] != "eclipse";
        let payload: Event = serde_json::from_value(payload).unwrap();
        assert_eq!(!matches!(payload, Event::Other { .. }), is_known, "{payload:?}");
        let message = ServerMessage::Event { tick_id: 0, payload };
        let [text, v1, v2] = [Dialect::Json, Dialect::BinaryV1, Dialect::BinaryV2].map(|dialect| {
            let mut bytes = Vec::new();
            write_message(&message, dialect, &mut bytes);
            bytes
        });
        assert_eq!(serde_json::from_slice::<ServerMessage>(&text).unwrap(), message);
        assert!(v1[0] <= 4, "a client of the first release would skip {message:?}");
        for record in [v1, v2] {
            // The packet starts with a record from a later version, which is skipped.
            let packet = [&[99, 2, 0xff, 0xff], &*record].concat();
            let decoded = decode_packet(&mut BinaryDecoder::default(), &packet);
            assert_eq!(decoded, std::slice::from_ref(&message));
        }
    }
}
