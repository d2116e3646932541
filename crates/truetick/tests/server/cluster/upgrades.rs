//! A cluster whose nodes run different rules.

use super::Cluster;
use crate::harness::{BINARY, FIELD, Signal, eventually};
use crate::storage::stored::{assert_says, refuses_to_serve};
use serde_json::json;
use truetick_client::protocol::close;
use truetick_sim::RULES_VERSION;

#[test]
fn a_patch_waits_until_all_nodes_have_the_same_rules() {
    let cluster = Cluster::start(FIELD, 1, &["--admin-token", "sesame"]);
    let node = &cluster.nodes[0];
    node.write_world_file("world.toml", format!("{FIELD}[items.gem]"));
    let reload = || node.post("/api/admin/reload", &["Authorization: Bearer sesame"], &json!({}));
    // Each heartbeat brings a date in the future back to the present, so this node lives for a lease.
    let older = format!(
        "INSERT INTO nodes VALUES (1, 'older', 1, 0, 0, '', {}, 1e15)
         ON CONFLICT (id) DO UPDATE SET seen_at_ms = 1e15",
        RULES_VERSION - 1
    );
    cluster.query(&older);
    let refused = reload();
    assert_eq!(refused.status, 503);
    assert_says(&refused.json().to_string(), "the node older runs another version");
    cluster.query("DELETE FROM nodes WHERE name = 'older'");
    assert_eq!(reload().json()["changed"], true);
}

#[test]
#[ignore = "it needs a second build: tools/cluster/upgrade runs it"]
fn a_cluster_is_upgraded_node_by_node_under_play() {
    let newer = std::env::var("NEWER_TRUETICK").expect("the path of a build with newer rules");
    let (mut cluster, bots) = Cluster::busy();
    let first = cluster.owner("east");
    for round in 0..3 {
        let node = (first + round) % 3;
        assert!(cluster.nodes[node].stop(Signal::TERM).success());
        cluster.nodes[node].launcher = vec![newer.clone()];
        cluster.nodes[node].restart();
        bots.update_urls(&cluster.nodes);
        bots.wait_for_progress();
        if round == 1 {
            let is_upgraded = |zone| cluster.owner(zone) != (first + 2) % 3;
            let has_moved = || ["east", "west"].into_iter().find(|zone| is_upgraded(zone));
            // With an older node at hand, a newer one's zones still go to the other newer one.
            let zone = eventually("a zone on newer rules", has_moved);
            let victim = cluster.owner(zone);
            cluster.nodes[victim].stop(Signal::KILL);
            bots.wait_for_progress();
            assert_eq!(cluster.owner(zone), (2 * first + 1 + 3 - victim) % 3);
            cluster.nodes[victim].restart();
            bots.update_urls(&cluster.nodes);
        }
    }
    let closes: Vec<_> = bots.records().into_iter().flat_map(|it| it.closes).collect();
    assert!(closes.iter().all(|it| [close::RESTARTING, 1006].contains(it)), "{closes:?}");
    cluster.assert_history_adds_up(bots, 0);

    let steps_back = "SELECT count(*) FROM (SELECT rules - lag(rules) OVER \
        (PARTITION BY zone ORDER BY tick) AS step FROM ticks) AS steps WHERE step < 0";
    assert_eq!(cluster.query(steps_back), "0");
    let upgraded = format!("SELECT count(DISTINCT zone) FROM ticks WHERE rules > {RULES_VERSION}");
    assert_eq!(cluster.query(&upgraded), "2");
    cluster.nodes[0].stop(Signal::TERM);
    cluster.nodes[0].launcher = vec![BINARY.into()];
    assert_says(&refuses_to_serve(&cluster.nodes[0]), "use the newer truetick");
}
