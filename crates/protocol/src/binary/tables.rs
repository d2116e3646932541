//! The codec's numbers and layouts as data, from which the other SDKs' tables are generated.

use super::events::layouts;
use crate::encoding::{PREFIXES, WORDS};
use crate::entity::TRAIT_FIELDS;
use crate::numbers::{GROUPS, field_form};
use serde_json::{Map, Value, json};

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
}

/// What `vectors/tables.json` holds.
pub fn tables() -> Value {
    let group = |numbers: &[(&str, u64)]| {
        Value::Object(numbers.iter().map(|&(name, it)| (name.into(), it.into())).collect())
    };
    let groups: Map<_, _> = GROUPS.iter().map(|&(name, it)| (name.into(), group(it))).collect();
    let fields = TRAIT_FIELDS.iter().map(|&(number, name, form, is_json)| {
        let form = match form {
            _ if is_json => "json",
            field_form::NUMBER => "number",
            _ => "text",
        };
        json!({ "number": number, "name": camel_case(name), "form": form })
    });
    let events = layouts().into_iter().map(|(record, event, values)| {
        let value = |(name, form)| json!({ "name": camel_case(name), "form": form });
        let values: Vec<_> = values.into_iter().map(value).collect();
        json!({ "record": record, "eventType": json!(event)["eventType"], "values": values })
    });
    json!({
        "groups": groups,
        "words": WORDS,
        "prefixes": PREFIXES,
        "entityFields": Vec::from_iter(fields),
        "events": Vec::from_iter(events),
    })
}
