//! Neither the disk nor the work of a recovery grows with the world's age.

use super::market::*;
use super::stored::*;
use crate::harness::{Server, eventually};
use serde_json::json;
use truetick_client::Options;
use truetick_sim::Secret;
use truetick_store::{
    DATABASE_FILE, Database, FIRST_EPOCH, Retention, Sharing, Store, encode_checkpoint,
    encode_tick, prune, start,
};

#[test]
fn either_limit_prunes_history_and_the_audit_still_closes() {
    for limit in ["--keep-megabytes", "--keep-hours"] {
        let mut server =
            Server::world(MARKET).flags(&["--checkpoint-seconds", "1", limit, "0"]).start();
        let mut ada = server.join(Options::new());
        let bought_at = succeed(&mut ada, |ada| buy(ada, "gem", 4)).server_truth.tick_id;
        eventually("the purchase to be pruned", || {
            ada.poll().unwrap();
            (query::<u64>(&server, "SELECT min(key) FROM ticks") > bought_at).then_some(())
        });
        succeed(&mut ada, |ada| sell(ada, "gem", 1));
        server.restart();
        let gems = json!({ "created": 4, "destroyed": 1, "held": 3 });
        assert_eq!(audit(&server)["totals"]["gem"], gems);
        succeeds(&server, &["replay"]);
        let message = fails(&server, &["replay", "--at", &(bought_at - 1).to_string()], 1);
        assert_says(&message, "is not kept");
    }
}

#[test]
fn the_folder_stops_growing_at_its_limit() {
    const LIMIT: Retention = Retention { max_bytes: 100_000, max_age_seconds: u64::MAX };
    let server = Server::world(MARKET);
    let content = truetick_content::load_dir(&server.path("world")).unwrap().content;
    let mut store =
        Database::open(&location(&server), Secret::from_seed(1), Sharing::Alone).unwrap();
    let (mut world, _) = start(&mut store, &content, 0).unwrap();
    store.tidy().unwrap();
    let empty = file(&server, DATABASE_FILE).metadata().unwrap().len();
    let mut bytes_after = |checkpoints| {
        for _ in 0..checkpoints {
            let step = |_| encode_tick(&world.head().clone(), FIRST_EPOCH, &[], &world.step(&[]));
            store.commit(&(0..300).map(step).collect::<Vec<_>>()).unwrap();
            let checkpoint = encode_checkpoint(&world.save(), FIRST_EPOCH, &content, 0).unwrap();
            store.save_checkpoint(&checkpoint).unwrap();
            prune(&mut store, LIMIT, 0).unwrap();
            store.tidy().unwrap();
        }
        [DATABASE_FILE, LOG_FILE].map(|name| file(&server, name).metadata().unwrap().len())
    };
    let (young, old) = (bytes_after(15), bytes_after(45));
    assert!(old[0] <= young[0] + 8_192 && old[1] <= young[1] + 16_384, "{young:?} grew to {old:?}");
    assert!(old[0] - empty < LIMIT.max_bytes * 3 / 2, "{empty} grew to {old:?}");
    assert_eq!(audit(&server)["tick"], 18_000);
}

#[test]
fn recovery_reads_only_the_newest_checkpoint_and_its_tail() {
    let mut server = Server::world(MARKET);
    make_past(&server, 107, 10);
    tamper(
        &server,
        "UPDATE ticks SET inputs = x'' WHERE key <= 100; UPDATE checkpoints SET state = x'' WHERE tick < 100",
    );
    server.restart();
    assert_says(&server.log(), "recovered tick 107 ");
    assert_says(&server.log(), "running 7 ticks again");
}
