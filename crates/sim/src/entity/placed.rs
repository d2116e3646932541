//! What scripts have put into a zone: objects, rows, and the ground that they have changed.

use super::notes::Notes;
use super::stack::Container;
use crate::content::Content;
use crate::geometry::Cell;
use crate::ids::{EntityId, Family, ObjectId, TileId};
use crate::sorted::VecMap;
use crate::value::Value;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use std::sync::Arc;

/// It stands in the middle of its cell.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Object {
    pub template: ObjectId,
    /// A word for clients, by which they choose its picture.
    pub state: SmolStr,
    pub notes: Notes,
    /// Made when it is first filled.
    pub contents: Option<Box<Container>>,
}

/// What is changed in one square of the map. Its cells are numbered row by row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ground {
    pub tiles: VecMap<u8, TileId>,
    /// A bit for each cell on which an object blocks.
    pub occupied: u64,
}

/// Enough for any map.
const SQUARES_IN_A_ROW: u64 = 1 << 16;

impl Ground {
    /// In cells.
    pub const SIDE: i32 = 8;

    /// The square of a cell of the map, and the cell's number in it.
    pub(crate) fn locate(Cell { x, y }: Cell) -> (EntityId, u8) {
        let number = (y / Self::SIDE) as u64 * SQUARES_IN_A_ROW + (x / Self::SIDE) as u64 + 1;
        (
            EntityId::new(Family::Ground, number),
            (y % Self::SIDE * Self::SIDE + x % Self::SIDE) as u8,
        )
    }

    pub(crate) fn cells(id: EntityId) -> impl Iterator<Item = (u8, Cell)> {
        let square = id.number() - 1;
        let [left, top] =
            [square % SQUARES_IN_A_ROW, square / SQUARES_IN_A_ROW].map(|it| it as i32 * Self::SIDE);
        (0..Self::SIDE * Self::SIDE)
            .map(move |at| (at as u8, Cell { x: left + at % Self::SIDE, y: top + at / Self::SIDE }))
    }

    /// `None` where the map decides.
    pub fn blocks(&self, content: &Content, cell: u8) -> Option<bool> {
        let by_tile = || content.tiles.get(self.tiles.get(&cell)?)?.blocks;
        (self.occupied >> cell & 1 == 1).then_some(true).or_else(by_tile)
    }
}

/// One row of a script's table. Its table and its key never change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableRow {
    pub table: SmolStr,
    /// Shared with the table's index.
    pub key: Arc<Value>,
    pub value: Value,
    pub notes: Notes,
    /// Made when it is first filled.
    pub contents: Option<Box<Container>>,
}
