//! Variables and timers: all that scripts keep, and all of it in the hashed world.

use super::*;

const TIMER: &str = "fn on_timer(owner, name, data) { print(`${tick()} ${name}${data}`) }";

#[test]
fn variables_hold_copies_of_every_kind_of_value_for_each_owner() {
    let body = r#"let owners = [p, the("rat"), world()];
        for (owner, n) in owners { owner.set("v", #{ all: [n, true, "é", (), p] }) }
        let copy = p.get("v"); copy.all.clear();
        for owner in owners { print(owner.get("v").all) }
        p.set("v", ()); print([p.get("v"), world().get("other")]);"#;
    let lists = [0, 1, 2].map(|n| format!(r#"[{n}, true, "é", (), player-1]; "#));
    assert_eq!(output(body), lists.concat() + "[(), ()]");
}

#[test]
fn variables_and_timers_are_bounded() {
    output(r#"for i in 0..100 { p.set(`v${i}`, i) } p.set("v0", [[[[[[1]]]]]])"#);
    output("for i in 0..101 { world().set(`v${i}`, i) }");
    assert_fails("for i in 0..101 { p.set(`v${i}`, i) }", "has 100 of these");
    assert_fails("for i in 0..101 { p.after(1, `t${i}`) }", "has 100 of these");
    assert_fails(r#"p.set("v", [[[[[[[1]]]]]]])"#, "6 levels deep");
    assert_fails(r#"let s = ""; s.pad(2048, 'a'); p.set("v", s)"#, "at most 2048");
    assert_fails(r#"p.after(-1, "t")"#, "a timer runs for");
    assert_fails(r#"p.after(366 * 86400, "t")"#, "a timer runs for");
}

#[test]
fn timers_run_once_on_time_and_can_be_replaced_or_cancelled() {
    let body = r#"p.after(1, "a"); p.after(2, "a", 7); world().after(0, "b"); the("rat").after(1, "c");
        p.after(1, "d"); print([p.cancel("d"), p.cancel("d")]);"#;
    let (mut game, ada) = running(body, TIMER);
    game.act(ada, run()).unwrap();
    game.wait(50);
    assert_eq!(printed(&mut game), ["[true, false]", "4 b", "13 c", "23 a7"]);
}

#[test]
fn a_timer_can_cancel_one_of_the_same_tick_and_a_failed_one_is_spent() {
    let (mut game, ada) = running(
        r#"for name in ["a", "b", "c"] { p.after(1, name) }"#,
        r#"fn on_timer(p, name, data) { if name == "a" { p.cancel("b") } else { throw name } }"#,
    );
    game.act(ada, run()).unwrap();
    game.wait(30);
    let errors = errors(&mut game);
    assert!(matches!(&errors[..], [only] if only.ends_with(": c")), "{errors:?}");
}

#[test]
fn a_characters_variables_go_with_it_and_its_timers_stand_still() {
    let (mut game, ada) = running(
        r#"p.set("v", 5); p.after(10, "t")"#,
        r#"fn on_timer(p, name, data) { print(p.get("v")) }"#,
    );
    game.act(ada, run()).unwrap();
    let lingered = 1 + game.log_out(ada);
    game.wait(200);
    game.log_in(ada);
    assert_eq!(game.wait_until(|game| !game.script_log.is_empty()), 100 - lingered);
    assert_eq!(printed(&mut game), ["5"]);
}

#[test]
fn a_variable_changes_the_hash() {
    let hash = |number| {
        let (mut game, ada) = running(r#"world().set("v", p.count("potion"))"#, "");
        game.edit(ada, |player| player.bag.get_mut(&0).unwrap().quantity = number);
        game.act(ada, run()).unwrap();
        game.edit(ada, |player| player.bag.clear());
        game.world.save().hash_sum
    };
    assert!(hash(1) == hash(1) && hash(1) != hash(2));
}

const BUSY: &str = r#"
    fn on_load() { world().after(0, "wave") }
    fn on_timer(owner, name, data) {
        world().set("log", [world().get("log")?[1], roll(0, 999), name]);
        if name == "wave" {
            owner.after(1, "wave");
            spawn_creature("wolf", roll(8, 14), roll(8, 14)).after(roll(0, 3), "fade");
        } else if owner.is_player {
            owner.give("gold", roll(1, 3));
        } else if chance(50) { owner.despawn() } else { owner.despawn(); throw "stays" }
    }
    fn on_skill_hit(caster, target, skill) { if target.is_player { target.heal(10) } }
    fn on_choice(p, speaker, choice) { p.set("said", choice); p.after(1, `t${roll(0, 3)}`) }
    fn intent_run(p, a) {
        let near = nearby(p.x, p.y, 9);
        near.sort(|x, y| x.health - y.health);
        near[0].hurt(roll(0, 9), p);
        p.teleport(roll(8, 14), roll(8, 14));
        ask(p, p, "?", ["a", "b"]);
        if chance(30) { refuse("no") }
        if chance(10) { loop {} }
    }"#;

#[test]
fn a_world_restored_at_any_tick_goes_on_with_the_same_hashes() {
    let (mut game, ada) = scripted("[intents.run]", BUSY);
    let mut twin = game.restored(game.world.save());
    for tick in 0..120 {
        let action = [run(), choose(ada, 1), go(at(20, 20)), run(), attack(ada)][tick % 5].clone();
        let inputs = [Input::Intent(intent(ada, action))];
        let (outcome, again) = (game.step(&inputs), twin.step(&inputs));
        assert_eq!((outcome.hash, outcome.events), (again.hash, again.events), "at {tick}");
        let stored = rmp_serde::to_vec_named(&twin.save()).unwrap();
        twin = game.restored(rmp_serde::from_slice(&stored).unwrap());
    }
    assert!(game.player(ada).gold > 100 && game.player(ada).notes.variables.contains_key("said"));
    let errors = errors(&mut game);
    let is_meant = |line: &String| line.ends_with("stays") || line.ends_with("operations");
    assert!(!errors.is_empty() && errors.iter().all(is_meant), "{errors:?}");
}

#[test]
fn the_ledger_alone_brings_variables_and_timers_forward() {
    let body =
        r#"for owner in [p, the("rat"), world()] { owner.set("v", 1); owner.after(1, "t") }"#;
    let (mut game, ada) = running(body, r#"fn on_timer(owner, n, d) { print(owner.get("v")) }"#);
    let mut recovery = LedgerRecovery::new(game.world.save());
    let outcome = game.step(&[Input::Intent(intent(ada, run()))]);
    recovery.apply(outcome.tick, outcome.hash, outcome.counters, outcome.ledger.images);
    game.world = game.restored(recovery.finish());
    game.wait(10);
    assert_eq!(printed(&mut game), ["1", "1", "1"]);
}
