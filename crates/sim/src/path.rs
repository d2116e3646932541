//! A* over the map's cells, with fixed tie-breaks and a budget.

use crate::content::Walls;
use crate::geometry::{Cell, Pos};
use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Cells that one search may expand.
const SEARCH_BUDGET: u32 = 1_200;
/// Townsfolk cross a town, where a monster gives up at the first long wall.
const LONG_SEARCH_BUDGET: u32 = 6_000;
/// Cells that all of a tick's searches may expand.
const TICK_BUDGET: u32 = 24_000;

const STRAIGHT: u32 = 10;
const DIAGONAL: u32 = 14;
const STEPS: [(i32, i32); 8] =
    [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

#[derive(Debug, PartialEq)]
pub(crate) enum Search {
    /// Waypoints with a clear line between each two, the next one last.
    Found(Vec<Pos>),
    /// There is no way, or none that one search can find.
    Failed,
    /// This tick has searched enough. Ask again in another.
    Postponed,
}

#[derive(Clone, Copy, Default)]
struct Visit {
    /// The rest is stale unless this is the running search's number.
    search: u32,
    cost: u32,
    step: u8,
}

/// No search reads what an earlier one left here, so none of this is state.
#[derive(Default)]
struct Scratch {
    /// By cell, for the largest map so far.
    visits: Vec<Visit>,
    search: u32,
    open: BinaryHeap<Reverse<(u32, u32, Cell)>>,
}

thread_local! {
    /// At 12 bytes a cell it outweighs an idle zone, so all the zones on a thread share one.
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// A tick's budget for searches.
#[derive(Default)]
pub(crate) struct Pathfinder {
    spent: u32,
    finds_long_paths: bool,
}

fn estimate(from: Cell, to: Cell) -> u32 {
    let (across, down) = (from.x.abs_diff(to.x), from.y.abs_diff(to.y));
    STRAIGHT * across.max(down) + (DIAGONAL - STRAIGHT) * across.min(down)
}

/// Where one can step from a cell, by which of [`STEPS`] and at what cost. No corner is cut.
fn neighbours(walls: &Walls, from: Cell) -> impl Iterator<Item = (Cell, u8, u32)> + '_ {
    STEPS.iter().zip(0..).filter_map(move |(&(dx, dy), step)| {
        let open = |dx, dy| !walls.blocks(Cell { x: from.x + dx, y: from.y + dy });
        let cost = if dx == 0 || dy == 0 { STRAIGHT } else { DIAGONAL };
        let passable = open(dx, dy) && (cost == STRAIGHT || open(dx, 0) && open(0, dy));
        passable.then_some((Cell { x: from.x + dx, y: from.y + dy }, step, cost))
    })
}

impl Pathfinder {
    pub(crate) fn for_long_paths() -> Self {
        Self { finds_long_paths: true, ..Self::default() }
    }

    pub(crate) fn start_tick(&mut self) {
        self.spent = 0;
    }

    pub(crate) fn find(&mut self, walls: &Walls, from: Pos, to: Pos) -> Search {
        if walls.is_clear(from, to) {
            return Search::Found(vec![to]);
        }
        if self.spent >= TICK_BUDGET {
            return Search::Postponed;
        }
        match self.cells(walls, from.cell(), to.cell()) {
            Some(cells) => Search::Found(corners(walls, from, &cells, to)),
            None => Search::Failed,
        }
    }

    /// The cheapest way, from the goal back to the start.
    fn cells(&mut self, walls: &Walls, start: Cell, goal: Cell) -> Option<Vec<Cell>> {
        if walls.blocks(start) || walls.blocks(goal) {
            return None;
        }
        SCRATCH.with_borrow_mut(|scratch| self.search(scratch, walls, start, goal))
    }

    fn search(
        &mut self,
        scratch: &mut Scratch,
        walls: &Walls,
        start: Cell,
        goal: Cell,
    ) -> Option<Vec<Cell>> {
        let index = |cell: Cell| cell.y as usize * walls.width() as usize + cell.x as usize;
        let cells = walls.width() as usize * walls.height() as usize;
        if scratch.visits.len() < cells || scratch.search == u32::MAX {
            (scratch.visits, scratch.search) = (vec![Visit::default(); cells], 0);
        }
        scratch.search += 1;
        scratch.visits[index(start)] = Visit { search: scratch.search, cost: 0, step: 0 };
        scratch.open.clear();
        scratch.open.push(Reverse((estimate(start, goal), estimate(start, goal), start)));

        let limit =
            self.spent + if self.finds_long_paths { LONG_SEARCH_BUDGET } else { SEARCH_BUDGET };
        while let Some(Reverse((total, left, cell))) = scratch.open.pop() {
            let cost = total - left;
            if cost > scratch.visits[index(cell)].cost {
                continue;
            }
            if cell == goal {
                let back = |&cell: &Cell| {
                    let (dx, dy) = STEPS[usize::from(scratch.visits[index(cell)].step)];
                    (cell != start).then_some(Cell { x: cell.x - dx, y: cell.y - dy })
                };
                return Some(std::iter::successors(Some(goal), back).collect());
            }
            if self.spent == limit {
                break;
            }
            self.spent += 1;
            for (next, step, price) in neighbours(walls, cell) {
                let (visit, cost) = (&mut scratch.visits[index(next)], cost + price);
                if visit.search != scratch.search || cost < visit.cost {
                    *visit = Visit { search: scratch.search, cost, step };
                    let left = estimate(next, goal);
                    scratch.open.push(Reverse((cost + left, left, next)));
                }
            }
        }
        None
    }
}

/// Keeps only the cells where the way has to turn.
fn corners(walls: &Walls, from: Pos, backwards: &[Cell], to: Pos) -> Vec<Pos> {
    let mut waypoints = vec![to];
    let (mut anchor, mut last_seen) = (to, to);
    for point in backwards.iter().map(|cell| cell.centre()).chain([from]) {
        if !walls.is_clear(anchor, point) {
            waypoints.push(last_seen);
            anchor = last_seen;
        }
        last_seen = point;
    }
    waypoints
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn cell() -> impl Strategy<Value = Cell> {
        (0..24, 0..24).prop_map(|(x, y)| Cell { x, y })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn finds_the_cheapest_way_exactly_when_there_is_one(
            blocked in prop::collection::vec(cell(), 0..260), start in cell(), goal in cell(),
        ) {
            let mut walls = Walls::open(24, 24);
            blocked.iter().filter(|&&cell| cell != start).for_each(|&cell| walls.block(cell));
            let steps = |&cell: &Cell| neighbours(&walls, cell).map(|(next, _, cost)| (next, cost));
            let oracle = pathfinding::prelude::dijkstra(&start, steps, |&cell| cell == goal);

            let found = Pathfinder::default().cells(&walls, start, goal);
            let cost = |cells: &Vec<Cell>| cells.windows(2).map(|two| estimate(two[0], two[1])).sum();
            prop_assert_eq!(found.as_ref().map(cost), oracle.map(|(_, cost)| cost));

            if let Some(cells) = found {
                let mut way = corners(&walls, start.centre(), &cells, goal.centre());
                way.push(start.centre());
                prop_assert!(way.windows(2).all(|two| walls.is_clear(two[1], two[0])));
            }
        }
    }

    #[test]
    fn a_tick_of_hopeless_searches_stops_at_its_budget() {
        let mut walls = Walls::open(200, 200);
        (0..200).for_each(|y| walls.block(Cell { x: 100, y }));
        let (from, to) = (Cell { x: 90, y: 100 }.centre(), Cell { x: 110, y: 100 }.centre());
        let mut pathfinder = Pathfinder::default();
        let searches: Vec<_> = (0..500).map(|_| pathfinder.find(&walls, from, to)).collect();
        assert_eq!(searches.iter().filter(|search| **search == Search::Failed).count(), 20);
        assert_eq!(searches[499], Search::Postponed);
        assert_eq!(pathfinder.spent, TICK_BUDGET);
        pathfinder.start_tick();
        assert_eq!(pathfinder.find(&walls, from, to), Search::Failed);
    }
}
