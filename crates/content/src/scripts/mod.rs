//! The files under `scripts/` and `tests/`, and whether they agree with the rest of the content.

mod calls;
mod ids;
mod intents;
mod minds;
mod outlined;

use crate::catalog::Catalog;
use crate::folder::{Folder, has_extension};
use crate::problems::{Place, Problem, Report};
use outlined::Outlined;
use truetick_sim::VecMap;
use truetick_sim::content::{Content, Script};

const MAX_SCRIPTS: usize = 256;
const MAX_SCRIPT_BYTES: usize = 256 << 10;

/// In the order of their paths.
pub(crate) fn read(under: &str, folder: &Folder, report: &Report) -> Vec<Script> {
    let mut paths = report.keep(folder.list(under)).unwrap_or_default();
    paths.retain(|path| has_extension(path, &["rhai"]));
    let count = paths.len();
    if count > MAX_SCRIPTS {
        let cause = format!("there are {count} scripts, over the limit of {MAX_SCRIPTS}");
        report.add(Place::file(&folder.shown(under)).problem(cause, "join some of them"));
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
    warn_of_copies(&scripts, folder, report);
    scripts
}

/// Such as `rats - Copy.rhai`, or a link.
fn warn_of_copies(scripts: &[Script], folder: &Folder, report: &Report) {
    let mut paths_by_source = VecMap::new();
    for Script { path, source } in scripts.iter().filter(|it| !it.source.trim().is_empty()) {
        if let Some(other) = paths_by_source.insert(source.trim(), path) {
            let cause = format!("this is a copy of `{other}`, so its hooks run twice");
            let place = Place::file(&folder.shown(path));
            report.warn_of_ignored(place.problem(cause, "remove one of the two"));
        }
    }
}

/// Each script compiles and names only what exists, and each intent has its one function.
pub(crate) fn check(content: &Content, folder: &Folder, catalog: &Catalog, report: &Report) {
    let outlined =
        content.scripting.scripts.iter().filter_map(|script| Outlined::of(script, folder, report));
    let scripts: Vec<_> = outlined.collect();
    ids::check(&scripts, content, catalog, report);
    calls::check(&scripts, content, report);
    minds::check(&scripts, content, catalog, report);
    let defined_once = |prefix: &str, noun: &str, complain: fn(&Report, Problem)| {
        let mut places = VecMap::new();
        for script in &scripts {
            for (line, name, _) in
                script.outline.functions.iter().filter(|it| it.1.starts_with(prefix))
            {
                let first = places.entry(name.clone()).or_insert_with(|| script.at(*line));
                if *first != script.at(*line) {
                    let cause = format!("the function `{name}` is already defined at {first}");
                    let help = format!("{noun} has one function: remove the other");
                    complain(report, script.at(*line).problem(cause, help));
                }
            }
        }
        places
    };
    defined_once("panel_", "a panel", Report::warn);
    defined_once("message_", "a message", Report::warn);
    defined_once("call_", "a call", Report::warn);
    intents::check(content, defined_once("intent_", "an intent", Report::add), catalog, report);
}

/// One file of `tests/`.
pub struct TestFile {
    pub script: Script,
    /// The names of its `test_` functions, from the top.
    pub tests: Vec<String>,
}

/// The server never reads them, so a mistake in one keeps no world from starting.
pub(crate) fn read_tests(folder: &Folder, report: &Report) -> Vec<TestFile> {
    let file = |script: Script| {
        let outlined = Outlined::of(&script, folder, report)?;
        let mut tests = Vec::new();
        for (line, name, parameters) in
            outlined.outline.functions.iter().filter(|it| it.1.starts_with("test_"))
        {
            if *parameters > 0 {
                let help = format!("write `fn {name}()`");
                report.add(outlined.at(*line).problem(format!("`{name}` has parameters"), help));
            }
            tests.push(name.clone());
        }
        let is_called = |name: &str| outlined.outline.calls.iter().any(|call| call.name == name);
        for (line, name, _) in
            outlined.outline.functions.iter().filter(|it| it.2 == 0 && !tests.contains(&it.1))
        {
            let (first, rest) = name.split_once('_').unwrap_or_default();
            if strsim::osa_distance(&first.to_lowercase(), "test") <= 1 && !is_called(name) {
                let help = format!("did you mean `test_{rest}`?");
                report.add(outlined.at(*line).problem(format!("`{name}` never runs"), help));
            }
        }
        Some(TestFile { script, tests })
    };
    read("tests", folder, report).into_iter().filter_map(file).collect()
}

/// Whether a script may give or spawn this. Any string counts, not only the argument of a call,
/// because a script may pick the id from a list.
pub(crate) fn any_names(content: &Content, id: &str) -> bool {
    let literals = [format!("\"{id}\""), format!("`{id}`")];
    let mut scripts = content.scripting.scripts.iter();
    scripts.any(|script| literals.iter().any(|literal| script.source.contains(literal)))
}
