//! What can befall a cluster, under merchants who trade and cross portals. With `--nocapture`, each
//! test prints how long they were stalled.

use super::Cluster;
use crate::harness::{Signal, eventually};
use truetick_client::Options;
use truetick_client::protocol::close;

fn wait_for_health(cluster: &Cluster, node: usize, code: &str) {
    let is_told = || cluster.nodes[node].get("/health").json()["error"]["code"] == code;
    eventually(code, || is_told().then_some(()));
}

#[test]
fn a_killed_nodes_zones_run_elsewhere_and_it_can_come_back() {
    let (mut cluster, caravan) = Cluster::busy();
    for zone in ["east", "west"] {
        let victim = cluster.owner(zone);
        cluster.nodes[victim].stop(Signal::KILL);
        caravan.goes_on();
        cluster.nodes[victim].restart();
        caravan.learn_doors(&cluster.nodes);
    }
    cluster.assert_nothing_lost(caravan);
}

#[test]
fn a_character_outlives_both_ends_of_its_hand_off() {
    let (mut cluster, caravan) = Cluster::busy();
    let between_zones =
        |it: &Cluster| it.query("SELECT id FROM characters WHERE state IS NOT NULL");
    let ends = [cluster.owner("east"), cluster.owner("west")];
    // One end stands still, so that whoever sets out for it stays on the way. The ends take turns,
    // since the merchants keep in step, and may all be in the same zone at every try.
    let mut turns = ends.into_iter().cycle();
    eventually("a character between the zones", || {
        let still = &cluster.nodes[turns.next()?];
        still.signal(Signal::STOP);
        // Longer than a trade and the walk to the portal, and shorter than the lease.
        std::thread::sleep(std::time::Duration::from_millis(2_500));
        let is_caught = !between_zones(&cluster).trim().is_empty();
        if !is_caught {
            still.signal(Signal::CONT);
            caravan.goes_on();
        }
        is_caught.then_some(())
    });
    for node in ends {
        cluster.nodes[node].stop(Signal::KILL);
    }
    cluster.assert_nothing_lost(caravan);
}

#[test]
fn a_node_that_was_frozen_past_its_lease_commits_and_shows_nothing() {
    let (cluster, caravan) = Cluster::busy();
    let frozen = cluster.owner("east");
    cluster.nodes[frozen].signal(Signal::STOP);
    cluster.wait_for_takeover(frozen);
    // History moves on without it, so any tick of its own would now be another past.
    let awake = &cluster.nodes[(frozen + 1) % 3];
    let tick = || awake.get("/health").json()["tickId"].as_u64();
    let first = eventually("the zone to run", tick);
    eventually("ticks", || tick().filter(|tick| *tick > first + 10));
    cluster.nodes[frozen].signal(Signal::CONT);
    cluster.assert_nothing_lost(caravan);
}

#[test]
fn the_world_waits_out_a_restart_and_a_crash_of_postgresql() {
    let (mut cluster, caravan) = Cluster::busy();
    cluster.postgres.restart();
    caravan.goes_on();
    cluster.postgres.crash();
    (0..3).for_each(|node| wait_for_health(&cluster, node, "store_failing"));
    cluster.postgres.restart();
    cluster.assert_nothing_lost(caravan);
}

#[test]
fn relayed_players_wait_out_a_restart_of_nats() {
    let (mut cluster, caravan) = Cluster::busy();
    cluster.nats.restart();
    caravan.goes_on();
    cluster.nats.stop();
    let has_noticed = || cluster.nodes.iter().all(|it| it.log().contains("NATS does not answer"));
    eventually("every node to notice", || has_noticed().then_some(()));
    cluster.nats.restart();
    caravan.goes_on();
    assert!(caravan.diaries().iter().all(|diary| diary.closes.is_empty()));
    cluster.assert_nothing_lost(caravan);
}

#[test]
fn a_node_cut_off_from_postgresql_loses_its_zones_and_sends_its_players_away() {
    let (cluster, caravan) = Cluster::busy();
    let node = cluster.owner("east");
    cluster.wires[node].to_store.cut();
    wait_for_health(&cluster, node, "store_failing");
    cluster.wait_for_takeover(node);
    caravan.goes_on();
    assert_eq!(caravan.diaries()[node].closes[0], close::UNAVAILABLE);
    cluster.wires[node].to_store.mend();
    eventually("health", || (cluster.nodes[node].get("/health").status == 200).then_some(()));
    cluster.assert_nothing_lost(caravan);
}

#[test]
fn a_node_cut_off_from_nats_hands_its_zones_over() {
    let (cluster, caravan) = Cluster::busy();
    let node = cluster.owner("east");
    cluster.wires[node].to_bus.cut();
    wait_for_health(&cluster, node, "cut_off");
    cluster.wait_for_takeover(node);
    caravan.goes_on();
    cluster.wires[node].to_bus.mend();
    eventually("health", || (cluster.nodes[node].get("/health").status == 200).then_some(()));
    cluster.assert_nothing_lost(caravan);
    cluster.nodes[node].join(Options::new());
}

#[test]
fn a_rolling_restart_hands_zones_over_and_closes_only_the_nodes_own_sockets() {
    let (mut cluster, caravan) = Cluster::busy();
    for round in 0..3 {
        let node = cluster.owner(["east", "west"][round % 2]);
        let closes = || caravan.diaries().iter().map(|it| it.closes.len() as i64).sum::<i64>();
        let before = closes();
        assert!(cluster.nodes[node].stop(Signal::TERM).success());
        let orphans = "SELECT id FROM zones WHERE owner NOT IN (SELECT id FROM nodes)";
        assert_eq!(cluster.query(orphans).trim(), "", "they would wait for a lease to run out");
        caravan.goes_on();
        assert!(round > 0 || closes() - before == 2, "two merchants were on each node");
        cluster.nodes[node].restart();
        caravan.learn_doors(&cluster.nodes);
    }
    assert!(caravan.diaries().iter().flat_map(|it| &it.closes).all(|it| *it == close::RESTARTING));
    cluster.assert_nothing_lost(caravan);
}
