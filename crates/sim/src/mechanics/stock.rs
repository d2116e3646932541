//! A shop's shelves, and the prices that follow from them.
//!
//! No shop sells an item for less than its value, and none pays more than that. So however prices
//! move, no round of buying and selling makes gold.

use crate::content::{Amount, Content, Offer, ShopTemplate};
use crate::entity::{Detail, Shop};
use crate::geometry::Pos;
use crate::ids::{EntityId, Family, ItemId, ShopId};
use crate::ledger::{Cause, Good, Place};
use crate::outcome::NewsKind;
use crate::time::Period;
use crate::world::{NewsDraft, World};

/// A price is news once it is this far from the last that was.
const NEWSWORTHY_PERCENT: u64 = 15;
/// Keepers make no more once the shelves hold this many times the usual stock.
const MAX_STOCK_FACTOR: u32 = 2;

impl Shop {
    pub(crate) fn count(&self, item: &ItemId) -> u32 {
        self.stock.get(item).copied().unwrap_or(0)
    }
}

impl ShopTemplate {
    pub(crate) fn offer(&self, item: &ItemId) -> Option<&Offer> {
        self.offers.iter().find(|offer| offer.item == *item)
    }

    /// Of the usual price: the whole swing more when sold out, and as much less in a glut.
    fn percent(&self, offer: &Offer, held: u32) -> u64 {
        let Some(usual) = offer.stock.map(|stock| u64::from(stock.max(1))) else { return 100 };
        let swing = u64::from(self.price_swing_percent);
        (100 + swing).saturating_sub(
            swing * u64::from(held).min(usual * u64::from(MAX_STOCK_FACTOR)) / usual,
        )
    }

    /// For one, before tax.
    pub(crate) fn price(&self, content: &Content, offer: &Offer, held: u32) -> u64 {
        ((u64::from(offer.price) * self.percent(offer, held) + 50) / 100)
            .max(value(content, &offer.item))
            .max(1)
    }

    /// What the shop pays for one. With 0 it does not buy.
    pub(crate) fn bid(&self, content: &Content, item: &ItemId, held: u32) -> u64 {
        let percent = self.offer(item).map_or(100, |offer| self.percent(offer, held).min(100));
        (value(content, item) * percent).div_ceil(100)
    }
}

fn value(content: &Content, item: &ItemId) -> u64 {
    content.items.get(item).map_or(0, |item| item.value.into())
}

pub(crate) fn shelves<'a>(world: &'a World, shop: &ShopId) -> Option<(EntityId, &'a Shop)> {
    let id = *world.shops.get(shop)?;
    if let Detail::Shop(shelves) = world.detail(id)? { Some((id, shelves)) } else { None }
}

/// The caller writes the transfer. With a place, a change of price there may be news.
pub(crate) fn set(world: &mut World, id: EntityId, item: &ItemId, count: u32, at: Option<Pos>) {
    let content = world.content.clone();
    let Some(Detail::Shop(shop)) = world.entities.edit_durably(id) else { return };
    shop.stock.insert(item.clone(), count);
    let Some(template) = content.shops.get(&shop.template) else { return };
    if let Some((offer, position)) = template.offer(item).zip(at) {
        let price = template.price(&content, offer, count);
        let last = shop.announced_prices.get(item).copied().unwrap_or(offer.price.into());
        if price.abs_diff(last) * 100 >= last * NEWSWORTHY_PERCENT {
            shop.announced_prices.insert(item.clone(), price);
            let name = content.items.get(item).map_or(item.as_str(), |item| &item.name);
            let text = format!(
                "{name} {} to {price} at {}",
                if price > last { "rose" } else { "fell" },
                template.name
            );
            world.announce(NewsDraft {
                kind: NewsKind::MarketPriceChanged,
                significance: 400,
                position,
                private_to: None,
                text,
            });
        }
    }
    start_restocking(world, id, template);
}

fn start_restocking(world: &mut World, id: EntityId, template: &ShopTemplate) {
    if template.restock_time > Period::ZERO {
        world.entities.wake_by(id, world.time().after(template.restock_time));
    }
}

/// A visitor takes one. False when there is none.
pub(crate) fn consume(world: &mut World, shop: &ShopId, item: &ItemId, at: Pos) -> bool {
    let left = shelves(world, shop)
        .and_then(|(id, shelves)| Some((id, shelves.count(item).checked_sub(1)?)));
    let Some((id, left)) = left else { return false };
    set(world, id, item, left, Some(at));
    world.record(Good::Item(item.clone()), 1, (Place::loose(id), None), Cause::Consumed);
    true
}

/// A keeper makes more while the price is high, which draws the stock back toward the usual.
pub(crate) fn produce(world: &mut World, shop: &ShopId, work: &Amount, at: Pos) {
    let Some(template) = world.content.shops.get(shop) else { return };
    let Some((offer, (_, shelves))) = template.offer(&work.item).zip(shelves(world, shop)) else {
        return;
    };
    let percent = template.percent(offer, shelves.count(&work.item));
    let quantity = (u64::from(work.quantity) * percent + 50) / 100;
    let made =
        Amount { item: work.item.clone(), quantity: quantity.try_into().unwrap_or(u32::MAX) };
    let most = offer.stock.unwrap_or(0).saturating_mul(MAX_STOCK_FACTOR);
    add(world, shop, &made, most, Cause::Produced, Some(at));
}

fn add(
    world: &mut World,
    shop: &ShopId,
    amount: &Amount,
    most: u32,
    cause: Cause,
    at: Option<Pos>,
) {
    let Some((id, held)) =
        shelves(world, shop).map(|(id, shelves)| (id, shelves.count(&amount.item)))
    else {
        return;
    };
    let added = amount.quantity.min(most.saturating_sub(held));
    if added > 0 {
        set(world, id, &amount.item, held + added, at);
        let route = (None, Place::loose(id));
        world.record(Good::Item(amount.item.clone()), added.into(), route, cause);
    }
}

fn restock(world: &mut World, id: EntityId, quantity: impl Fn(&Shop, &Offer) -> u32) {
    let content = world.content.clone();
    let Some(Detail::Shop(shop)) = world.detail(id).cloned() else { return };
    for offer in content.shops.get(&shop.template).into_iter().flat_map(|it| &it.offers) {
        let amount = Amount { item: offer.item.clone(), quantity: quantity(&shop, offer) };
        add(world, &shop.template, &amount, offer.stock.unwrap_or(0), Cause::Restocked, None);
    }
}

pub(crate) fn wake(world: &mut World, id: EntityId) {
    restock(world, id, |_, _| 1);
}

/// Opens a shop that is new, and fills the shelves of offers that are new.
pub(crate) fn open(world: &mut World, template: &ShopId) {
    let id = world.shops.get(template).copied().unwrap_or_else(|| {
        let id = world.new_id(Family::Shop);
        let shop = Shop { template: template.clone(), ..Shop::default() };
        world.place(id, Pos::default(), Detail::Shop(shop));
        world.shops.insert(template.clone(), id);
        id
    });
    let is_new = |shop: &Shop, offer: &Offer| !shop.stock.contains_key(&offer.item);
    restock(world, id, |shop, offer| if is_new(shop, offer) { u32::MAX } else { 0 });
    // Only a change of stock sets the timer, and a shop that is sold out sees none.
    if let Some(template) = world.content.clone().shops.get(template) {
        start_restocking(world, id, template);
    }
}
