//! Whatever players do, what they fold from deltas is what the world holds.

use crate::harness::*;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use truetick_protocol::{Position, ServerMessage, SnapshotPayload, SyncMode};
use truetick_sim::{Detail, Distance, EntityId, Hasher};
use truetick_zone::Options;

const PLAYERS: u64 = 8;
const TICKS: u64 = 400;

fn wilds(wolf_health: u32, view_radius: u32, view_limit: u32) -> String {
    format!(
        r#"
[zones.field]
generate = {{ width = 80, height = 24, wall_percent = 8 }}
start = {{ x = 58, y = 8, width = 8, height = 8 }}
spawns = [{{ creature = "wolf", count = 20 }}, {{ resource = "tree", count = 12 }}]
[clock]
day_seconds = 24
weather_seconds = 3
weathers = {{ clear = 1, rain = 1 }}
[limits]
view_radius = {view_radius}
view_limit = {view_limit}
[rules]
respawn_seconds = 0.5
loot_seconds = 4
linger_seconds = 0.3
fight_linger_seconds = 0.6
interact_range = 9
[player]
max_health = 30
speed = 12
skills = ["frost"]
kit = [{{ item = "potion", quantity = 50 }}, {{ item = "boots" }}]
[skills]
attack = {{ damage = [6, 14], range = 6, cooldown_seconds = 0.3 }}
frost = {{ damage = 3, range = 9, mana = 2, effect = "slow" }}
[effects.slow]
duration_seconds = 1.5
speed_percent = -50
health_per_second = -2
[items]
potion = {{ consume = {{ health = 5 }} }}
boots = {{ equip = {{ slot = "feet", speed_percent = 30, max_health = 5 }} }}
[resources]
tree = {{ item = "potion", charges = 1, regrow_seconds = 2 }}
[loot]
wolf = {{ drops = [{{ item = "gold", quantity = [1, 9] }}] }}
[creatures.wolf]
max_health = {wolf_health}
skills = ["attack"]
aggro_radius = 3
wander_radius = 5
respawn_seconds = 1
experience = 60
loot = "wolf"
"#
    )
}

struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 = Hasher::default().hash(1, &self.0);
        self.0 % bound
    }
}

fn any_intent(peer: &Peer, dice: &mut Dice) -> Value {
    let place = dice.below(peer.view.entities().len() as u64) as usize;
    let target = peer.view.entities().nth(place).unwrap();
    let boots =
        |how| json!({ "action": "inventory", "data": { "subAction": how, "itemId": "boots" } });
    match (dice.below(12), target.traits.kind.as_str()) {
        (0..3, _) => walk(dice.below(8_000) as f64 / 100.0, dice.below(2_400) as f64 / 100.0),
        (3, _) => drop_potion(),
        (4, _) => boots(["equip", "unequip"][dice.below(2) as usize]),
        (_, "loot") => interact(&target.id, "pickup"),
        (_, "resource") => interact(&target.id, "gather"),
        (5 | 6, _) => attack(&target.id, "frost"),
        _ => attack(&target.id, "attack"),
    }
}

/// Against the sim itself, so that a fault which deltas and full snapshots share is found too.
fn assert_shows_the_world(rig: &Rig, peer: &Peer) {
    let world = rig.zone.world();
    let (me, limits) = (peer.id.parse::<EntityId>().unwrap(), &world.content().limits);
    let here = world.entity(me).unwrap().body.position;
    let mut found = 0;
    let has_a_body = |detail: &Detail| !matches!(detail, Detail::Chronicle(_));
    for (id, entity) in world.entities().filter(|(_, it)| has_a_body(&it.detail)) {
        let at = entity.body.position;
        let Some(shown) = peer.view.entity(&id.to_string()) else {
            let is_near = at.is_within(limits.view_radius, here);
            assert!(!is_near || peer.view.world().view_limited, "{id} is hidden from {me}");
            continue;
        };
        found += 1;
        assert!(at.is_within(limits.view_radius + Distance::units(2), here), "{id} is too far");
        assert_eq!(shown.position, Position::from_hundredths(at.x, at.y), "{id}");
        assert_eq!(shown.direction, entity.body.direction, "{id}");
        let health = match &*entity.detail {
            Detail::Player(player) => Some(player.fighter.health),
            Detail::Creature(creature) => Some(creature.fighter.health),
            _ => None,
        };
        assert_eq!(shown.traits.health, health, "{id}");
    }
    assert_eq!(found, peer.view.entities().len(), "something in view is gone from the world");
    assert!(found <= limits.view_limit as usize && peer.view.entity(&peer.id).is_some());
    let (player, own) = (world.player(me).unwrap(), peer.view.own());
    assert_eq!((own.gold, own.experience), (player.gold, player.experience));
    assert!(
        own.inventory.iter().map(|it| it.quantity).eq(player.bag.values().map(|it| it.quantity))
    );
}

/// Five zones hear the same intents. In the first four each player has another dialect, and in the
/// last it gives no version, and so gets the full snapshots that the others' views must equal.
fn play(seed: u64, seen: &mut BTreeSet<String>) {
    let mut dice = Dice(seed);
    let view_limit = [7, 256][seed as usize % 2];
    let mut rigs = [(); 5].map(|()| Rig::new(&wilds(20, 10, view_limit)));
    let mut peers = [None; PLAYERS as usize];
    for tick in 0..TICKS {
        if tick == TICKS / 2 {
            let content = load(&wilds(12, 8, view_limit + 2)).content;
            rigs.iter_mut().for_each(|rig| rig.zone.patch(content.clone()));
        }
        for (number, peer) in (1..).zip(&mut peers) {
            match (*peer, dice.below(100)) {
                (None, 0..15) | (Some(_), 0) => {
                    let sync = [SyncMode::Snapshot, SyncMode::Relay][dice.below(2) as usize];
                    let mut all = CODECS.map(|codec| options(codec, sync)).to_vec();
                    all.push(Options { version: Some(1), ..all[1].clone() });
                    // So that each zone has all three at once.
                    all.rotate_left(dice.below(3) as usize);
                    all.extend([lean(sync), Options { version: None, ..all[0].clone() }]);
                    for (rig, options) in rigs.iter_mut().zip(all) {
                        *peer = Some(rig.connect(number, options));
                    }
                }
                (Some(leaving), 1) => {
                    rigs.iter().for_each(|rig| rig[leaving].wire().has_hung_up = true);
                    *peer = None;
                }
                (Some(peer), 50..) if rigs[0][peer].view.is_synced() => {
                    let intent = any_intent(&rigs[0][peer], &mut dice);
                    rigs.iter().for_each(|rig| rig[peer].intend(tick, intent.clone()));
                }
                _ => {}
            }
        }
        rigs.iter_mut().for_each(Rig::tick);
        for &peer in peers.iter().flatten().filter(|&&peer| rigs[0][peer].view.is_synced()) {
            let [one, second, third, lean, refreshed] = rigs.each_ref().map(|rig| &rig[peer]);
            let told = |peer: &Peer| {
                let is_told = |it: &&ServerMessage| !matches!(it, ServerMessage::Welcome { .. });
                peer.messages.iter().filter(is_told).cloned().collect::<Vec<_>>()
            };
            assert_eq!([told(second), told(third)], [told(one), told(one)], "the dialects differ");
            if lean.view.tick() == one.view.tick() {
                assert!(lean.view.entities().eq(one.view.entities()));
                assert_eq!(
                    (lean.view.own(), lean.view.world()),
                    (one.view.own(), one.view.world())
                );
                seen.insert("lean".into());
            }
            assert_shows_the_world(&rigs[0], one);
            if let SnapshotPayload::Full(_) = refreshed.snapshots().next().unwrap().payload {
                assert!(one.view.entities().eq(refreshed.view.entities()));
                assert_eq!(one.view.own(), refreshed.view.own());
                assert_eq!(one.view.world(), refreshed.view.world());
                seen.insert("comparison".into());
            }
            seen.extend(one.outline());
            seen.extend(one.view.world().view_limited.then(|| "limit".into()));
        }
        rigs.iter_mut().for_each(Rig::forget);
    }
}

#[test]
fn folded_deltas_equal_a_fresh_snapshot_in_every_codec_and_mode() {
    let mut seen = BTreeSet::new();
    for seed in 0..8 {
        println!("seed {seed}");
        play(seed, &mut seen);
    }
    let wanted = "comparison lean limit death respawn loot_drop level_up player_join player_leave";
    for what in wanted.split(' ') {
        assert!(seen.contains(what), "no run had any {what}");
    }
}

#[test]
fn an_idle_world_still_sends_a_chained_delta_each_tick_and_a_view_hash_each_second() {
    let (mut rig, [ada]) = Rig::village();
    rig.ticks(50);
    assert_eq!(rig[ada].outline(), ["delta"; 50]);
    assert_eq!(rig[ada].snapshots().filter(|it| it.view_hash.is_some()).count(), 5);
    for pair in rig[ada].frames.windows(2) {
        let [before, after] = [0, 1].map(|n| serde_json::from_slice::<Value>(&pair[n]).unwrap());
        for holder in [&after, &after["payload"]] {
            assert_eq!(holder["previousTickId"], before["tickId"]);
            assert_eq!(holder["previousStateHash"], before["stateHash"]);
        }
        assert_eq!(after["payload"]["delta"], json!({}));
    }
}

#[test]
fn a_client_without_a_version_gets_a_full_snapshot_every_two_seconds() {
    let mut rig = Rig::new(VILLAGE);
    let old = rig.enter(1, Options { version: None, ..plain() });
    rig.ticks(60);
    let ticks: Vec<_> = rig[old].all("full").iter().map(|it| it["tickId"].clone()).collect();
    assert_eq!(ticks, [3, 23, 43, 63]);
    assert_eq!(rig[old].all("delta").len(), 57);
}

#[test]
fn nothing_of_a_tick_is_shown_before_it_is_published() {
    let (mut rig, [ada, bob]) = Rig::village();
    let shown = rig[ada].view.tick();
    rig[ada].intend("drop", drop_potion());
    rig[ada].chat("hello");
    let late = rig.connect(3, plain());
    (0..3).for_each(|_| rig.step());
    rig[bob].send(json!({ "type": "ping" }));
    rig.pause();
    assert!(rig[ada].messages.is_empty() && rig[late].messages.is_empty());
    assert_eq!(rig[bob].outline(), ["pong"]);
    assert_eq!(rig[bob].all("pong")[0]["tickId"], shown);
    let threads = &truetick_zone::OneThread;
    assert!(rig.zone.publish(truetick_sim::Tick(shown), 0, threads).is_none());

    rig.publish();
    let expected = ["delta", "action", "loot_drop", "chat", "delta", "player_join", "delta"];
    assert_eq!(rig[ada].outline(), expected);
    assert_eq!(rig[late].outline(), ["welcome", "full", "delta"]);
    assert_eq!(rig[ada].potions(), 89);
}
