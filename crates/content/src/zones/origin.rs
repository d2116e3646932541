//! A zone's `origin`: the tile of an infinite map that is the zone's cell 0, 0.

use crate::fields::Table;
use crate::tiled::Map;
use truetick_sim::Cell;
use truetick_sim::content::Origin;

const MAX_TILES: i64 = 1_000_000_000;

pub(super) fn read(zone: &mut Table) -> Option<[i64; 2]> {
    zone.section("origin", |origin| {
        let [x, y] = ["x", "y"].map(|key| origin.need(key)?.whole(-MAX_TILES..=MAX_TILES));
        Some([x?, y?])
    })
}

/// Warns where the zone's coordinates are not those that Tiled shows, and nothing holds them.
pub(super) fn of(map: &Map, is_stated: bool, zone: &Table) -> Option<Origin> {
    let [x, y] = map.origin.map(|tiles| tiles.clamp(-MAX_TILES, MAX_TILES) as i32);
    if !is_stated && [x, y] != [0; 2] {
        let cause = format!(
            "the zone counts from the tile {x}, {y} of its infinite map, so painting or erasing at \
             the left or the top shifts its walls and regions under characters and portals' arrivals"
        );
        let help = format!(
            "add `origin = {{ x = {x}, y = {y} }}` to the zone, or the tile that it counted from before"
        );
        zone.value.report.warn_of_ignored(zone.value.place().problem(cause, help));
    }
    map.is_infinite.then_some(Origin { cell: Cell { x, y }, is_stated })
}
