//! A town made from the world's seed: square districts, and lots scattered by weight.

use super::areas::area_of;
use crate::fields::Table;
use crate::problems::{Place, Problem};
use truetick_sim::content::{Content, District, Lot, MAX_MAP_SIDE, TownPlan, Walls};
use truetick_sim::{Cell, Pos, UNIT, VecSet, ZoneId, sort_by_key};

/// A lot names its district in 16 bits.
const MAX_DISTRICTS: usize = u16::MAX as usize;
/// With more, the sim's indexes of lots would take gigabytes.
pub(crate) const MAX_LOTS: usize = 2_000_000;

const NAME_STARTS: [&str; 32] = [
    "Amber", "Anvil", "Apple", "Bell", "Black", "Bright", "Candle", "Cinder", "Copper", "Crow",
    "Dove", "East", "Fair", "Fox", "Green", "High", "Honey", "Iron", "King", "Lantern", "Long",
    "North", "Pepper", "Queen", "Rose", "Salt", "Silver", "South", "Swan", "West", "White", "Wool",
];
const NAME_ENDS: [&str; 16] = [
    "bridge", "bury", "chapel", "court", "cross", "end", "gate", "haven", "hithe", "market",
    "mead", "side", "stead", "ward", "well", "yard",
];

pub(super) struct Generation {
    place: Place,
    /// The chance that a cell gets a lot, out of 2^32.
    chance: u64,
    district_size: u32,
}

impl Generation {
    pub(super) fn read(table: &mut Table) -> Self {
        let percent =
            table.get("building_percent").and_then(|it| it.decimal(0.0..=100.0, "percent"));
        Self {
            place: table.value.place(),
            chance: (percent.unwrap_or(15.0) / 100.0 * 2_f64.powi(32)) as u64,
            district_size: table.whole("district_size", 1..=MAX_MAP_SIDE, 50),
        }
    }

    /// Row by row, after those that the plan has.
    pub(super) fn add_districts(
        &self,
        plan: &mut TownPlan,
        walls: &Walls,
        seed: u64,
        zone: &ZoneId,
    ) -> Result<(), Problem> {
        let size = self.district_size;
        let (columns, rows) = (walls.width().div_ceil(size), walls.height().div_ceil(size));
        let count = plan.districts.len() + (columns * rows) as usize;
        if count > MAX_DISTRICTS {
            let cause = format!("this makes {count} districts, and {MAX_DISTRICTS} is the most");
            return Err(self.place.problem(cause, "raise `district_size`"));
        }
        let stated: VecSet<_> = plan.districts.iter().map(|it| it.name.clone()).collect();
        let names = district_names(seed, zone).filter(|name| !stated.contains(name));
        for (square, name) in (0..columns * rows).zip(names) {
            let (x, y) = (square % columns * size, square / columns * size);
            let (width, height) = (size.min(walls.width() - x), size.min(walls.height() - y));
            let [x, y, width, height] = [x, y, width, height].map(|cells| cells as i32 * UNIT);
            plan.districts.push(District { name, area: area_of(Pos { x, y }, width, height) });
        }
        Ok(())
    }

    /// Each cell has rolls of its own, so an edit of the walls moves no other building.
    pub(super) fn lots(
        &self,
        walls: &Walls,
        is_free: impl Fn(Cell) -> bool,
        stated: &[District],
        content: &Content,
        zone: &ZoneId,
    ) -> Result<Vec<Lot>, Problem> {
        let running_total = |total: &mut u64, weight: u64| {
            *total += weight;
            Some(*total)
        };
        let weights = content.buildings.iter().map(|building| building.weight);
        let totals: Vec<u64> = weights.scan(0, running_total).collect();
        let Some(&total) = totals.last().filter(|total| **total > 0) else {
            let cause = "there is no kind of building to generate";
            let help = "define a `[buildings.ID]` with a `weight` above 0";
            return if self.chance == 0 {
                Ok(Vec::new())
            } else {
                Err(self.place.problem(cause, help))
            };
        };
        let size = self.district_size as usize;
        let columns = (walls.width() as usize).div_ceil(size);
        let mut noise = noise("lots", content.seed, zone);
        let mut row = vec![0; walls.width() as usize * 8];
        let mut lots = Vec::new();
        for y in 0..walls.height() as i32 {
            noise.fill(&mut row);
            for (x, rolls) in (0..).zip(row.as_chunks().0) {
                let (door, rolls) = (Cell { x, y }, u64::from_le_bytes(*rolls));
                if rolls >> 32 >= self.chance || walls.blocks(door) || !is_free(door) {
                    continue;
                }
                let roll = ((u128::from(rolls as u32) * u128::from(total)) >> 32) as u64;
                let square = stated.len() + y as usize / size * columns + x as usize / size;
                let district = stated.iter().position(|it| it.area.contains(door.centre()));
                lots.push(Lot {
                    door,
                    building: totals.partition_point(|total| *total <= roll) as u16,
                    district: district.unwrap_or(square) as u16,
                });
            }
            if lots.len() > MAX_LOTS {
                let cause = format!("this makes more than {MAX_LOTS} buildings");
                return Err(self.place.problem(cause, "lower `building_percent`"));
            }
        }
        Ok(lots)
    }
}

fn noise(purpose: &str, seed: u64, zone: &ZoneId) -> blake3::OutputReader {
    let mut hasher = blake3::Hasher::new();
    hasher.update(purpose.as_bytes()).update(&seed.to_le_bytes()).update(zone.as_str().as_bytes());
    hasher.finalize_xof()
}

/// Endless, and all different: once the names run out, they come again with a number.
fn district_names(seed: u64, zone: &ZoneId) -> impl Iterator<Item = String> {
    let names = NAME_STARTS.iter().flat_map(|start| NAME_ENDS.map(|end| [start, end].concat()));
    let mut noise = noise("districts", seed, zone);
    let with_key = |name| {
        let mut key = [0; 4];
        noise.fill(&mut key);
        (key, name)
    };
    let mut names: Vec<_> = names.map(with_key).collect();
    sort_by_key(&mut names, |(key, _)| *key);
    (0..).map(move |index: usize| match (&names[index % names.len()].1, index / names.len()) {
        (name, 0) => name.clone(),
        (name, round) => format!("{name} {}", round + 1),
    })
}
