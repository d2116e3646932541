//! Buying and selling. A deal happens whole or not at all, and all of it at the quoted price.

use super::holdings::{self, Delivery};
use super::storage::{Room, Storage};
use super::{reach, settlement, stock, taxes};
use crate::content::{Offer, ShopTemplate};
use crate::entity::{Detail, Shop, Stack};
use crate::geometry::Pos;
use crate::ids::{EntityId, ItemId};
use crate::input::ItemRef;
use crate::ledger::{Cause, Place};
use crate::outcome::{Event, Quote};
use crate::refusal::Refusal;
use crate::world::World;

/// The oldest makes way.
const MAX_SECONDHAND: usize = 32;

/// A shop, as one player finds it.
struct ShopVisit<'a> {
    world: &'a World,
    id: EntityId,
    template: &'a ShopTemplate,
    shelves: &'a Shop,
    position: Pos,
    /// The council of the district that the keeper stands in, and its tax.
    tax: Option<(EntityId, u32)>,
}

impl<'a> ShopVisit<'a> {
    fn begin(world: &'a World, actor: EntityId, keeper: EntityId) -> Result<Self, Refusal> {
        let (content, position) = (&world.content, world.position(keeper)?);
        let find = || {
            let shop = match world.detail(keeper)? {
                Detail::Creature(it) if !it.fighter.is_dead() => {
                    content.creatures.get(&it.template)?.shop.as_ref()?
                }
                Detail::Person(it) if !it.is_dead() => &it.business(content, &world.map.town)?.shop,
                _ => return None,
            };
            let ((id, shelves), template) =
                (stock::shelves(world, shop)?, content.shops.get(shop)?);
            Some(Self {
                world,
                id,
                template,
                shelves,
                position,
                tax: taxes::tax_at(world, position),
            })
        };
        let visit = find().ok_or(Refusal::InvalidTarget)?;
        reach::ensure_in_interact_range(world, actor, keeper)?;
        Ok(visit)
    }

    /// For one item: what the shop takes, and what the council does.
    fn price_and_tax(&self, offer: &Offer) -> (u64, u64) {
        let price =
            self.template.price(&self.world.content, offer, self.shelves.count(&offer.item));
        (price, (price * self.tax.map_or(0, |(_, percent)| u64::from(percent)) + 50) / 100)
    }

    fn bid(&self, item: &ItemId) -> u64 {
        self.template.bid(&self.world.content, item, self.shelves.count(item))
    }

    fn quote(&self, offer: &Offer) -> Quote {
        let (price, tax) = self.price_and_tax(offer);
        Quote {
            item: offer.item.clone(),
            price: price + tax,
            sell_price: self.bid(&offer.item),
            stock: offer.stock.map(|_| self.shelves.count(&offer.item)),
        }
    }
}

pub(crate) fn browse(world: &mut World, actor: EntityId, keeper: EntityId) -> Result<(), Refusal> {
    let visit = ShopVisit::begin(world, actor, keeper)?;
    let offers = visit.template.offers.iter().map(|offer| visit.quote(offer)).collect();
    let name = visit.template.name.clone();
    let priced = |stack: &Stack| {
        Some((stack.clone(), visit.quote(visit.template.offer(&stack.item)?).price))
    };
    let secondhand: Vec<_> = visit.shelves.secondhand.iter().filter_map(priced).collect();
    world.emit(Event::Offers { player: actor, keeper, name, offers });
    if !secondhand.is_empty() {
        world.emit(Event::Secondhand { player: actor, keeper, offers: secondhand });
    }
    Ok(())
}

/// `item` is a template, or the id of a secondhand stack, which costs as much as a new one.
pub(crate) fn buy(
    world: &mut World,
    actor: EntityId,
    keeper: EntityId,
    item: &ItemId,
    asked: i64,
    max_price: Option<i64>,
) -> Result<(), Refusal> {
    let visit = ShopVisit::begin(world, actor, keeper)?;
    let quantity = holdings::quantity(asked)?;
    let used =
        visit.shelves.secondhand.iter().find(|it| Ok(it.id) == item.as_str().parse()).cloned();
    let item = used.as_ref().map_or(item, |it| &it.item);
    let offer = visit.template.offer(item).ok_or(Refusal::NotTraded)?;
    let (quote, (price, tax)) = (visit.quote(offer), visit.price_and_tax(offer));
    if used.as_ref().map(|it| it.quantity).or(quote.stock).is_some_and(|stock| stock < quantity) {
        return Err(Refusal::OutOfStock);
    }
    if max_price.is_some_and(|most| i128::from(quote.price) > most.into()) {
        return Err(Refusal::PriceChanged);
    }
    let count = u64::from(quantity);
    if world.player(actor)?.gold < quote.price * count {
        return Err(Refusal::NotEnoughGold);
    }
    let data = used.as_ref().map(|it| it.data.clone()).unwrap_or_default();
    Room::of(world, actor)?.reserve_with(item, &data, count)?;

    let ShopVisit { id: shop, position, tax: council, .. } = visit;
    if let Some(stock) = quote.stock.filter(|_| used.is_none()) {
        stock::set(world, shop, item, stock - quantity, Some(position));
    }
    holdings::take_gold(world, actor, price * count, None, Cause::Bought);
    if let Some((council, _)) = council.filter(|_| tax > 0) {
        holdings::take_gold(world, actor, tax * count, Place::loose(council), Cause::Taxed);
        taxes::collect(world, council, tax * count);
    }
    if let Some(used) = &used {
        edit_secondhand(world, shop, |stacks| {
            stacks.retain_mut(|it| {
                it.quantity -= if it.id == used.id { quantity } else { 0 };
                it.quantity > 0
            })
        });
        holdings::deliver(world, &actor.into(), Delivery::of(shop, used, quantity), Cause::Bought);
    } else {
        let from = quote.stock.and_then(|_| Place::loose(shop));
        holdings::give(world, actor, item, count, from, Cause::Bought);
    }
    settlement::settle(world, actor);
    browse(world, actor, keeper)
}

fn edit_secondhand(world: &mut World, shop: EntityId, edit: impl FnOnce(&mut Vec<Stack>)) {
    let Some(Detail::Shop(Shop { secondhand, .. })) = world.entities.edit_durably(shop) else {
        return;
    };
    edit(secondhand);
    let surplus: Vec<_> =
        secondhand.drain(..secondhand.len().saturating_sub(MAX_SECONDHAND)).collect();
    for stack in &surplus {
        world.record_destroyed(shop, stack, Cause::Expired);
    }
}

/// Of what the shop offers, a stack with data is kept as it is, and what is limited goes back on
/// its shelves. Anything else, and whatever is bound, is destroyed.
pub(crate) fn sell(
    world: &mut World,
    actor: EntityId,
    keeper: EntityId,
    goods: &ItemRef,
    asked: i64,
    min_price: Option<i64>,
) -> Result<(), Refusal> {
    let visit = ShopVisit::begin(world, actor, keeper)?;
    let quantity = holdings::quantity(asked)?;
    let player = world.player(actor)?;
    let item = player.find(goods)?.1.item.clone();
    if player.count(goods) < quantity.into() {
        return Err(Refusal::NotEnoughItems);
    }
    let price = Some(visit.bid(&item)).filter(|price| *price > 0).ok_or(Refusal::NotTraded)?;
    if min_price.is_some_and(|least| i128::from(price) < least.into()) {
        return Err(Refusal::PriceChanged);
    }
    let payment = price * u64::from(quantity);
    Room::of(world, actor)?.reserve_gold(payment)?;

    let (content, offer) = (world.content.clone(), visit.template.offer(&item));
    let is_plain = |stack: &Stack| stack.data.is_empty() && !stack.is_bound(&content);
    let parts = holdings::parts(Storage::bag(&content, player), goods, quantity);
    let plain = parts.iter().filter(|(stack, _)| is_plain(stack)).map(|(_, part)| part).sum();
    let is_limited = offer.is_some_and(|offer| offer.stock.is_some());
    let stock = visit.shelves.count(&item).checked_add(plain).filter(|_| is_limited);
    let (ShopVisit { id: shop, position, .. }, is_offered, mut used) =
        (visit, offer.is_some(), Vec::new());
    if let Some(stock) = stock {
        stock::set(world, shop, &item, stock, Some(position));
    }
    holdings::take(world, actor, (goods, quantity), Cause::Sold, |world, stack, part| {
        if is_plain(stack) {
            return stock.and_then(|_| Place::loose(shop));
        }
        let is_kept = is_offered && !stack.is_bound(&content);
        is_kept.then(|| {
            Place::stack(shop, used.push_mut(holdings::split_off(world, stack, part)).id)
        })?
    });
    if !used.is_empty() {
        edit_secondhand(world, shop, |stacks| stacks.extend(used));
    }
    let currency = world.content.rules.currency.clone();
    holdings::give(world, actor, &currency, payment, None, Cause::Sold);
    settlement::settle(world, actor);
    browse(world, actor, keeper)
}
