//! Any node moderates the whole cluster.

use super::requests::assert_players_are_found;
use super::*;
use crate::cluster::Cluster;
use crate::harness::Signal;

fn two_nodes() -> Cluster {
    Cluster::start(BORDER, 2, &["--admin-token", TOKEN])
}

#[test]
fn an_action_on_one_node_reaches_a_zone_and_a_socket_on_another() {
    let cluster = two_nodes();
    let (host, other) = (&cluster.nodes[0], &cluster.nodes[1]);
    assert_players_are_found(other);
    let (mut local, mut relayed) = (BareClient::join(host, ""), BareClient::join(other, ""));
    let overview = read(other, "cluster");
    let nodes = overview["nodes"].as_array().unwrap().iter();
    let nodes: Value = nodes.map(|it| json!([it["name"], it["isThis"], it["state"]])).collect();
    assert_eq!(nodes, json!([["0", false, "up"], ["1", true, "up"]]));
    assert_eq!(overview["zones"][0]["node"], "0");

    order(other, "give", json!({ "playerId": id(&local), "itemId": "gold", "quantity": 1 }));
    local.until(|it, _| (it.own["gold"] == 1001).then_some(()));
    order(other, "announce", json!({ "message": "hello" }));
    assert_eq!(relayed.event("announcement"), local.event("announcement"));
    order(other, "mute", json!({ "playerId": id(&local) }));
    eventually("the mute", || is_muted(&mut local).then_some(()));
    assert_eq!(read(other, "census")["census"]["players"][0]["playerId"], id(&local));

    for (node, player) in [(other, &mut local), (host, &mut relayed)] {
        order(node, "ban", json!({ "playerId": id(player), "seconds": 600, "reason": "duping" }));
        assert_eq!(dismissal(player), "banned: duping");
        cluster.nodes.iter().for_each(|node| drop(dismissal(&mut come_back(node, player))));
    }
    assert_eq!(read(host, "log"), read(other, "log"));
    assert_eq!(read(host, &format!("log?playerId={}", id(&local)))["entries"][2]["action"], "give");
    assert_eq!(read(other, &format!("trace?subject={}", id(&local)))["total"], 2);
    assert_eq!(read(other, "replay?ticks=3")["frames"].as_array().unwrap().len(), 3);
    cluster.run(&["replay"]);
    cluster.run(&["audit"]);

    other.signal(Signal::KILL);
    let is_down = || read(host, "cluster")["nodes"][1]["state"] == "down";
    eventually("the loss to show", || is_down().then_some(()));
}

#[test]
fn a_ban_holds_when_its_notice_was_lost() {
    let mut cluster = two_nodes();
    let mut ada = BareClient::join(&cluster.nodes[0], "");
    cluster.nats.stop();
    order(&cluster.nodes[1], "ban", json!({ "playerId": id(&ada), "reason": "duping" }));
    // Whatever it had queued for the bus ends with it.
    cluster.nodes[1].stop(Signal::TERM);
    let is_noticed = || cluster.nodes[0].log().contains("NATS does not answer");
    eventually("the outage to be noticed", || is_noticed().then_some(()));
    cluster.nats.restart();
    assert_eq!(dismissal(&mut ada), "banned: duping");
}
