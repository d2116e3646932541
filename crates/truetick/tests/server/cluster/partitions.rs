//! Nodes in network namespaces of their own, whose packets the kernel drops.

#![cfg(target_os = "linux")]

use super::Cluster;
use crate::harness::{BINARY, Server, run};
use crate::trading_bots::{BORDER, TradingBots};
use std::net::Ipv4Addr;
use std::process::Command;
use truetick_services::{Nats, Postgres, Proxy};

const NODES: usize = 3;
/// No packet fits its bucket.
const DROP_ALL: &str = "root tbf rate 8bit burst 1 limit 1";

/// Of the node with that number.
type Partition = fn(usize);

/// Each node has one of each, to the test's own namespace.
#[derive(Clone, Copy)]
enum Cable {
    Players,
    Store,
    Bus,
}

fn shell(script: &str) {
    let ran = run(Command::new("sh").args(["-ec", script]));
    assert!(ran.succeeded, "{script}: {ran:?}");
}

impl Cable {
    fn name(self, node: usize) -> String {
        format!("cable{node}{}", self as u8)
    }

    /// The test's end is 1, and the node's 2.
    fn end(self, node: usize, end: u8) -> Ipv4Addr {
        Ipv4Addr::new(10, node as u8, self as u8, end)
    }

    fn lay(self, node: usize) {
        let (name, ours, theirs) = (self.name(node), self.end(node, 1), self.end(node, 2));
        shell(&format!(
            "ip link add {name} type veth peer name {name} netns node{node}
             ip address add {ours}/24 dev {name}; ip link set {name} up
             ip -n node{node} address add {theirs}/24 dev {name}; ip -n node{node} link set {name} up"
        ));
    }

    fn drop_to(self, node: usize) {
        shell(&format!("tc qdisc add dev {} {DROP_ALL}", self.name(node)));
    }

    fn drop_from(self, node: usize) {
        shell(&format!("tc -n node{node} qdisc add dev {} {DROP_ALL}", self.name(node)));
    }

    fn cut(self, node: usize) {
        self.drop_to(node);
        self.drop_from(node);
    }

    fn mend(self, node: usize) {
        let (name, plain) = (self.name(node), "root pfifo");
        shell(&format!(
            "tc qdisc replace dev {name} {plain}; tc qdisc del dev {name} root
             tc -n node{node} qdisc replace dev {name} {plain}; tc -n node{node} qdisc del dev {name} root"
        ));
    }

    /// The services listen on loopback, so this end of the cable forwards to one.
    fn lead_to(self, node: usize, url: &str) -> (Proxy, String) {
        let port = url.split("127.0.0.1:").nth(1).unwrap().split('/').next().unwrap();
        let (host, old) = (self.end(node, 1), format!("127.0.0.1:{port}"));
        let proxy = Proxy::at(host, port.parse().unwrap());
        let url = url.replace(&old, &format!("{host}:{}", proxy.port()));
        (proxy, url)
    }
}

fn busy() -> (Cluster, TradingBots) {
    let (postgres, nats) = (Postgres::start(), Nats::start());
    let start = |node: usize| {
        shell(&format!("ip netns add node{node}"));
        for cable in [Cable::Players, Cable::Store, Cable::Bus] {
            cable.lay(node);
        }
        let (to_store, store) = Cable::Store.lead_to(node, &postgres.url());
        let (to_bus, bus) = Cable::Bus.lead_to(node, &nats.url());
        let listen = format!("{}:0", Cable::Players.end(node, 2));
        let mut server = Server::world(BORDER)
            .flags(&["--store", &store, "--nats", &bus, "--listen", &listen])
            .flags(&["--node-name", &node.to_string(), "--checkpoint-seconds", "2"]);
        server.launcher =
            ["ip", "netns", "exec", &format!("node{node}"), BINARY].map(String::from).into();
        (server.start(), super::Proxies { to_store, to_bus })
    };
    let (nodes, proxies) = (0..NODES).map(start).unzip();
    Cluster { nodes, proxies, postgres, nats }.under_bots()
}

#[test]
#[ignore = "it needs root, and a network of its own: tools/cluster/partitions runs it"]
fn nothing_is_lost_across_real_partitions() {
    let (mut cluster, bots) = busy();
    let partitions: [(&str, Partition); 6] = [
        ("store_failing", |node| Cable::Store.cut(node)),
        // Its commits arrive, and it never learns that.
        ("store_failing", |node| Cable::Store.drop_to(node)),
        ("cut_off", |node| Cable::Bus.cut(node)),
        ("cut_off", |node| Cable::Bus.drop_to(node)),
        ("cut_off", |node| Cable::Bus.drop_from(node)),
        ("store_failing", |node| {
            [Cable::Store, Cable::Bus].into_iter().for_each(|it| it.cut(node))
        }),
    ];
    for (health, partition) in partitions {
        let node = cluster.owner("east");
        partition(node);
        cluster.wait_for_health(node, health);
        cluster.wait_for_takeover(node);
        bots.wait_for_progress();
        Cable::Store.mend(node);
        Cable::Bus.mend(node);
        cluster.wait_until_healthy(node);
    }

    (0..NODES).for_each(|node| Cable::Store.cut(node));
    (0..NODES).for_each(|node| cluster.wait_for_health(node, "store_failing"));
    (0..NODES).for_each(|node| Cable::Store.mend(node));
    (0..NODES).for_each(|node| cluster.wait_until_healthy(node));
    // The audit and the replay run beside the database.
    cluster.nodes[0].launcher = vec![BINARY.into()];
    cluster.assert_nothing_lost(bots);
}
