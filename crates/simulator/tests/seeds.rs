//! The quick set of seeds, and the planted bugs that each checker must catch.

use std::ops::Range;
use truetick_simulator::{Checker, Plant, Tally, run, run_cluster};

const QUICK_SET: Range<u64> = 0..5;

const MUST_OCCUR: &[&str] = &[
    "bot: disconnected",
    "bot: fell behind and caught up",
    "bot: replaced its connection",
    "bot: stalled",
    "character: came back",
    "checked: audit",
    "checked: replay",
    "checked: view, binary",
    "checked: view, binary relay",
    "checked: view, json",
    "checked: view, json relay",
    "goods: Bought",
    "goods: Consumed",
    "goods: Dropped",
    "goods: Expired",
    "goods: Gathered",
    "goods: Merged",
    "goods: MonsterDrop",
    "goods: PickedUp",
    "goods: Produced",
    "goods: QuestHandIn",
    "goods: QuestReward",
    "goods: Restocked",
    "goods: Sold",
    "goods: Taxed",
    "goods: Traded",
    "goods: Upkeep",
    "goods: Used",
    "intent: refused",
    "intent: sent again and recalled",
    "play: a monster died",
    "play: a player died",
    "play: level gained",
    "play: quest completed",
    "recovery: by the journal",
    "recovery: by the ledger",
    "recovery: dropped ticks that nobody saw",
    "recovery: failed, and was tried again",
    "recovery: from a checkpoint alone",
    "recovery: kept ticks that nobody saw",
    "restart: changed content",
    "restart: clean stop",
    "restart: killed",
    "restart: power cut",
    "restart: upgraded",
    "resume: Matched",
    "resume: summary of missed events",
    "server: paused for the store",
    "store: damaged checkpoint",
    "store: died before the sync",
    "store: full",
    "store: lost unsynced writes",
    "store: pruned",
    "store: slow",
    "store: wrote and lost the reply",
];

#[test]
fn the_quick_set_passes_and_meets_every_fault_and_activity() {
    let mut total = Tally::default();
    for seed in QUICK_SET {
        total.add(run(seed, None).unwrap_or_else(|failure| panic!("{failure}")));
    }
    let missing: Vec<_> = MUST_OCCUR.iter().filter(|what| total.count(what) == 0).collect();
    assert!(missing.is_empty(), "never occurred: {missing:?}\n{total}");
}

const MUST_OCCUR_IN_A_CLUSTER: &[&str] = &[
    "bus: lost a letter",
    "connection: its relay broke",
    "connection: relayed",
    "goods: Traded",
    "intent: sent again and recalled",
    "node: cut off from the bus",
    "node: cut off from the store",
    "node: frozen",
    "node: killed",
    "play: took a portal",
    "store: wrote and lost the reply",
    "zone: a deposed owner was refused",
    "zone: taken from a live node",
    "zone: taken over",
];

#[test]
fn a_cluster_passes_the_quick_set_through_hand_offs_and_takeovers() {
    let mut total = Tally::default();
    for seed in QUICK_SET {
        total.add(run_cluster(seed, None).unwrap_or_else(|failure| panic!("{failure}")));
    }
    let missing: Vec<_> =
        MUST_OCCUR_IN_A_CLUSTER.iter().filter(|it| total.count(it) == 0).collect();
    assert!(missing.is_empty(), "never occurred: {missing:?}\n{total}");
}

#[test]
fn planted_bugs_are_caught_in_a_cluster_too() {
    for (plant, checker) in [
        (Plant::ReleaseBeforeCommit, Checker::ConfirmedIsDurable),
        (Plant::DoubledItem, Checker::GoodsAreConserved),
        (Plant::ForgottenIntents, Checker::IntentsRunOnce),
    ] {
        let failure = QUICK_SET.into_iter().find_map(|seed| run_cluster(seed, Some(plant)).err());
        assert_eq!(failure.map(|it| it.checker), Some(checker), "{plant:?}");
    }
}

#[track_caller]
fn assert_caught(plant: Plant, checker: Checker, words: &str) {
    for failure in QUICK_SET.filter_map(|seed| run(seed, Some(plant)).err()) {
        assert_eq!(failure.checker, checker, "{failure}");
        if failure.message.contains(words) {
            return;
        }
    }
    panic!("no seed caught {plant:?} with the words {words:?}");
}

#[test]
fn release_before_commit_is_caught() {
    assert_caught(Plant::ReleaseBeforeCommit, Checker::ConfirmedIsDurable, "was shown, and");
}

#[test]
fn a_skipped_sync_is_caught() {
    assert_caught(Plant::SkippedSync, Checker::ConfirmedIsDurable, "was shown, and");
}

#[test]
fn an_intent_that_runs_twice_is_caught() {
    assert_caught(Plant::ForgottenIntents, Checker::IntentsRunOnce, "and again in");
}

#[test]
fn a_doubled_item_is_caught() {
    assert_caught(Plant::DoubledItem, Checker::GoodsAreConserved, "Supply");
}

#[test]
fn a_character_in_two_places_is_caught() {
    assert_caught(
        Plant::TwoPlaces,
        Checker::OnePlaceEach,
        "(true, false), and stored as (false, true)",
    );
}

#[test]
fn a_wrong_view_is_caught_without_the_view_hash() {
    assert_caught(Plant::WrongView, Checker::ViewsAreRight, "is shown as");
}

#[test]
fn a_failure_names_the_seed_that_reproduces_it() {
    let fail = |seed| run(seed, Some(Plant::SkippedSync)).err();
    let failure = QUICK_SET.into_iter().find_map(fail).unwrap();
    assert!(failure.to_string().ends_with(&format!("truetick-simulator -- {}", failure.seed)));
    assert_eq!(fail(failure.seed), Some(failure));
}
