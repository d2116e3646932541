//! What can befall a cluster, under bots who trade and cross portals. With `--nocapture`, each
//! test prints how long they were stalled.

use super::Cluster;
use crate::harness::{PATIENCE, Signal, eventually};
use crate::storage::market::{handle, holdings};
use truetick_client::Options;
use truetick_client::protocol::{Action, Move, Position, SubAction, close};

#[test]
fn a_killed_nodes_zones_run_elsewhere_and_it_can_come_back() {
    let (mut cluster, bots) = Cluster::busy();
    for zone in ["east", "west"] {
        let victim = cluster.owner(zone);
        cluster.nodes[victim].stop(Signal::KILL);
        bots.wait_for_progress();
        cluster.nodes[victim].restart();
        bots.update_urls(&cluster.nodes);
    }
    cluster.assert_nothing_lost(bots);
}

#[test]
fn a_character_outlives_both_ends_of_its_hand_off() {
    let (mut cluster, bots) = Cluster::busy();
    let [east, west] = [cluster.owner("east"), cluster.owner("west")];
    let mut traveller = cluster.nodes[east].join(Options::new());
    let welcome = traveller.welcome().clone();
    let number = welcome.player_id.trim_start_matches("player-");
    let offline = format!("SELECT id FROM characters WHERE state IS NOT NULL AND id = {number}");

    // The far end stands still, so that whoever sets out for it stays on the way.
    cluster.nodes[west].signal(Signal::STOP);
    let position = Position::from_units(6.5, 5.5);
    traveller.send(Action::Move(Move { position, ..Move::default() })).unwrap();
    eventually("a character between the zones", || cluster.query(&offline).trim().chars().next());
    for node in [east, west] {
        cluster.nodes[node].stop(Signal::KILL);
    }

    bots.wait_for_progress();
    let survivor = &cluster.nodes[3 - east - west];
    let traveller = survivor.join(Options::new().token(&welcome.session_token));
    assert_eq!((traveller.view().zone_id(), holdings(&traveller)["gem"]), ("west", 20));
    cluster.assert_nothing_lost_with(bots, 1);
}

#[test]
fn a_node_that_was_frozen_past_its_lease_commits_and_shows_nothing() {
    let (cluster, bots) = Cluster::busy();
    let frozen = cluster.owner("east");
    cluster.nodes[frozen].signal(Signal::STOP);
    cluster.wait_for_takeover(frozen);
    // History moves on without it, so any tick of its own would now be another past.
    let awake = &cluster.nodes[(frozen + 1) % 3];
    let tick = || awake.get("/health").json()["tickId"].as_u64();
    let first = eventually("the zone to run", tick);
    eventually("ticks", || tick().filter(|tick| *tick > first + 10));
    cluster.nodes[frozen].signal(Signal::CONT);
    cluster.assert_nothing_lost(bots);
}

#[test]
fn the_world_waits_out_a_restart_and_a_crash_of_postgresql() {
    let (mut cluster, bots) = Cluster::busy();
    cluster.postgres.restart();
    bots.wait_for_progress();
    cluster.postgres.crash();
    (0..3).for_each(|node| cluster.wait_for_health(node, "store_failing"));
    cluster.postgres.restart();
    cluster.assert_nothing_lost(bots);
}

#[test]
fn relayed_players_wait_out_a_restart_of_nats() {
    let (mut cluster, bots) = Cluster::busy();
    cluster.nats.restart();
    bots.wait_for_progress();
    cluster.nats.stop();
    let has_noticed = || cluster.nodes.iter().all(|it| it.log().contains("NATS does not answer"));
    eventually("every node to notice", || has_noticed().then_some(()));
    cluster.nats.restart();
    bots.wait_for_progress();
    assert!(bots.records().iter().all(|record| record.closes.is_empty()));
    cluster.assert_nothing_lost(bots);
}

#[test]
fn a_node_cut_off_from_postgresql_loses_its_zones_and_sends_its_players_away() {
    let (cluster, bots) = Cluster::busy();
    let node = cluster.owner("east");
    cluster.proxies[node].to_store.cut();
    cluster.wait_for_health(node, "store_failing");
    cluster.wait_for_takeover(node);
    bots.wait_for_progress();
    assert_eq!(bots.records()[node].closes[0], close::UNAVAILABLE);
    cluster.proxies[node].to_store.mend();
    cluster.wait_until_healthy(node);
    cluster.assert_nothing_lost(bots);
}

#[test]
fn a_node_cut_off_from_nats_hands_its_zones_over() {
    let (cluster, bots) = Cluster::busy();
    let node = cluster.owner("east");
    cluster.proxies[node].to_bus.cut();
    cluster.wait_for_health(node, "cut_off");
    cluster.wait_for_takeover(node);
    bots.wait_for_progress();
    cluster.proxies[node].to_bus.mend();
    cluster.wait_until_healthy(node);
    cluster.assert_nothing_lost(bots);
    cluster.nodes[node].join(Options::new());
}

#[test]
fn a_rolling_restart_hands_zones_over_and_closes_only_the_nodes_own_sockets() {
    let (mut cluster, bots) = Cluster::busy();
    for round in 0..3 {
        let node = cluster.owner(["east", "west"][round % 2]);
        let closes = || bots.records().iter().map(|it| it.closes.len() as i64).sum::<i64>();
        let before = closes();
        assert!(cluster.nodes[node].stop(Signal::TERM).success());
        let orphans = "SELECT id FROM zones WHERE owner NOT IN (SELECT id FROM nodes)";
        assert_eq!(cluster.query(orphans).trim(), "", "they would wait for a lease to run out");
        bots.wait_for_progress();
        assert!(round > 0 || closes() - before == 2, "two bots were on each node");
        cluster.nodes[node].restart();
        bots.update_urls(&cluster.nodes);
    }
    assert!(bots.records().iter().flat_map(|it| &it.closes).all(|it| *it == close::RESTARTING));
    cluster.assert_nothing_lost(bots);
}

#[test]
fn a_connection_that_a_frozen_node_held_runs_nothing_after_a_later_login() {
    let cluster = Cluster::start(crate::trading_bots::BORDER, 2, &[]);
    let mut stale = cluster.nodes[0].join(Options::new());
    let options = Options::new().token(&stale.welcome().session_token);
    let gold = stale.view().own().gold;
    cluster.nodes[0].signal(Signal::STOP);
    stale.send(handle(SubAction::Drop, "gold", 1)).unwrap();
    eventually("a takeover", || (cluster.owner("east") == 1).then_some(()));
    drop(cluster.nodes[1].join(options.clone()));
    cluster.nodes[0].signal(Signal::CONT);
    stale.wait_until(PATIENCE, |_| false).unwrap_err();
    assert_eq!(stale.close_code(), Some(close::REPLACED));
    assert_eq!(cluster.nodes[1].join(options).view().own().gold, gold);
}
