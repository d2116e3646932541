//! Ground made from the world's seed: scattered walls that never cut anything off.

use super::placements::Placements;
use super::reach::Reach;
use crate::fields::Table;
use truetick_sim::content::{MAX_MAP_SIDE, Walls};
use truetick_sim::{Area, Cell, Pos};

/// Toward 40 percent, random walls break a grid into islands.
const MAX_WALL_PERCENT: u32 = 30;

pub(super) fn walls(plan: &mut Table, seed: u64, zone: &str, placed: &Placements) -> Option<Walls> {
    let wall_percent = plan.whole("wall_percent", 0..=MAX_WALL_PERCENT, 0);
    let [width, height] = ["width", "height"].map(|key| plan.need(key)?.whole(1..=MAX_MAP_SIDE));
    let mut walls = Walls::open(width?, height?);
    if wall_percent == 0 {
        return Some(walls);
    }
    let road_y = walls.height() as i32 / 2;
    let lanes = lanes(&walls, road_y, placed);
    let mut noise =
        blake3::Hasher::new().update(&seed.to_le_bytes()).update(zone.as_bytes()).finalize_xof();
    let mut row = vec![0; walls.width() as usize * 2];
    for y in 0..walls.height() as i32 {
        noise.fill(&mut row);
        for ((x, roll), (top, bottom)) in (0..).zip(row.as_chunks().0).zip(&lanes) {
            let percent = (u32::from(u16::from_le_bytes(*roll)) * 100) >> 16;
            if percent < wall_percent && !(*top..=*bottom).contains(&y) {
                walls.block(Cell { x, y });
            }
        }
    }
    let reach = Reach::from_areas(&walls, [Area::point(Cell { x: 0, y: road_y }.centre())]);
    let pockets: Vec<_> =
        walls.open_cells(walls.bounds()).filter(|&c| !reach.includes(c)).collect();
    pockets.into_iter().for_each(|cell| walls.block(cell));
    Some(walls)
}

/// For each column, the rows that stay open: the road across the middle, and a lane to it from the
/// middle of the start, of each spawn and of each portal.
fn lanes(walls: &Walls, road_y: i32, placed: &Placements) -> Vec<(i32, i32)> {
    let mut lanes = vec![(road_y, road_y); walls.width() as usize];
    let last = walls.bounds().max;
    let spawns = placed.spawns.iter().map(|(spawn, _)| spawn.area);
    let spawns = spawns.chain(placed.portals.iter().map(|(portal, _)| portal.area));
    for Area { min, max } in spawns.chain(placed.start.as_ref().map(|(area, _)| *area)) {
        let max = Pos { x: max.x.min(last.x), y: max.y.min(last.y) };
        let middle = Area { min, max }.centre().cell();
        if let Some((top, bottom)) = lanes.get_mut(middle.x as usize) {
            (*top, *bottom) = (middle.y.min(*top), middle.y.max(*bottom));
        }
    }
    lanes
}
