//! Which cells can be walked to. Nothing slips between two corners, so four directions suffice.

use std::collections::VecDeque;
use truetick_sim::content::Walls;
use truetick_sim::{Area, Cell};

pub(super) struct Reach {
    /// A bit for each cell that was reached. `Walls` is used for its grid of bits.
    marks: Walls,
}

impl Reach {
    fn nowhere(walls: &Walls) -> Self {
        Self { marks: Walls::open(walls.width(), walls.height()) }
    }

    pub(super) fn from_areas(walls: &Walls, areas: impl IntoIterator<Item = Area>) -> Self {
        let mut reach = Self::nowhere(walls);
        let cells = areas.into_iter().flat_map(|area| walls.open_cells(area));
        cells.for_each(|cell| reach.spread(walls, cell, |_| {}));
        reach
    }

    /// For a cell of the map.
    pub(super) fn includes(&self, cell: Cell) -> bool {
        self.marks.blocks(cell)
    }

    /// Visits the cells that `from` leads to and that were not reached before.
    fn spread(&mut self, walls: &Walls, from: Cell, mut visit: impl FnMut(Cell)) {
        if self.includes(from) {
            return;
        }
        self.marks.block(from);
        let mut queue = VecDeque::from([from]);
        while let Some(cell) = queue.pop_front() {
            visit(cell);
            for (dx, dy) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
                let next = Cell { x: cell.x + dx, y: cell.y + dy };
                if !self.includes(next) && !walls.blocks(next) {
                    self.marks.block(next);
                    queue.push_back(next);
                }
            }
        }
    }
}

/// The cell of the largest open space that is nearest the middle of the map.
pub(super) fn middle_of_largest_space(walls: &Walls) -> Option<Cell> {
    let middle = walls.bounds().centre();
    let distance = |cell: Cell| cell.centre().distance_squared(middle);
    let mut reach = Reach::nowhere(walls);
    let space_from = |first: Cell| {
        let (mut size, mut nearest) = (0_u32, first);
        reach.spread(walls, first, |cell| {
            size += 1;
            nearest = if distance(cell) < distance(nearest) { cell } else { nearest };
        });
        (size, nearest)
    };
    walls.open_cells(walls.bounds()).map(space_from).max().map(|(_, nearest)| nearest)
}
