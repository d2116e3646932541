//! Whether a player can finish every quest: in some order, at some level, with items that exist.

use super::goods::slots_needed;
use super::town::standing_buildings;
use crate::catalog::{Catalog, QUESTS};
use crate::problems::Report;
use crate::scripts;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use truetick_sim::content::{Amount, Content, Objective, Quest, Role, Spawned};
use truetick_sim::{ItemId, QuestId};

pub(crate) fn check_quests(content: &Content, catalog: &Catalog, report: &Report) {
    let (stuck, obtainable) = play_through(content);
    let top_level = content.player.level_experience.len() + 1;
    for (id, quest) in &content.quests {
        let Some(place) = catalog.place(QUESTS, id.as_str()) else { continue };
        let refuse = |reason: String, help: &str| {
            report
                .add(place.problem(format!("the quest `{id}` cannot be finished: {reason}"), help));
        };
        if quest.min_level as usize > top_level {
            let reason = format!("it needs level {}, and {top_level} is the last", quest.min_level);
            refuse(reason, "lower `min_level`, or add to `player.level_experience`");
        }
        let wanted = wanted_items(quest);
        let (slots, bag_slots) = (slots_needed(wanted.iter(), content), content.player.bag_slots);
        if slots > u64::from(bag_slots) {
            let reason = format!("its items need {slots} slots, and the bag has {bag_slots}");
            refuse(reason, "ask for fewer, or raise their `max_stack`");
        }
        if !stuck.contains(id) {
            continue;
        }
        if let Some(cycle) = cycle_through(id, content) {
            refuse(format!("it requires itself ({cycle})"), "remove one of these from `requires`");
        } else if !report.has_gaps() && !quest.requires.iter().any(|other| stuck.contains(other)) {
            for Amount { item, .. } in wanted.iter().filter(|a| !obtainable.contains(&a.item)) {
                let help =
                    "let a spawned resource, monster or shop, an earlier quest or a script give it";
                refuse(format!("nothing gives `{item}`"), help);
            }
        }
    }
}

fn wanted_items(quest: &Quest) -> Vec<Amount> {
    let amount = |objective: &Objective| match objective {
        Objective::Gather { item, count } => Some(Amount { item: item.clone(), quantity: *count }),
        _ => None,
    };
    quest.objectives.iter().filter_map(amount).collect()
}

/// Finishes quests until none is left that can be. Gives the rest, and all items met on the way.
fn play_through(content: &Content) -> (BTreeSet<&QuestId>, BTreeSet<&ItemId>) {
    let mut obtainable = items_in_the_world(content);
    let mut open: BTreeSet<&QuestId> = content.quests.keys().collect();
    loop {
        let open_before = open.len();
        for (id, quest) in &content.quests {
            if open.contains(id)
                && !quest.requires.iter().any(|other| open.contains(other))
                && wanted_items(quest).iter().all(|amount| obtainable.contains(&amount.item))
            {
                open.remove(id);
                obtainable.extend(quest.reward_items.iter().map(|amount| &amount.item));
            }
        }
        if open.len() == open_before {
            return (open, obtainable);
        }
    }
}

fn items_in_the_world(content: &Content) -> BTreeSet<&ItemId> {
    let mut items: BTreeSet<_> = content.player.kit.iter().map(|amount| &amount.item).collect();
    let mut creatures = BTreeSet::new();
    for spawn in content.maps.values().flat_map(|zone| &zone.spawns) {
        match &spawn.what {
            Spawned::Resource(id) => items.extend(content.resources.get(id).map(|r| &r.item)),
            Spawned::Creature(id) => creatures.extend([id]),
        }
    }
    items.extend(content.items.keys().filter(|id| scripts::any_names(content, id.as_str())));
    for (id, creature) in &content.creatures {
        if creatures.contains(id) || scripts::any_names(content, id.as_str()) {
            let loot = creature.loot.iter().filter(|_| creature.role == Role::Monster);
            let drops = loot.filter_map(|loot| content.loot_tables.get(loot)).flatten();
            items.extend(drops.map(|chance| &chance.item));
            let shop = creature.shop.iter().filter_map(|shop| content.shops.get(shop));
            items.extend(shop.flat_map(|shop| &shop.offers).map(|offer| &offer.item));
        }
    }
    let businesses = standing_buildings(content).filter_map(|it| it.business.as_ref());
    let shops = businesses.filter_map(|business| content.shops.get(&business.shop));
    items.extend(shops.flat_map(|shop| &shop.offers).map(|offer| &offer.item));
    items
}

/// The shortest chain of prerequisites from a quest back to itself, as `a -> b -> a`.
fn cycle_through(start: &QuestId, content: &Content) -> Option<String> {
    let mut required_by: BTreeMap<&QuestId, &QuestId> = BTreeMap::new();
    let mut queue = VecDeque::from([start]);
    while !required_by.contains_key(start) {
        let id = queue.pop_front()?;
        for required in content.quests.get(id).into_iter().flat_map(|quest| &quest.requires) {
            required_by.entry(required).or_insert_with(|| {
                queue.push_back(required);
                id
            });
        }
    }
    let mut chain = vec![start.as_str()];
    let mut id = required_by[start];
    while id != start {
        chain.push(id.as_str());
        id = required_by[id];
    }
    chain.push(start.as_str());
    chain.reverse();
    Some(chain.join(" -> "))
}
