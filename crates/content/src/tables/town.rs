//! How townsfolk live: `[life]`, their needs, and the kinds of building that serve them.

use crate::catalog::{ITEMS, NEEDS, SHOPS};
use crate::fields::Table;
use std::ops::RangeInclusive;
use truetick_sim::content::{
    Building, Business, Content, Life, MAX_NEEDS, Need, POINT, Satisfaction,
};
use truetick_sim::{Distance, ItemId, NeedId, ShopId, VecSet};

pub(crate) const POINTS: RangeInclusive<f64> = 0.0..=100.0;
pub(crate) const DECAYS: RangeInclusive<f64> = 0.0..=4_000.0;
pub(crate) const GAINS: RangeInclusive<f64> = -100.0..=100.0;
pub(crate) const STAY_HOURS: RangeInclusive<f64> = 0.0..=1_000.0;
pub(crate) const WEIGHTS: RangeInclusive<f64> = 0.0..=1_000_000.0;
/// A lot names its kind in 16 bits.
const MAX_BUILDINGS: usize = u16::MAX as usize;
const MAX_YEARS: u32 = 1_000;
const DEFAULT_VISITS_PER_DAY: u32 = 24;

fn millionths(number: f64) -> i64 {
    (number * f64::from(POINT)).round() as i64
}

fn points(table: &mut Table, key: &'static str, range: RangeInclusive<f64>, default: u32) -> u32 {
    let stated = table.get(key).and_then(|number| number.decimal(range, "points"));
    stated.map_or(default, |points| millionths(points) as u32)
}

pub(crate) fn life(table: &mut Table) -> Life {
    let default = Life::default();
    let speed = table.get("speed").and_then(|speed| speed.speed(Distance(1)));
    let lifespan = table.get("lifespan_years").and_then(|years| years.span(1));
    if lifespan.is_some_and(|years| years.max > MAX_YEARS) {
        table.refuse("lifespan_years", "is too long", &format!("write at most {MAX_YEARS}"));
    }
    Life {
        speed: speed.unwrap_or(default.speed),
        days_per_year: table.whole("days_per_year", 1..=1_000, default.days_per_year),
        lifespan_years: lifespan.unwrap_or(default.lifespan_years),
        harm_per_hour: points(table, "harm_per_hour", POINTS, default.harm_per_hour),
        healing_per_hour: points(table, "healing_per_hour", POINTS, default.healing_per_hour),
        council_hours: table.whole("council_hours", 1..=10_000, default.council_hours),
        max_tax_percent: table.whole("max_tax_percent", 0..=100, default.max_tax_percent),
    }
}

pub(super) fn need(id: &str, table: &mut Table, content: &mut Content) {
    let need = Need {
        id: id.into(),
        name: table.name(id),
        decay_per_hour: points(table, "decay_per_hour", DECAYS, 4 * POINT),
        threshold: points(table, "threshold", POINTS, 30 * POINT),
    };
    if content.needs.len() == MAX_NEEDS {
        table.value.refuse("is one need too many", format!("keep to {MAX_NEEDS} in a world"));
    }
    let place = content.needs.partition_point(|other| other.id < need.id);
    content.needs.insert(place, need);
}

pub(super) fn building(id: &str, table: &mut Table, content: &mut Content) {
    let weight = table.get("weight").and_then(|weight| weight.decimal(WEIGHTS, "a weight"));
    let mut served = Vec::new();
    let building = Building {
        id: id.into(),
        name: table.name(id),
        weight: millionths(weight.unwrap_or(1.0)) as u64,
        satisfactions: table
            .list("satisfies", |row| row.table(|row| satisfaction(row, &mut served, content))),
        visits_per_day: table.number("visits_per_day", 1, DEFAULT_VISITS_PER_DAY),
        business: table.section("business", |table| business(table, content)),
    };
    if content.buildings.len() == MAX_BUILDINGS {
        table.value.refuse("is one kind too many", format!("keep to {MAX_BUILDINGS} in a world"));
    }
    let place = content.buildings.partition_point(|other| other.id < building.id);
    content.buildings.insert(place, building);
}

/// The kinds of building that stand in any zone, each once.
pub(crate) fn standing_buildings(content: &Content) -> impl Iterator<Item = &Building> {
    let lots = content.maps.values().flat_map(|zone| &zone.town.lots);
    let kinds: VecSet<_> = lots.map(|lot| usize::from(lot.building)).collect();
    kinds.into_iter().map(|kind| &content.buildings[kind])
}

fn satisfaction(
    row: &mut Table,
    served: &mut Vec<NeedId>,
    content: &Content,
) -> Option<Satisfaction> {
    let amount = row.need("amount").and_then(|amount| amount.decimal(GAINS, "points"));
    let hours = row.get("hours").and_then(|hours| hours.decimal(STAY_HOURS, "world hours"));
    let need: NeedId = row.need("need")?.reference(NEEDS)?;
    if served.contains(&need) {
        row.refuse("need", format!("names `{need}` a second time"), "keep only one of the two");
    }
    let place = content.needs.iter().position(|known| known.id == need)?;
    served.push(need);
    Some(Satisfaction {
        need: place.try_into().ok()?,
        amount: millionths(amount?) as i32,
        millihours: (hours.unwrap_or(1.0) * 1_000.0).round() as u32,
    })
}

fn business(table: &mut Table, content: &Content) -> Option<Business> {
    let keeper = table.get("keeper").and_then(|title| title.name());
    let consumes: Option<ItemId> = table.reference("consumes", ITEMS);
    let produces = table.list("produces", |row| row.amount());
    let shop: ShopId = table.need("shop")?.reference(SHOPS)?;
    let offers = &content.shops.get(&shop)?.offers;
    let consumed = consumes.iter().map(|item| ("consumes", item));
    for (key, item) in consumed.chain(produces.iter().map(|made| ("produces", &made.item))) {
        if !offers.iter().any(|offer| offer.item == *item && offer.stock.is_some()) {
            let predicate = format!("names `{item}`, of which the shop `{shop}` keeps no stock");
            table.refuse(key, predicate, "give the shop an offer of it with a `stock`");
        }
    }
    Some(Business { shop, keeper_title: keeper.unwrap_or("Keeper".into()), consumes, produces })
}
