//! Connecting, being replaced, going silent and lingering.

use crate::harness::*;
use serde_json::json;
use truetick_protocol::close;

fn ticks_until(rig: &mut Rig, is_done: impl Fn(&Rig) -> bool) -> u32 {
    let tick_and_look = |_: &u32| {
        rig.tick();
        is_done(rig)
    };
    (1..1_000).find(tick_and_look).expect("it never happened")
}

#[test]
fn the_welcome_comes_first_even_for_a_client_that_speaks_first() {
    let mut rig = Rig::new(VILLAGE);
    let ada = rig.connect(7, plain());
    rig[ada].send(json!({ "type": "ping" }));
    rig[ada].send_text("nonsense");
    rig[ada].chat("hello");
    rig.pause();
    rig.ticks(2);
    assert_eq!(rig[ada].outline(), ["welcome", "full", "chat", "pong", "error"]);
    let expected = json!({
        "playerId": "player-7", "name": "Hero 7", "sessionToken": "token-7", "zoneId": "field",
        "tickRate": 10, "protocolVersion": 2, "moveSpeed": 5.0, "viewRadius": 32.0, "viewLimit": 256,
    });
    assert_eq!(rig[ada].all("welcome")[0]["payload"], expected);
}

#[test]
fn observers_see_exactly_one_of_a_player_who_rejoins_at_any_moment() {
    // From within the same tick, to just after the character has left the world.
    for away_ticks in 0..25 {
        let (mut rig, [old, observer]) = Rig::village();
        rig[old].intend("drop", drop_potion());
        rig[old].wire().has_hung_up = true;
        rig.pause();
        rig.ticks(away_ticks);
        let new = rig.enter(1, plain());
        rig.ticks(30);

        let players = rig[observer].view.entities().filter(|it| it.traits.kind == "player");
        let states: Vec<_> = players.map(|it| it.traits.state.as_deref().unwrap()).collect();
        assert_eq!(states, ["idle", "idle"], "after {away_ticks}");
        let comings = ["player_leave", "player_join"].map(|kind| rig[observer].all(kind).len());
        assert_eq!(comings, [usize::from(away_ticks > 20); 2], "after {away_ticks}");
        assert_eq!(rig[new].potions(), 89);
    }
}

#[test]
fn the_close_of_an_old_half_open_socket_leaves_the_new_one_alone() {
    let (mut rig, [old, observer]) = Rig::village();
    let new = rig.enter(1, plain());
    assert_eq!(rig[old].close_code(), Some(close::REPLACED));
    rig[old].intend("stale", drop_potion());
    rig[old].wire().has_hung_up = true;
    rig.ticks(400);
    assert_eq!((rig[new].close_code(), rig[new].potions()), (None, 90));
    assert_eq!(rig[observer].outline(), ["delta"; 402]);
}

#[test]
fn twenty_logins_at_once_leave_the_last() {
    let mut rig = Rig::new(VILLAGE);
    let peers: Vec<_> = (0..20).map(|_| rig.connect(1, plain())).collect();
    rig.ticks(2);
    assert!(peers[..19].iter().all(|&peer| rig[peer].close_code() == Some(close::REPLACED)));
    assert_eq!((rig[peers[19]].close_code(), rig[peers[19]].potions()), (None, 90));
    assert_eq!(rig.zone.connections(), 1);
}

#[test]
fn a_silent_peer_is_closed_after_twenty_five_seconds_and_one_that_answers_pings_stays() {
    let (mut rig, [background_tab, dead]) = Rig::village();
    rig[dead].answers_pings = false;
    rig[dead].chat("last words");
    rig.tick();
    assert_eq!(ticks_until(&mut rig, |rig| rig[dead].close_code().is_some()), 250);
    assert_eq!(rig[dead].close_code(), Some(close::TOO_SLOW));
    rig.ticks(3_000);
    assert_eq!(rig[background_tab].close_code(), None);
    assert_eq!(rig[background_tab].all("player_leave").len(), 1);
}

#[test]
fn a_long_pause_of_the_world_closes_nobody() {
    let (mut rig, [ada]) = Rig::village();
    (0..1_000).for_each(|_| rig.pause());
    rig.tick();
    assert_eq!((rig[ada].close_code(), rig[ada].outline()), (None, vec!["delta".to_owned()]));
}

#[test]
fn a_full_server_turns_away_newcomers_but_not_a_player_who_connects_again() {
    let mut rig = Rig::new(&format!("{VILLAGE}[limits]\nmax_players = 2"));
    let [first, _, third, again] = [1, 2, 3, 2].map(|number| rig.enter(number, plain()));
    assert_eq!((rig[third].close_code(), rig[third].messages.len()), (Some(close::UNAVAILABLE), 0));
    assert_eq!(rig[again].outline()[0], "welcome");
    rig[first].wire().has_hung_up = true;
    rig.tick();
    let retried = rig.enter(3, plain());
    assert_eq!(rig[retried].outline(), ["welcome", "full"]);
}

#[test]
fn an_overloaded_zone_turns_away_newcomers_until_it_has_time_again() {
    let (mut rig, [_, _]) = Rig::village();
    rig.zone.set_overloaded(true);
    let [newcomer, again] = [3, 2].map(|number| rig.enter(number, plain()));
    assert_eq!(rig[newcomer].close_code(), Some(close::UNAVAILABLE));
    assert_eq!(rig[again].outline()[0], "welcome");
    rig.zone.set_overloaded(false);
    let retried = rig.enter(3, plain());
    assert_eq!(rig[retried].outline(), ["welcome", "full"]);
}

#[test]
fn a_disconnected_character_lingers_and_longer_in_a_fight() {
    for (fights, linger_time) in [(false, 20), (true, 80)] {
        let (mut rig, [ada, bob]) = Rig::village();
        if fights {
            rig[bob].intend("hit", attack("player-1", "slash"));
        }
        rig[ada].wire().has_hung_up = true;
        rig.tick();
        assert_eq!(rig[bob].view.entity("player-1").unwrap().traits.state.as_deref(), Some("away"));
        assert_eq!(
            ticks_until(&mut rig, |rig| rig[bob].view.entity("player-1").is_none()),
            linger_time
        );
    }
}

#[test]
fn a_character_that_cannot_be_loaded_closes_its_connection_and_can_try_again() {
    let mut rig = Rig::new(VILLAGE);
    let failed = rig.connect(1, plain());
    rig[failed].intend("early", drop_potion());
    rig.pause();
    for player in rig.zone.take_wanted() {
        rig.zone.failed_to_load(player, 200);
    }
    assert_eq!(rig[failed].close_code(), Some(close::UNAVAILABLE));
    rig.tick();
    let retried = rig.enter(1, plain());
    assert_eq!(rig[retried].potions(), 90);
}
