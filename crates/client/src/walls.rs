//! A zone's walls, and the walking rule that relay mode repeats on them.

use crate::address::{Address, escape};
use crate::error::Error;
use serde::Deserialize;
use std::io::Read;
use std::time::Duration;
use truetick_protocol::{Order, Position, TICK_RATE};

/// Hundredths in one cell.
const UNIT: i64 = 100;
/// Keeps every position on a map within 32 bits of hundredths.
const MAX_SIDE: u32 = 1 << 20;

/// Which cells of a zone block walking. Everything outside the map does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Walls {
    width: u32,
    height: u32,
    bits: Vec<u8>,
}

impl Walls {
    /// From one bit for each cell, row by row, lowest bit first. `None` if the sizes disagree.
    pub fn from_bits(width: u32, height: u32, bits: Vec<u8>) -> Option<Self> {
        let bytes = (u64::from(width) * u64::from(height)).div_ceil(8);
        let fits = width.max(height) <= MAX_SIDE && bits.len() as u64 == bytes;
        fits.then_some(Self { width, height, bits })
    }

    /// From the JSON of `/api/maps/ZONE`.
    pub fn from_map_json(json: impl Read) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Map {
            width: u32,
            height: u32,
            walls: String,
        }
        let map: Map = serde_json::from_reader(json).map_err(Error::unreadable)?;
        let bits = data_encoding::BASE64.decode(map.walls.as_bytes()).map_err(Error::unreadable)?;
        Self::from_bits(map.width, map.height, bits)
            .ok_or_else(|| Error::unreadable("the map's walls do not match its size"))
    }

    /// Asks a server for a zone's walls.
    pub fn fetch(server: &str, zone_id: &str, timeout: Duration) -> Result<Self, Error> {
        Self::fetch_from(&Address::parse(server)?, zone_id, timeout)
    }

    pub(crate) fn fetch_from(
        server: &Address,
        zone_id: &str,
        timeout: Duration,
    ) -> Result<Self, Error> {
        Self::from_map_json(server.get(&format!("/api/maps/{}", escape(zone_id)), timeout)?)
    }

    /// In cells.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// In cells.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Whether a point lies in a wall or off the map.
    pub fn blocks(&self, at: Position) -> bool {
        self.blocks_point(at.x.0.into(), at.y.0.into())
    }

    fn blocks_point(&self, x: i64, y: i64) -> bool {
        let (width, height) = (i64::from(self.width), i64::from(self.height));
        let (column, row) = (x.div_euclid(UNIT), y.div_euclid(UNIT));
        let index = row * width + column;
        let is_inside = (0..width).contains(&column) && (0..height).contains(&row);
        !is_inside || self.bits[(index / 8) as usize] >> (index % 8) & 1 == 1
    }

    /// Where the server has a walker one tick later.
    pub fn walk(&self, from: Position, order: Order) -> Position {
        let hundredths = |at: Position| (i64::from(at.x.0), i64::from(at.y.0));
        let ((mut x, mut y), target) = (hundredths(from), hundredths(order.target));
        let mut left = i64::from(order.speed.0) / i64::from(TICK_RATE);
        while left > 0 {
            let length = left.min(UNIT);
            left -= length;
            let (before, gap) = ((x, y), (target.0 - x, target.1 - y));
            let distance = distance_rounded_up(gap).max(length);
            let step = (gap.0 * length / distance, gap.1 * length / distance);
            x = slide(x, step.0, self.blocks_point(x + step.0, y));
            y = slide(y, step.1, self.blocks_point(x, y + step.1));
            // Arrived or stuck: what is left of the tick would change nothing.
            if (x, y) == before {
                break;
            }
        }
        // Each lies between the start and the target, so it fits.
        Position::from_hundredths(x as i32, y as i32)
    }
}

pub(crate) fn distance_rounded_up((across, down): (i64, i64)) -> i64 {
    let squared = i128::from(across).pow(2) + i128::from(down).pow(2);
    let root = squared.isqrt();
    (root + i128::from(root * root < squared)) as i64
}

fn slide(at: i64, step: i64, is_blocked: bool) -> i64 {
    let first = at.div_euclid(UNIT) * UNIT;
    if is_blocked { (at + step).clamp(first, first + UNIT - 1) } else { at + step }
}
