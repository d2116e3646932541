//! The files under `scripts/`, and whether they agree with the rest of the content.

use crate::folder::{Folder, has_extension};
use crate::problems::{Place, Report};
use truetick_sim::content::{Content, Script};

const MAX_SCRIPTS: usize = 256;
const MAX_SCRIPT_BYTES: usize = 256 << 10;

/// In the order of their paths.
pub(crate) fn read(folder: &Folder, report: &Report) -> Vec<Script> {
    let mut paths = report.keep(folder.list("scripts")).unwrap_or_default();
    for path in paths.iter().filter(|path| path.ends_with(".rhai.txt")) {
        let place = Place::file(&folder.shown(path));
        report.warn(place.problem("this file is not read", "end its name with `.rhai`"));
    }
    paths.retain(|path| has_extension(path, &["rhai"]));
    let count = paths.len();
    if count > MAX_SCRIPTS {
        let cause = format!("there are {count} scripts, over the limit of {MAX_SCRIPTS}");
        report.add(Place::file(&folder.shown("scripts")).problem(cause, "join some of them"));
    }
    let open = |path: String| {
        let place = Place::file(&folder.shown(&path));
        let source = report.keep(folder.text(&path, &place))?.text;
        if source.len() > MAX_SCRIPT_BYTES {
            let cause = format!("this is larger than the limit of {} KiB", MAX_SCRIPT_BYTES >> 10);
            report.add(place.problem(cause, "split it into several scripts"));
            return None;
        }
        Some(Script { path, source })
    };
    let scripts: Vec<_> = paths.into_iter().take(MAX_SCRIPTS).filter_map(open).collect();
    if scripts.len() < count {
        report.note_gap();
    }
    scripts
}

/// Whether a script may give or spawn this. Any string counts, not only the argument of a call,
/// because a script may pick the id from a list.
pub(crate) fn any_names(content: &Content, id: &str) -> bool {
    let literals = [format!("\"{id}\""), format!("`{id}`")];
    let mut scripts = content.scripting.scripts.iter();
    scripts.any(|script| literals.iter().any(|literal| script.source.contains(literal)))
}
