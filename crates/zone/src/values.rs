//! Scripts' values as JSON, and back.

use serde_json::Value as Json;
use std::collections::BTreeMap;
use truetick_sim::content::{Content, Visibility};
use truetick_sim::{Notes, Value, VecMap};

/// The codec lets nothing else through as an argument.
pub(crate) fn for_sim(json: &Json) -> Value {
    match json {
        Json::Bool(flag) => Value::Bool(*flag),
        Json::String(text) => Value::Text(text.clone()),
        _ => json.as_i64().map_or(Value::Nothing, Value::Int),
    }
}

/// Fails for a number that scripts cannot count with.
pub fn from_json(json: Json) -> Result<Value, String> {
    Ok(match json {
        Json::Null => Value::Nothing,
        Json::Bool(flag) => Value::Bool(flag),
        Json::Number(number) => {
            let fraction = || {
                Value::fraction(
                    &number.as_f64().filter(|it| it.abs() < i64::MAX as f64)?.to_string(),
                )
            };
            let value = number.as_i64().map(Value::Int).or_else(fraction);
            value.ok_or_else(|| format!("scripts have no number as large as {number}"))?
        }
        Json::String(text) => Value::Text(text),
        Json::Array(items) => {
            Value::List(items.into_iter().map(from_json).collect::<Result<_, _>>()?)
        }
        Json::Object(members) => {
            let members = members.into_iter().map(|(key, it)| Ok((key, from_json(it)?)));
            Value::Map(members.collect::<Result<_, String>>()?)
        }
    })
}

pub fn json(value: &Value) -> Json {
    match value {
        Value::Nothing => Json::Null,
        Value::Bool(flag) => (*flag).into(),
        Value::Int(number) => (*number).into(),
        Value::Fraction(number) => number.decimal().to_string().parse().unwrap_or_default(),
        Value::Text(text) => text.as_str().into(),
        Value::Stack(stack) => stack.id.to_string().into(),
        Value::Container(holder) => holder.entity.to_string().into(),
        Value::Entity(id) => id.to_string().into(),
        Value::List(items) => items.iter().map(json).collect(),
        Value::Map(members) => object(members).into(),
    }
}

pub fn object(members: &VecMap<String, Value>) -> serde_json::Map<String, Json> {
    members.iter().map(|(key, item)| (key.clone(), json(item))).collect()
}

/// A variable that is not declared as a field never leaves the server.
pub(crate) fn fields(
    content: &Content,
    notes: &Notes,
    shown: Visibility,
) -> BTreeMap<String, Json> {
    let declared = notes
        .variables
        .iter()
        .filter(|(name, _)| content.scripting.fields.get(*name) == Some(&shown));
    declared.map(|(name, value)| (name.clone(), json(value))).collect()
}
