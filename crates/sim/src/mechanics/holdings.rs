//! The only ways in which a holder gains or loses items and gold. Each writes the ledger.
//!
//! Callers check with [`Room`] first, and call `settlement::settle` when they are done.

use super::formulas;
use super::storage::{Room, Storage, max_stack};
use crate::content::{Content, MAX_NUMBER};
use crate::entity::{Goods, ItemData, Stack};
use crate::ids::{EntityId, Holder, ItemId, StackId};
use crate::input::ItemRef;
use crate::ledger::{Cause, Good, Place};
use crate::outcome::Event;
use crate::refusal::Refusal;
use crate::sorted::VecMap;
use crate::world::World;

pub(crate) fn quantity(asked: i64) -> Result<u32, Refusal> {
    let sane = |quantity: &u32| (1..=MAX_NUMBER).contains(quantity);
    u32::try_from(asked).ok().filter(sane).ok_or(Refusal::InvalidQuantity)
}

/// Goods on their way into a holder.
pub(crate) struct Delivery<'a> {
    pub item: &'a ItemId,
    pub data: ItemData,
    pub quantity: u64,
    pub from: Option<Place>,
    /// Unless `from` is emptied, its stack keeps its id and what arrives gets another.
    pub is_emptied: bool,
}

impl<'a> Delivery<'a> {
    /// So many of a stack that `holder` had.
    pub(crate) fn of(holder: EntityId, stack: &'a Stack, quantity: u32) -> Self {
        let (from, is_emptied) = (Place::stack(holder, stack.id), quantity == stack.quantity);
        Self {
            item: &stack.item,
            data: stack.data.clone(),
            quantity: quantity.into(),
            from,
            is_emptied,
        }
    }

    pub(crate) fn new(item: &'a ItemId, data: ItemData, quantity: u64) -> Self {
        Self { item, data, quantity, from: None, is_emptied: false }
    }
}

/// Gold, or items without data from nowhere or from a shop's stock.
pub(crate) fn give(
    world: &mut World,
    holder: impl Into<Holder>,
    item: &ItemId,
    quantity: u64,
    from: Option<Place>,
    cause: Cause,
) {
    let delivery = Delivery { from, ..Delivery::new(item, ItemData::default(), quantity) };
    deliver(world, &holder.into(), delivery, cause);
}

/// Tops up stacks first, then fills free slots. A stack that arrives whole keeps its id.
pub(crate) fn deliver(world: &mut World, holder: &Holder, delivery: Delivery<'_>, cause: Cause) {
    let Delivery { item, data, quantity, from, is_emptied } = delivery;
    let (content, id) = (world.content.clone(), holder.entity);
    if quantity == 0 {
        return;
    }
    if id.is_player() && holder.container.is_none() {
        world.emit(Event::Received { player: id, item: item.clone(), quantity });
    }
    if *item == content.rules.currency {
        if let Some((_, gold)) = Storage::edit(world, holder) {
            *gold += quantity;
        }
        return world.record(Good::Gold, quantity, (from, Place::loose(id)), cause);
    }
    let Ok(storage) = Storage::of(world, holder) else { return };
    let size = max_stack(&content, item);
    let started =
        storage.stacks.iter().filter(|(_, it)| it.is_like(item, &data) && it.quantity < size);
    let slots: Vec<_> = started
        .map(|(slot, stack)| (*slot, Some(stack.id), size - stack.quantity))
        .chain(storage.free_slots().map(|slot| (slot, None, size)))
        .collect();
    let (mut left, old_stack) = (quantity, from.and_then(|place| place.stack));
    let is_new = old_stack.is_none() && cause != Cause::ContentRemoved;
    for (slot, existing, space) in slots {
        let part = left.min(space.into());
        if part == 0 {
            break;
        }
        let arrives_whole = old_stack.filter(|_| is_emptied && part == quantity);
        let stack = existing.or(arrives_whole).unwrap_or_else(|| world.new_stack_id());
        let data = if is_new { formulas::new_item(world, item, &data) } else { data.clone() };
        if let Some((stacks, _)) = Storage::edit(world, holder) {
            let empty = || Stack { id: stack, item: item.clone(), quantity: 0, data };
            stacks.entry(slot).or_insert_with(empty).quantity += part as u32;
        }
        world.record(Good::Item(item.clone()), part, (from, Place::stack(id, stack)), cause);
        left -= part;
    }
    assert_eq!(left, 0, "{item} was given to {id} without a check for room");
}

/// The stacks that [`take`] would draw on, lowest slot first, each with how many of it.
pub(crate) fn parts(storage: Storage<'_>, item: &ItemRef, quantity: u32) -> Vec<(Stack, u32)> {
    parts_of(storage.stacks.values().filter(|stack| item.matches(stack)), quantity)
}

/// Likewise for goods that leave their owner, who has that many.
pub(crate) fn unbound_parts(
    content: &Content,
    storage: Storage<'_>,
    item: &ItemRef,
    quantity: u32,
) -> Result<Vec<(Stack, u32)>, Refusal> {
    let free = storage.stacks.values().filter(|it| item.matches(it) && !it.is_bound(content));
    let parts = parts_of(free, quantity);
    let found: u32 = parts.iter().map(|(_, part)| part).sum();
    if found == quantity { Ok(parts) } else { Err(Refusal::Bound) }
}

fn parts_of<'a>(stacks: impl Iterator<Item = &'a Stack>, mut left: u32) -> Vec<(Stack, u32)> {
    let parts = stacks.map_while(|stack| {
        let part = left.min(stack.quantity);
        left -= part;
        (part > 0).then(|| (stack.clone(), part))
    });
    parts.collect()
}

fn debit<Slot: Ord>(stacks: &mut VecMap<Slot, Stack>, id: StackId, quantity: u32) {
    stacks.retain(|_, it| {
        it.quantity = it.quantity.strict_sub(if it.id == id { quantity } else { 0 });
        it.quantity > 0
    });
}

/// The caller writes the ledger.
pub(crate) fn remove(world: &mut World, holder: &Holder, stack: &Stack, quantity: u32) {
    if let Some((stacks, _)) = Storage::edit(world, holder) {
        debit(stacks, stack.id, quantity);
    }
}

/// `to` names where each part goes. It is given the stack as it was.
pub(crate) fn take(
    world: &mut World,
    holder: impl Into<Holder>,
    (item, quantity): (&ItemRef, u32),
    cause: Cause,
    mut to: impl FnMut(&mut World, &Stack, u32) -> Option<Place>,
) {
    let holder = holder.into();
    let parts = Storage::of(world, &holder).map(|it| parts(it, item, quantity)).unwrap_or_default();
    let found: u32 = parts.iter().map(|(_, part)| part).sum();
    assert_eq!(found, quantity, "{item:?} was taken from {holder:?} without a count");
    for (stack, part) in parts {
        let route = (Place::stack(holder.entity, stack.id), to(world, &stack, part));
        world.record(Good::Item(stack.item.clone()), part.into(), route, cause);
        remove(world, &holder, &stack, part);
    }
}

/// So many of a stack, as one of their own. If that is all of it, it keeps its id.
pub(crate) fn split_off(world: &mut World, stack: &Stack, quantity: u32) -> Stack {
    let id = if quantity == stack.quantity { stack.id } else { world.new_stack_id() };
    Stack { id, quantity, ..stack.clone() }
}

pub(crate) fn destroy(
    world: &mut World,
    holder: impl Into<Holder>,
    goods: (&ItemRef, u32),
    cause: Cause,
) {
    take(world, holder, goods, cause, |_, _, _| None);
}

/// The caller refreshes the player's stats.
pub(crate) fn destroy_worn(
    world: &mut World,
    id: EntityId,
    stack: &Stack,
    quantity: u32,
    cause: Cause,
) {
    let route = (Place::stack(id, stack.id), None);
    world.record(Good::Item(stack.item.clone()), quantity.into(), route, cause);
    if let Some(player) = world.player_mut(id) {
        debit(&mut player.equipment, stack.id, quantity);
    }
}

pub(crate) fn take_gold(
    world: &mut World,
    holder: impl Into<Holder>,
    gold: u64,
    to: Option<Place>,
    cause: Cause,
) {
    let holder = holder.into();
    if let Some((_, purse)) = Storage::edit(world, &holder) {
        *purse = purse.strict_sub(gold);
        world.record(Good::Gold, gold, (Place::loose(holder.entity), to), cause);
    }
}

pub(crate) fn move_gold(world: &mut World, (from, to): (&Holder, &Holder), gold: u64) {
    Storage::edit(world, from).into_iter().for_each(|(_, purse)| *purse = purse.strict_sub(gold));
    let currency = world.content.rules.currency.clone();
    give(world, to.clone(), &currency, gold, Place::loose(from.entity), Cause::Moved);
}

/// From one holder to another, all of it or none.
pub(crate) fn transfer(
    world: &mut World,
    (from, to): (&Holder, &Holder),
    item: &ItemRef,
    quantity: u32,
) -> Result<(), Refusal> {
    let (content, source) = (world.content.clone(), Storage::of(world, from)?);
    let currency = &content.rules.currency;
    let is_gold = matches!(item, ItemRef::Template(id) if id == currency);
    let (held, lack) = if is_gold {
        (source.gold, Refusal::NotEnoughGold)
    } else {
        (source.count(item), Refusal::NotEnoughItems)
    };
    if held < quantity.into() {
        return Err(lack);
    }
    if from == to {
        return Ok(());
    }
    let mut room = Room::of(world, to.clone())?;
    if is_gold {
        room.reserve_gold(quantity.into())?;
        move_gold(world, (from, to), quantity.into());
        return Ok(());
    }
    let parts = if from.entity != to.entity && from.entity.is_player() {
        unbound_parts(&content, source, item, quantity)?
    } else {
        parts(source, item, quantity)
    };
    for (stack, part) in &parts {
        // What the content has lost stays where it is, so that no character comes to hold it.
        if !content.items.contains_key(&stack.item) || stack.item == *currency {
            return Err(Refusal::UnknownItem);
        }
        room.reserve_with(&stack.item, &stack.data, (*part).into())?;
    }
    for (stack, part) in &parts {
        remove(world, from, stack, *part);
        deliver(world, to, Delivery::of(from.entity, stack, *part), Cause::Moved);
    }
    Ok(())
}

/// Creates as much as fits, and returns how many are left.
pub(crate) fn grant(world: &mut World, id: EntityId, goods: &Goods, cause: Cause) -> u32 {
    let Goods { item, quantity, data } = goods;
    let fits = Room::of(world, id).map_or(0, |room| room.most(item, data)).min((*quantity).into());
    deliver(world, &id.into(), Delivery::new(item, data.clone(), fits), cause);
    quantity - fits as u32
}
