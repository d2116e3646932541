//! Several real servers on one PostgreSQL and one NATS.

mod credentials;
mod faults;
mod migration;
mod one_world;
mod partitions;
mod upgrades;

use crate::harness::{Server, eventually};
use crate::storage::stored::{assert_becomes_history, succeeds};
use crate::trading_bots::{BORDER, TradingBots};
use serde_json::{Value, json};
use truetick_services::{Nats, Postgres, Proxy};
use truetick_store::Location;

/// One node's ways to the services.
pub(crate) struct Proxies {
    pub to_store: Proxy,
    pub to_bus: Proxy,
}

pub(crate) struct Cluster {
    pub nodes: Vec<Server>,
    pub proxies: Vec<Proxies>,
    pub postgres: Postgres,
    pub nats: Nats,
}

impl Cluster {
    /// The first node starts first, and so has the start zone.
    pub(crate) fn start(world: &str, count: usize, flags: &[&str]) -> Self {
        Self::start_each(|| Server::world(world).flags(flags), count)
    }

    pub(crate) fn start_each(node: impl Fn() -> Server, count: usize) -> Self {
        let (postgres, nats) = (Postgres::start(), Nats::start());
        let start = |number: usize| {
            let ((to_store, store), (to_bus, bus)) = (postgres.proxy(), nats.proxy());
            let own = ["--store", &store, "--nats", &bus, "--node-name", &number.to_string()];
            (node().flags(&own).start(), Proxies { to_store, to_bus })
        };
        let (nodes, proxies) = (0..count).map(start).unzip();
        Self { nodes, proxies, postgres, nats }
    }

    /// Three nodes under bots, with the two zones on different ones.
    fn busy() -> (Self, TradingBots) {
        Self::start(BORDER, 3, &["--checkpoint-seconds", "2"]).under_bots()
    }

    fn under_bots(self) -> (Self, TradingBots) {
        let bots = TradingBots::start(&self.nodes);
        eventually("the zones to be shared out", || {
            (self.owner("east") != self.owner("west")).then_some(())
        });
        bots.wait_for_progress();
        (self, bots)
    }

    fn wait_for_health(&self, node: usize, code: &str) {
        let is_told = || self.nodes[node].get("/health").json()["error"]["code"] == code;
        eventually(code, || is_told().then_some(()));
    }

    fn wait_until_healthy(&self, node: usize) {
        eventually("health", || (self.nodes[node].get("/health").status == 200).then_some(()));
    }

    pub(crate) fn query(&self, sql: &str) -> String {
        Postgres::query(&self.postgres.url(), sql)
    }

    /// The place in `nodes` of the one that has the zone's lease.
    pub(crate) fn owner(&self, zone: &str) -> usize {
        let sql = format!(
            "SELECT name FROM zones JOIN nodes ON owner = nodes.id WHERE zones.id = '{zone}'"
        );
        eventually("the zone to have an owner", || self.query(&sql).trim().parse().ok())
    }

    fn wait_for_takeover(&self, from: usize) {
        let has_left = |zone| self.owner(zone) != from;
        eventually("a takeover", || (has_left("east") && has_left("west")).then_some(()));
    }

    /// Runs a command on the cluster's store, and returns its output.
    #[track_caller]
    pub(crate) fn run(&self, arguments: &[&str]) -> String {
        succeeds(&self.nodes[0], &[arguments, &["--store", &self.postgres.url()]].concat())
    }

    /// Every tick that anyone was shown is history, and that history replays and adds up.
    #[track_caller]
    fn assert_nothing_lost(&self, bots: TradingBots) {
        self.assert_nothing_lost_with(bots, 0);
    }

    #[track_caller]
    fn assert_nothing_lost_with(&self, bots: TradingBots, other_players: usize) {
        self.assert_history_adds_up(bots, other_players);
        self.run(&["replay"]);
        for log in self.nodes.iter().map(Server::log) {
            assert!(!log.contains("new hash chain"), "{log}");
        }
    }

    #[track_caller]
    fn assert_history_adds_up(&self, bots: TradingBots, other_players: usize) {
        let gems = 20 * (bots.records().len() + other_players);
        assert_becomes_history(&Location::Postgres(self.postgres.url()), &bots.finish());
        let audit: Value = serde_json::from_str(&self.run(&["audit", "--json"])).unwrap();
        assert_eq!(
            audit["totals"]["gem"],
            json!({ "created": gems, "destroyed": 0, "held": gems })
        );
        for log in self.nodes.iter().map(Server::log) {
            for words in ["panicked", Postgres::PASSWORD] {
                assert!(!log.contains(words), "{log}");
            }
        }
    }
}
