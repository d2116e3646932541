//! The files of a new world folder: the starter's, a converted town's, or those around one map.

mod dialect;
mod map_files;
mod schemas;

use crate::catalog::{check_id, id_from_name, name_from_id};
use crate::folder::Folder;
use crate::pack::Files;
use crate::problems::{Place, Problem, Problems, Report};
use crate::{LifeWorld, load_files, load_starter, starter_files, tiled};
use dialect::Dialect;
use std::collections::BTreeMap;
use std::path::Path;

/// These name the regions, people and buildings of the starter's own map.
const TIED_TO_STARTER_MAP: [&str; 3] = ["maps/", "content/quests.toml", "content/town.toml"];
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
    pub files: BTreeMap<String, Vec<u8>>,
    /// One line each, starting with a file and line.
    pub warnings: Vec<String>,
}

impl NewWorld {
    pub fn starter() -> Self {
        let files = starter_files().map(|(path, bytes)| (path.into(), bytes.into()));
        Self { files: schemas::add_to(files.collect()), warnings: Vec::new() }
    }

    pub fn from_town(LifeWorld { files, warnings }: LifeWorld) -> Self {
        let files = files.into_iter().map(|(path, text)| (path.into(), text.into()));
        Self { files: schemas::add_to(files.collect()), warnings }
    }

    /// One zone on a copy of a Tiled map, with the starter's player, items and creatures.
    pub fn from_map(path: &Path) -> Result<Self, Problems> {
        let report = Report::default();
        let read = read_map(path, &report);
        let ((map, map_path, mut files), _) = report.finish(read)?;
        let dialect = dialect::study(&map, &load_starter()?.content);
        let is_general = |path: &str| !TIED_TO_STARTER_MAP.iter().any(|it| path.starts_with(it));
        let general = starter_files().filter(|(path, _)| is_general(path));
        files.extend(general.map(|(path, bytes)| (path.into(), bytes.into())));
        if !dialect.definitions.is_empty() {
            let heading = "# Plain stand-ins for what the map's spawns name. Make them your own.\n";
            let text = format!("{heading}{}", dialect.definitions);
            files.insert("content/spawned.toml".into(), text.into());
        }
        let with_zone_settings = |settings| {
            let mut files = files.clone();
            files.insert("world.toml".into(), world_toml(&map_path, settings, &dialect).into());
            Self::checked(schemas::add_to(files))
        };
        with_zone_settings("").or_else(|_| with_zone_settings(SKIP_BAD_OBJECTS))
    }

    fn checked(files: Files) -> Result<Self, Problems> {
        let borrowed: Vec<_> = files.iter().map(|(path, bytes)| (&**path, &**bytes)).collect();
        let warnings = load_files(&borrowed)?.warnings;
        Ok(Self { files, warnings })
    }
}

/// The original is read first, so that its problems name files that exist.
fn read_map(path: &Path, report: &Report) -> Option<(tiled::Map, String, Files)> {
    let shown = path.to_string_lossy().replace('\\', "/");
    let map = tiled::read(&Folder::Disk(Path::new("")), &shown, &Place::file(&shown), report)?;
    let (map_path, files) = report.keep(absolute(path).and_then(|it| map_files::copy(&it)))?;
    Some((map, map_path, files))
}

fn absolute(path: &Path) -> Result<String, Problem> {
    let folder = Path::new(".").join(path.parent().unwrap_or(path)).canonicalize();
    let folder = folder.map_err(|error| {
        let cause = format!("cannot find its folder: {error}");
        Place::file(&path.to_string_lossy()).problem(cause, "check the path")
    })?;
    let path = folder.join(path.file_name().unwrap_or_default());
    Ok(path.to_string_lossy().trim_start_matches(r"\\?\").replace('\\', "/"))
}

fn world_toml(map_path: &str, zone_settings: &str, dialect: &Dialect) -> String {
    let stem = Path::new(map_path).file_stem().unwrap_or_default().to_string_lossy();
    let id = id_from_name(&deunicode::deunicode(&stem));
    let is_usable = check_id(&id, &Place::file(map_path)).is_ok() && !id.contains('.');
    let id = if is_usable { &id } else { "main" };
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
         [zones.{id}]\nmap = {map}\n{zone_settings}\n{tiled}{general}",
        name = name_from_id(id),
        map = toml_string(map_path),
    )
}

/// JSON's escapes are TOML's too.
fn toml_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
