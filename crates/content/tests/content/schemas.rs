//! The schemas that editors get must say what the reader does.

use crate::harness::{FIELD, load};
use serde_json::Value;
use std::collections::BTreeSet;
use truetick_content::NewWorld;

fn schema(world: &NewWorld, name: &str) -> Value {
    serde_json::from_slice(&world.files[&format!("schemas/{name}.schema.json")]).unwrap()
}

/// For each table with fixed keys: TOML in which `@` stands for its body, and its schema.
fn tables<'a>(schema: &'a Value, around: &str, found: &mut Vec<(String, &'a Value)>) {
    let mut descend = |inner, body: &str| tables(inner, &around.replace('@', body), found);
    for (key, inner) in schema["properties"].as_object().into_iter().flatten() {
        descend(inner, &format!("{{ {key} = @ }}"));
    }
    schema["anyOf"].as_array().into_iter().flatten().for_each(|inner| descend(inner, "@"));
    for (key, body) in [("items", "[@]"), ("additionalProperties", "{ some-id = @ }")] {
        schema.get(key).into_iter().for_each(|inner| descend(inner, body));
    }
    if schema["properties"].is_object() {
        found.push((around.into(), schema));
    }
}

/// Shown a key that is like none of its own, the reader lists all that it asks for.
fn keys_of_the_reader(file: &str, around: &str) -> BTreeSet<String> {
    let inline = around.replace('@', "{ zzzzzzzzz = 1 }");
    let files = [("world.toml", FIELD), (file, &inline[1..inline.len() - 1])];
    let problems = load(&files).unwrap_err().to_string();
    let mut lines = problems.lines().skip_while(|line| !line.contains("unknown key `zzzzzzzzz`"));
    let help = lines.nth(1).unwrap_or_else(|| panic!("{around} is no table:\n{problems}"));
    help.split('`').skip(1).step_by(2).map(String::from).collect()
}

#[test]
fn every_table_has_the_keys_that_the_reader_asks_for() {
    let world = NewWorld::starter();
    for (name, file, least) in [("world", "world.toml", 40), ("content", "content/a.toml", 20)] {
        let (schema, mut found) = (schema(&world, name), Vec::new());
        tables(&schema, "@", &mut found);
        assert!(found.len() >= least, "{name} has {} tables", found.len());
        for (around, table) in found {
            let keys = table["properties"].as_object().unwrap().keys().cloned().collect();
            assert_eq!(keys_of_the_reader(file, &around), keys, "{around}");
        }
    }
}

/// Checks the structure, choices and ranges of a value. It leaves out patterns and lengths.
fn validate(value: &Value, schema: &Value) -> Result<(), String> {
    let list = |key: &str| schema[key].as_array();
    let has_type = match schema["type"].as_str() {
        Some("object") => value.is_object(),
        Some("array") => value.is_array(),
        Some("string") => value.is_string(),
        Some("boolean") => value.is_boolean(),
        Some("integer") => value.is_i64(),
        Some(_) => value.is_number(),
        None => schema.is_object(),
    };
    let is_valid = has_type
        && list("enum").is_none_or(|choices| choices.contains(value))
        && list("anyOf").is_none_or(|forms| forms.iter().any(|it| validate(value, it).is_ok()))
        && list("required").into_iter().flatten().all(|it| !value[it.as_str().unwrap()].is_null())
        && schema["minimum"].as_f64().is_none_or(|least| value.as_f64() >= Some(least))
        && schema["maximum"].as_f64().is_none_or(|most| value.as_f64() <= Some(most));
    if !is_valid {
        return Err(format!("{value} is refused"));
    }
    for (key, inner) in value.as_object().filter(|_| list("anyOf").is_none()).into_iter().flatten()
    {
        let schema = schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]);
        validate(inner, schema).map_err(|error| format!("{key}: {error}"))?;
    }
    let entries = value.as_array().filter(|_| list("anyOf").is_none());
    entries.into_iter().flatten().try_for_each(|entry| validate(entry, &schema["items"]))
}

#[test]
fn each_file_of_the_starter_names_a_schema_that_it_meets() {
    let world = NewWorld::starter();
    let files: Vec<_> = world.files.iter().filter(|(path, _)| path.ends_with(".toml")).collect();
    assert!(files.len() >= 8);
    for (path, bytes) in files {
        let text = str::from_utf8(bytes).unwrap();
        let (up, name) = if path == "world.toml" { (".", "world") } else { ("..", "content") };
        assert!(text.starts_with(&format!("#:schema {up}/schemas/{name}.schema.json\n")), "{path}");
        assert_eq!(validate(&toml::from_str(text).unwrap(), &schema(&world, name)), Ok(()));
    }
}

#[test]
fn the_schema_takes_scripting_tables_and_refuses_mistakes() {
    let schema = schema(&NewWorld::starter(), "content");
    let check = |text: &str| validate(&toml::from_str(text).unwrap(), &schema);
    assert_eq!(check(crate::scripting::TABLES), Ok(()));
    assert_eq!(check("[items.a]\nvalu = 1"), Err("items: a: valu: 1 is refused".into()));
    assert_eq!(check("[items.a]\nvalue = -1"), Err("items: a: value: -1 is refused".into()));
    assert_eq!(check("seed = 1"), Err("seed: 1 is refused".into()));
}
