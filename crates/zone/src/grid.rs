//! A spatial hash whose squares are as wide as the radius of a search, with a border of empty ones.

use truetick_sim::content::ZoneMap;
use truetick_sim::{Distance, Pos, UNIT, prefetch};

/// An entity's place in the published state's tables.
pub(crate) type Slot = u32;

/// Keeps the grid small when the view radius is tiny.
const MIN_SQUARE: i32 = 8 * UNIT;

/// Beside each slot it keeps a `T`, which a search then need not fetch.
pub(crate) struct Grid<T> {
    side: i32,
    columns: i32,
    rows: i32,
    squares: Vec<Vec<(Slot, T)>>,
    /// By slot: where it is in its square's list, so that leaving a crowded one costs no search.
    places: Vec<u32>,
}

impl<T: Clone> Grid<T> {
    pub(crate) fn new(radius: Distance, map: &ZoneMap) -> Self {
        let side = (radius.0 as i32).max(MIN_SQUARE);
        let corner = map.walls.bounds().max;
        let (columns, rows) = (corner.x / side + 3, corner.y / side + 3);
        let squares = vec![Vec::new(); (columns * rows) as usize];
        Self { side, columns, rows, squares, places: Vec::new() }
    }

    /// False for good once it has held anything.
    pub(crate) fn is_unused(&self) -> bool {
        self.places.is_empty()
    }

    #[inline]
    pub(crate) fn index(&self, at: Pos) -> usize {
        let along = |coordinate: i32, count: i32| (coordinate / self.side).clamp(0, count - 3) + 1;
        (along(at.y, self.rows) * self.columns + along(at.x, self.columns)) as usize
    }

    pub(crate) fn insert(&mut self, slot: Slot, at: Pos, kept: T) {
        let index = self.index(at);
        self.places.resize(self.places.len().max(slot as usize + 1), 0);
        self.places[slot as usize] = self.squares[index].len() as u32;
        self.squares[index].push((slot, kept));
    }

    pub(crate) fn remove(&mut self, slot: Slot, at: Pos) {
        let index = self.index(at);
        let (square, place) = (&mut self.squares[index], self.places[slot as usize]);
        square.swap_remove(place as usize);
        if let Some(&(moved, _)) = square.get(place as usize) {
            self.places[moved as usize] = place;
        }
    }

    pub(crate) fn around(&self, at: Pos) -> impl Iterator<Item = &[(Slot, T)]> {
        let (centre, columns) = (self.index(at), self.columns as usize);
        let rows = [centre - columns, centre, centre + columns].into_iter();
        rows.flat_map(|middle| self.squares[middle - 1..=middle + 1].iter().map(Vec::as_slice))
    }
}

impl Grid<Pos> {
    /// For [`Self::relocate`].
    pub(crate) fn prefetch(&self, slot: Slot, at: Pos) {
        let place = self.places.get(slot as usize);
        place
            .and_then(|&it| self.squares[self.index(at)].get(it as usize))
            .into_iter()
            .for_each(prefetch);
    }

    pub(crate) fn relocate(&mut self, slot: Slot, from: Pos, to: Pos) {
        let index = self.index(from);
        if index == self.index(to) {
            self.squares[index][self.places[slot as usize] as usize].1 = to;
        } else {
            self.remove(slot, from);
            self.insert(slot, to, to);
        }
    }
}
