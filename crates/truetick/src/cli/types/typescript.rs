//! A world's names as TypeScript types.

use super::declared;
use serde_json::json;
use truetick_sim::VecMap;
use truetick_sim::content::{Argument, ArgumentKind, Content, Visibility};

fn union(words: impl IntoIterator<Item = impl ToString>) -> String {
    let quoted: Vec<_> =
        words.into_iter().map(|word| json!(word.to_string()).to_string()).collect();
    if quoted.is_empty() { "never".into() } else { quoted.join(" | ") }
}

fn type_of(kind: &ArgumentKind) -> String {
    match kind {
        ArgumentKind::Bool => "boolean".into(),
        ArgumentKind::Int { .. } => "number".into(),
        ArgumentKind::OneOf(words) => union(words),
        ArgumentKind::Text { .. } | ArgumentKind::Entity | ArgumentKind::Item => "string".into(),
    }
}

fn member(name: &str, is_optional: bool, of_type: &str) -> String {
    format!("{}{}: {of_type};", json!(name), if is_optional { "?" } else { "" })
}

fn record(members: &VecMap<String, Argument>) -> String {
    let members: Vec<_> =
        members.iter().map(|(name, it)| member(name, it.is_optional, &type_of(&it.kind))).collect();
    if members.is_empty() {
        "Record<string, never>".into()
    } else {
        format!("{{ {} }}", members.join(" "))
    }
}

fn section(name: &str, members: impl IntoIterator<Item = String>) -> String {
    let lines: String = members.into_iter().map(|member| format!("      {member}\n")).collect();
    format!("    {name}: {{\n{lines}    }};\n")
}

pub(super) fn write(content: &Content) -> String {
    let scripting = &content.scripting;
    let fields = |wanted| {
        declared::fields(content, wanted)
            .map(|(name, kind)| member(name, true, &kind.map_or("unknown".into(), type_of)))
    };
    let ids = declared::ids(content);
    let sections = [
        section(
            "intents",
            scripting.intents.iter().map(|(name, it)| member(name, false, &record(&it.arguments))),
        ),
        section(
            "events",
            scripting.events.iter().map(|(name, data)| member(name, false, &record(data))),
        ),
        section("publicFields", fields(Visibility::Public)),
        section("privateFields", fields(Visibility::Private)),
        section("ids", ids.iter().map(|(kind, ids)| member(kind, false, &union(ids)))),
    ];
    format!(
        "// Written by `truetick types`. With this file in a project, the SDK knows only these names.\n\
         import \"@truetick/sdk\";\n\n\
         declare module \"@truetick/sdk\" {{\n  interface WorldTypes {{\n{}  }}\n}}\n",
        sections.concat()
    )
}
