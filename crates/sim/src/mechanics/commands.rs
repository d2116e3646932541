//! What a moderator does to a character. Neither death nor absence stands in its way.

use super::holdings::{self, destroy_worn};
use super::storage::Room;
use super::{portals, settlement, vitals};
use crate::ids::{EntityId, ItemId};
use crate::input::{Command, ItemRef};
use crate::ledger::Cause;
use crate::refusal::Refusal;
use crate::time::Period;
use crate::world::World;

const COMMANDS_REMEMBERED: usize = 32;
const STAY_TIME: Period = Period::SECOND;

pub(crate) fn run(world: &mut World, id: EntityId, command: &Command) -> Result<(), Refusal> {
    world.player(id)?;
    match command {
        Command::Give { quantity: 0, .. } | Command::Take { quantity: 0, .. } => {
            Err(Refusal::InvalidQuantity)
        }
        Command::Give { item, quantity } => give(world, id, item, *quantity),
        Command::Take { item, quantity } => take(world, id, item, *quantity),
        Command::Teleport { zone, position } => {
            let zone = zone.as_ref().unwrap_or(&world.head.zone).clone();
            portals::ensure_open(world, &zone, *position)?;
            if zone == world.head.zone && position.is_some_and(|at| world.walls.blocks(at.cell())) {
                return Err(Refusal::Blocked);
            }
            // The last word counts, also when it names this zone.
            world.leaving.retain(|departure| departure.id != id);
            portals::send(world, id, &zone, *position)
        }
        Command::Stay => {
            let until = world.time().after(STAY_TIME);
            world.player_mut(id).into_iter().for_each(|player| player.stays_until = until);
            Ok(())
        }
        Command::Once { number, command } => return run_once(world, id, *number, command),
    }?;
    settlement::settle(world, id);
    Ok(())
}

/// The number is kept on the character, so it is committed with the effect and goes where that goes.
fn run_once(
    world: &mut World,
    id: EntityId,
    number: u64,
    command: &Command,
) -> Result<(), Refusal> {
    let done = &world.player(id)?.commands_done;
    let Err(place) = done.binary_search(&number) else { return Ok(()) };
    if place == 0 && done.len() == COMMANDS_REMEMBERED {
        return Err(Refusal::OutcomeUnknown);
    }
    run(world, id, command)?;
    if let Some(player) = world.player_mut(id) {
        let done = &mut player.commands_done;
        done.insert(place, number);
        done.drain(..done.len().saturating_sub(COMMANDS_REMEMBERED));
    }
    Ok(())
}

fn give(world: &mut World, id: EntityId, item: &ItemId, quantity: u64) -> Result<(), Refusal> {
    if !world.content.items.contains_key(item) {
        return Err(Refusal::UnknownItem);
    }
    Room::of(world, id)?.reserve(item, quantity)?;
    holdings::give(world, id, item, quantity, None, Cause::Moderated);
    Ok(())
}

/// From the bag first, and then from what is worn.
fn take(world: &mut World, id: EntityId, item: &ItemId, quantity: u64) -> Result<(), Refusal> {
    let player = world.player(id)?;
    if *item == world.content.rules.currency {
        player.gold.checked_sub(quantity).ok_or(Refusal::NotEnoughGold)?;
        holdings::take_gold(world, id, quantity, None, Cause::Moderated);
        return Ok(());
    }
    let template = ItemRef::Template(item.clone());
    let from_bag = player.count(&template).min(quantity);
    let mut left = quantity - from_bag;
    let mut from_body = Vec::new();
    for stack in player.equipment.values().filter(|stack| stack.item == *item) {
        let part = left.min(stack.quantity.into());
        left -= part;
        from_body.push((stack.clone(), part as u32));
    }
    if left > 0 {
        let is_known = world.content.items.contains_key(item) || left < quantity;
        return Err(if is_known { Refusal::NotEnoughItems } else { Refusal::UnknownItem });
    }
    let from_bag = u32::try_from(from_bag).map_err(|_| Refusal::InvalidQuantity)?;

    holdings::destroy(world, id, (&template, from_bag), Cause::Moderated);
    from_body
        .into_iter()
        .for_each(|(stack, part)| destroy_worn(world, id, &stack, part, Cause::Moderated));
    vitals::refresh(world, id);
    Ok(())
}
