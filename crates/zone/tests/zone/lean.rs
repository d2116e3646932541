//! What a lean client of version 2 is spared, and that it loses no truth by that.

use crate::harness::*;
use serde_json::json;
use truetick_protocol::{Codec, ServerTruth, SyncMode};
use truetick_zone::Options;

#[test]
fn the_welcome_has_the_newest_version_that_both_sides_know() {
    for (given, spoken) in [(None, 1), (Some(1), 1), (Some(2), 2), (Some(99), 2)] {
        let mut rig = Rig::new(VILLAGE);
        let ada = rig.enter(1, Options { version: given, ..lean(SyncMode::Snapshot) });
        rig.tick();
        assert_eq!(rig[ada].all("welcome")[0]["payload"]["protocolVersion"], spoken);
        // Version 1 has a first byte for the part, and version 2 the snapshot's flags.
        assert_eq!(rig[ada].frames.last().unwrap()[0] >= 128, spoken == 2);
    }
}

#[test]
fn stamps_have_only_their_tick_and_moves_are_only_orders() {
    let (mut rig, [full]) = Rig::village();
    let ada = rig.enter(2, lean(SyncMode::Relay));
    let dummy = rig[ada].find("dummy");
    rig[ada].intend("hit", attack(&dummy, "slash"));
    rig[ada].intend("go", walk(35.0, 36.0));
    rig.tick();

    let truth = ServerTruth { tick_id: rig[ada].view.tick(), ..Default::default() };
    let answers = rig[ada].confirmations();
    assert_eq!(answers.iter().map(|it| it.server_truth).collect::<Vec<_>>(), [truth; 2]);
    let mut expected = rig[full].all("action");
    expected[0]["payload"]["data"]["serverTruth"] = json!(truth);
    assert_eq!(rig[ada].all("action"), expected);
    assert_eq!(json!(rig[ada].me().order.unwrap().target), json!({ "x": 35.0, "y": 36.0 }));
}

#[test]
fn a_short_state_hash_serves_to_resume() {
    let (mut rig, [full]) = Rig::village();
    let ada = rig.enter(2, lean(SyncMode::Snapshot));
    let (tick, hash) = (rig[ada].view.tick(), rig[ada].view.state_hash());
    assert_eq!(hash, rig[full].view.state_hash().short());
    for (tick, status) in [(tick, "matched"), (tick - 1, "diverged")] {
        rig.forget();
        rig[ada].resume(tick, hash);
        rig.ticks(11);
        assert_eq!(rig[ada].all("resumed")[0]["payload"]["status"], status);
    }
}

#[test]
fn positions_come_ever_more_seldom_after_a_full_snapshot() {
    let (mut rig, []) = Rig::village();
    let ada = rig.enter(1, lean(SyncMode::Relay));
    let joined = rig[ada].view.tick();
    rig.ticks(660);
    let placing =
        rig[ada].all("delta").into_iter().filter(|it| it["payload"]["positions"].is_object());
    let seconds: Vec<_> =
        placing.map(|it| (it["tickId"].as_u64().unwrap() - joined) / 10).collect();
    assert_eq!(seconds, [2, 8, 32, 64]);
}

#[test]
fn quiet_ticks_all_come_five_at_a_time_and_whatever_happens_comes_at_once() {
    for sync in [SyncMode::Snapshot, SyncMode::Relay] {
        let mut rig = Rig::new(VILLAGE);
        let [ada, bob] = [(1, lean(sync)), (2, options(Codec::Binary, sync))]
            .map(|(number, it)| rig.enter(number, it));
        let settle = |rig: &mut Rig| {
            rig.ticks(120);
            while rig[ada].view.tick() == rig[bob].view.tick() {
                rig.tick();
            }
            rig.forget();
        };
        settle(&mut rig);
        rig.ticks(50);
        assert_eq!((rig[ada].snapshots().count(), rig[ada].frames.len()), (50, 10));
        assert_eq!(rig[bob].frames.len(), 50);

        let happenings: [fn(&Peer, &Peer); 4] = [
            |ada, _| ada.send(json!({ "type": "ping" })),
            |ada, _| ada.intend("refused", walk(-1.0, 0.0)),
            |_, bob| bob.chat("hello"),
            |_, bob| bob.intend("go", walk(50.0, 30.0)),
        ];
        for happen in happenings {
            settle(&mut rig);
            happen(&rig[ada], &rig[bob]);
            rig.tick();
            assert_eq!(rig[ada].view.tick(), rig[bob].view.tick());
        }
        // A relay client is told nothing of a walk that goes on, but needs its ticks.
        rig.forget();
        rig.ticks(38);
        assert_eq!(rig[ada].frames.len(), 38);
    }
}

#[test]
fn no_tick_is_held_back_while_a_cooldown_runs() {
    let mut rig = Rig::new(
        "zones.field.generate = { width = 9, height = 9 }
         player.skills = ['pray']
         skills.pray = { radius = 1, range = 0, damage = 1, cooldown_seconds = 10 }",
    );
    let ada = rig.enter(1, lean(SyncMode::Snapshot));
    rig[ada].intend("pray", json!({ "action": "useSkill", "data": { "skillId": "pray" } }));
    rig.forget();
    rig.ticks(100);
    assert_eq!(rig[ada].frames.len(), 100);
    rig.ticks(100);
    assert!(rig[ada].frames.len() < 150);
}

#[test]
fn a_look_says_nothing_of_the_player_whom_it_was_taken_from() {
    let (mut rig, [first]) = Rig::village();
    rig[first].wire().has_hung_up = true;
    rig.ticks(50);
    let ada = rig.enter(2, lean(SyncMode::Snapshot));
    let sent = String::from_utf8_lossy(&rig[ada].frames.concat()).into_owned();
    assert!(sent.contains("Hero 2") && !sent.contains("Hero 1"), "{sent}");
}
