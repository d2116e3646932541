//! Buying and selling. A deal happens whole or not at all.

use super::holdings::{self, Room};
use super::reach;
use crate::content::{Offer, ShopTemplate};
use crate::entity::{Detail, Shop};
use crate::ids::{EntityId, Family, ItemId, ShopId};
use crate::input::ItemRef;
use crate::ledger::{Cause, Good, Place};
use crate::outcome::{Event, Quote};
use crate::refusal::Refusal;
use crate::world::World;

/// A shop, as one player finds it.
struct Counter<'a> {
    id: EntityId,
    template: &'a ShopTemplate,
    shelves: &'a Shop,
}

impl<'a> Counter<'a> {
    fn approach(world: &'a World, actor: EntityId, keeper: EntityId) -> Result<Self, Refusal> {
        let find = || {
            let shop = world
                .content
                .creatures
                .get(&world.creature(keeper).ok()?.template)?
                .shop
                .as_ref()?;
            let id = *world.shops.get(shop)?;
            let Detail::Shop(shelves) = world.detail(id)? else { return None };
            Some(Self { id, template: world.content.shops.get(shop)?, shelves })
        };
        world.living(keeper)?;
        let counter = find().ok_or(Refusal::InvalidTarget)?;
        reach::ensure_at_hand(world, actor, keeper)?;
        Ok(counter)
    }

    fn offer(&self, item: &ItemId) -> Option<&'a Offer> {
        self.template.offers.iter().find(|offer| offer.item == *item)
    }

    fn quote(&self, world: &World, offer: &Offer) -> Quote {
        Quote {
            item: offer.item.clone(),
            price: offer.price.into(),
            sell_price: value(world, &offer.item),
            stock: offer.stock.map(|_| self.shelves.count(&offer.item)),
        }
    }
}

impl Shop {
    fn count(&self, item: &ItemId) -> u32 {
        self.stock.get(item).copied().unwrap_or(0)
    }
}

fn value(world: &World, item: &ItemId) -> u64 {
    world.content.items.get(item).map_or(0, |item| item.value.into())
}

pub(crate) fn browse(world: &mut World, actor: EntityId, keeper: EntityId) -> Result<(), Refusal> {
    let counter = Counter::approach(world, actor, keeper)?;
    let offers = counter.template.offers.iter().map(|offer| counter.quote(world, offer)).collect();
    let name = counter.template.name.clone();
    world.emit(Event::Offers { player: actor, keeper, name, offers });
    Ok(())
}

pub(crate) fn buy(
    world: &mut World,
    actor: EntityId,
    keeper: EntityId,
    item: &ItemId,
    asked: i64,
    max_price: Option<i64>,
) -> Result<(), Refusal> {
    let counter = Counter::approach(world, actor, keeper)?;
    let quantity = holdings::quantity(asked)?;
    let quote = counter.quote(world, counter.offer(item).ok_or(Refusal::NotTraded)?);
    if quote.stock.is_some_and(|stock| stock < quantity) {
        return Err(Refusal::OutOfStock);
    }
    if max_price.is_some_and(|most| i128::from(quote.price) > most.into()) {
        return Err(Refusal::PriceChanged);
    }
    let cost = quote.price * u64::from(quantity);
    if world.player(actor)?.gold < cost {
        return Err(Refusal::NotEnoughGold);
    }
    Room::of(world, actor)?.take(item, quantity.into())?;

    let shop = counter.id;
    if let Some(stock) = quote.stock {
        set_stock(world, shop, item, stock - quantity);
    }
    holdings::take_gold(world, actor, cost, None, Cause::Bought);
    let from = quote.stock.and_then(|_| Place::loose(shop));
    holdings::give(world, actor, item, quantity.into(), from, Cause::Bought);
    holdings::settle(world, actor);
    browse(world, actor, keeper)
}

/// What the shop sells in limited numbers goes back on its shelves. Anything else is destroyed.
pub(crate) fn sell(
    world: &mut World,
    actor: EntityId,
    keeper: EntityId,
    goods: &ItemRef,
    asked: i64,
    min_price: Option<i64>,
) -> Result<(), Refusal> {
    let counter = Counter::approach(world, actor, keeper)?;
    let quantity = holdings::quantity(asked)?;
    let player = world.player(actor)?;
    let item = player.find(goods)?.1.item.clone();
    if player.count(goods) < quantity.into() {
        return Err(Refusal::NotEnoughItems);
    }
    let price = Some(value(world, &item)).filter(|price| *price > 0).ok_or(Refusal::NotTraded)?;
    if min_price.is_some_and(|least| i128::from(price) < least.into()) {
        return Err(Refusal::PriceChanged);
    }
    let payment = price * u64::from(quantity);
    Room::of(world, actor)?.take_gold(payment)?;

    let is_limited = counter.offer(&item).is_some_and(|offer| offer.stock.is_some());
    let stock = counter.shelves.count(&item).checked_add(quantity).filter(|_| is_limited);
    let shop = counter.id;
    if let Some(stock) = stock {
        set_stock(world, shop, &item, stock);
    }
    let to = stock.and_then(|_| Place::loose(shop));
    holdings::take(world, actor, (goods, quantity), Cause::Sold, |_, _, _, _| to);
    let currency = world.content.rules.currency.clone();
    holdings::give(world, actor, &currency, payment, None, Cause::Sold);
    holdings::settle(world, actor);
    browse(world, actor, keeper)
}

/// The caller writes the transfer.
fn set_stock(world: &mut World, id: EntityId, item: &ItemId, count: u32) {
    let Some(Detail::Shop(shop)) = world.entities.edit_durably(id) else { return };
    shop.stock.insert(item.clone(), count);
    let template = shop.template.clone();
    start_restocking(world, id, &template);
}

fn start_restocking(world: &mut World, id: EntityId, template: &ShopId) {
    let ticks = world.content.shops.get(template).map_or(0, |template| template.restock_ticks);
    if ticks > 0 {
        world.entities.wake_by(id, world.tick().after(ticks));
    }
}

fn restock(world: &mut World, id: EntityId, amount: impl Fn(&Shop, &Offer) -> u32) {
    let content = world.content.clone();
    let Some(Detail::Shop(shop)) = world.detail(id).cloned() else { return };
    for offer in content.shops.get(&shop.template).into_iter().flat_map(|it| &it.offers) {
        let held = shop.count(&offer.item);
        let added = amount(&shop, offer).min(offer.stock.unwrap_or(0).saturating_sub(held));
        if added > 0 {
            set_stock(world, id, &offer.item, held + added);
            let route = (None, Place::loose(id));
            world.record(Good::Item(offer.item.clone()), added.into(), route, Cause::Restocked);
        }
    }
}

pub(crate) fn wake(world: &mut World, id: EntityId) {
    restock(world, id, |_, _| 1);
}

/// Opens a shop that is new, and fills the shelves of offers that are new.
pub(crate) fn open(world: &mut World, template: &ShopId) {
    let id = world.shops.get(template).copied().unwrap_or_else(|| {
        let id = world.new_id(Family::Shop);
        let shop = Shop { template: template.clone(), stock: Default::default() };
        world.place(id, Default::default(), Detail::Shop(shop));
        world.shops.insert(template.clone(), id);
        id
    });
    restock(
        world,
        id,
        |shop, offer| if shop.stock.contains_key(&offer.item) { 0 } else { u32::MAX },
    );
    // Only a change of stock sets the timer, and a shop that is sold out sees none.
    start_restocking(world, id, template);
}
