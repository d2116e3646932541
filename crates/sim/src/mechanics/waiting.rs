//! Hands goods to a player whose bag may be full. What does not fit is the player's all the same,
//! and comes in when there is room.

use super::holdings;
use super::storage::{Room, Storage};
use crate::entity::{Container, ItemData, Stack};
use crate::ids::{EntityId, Holder, ItemId};
use crate::input::ItemRef;
use crate::ledger::{Cause, Good, Place};
use crate::world::World;

/// With so many stacks waiting, a player neither sends messages nor is handed more.
const FULL_STACKS: usize = 500;
/// What was on its way back by then still fits.
const MAX_STACKS: usize = 2 * FULL_STACKS;

fn holder(player: EntityId) -> Holder {
    Holder { entity: player, container: Some(Container::WAITING.into()) }
}

fn stacks_waiting(world: &World, player: EntityId) -> usize {
    Storage::of(world, &holder(player)).map_or(0, |it| it.stacks.len())
}

pub(crate) fn is_full(world: &World, player: EntityId) -> bool {
    stacks_waiting(world, player) >= FULL_STACKS
}

fn contents(world: &World, of: &Holder) -> (u64, Vec<Stack>) {
    Storage::of(world, of)
        .map(|it| (it.gold, it.stacks.values().cloned().collect()))
        .unwrap_or_default()
}

fn move_what_fits(world: &mut World, from: &Holder, player: EntityId) {
    let ((gold, stacks), currency) = (contents(world, from), world.content.rules.currency.clone());
    let fitting = |world: &World, item: &ItemId, data: &ItemData| {
        Room::of(world, player).map_or(0, |it| it.most(item, data))
    };
    let coins = gold.min(fitting(world, &currency, &Default::default()));
    if coins > 0 {
        holdings::move_gold(world, (from, &player.into()), coins);
    }
    for stack in &stacks {
        let quantity = fitting(world, &stack.item, &stack.data).min(stack.quantity.into()) as u32;
        if quantity > 0 {
            // Only an item that the content has lost is refused, and that stays where it is.
            let item = ItemRef::Stack(stack.id);
            let _ = holdings::transfer(world, (from, &player.into()), &item, quantity);
        }
    }
}

/// `from` is no player. It keeps what the content has lost, and what is over the limit.
pub(crate) fn hand_over(world: &mut World, from: &Holder, player: EntityId) {
    move_what_fits(world, from, player);
    let ((gold, mut stacks), to) = (contents(world, from), holder(player));
    if gold > 0 {
        holdings::move_gold(world, (from, &to), gold);
    }
    stacks.retain(|it| world.content.items.contains_key(&it.item));
    stacks.truncate(MAX_STACKS.saturating_sub(stacks_waiting(world, player)));
    stacks.into_iter().for_each(|stack| move_whole(world, (from, &to), stack));
}

/// Into the first free slot, however many the holder has.
pub(crate) fn move_whole(world: &mut World, (from, to): (&Holder, &Holder), stack: Stack) {
    holdings::remove(world, from, &stack, stack.quantity);
    let route = (Place::stack(from.entity, stack.id), Place::stack(to.entity, stack.id));
    world.record(Good::Item(stack.item.clone()), stack.quantity.into(), route, Cause::Moved);
    if let Some((stacks, _)) = Storage::edit(world, to) {
        let slot = (0..).zip(stacks.keys()).take_while(|(free, taken)| free == *taken).count();
        stacks.insert(slot as u16, stack);
    }
}

/// After a change of the bag.
pub(crate) fn collect(world: &mut World, player: EntityId) {
    let waiting = |world: &World| {
        world.player(player).ok()?.containers.get(Container::WAITING).map(Container::is_empty)
    };
    if waiting(world).is_some() {
        move_what_fits(world, &holder(player), player);
    }
    if waiting(world) == Some(true)
        && let Some(player) = world.player_mut(player)
    {
        player.containers.remove(Container::WAITING);
    }
}
