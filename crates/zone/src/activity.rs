//! Where on the map anything has happened in this tick. Viewers far from all of it are spared their search.

use truetick_sim::content::{Content, ZoneMap};
use truetick_sim::{Pos, UNIT};

/// Keeps the table small when the view radius is tiny.
const MIN_SIDE: u32 = 16 * UNIT as u32;

/// Squares whose side is a power of two, and at least as long as a view reaches.
pub(crate) struct Activity {
    shift: u32,
    columns: usize,
    rows: usize,
    /// With a border.
    is_active: Vec<bool>,
}

impl Activity {
    pub(crate) fn new(content: &Content, map: &ZoneMap) -> Self {
        let shift = content.limits.view_exit_radius().0.max(MIN_SIDE).next_power_of_two().ilog2();
        let corner = map.walls.bounds().max;
        let [columns, rows] = [corner.x, corner.y].map(|it| (it.max(0) >> shift) as usize + 3);
        Self { shift, columns, rows, is_active: vec![false; columns * rows] }
    }

    pub(crate) fn clear(&mut self) {
        self.is_active.fill(false);
    }

    fn index(&self, at: Pos) -> usize {
        let along = |it: i32, count: usize| ((it.max(0) >> self.shift) as usize).min(count - 3) + 1;
        along(at.y, self.rows) * self.columns + along(at.x, self.columns)
    }

    pub(crate) fn note(&mut self, at: Pos) {
        let index = self.index(at);
        self.is_active[index] = true;
    }

    pub(crate) fn is_in_reach(&self, of: Pos) -> bool {
        let centre = self.index(of);
        let rows = [centre, centre - self.columns, centre + self.columns];
        rows.into_iter().any(|middle| self.is_active[middle - 1..=middle + 1].contains(&true))
    }
}
