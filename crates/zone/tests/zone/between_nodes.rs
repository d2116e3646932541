//! Connections whose way to the zone is slow, or breaks.

use crate::harness::*;
use truetick_protocol::close;
use truetick_sim::TickRate;
use truetick_zone::Report;
use truetick_zone::relay::{Gateway, RemoteLink, Remotes};

#[test]
fn a_login_that_was_held_up_does_not_displace_a_later_one() {
    let mut rig = Rig::new(VILLAGE);
    let (held_up, handoff) = rig.log_in(1, plain());
    rig.tick();
    let retry = rig.enter(1, plain());
    rig.admit(handoff);
    rig.ticks(2);
    assert_eq!((rig[held_up].close_code(), rig[retry].close_code()), (Some(close::REPLACED), None));
}

#[test]
fn a_zone_is_not_settled_while_an_intent_waits_for_a_tick() {
    let (mut rig, [ada]) = Rig::village();
    rig.step();
    rig[ada].intend("waits", drop_potion());
    rig.pause();
    rig.publish();
    assert!(!rig.zone.is_settled());
    rig.step();
    assert!(!rig.zone.is_settled());
    rig.publish();
    assert!(rig.zone.is_settled());
    assert_eq!(rig[ada].confirmations().len(), 1);
}

#[test]
fn a_broken_relay_sends_again_no_intent_that_the_character_may_have_forgotten() {
    let mut rig = Rig::new(&format!("{VILLAGE}[limits]\nintents_per_second = 100"));
    let (ada, handoff) = rig.log_in(1, plain());
    let mut gateway = Gateway::new(1, 0);
    gateway.admit(handoff);
    for id in 0..70 {
        rig[ada].intend(id, drop_potion());
        gateway.receive(0);
    }
    gateway.drain().0.into_iter().for_each(|handoff| rig.admit(handoff));
    rig.ticks(3);
    let ran: Vec<_> =
        rig[ada].confirmations().iter().map(|it| it.client_intent_id.clone()).collect();
    assert_eq!(ran, (6..70).map(|id| id.to_string()).collect::<Vec<_>>());
}

#[test]
fn a_restarted_zone_tries_again_no_intent_that_the_character_may_have_forgotten() {
    let world = format!("{VILLAGE}[limits]\nintents_per_second = 100");
    let mut rig = Rig::new(&world);
    let ada = rig.enter(1, plain());
    for ids in [0..35, 35..70] {
        ids.for_each(|id| rig[ada].intend(id, drop_potion()));
        rig.step();
    }
    let ended = std::mem::replace(&mut rig.zone, Rig::new(&world).zone);
    for report in ended.drain().0 {
        if let Report::HandedOff(handoff) = report {
            rig.admit(*handoff);
        }
    }
    rig.ticks(3);
    let ran: Vec<_> =
        rig[ada].confirmations().iter().map(|it| it.client_intent_id.clone()).collect();
    assert_eq!(ran, (6..70).map(|id| id.to_string()).collect::<Vec<_>>());
    let errors = rig[ada].all("error");
    assert_eq!(
        errors.iter().map(|it| &it["payload"]["code"]).collect::<Vec<_>>(),
        ["interrupted"; 6]
    );
}

#[test]
fn a_batch_whose_items_are_damaged_ends_its_stream() {
    for (items, is_sound) in [([0], true), ([1], false)] {
        let (mut gateway, mut remotes) = (Gateway::<RemoteLink>::new(1, 0), Remotes::default());
        let mut up = serde_json::to_value(gateway.receive(0)).unwrap();
        up["items"] = items.into();
        remotes.hear(7, serde_json::from_value(up).unwrap(), 0);
        for (_, down) in remotes.flush(true, TickRate::default(), 0) {
            gateway.hear(down, 0);
        }
        assert_eq!((!remotes.is_empty(), !gateway.is_over(0)), (is_sound, is_sound));
    }
}
