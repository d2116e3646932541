//! Names the files of a world folder that nothing reads.

use crate::assets::IMAGES;
use crate::fields::Table;
use crate::folder::{Folder, MAX_FOLDER_DEPTH, has_extension, resolve};
use crate::problems::{Place, Problem, Report, first_of};
use std::collections::VecDeque;
use truetick_sim::VecMap;

/// For one folder at the top. The last stands for the rest.
const MAX_NAMED: usize = 20;
const MAX_ENTRIES: usize = 100_000;
/// Every file in these is meant for the server. Elsewhere, only those of its kinds are.
const WORLD_FOLDERS: [&str; 4] = ["art", "content", "maps", "scripts"];
/// Endings, each with the folder in which it is read.
const HOMES: [(&str, &str); 2] = [("toml", "content"), ("rhai", "scripts")];
const MAPS: &[&str] = &["tmx", "tmj"];
/// What is there for people, or for other tools, by the start of its name or by its ending.
const NOT_FOR_THE_SERVER: &[&str] = &[
    "readme",
    "license",
    "licence",
    "copying",
    "credits",
    "thumbs.db",
    "desktop.ini",
    "__macosx",
    "node_modules",
    "cargo.toml",
    "pyproject.toml",
    "taplo.toml",
    "fly.toml",
];
const ENDINGS_NOT_FOR_THE_SERVER: &[&str] = &["md", "tiled-project", "tiled-session"];

/// Call it once all else is read.
pub(crate) fn report(world: &mut Table, folder: &Folder, report: &Report) {
    let declared = world.list("unused_files", |path| Some(resolve("", path.string()?)));
    let mut by_top = VecMap::<_, Vec<Problem>>::new();
    for path in files(folder, &declared) {
        if let Some(help) = help(&path, report).filter(|_| !folder.is_used(&path)) {
            let warning = Place::file(&folder.shown(&path)).problem("this file is not read", help);
            let top = path.split_once('/').unwrap_or_default().0.to_owned();
            by_top.entry(top).or_default().push(warning);
        }
    }
    for mut warnings in by_top.into_values() {
        let rest = first_of(warnings.split_off(warnings.len().min(MAX_NAMED - 1)));
        warnings.into_iter().chain(rest).for_each(|warning| report.warn_of_ignored(warning));
    }
}

/// Nearest first, so that the limit falls on what lies deep in some other project's folder.
fn files(folder: &Folder, declared: &[String]) -> Vec<String> {
    let (mut files, mut folders) = (Vec::new(), VecDeque::from([String::new()]));
    let mut entries_left = MAX_ENTRIES;
    while let Some(parent) = folders.pop_front().filter(|_| entries_left > 0) {
        for name in folder.names_in(&parent).iter().take(entries_left) {
            entries_left -= 1;
            let path = format!("{parent}{name}");
            if name.starts_with('.') || declared.contains(&path) {
                continue;
            }
            if !folder.is_folder(&path) {
                files.push(path);
            } else if !is_for_others(name) && path.split('/').count() <= MAX_FOLDER_DEPTH {
                folders.push_back(path + "/");
            }
        }
    }
    files
}

fn is_for_others(name: &str) -> bool {
    let lower = name.to_lowercase();
    NOT_FOR_THE_SERVER.iter().any(|start| lower.starts_with(start))
        || has_extension(name, ENDINGS_NOT_FOR_THE_SERVER)
}

/// What would get an unread file read. `None` if it is none of the server's business.
fn help(path: &str, report: &Report) -> Option<String> {
    let name = path.rsplit('/').next().unwrap_or(path);
    let top = path.split_once('/').unwrap_or_default().0;
    let meant_top = WORLD_FOLDERS.into_iter().find(|it| top.trim().eq_ignore_ascii_case(it));
    let lower = name.to_lowercase();
    let has_part = |ending: &str| lower.split('.').skip(1).any(|part| part.trim() == ending);
    // A world may well have a `cargo.toml` or a `credits.rhai` of its own.
    let is_source = meant_top.is_some() && HOMES.iter().any(|(ending, _)| has_part(ending));
    if is_for_others(name) && !is_source || top == "tests" && has_extension(name, &["rhai"]) {
        return None;
    }
    if let Some(meant) = meant_top.filter(|meant| *meant != top && *meant != "maps") {
        return Some(format!("rename the folder `{top}` to `{meant}`: letter case counts"));
    }
    if let Some((_, home)) = HOMES.iter().find(|(ending, _)| has_extension(name, &[ending])) {
        return Some(format!("move it into `{home}/`"));
    }
    for (ending, home) in HOMES {
        if top == home || has_part(ending) {
            return Some(format!("only files in `{home}/` whose ending is `.{ending}` are read"));
        }
    }
    let help = if lower == "sprites.json" {
        "sprites are read from `art/sprites.json`"
    } else if top == "art" {
        "only PNG, JPEG, GIF and WebP images are served, and the JSON files directly in `art/`"
    } else if !report.is_clean() {
        // A map that could not be read may well name it.
        return None;
    } else if has_extension(name, MAPS) {
        "give it a zone: `[zones.ID]` with `map = \"...\"`"
    } else if has_extension(name, &["ldtk"]) {
        "have LDtk export Tiled maps, and give each a zone"
    } else if has_extension(name, IMAGES) {
        "no map names it: move it into `art/` to have it served"
    } else {
        meant_top.map(|_| "no zone or map names it")?
    };
    Some(format!("{help}. To keep it as it is, list it in `unused_files`"))
}
