//! The `[zones.ID]` of `world.toml`: ground from a Tiled map or the seed, and what stands on it.

mod generate;
mod generate_town;
mod map_json;
mod objects;
mod placements;
mod portals;
mod reach;
mod town;

pub(crate) use generate_town::MAX_LOTS;
pub(crate) use town::found_towns;

use crate::assets::Assets;
use crate::catalog::ZONES;
use crate::fields::{Table, Value};
use crate::folder::{Folder, resolve};
use crate::pack::Files;
use crate::problems::Report;
use crate::tiled::{self, Names};
use map_json::Drawing;
use placements::Placements;
use portals::{Origin, Portals};
use std::collections::BTreeMap;
use std::sync::Arc;
use town::Draft;
use truetick_sim::ZoneId;
use truetick_sim::content::{Content, Walls, ZoneMap};

const MAX_ZONES: usize = 256;

/// Adds the zones to the content, and gives each one's map as clients get it, and the towns to found.
pub(crate) fn read(
    world: &mut Table,
    folder: &Folder,
    assets: &mut Assets,
    content: &mut Content,
) -> (Files, Vec<(ZoneId, Draft)>) {
    let names = world.section("tiled", |table| Some(Names::read(table))).unwrap_or_default();
    let zones = world.get("zones").map(|zones| zones.entries()).unwrap_or_default();
    if !(1..=MAX_ZONES).contains(&zones.len()) {
        let cause = format!("a world has 1 to {MAX_ZONES} zones, and this has {}", zones.len());
        let help = "a zone is `[zones.field]` with `generate = { width = 64, height = 64 }`";
        world.value.report.add(world.value.place().problem(cause, help));
        world.value.report.note_gap();
    }
    content.start_zone = match (world.get("start_zone"), &zones[..]) {
        (Some(stated), _) => stated.reference(ZONES).unwrap_or_default(),
        (None, []) => Default::default(),
        (None, [(only, _)]) => (*only).into(),
        (None, [(first, _), ..]) => {
            let cause = "there are several zones, and no `start_zone`";
            let help = format!("add `start_zone = \"{first}\"` above the first table");
            world.value.report.add(world.value.place().problem(cause, help));
            Default::default()
        }
    };

    let (seed, portals) = (content.seed, Portals::default());
    let mut reader = ZoneReader { folder, assets, names, seed, towns: Vec::new(), portals };
    let mut maps = BTreeMap::new();
    for (id, value) in zones.into_iter().take(MAX_ZONES) {
        let Some((zone, json)) = value.table(|table| reader.zone(id, table)) else {
            value.report.note_gap();
            continue;
        };
        content.zones.insert(id.into(), Arc::new(zone));
        maps.insert(id.into(), json);
    }
    reader.portals.check(content, world.value.catalog, world.value.report);
    (maps, reader.towns)
}

struct ZoneReader<'a, 'b> {
    folder: &'a Folder<'a>,
    assets: &'a mut Assets<'b>,
    names: Names,
    seed: u64,
    towns: Vec<(ZoneId, Draft)>,
    portals: Portals,
}

impl ZoneReader<'_, '_> {
    fn zone(&mut self, id: &str, table: &mut Table) -> Option<(ZoneMap, Vec<u8>)> {
        let name = table.name(id);
        let mut placements = Placements::read(table);
        let skips_bad_objects = table.flag("skip_bad_objects", false);
        let (walls, drawing) = match table.one_of(&["map", "generate"])? {
            ("map", path) => {
                let origin = Origin { zone: id, map_path: path.string()?, skips_bad_objects };
                self.tiled_ground(&path, &origin, &mut placements)?
            }
            (_, plan) => {
                let walls = plan.table(|plan| generate::walls(plan, self.seed, id, &placements))?;
                placements.start.get_or_insert((walls.bounds(), plan.place()));
                (walls, Drawing::plain())
            }
        };
        self.towns.extend(placements.town.take().map(|town| (id.into(), town)));
        let zone = placements.settle(name, walls, &table.value);
        let json = drawing.into_json(&zone);
        Some((zone, json))
    }

    fn tiled_ground(
        &mut self,
        path: &Value,
        origin: &Origin,
        placed: &mut Placements,
    ) -> Option<(Walls, Drawing)> {
        let Value { catalog, report, .. } = path;
        let map = tiled::read(self.folder, &resolve("", origin.map_path), &path.place(), report)?;
        for (tileset, _) in &self.names.walkable_tiles {
            if !map.tilesets.iter().any(|known| known.name == *tileset) {
                let predicate = format!("has no tileset `{tileset}`, which `walkable_tiles` names");
                path.warn(predicate, "use the name that Tiled shows on the tileset's tab");
            }
        }
        let (skipped, stated) = (Report::default(), placed.stated());
        let object_report = if origin.skips_bad_objects { &skipped } else { *report };
        objects::place(&map, &self.names, catalog, object_report, placed);
        self.portals.read(&map, origin, &self.names, object_report);
        let walls = report.keep(tiled::walls(&map, &self.names))?;
        if origin.skips_bad_objects {
            placed.remove_misplaced(stated, &walls, &skipped);
        }
        report.warn_of_skipped(skipped);
        Some((walls, Drawing::of(&map, &self.names, self.assets)))
    }
}
