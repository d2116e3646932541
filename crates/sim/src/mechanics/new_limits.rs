//! Makes a character fit limits that a patch has changed: levels, the bag, stacks and what is worn.
//! Goods that find no place are displaced, and arrive again when there is room.

use super::levels;
use crate::content::Content;
use crate::entity::{Goods, Stack};
use crate::ids::{EntityId, EquipSlot, ItemId};
use crate::ledger::Cause;
use crate::world::World;

pub(super) fn may_wear(content: &Content, item: &ItemId, slot: &EquipSlot, level: u32) -> bool {
    let equip = content.items.get(item).and_then(|item| item.equip.as_ref());
    equip.is_some_and(|equip| equip.slot == *slot && equip.min_level <= level)
}

pub(super) fn apply(world: &mut World, id: EntityId) {
    levels::follow_content(world, id);
    fit_goods(world, id);
    let most = world.content.rules.max_gold;
    if let Some(player) = world.player(id).ok().filter(|player| player.gold > most) {
        let (name, gold) = (&player.name, player.gold);
        world.warn(format!(
            "{name:?} ({id}) has {gold} gold, and `max_gold` is {most}: it is kept, and no more fits"
        ));
    }
}

/// How many of an item one slot of a bag holds. An item that the content lacks stays as it is.
fn slot_size(content: &Content, item: &ItemId) -> u32 {
    match content.items.get(item) {
        _ if *item == content.rules.currency => 0,
        Some(item) => item.max_stack.max(1),
        None => u32::MAX,
    }
}

fn fit_goods(world: &mut World, id: EntityId) {
    let content = world.content.clone();
    let Ok(player) = world.player(id) else { return };
    let (mut bag, mut equipment) = (player.bag.clone(), player.equipment.clone());
    let mut displaced = bag.take_out(|slot, _| *slot >= content.player.bag_slots);
    displaced.extend(equipment.take_out(|slot, Stack { item, .. }| {
        content.items.contains_key(item) && !may_wear(&content, item, slot, player.level)
    }));

    let mut excess = Vec::new();
    for stack in displaced {
        match (0..content.player.bag_slots).find(|slot| !bag.contains_key(slot)) {
            Some(slot) => drop(bag.insert(slot, stack)),
            None => excess.push(stack),
        }
    }
    bag.retain(|_, stack| {
        let quantity = stack.quantity.saturating_sub(slot_size(&content, &stack.item));
        excess.extend((quantity > 0).then(|| Stack { quantity, ..stack.clone() }));
        stack.quantity -= quantity;
        stack.quantity > 0
    });
    if (&bag, &equipment) == (&player.bag, &player.equipment) {
        return;
    }

    let mut displaced = player.displaced.clone();
    for stack in excess {
        world.record_destroyed(id, &stack, Cause::ContentRemoved);
        displaced.push(Goods { item: stack.item, quantity: stack.quantity, data: stack.data });
    }
    if let Some(player) = world.player_mut(id) {
        (player.bag, player.equipment, player.displaced) = (bag, equipment, displaced);
    }
}
