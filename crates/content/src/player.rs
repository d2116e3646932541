//! The `[player]` of `world.toml`. It is read after the items and skills that it names.

use crate::catalog::{SKILLS, name_from_id};
use crate::fields::{Table, Value};
use crate::tables::{DEFAULT_DAMAGE_KIND, DEFAULT_RANGE, slots_needed};
use truetick_sim::content::{
    Amount, Content, Damage, PlayerTemplate, Skill, Span, Stats, Targeting,
};
use truetick_sim::{Distance, Period, SkillId};

pub(crate) const DEFAULT_ATTACK: &str = "attack";
const DEFAULT_LEVELS: u64 = 20;
/// The greatest whole number that a JavaScript client reads exactly.
const MAX_EXPERIENCE: u64 = (1 << 53) - 1;

pub(crate) fn default_attack() -> Skill {
    let amount = Span { min: 5, max: 5 };
    Skill {
        name: name_from_id(DEFAULT_ATTACK),
        range: DEFAULT_RANGE,
        cooldown: Period::SECOND,
        damage: Some(Damage { amount, power_percent: 100, kind: DEFAULT_DAMAGE_KIND.into() }),
        ..Skill::default()
    }
}

fn default_player() -> PlayerTemplate {
    PlayerTemplate {
        stats: Stats { max_health: 100, max_mana: 50, speed: Distance(50), ..Stats::default() },
        radius: Distance(40),
        level_experience: (1..DEFAULT_LEVELS).map(|level| 50 * level * (level + 1)).collect(),
        bag_slots: 24,
        basic_attack: DEFAULT_ATTACK.into(),
        ..PlayerTemplate::default()
    }
}

pub(crate) fn read(world: &mut Table, content: &mut Content) {
    let stated = world.section("player", |table| Some(player(table, content)));
    content.player = stated.unwrap_or_else(default_player);
    let attack = &content.player.basic_attack;
    let targeting = content.skills.get(attack).map(|skill| skill.targeting);
    if let Some(Targeting::Ally | Targeting::Caster) = targeting
        && let Some(place) = world.value.catalog.place(SKILLS, attack.as_str())
    {
        let cause = format!("the basic attack `{attack}` is not aimed at enemies");
        let help = "change its `target`, or name another skill in `player.basic_attack`";
        world.value.report.add(place.problem(cause, help));
    }
}

fn player(table: &mut Table, content: &Content) -> PlayerTemplate {
    let default = default_player();
    let levels = table.get("level_experience").map(|list| level_experience(&list));
    let level_experience = levels.unwrap_or(default.level_experience);
    let top_level = level_experience.len() as u32 + 1;
    let player = PlayerTemplate {
        stats: table.stats(default.stats),
        per_level: table.section("per_level", |bonus| Some(bonus.bonus())).unwrap_or_default(),
        radius: table.hitbox(),
        level_experience,
        bag_slots: table.whole("bag_slots", 1..=1_000, default.bag_slots),
        basic_attack: table.reference("basic_attack", SKILLS).unwrap_or(default.basic_attack),
        skills: table.list("skills", |entry| known_skill(entry, top_level)),
        kit: table.list("kit", Value::amount),
    };
    for (index, (skill, _)) in player.skills.iter().enumerate() {
        if player.skills[..index].iter().any(|(earlier, _)| earlier == skill) {
            table.refuse("skills", format!("lists `{skill}` twice"), "keep only one");
        }
    }
    check_kit(table, &player, content);
    player
}

fn level_experience(list: &Value) -> Vec<u64> {
    let totals: Vec<u64> =
        list.list().iter().filter_map(|total| total.whole(1..=MAX_EXPERIENCE)).collect();
    if !totals.is_sorted_by(|lower, higher| lower < higher) {
        list.refuse("does not rise", "give the total for each level, such as `[100, 300, 600]`");
    }
    totals
}

fn known_skill(entry: &Value, top_level: u32) -> Option<(SkillId, u32)> {
    if !entry.is_table() {
        return Some((entry.reference(SKILLS)?, 1));
    }
    entry.table(|table| {
        let level = table.whole("level", 1..=top_level, 1);
        Some((table.need("skill")?.reference(SKILLS)?, level))
    })
}

fn check_kit(table: &mut Table, player: &PlayerTemplate, content: &Content) {
    let is_gold = |amount: &&Amount| amount.item == content.rules.currency;
    let gold: u64 = player.kit.iter().filter(is_gold).map(|gold| u64::from(gold.quantity)).sum();
    if gold > content.rules.max_gold {
        table.refuse("kit", format!("has {gold} gold"), "give less, or raise `rules.max_gold`");
    }
    let slots = slots_needed(player.kit.iter().filter(|amount| !is_gold(amount)), content);
    if slots > u64::from(player.bag_slots) {
        let predicate = format!("needs {slots} slots, and the bag has {}", player.bag_slots);
        table.refuse("kit", predicate, "give less, or raise `bag_slots`");
    }
}
