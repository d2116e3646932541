//! A zone's walls, and the walking rule that relay mode and prediction repeat on them.

use crate::address::{Address, escape};
use crate::error::Error;
use serde::Deserialize;
use std::io::Read;
use std::time::Duration;
use truetick_protocol::{Entity, Order, Position, TICK_RATE};

/// Hundredths in one cell.
const UNIT: i64 = 100;
/// In one hundredth, above ten ticks a second.
const FINE_PARTS: i64 = 600;
/// The cells along one side of an entity of the kind `ground`.
const GROUND_SIDE: u32 = 8;
/// Keeps every position on a map within 32 bits of hundredths.
const MAX_SIDE: u32 = 1 << 20;

/// Where a walker stands, in [`FINE_PARTS`] of a hundredth.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Footing(i64, i64);

impl From<Position> for Footing {
    fn from(at: Position) -> Self {
        Self(i64::from(at.x.0) * FINE_PARTS, i64::from(at.y.0) * FINE_PARTS)
    }
}

impl Footing {
    pub(crate) fn of(entity: &Entity) -> Self {
        let (Self(x, y), [more_x, more_y]) =
            (entity.position.into(), entity.fraction.unwrap_or_default().map(i64::from));
        Self(x + more_x, y + more_y)
    }

    pub(crate) fn fraction(self) -> Option<[u16; 2]> {
        Some([self.0, self.1].map(|it| it.rem_euclid(FINE_PARTS) as u16)).filter(|it| *it != [0; 2])
    }

    pub(crate) fn position(self) -> Position {
        // It lies between two positions, so it fits.
        Position::from_hundredths(
            self.0.div_euclid(FINE_PARTS) as i32,
            self.1.div_euclid(FINE_PARTS) as i32,
        )
    }
}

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
        Self::fetch_from(&Address::parse(server, None)?, zone_id, timeout)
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

    /// With the cells that scripts have blocked or opened, as far as these entities tell of them.
    pub(crate) fn with_ground<'a>(&self, entities: impl Iterator<Item = &'a Entity>) -> Self {
        let mut walls = self.clone();
        for Entity { position, traits, .. } in entities {
            let [left, top] =
                [position.x, position.y].map(|it| it.units() as u32 / GROUND_SIDE * GROUND_SIDE);
            for (cells, blocks) in [(&traits.blocked, true), (&traits.opened, false)] {
                let places = cells
                    .iter()
                    .flatten()
                    .map(|cell| (left + cell % GROUND_SIDE, top + cell / GROUND_SIDE));
                for (x, y) in places.filter(|&(x, y)| x < self.width && y < self.height) {
                    let index = y as usize * self.width as usize + x as usize;
                    let byte = &mut walls.bits[index / 8];
                    *byte = *byte & !(1 << (index % 8)) | u8::from(blocks) << (index % 8);
                }
            }
        }
        walls
    }

    /// Where the server has a walker one tick later, at ten ticks a second.
    pub fn walk(&self, from: Position, order: Order) -> Position {
        self.step(from.into(), order, TICK_RATE).position()
    }

    pub(crate) fn step(&self, from: Footing, order: Order, tick_rate: u32) -> Footing {
        let parts = if tick_rate == TICK_RATE { 1 } else { FINE_PARTS };
        let (unit, scaled) =
            (UNIT * parts, |at: Footing| (at.0 * parts / FINE_PARTS, at.1 * parts / FINE_PARTS));
        let ((mut x, mut y), target) = (scaled(from), scaled(order.target.into()));
        let blocks = |x: i64, y: i64| self.blocks_point(x.div_euclid(parts), y.div_euclid(parts));
        let mut left = i64::from(order.speed.0) * parts / i64::from(tick_rate.max(1));
        while left > 0 {
            let length = left.min(unit);
            left -= length;
            let (before, gap) = ((x, y), (target.0 - x, target.1 - y));
            let distance = distance_rounded_up(gap).max(length);
            let step = (gap.0 * length / distance, gap.1 * length / distance);
            x = slide(x, step.0, unit, blocks(x + step.0, y));
            y = slide(y, step.1, unit, blocks(x, y + step.1));
            // Arrived or stuck: what is left of the tick would change nothing.
            if (x, y) == before {
                break;
            }
        }
        Footing(x * FINE_PARTS / parts, y * FINE_PARTS / parts)
    }
}

pub(crate) fn distance_rounded_up((across, down): (i64, i64)) -> i64 {
    let squared = i128::from(across).pow(2) + i128::from(down).pow(2);
    let root = squared.isqrt();
    (root + i128::from(root * root < squared)) as i64
}

fn slide(at: i64, step: i64, unit: i64, is_blocked: bool) -> i64 {
    let first = at.div_euclid(unit) * unit;
    if is_blocked { (at + step).clamp(first, first + unit - 1) } else { at + step }
}
