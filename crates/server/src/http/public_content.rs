//! `/api/content`: what a client needs to name, draw and predict. Of loot tables and spawns it
//! has only where quests lead. What a definition does not have is left out, not `null`.

use super::public_skills::{EffectInfo, SkillInfo, effect, seconds, skill, tenths, units};
use super::quest_places::{Goals, ZoneInfo};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;
use truetick_protocol::Hash;
use truetick_sim::VecMap;
use truetick_sim::content::*;

type Table<T> = BTreeMap<String, T>;

/// Lengths are in units. A time in ticks counts ten in a second, whatever the zone's rate.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct PublicContent {
    content_hash: Hash,
    name: String,
    currency: String,
    bag_slots: u16,
    basic_attack: String,
    player_radius: f64,
    interact_range: f64,
    /// The experience at which level 2, 3 and so on begin.
    level_experience: Vec<u64>,
    items: Table<ItemInfo>,
    skills: Table<SkillInfo>,
    effects: Table<EffectInfo>,
    creatures: Table<CreatureInfo>,
    resources: Table<ResourceInfo>,
    quests: Table<QuestInfo>,
    intents: Table<IntentInfo>,
    zones: Table<ZoneInfo>,
    objects: Table<ObjectInfo>,
    /// The world's own.
    stats: Table<StatInfo>,
}

#[derive(Serialize, JsonSchema)]
struct ObjectInfo {
    name: String,
    blocks: bool,
}

#[derive(Serialize, JsonSchema)]
struct StatInfo {
    name: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ItemInfo {
    name: String,
    description: String,
    max_stack: u32,
    value: u32,
    usable: bool,
    /// What using it gives back, of `health` and `mana`, unless it also has an effect.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    restores: Vec<&'static str>,
    /// Creatures, where a quest asks for it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    dropped_by: Vec<String>,
    #[serde(flatten)]
    equip: Option<EquipInfo>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct EquipInfo {
    slot: String,
    min_level: u32,
    /// Those of `maxHealth`, `maxMana`, `power`, `armour`, `critPercent` and `speedPercent` that
    /// are not 0.
    bonus: BTreeMap<&'static str, i32>,
    /// What it adds to the world's own stats.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    custom_bonus: Table<i32>,
}

#[derive(Serialize, JsonSchema)]
struct CreatureInfo {
    name: String,
    kind: &'static str,
    boss: bool,
    radius: f64,
}

#[derive(Serialize, JsonSchema)]
struct ResourceInfo {
    name: String,
    item: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct QuestInfo {
    name: String,
    description: String,
    giver: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    turn_in: Option<String>,
    requires: Vec<String>,
    min_level: u32,
    reward_experience: u32,
    reward_items: Vec<RewardInfo>,
    objectives: Vec<ObjectiveInfo>,
}

#[derive(Serialize, JsonSchema)]
struct RewardInfo {
    id: String,
    quantity: u32,
}

#[derive(Serialize, JsonSchema)]
struct ObjectiveInfo {
    /// `kill`, `gather`, `talk` or `reach`.
    r#type: &'static str,
    id: String,
    count: u32,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct IntentInfo {
    cooldown_ticks: u32,
    cooldown_seconds: f64,
    /// How far away its entities and its cell may be.
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<f64>,
    /// It needs no button of its own.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    hidden: bool,
    arguments: Table<ArgumentInfo>,
}

#[derive(Serialize, JsonSchema)]
struct ArgumentInfo {
    optional: bool,
    #[serde(flatten)]
    kind: ArgumentType,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
enum ArgumentType {
    Bool,
    Int { min: i64, max: i64 },
    Text { max_chars: u32 },
    OneOf { values: Vec<String> },
    Entity,
    Item,
}

fn table<K: ToString, V, T>(all: &VecMap<K, V>, describe: impl Fn(&K, &V) -> T) -> Table<T> {
    all.iter().map(|(id, definition)| (id.to_string(), describe(id, definition))).collect()
}

fn equip(Equip { slot, min_level, bonus: it, .. }: &Equip) -> EquipInfo {
    let parts = [
        ("maxHealth", it.max_health),
        ("maxMana", it.max_mana),
        ("power", it.power),
        ("armour", it.armour),
        ("critPercent", it.crit_percent),
        ("speedPercent", it.speed_percent),
    ];
    let bonus = parts.into_iter().filter(|(_, amount)| *amount != 0).collect();
    EquipInfo {
        slot: slot.to_string(),
        min_level: *min_level,
        bonus,
        custom_bonus: table(&it.own, |_, it| *it),
    }
}

fn restored(it: &Consume) -> Vec<&'static str> {
    let given = [("health", it.health), ("mana", it.mana)].into_iter();
    given.filter(|(_, points)| *points > 0 && it.effect.is_none()).map(|(name, _)| name).collect()
}

fn item(it: &Item, dropped_by: Vec<String>) -> ItemInfo {
    ItemInfo {
        name: it.name.clone(),
        description: it.description.clone(),
        max_stack: it.max_stack,
        value: it.value,
        usable: it.consume.is_some(),
        restores: it.consume.as_ref().map(restored).unwrap_or_default(),
        dropped_by,
        equip: it.equip.as_ref().map(equip),
    }
}

fn quest(it: &Quest) -> QuestInfo {
    let objective = |objective: &Objective| {
        let (r#type, id) = match objective {
            Objective::Kill { creature, .. } => ("kill", creature.as_str()),
            Objective::Gather { item, .. } => ("gather", item.as_str()),
            Objective::Talk { creature } => ("talk", creature.as_str()),
            Objective::Reach { region } => ("reach", region.as_str()),
        };
        ObjectiveInfo { r#type, id: id.into(), count: objective.target() }
    };
    let reward = |it: &Amount| RewardInfo { id: it.item.to_string(), quantity: it.quantity };
    QuestInfo {
        name: it.name.clone(),
        description: it.description.clone(),
        giver: it.giver.to_string(),
        turn_in: it.turn_in.as_ref().map(ToString::to_string),
        requires: it.requires.iter().map(ToString::to_string).collect(),
        min_level: it.min_level,
        reward_experience: it.reward_experience,
        reward_items: it.reward_items.iter().map(reward).collect(),
        objectives: it.objectives.iter().map(objective).collect(),
    }
}

fn argument(it: &Argument) -> ArgumentInfo {
    let kind = match it.kind {
        ArgumentKind::Bool => ArgumentType::Bool,
        ArgumentKind::Int { min, max } => ArgumentType::Int { min, max },
        ArgumentKind::Text { max_chars } => ArgumentType::Text { max_chars },
        ArgumentKind::OneOf(ref values) => {
            ArgumentType::OneOf { values: values.iter().map(ToString::to_string).collect() }
        }
        ArgumentKind::Entity => ArgumentType::Entity,
        ArgumentKind::Item => ArgumentType::Item,
    };
    ArgumentInfo { optional: it.is_optional, kind }
}

pub(super) fn describe(content: &Content) -> PublicContent {
    let (player, goals) = (&content.player, Goals::of(content));
    PublicContent {
        content_hash: Hash(content.hash),
        name: content.name.clone(),
        currency: content.rules.currency.to_string(),
        bag_slots: player.bag_slots,
        basic_attack: player.basic_attack.to_string(),
        player_radius: units(player.radius),
        interact_range: units(content.rules.interact_range),
        level_experience: player.level_experience.clone(),
        items: table(&content.items, |id, it| item(it, goals.droppers(id))),
        skills: table(&content.skills, |id, it| skill(player, id, it)),
        effects: table(&content.effects, |_, it| effect(it)),
        creatures: table(&content.creatures, |_, it| CreatureInfo {
            name: it.name.clone(),
            kind: it.role.kind(),
            boss: it.boss,
            radius: units(it.radius),
        }),
        resources: table(&content.resources, |_, it| ResourceInfo {
            name: it.name.clone(),
            item: it.item.to_string(),
        }),
        quests: table(&content.quests, |_, it| quest(it)),
        intents: table(&content.scripting.intents, |_, it| IntentInfo {
            cooldown_ticks: tenths(it.cooldown),
            cooldown_seconds: seconds(it.cooldown),
            range: it.range.map(units),
            hidden: it.is_hidden,
            arguments: table(&it.arguments, |_, it| argument(it)),
        }),
        zones: table(&content.maps, |_, it| goals.zone(content, it)),
        objects: table(&content.objects, |_, it| ObjectInfo {
            name: it.name.clone(),
            blocks: it.blocks,
        }),
        stats: table(&content.stats, |_, it| StatInfo { name: it.name.clone() }),
    }
}
