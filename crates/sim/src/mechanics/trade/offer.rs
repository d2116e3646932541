//! What one side of a trade puts on the table.

use crate::entity::{Offer, Offered, Player, Stack};
use crate::ids::EntityId;
use crate::input::ItemRef;
use crate::mechanics::holdings;
use crate::refusal::Refusal;
use crate::sorted::sort_by;
use crate::world::World;

/// A patch may have made an item the currency, and a stack of that would arrive as gold.
fn tradable<'a>(world: &'a World, player: &'a Player) -> impl Iterator<Item = &'a Stack> {
    player.bag.values().filter(|stack| {
        stack.item != world.content.rules.currency && !stack.is_bound(&world.content)
    })
}

impl Offer {
    /// Lines that name the same stack add up.
    pub(super) fn of(
        world: &World,
        id: EntityId,
        items: &[(ItemRef, i64)],
        gold: i64,
    ) -> Result<Self, Refusal> {
        let player = world.player(id)?;
        let gold = u64::try_from(gold).map_err(|_| Refusal::InvalidQuantity)?;
        player.gold.checked_sub(gold).ok_or(Refusal::NotEnoughGold)?;
        let unoffered = |stack: &Stack| Offered { stack: stack.clone(), quantity: 0 };
        let mut stacks: Vec<_> = tradable(world, player).map(unoffered).collect();
        for (item, asked) in items {
            let mut left = holdings::quantity(*asked)?;
            player.find(item)?;
            for offered in stacks.iter_mut().filter(|it| item.matches(&it.stack)) {
                let part = left.min(offered.stack.quantity - offered.quantity);
                offered.quantity += part;
                left -= part;
            }
            if left > 0 {
                let is_bound =
                    player.bag.values().any(|it| item.matches(it) && it.is_bound(&world.content));
                return Err(if is_bound { Refusal::Bound } else { Refusal::NotEnoughItems });
            }
        }
        stacks.retain(|it| it.quantity > 0);
        sort_by(&mut stacks, |a, b| a.stack.id.cmp(&b.stack.id));
        Ok(Self { stacks, gold, is_confirmed: false })
    }

    pub(super) fn has_same_goods(&self, other: &Self) -> bool {
        (self.gold, &self.stacks) == (other.gold, &other.stacks)
    }

    /// As much of it as its owner still has, and whether any of an offered stack is gone.
    pub(super) fn as_held_by(&self, world: &World, id: EntityId) -> (Self, bool) {
        let Ok(player) = world.player(id) else { return (Self::default(), true) };
        let mut has_lost = player.gold < self.gold;
        let still_held = |Offered { stack: before, quantity }: &Offered| {
            let now = tradable(world, player)
                .find(|it| it.id == before.id && it.is_like(&before.item, &before.data));
            has_lost |= now.is_none_or(|now| now.quantity < before.quantity);
            now.map(|now| Offered { stack: now.clone(), quantity: now.quantity.min(*quantity) })
        };
        let stacks = self.stacks.iter().filter_map(still_held).collect();
        (Self { stacks, gold: self.gold.min(player.gold), ..*self }, has_lost)
    }
}
