//! Things on the ground: how they get there, and how they leave.

use super::holdings::{self, Delivery};
use super::storage::{Room, Storage};
use super::{formulas, reach, settlement, vetoes};
use crate::content::LootChance;
use crate::entity::{Detail, Goods, Loot, Player, Stack};
use crate::geometry::Pos;
use crate::hook_table::Hook;
use crate::ids::{EntityId, Family, ItemId};
use crate::input::ItemRef;
use crate::keys::Purpose;
use crate::ledger::{Cause, Good, Place};
use crate::outcome::Event;
use crate::refusal::Refusal;
use crate::value::Value;
use crate::world::World;

/// How many piles one player may have on the ground in a zone.
const MAX_DROPS: usize = 100;

impl Loot {
    /// With gold as so many of the currency.
    pub fn contents(&self, currency: &ItemId) -> Vec<(ItemId, u64)> {
        let gold = (self.gold > 0).then(|| (currency.clone(), self.gold));
        let items = self.stacks.iter().map(|stack| (stack.item.clone(), stack.quantity.into()));
        gold.into_iter().chain(items).collect()
    }
}

fn empty_pile(world: &World, reserved_for: Vec<EntityId>) -> Loot {
    let (now, rules) = (world.time(), &world.content.rules);
    Loot {
        gold: 0,
        stacks: Vec::new(),
        reserved_for,
        reserved_until: now.after(rules.loot_reserved_time),
        expires_at: now.after(rules.loot_time.max(world.rate().period())),
    }
}

fn place_pile(world: &mut World, id: EntityId, position: Pos, pile: Loot) {
    let (items, expires_at) = (pile.contents(&world.content.rules.currency), pile.expires_at);
    world.place(id, position, Detail::Loot(pile));
    world.entities.wake_by(id, expires_at);
    world.emit(Event::LootDrop { loot: id, items, position });
}

pub(crate) fn roll(
    world: &mut World,
    victim: EntityId,
    table: &[LootChance],
    earned_by: Vec<EntityId>,
) {
    let mut rng = world.rng(victim, Purpose::Loot, ());
    let won = |row: &LootChance| {
        rng.chance(row.per_million, 1_000_000)
            .then(|| Goods::plain(row.item.clone(), rng.span(row.quantity)))
    };
    let drops = table.iter().filter_map(won).collect();
    if let Ok(position) = world.position(victim) {
        create(world, drops, position, earned_by, Cause::MonsterDrop);
    }
}

pub(crate) fn create(
    world: &mut World,
    mut drops: Vec<Goods>,
    position: Pos,
    earned_by: Vec<EntityId>,
    cause: Cause,
) -> Option<EntityId> {
    drops.retain(|it| it.quantity > 0);
    if drops.is_empty() {
        return None;
    }
    let (id, mut pile) = (world.new_id(Family::Loot), empty_pile(world, earned_by));
    for Goods { item, quantity, data } in drops {
        let (good, place) = if item == world.content.rules.currency {
            pile.gold += u64::from(quantity);
            (Good::Gold, Place::loose(id))
        } else {
            let (stack, data) = (world.new_stack_id(), formulas::new_item(world, &item, &data));
            pile.stacks.push(Stack { id: stack, item: item.clone(), quantity, data });
            (Good::Item(item), Place::stack(id, stack))
        };
        world.record(good, quantity.into(), (None, place), cause);
    }
    place_pile(world, id, position, pile);
    Some(id)
}

/// The piles that a player has dropped in this zone.
pub(crate) fn piles_on_ground(world: &World, player: &Player) -> Vec<EntityId> {
    let dropped = player.piles.get(&world.head.zone).into_iter().flatten().copied();
    dropped.filter(|&pile| world.entity(pile).is_some()).collect()
}

/// Without a quantity, one whole stack or all the gold.
pub(crate) fn drop_from_bag(
    world: &mut World,
    actor: EntityId,
    item: &ItemRef,
    asked: Option<i64>,
) -> Result<(), Refusal> {
    let player = world.player(actor)?;
    let is_gold = matches!(item, ItemRef::Template(id) if *id == world.content.rules.currency);
    let (held, usual, lack) = if is_gold {
        (player.gold, player.gold.max(1), Refusal::NotEnoughGold)
    } else {
        (player.count(item), player.find(item)?.1.quantity.into(), Refusal::NotEnoughItems)
    };
    // A purse may hold more than any quantity that can be asked for.
    let quantity = asked.map(holdings::quantity).transpose()?.map_or(usual, u64::from);
    if held < quantity {
        return Err(lack);
    }
    let bag = Storage::bag(&world.content, player);
    let parts = if is_gold {
        Vec::new()
    } else {
        holdings::unbound_parts(&world.content, bag, item, quantity as u32)?
    };
    let mut dropped = piles_on_ground(world, player);
    if dropped.len() >= MAX_DROPS {
        return Err(Refusal::TooManyDrops);
    }
    let position = world.position(actor)?;

    let (id, mut pile) = (world.new_id(Family::Loot), empty_pile(world, Vec::new()));
    if is_gold {
        pile.gold = quantity;
        holdings::take_gold(world, actor, pile.gold, Place::loose(id), Cause::Dropped);
    }
    for (stack, part) in parts {
        holdings::take(
            world,
            actor,
            (&ItemRef::Stack(stack.id), part),
            Cause::Dropped,
            |world, stack, quantity| {
                let stack = pile.stacks.push_mut(holdings::split_off(world, stack, quantity));
                Place::stack(id, stack.id)
            },
        );
    }
    dropped.push(id);
    let zone = world.head.zone.clone();
    if let Some(player) = world.player_mut(actor) {
        player.piles.insert(zone, dropped);
    }
    place_pile(world, id, position, pile);
    Ok(())
}

/// The whole pile, or none of it.
pub(crate) fn pick_up(world: &mut World, actor: EntityId, id: EntityId) -> Result<(), Refusal> {
    let Some(Detail::Loot(pile)) = world.detail(id) else { return Err(Refusal::InvalidTarget) };
    reach::ensure_in_interact_range(world, actor, id)?;
    let is_reserved = world.time() < pile.reserved_until && !pile.reserved_for.is_empty();
    if is_reserved && !pile.reserved_for.contains(&actor) {
        return Err(Refusal::LootReserved);
    }
    let mut room = Room::of(world, actor)?;
    room.reserve_gold(pile.gold)?;
    pile.stacks
        .iter()
        .try_for_each(|stack| room.reserve_with(&stack.item, &stack.data, stack.quantity.into()))?;
    let (pile, currency) = (pile.clone(), world.content.rules.currency.clone());
    vetoes::ask(world, Hook::BeforePickup, Some(actor), |_| {
        vec![Value::Entity(actor), Value::Entity(id)]
    })?;

    world.entities.remove(id);
    holdings::give(world, actor, &currency, pile.gold, Place::loose(id), Cause::PickedUp);
    for stack in &pile.stacks {
        let mut delivery = Delivery::of(id, stack, stack.quantity);
        // A patch made this item the currency while it lay here, so the stack turns into gold.
        if stack.item == currency {
            let (good, route) = (Good::Item(currency.clone()), (delivery.from.take(), None));
            world.record(good, delivery.quantity, route, Cause::ContentRemoved);
        }
        holdings::deliver(world, &actor.into(), delivery, Cause::PickedUp);
    }
    settlement::settle(world, actor);
    Ok(())
}

pub(crate) fn wake(world: &mut World, id: EntityId) {
    let Some(Detail::Loot(pile)) = world.detail(id).cloned() else { return };
    if world.has_come(id, Some(pile.expires_at)) {
        world.entities.remove(id);
        world.record(Good::Gold, pile.gold, (Place::loose(id), None), Cause::Expired);
        for stack in &pile.stacks {
            world.record_destroyed(id, stack, Cause::Expired);
        }
    }
}
