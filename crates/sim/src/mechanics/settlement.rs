//! What follows any change of a bag.

use super::{holdings, objectives, waiting};
use crate::content::Amount;
use crate::entity::Goods;
use crate::ids::EntityId;
use crate::ledger::Cause;
use crate::world::World;

/// After any change of a bag: quests see it, and owed rewards take whatever room there is.
pub(crate) fn settle(world: &mut World, id: EntityId) {
    // A reward can complete a quest, and a completed quest can make room for a reward.
    loop {
        deliver_displaced(world, id);
        waiting::collect(world, id);
        let owed = world.player(id).map(|player| player.owed.clone()).unwrap_or_default();
        let grant = |Amount { item, quantity }: &Amount| {
            let goods = Goods::plain(item.clone(), *quantity);
            let quantity = holdings::grant(world, id, &goods, Cause::QuestReward);
            (quantity > 0).then(|| Amount { item: item.clone(), quantity })
        };
        let rest: Vec<_> = owed.iter().filter_map(grant).collect();
        if rest != owed
            && let Some(player) = world.player_mut(id)
        {
            player.owed = rest;
        }
        if !objectives::note_bag(world, id) {
            break;
        }
    }
}

/// Hands over as much of what was displaced as there is room for.
fn deliver_displaced(world: &mut World, id: EntityId) {
    let displaced = world.player(id).map(|player| player.displaced.clone()).unwrap_or_default();
    let grant = |goods: &Goods| {
        let quantity = holdings::grant(world, id, goods, Cause::ContentRemoved);
        (quantity > 0).then(|| Goods { quantity, ..goods.clone() })
    };
    let rest: Vec<_> = displaced.iter().filter_map(grant).collect();
    if rest != displaced
        && let Some(player) = world.player_mut(id)
    {
        player.displaced = rest;
    }
}
