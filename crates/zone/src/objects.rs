//! Things that lie still. There can be any number in one place, so the nearest are found without
//! looking at the rest.

use crate::grid::{Grid, Slot};
use std::collections::BTreeMap;
use truetick_sim::content::{Content, ZoneMap};
use truetick_sim::{Cell, Distance, EntityId, Pos, UNIT};

/// So many of each tile come before more of any, so that a heap hides nothing beside it.
const TOP_OF_TILE: usize = 8;
/// How deep a heap at the edge of a view is searched for something within it.
const MIN_SEARCH_DEPTH: usize = 256;

/// The squares around a place are this many times as large as a circle of half the radius.
const SPARSE_FACTOR: usize = 12;

/// By id, so the newest is last.
type Heap = BTreeMap<EntityId, (Slot, Pos)>;

pub(crate) struct Objects {
    grid: Grid<Pos>,
    /// By row and column.
    tiles: BTreeMap<(i32, i32), Heap>,
}

impl Objects {
    pub(crate) fn new(content: &Content, map: &ZoneMap) -> Self {
        Self { grid: Grid::new(content.limits.view_radius, map), tiles: BTreeMap::new() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    pub(crate) fn insert(&mut self, id: EntityId, slot: Slot, at: Pos) {
        self.grid.insert(slot, at, at);
        self.tiles.entry((at.cell().y, at.cell().x)).or_default().insert(id, (slot, at));
    }

    pub(crate) fn remove(&mut self, id: EntityId, slot: Slot, at: Pos) {
        self.grid.remove(slot, at);
        let tile = (at.cell().y, at.cell().x);
        let heap = self.tiles.entry(tile).or_default();
        heap.remove(&id);
        if heap.is_empty() {
            self.tiles.remove(&tile);
        }
    }

    /// Lists that between them hold everything within the view radius, and more.
    pub(crate) fn around(&self, at: Pos) -> impl Iterator<Item = &[(Slot, Pos)]> {
        self.grid.around(at)
    }

    /// Up to `most` within the radius, nearer tiles first and the newest first on each.
    pub(crate) fn nearest(&self, at: Pos, radius: Distance, most: usize) -> Vec<Slot> {
        let within = |heap| Self::newest_first(heap, most.max(MIN_SEARCH_DEPTH), at, radius);
        let farthest = radius.0 as i32 / UNIT + 1;
        // Among few, the search would end up at the farthest anyway.
        let is_sparse = self.around(at).map(<[_]>::len).sum::<usize>() <= SPARSE_FACTOR * most;
        let mut reach = if is_sparse { farthest } else { 1 };
        loop {
            let heaps = self.heaps_around(at, reach, radius);
            let tops = heaps.iter().flat_map(|&(_, heap)| within(heap).take(TOP_OF_TILE));
            let mut found: Vec<_> = tops.take(most).collect();
            if found.len() == most || reach == farthest {
                let rest = heaps.iter().flat_map(|&(_, heap)| within(heap).skip(TOP_OF_TILE));
                found.extend(rest.take(most - found.len()));
                return found;
            }
            reach = farthest.min(2 * reach);
        }
    }

    fn newest_first(
        heap: &Heap,
        depth: usize,
        at: Pos,
        radius: Distance,
    ) -> impl Iterator<Item = Slot> {
        let searched = heap.values().rev().take(depth);
        searched.filter(move |(_, there)| there.is_within(radius, at)).map(|(slot, _)| *slot)
    }

    /// Those up to `reach` tiles away that may touch the radius, nearest first.
    fn heaps_around(&self, at: Pos, reach: i32, radius: Distance) -> Vec<(u64, &Heap)> {
        let (Cell { x, y }, limit) = (at.cell(), (radius + Distance::units(1)).squared());
        let row = |row| self.tiles.range((row, x - reach)..=(row, x + reach));
        let mut heaps: Vec<_> = (y - reach..=y + reach)
            .flat_map(row)
            .map(|(&(y, x), heap)| (Cell { x, y }.centre().distance_squared(at), heap))
            .filter(|(distance, _)| *distance <= limit)
            .collect();
        heaps.sort_by_key(|(distance, _)| *distance);
        heaps
    }
}
