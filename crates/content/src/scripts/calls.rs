//! Whether the functions, properties and modules that scripts use exist. A script that never gets
//! to such a line works, so only a missing module is more than a warning.

use super::outlined::Outlined;
use crate::problems::{Report, did_you_mean, quoted};
use truetick_sim::content::{Content, Handled};
use truetick_sim::{BuiltIns, NamedCall, VecSet, imported_path, is_in_library};

pub(super) fn check(scripts: &[Outlined], content: &Content, report: &Report) {
    if scripts.is_empty() {
        return;
    }
    let built_ins = BuiltIns::of_scripts();
    // A map may get its members in one script, and be read in another.
    let arguments = content.scripting.intents.values().flat_map(|it| it.arguments.keys());
    let members = scripts.iter().flat_map(|it| &it.outline.members).chain(arguments);
    let mut members: VecSet<_> = members.map(String::as_str).collect();
    members.extend(content.stats.keys().map(|id| id.as_str()));
    for script in scripts {
        check_imports(script, content, report);
        for call in &script.outline.calls {
            let complaint = match script.outline.imports.iter().find(|it| it.2 == call.module) {
                // It may call a closure that a map holds.
                _ if call.is_method
                    && members.contains(&*call.name)
                    && BuiltIns::usage(&call.name).is_none() =>
                {
                    None
                }
                None if call.module.is_empty() => complaint(call, script, &built_ins, scripts),
                None => None,
                Some((_, name, _)) => {
                    let module = scripts.iter().find(|it| it.path == imported_path(name));
                    module.and_then(|module| complaint(call, module, &BuiltIns::default(), &[]))
                }
            };
            if let Some((cause, help)) = complaint {
                report.warn(script.at(call.line).problem(cause, help));
            }
        }
        let is_known = |name: &str| members.contains(name) || built_ins.properties.contains(name);
        for (line, name) in script.outline.properties.iter().filter(|it| !is_known(&it.1)) {
            let built_in = built_ins.properties.iter().map(String::as_str);
            let known: Vec<_> = built_in.chain(members.iter().copied()).collect();
            // The data of a call has whatever members the backend gives it.
            let takes_calls =
                script.outline.functions.iter().any(|it| it.1.starts_with(Handled::Call.prefix()));
            let otherwise =
                (!takes_calls).then(|| format!("a variable is read with `get(owner, \"{name}\")`"));
            let Some(help) = did_you_mean(name, &known).or(otherwise) else { continue };
            report
                .warn(script.at(*line).problem(format!("nothing has the property `{name}`"), help));
        }
    }
}

fn check_imports(script: &Outlined, content: &Content, report: &Report) {
    let library =
        content.scripting.scripts.iter().map(|it| &*it.path).filter(|it| is_in_library(it));
    let names: Vec<_> = library
        .clone()
        .map(|it| it.trim_start_matches("scripts/").trim_end_matches(".rhai"))
        .collect();
    for (line, name, _) in &script.outline.imports {
        if library.clone().all(|path| path != imported_path(name)) {
            let help = did_you_mean(name, &names)
                .unwrap_or("`import \"lib/NAME\"` reads scripts/lib/NAME.rhai".into());
            report.add(
                script.at(*line).problem(format!("there is no {} to import", quoted(name)), help),
            );
        }
    }
}

/// A cause and a help. `home` is the script in which the call looks for the function.
fn complaint(
    call: &NamedCall,
    home: &Outlined,
    built_ins: &BuiltIns,
    others: &[Outlined],
) -> Option<(String, String)> {
    let NamedCall { name, arguments, is_method, .. } = call;
    let (own, built_in) = (VecSet::from_iter(home.forms_of(name)), built_ins.functions.get(name));
    // Before a dot stands the first argument of a built-in function, but the `this` of a script's.
    let fits_built_in = |counts: &VecSet<_>| {
        counts.is_empty() || counts.contains(&(arguments + usize::from(*is_method)))
    };
    if own.contains(arguments) || built_in.is_some_and(fits_built_in) {
        return None;
    }
    if *is_method && own.contains(&(arguments + 1)) {
        return Some((
            format!("`{name}` is a function of this script, and no method"),
            format!("write `{name}(a, …)`, not `a.{name}(…)`"),
        ));
    }
    let counts: Vec<_> =
        own.iter().chain(built_in.into_iter().flatten()).map(usize::to_string).collect();
    if !counts.is_empty() {
        let help = BuiltIns::usage(name)
            .filter(|_| own.is_empty())
            .unwrap_or(format!("it takes {}", counts.join(" or ")));
        let count = arguments + usize::from(*is_method);
        return Some((
            format!("`{name}` cannot take {count} argument{}", if count == 1 { "" } else { "s" }),
            help,
        ));
    }
    let known = home.outline.functions.iter().map(|it| &it.1).chain(built_ins.functions.keys());
    let help = match others.iter().find(|other| other.forms_of(name).next().is_some()) {
        Some(other) => format!(
            "{} has one, but scripts share only what they `import` from scripts/lib/",
            other.path
        ),
        None => did_you_mean(name, &known.map(String::as_str).collect::<Vec<_>>())
            .unwrap_or("see docs/scripting.md".into()),
    };
    Some((format!("there is no function `{name}`"), help))
}
