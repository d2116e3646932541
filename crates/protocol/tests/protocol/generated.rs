//! The files from which the other SDKs' types and tables are generated.

use serde_json::Value;
use std::path::Path;
use truetick_protocol::{ClientMessage, ServerMessage, server};

#[derive(schemars::JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct Protocol {
    client: ClientMessage,
    server: ServerMessage,
}

fn assert_is_fresh(name: &str, value: &Value) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("vectors").join(name);
    if std::env::var_os("REGENERATE").is_some() {
        std::fs::write(&path, format!("{value:#}\n")).unwrap();
    }
    let kept: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert!(kept == *value, "{name} is stale: run this test with REGENERATE=1");
}

#[test]
fn the_schema_is_that_of_the_types() {
    assert_is_fresh("schema.json", schemars::schema_for!(Protocol).as_value());
}

#[test]
fn the_tables_are_those_of_the_codec() {
    assert_is_fresh("tables.json", &server::tables());
}
