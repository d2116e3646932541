//! The start, regions, spawns and portals of a zone, from `world.toml` or a map, checked against its walls.

use super::portals::{self, Sketch};
use super::reach::{Reach, middle_of_largest_space};
use super::town::Draft;
use crate::catalog::{CREATURES, RESOURCES};
use crate::fields::{Table, Value};
use crate::problems::{Place, Report};
use truetick_sim::content::{MAX_MAP_SIDE, Portal, Region, Spawn, Spawned, Walls, ZoneMap};
use truetick_sim::{Area, Distance, Pos, UNIT};

/// For one spawn, and for all of a zone's together.
pub(super) const MAX_SPAWNED: u32 = 100_000;
const MAX_SPAWNS: usize = 10_000;
const MAX_REGIONS: usize = 1_000;
const MAX_PORTALS: usize = 1_000;

/// Cut to the map's size, like every area, once that is known.
pub(super) const WHOLE_MAP: Area =
    Area { min: Pos { x: 0, y: 0 }, max: Pos { x: i32::MAX, y: i32::MAX } };

pub(super) struct Placements {
    pub(super) start: Option<(Area, Place)>,
    pub(super) regions: Vec<(Region, Place)>,
    pub(super) spawns: Vec<(Spawn, Place)>,
    pub(super) portals: Vec<(Sketch, Place)>,
    pub(super) town: Option<Draft>,
}

/// How a zone is tied to the rest of the world.
pub(super) struct Ways {
    pub(super) portals: Vec<Portal>,
    /// Where portals put players down in it, those from other zones first.
    pub(super) arrivals: Vec<Pos>,
}

/// How much of the placements came from `world.toml`. The map's own follow.
#[derive(Clone, Copy)]
pub(super) struct Stated {
    start: bool,
    regions: usize,
    spawns: usize,
}

impl Placements {
    pub(super) fn read(zone: &mut Table) -> Self {
        Self {
            start: zone.get("start").and_then(|start| Some((start.table(area)?, start.place()))),
            regions: zone.list("regions", |row| placed(row, region)),
            spawns: zone.list("spawns", |row| placed(row, spawn)),
            portals: zone.list("portals", |row| placed(row, portals::from_table)),
            town: zone.section("town", |table| Some(Draft::read(table))),
        }
    }

    pub(super) fn settle(self, name: String, walls: Walls, ways: Ways, zone: &Value) -> ZoneMap {
        self.check_counts(zone);
        let report = zone.report;
        let start = match &self.start {
            Some((area, place)) => on_open_ground(*area, "the start", place, &walls, report),
            None => fallback_start(&walls, &ways, zone),
        };
        let has_walls = walls.blocked_count() > 0;
        let entries = |start| ways.arrivals.iter().copied().map(Area::point).chain([start]);
        let reach = start.filter(|_| has_walls).map(|it| Reach::from_areas(&walls, entries(it)));

        let settle_region = |(region, place): (Region, Place)| {
            let what = format!("the region `{}`", region.id);
            let area = inside(region.area, &what, &place, &walls, report);
            Region { area: area.unwrap_or_default(), ..region }
        };
        let settle_spawn = |(spawn, place): (Spawn, Place)| {
            let what = match &spawn.what {
                Spawned::Creature(id) => format!("the spawn of `{id}`"),
                Spawned::Resource(id) => format!("the spawn of `{id}`"),
            };
            let area = on_open_ground(spawn.area, &what, &place, &walls, report);
            if let (Some(area), Some(reach)) = (area, &reach)
                && !walls.open_cells(area).any(|cell| reach.includes(cell))
            {
                let cause = format!("{what} cannot be reached on foot from the start");
                report.warn(place.problem(cause, "open a way to it, or move it"));
            }
            Spawn { area: area.unwrap_or_default(), ..spawn }
        };
        let regions = self.regions.into_iter().map(settle_region).collect();
        let spawns = self.spawns.into_iter().map(settle_spawn).collect();
        ZoneMap {
            name,
            walls,
            start: start.unwrap_or_default(),
            regions,
            spawns,
            town: Default::default(),
            portals: ways.portals,
        }
    }

    /// Reports and removes what lies in a wall or off the map, but for what `stated` counts.
    pub(super) fn remove_misplaced(&mut self, stated: Stated, walls: &Walls, report: &Report) {
        let is_open =
            |area, what, place: &Place| on_open_ground(area, what, place, walls, report).is_some();
        self.start.take_if(|(area, place)| !stated.start && !is_open(*area, "the start", place));
        let mut spawns = self.spawns.split_off(stated.spawns);
        spawns.retain(|(spawn, place)| is_open(spawn.area, "the spawn", place));
        self.spawns.extend(spawns);
        let mut regions = self.regions.split_off(stated.regions);
        regions.retain(|(it, place)| inside(it.area, "the region", place, walls, report).is_some());
        self.regions.extend(regions);
    }

    pub(super) fn stated(&self) -> Stated {
        Stated {
            start: self.start.is_some(),
            regions: self.regions.len(),
            spawns: self.spawns.len(),
        }
    }

    fn check_counts(&self, zone: &Value) {
        let spawned = self.spawns.iter().map(|(spawn, _)| spawn.count as usize).sum();
        for (count, most, what) in [
            (self.regions.len(), MAX_REGIONS, "regions"),
            (self.spawns.len(), MAX_SPAWNS, "spawns"),
            (self.portals.len(), MAX_PORTALS, "portals"),
            (spawned, MAX_SPAWNED as usize, "spawned creatures and resources"),
        ] {
            if count > most {
                zone.refuse(format!("has {count} {what}"), format!("keep to {most} in one zone"));
            }
        }
    }
}

pub(super) fn placed<T>(row: &Value, read: fn(&mut Table) -> Option<T>) -> Option<(T, Place)> {
    let thing = row.table(read);
    if thing.is_none() {
        row.report.note_gap();
    }
    Some((thing?, row.place()))
}

fn region(table: &mut Table) -> Option<Region> {
    let id = table.need("id").and_then(|id| id.word());
    let (name, safe) = (table.name(id.unwrap_or_default()), table.flag("safe", false));
    Some(Region { area: area(table)?, id: id?.into(), name, safe })
}

fn spawn(table: &mut Table) -> Option<Spawn> {
    let (count, area) = (table.whole("count", 1..=MAX_SPAWNED, 1), area(table));
    let what = match table.one_of(&["creature", "resource"])? {
        ("creature", id) => Spawned::Creature(id.reference(CREATURES)?),
        (_, id) => Spawned::Resource(id.reference(RESOURCES)?),
    };
    Some(Spawn { what, area: area?, count })
}

pub(super) fn area(table: &mut Table) -> Option<Area> {
    let stated = ["x", "y", "width", "height"].map(|key| table.get(key).is_some());
    if stated == [false; 4] {
        return Some(WHOLE_MAP);
    }
    let mut length = |key| length(table, key);
    let (x, y) = (length("x"), length("y"));
    let is_point = !stated[2] && !stated[3];
    let size = if is_point { (0, 0) } else { length("width").zip(length("height"))? };
    Some(area_of(Pos { x: x?, y: y? }, size.0, size.1))
}

pub(super) fn length(table: &mut Table, key: &'static str) -> Option<i32> {
    let lengths = Distance(0)..=Distance::units(MAX_MAP_SIDE);
    Some(table.need(key)?.distance(lengths)?.0 as i32)
}

/// An area includes its far corner, so that lies one hundredth short of the stated size.
pub(super) fn area_of(min: Pos, width: i32, height: i32) -> Area {
    let far = |near: i32, size: i32| near.saturating_add(size.max(1) - 1);
    Area { min, max: Pos { x: far(min.x, width), y: far(min.y, height) } }
}

pub(super) fn inside(
    area: Area,
    what: &str,
    place: &Place,
    walls: &Walls,
    report: &Report,
) -> Option<Area> {
    let last = walls.bounds().max;
    let min = Pos { x: area.min.x.max(0), y: area.min.y.max(0) };
    let max = Pos { x: area.max.x.min(last.x), y: area.max.y.min(last.y) };
    if min.x <= max.x && min.y <= max.y {
        return Some(Area { min, max });
    }
    let help = format!("move it: the map is {} by {} units", walls.width(), walls.height());
    report.add(place.problem(format!("{what} at {} is outside the map", shown(area.min)), help));
    None
}

pub(super) fn on_open_ground(
    area: Area,
    what: &str,
    place: &Place,
    walls: &Walls,
    report: &Report,
) -> Option<Area> {
    let area = inside(area, what, place, walls, report)?;
    if walls.open_cells(area).next().is_some() {
        return Some(area);
    }
    let centre = area.centre();
    let nearby = walls.open_cells(Area::around(centre, Distance::units(16)));
    let help = match nearby.map(|cell| cell.centre()).min_by_key(|at| at.distance_squared(centre)) {
        Some(open) => format!("move it to open ground, such as {}", shown(open)),
        None => "move it to open ground".into(),
    };
    report.add(place.problem(format!("{what} at {} is in a wall", shown(area.min)), help));
    None
}

/// Where a portal arrives is surely meant to be walked on, which a large open space may not be.
fn fallback_start(walls: &Walls, ways: &Ways, zone: &Value) -> Option<Area> {
    let arrival = ways.arrivals.first().map(|at| at.cell());
    let Some(cell) = arrival.or_else(|| middle_of_largest_space(walls)) else {
        zone.refuse(
            "has no open cell",
            "check the map's collision layer and `tiled.walkable_tiles`",
        );
        return None;
    };
    let predicate = format!("has no start, so players appear at {}", shown(cell.centre()));
    zone.warn(predicate, "add an object of class `start` to the map, or `start` to the zone");
    Some(Area::point(cell.centre()))
}

fn shown(at: Pos) -> String {
    let units = |hundredths| f64::from(hundredths) / f64::from(UNIT);
    format!("x = {}, y = {}", units(at.x), units(at.y))
}
