//! A world's names as a GDScript class.

use super::declared::{self, FIELD_GROUPS};
use super::names::{Case, Names, indented};
use serde_json::json;
use truetick_sim::VecMap;
use truetick_sim::content::{Argument, ArgumentKind, Content};

/// Keywords; the members of every object and script; and the engine's names that are all capitals.
const RESERVED: &str = include_str!("gdscript_reserved.txt");

fn class(name: &str, members: impl IntoIterator<Item = String>, gap: &str) -> String {
    let body = Vec::from_iter(members).join(gap);
    format!("class {name}:\n{}", indented(if body.is_empty() { "pass" } else { &body }, "\t"))
}

/// `member` is given each id's identifier.
fn members<'a, T>(
    all: impl IntoIterator<Item = (&'a str, T)>,
    case: Case,
    member: impl Fn(&str, &str, T) -> String,
) -> Vec<String> {
    let mut names = Names::without(RESERVED);
    all.into_iter().map(|(id, it)| member(&names.add(id, case), id, it)).collect()
}

/// The type, and what stands for one that is absent.
fn type_of(kind: Option<&ArgumentKind>) -> (&'static str, &'static str) {
    match kind {
        None => ("Variant", "null"),
        Some(ArgumentKind::Bool) => ("bool", "false"),
        Some(ArgumentKind::Int { .. }) => ("int", "0"),
        Some(_) => ("String", "\"\""),
    }
}

fn intent(name: &str, id: &str, arguments: &VecMap<String, Argument>) -> String {
    let mut ordered = Vec::from_iter(arguments);
    ordered.sort_by_key(|(_, it)| it.is_optional);
    let (mut names, mut parameters, mut pairs) = (Names::without(RESERVED), Vec::new(), Vec::new());
    for (id, Argument { kind, is_optional }) in ordered {
        let parameter = names.add(id, Case::Snake);
        // The server takes null for absent.
        let of_type = if *is_optional { "Variant = null" } else { type_of(Some(kind)).0 };
        parameters.push(format!("{parameter}: {of_type}"));
        pairs.push(format!("{}: {parameter}", json!(id)));
    }
    let (parameters, pairs, id) = (parameters.join(", "), pairs.join(", "), json!(id));
    format!(
        "static func {name}({parameters}) -> Dictionary:\n\
         \treturn {{\"name\": {id}, \"arguments\": {{{pairs}}}}}\n"
    )
}

fn event(name: &str, id: &str, data: &VecMap<String, Argument>) -> String {
    let (mut names, mut variables, mut lines) =
        (Names::without(RESERVED), String::new(), String::new());
    for (id, Argument { kind, is_optional }) in data {
        let (of_type, absent) = type_of(Some(kind).filter(|_| !is_optional));
        let variable = names.add(id, Case::Snake);
        variables += &format!("var {variable}: {of_type}\n");
        lines += &format!("\tself.{variable} = event_data.get({}, {absent})\n", json!(id));
    }
    let (parameter, lines) =
        if lines.is_empty() { ("_event_data", "\tpass\n") } else { ("event_data", &*lines) };
    let body = format!(
        "const NAME: String = {}\n{variables}\nfunc _init({parameter}: Dictionary) -> void:\n{lines}",
        json!(id)
    );
    // The beginning keeps it from hiding one of the engine's classes.
    class(&format!("On{name}"), [body], "")
}

fn field(name: &str, id: &str, kind: Option<&ArgumentKind>) -> String {
    let (of_type, absent) = type_of(kind);
    format!(
        "static func {name}(fields: Dictionary, absent: {of_type} = {absent}) -> {of_type}:\n\
         \treturn fields.get({}, absent)\n",
        json!(id)
    )
}

pub(super) fn write(content: &Content) -> String {
    let ids = declared::ids(content).map(|(kind, ids)| {
        let constant = |name: &str, id: &str, ()| format!("const {name}: String = {}\n", json!(id));
        let constants = members(ids.iter().map(|id| (&**id, ())), Case::Constant, constant);
        class(&Names::without("").add(&format!("{kind}s"), Case::Pascal), constants, "")
    });
    let intents = content.scripting.intents.iter().map(|(id, it)| (&**id, &it.arguments));
    let events = content.scripting.events.iter().map(|(id, data)| (&**id, data));
    let messages = [
        class("Intents", members(intents, Case::Snake, intent), "\n"),
        class("Events", members(events, Case::Pascal, event), "\n"),
    ];
    let fields = FIELD_GROUPS.map(|(name, shown)| {
        class(name, members(declared::fields(content, shown), Case::Snake, field), "\n")
    });
    let classes: Vec<_> = ids.into_iter().chain(messages).chain(fields).collect();
    format!("# Written by `truetick types`.\nclass_name WorldTypes\n\n\n{}", classes.join("\n\n"))
}
