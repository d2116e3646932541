//! Items, and where they come from: loot, resources and shops.

use super::cooldowns::check_own_cooldown;
use crate::catalog::{EFFECTS, ITEMS, RESOURCES, SKILLS};
use crate::fields::Table;
use truetick_sim::content::{
    Amount, Consume, Content, Equip, Item, LootChance, MAX_NUMBER, Offer, Resource, ShopTemplate,
    Span,
};
use truetick_sim::{ItemId, Period, StackId, VecSet};

const DEFAULT_STACK: u32 = 99;

pub(super) fn item(id: &str, table: &mut Table, content: &mut Content) {
    let equip = table.section("equip", equip);
    let item = Item {
        name: table.name(id),
        description: table.text("description"),
        max_stack: table.number("max_stack", 1, if equip.is_some() { 1 } else { DEFAULT_STACK }),
        value: table.number("value", 0, 0),
        equip,
        consume: table.section("consume", |table| Some(consume(table))),
        is_bound: table.flag("bound", false),
    };
    if id.parse::<StackId>().is_ok() {
        table.value.refuse("has an id that clients would take for a stack's", "choose another id");
    }
    if item.equip.is_some() && item.max_stack != 1 {
        table.refuse("max_stack", "must be 1 for equipment", "remove it");
    }
    if item.consume.is_some() {
        check_own_cooldown(id, table, &[SKILLS, RESOURCES]);
    }
    if id == content.rules.currency.as_str() && (item.equip.is_some() || item.consume.is_some()) {
        table
            .value
            .refuse("is the currency, which is never in a bag", "remove `equip` and `consume`");
    }
    if id == content.rules.currency.as_str() && item.is_bound {
        table.refuse("bound", "is not for the currency", "remove it");
    }
    content.items.insert(id.into(), item);
}

fn equip(table: &mut Table) -> Option<Equip> {
    let (min_level, bonus) = (table.number("min_level", 1, 1), table.bonus());
    Some(Equip { slot: table.need("slot")?.word()?.into(), min_level, bonus })
}

fn consume(table: &mut Table) -> Consume {
    Consume {
        health: table.number("health", 0, 0),
        mana: table.number("mana", 0, 0),
        effect: table.reference("effect", EFFECTS),
        cooldown: table.period_or_zero("cooldown_seconds", Period::ZERO),
    }
}

fn quantity(table: &mut Table) -> Span {
    table.get("quantity").and_then(|span| span.span(1)).unwrap_or(Span { min: 1, max: 1 })
}

pub(super) fn loot(id: &str, table: &mut Table, content: &mut Content) {
    let drops = table.list("drops", |row| row.table(|row| loot_chance(row, content)));
    content.loot_tables.insert(id.into(), drops);
}

fn loot_chance(row: &mut Table, content: &Content) -> Option<LootChance> {
    let percent = row.get("percent").and_then(|chance| chance.decimal(0.0001..=100.0, "percent"));
    let per_million = (percent.unwrap_or(100.0) * 10_000.0).round() as u32;
    let quantity = quantity(row);
    let item: ItemId = row.need("item")?.reference(ITEMS)?;
    let max_stack = content.items.get(&item)?.max_stack;
    if item != content.rules.currency && quantity.max > max_stack {
        let predicate = format!("is more than the {max_stack} that a stack of `{item}` holds");
        row.refuse("quantity", predicate, "drop fewer, add a row, or raise the item's `max_stack`");
    }
    Some(LootChance { item, per_million, quantity })
}

pub(super) fn resource(id: &str, table: &mut Table, content: &mut Content) {
    let resource = Resource {
        name: table.name(id),
        item: table.need("item").and_then(|item| item.reference(ITEMS)).unwrap_or_default(),
        quantity: quantity(table),
        charges: table.number("charges", 1, 3),
        regrow_time: table.period("regrow_seconds", Period::seconds(30)),
        cooldown: table.period("cooldown_seconds", Period::SECOND),
        experience: table.number("experience", 0, 0),
    };
    check_own_cooldown(id, table, &[SKILLS]);
    content.resources.insert(id.into(), resource);
}

pub(super) fn shop(id: &str, table: &mut Table, content: &mut Content) {
    let mut offered = VecSet::new();
    let shop = ShopTemplate {
        name: table.name(id),
        offers: table.list("offers", |row| row.table(|row| offer(row, &mut offered, content))),
        restock_time: table.period_or_zero("restock_seconds", Period::seconds(60)),
        price_swing_percent: table.whole("price_swing_percent", 0..=90, 0),
    };
    content.shops.insert(id.into(), shop);
}

fn offer(row: &mut Table, offered: &mut VecSet<ItemId>, content: &Content) -> Option<Offer> {
    let stock = row.get("stock").and_then(|stock| stock.whole(1..=MAX_NUMBER));
    let price = row.need("price").and_then(|price| price.whole(1..=MAX_NUMBER));
    let item: ItemId = row.need("item")?.reference(ITEMS)?;
    if item == content.rules.currency {
        row.refuse("item", "is the currency, which no shop sells", "remove this offer");
    } else if !offered.insert(item.clone()) {
        row.refuse("item", format!("offers `{item}` a second time"), "keep only one offer");
    }
    let value = content.items.get(&item)?.value;
    if price.is_some_and(|price| price < value) {
        let predicate =
            format!("is below the value of `{item}`: buying and selling would make gold");
        row.refuse("price", predicate, &format!("ask at least {value}, or lower the item's value"));
    }
    Some(Offer { item, price: price.unwrap_or(value), stock })
}

pub(crate) fn slots_needed<'a>(
    amounts: impl Iterator<Item = &'a Amount>,
    content: &Content,
) -> u64 {
    let slots = |amount: &Amount| {
        Some(u64::from(amount.quantity.div_ceil(content.items.get(&amount.item)?.max_stack)))
    };
    amounts.filter_map(slots).sum()
}
