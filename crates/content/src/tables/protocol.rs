//! What a world adds to the protocol for its scripts: `[intents.ID]`, `[events.ID]` and `[fields.ID]`.

use super::cooldowns::check_own_cooldown;
use crate::catalog::{ITEMS, RESOURCES, SKILLS, check_id};
use crate::fields::{Table, Value};
use crate::problems::quoted;
use std::ops::RangeInclusive;
use truetick_sim::content::{
    Argument, ArgumentKind, Content, CustomIntent, MAX_NUMBER, MAX_REACH, Visibility,
};
use truetick_sim::{Distance, Period, VecMap};

const MAX_ARGUMENTS: usize = 16;
const MAX_TEXT_CHARS: u32 = 500;
const DEFAULT_TEXT_CHARS: u32 = 80;
/// The whole numbers that a JavaScript client writes exactly.
const INTEGERS: RangeInclusive<i64> = 1 - (1 << 53)..=(1 << 53) - 1;

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Bool,
    Int,
    Text,
    OneOf,
    Entity,
    Item,
}

const TYPES: &[(&str, Type)] = &[
    ("bool", Type::Bool),
    ("int", Type::Int),
    ("text", Type::Text),
    ("one_of", Type::OneOf),
    ("entity", Type::Entity),
    ("item", Type::Item),
];
const KEYS_OF_ONE_TYPE: [(&str, Type, &str); 4] = [
    ("min", Type::Int, "int"),
    ("max", Type::Int, "int"),
    ("max_chars", Type::Text, "text"),
    ("values", Type::OneOf, "one_of"),
];

pub(super) fn intent(id: &str, table: &mut Table, content: &mut Content) {
    let intent = CustomIntent {
        arguments: table.get("arguments").map(|value| arguments(&value)).unwrap_or_default(),
        cooldown: table.period_or_zero("cooldown_seconds", Period::ZERO),
        range: table.get("range").and_then(|units| units.distance(Distance::units(1)..=MAX_REACH)),
        is_hidden: table.flag("hidden", false),
    };
    check_own_cooldown(id, table, &[SKILLS, RESOURCES]);
    if content.items.get(id).is_some_and(|item| item.consume.is_some()) {
        check_own_cooldown(id, table, &[ITEMS]);
    }
    content.scripting.intents.insert(id.into(), intent);
}

pub(super) fn event(id: &str, table: &mut Table, content: &mut Content) {
    let data = table.get("data").map(|value| arguments(&value)).unwrap_or_default();
    content.scripting.events.insert(id.into(), data);
}

fn arguments(value: &Value) -> VecMap<String, Argument> {
    let entries = value.entries();
    if entries.len() > MAX_ARGUMENTS {
        value.refuse(format!("has {} entries", entries.len()), format!("keep to {MAX_ARGUMENTS}"));
    }
    let named = |(name, value): (&str, Value)| {
        value.report.keep(check_id(name, &value.place()));
        let argument = if value.is_table() { value.table(argument) } else { bare_argument(&value) };
        Some((name.to_owned(), argument?))
    };
    entries.into_iter().filter_map(named).collect()
}

fn bare_argument(value: &Value) -> Option<Argument> {
    let kind = default_kind(value.choice(TYPES)?);
    if matches!(kind, ArgumentKind::OneOf(_)) {
        value.refuse("has no `values`", "write `{ type = \"one_of\", values = [\"a\", \"b\"] }`");
    }
    Some(Argument { kind, is_optional: false })
}

fn default_kind(stated: Type) -> ArgumentKind {
    match stated {
        Type::Bool => ArgumentKind::Bool,
        Type::Int => ArgumentKind::Int { min: -i64::from(MAX_NUMBER), max: MAX_NUMBER.into() },
        Type::Text => ArgumentKind::Text { max_chars: DEFAULT_TEXT_CHARS },
        Type::OneOf => ArgumentKind::OneOf(Vec::new()),
        Type::Entity => ArgumentKind::Entity,
        Type::Item => ArgumentKind::Item,
    }
}

fn argument(table: &mut Table) -> Option<Argument> {
    let is_optional = table.flag("optional", false);
    let stated = table.need("type").and_then(|word| word.choice(TYPES));
    for (key, owner, owner_name) in KEYS_OF_ONE_TYPE {
        if let Some(value) = table.get(key)
            && stated.is_some_and(|stated| stated != owner)
        {
            value.refuse(format!("is only for the type `{owner_name}`"), "remove it");
        }
    }
    let mut kind = default_kind(stated?);
    match &mut kind {
        ArgumentKind::Int { min, max } => {
            (*min, *max) = (table.whole("min", INTEGERS, *min), table.whole("max", INTEGERS, *max));
            if min > max {
                table.refuse("min", format!("is above the `max` of {max}"), "swap the two");
            }
        }
        ArgumentKind::Text { max_chars } => {
            *max_chars = table.whole("max_chars", 1..=MAX_TEXT_CHARS, *max_chars);
        }
        ArgumentKind::OneOf(values) => *values = choices(&table.need("values")?),
        ArgumentKind::Bool | ArgumentKind::Entity | ArgumentKind::Item => {}
    }
    Some(Argument { kind, is_optional })
}

fn choices(list: &Value) -> Vec<String> {
    let entries = list.list();
    if entries.is_empty() {
        list.refuse("lists nothing", "write for example `[\"worm\", \"fly\"]`");
    }
    let mut values = Vec::new();
    for entry in entries {
        match entry.name() {
            Some(value) if values.contains(&value) => {
                list.refuse(format!("lists {} twice", quoted(&value)), "keep only one");
            }
            value => values.extend(value),
        }
    }
    values
}

pub(super) fn field(id: &str, table: &mut Table, content: &mut Content) {
    let visibilities = [("public", Visibility::Public), ("private", Visibility::Private)];
    if let Some(visibility) = table.need("visibility").and_then(|word| word.choice(&visibilities)) {
        content.scripting.fields.insert(id.into(), visibility);
    }
    let stated = table.get("type").and_then(|word| word.choice(TYPES));
    let kind = if stated == Some(Type::OneOf) {
        table.need("values").map(|list| ArgumentKind::OneOf(choices(&list)))
    } else {
        table.get("values").inspect(|it| it.refuse("is only for the type `one_of`", "remove it"));
        stated.map(default_kind)
    };
    content.scripting.field_types.extend(kind.map(|kind| (id.into(), kind)));
}
