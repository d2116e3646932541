//! Turns a Life-Itself `config.json` into a world folder.

mod config;
mod json;
mod writing;

use crate::folder::Folder;
use crate::problems::{Place, Problems, Report, quoted};
use crate::tables::town::standing_buildings;
use config::Config;
use json::Json;
use std::path::Path;
use truetick_sim::VecSet;
use truetick_sim::content::Content;

/// On a map of up to so many cells, a kind of building may be missing by chance.
const SMALL_MAP_CELLS: u32 = 40_000;
const SEEDS_FOR_A_SMALL_MAP: u64 = 50;

/// A world folder that is known to load.
#[derive(Debug)]
pub struct LifeWorld {
    /// Each with its path inside the folder.
    pub files: Vec<(&'static str, String)>,
    /// One line each, starting with the line of the `config.json` that it is about.
    pub warnings: Vec<String>,
}

pub fn life_world(path: &Path) -> Result<LifeWorld, Problems> {
    let report = Report::default();
    let files = match read(path, &report) {
        Some(config) if report.is_clean() => Some(write(&config, &report)?),
        _ => None,
    };
    report.finish(files).map(|(files, warnings)| LifeWorld { files, warnings })
}

fn read(path: &Path, report: &Report) -> Option<Config> {
    let (folder, name) = (Folder::on_disk(Path::new("")), path.to_string_lossy());
    let source = report.keep(folder.text(&name, &Place::file(&name)))?;
    let value = json::parse(&source, report)?;
    Config::read(&Json::root(&source, &value, report))
}

/// With the first seed that gives every need its building.
fn write(config: &Config, report: &Report) -> Result<Vec<(&'static str, String)>, Problems> {
    let is_small = config.settings.width * config.settings.height <= SMALL_MAP_CELLS;
    let town = writing::town_toml(config);
    let mut seed = 1;
    loop {
        let world = writing::world_toml(config, seed);
        let files = vec![("world.toml", world), ("content/town.toml", town.clone())];
        let bytes: Vec<_> = files.iter().map(|(path, text)| (*path, text.as_bytes())).collect();
        let content = crate::load_files(&bytes)?.content;
        let served = served_needs(&content);
        let unmet = config.needs.iter().enumerate().filter(|(_, it)| !served.contains(&*it.name));
        let unmet: Vec<_> =
            unmet.map(|(at, need)| (need, config.share_serving(at) > 0.0)).collect();
        if is_small && seed < SEEDS_FOR_A_SMALL_MAP && unmet.iter().any(|(_, is_rare)| *is_rare) {
            seed += 1;
            continue;
        }
        for (need, is_rare) in unmet {
            let cause = format!("no building satisfies the need {}", quoted(&need.name));
            let help = if is_rare {
                "those that would are too rare to stand on a map of this size"
            } else {
                "people will go without it, and lose health once it is at 0"
            };
            report.warn(need.place.problem(cause, help));
        }
        return Ok(files);
    }
}

/// By name.
fn served_needs(content: &Content) -> VecSet<&str> {
    standing_buildings(content)
        .flat_map(|building| &building.satisfactions)
        .filter(|it| it.amount > 0)
        .map(|it| &*content.needs[usize::from(it.need)].name)
        .collect()
}
