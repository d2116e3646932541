//! Whichever node a client reaches, it is the same world with the same rules.

use super::Cluster;
use crate::harness::{FIELD, PATIENCE, Server, act, eventually};
use crate::life_stream::{HURRIED_TOWN, Spectator};
use crate::storage::market::*;
use crate::storage::stored::{assert_says, refuses_to_serve};
use truetick_client::protocol::life::{DELTA_STATE, DeltaState};
use truetick_client::protocol::*;
use truetick_client::{Client, Options};

#[test]
fn a_relayed_player_sees_what_a_local_one_sees_in_every_format() {
    let cluster = Cluster::start(MARKET, 2, &[]);
    let mut local = cluster.nodes[0].join(Options::new());
    for codec in [Codec::Json, Codec::Binary] {
        for sync in [SyncMode::Snapshot, SyncMode::Relay] {
            let mut relayed = cluster.nodes[1].join(Options::new().codec(codec).sync(sync));
            succeed(&mut relayed, |it| buy(it, "ore", 1));
            let id = &relayed.welcome().player_id.clone();
            relayed.chat(id).unwrap();
            let is_heard =
                |event: &Event| matches!(event, Event::Chat { message, .. } if message == id);
            local.wait_until(PATIENCE, |it| it.events().any(is_heard)).unwrap();
            relayed.wait_until(PATIENCE, |it| it.counts().verified >= 2).unwrap();
            assert_eq!((relayed.counts().mismatches, holdings(&relayed)["ore"]), (0, 1));
            cluster.nodes.iter().for_each(|node| assert_remembered(node, &relayed));
        }
    }
    assert_eq!(ore_in_stock(&mut local), 16);
}

#[test]
fn logins_on_all_nodes_at_once_leave_one_connection() {
    let cluster = Cluster::start(FIELD, 3, &[]);
    let first = cluster.nodes[1].join(Options::new());
    let options = Options::new().token(&first.welcome().session_token).timeout(PATIENCE);
    let mut clients: Vec<_> = std::thread::scope(|threads| {
        let log_in = |n: usize| {
            let (url, options) = (cluster.nodes[n % 3].url(), options.clone());
            threads.spawn(move || Client::connect(&url, options))
        };
        let logins: Vec<_> = (0..9).map(log_in).collect();
        logins.into_iter().filter_map(|login| login.join().unwrap().ok()).chain([first]).collect()
    });
    eventually("one to be left", || {
        clients.retain_mut(|it| {
            let is_open = it.poll().is_ok();
            assert!(is_open || it.close_code() == Some(close::REPLACED), "{:?}", it.close_code());
            is_open
        });
        (clients.len() <= 1).then_some(())
    });
    assert!(act(&mut clients[0], Action::Move(Move::default())).success);
}

#[test]
fn another_node_does_not_refill_a_rate_limit() {
    let world = format!("{FIELD}[limits]\nchats_per_second = 1");
    let cluster = Cluster::start(&world, 2, &[]);
    let mut client = cluster.nodes[0].join(Options::new());
    let options = Options::new().token(&client.welcome().session_token);
    let is_limited = |it: &ServerMessage| matches!(it, ServerMessage::Error { payload } if payload.code == ErrorCode::RateLimited);
    // One message on each connection would never be refused, if each had a budget of its own.
    let mut turns = (1..).map(|turn| &cluster.nodes[turn % 2]);
    eventually("a refusal", || {
        client = turns.next()?.join(options.clone());
        client.chat("again").unwrap();
        let is_answered = |it: &Client| {
            it.messages().any(is_limited) || it.events().any(|it| matches!(it, Event::Chat { .. }))
        };
        client.wait_until(PATIENCE, is_answered).unwrap();
        client.messages().any(is_limited).then_some(())
    });
}

#[test]
fn a_patch_on_one_node_reaches_all_and_outlasts_a_node_with_the_old_folder() {
    let mut cluster = Cluster::start(MARKET, 3, &["--admin-token", "sesame"]);
    let mut client = cluster.nodes[2].join(Options::new());
    cluster.nodes[1].write_world_file("world.toml", MARKET.replace("price = 5", "price = 50"));
    let answer = cluster.nodes[1]
        .request("POST", "/api/admin/reload", &["Authorization: Bearer sesame"])
        .json();
    let hash = &answer["contentHash"];
    client.wait_until(PATIENCE, |it| *hash == it.view().content_hash().to_string()).unwrap();
    succeed(&mut client, |it| buy(it, "gem", 1));
    assert_eq!(holdings(&client)["gold"], 950);
    cluster.nodes[2].restart();
    for node in &cluster.nodes {
        eventually("the patch", || {
            (node.get("/api/content").json()["contentHash"] == *hash).then_some(())
        });
    }
    cluster.run(&["replay"]);
}

#[test]
fn a_spectator_watches_a_town_that_runs_on_another_node() {
    let cluster = Cluster::start(HURRIED_TOWN, 2, &["--life-listen", "127.0.0.1:0"]);
    let mut watching = [0, 1].map(|node| Spectator::join(&cluster.nodes[node]));
    watching.iter_mut().for_each(|(spectator, _)| spectator.ready());
    let [near, far] = &mut watching;
    let until = near.1.hours.max(far.1.hours) + 4.0;
    for (spectator, town) in [&mut *near, &mut *far] {
        while town.hours < until {
            town.fold(spectator.read::<DeltaState>(DELTA_STATE));
        }
    }
    assert!(!far.1.people.is_empty());
    assert_eq!(near.1, far.1);
}

#[test]
fn a_lone_server_and_a_cluster_never_share_a_store() {
    let cluster = Cluster::start(FIELD, 1, &[]);
    let lone = Server::world(FIELD).flags(&["--store", &cluster.postgres.url()]);
    assert_says(&refuses_to_serve(&lone), "another truetick server is using");
    let on_a_folder = Server::world(FIELD).flags(&["--nats", &cluster.nats.url()]);
    assert_says(&refuses_to_serve(&on_a_folder), "--store postgres");
}
