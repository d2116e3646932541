//! Finds things in a town quickly. All of it follows from the plan and the councils, so none of it
//! is state.

use crate::content::{Content, Walls, ZoneMap};
use crate::entity::{Detail, Entity};
use crate::geometry::Cell;
use crate::ids::EntityId;
use crate::keys::Rng;
use crate::sorted::sort_by_key;

/// A square of an index is sized to hold about this many lots.
const LOTS_PER_SQUARE: u64 = 3;

/// A lot may seem up to this many times as far, squared, so that not everyone goes to the nearest.
const DISTANCE_NOISE: u64 = 4;

#[derive(Default)]
pub(crate) struct Directory {
    /// By district.
    pub councils: Vec<Option<EntityId>>,
    /// By district.
    pub lots: Vec<Vec<u32>>,
    /// By lot.
    pub is_closed: Vec<bool>,
    /// By need.
    serving: Vec<LotIndex>,
}

impl Directory {
    pub(crate) fn new<'a>(
        content: &Content,
        map: &ZoneMap,
        entities: impl Iterator<Item = (EntityId, &'a Entity)>,
    ) -> Self {
        let plan = &map.town;
        let mut directory = Self {
            councils: vec![None; plan.districts.len()],
            lots: vec![Vec::new(); plan.districts.len()],
            is_closed: vec![false; plan.lots.len()],
            serving: Vec::new(),
        };
        let mut serving = vec![Vec::new(); content.needs.len()];
        for (lot, number) in plan.lots.iter().zip(0..) {
            directory.lots[usize::from(lot.district)].push(number);
            let building = &content.buildings[usize::from(lot.building)];
            for it in building.satisfactions.iter().filter(|it| it.amount > 0) {
                serving[usize::from(it.need)].push((lot.door, number));
            }
        }
        directory.serving = serving.iter().map(|lots| LotIndex::new(&map.walls, lots)).collect();
        // A council of other content may name districts and lots that this plan does not have.
        for (id, entity) in entities {
            if let Detail::Council(council) = &*entity.detail
                && let Some(seat) =
                    council.district.and_then(|it| directory.councils.get_mut(usize::from(it)))
            {
                *seat = Some(id);
                for &lot in &council.closed {
                    if let Some(is_closed) = directory.is_closed.get_mut(lot as usize) {
                        *is_closed = true;
                    }
                }
            }
        }
        directory
    }

    /// An open lot near `from` that satisfies a need.
    pub(crate) fn choose(&self, need: usize, from: Cell, rng: &mut Rng) -> Option<u32> {
        let index = self.serving.get(need).filter(|index| !index.lots.is_empty())?;
        // Doubling the reach scans no square more than a few times over.
        let mut reaches = std::iter::successors(Some(1), |&reach| {
            (reach < index.columns.max(index.rows)).then_some(reach * 2)
        });
        reaches.find_map(|reach| {
            let open = index.around(from, reach).filter(|(_, lot)| !self.is_closed[*lot as usize]);
            let seeming = |&(door, lot): &(Cell, u32)| {
                let squared = door.centre().distance_squared(from.centre());
                (squared * (1 + rng.below(DISTANCE_NOISE)), lot)
            };
            open.map(seeming).min().map(|(_, lot)| lot)
        })
    }
}

struct LotIndex {
    side: i32,
    columns: i32,
    rows: i32,
    /// Square after square, so that a row of them is read in one go.
    lots: Vec<(Cell, u32)>,
    /// Where each square's lots begin, and where the last one's end.
    starts: Vec<u32>,
}

impl LotIndex {
    fn new(walls: &Walls, lots: &[(Cell, u32)]) -> Self {
        let cells = u64::from(walls.width()) * u64::from(walls.height());
        let side = (cells * LOTS_PER_SQUARE / lots.len().max(1) as u64).isqrt().max(1) as i32;
        let (columns, rows) = (walls.width() as i32 / side + 1, walls.height() as i32 / side + 1);
        let square = |&(door, _): &(Cell, u32)| door.y / side * columns + door.x / side;
        let mut lots = lots.to_vec();
        sort_by_key(&mut lots, square);
        let start = |first| lots.partition_point(|lot| square(lot) < first) as u32;
        let starts = (0..=columns * rows).map(start).collect();
        Self { side, columns, rows, lots, starts }
    }

    fn around(&self, from: Cell, reach: i32) -> impl Iterator<Item = &(Cell, u32)> {
        let span = move |at: i32, count: i32| {
            (at / self.side - reach).max(0)..=(at / self.side + reach).min(count - 1)
        };
        let (left, right) = span(from.x, self.columns).into_inner();
        span(from.y, self.rows).flat_map(move |row| {
            let start = |column: i32| self.starts[(row * self.columns + column) as usize] as usize;
            if left > right { &[] } else { &self.lots[start(left)..start(right + 1)] }
        })
    }
}
