//! Quests, with the checks that one line of a quest can fail. `finishable` has the rest.

use crate::catalog::{CREATURES, ITEMS, QUESTS};
use crate::fields::{Table, Value};
use crate::problems::{quoted, suggest};
use crate::scripts;
use truetick_sim::content::{Content, Objective, Quest, Role, Spawned};
use truetick_sim::{CreatureId, ItemId, RegionId, VecSet};

const MAX_OBJECTIVES: usize = 32;

pub(super) fn quest(id: &str, table: &mut Table, content: &mut Content) {
    let giver = table.need("giver").and_then(|giver| spawned_creature(&giver, content));
    let turn_in = match table.get("turn_in") {
        None => giver.clone(),
        Some(nobody) if nobody.is_false() => None,
        Some(creature) => spawned_creature(&creature, content),
    };
    let quest = Quest {
        name: table.name(id),
        description: table.text("description"),
        giver: giver.unwrap_or_default(),
        turn_in,
        requires: table.list("requires", |quest| quest.reference(QUESTS)),
        min_level: table.number("min_level", 1, 1),
        objectives: table.need("objectives").map_or(Vec::new(), |list| objectives(&list, content)),
        reward_experience: table.number("reward_experience", 0, 0),
        reward_items: table.list("reward_items", Value::amount),
        start_text: table.text("start_text"),
        reminder_text: table.text("reminder_text"),
        finish_text: table.text("finish_text"),
        shows_places: table.flag("show_places", true),
    };
    content.quests.insert(id.into(), quest);
}

fn objectives(list: &Value, content: &Content) -> Vec<Objective> {
    let rows = list.list();
    if !(1..=MAX_OBJECTIVES).contains(&rows.len()) {
        let help = "write for example `[{ kill = \"rat\", count = 5 }]`";
        list.refuse(format!("needs 1 to {MAX_OBJECTIVES} objectives"), help);
    }
    let mut gathered = VecSet::new();
    rows.iter().filter_map(|row| row.table(|row| objective(row, &mut gathered, content))).collect()
}

fn objective(
    row: &mut Table,
    gathered: &mut VecSet<ItemId>,
    content: &Content,
) -> Option<Objective> {
    let count = row.number("count", 1, 1);
    let (verb, target) = row.one_of(&["kill", "gather", "talk", "reach"])?;
    if count > 1 && matches!(verb, "talk" | "reach") {
        row.refuse("count", "is only for `kill` and `gather`", "remove it");
    }
    Some(match verb {
        "kill" => Objective::Kill { creature: monster(&target, content)?, count },
        "gather" => Objective::Gather { item: bag_item(&target, gathered, content)?, count },
        "talk" => Objective::Talk { creature: spawned_creature(&target, content)? },
        _ => Objective::Reach { region: region(&target, content)? },
    })
}

fn spawned_creature(value: &Value, content: &Content) -> Option<CreatureId> {
    let creature: CreatureId = value.reference(CREATURES)?;
    let wanted = Spawned::Creature(creature.clone());
    let mut spawns = content.maps.values().flat_map(|zone| &zone.spawns);
    let is_spawned =
        spawns.any(|spawn| spawn.what == wanted) || scripts::any_names(content, creature.as_str());
    if !value.report.has_gaps() && !is_spawned {
        let predicate = format!("names `{creature}`, which is spawned nowhere");
        value.refuse(predicate, "add a spawn for it, or the quest cannot be finished");
    }
    Some(creature)
}

fn monster(value: &Value, content: &Content) -> Option<CreatureId> {
    let creature = spawned_creature(value, content)?;
    if content.creatures.get(&creature)?.role != Role::Monster {
        let predicate = format!("names `{creature}`, which cannot be killed");
        value.refuse(predicate, "make its `role` \"monster\", or the quest cannot be finished");
    }
    Some(creature)
}

fn bag_item(value: &Value, gathered: &mut VecSet<ItemId>, content: &Content) -> Option<ItemId> {
    let item: ItemId = value.reference(ITEMS)?;
    if item == content.rules.currency {
        value.refuse("names the currency, which is never in a bag", "ask for another item");
        return None;
    }
    if !gathered.insert(item.clone()) {
        value.refuse(format!("asks for `{item}` a second time"), "add the two counts together");
    }
    Some(item)
}

fn region(value: &Value, content: &Content) -> Option<RegionId> {
    let id = value.string()?;
    let regions = content.maps.values().flat_map(|zone| &zone.regions);
    let known = Vec::from_iter(VecSet::from_iter(regions.map(|region| region.id.as_str())));
    if !value.report.has_gaps() && !known.contains(&id) {
        let help = suggest(id, &known).unwrap_or("add it to a map or a zone's `regions`".into());
        value.refuse(format!("names the unknown region {}", quoted(id)), help);
    }
    Some(id.into())
}
