//! `/api/content`: what a client needs to name, draw and predict. No loot table or spawn is in it.

use serde_json::{Value, json};
use std::collections::BTreeMap;
use truetick_protocol::Hash;
use truetick_sim::content::*;
use truetick_sim::{Distance, SkillId, UNIT};

fn units(distance: Distance) -> f64 {
    f64::from(distance.0) / f64::from(UNIT)
}

/// What a definition does not have is left out, not `null`.
fn table<K: ToString, V>(
    definitions: &BTreeMap<K, V>,
    describe: impl Fn(&K, &V) -> Value,
) -> Value {
    let row = |(id, definition): (&K, &V)| {
        let mut row = describe(id, definition);
        row.as_object_mut()
            .into_iter()
            .for_each(|fields| fields.retain(|_, value| !value.is_null()));
        (id.to_string(), row)
    };
    definitions.iter().map(row).collect()
}

fn bonus(it: &Bonus) -> Value {
    let parts = [
        ("maxHealth", it.max_health),
        ("maxMana", it.max_mana),
        ("power", it.power),
        ("armour", it.armour),
        ("critPercent", it.crit_percent),
        ("speedPercent", it.speed_percent),
    ];
    parts.into_iter().filter(|(_, amount)| *amount != 0).collect()
}

fn item(it: &Item) -> Value {
    let equip = it.equip.as_ref();
    json!({
        "name": it.name,
        "description": it.description,
        "maxStack": it.max_stack,
        "value": it.value,
        "usable": it.consume.is_some(),
        "slot": equip.map(|equip| &equip.slot),
        "minLevel": equip.map(|equip| equip.min_level),
        "bonus": equip.map(|equip| bonus(&equip.bonus)),
    })
}

fn skill(player: &PlayerTemplate, id: &SkillId, it: &Skill) -> Value {
    let (targeting, radius) = match it.targeting {
        Targeting::Enemy => ("enemy", None),
        Targeting::Area(radius) => ("area", Some(units(radius))),
        Targeting::Ally => ("ally", None),
        Targeting::Caster => ("caster", None),
    };
    let learnt_at = player.skills.iter().find(|(skill, _)| skill == id).map(|(_, level)| *level);
    json!({
        "name": it.name,
        "description": it.description,
        "targeting": targeting,
        "range": units(it.range),
        "areaRadius": radius,
        "cooldownTicks": it.cooldown_ticks,
        "mana": it.mana,
        "level": if *id == player.basic_attack { Some(1) } else { learnt_at },
    })
}

fn quest(it: &Quest) -> Value {
    let objective = |objective: &Objective| {
        let (kind, id) = match objective {
            Objective::Kill { creature, .. } => ("kill", creature.as_str()),
            Objective::Gather { item, .. } => ("gather", item.as_str()),
            Objective::Talk { creature } => ("talk", creature.as_str()),
            Objective::Reach { region } => ("reach", region.as_str()),
        };
        json!({ "type": kind, "id": id, "count": objective.target() })
    };
    let reward = |amount: &Amount| json!({ "id": amount.item, "quantity": amount.quantity });
    json!({
        "name": it.name,
        "description": it.description,
        "giver": it.giver,
        "turnIn": it.turn_in,
        "requires": it.requires,
        "minLevel": it.min_level,
        "rewardExperience": it.reward_experience,
        "rewardItems": it.reward_items.iter().map(reward).collect::<Value>(),
        "objectives": it.objectives.iter().map(objective).collect::<Value>(),
    })
}

fn argument(it: &Argument) -> Value {
    let mut described = match &it.kind {
        ArgumentKind::Bool => json!({ "type": "bool" }),
        ArgumentKind::Int { min, max } => json!({ "type": "int", "min": min, "max": max }),
        ArgumentKind::Text { max_chars } => json!({ "type": "text", "maxChars": max_chars }),
        ArgumentKind::OneOf(values) => json!({ "type": "one_of", "values": values }),
        ArgumentKind::Entity => json!({ "type": "entity" }),
    };
    described["optional"] = it.is_optional.into();
    described
}

fn intent(it: &CustomIntent) -> Value {
    json!({ "cooldownTicks": it.cooldown_ticks, "arguments": table(&it.arguments, |_, it| argument(it)) })
}

pub(super) fn describe(content: &Content) -> Value {
    let player = &content.player;
    json!({
        "contentHash": Hash(content.hash),
        "name": content.name,
        "currency": content.rules.currency,
        "bagSlots": player.bag_slots,
        "basicAttack": player.basic_attack,
        "playerRadius": units(player.radius),
        "interactRange": units(content.rules.interact_range),
        "levelExperience": player.level_experience,
        "items": table(&content.items, |_, it| item(it)),
        "skills": table(&content.skills, |id, it| skill(player, id, it)),
        "effects": table(&content.effects, |_, it| json!({ "name": it.name, "durationTicks": it.duration_ticks })),
        "creatures": table(&content.creatures, |_, it| {
            json!({ "name": it.name, "kind": it.role.kind(), "boss": it.boss, "radius": units(it.radius) })
        }),
        "resources": table(&content.resources, |_, it| json!({ "name": it.name, "item": it.item })),
        "quests": table(&content.quests, |_, it| quest(it)),
        "intents": table(&content.scripting.intents, |_, it| intent(it)),
    })
}
