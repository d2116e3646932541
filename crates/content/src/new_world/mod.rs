//! The files of a new world folder: a template's, a converted town's, or those around one map.

mod dialect;
mod map_files;
mod neighbours;
mod schemas;

use crate::catalog::{ascii_id, check_id, name_from_id};
use crate::folder::{Files, Folder};
use crate::life_config::LifeWorld;
use crate::load::{ARENA, FARM, load_files, load_starter, starter_files};
use crate::problems::{Place, Problem, Problems, Report};
use crate::tiled::{self, Names, Project};
use crate::toml_text::toml_string;
use crate::zones::map_name;
use dialect::Dialect;
use std::path::Path;

/// These name the regions, people and buildings of the starter's own map.
const TIED_TO_STARTER_MAP: [&str; 7] = [
    "maps/",
    "scripts/",
    "tests/",
    "content/barrow.toml",
    "content/cave.toml",
    "content/quests.toml",
    "content/town.toml",
];
/// From here on, nothing in the starter's `world.toml` depends on its map.
const FIRST_GENERAL_SETTING: &str = "[clock]";
const SKIP_BAD_OBJECTS: &str = "\
# Some of the map's objects cannot be used here. `truetick check` lists them.
skip_bad_objects = true
";

/// A world folder that is known to load, with schemas for editors.
#[derive(Debug)]
pub struct NewWorld {
    /// By their paths inside the folder.
    pub files: Files,
    /// One line each, starting with a file and line.
    pub warnings: Vec<String>,
}

impl NewWorld {
    pub fn starter() -> Self {
        Self::copy_of(starter_files())
    }

    pub fn farm() -> Self {
        Self::copy_of(FARM.iter().copied())
    }

    pub fn arena() -> Self {
        Self::copy_of(ARENA.iter().copied())
    }

    fn copy_of(files: impl Iterator<Item = (&'static str, &'static [u8])>) -> Self {
        let files = files.map(|(path, bytes)| (path.into(), bytes.into()));
        Self { files: schemas::add_to(files.collect()), warnings: Vec::new() }
    }

    pub fn from_town(LifeWorld { files, warnings }: LifeWorld) -> Self {
        let files = files.into_iter().map(|(path, text)| (path.into(), text.into()));
        Self { files: schemas::add_to(files.collect()), warnings }
    }

    /// A zone on a copy of a Tiled map, and one for each map beside it that its portals reach, with
    /// the starter's player, items and creatures.
    pub fn from_map(path: &Path) -> Result<Self, Problems> {
        let report = Report::default();
        let read = read_maps(path, &report);
        let ((mut maps, map_paths, mut files), unread) = report.finish(read)?;
        let project = adopt_project(path, &mut maps, &mut files);
        let mut dialect = dialect::detect(&maps, &load_starter()?.content);
        dialect.settings.extend(project.map(|name| format!("project = {}\n", toml_string(&name))));
        let is_general = |path: &str| !TIED_TO_STARTER_MAP.iter().any(|it| path.starts_with(it));
        let general = starter_files().filter(|(path, _)| is_general(path));
        files.extend(general.map(|(path, bytes)| (path.into(), bytes.into())));
        if !dialect.definitions.is_empty() {
            let heading = "# Plain stand-ins for what the map's spawns name. Make them your own.\n";
            let text = format!("{heading}{}", dialect.definitions);
            files.insert("content/spawned.toml".into(), text.into());
        }
        let zones = zones(&maps, map_paths);
        let with_zone_settings = |settings| {
            let mut files = files.clone();
            files.insert("world.toml".into(), world_toml(&zones, settings, &dialect).into());
            Self::checked(schemas::add_to(files))
        };
        let mut world = with_zone_settings("").or_else(|_| with_zone_settings(SKIP_BAD_OBJECTS))?;
        world.warnings.extend(unread);
        Ok(world)
    }

    fn checked(files: Files) -> Result<Self, Problems> {
        let borrowed: Vec<_> = files.iter().map(|(path, bytes)| (&**path, &**bytes)).collect();
        let warnings = load_files(&borrowed)?.warnings;
        Ok(Self { files, warnings })
    }
}

/// The originals are read first, so that their problems name files that exist.
fn read_maps(path: &Path, report: &Report) -> Option<(Vec<tiled::Map>, Vec<String>, Files)> {
    let (paths, maps): (Vec<_>, _) = neighbours::read(path, report)?.into_iter().unzip();
    let paths: Result<Vec<_>, _> = paths.iter().map(|path| absolute(path)).collect();
    let (map_paths, files) = report.keep(paths.and_then(|paths| map_files::copy(&paths)))?;
    Some((maps, map_paths, files))
}

/// Copies the Tiled project whose classes the maps need, if there is one, and gives its new path.
fn adopt_project(first_map: &Path, maps: &mut [tiled::Map], files: &mut Files) -> Option<String> {
    let (disk, path) = (Folder::on_disk(Path::new("")), absolute(first_map).ok()?);
    let needed = |map| Project::needed_by(map, &path, &disk, &Names::default());
    let (project, _) = maps.iter().find_map(needed)?;
    let name = project.path.rsplit('/').next()?.to_owned();
    files.insert(name.clone(), disk.bytes(&project.path).ok()?.into_owned());
    maps.iter_mut().for_each(|map| project.apply(map));
    Some(name)
}

fn absolute(path: &Path) -> Result<String, Problem> {
    let folder = Path::new(".").join(path.parent().unwrap_or(path)).canonicalize();
    let folder = folder.map_err(|error| {
        let cause = format!("cannot find its folder: {error}");
        Place::file(&path.to_string_lossy()).problem(cause, "check the path")
    })?;
    let path = folder.join(path.file_name().unwrap_or_default());
    Ok(with_slashes(&path.to_string_lossy()))
}

/// Windows makes a canonical path start with `\\?\`, after which `/` separates nothing.
fn with_slashes(canonical: &str) -> String {
    canonical.replace(r"\\?\UNC\", "//").trim_start_matches(r"\\?\").replace('\\', "/")
}

struct Zone {
    id: String,
    /// What the map calls itself.
    name: Option<String>,
    map_path: String,
    /// Of an infinite map.
    origin: Option<[i64; 2]>,
}

fn zones(maps: &[tiled::Map], map_paths: Vec<String>) -> Vec<Zone> {
    let mut zones = Vec::<Zone>::new();
    for (map, map_path) in maps.iter().zip(map_paths) {
        let id = ascii_id(map_name(&map_path));
        let is_usable = check_id(&id, &Place::file(&map_path)).is_ok() && !id.contains('.');
        let spares = (1..).map(|n| if n == 1 { "main".into() } else { format!("zone-{n}") });
        let mut ids = is_usable.then_some(id).into_iter().chain(spares);
        let id = ids.find(|id| zones.iter().all(|zone| zone.id != *id)).unwrap_or_default();
        let file_name = Some(map_name(&map_path)).filter(|name| !name.is_ascii());
        let name = map.properties.get("name").or(file_name).and_then(dialect::shown_name);
        zones.push(Zone { id, name, map_path, origin: map.is_infinite.then_some(map.origin) });
    }
    zones
}

/// Players start in the first zone.
fn world_toml(zones: &[Zone], zone_settings: &str, dialect: &Dialect) -> String {
    let id = &zones[0].id;
    let table = |Zone { id, name, map_path, origin }: &Zone| {
        let name = name.as_ref().map(|name| format!("name = {}\n", toml_string(name)));
        let (name, map) = (name.unwrap_or_default(), toml_string(map_path));
        let origin = origin.map(|[x, y]| format!("origin = {{ x = {x}, y = {y} }}\n"));
        let origin = origin.unwrap_or_default();
        format!("[zones.{id}]\n{name}map = {map}\n{origin}{zone_settings}\n")
    };
    let starter = starter_files().find(|(path, _)| *path == "world.toml").unwrap_or_default();
    let starter = String::from_utf8_lossy(starter.1);
    let general = starter.find(FIRST_GENERAL_SETTING).map_or("", |start| &starter[start..]);
    let tiled = match &*dialect.settings {
        "" => String::new(),
        settings => format!("# What this map calls things.\n[tiled]\n{settings}\n"),
    };
    format!(
        "# Times are in seconds, distances in units (one map tile), and speeds in units a second.\n\
         name = \"{name}\"\nseed = 1\nstart_zone = \"{id}\"\n\n\
         # In Tiled, an object of class `start` is where players appear, and one of class `spawn`\n\
         # that is named after a creature in content/, such as `slime`, keeps one alive there.\n\
         {tables}{tiled}{general}",
        name = name_from_id(id),
        tables = zones.iter().map(table).collect::<String>(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_keep_their_drive_or_share() {
        assert_eq!(with_slashes(r"\\?\C:\maps\town.tmx"), "C:/maps/town.tmx");
        assert_eq!(with_slashes(r"\\?\UNC\studio\maps\town.tmx"), "//studio/maps/town.tmx");
    }
}
