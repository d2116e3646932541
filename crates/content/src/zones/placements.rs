//! The start, regions, spawns and portals of a zone, from `world.toml` or a map, checked against its walls.

use super::areas::{area, inside, on_open_ground, placed, shown};
use super::portals::{self, PortalDraft};
use super::reach::{Reach, middle_of_largest_space};
use super::town::TownDraft;
use crate::catalog::{CREATURES, RESOURCES};
use crate::fields::{Table, Value};
use crate::problems::{Place, Report};
use truetick_sim::content::{Portal, Region, Spawn, Spawned, Walls, ZoneMap};
use truetick_sim::{Area, Pos};

/// For one spawn, and for all of a zone's together.
pub(super) const MAX_SPAWNED: u32 = 100_000;
const MAX_SPAWNS: usize = 10_000;
const MAX_REGIONS: usize = 1_000;
const MAX_PORTALS: usize = 1_000;

pub(super) struct Placements {
    pub(super) start: Option<(Area, Place)>,
    pub(super) regions: Vec<(Region, Place)>,
    pub(super) spawns: Vec<(Spawn, Place)>,
    pub(super) portals: Vec<(PortalDraft, Place)>,
    pub(super) town: Option<TownDraft>,
}

/// How a zone is tied to the rest of the world.
pub(super) struct Connections {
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
            town: zone.section("town", |table| Some(TownDraft::read(table))),
        }
    }

    pub(super) fn resolve(
        self,
        name: String,
        walls: Walls,
        connections: Connections,
        zone: &Value,
    ) -> ZoneMap {
        self.check_counts(zone);
        let report = zone.report;
        let start = match &self.start {
            Some((area, place)) => on_open_ground(*area, "the start", place, &walls, report),
            None => fallback_start(&walls, &connections, zone),
        };
        let has_walls = walls.blocked_count() > 0;
        let entries = |start| connections.arrivals.iter().copied().map(Area::point).chain([start]);
        let reach = start.filter(|_| has_walls).map(|it| Reach::from_areas(&walls, entries(it)));

        let resolve_region = |(region, place): (Region, Place)| {
            let what = format!("the region `{}`", region.id);
            let area = inside(region.area, &what, &place, &walls, report);
            Region { area: area.unwrap_or_default(), ..region }
        };
        let resolve_spawn = |(spawn, place): (Spawn, Place)| {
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
        let regions = self.regions.into_iter().map(resolve_region).collect();
        let spawns = self.spawns.into_iter().map(resolve_spawn).collect();
        ZoneMap {
            name,
            walls,
            start: start.unwrap_or_default(),
            regions,
            spawns,
            portals: connections.portals,
            ..ZoneMap::default()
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

/// Where a portal arrives is surely meant to be walked on, which a large open space may not be.
fn fallback_start(walls: &Walls, connections: &Connections, zone: &Value) -> Option<Area> {
    let arrival = connections.arrivals.first().map(|at| at.cell());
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
