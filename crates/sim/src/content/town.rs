//! What townsfolk need, the buildings that serve them, and where those stand.

use super::{Amount, Span};
use crate::geometry::{Area, Cell, Distance};
use crate::ids::{BuildingId, ItemId, NeedId, ShopId};
use serde::{Deserialize, Serialize};

/// Needs and health run from 0 to 100 points, counted in millionths of a point.
pub const POINT: u32 = 1_000_000;
pub const FULL: u32 = 100 * POINT;
/// The most needs that a world has.
pub const MAX_NEEDS: usize = 32;
/// The most townsfolk in one zone.
pub const MAX_POPULATION: u32 = 1_000_000;

/// What holds for all townsfolk.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Life {
    /// For each tenth of a second. At least 1.
    pub speed: Distance,
    /// From 1 to 1,000.
    pub days_per_year: u32,
    /// The age at which people die, in years, from 1 to 1,000.
    pub lifespan_years: Span,
    /// Health lost each world hour for each need that is at 0. At most [`FULL`].
    pub harm_per_hour: u32,
    /// Health regained each world hour while no need is at 0. At most [`FULL`].
    pub healing_per_hour: u32,
    /// World hours between a council's sessions. From 1 to 10,000.
    pub council_hours: u32,
    /// At most 100.
    pub max_tax_percent: u32,
}

impl Default for Life {
    fn default() -> Self {
        Self {
            speed: Distance(20),
            days_per_year: 12,
            lifespan_years: Span { min: 60, max: 90 },
            harm_per_hour: 2 * POINT,
            healing_per_hour: 2 * POINT,
            council_hours: 4,
            max_tax_percent: 20,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Need {
    pub id: NeedId,
    pub name: String,
    /// At most 40 times [`FULL`].
    pub decay_per_hour: u32,
    /// Below it, a person looks for a building. At most [`FULL`].
    pub threshold: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Building {
    pub id: BuildingId,
    pub name: String,
    /// How often it stands in a generated town, in millionths.
    pub weight: u64,
    /// One for each need at most. A stay lasts as long as the one that was sought, and gives all.
    pub satisfactions: Vec<Satisfaction>,
    /// The visits in a world day that one is meant for. It decides how many are open. At least 1.
    pub visits_per_day: u32,
    pub business: Option<Business>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Satisfaction {
    /// A place in the content's needs.
    pub need: u8,
    /// From minus [`FULL`] to [`FULL`].
    pub amount: i32,
    /// Thousandths of a world hour. At most 1,000 hours.
    pub millihours: u32,
}

/// A building with a keeper, from whom players can buy. It never closes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Business {
    pub shop: ShopId,
    /// Such as `Baker`.
    pub keeper_title: String,
    /// Each visitor takes one from the shop, which offers it with a limited stock. Without one to
    /// take, the visit does half the good.
    pub consumes: Option<ItemId>,
    /// What an hour of the keeper's work adds to the shop at the usual price. The shop offers each
    /// with a limited stock.
    pub produces: Vec<Amount>,
}

/// A zone's town. With no district, the zone has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TownPlan {
    pub population: u32,
    /// At most 65,535, each with a name of its own. Where they overlap, the first counts.
    pub districts: Vec<District>,
    /// One for each cell at most.
    pub lots: Vec<Lot>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct District {
    pub name: String,
    /// Inside the map. A cell lies in the district when its centre does.
    pub area: Area,
}

/// Where a building stands, open or closed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lot {
    /// The open cell that visitors walk to.
    pub door: Cell,
    /// A place in the content's buildings.
    pub building: u16,
    /// A place in the plan's districts: the one that the door lies in.
    pub district: u16,
}

impl TownPlan {
    pub fn district_at(&self, cell: Cell) -> Option<usize> {
        self.districts.iter().position(|district| district.area.contains(cell.centre()))
    }
}
