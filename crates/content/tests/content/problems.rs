//! Each mistake is reported once, at its line, with a way out.

use crate::harness::*;
use truetick_content::{Problems, WorldPack, load_dir, load_files};

const PEOPLED: &str = "
    [zones.z]
    generate = { width = 20, height = 10 }
    spawns = [{ creature = 'elder' }]
    regions = [{ id = 'ruins' }]
    [creatures.elder]
    role = 'townsfolk'
    [creatures.ghost]
    [items.gem]
    value = 10
    max_stack = 2
";

fn with_tables(tables: &str) -> Result<WorldPack, Problems> {
    load(&[("world.toml", PEOPLED), ("content/a.toml", tables)])
}

fn quest(id: &str, objective: &str, more: &str) -> String {
    format!("[quests.{id}]\ngiver = 'elder'\nobjectives = [{{ {objective} }}]\n{more}\n")
}

#[test]
fn all_problems_come_at_once_in_the_order_of_their_lines() {
    let problems = load(&[
        ("world.toml", &format!("sed = 4\n{FIELD}")),
        ("content/b.toml", "[loot.rat]\n\n[creatures.rat]\nloot = 'rats'\nspeed = 'fast'"),
        ("content/a.toml", "[skills.bite]\ncooldown = 2"),
    ]);
    let expected = "\
content/a.toml:2: unknown key `cooldown` in `skills.bite`
  help: did you mean `cooldown_seconds`?
content/b.toml:4: `creatures.rat.loot` names the unknown loot table `rats`
  help: did you mean `rat`?
content/b.toml:5: `creatures.rat.speed` cannot be `'fast'`
  help: write a number from 0 to 50 (units a second)
world.toml:1: unknown key `sed`
  help: did you mean `seed`?
4 problems";
    assert_eq!(problems.unwrap_err().to_string(), expected);
}

#[test]
fn bad_definitions_are_refused() {
    let long_name = format!("[items.a]\nname = '{}'", "é".repeat(65));
    let long_text = format!("[items.a]\ndescription = '{}'", "a".repeat(1_001));
    let long_id = format!("[items.{}]", "a".repeat(65));
    for (tables, line, cause) in [
        ("[item.a]", 1, "did you mean `items`?"),
        ("[[items]]\nname = 'a'", 1, "such as `[items.ID]`"),
        ("\n[items.gem]", 2, "already defined at world.toml:9"),
        ("[items.'épée']", 1, "not a valid id"),
        (&long_id, 1, "not a valid id"),
        ("[items.item-12]", 1, "take for a stack's"),
        (&long_name, 2, "1 to 64 characters"),
        (&long_text, 2, "at most 1000 characters"),
        ("[items.a]\nvalue = 1_000_000_001", 2, "from 0 to 1000000000"),
        ("[items.a]\nvalue = -1", 2, "from 0 to"),
        ("[items.a]\nvalue = 1.5", 2, "a whole number"),
        ("[items.a]\nvalue = 99999999999999999999", 2, "a whole number"),
        ("[items.a]\nmax_stack = 0", 2, "from 1 to"),
        ("[items.a]\nequip = { slot = 'head' }\nmax_stack = 2", 3, "1 for equipment"),
        ("[items.a]\nequip = { slott = 'head' }", 2, "did you mean `slot`?"),
        ("[items.a]\nequip = { slot = 'head', armor = 1 }", 2, "did you mean `armour`?"),
        ("[items.gold]\nconsume = {}", 1, "is the currency"),
        ("[skills.a]\n[items.a]\nconsume = {}", 2, "share its cooldown with the skill"),
        ("[resources.attack]\nitem = 'gem'", 1, "share its cooldown"),
        ("[resources.a]", 1, "has no `item`"),
        ("[skills.a]\ncooldown_seconds = 0", 2, "from 0.1 to"),
        ("[skills.a]\nrange = nan", 2, "from 0 to 128"),
        ("[skills.a]\nrange = 128.01", 2, "from 0 to 128"),
        ("[skills.a]\ndamage = [5, 3]", 2, "the lower first"),
        ("[skills.a]\ntarget = 'ally'\ndamage = 1", 3, "hurt a friend"),
        ("[skills.a]\ntarget = 'area'", 1, "has no `radius`"),
        ("[skills.attack]\ntarget = 'caster'", 1, "not aimed at enemies"),
        ("[creatures.a]\nrole = 'npc'", 2, "use one of `monster`, `dummy`, `townsfolk`"),
        ("[creatures.a]\nspeed = 50.1", 2, "from 0 to 50"),
        ("[creatures.a]\nskills = 'attack'", 2, "a list in square brackets"),
        ("[creatures.a]\nwander_radius = 5\nleash_radius = 4", 3, "less than `wander_radius`"),
        ("[loot.a]\ndrops = [\n{ item = 'gem', quantity = [1, 3] }]", 3, "a stack of `gem`"),
        ("[shops.a]\noffers = [\n{ item = 'gem', price = 9 }]", 3, "ask at least 10"),
        ("[shops.a]\noffers = [{ item = 'gold', price = 9 }]", 2, "is the currency"),
        ("[shops.a]\noffers = [{item='gem',price=10},\n{item='gem',price=11}]", 3, "second time"),
        ("[items.a]\nname = \"open\nvalue = 1", 2, "not valid TOML"),
        ("[items.a]\nvalue\u{A0}= 1", 2, "no-break space"),
        ("[items.a]\nname = “Axe”", 2, "straight quotes"),
        ("[items.a]\nvalue = 1\nvalue = 2", 3, "not valid TOML"),
    ] {
        assert_refused(with_tables(tables), &[cause, &format!("content/a.toml:{line}: ")]);
    }
}

#[test]
fn bad_settings_are_refused() {
    for (settings, cause) in [
        ("[clock]\nday_seconds = 2", "from 2.4 to"),
        ("[clock]\nweathers = {}", "needs 1 to"),
        ("[clock]\nweathers = { rain = 0 }", "from 1 to"),
        ("[limits]\nview_limit = 0", "from 1 to"),
        ("[rules]\ncurrency = 'gems'", "did you mean `gem`?"),
        ("[player]\nbasic_attack = 'punch'", "unknown skill `punch`"),
        ("[player]\nlevel_experience = [100, 100]", "does not rise"),
        ("[player]\nskills = [{ skill = 'attack', level = 21 }]", "from 1 to 20"),
        ("[player]\nkit = [{ item = 'gem', quantity = 49 }]", "needs 25 slots"),
    ] {
        assert_refused(load_world(&format!("{PEOPLED}{settings}")), &[cause, "world.toml:13: "]);
    }
    assert_refused(load_world(""), &["1 to 256 zones"]);
    assert_refused(load_world(&(FIELD.replace(".z", ".y") + FIELD)), &["no `start_zone`"]);
    assert_refused(load(&[]), &["`world.toml` does not exist"]);
    assert_refused(load_files(&[("world.toml", b"\nname = '\xE9'")]), &["world.toml:2:", "UTF-8"]);
    assert_refused(load_dir("no/such/world".as_ref()), &["no/such/world"]);
}

#[test]
fn a_quest_that_cannot_be_finished_is_refused() {
    for (objective, more, cause) in [
        ("kill = 'elder'", "", "cannot be killed"),
        ("kill = 'ghost'", "", "spawned nowhere"),
        ("talk = 'elder'", "turn_in = 'ghost'", "spawned nowhere"),
        ("reach = 'riuns'", "", "did you mean `ruins`?"),
        ("gather = 'gold'", "", "never in a bag"),
        ("gather = 'gem'", "", "nothing gives `gem`"),
        ("gather = 'gem'", "reward_items = [{ item = 'gem' }]", "nothing gives `gem`"),
        ("talk = 'elder'", "min_level = 21", "20 is the last"),
        ("talk = 'elder'", "requires = ['q']", "(q -> q)"),
        ("talk = 'elder', reach = 'ruins'", "", "exactly one of"),
    ] {
        assert_refused(with_tables(&quest("q", objective, more)), &[cause]);
    }
    let gift = quest("gift", "talk = 'elder'", "reward_items = [{ item = 'gem' }]");
    with_tables(&(quest("a", "gather = 'gem'", "") + &*gift)).unwrap();
    let too_many = quest("a", "gather = 'gem', count = 49", "") + &*gift;
    assert_refused(with_tables(&too_many), &["25 slots"]);
}

#[test]
fn a_cycle_of_prerequisites_is_spelled_out_for_the_quests_in_it() {
    let needs = |(id, other)| quest(id, "talk = 'elder'", &format!("requires = ['{other}']"));
    let quests = [("a", "b"), ("b", "c"), ("c", "a"), ("after", "a")].map(needs).concat();
    let text = with_tables(&quests).unwrap_err().to_string();
    assert!(text.contains("(a -> b -> c -> a)") && text.ends_with("3 problems"), "{text}");
}

#[test]
fn one_broken_file_is_not_echoed_by_those_that_refer_to_it() {
    let files = [
        ("world.toml", FIELD),
        ("content/a.toml", "[items.gem]\nvalue = = 3\n[items.ore]"),
        ("content/b.toml", "[resources.a]\nitem = 'gem'\n[resources.b]\nitem = 'ore'"),
    ];
    assert_refused(load(&files), &["content/a.toml:2: "]);
    let no_map = PEOPLED.replace("generate = { width = 20, height = 10 }", "map = 'gone.tmx'");
    let world = no_map + &*quest("q", "reach = 'ruins'", "");
    assert_refused(load_world(&world), &["world.toml:3: `gone.tmx` does not exist"]);
}

#[test]
fn toml_that_nests_without_end_is_refused() {
    assert_refused(load_world(&format!("a = {}", "[".repeat(100_000))), &["not valid TOML"]);
}
