//! The `[zones.ID]` of `world.toml`: ground from a Tiled map or the seed, and what stands on it.

mod areas;
mod drawing;
mod generate;
mod generate_town;
mod goals;
mod instancing;
mod map_json;
mod objects;
mod origin;
mod placements;
mod portals;
mod reach;
mod town;

pub(crate) use generate_town::MAX_LOTS;
pub(crate) use goals::check_goals;
pub use map_json::MapJson;
pub(crate) use portals::map_name;
pub(crate) use town::plan_towns;

use crate::assets::Assets;
use crate::catalog::ZONES;
use crate::fields::{Table, Value};
use crate::folder::{Files, Folder, resolve};
use crate::problems::Report;
use crate::tiled::{self, Map, Names, Project};
use map_json::Drawing;
use placements::{Connections, Placements};
use portals::ZoneOutline;
use std::collections::BTreeMap;
use std::sync::Arc;
use town::TownDraft;
use truetick_sim::content::{Content, Instancing, Origin, Walls, ZoneMap};
use truetick_sim::{TickRate, ZoneId};

pub(crate) const MAX_ZONES: usize = 256;

/// Adds the zones to the content, and gives each one's map as clients get it, and the towns to plan.
pub(crate) fn read(
    world: &mut Table,
    folder: &Folder,
    assets: &mut Assets,
    content: &mut Content,
) -> (Files, Vec<(ZoneId, TownDraft)>) {
    let tiled = |table: &mut Table| Some((Names::read(table), Classes::read(table, folder)));
    let (names, classes) = world.section("tiled", tiled).unwrap_or_default();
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

    let mut reader = ZoneReader {
        folder,
        assets,
        names,
        classes,
        seed: content.seed,
        start: content.start_zone.clone(),
    };
    let mut zone_drafts = Vec::new();
    for (id, value) in zones.into_iter().take(MAX_ZONES) {
        match value.table(|table| reader.read(id, table)) {
            Some(zone_draft) => zone_drafts.push(zone_draft),
            None => value.report.note_gap(),
        }
    }
    let (all_connections, mut maps, mut towns) =
        (connect(&zone_drafts), BTreeMap::new(), Vec::new());
    for (zone_draft, connections) in zone_drafts.into_iter().zip(all_connections) {
        let ZoneDraft { id, name, ground, mut placements, value, .. } = zone_draft;
        let Ground { walls, drawing, origin } = ground;
        towns.extend(placements.town.take().map(|town| (id.into(), town)));
        let zone = ZoneMap {
            origin,
            is_indoors: zone_draft.is_indoors,
            instancing: zone_draft.instancing,
            tick_rate: zone_draft.tick_rate,
            ..placements.resolve(name, walls, connections, &value)
        };
        maps.insert(id.into(), drawing.into_json(&zone));
        content.maps.insert(id.into(), Arc::new(zone));
    }
    (maps, towns)
}

/// A zone as far as it can be read without the others.
struct ZoneDraft<'a> {
    id: &'a str,
    name: String,
    is_indoors: bool,
    instancing: Instancing,
    tick_rate: TickRate,
    map_path: Option<&'a str>,
    ground: Ground,
    placements: Placements,
    /// From this one on, a bad portal is left out with a warning.
    first_skippable_portal: usize,
    value: Value<'a>,
}

struct Ground {
    walls: Walls,
    drawing: Drawing,
    origin: Option<Origin>,
}

/// Where the defaults of Tiled's classes come from: `tiled.project`.
#[derive(Default)]
enum Classes {
    #[default]
    Unstated,
    Declined,
    From(Project),
}

impl Classes {
    fn read(tiled: &mut Table, folder: &Folder) -> Self {
        let Some(path) = tiled.get("project") else { return Self::Unstated };
        let stated = if path.is_false() { None } else { path.string() };
        let read = |it| path.report.keep(Project::read(folder, &resolve("", it), &path.place()));
        stated.and_then(read).map_or(Self::Declined, Self::From)
    }
}

fn connect(zone_drafts: &[ZoneDraft]) -> Vec<Connections> {
    let outlines: Vec<_> = zone_drafts
        .iter()
        .map(|it| ZoneOutline {
            id: it.id,
            name: &it.name,
            map_path: it.map_path,
            walls: &it.ground.walls,
        })
        .collect();
    let resolve_portals = |(zone_draft, home): (&ZoneDraft, &ZoneOutline)| {
        let (Value { catalog, report, .. }, skipped) = (&zone_draft.value, Report::default());
        let drafts = zone_draft.placements.portals.iter().enumerate();
        let resolved = drafts.filter_map(|(index, (draft, place))| {
            let report = if index < zone_draft.first_skippable_portal { report } else { &skipped };
            draft.resolve((home, &outlines), place, catalog, report)
        });
        let portals: Vec<_> = resolved.collect();
        report.warn_of_skipped(skipped);
        portals
    };
    let portals: Vec<_> = zone_drafts.iter().zip(&outlines).map(resolve_portals).collect();
    let connections = |(index, outline): (usize, &ZoneOutline)| {
        let others = portals[..index].iter().chain(&portals[index + 1..]).flatten();
        let inward = others.chain(&portals[index]).filter(|it| it.zone.as_str() == outline.id);
        let arrivals = inward.filter_map(|portal| portal.arrival).collect();
        Connections { portals: portals[index].clone(), arrivals }
    };
    outlines.iter().enumerate().map(connections).collect()
}

struct ZoneReader<'a, 'b> {
    folder: &'a Folder<'a>,
    assets: &'a mut Assets<'b>,
    names: Names,
    classes: Classes,
    seed: u64,
    start: ZoneId,
}

impl ZoneReader<'_, '_> {
    fn read<'a>(&mut self, id: &'a str, table: &mut Table<'a>) -> Option<ZoneDraft<'a>> {
        let (name, is_indoors) = (table.name(id), table.flag("indoors", false));
        let tick_rate = table.tick_rate();
        let instancing = instancing::read(id, id == self.start.as_str(), table);
        let mut placements = Placements::read(table);
        let skips_bad_objects = table.flag("skip_bad_objects", false);
        let first_skippable_portal =
            if skips_bad_objects { placements.portals.len() } else { usize::MAX };
        let stated_origin = origin::read(table);
        let (map_path, ground) = match table.one_of(&["map", "generate"])? {
            ("map", path) => {
                let map = self.map(&path, stated_origin)?;
                let origin = origin::of(&map, stated_origin.is_some(), table);
                let (walls, drawing) =
                    self.tiled(&map, &path, skips_bad_objects, &mut placements)?;
                (path.string(), Ground { walls, drawing, origin })
            }
            (_, plan) => {
                let walls = plan.table(|plan| generate::walls(plan, self.seed, id, &placements))?;
                placements.start.get_or_insert((walls.bounds(), plan.place()));
                (None, Ground { walls, drawing: drawing::plain(), origin: None })
            }
        };
        if let Some(origin) = table.get("origin").filter(|_| ground.origin.is_none()) {
            origin.warn("is only read for an infinite map", "remove it");
        }
        let value = table.value.clone();
        Some(ZoneDraft {
            id,
            name,
            is_indoors,
            instancing,
            tick_rate,
            map_path,
            ground,
            placements,
            first_skippable_portal,
            value,
        })
    }

    fn map(&self, path: &Value, origin: Option<[i64; 2]>) -> Option<Map> {
        let file = resolve("", path.string()?);
        let mut map = tiled::read(self.folder, &file, origin, &path.place(), path.report)?;
        match &self.classes {
            Classes::From(project) => project.apply(&mut map),
            Classes::Declined => {}
            Classes::Unstated => {
                if let Some((_, warning)) =
                    Project::needed_by(&map, &file, self.folder, &self.names)
                {
                    path.report.warn_of_ignored(warning);
                }
            }
        }
        map.images().for_each(|image| self.folder.note_use(&image.path));
        Some(map)
    }

    fn tiled(
        &mut self,
        map: &Map,
        path: &Value,
        skips_bad_objects: bool,
        placed: &mut Placements,
    ) -> Option<(Walls, Drawing)> {
        let Value { catalog, report, .. } = path;
        for (tileset, _) in &self.names.walkable_tiles {
            if !map.tilesets.iter().any(|known| known.name == *tileset) {
                let predicate = format!("has no tileset `{tileset}`, which `walkable_tiles` names");
                path.warn(predicate, "use the name that Tiled shows on the tileset's tab");
            }
        }
        let (skipped, stated) = (Report::default(), placed.stated());
        let object_report = if skips_bad_objects { &skipped } else { *report };
        objects::place(map, &self.names, catalog, object_report, placed);
        let walls = report.keep(tiled::walls(map, &self.names))?;
        if skips_bad_objects {
            placed.remove_misplaced(stated, &walls, &skipped);
        }
        report.warn_of_skipped(skipped);
        let hints = tiled::wall_hints(map, &self.names, &walls).into_iter();
        let hints = hints.chain(tiled::wall_lookalikes(map, &self.names, &walls));
        hints.chain(tiled::unused_parts(map, &self.names)).for_each(|warning| report.warn(warning));
        Some((walls, drawing::of(map, &self.names, self.assets, report)))
    }
}
