//! A world's own intents: a script sees only arguments that are as declared.

use super::*;

fn digging() -> (Game, EntityId) {
    let toml = "[intents.dig-up]
        cooldown_seconds = 1
        [intents.dig-up.arguments]
        depth = { type = 'int', min = 1, max = 3 }
        fast = { type = 'bool', optional = true }
        note = { type = 'text', max_chars = 2, optional = true }
        tool = { type = 'one_of', values = ['spade'], optional = true }
        upon = { type = 'entity', optional = true }";
    scripted(toml, r#"fn intent_dig_up(p, a) { if a.depth == 3 { refuse("rock") } print(a) }"#)
}

fn dig(name: &str, value: Value) -> Action {
    custom("dig-up", &[("depth", Value::Int(1)), (name, value)])
}

fn text(text: impl ToString) -> Value {
    Value::Text(text.to_string())
}

#[test]
fn declared_arguments_arrive_and_others_are_left_out() {
    let (mut game, ada) = digging();
    let cases = [
        ("fast", Value::Bool(true), r#", "fast": true"#),
        ("fast", Value::Nothing, ""),
        ("note", text("äö"), r#", "note": "äö""#),
        ("tool", text("spade"), r#", "tool": "spade""#),
        ("upon", text(ada), r#", "upon": player-1"#),
        ("undeclared", Value::Int(1), ""),
    ];
    for (name, value, shown) in cases {
        game.act(ada, dig(name, value)).unwrap();
        assert_eq!(printed(&mut game), [format!(r#"#{{"depth": 1{shown}}}"#)]);
        game.wait(10);
    }
}

#[test]
fn wrong_arguments_never_reach_the_script() {
    let (mut game, ada) = digging();
    let depths = [Value::Int(0), Value::Int(4), text(1), Value::Nothing].map(|it| ("depth", it));
    let others = [
        ("fast", Value::Int(1)),
        ("note", text("abc")),
        ("tool", text("fork")),
        ("upon", Value::Int(1)),
    ];
    for (name, value) in depths.into_iter().chain(others) {
        assert_eq!(game.act(ada, dig(name, value)), Err(Refusal::InvalidArguments), "{name}");
    }
    let far = game.join_at(127, 63);
    for id in [text(far), text("npc-999"), text("nobody"), text(Notes::world_id())] {
        assert_eq!(game.act(ada, dig("upon", id)), Err(Refusal::InvalidTarget));
    }
    assert_eq!(game.act(ada, custom("dig_up", &[])), Err(Refusal::UnknownIntent));
    assert_eq!(game.script_log, []);
}

#[test]
fn only_success_starts_the_cooldown_and_the_dead_cannot_ask() {
    let (mut game, ada) = digging();
    let at_depth = |depth| dig("depth", Value::Int(depth));
    assert_eq!(game.act(ada, at_depth(3)).unwrap_err().code(), "rock");
    game.act(ada, at_depth(2)).unwrap();
    assert_eq!(game.act(ada, at_depth(2)), Err(Refusal::OnCooldown { remaining_ticks: 9 }));

    let bob = game.join();
    game.edit(bob, |player| player.fighter.health = 1);
    game.act(ada, attack(bob)).unwrap();
    assert_eq!(game.act(bob, at_depth(2)), Err(Refusal::Dead));
}
