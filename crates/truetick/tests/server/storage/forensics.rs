//! `replay`, `trace`, `audit` and `backup`.

use super::market::*;
use super::stored::*;
use crate::harness::{Server, Signal, act, eventually};
use serde_json::{Value, json};
use truetick_client::protocol::{Confirmation, SubAction};
use truetick_client::{Client, Options};
use truetick_sim::Tick;
use truetick_store::{DATABASE_FILE, Database, UnwrittenTicks, ZoneStore, replay_watching};

fn market_with_two() -> (Server, Client, Client) {
    let server = Server::world(MARKET).flags(&["--checkpoint-seconds", "1"]).start();
    let [ada, bob] = [(); 2].map(|()| server.join(Options::new()));
    (server, ada, bob)
}

fn tick(confirmation: &Confirmation) -> u64 {
    confirmation.server_truth.tick_id
}

/// The arguments are split at spaces.
#[track_caller]
fn printed(server: &Server, command: &str) -> Vec<Value> {
    let output = succeeds(server, &command.split(' ').collect::<Vec<_>>());
    serde_json::Deserializer::from_str(&output).into_iter().map(Result::unwrap).collect()
}

#[test]
fn replay_shows_any_kept_tick_beside_a_running_server() {
    let (server, mut ada, mut bob) = market_with_two();
    let bought = succeed(&mut ada, |ada| buy(ada, "ore", 2));
    let (at, hash) = (ada.view().tick(), ada.view().state_hash().to_string());
    succeed(&mut bob, |bob| buy(bob, "gem", 1));
    let too_much = buy(&ada, "ore", 19);
    let refused = act(&mut ada, too_much);
    wait_ticks(&mut ada, 12);
    eventually("the window to be written", || (last_written_tick(&server) >= 12).then_some(()));

    assert_says(&succeeds(&server, &["replay"]), "every hash agrees");
    let window = succeeds(&server, &["replay", "--from", "3", "--to", "12"]);
    assert_says(&window, "Ticks 3 to 12: 10 ran again");
    assert_says(&fails(&server, &["replay", "--to", "99999999"], 1), "tick 99999999 is not kept");
    assert_says(&fails(&server, &["replay", "--from", "5", "--to", "4"], 1), "is after");

    let world = &printed(&server, &format!("replay --at {at}"))[0];
    assert_eq!((&world["tick"], &world["stateHash"]), (&at.into(), &hash.into()));
    assert_eq!(world["entities"]["player-1"]["detail"]["Player"]["gold"], 992);
    for (at, gold) in [(tick(&bought) - 1, 1000), (tick(&bought), 992)] {
        let one = &printed(&server, &format!("replay --at {at} --entity player-1"))[0];
        assert_eq!(one["entity"]["detail"]["Player"]["gold"], gold);
    }
    let absent = fails(&server, &["replay", "--at", "0", "--entity", "player-1"], 1);
    assert_says(&absent, "player-1 is not in the world at tick 0");

    let outcome = |it: &Value| json!([it["tick"], it["success"], it["reason"]]);
    let outcomes: Vec<_> =
        printed(&server, "replay --player player-1").iter().map(outcome).collect();
    let expected =
        [json!([tick(&bought), true, null]), json!([tick(&refused), false, "out_of_stock"])];
    assert_eq!(outcomes, expected);
}

#[test]
fn replay_names_the_first_tick_that_differs() {
    let (mut server, mut ada, _) = market_with_two();
    let ticks = [(); 2].map(|()| tick(&succeed(&mut ada, |ada| buy(ada, "gem", 1))));
    server.stop(Signal::TERM);

    // Both purchases lose their inputs, under checksums that are right.
    let (mut store, mut forged) = (Database::read(&location(&server)).unwrap(), Vec::new());
    for tick in ticks {
        let row = store.ticks(0, Tick(tick), 1).unwrap().remove(0);
        let mut unwritten = UnwrittenTicks::new(0);
        replay_watching(&mut store, 0, row.first_tick()..=row.tick, &mut |world, _, outcome| {
            unwritten.push(world, &[], outcome);
        })
        .unwrap();
        forged.push(unwritten.take(row.reserved_ticks).remove(0).row);
    }
    for row in forged {
        let sql = "UPDATE ticks SET inputs = ?, checksum = ? WHERE tick = ?";
        database(&server)
            .execute(sql, (row.inputs, row.checksum.cast_signed(), row.tick.0.cast_signed()))
            .unwrap();
    }
    let message = fails(&server, &["replay"], 1);
    assert_says(&message, &format!("tick {} is the first that differs", ticks[0]));
    succeeds(&server, &["replay", "--to", &(ticks[0] - 1).to_string()]);
}

#[test]
fn trace_follows_a_stack_and_a_purse() {
    let (server, mut ada, mut bob) = market_with_two();
    let stack_of = |client: &Client| {
        let mut bag = client.view().own().inventory.iter();
        bag.find(|it| it.template_id == "gem").unwrap().item_id.clone()
    };
    let bought = tick(&succeed(&mut ada, |ada| buy(ada, "gem", 5)));
    let dropped = tick(&succeed(&mut ada, |_| handle(SubAction::Drop, "gem", 2)));
    let pile = seen(&ada, "loot").next().unwrap().id.clone();
    let picked = tick(&pick_up(&mut bob));
    let (whole, part) = (stack_of(&ada), stack_of(&bob));
    let sold = tick(&succeed(&mut bob, |bob| sell(bob, "gem", 2)));
    // Another stack of the same kind, which is no part of the story.
    succeed(&mut bob, |bob| buy(bob, "gem", 1));

    let story = format!(
        "tick {bought}: 5 gem, created -> player-1 [{whole}] (bought)\n\
         tick {dropped}: 2 gem, player-1 [{whole}] -> {pile} [{part}] (dropped)\n\
         tick {picked}: 2 gem, {pile} [{part}] -> player-2 [{part}] (picked_up)\n\
         tick {sold}: 2 gem, player-2 [{part}] -> destroyed (sold)\n"
    );
    assert_ne!(whole, part);
    assert_eq!(succeeds(&server, &["trace", &whole]), story);
    assert_eq!(succeeds(&server, &["trace", &part]), story);
    assert_eq!(printed(&server, "trace gem --json").len(), 5);
    assert_eq!(printed(&server, "trace player-1 --item gem --json").len(), 2);

    let step =
        |it: &Value| json!([it["cause"], it["quantity"], it["from"]["holder"], it["to"]["holder"]]);
    let gold: Value = printed(&server, "trace player-2 --json").iter().map(step).collect();
    let expected = json!([
        ["starting_kit", 1000, null, "player-2"],
        ["sold", 4, null, "player-2"],
        ["bought", 5, "player-2", null],
    ]);
    assert_eq!(gold, expected);
    assert_says(&fails(&server, &["trace", "item-999"], 1), "the ledger has nothing on item-999");
}

#[test]
fn audit_finds_a_character_that_was_rolled_back_and_one_that_is_nowhere() {
    let (mut server, mut ada, mut bob) = market_with_two();
    leave(&mut bob, &mut ada);
    let with_five_potions: Vec<u8> = query(&server, "SELECT state FROM characters WHERE id = 2");
    let mut bob = come_back(&server, &bob);
    succeed(&mut bob, |_| handle(SubAction::Drop, "potion", 3));
    pick_up(&mut ada);
    leave(&mut bob, &mut ada);
    server.stop(Signal::KILL);
    let potions = json!({ "created": 10, "destroyed": 0, "held": 10 });
    assert_eq!(audit(&server)["totals"]["potion"], potions);

    let roll_back = "UPDATE characters SET state = ? WHERE id = 2";
    database(&server).execute(roll_back, [with_five_potions]).unwrap();
    assert_says(&fails(&server, &["audit"], 1), "player-2 holds 5 potion, and the ledger says 2");
    tamper(&server, "UPDATE characters SET state = NULL, zone = 0 WHERE id = 2");
    assert_says(&fails(&server, &["audit"], 1), "player-2 is neither in the world nor offline");
}

#[test]
fn a_backup_of_a_running_world_serves() {
    let (server, mut ada, _bob) = market_with_two();
    succeed(&mut ada, |ada| buy(ada, "ore", 3));
    let mut copy = Server::world(MARKET);
    let destination = copy.path("data");
    let command = ["backup", destination.to_str().unwrap()];
    assert_says(&succeeds(&server, &command), "Copied the world as of tick");
    assert_says(&fails(&server, &command, 1), "already holds a world");

    copy.restart();
    assert_remembered(&copy, &ada);
    succeed(&mut ada, |ada| buy(ada, "ore", 1));
    let mut twin = come_back(&copy, &ada);
    assert_eq!(holdings(&twin), goods([("gold", 988), ("ore", 3), ("potion", 5)]));
    assert_eq!(ore_in_stock(&mut twin), 17);
    succeeds(&copy, &["replay"]);
    audit(&copy);

    copy.stop(Signal::KILL);
    std::fs::remove_file(file(&copy, DATABASE_FILE)).unwrap();
    assert_says(&fails(&server, &command, 1), "already holds a world");
}
