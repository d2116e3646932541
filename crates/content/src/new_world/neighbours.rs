//! A map, and those beside it that its portals lead to, directly or by way of each other.

use super::dialect;
use crate::folder::Folder;
use crate::problems::{Place, Report};
use crate::tiled::{self, Map};
use crate::zones::{MAX_ZONES, map_name};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The first map comes first. Another that cannot be read is left out with a warning.
pub(super) fn read(first: &Path, report: &Report) -> Option<Vec<(PathBuf, Map)>> {
    let mut maps = vec![(first.to_owned(), read_one(first, report)?)];
    let mut tried = BTreeSet::from([map_name(&first.to_string_lossy()).to_owned()]);
    let mut next = 0;
    while let Some((_, map)) = maps.get(next) {
        let names = dialect::destinations(map).map(|name| map_name(name).to_owned());
        let untried: Vec<_> = names.filter(|name| tried.insert(name.clone())).collect();
        for path in untried.iter().filter_map(|name| beside(first, name)) {
            if maps.len() == MAX_ZONES {
                return Some(maps);
            }
            let problems = Report::default();
            maps.extend(
                read_one(&path, &problems).filter(|_| problems.is_clean()).map(|it| (path, it)),
            );
            report.warn_of_skipped(problems);
        }
        next += 1;
    }
    Some(maps)
}

/// Only the name counts, so a map cannot have a file from another folder copied.
fn beside(first: &Path, name: &str) -> Option<PathBuf> {
    let own = first.extension().unwrap_or_default().to_string_lossy();
    let paths = [&*own, "tmx", "tmj"].map(|end| first.with_file_name(format!("{name}.{end}")));
    paths.into_iter().find(|path| path.is_file())
}

fn read_one(path: &Path, report: &Report) -> Option<Map> {
    let shown = path.to_string_lossy().replace('\\', "/");
    tiled::read(&Folder::on_disk(Path::new("")), &shown, None, &Place::file(&shown), report)
}
