//! Each intent has its one function, and each such function its intent.

use crate::catalog::{Catalog, INTENTS};
use crate::problems::{Place, Report, nearest};
use truetick_sim::VecMap;
use truetick_sim::content::{Content, Handled};

/// `handlers` are the functions whose names start with `intent_`.
pub(super) fn check(
    content: &Content,
    mut handlers: VecMap<String, Place>,
    catalog: &Catalog,
    report: &Report,
) {
    let mut wanted = VecMap::new();
    for id in content.scripting.intents.keys() {
        let Some(place) = catalog.place(INTENTS, id) else { continue };
        if let Some((other, _)) = wanted.insert(Handled::Intent.function(id), (id, place)) {
            let cause = format!("the intents `{other}` and `{id}` would share one function");
            report.add(place.problem(cause, "rename one of the two"));
        }
    }
    // The missing half of a pair may be in a file that could not be read.
    if report.has_gaps() {
        return;
    }
    wanted.retain(|function, _| handlers.remove(function).is_none());
    for (name, place) in handlers {
        let id = name.trim_start_matches("intent_");
        let unhandled: Vec<_> = wanted.keys().map(|it| it.trim_start_matches("intent_")).collect();
        let help = match nearest(id, &unhandled).map(|it| Handled::Intent.function(it)) {
            // A misspelt function is one problem, not one at each end.
            Some(meant) => {
                wanted.remove(&meant);
                format!("did you mean `{meant}`?")
            }
            None => format!("add `[intents.{}]` to a file in content/", id.replace('_', "-")),
        };
        report.add(place.problem(format!("the function `{name}` belongs to no intent"), help));
    }
    for (function, (id, place)) in wanted {
        let help = format!("write `fn {function}(player, arguments)` in a file in scripts/");
        report.add(place.problem(format!("no script handles the intent `{id}`"), help));
    }
}
