//! The swap. Both give before either gets, so two full bags can still exchange a slot's worth.

use crate::entity::{Offer, Offered, Player, Trade};
use crate::ids::EntityId;
use crate::ledger::{Cause, Place};
use crate::mechanics::holdings::{self, Delivery};
use crate::mechanics::settlement;
use crate::mechanics::storage::{Room, Storage};
use crate::refusal::Refusal;
use crate::world::World;

pub(super) fn ensure_room(world: &World, id: EntityId, trade: &Trade) -> Result<(), Refusal> {
    fits(world, id, &trade.mine, &trade.theirs)?;
    fits(world, trade.partner, &trade.theirs, &trade.mine).map_err(|_| Refusal::PartnerHasNoRoom)
}

fn fits(world: &World, id: EntityId, given: &Offer, received: &Offer) -> Result<(), Refusal> {
    let Player { bag, gold, .. } = world.player(id)?;
    let mut after = Player { bag: bag.clone(), gold: *gold, ..Player::default() };
    remove(&mut after, given);
    let mut room = Room::with(&world.content, Storage::bag(&world.content, &after));
    room.reserve_gold(received.gold)?;
    received
        .stacks
        .iter()
        .try_for_each(|it| room.reserve_with(&it.stack.item, &it.stack.data, it.quantity.into()))
}

/// The ledger is written where the goods arrive.
fn remove(player: &mut Player, offer: &Offer) {
    player.gold = player.gold.strict_sub(offer.gold);
    player.bag.retain(|_, stack| {
        let offered = offer.stacks.iter().find(|it| it.stack.id == stack.id);
        stack.quantity = stack.quantity.strict_sub(offered.map_or(0, |it| it.quantity));
        stack.quantity > 0
    });
}

/// The trade has just been reviewed, and found to fit.
pub(super) fn apply(world: &mut World, id: EntityId, trade: &Trade) {
    let sides = [(id, &trade.mine, trade.partner), (trade.partner, &trade.theirs, id)];
    for (giver, offer, _) in sides {
        world.player_mut(giver).into_iter().for_each(|player| remove(player, offer));
    }
    let currency = world.content.rules.currency.clone();
    for (giver, offer, taker) in sides {
        holdings::give(world, taker, &currency, offer.gold, Place::loose(giver), Cause::Traded);
        for Offered { stack, quantity } in &offer.stacks {
            let delivery = Delivery::of(giver, stack, *quantity);
            holdings::deliver(world, &taker.into(), delivery, Cause::Traded);
        }
    }
    sides.into_iter().for_each(|(giver, ..)| settlement::settle(world, giver));
}
