//! What users write arrives in the sim's units, with the documented defaults.

use crate::harness::*;
use truetick_content::{load_files, load_starter, starter_files};
use truetick_sim::content::*;
use truetick_sim::{Distance, Period};

#[test]
fn two_lines_make_a_world() {
    let pack = load_world(FIELD).unwrap();
    let Content { name, start_zone, rules, player, items, skills, limits, clock, .. } =
        &*pack.content;
    assert_eq!((&**name, start_zone.as_str(), &*pack.warnings), ("World", "z", &[][..]));
    assert_eq!((limits, clock), (&Limits::default(), &Clock::default()));
    assert_eq!(items[&rules.currency].name, "Gold");
    assert_eq!(skills[&player.basic_attack].damage.as_ref().unwrap().amount.max, 5);
    assert_eq!(player.level_experience[..4], [100, 300, 600, 1_000]);
    assert_eq!(zone(&pack).start, area(0, 0, 1_999, 999));
    let with_empty_tables = format!("{FIELD}[player]\n[rules]\n[clock]\n[limits]\n[tiled]");
    assert_eq!(load_world(&with_empty_tables).unwrap().content, pack.content);
}

#[test]
fn seconds_and_units_become_ticks_and_hundredths() {
    let tables = "
        [skills.ice-nova]
        radius = 2.25
        range = 0.29
        cooldown_seconds = 0.7
        damage = [3, 0x10]
        [creatures.cave_bat]
        speed = 3.3
        max_health = 1e3
        wander_radius = 4
        respawn_seconds = 0.26
        [loot.rare]
        drops = [{ item = 'gold', percent = 0.0125, quantity = 1_000 }]";
    let pack = load(&[("world.toml", FIELD), ("content/deep/any.toml", tables)]).unwrap();
    let nova = &pack.content.skills["ice-nova"];
    assert_eq!((&*nova.name, nova.targeting), ("Ice Nova", Targeting::Area(Distance(225))));
    assert_eq!((nova.range, nova.cooldown), (Distance(29), Period::tenths(7)));
    assert_eq!(nova.damage.as_ref().unwrap().amount, Span { min: 3, max: 16 });
    let bat = &pack.content.creatures["cave_bat"];
    assert_eq!((bat.stats.speed, bat.stats.max_health), (Distance(33), 1_000));
    assert_eq!((bat.leash_radius, bat.respawn_time), (Distance(2_000), Period::tenths(3)));
    assert_eq!(pack.content.loot_tables["rare"][0].per_million, 125);
    assert_eq!(
        pack.warnings,
        ["content/deep/any.toml:11: `creatures.cave_bat.respawn_seconds` is rounded to 0.3 \
          seconds; it counts in tenths of a second"]
    );
}

#[test]
fn a_quest_is_turned_in_to_its_giver_unless_it_says_otherwise() {
    let quest = |id, more| format!("[quests.{id}]\ngiver='a'\nobjectives=[{{talk='a'}}]\n{more}\n");
    let quests = quest("usual", "") + &*quest("instant", "turn_in = false");
    let world = format!("{FIELD}spawns = [{{ creature = 'a' }}]\n[creatures.a]\n{quests}");
    let content = load_world(&world).unwrap().content;
    assert_eq!(content.quests["usual"].turn_in, Some("a".into()));
    assert_eq!(content.quests["instant"].turn_in, None);
}

#[test]
fn files_saved_on_windows_read_like_clean_ones() {
    let clean = load_starter().unwrap().content;
    let encodings: [fn(String) -> Vec<u8>; 2] =
        [String::into_bytes, |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect()];
    for encode in encodings {
        let resave = |bytes: &[u8]| match str::from_utf8(bytes) {
            Ok(text) => encode(format!("\u{FEFF}{}", text.replace('\n', "\r\n"))),
            Err(_) => bytes.to_vec(),
        };
        let files: Vec<_> = starter_files().map(|(at, bytes)| (at, resave(bytes))).collect();
        let files: Vec<_> = files.iter().map(|(path, bytes)| (*path, &bytes[..])).collect();
        assert_eq!(load_files(&files).unwrap().content.hash, clean.hash);
    }
}

#[test]
fn the_hash_follows_meaning_and_not_layout() {
    let hash = |path, text| load(&[("world.toml", FIELD), (path, text)]).unwrap().content.hash;
    let first = hash("content/a.toml", "[items.a]\n[items.b]");
    assert_eq!(first, hash("content/b.toml", "# Moved.\n[items.b]\nvalue = 0\n[items.a]"));
    assert_ne!(first, hash("content/a.toml", "[items.a]\n[items.b]\nvalue = 1"));
    assert_ne!(hash("art/a.png", "1"), hash("art/a.png", "2"));
    assert_ne!(hash("art/a.png", "1"), hash("art/b.png", "1"));
    let drawn = |gid| load_map(&tmx(1, 1, &csv_layer("Ground", 1, 1, gid))).unwrap().content.hash;
    assert_ne!(drawn("1"), drawn("2"));
}

#[test]
fn the_documented_examples_load() {
    let docs = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs");
    let page = ["content.md", "zones.md"].map(|it| std::fs::read_to_string(docs.join(it)).unwrap());
    let page = page.concat();
    let examples: Vec<_> =
        page.split("```toml").skip(1).flat_map(|s| s.split("```").next()).collect();
    let (worlds, parts): (Vec<_>, Vec<_>) =
        examples.into_iter().partition(|example| example.contains("[zones."));
    assert_eq!((worlds.len(), parts.len()), (3, 3));
    for world in &worlds {
        assert_eq!(load_world(world).unwrap().warnings, [""; 0]);
    }
    let world = format!("{}{}[items.iron-sword]", worlds[0], parts.concat());
    let script = "fn intent_cast_line(player, arguments) {}";
    let pack = load(&[("world.toml", &world), ("scripts/fishing.rhai", script)]).unwrap();
    assert_eq!(pack.warnings, [""; 0]);
}

#[test]
fn a_speed_whose_diagonal_rounds_to_nothing_is_named() {
    let warnings = |line: &str| load_world(&format!("{line}\n{FIELD}")).unwrap().warnings;
    for key in [
        "player.speed = 0.04",
        "player.speed = 0.1",
        "creatures.rat.speed = 0.14",
        "life.speed = 0.1",
    ] {
        assert_warned(
            &warnings(key),
            &["speed` is too low to walk in every direction", "0.2 or more"],
        );
    }
    assert_eq!([warnings("player.speed = 0"), warnings("player.speed = 0.2")].concat(), [""; 0]);
}

#[test]
fn another_item_as_the_currency_is_named_and_a_new_id_for_it_is_not() {
    let with = |currency: &str, items: &str| {
        load_world(&format!("rules.currency = '{currency}'\n{FIELD}{items}")).unwrap().content
    };
    let (both, change) = ("[items.coin]\n[items.gem]", truetick_content::currency_change);
    let warning = change(&with("coin", both), &with("gem", both));
    assert_warned(warning.as_slice(), &["from `coin` to `gem`", "purses"]);
    assert_eq!(change(&with("coin", "[items.coin]"), &with("gem", "[items.gem]")), None);
    assert_eq!(change(&with("coin", both), &with("coin", both)), None);
}

#[test]
fn a_markdown_fence_is_named() {
    assert_refused(load_world(&format!("```toml\n{FIELD}```")), &["world.toml:1", "Markdown"]);
}
