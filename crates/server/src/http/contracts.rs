//! Writes `/openapi.json` from the table of routes, and `/asyncapi.json` from the protocol's types.

use super::failure::ErrorAnswer;
use super::login::ConnectQuery;
use super::routes::{Access, Answer, Route};
use super::shape::Shape;
use super::table::table;
use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Map, Value, json};
use std::path::Path;
use truetick_protocol::life::{DELTA_STATE, DeltaState, FULL_STATE, FullState, READY};
use truetick_protocol::{ClientMessage, ServerMessage};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const JSON: &str = "application/json";

#[test]
fn the_contracts_are_those_of_the_code() {
    let made = [("openapi.json", describe_http(&table())), ("asyncapi.json", describe_sockets())];
    for (name, contract) in made {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("contracts").join(name);
        let text = format!("{contract:#}\n");
        if std::env::var_os("REGENERATE").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        let kept = std::fs::read_to_string(path).unwrap();
        assert!(kept == text, "{name} is stale: run this test with REGENERATE=1");
    }
}

/// A type that is both read and written has two schemas, so those of requests get no names.
fn inline(settings: SchemaSettings, shape: Shape) -> Value {
    shape(&mut settings.with(|it| it.inline_subschemas = true).into_generator()).to_value()
}

fn with_components(settings: SchemaSettings) -> SchemaSettings {
    settings.with(|it| it.definitions_path = "/components/schemas".into())
}

fn describe_http(routes: &[Route]) -> Value {
    let mut answers =
        with_components(SchemaSettings::draft2020_12()).for_serialize().into_generator();
    let error = json!({
        "description": "An error, with a status of 400 or more",
        "content": { JSON: { "schema": answers.subschema_for::<ErrorAnswer>() } },
    });
    let mut paths = json!({});
    for route in routes {
        paths[route.path.replace("{*", "{")][route.method.to_lowercase()] =
            operation(route, &mut answers);
    }
    let bearer = |what| json!({ "type": "http", "scheme": "bearer", "description": what });
    json!({
        "openapi": "3.1.0",
        "info": { "title": "Truetick", "version": VERSION },
        "paths": paths,
        "components": {
            "schemas": answers.take_definitions(true),
            "responses": { "Error": error },
            "securitySchemes": {
                "player": bearer("A guest's or an account's token. `/ws` also takes a JWT"),
                "admin": bearer("TRUETICK_ADMIN_TOKEN"),
            },
        },
    })
}

fn operation(route: &Route, answers: &mut SchemaGenerator) -> Value {
    let (status, content) = match route.answer {
        Answer::Nothing => ("204", json!({})),
        Answer::Json(shape) => ("200", json!({ JSON: { "schema": shape(answers) } })),
        Answer::Other(media_type) => ("200", json!({ media_type: {} })),
        Answer::WebSocket => ("101", json!({})),
    };
    let mut operation = json!({
        "operationId": operation_id(route),
        "summary": route.summary,
        "parameters": parameters(route),
        "security": match route.access {
            Access::Anyone => json!([]),
            Access::AnyoneOrPlayer => json!([{}, { "player": [] }]),
            Access::Player => json!([{ "player": [] }]),
            Access::Admin => json!([{ "admin": [] }]),
        },
        "responses": {
            status: { "description": "Success", "content": content },
            "default": { "$ref": "#/components/responses/Error" },
        },
    });
    if let Some(shape) = route.body {
        let schema = inline(SchemaSettings::draft2020_12(), shape);
        operation["requestBody"] =
            json!({ "required": true, "content": { JSON: { "schema": schema } } });
    }
    operation
}

/// Generated clients name their functions by it: `GET /api/maps/{zone}` is `getMapsByZone`.
fn operation_id(route: &Route) -> String {
    let path = if route.path == "/" { "index" } else { route.path };
    let path = path.strip_prefix("/api/").unwrap_or(path).replace('{', "by/");
    let words = path.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    let capitalised = words.map(|word| word[..1].to_uppercase() + &word[1..]);
    std::iter::once(route.method.to_lowercase()).chain(capitalised).collect()
}

fn parameters(route: &Route) -> Vec<Value> {
    let in_path = route.path.split('/').filter(|part| part.starts_with('{')).map(|part| {
        let name = part.trim_matches(['{', '*', '}']);
        json!({ "name": name, "in": "path", "required": true, "schema": { "type": "string" } })
    });
    let query = route.query.map(|shape| inline(SchemaSettings::draft2020_12(), shape));
    let query = query.unwrap_or_default();
    let in_query = query["properties"].as_object().into_iter().flatten().map(|(name, schema)| {
        let is_required = query["required"].as_array().is_some_and(|it| it.contains(&json!(name)));
        json!({ "name": name, "in": "query", "required": is_required, "schema": schema })
    });
    let is_action = route.access == Access::Admin && route.body.is_some();
    let key = is_action.then(|| {
        json!({
            "name": "Idempotency-Key", "in": "header", "required": false,
            "description": "Requests with the same key take effect once",
            "schema": { "type": "string", "minLength": 1, "maxLength": 255 },
        })
    });
    in_path.chain(in_query).chain(key).collect()
}

fn describe_sockets() -> Value {
    let mut game = with_components(SchemaSettings::draft07()).into_generator();
    let text =
        |summary, payload| json!({ "summary": summary, "contentType": JSON, "payload": payload });
    let game_channel = json!({
        "address": "/ws",
        "servers": [{ "$ref": "#/servers/game" }],
        "description": "With `codec=binary`, the same messages come in the layout of docs/binary.md.",
        "bindings": { "ws": {
            "method": "GET",
            "query": inline(SchemaSettings::draft07(), SchemaGenerator::subschema_for::<ConnectQuery>),
        } },
        "messages": {
            "client": text("What a client sends", game.subschema_for::<ClientMessage>()),
            "server": text("What the server sends", game.subschema_for::<ServerMessage>()),
        },
    });
    let life_channel = json!({
        "address": "/zones/{zone}",
        "servers": [{ "$ref": "#/servers/life" }, { "$ref": "#/servers/lifeOnGamePort" }],
        "description": "`/` is the start zone. With --life-token, give that as a player gives a token.",
        "parameters": { "zone": { "description": "A zone's id" } },
        "messages": {
            "ready": {
                "summary": "Starts the deltas",
                "contentType": "text/plain",
                "payload": { "type": "string", "const": READY },
            },
            "fullState": life_frame(FULL_STATE, SchemaGenerator::subschema_for::<FullState>),
            "deltaState": life_frame(DELTA_STATE, SchemaGenerator::subschema_for::<DeltaState>),
        },
    });
    let server = |host| {
        json!({
            "host": "{host}", "protocol": "ws", "variables": { "host": { "default": host } },
        })
    };
    let mut life_on_game_port = server("127.0.0.1:3000");
    life_on_game_port["pathname"] = "/life".into();
    json!({
        "asyncapi": "3.0.0",
        "info": { "title": "Truetick", "version": VERSION },
        "servers": {
            "game": server("127.0.0.1:3000"),
            "life": server("127.0.0.1:5050"),
            "lifeOnGamePort": life_on_game_port,
        },
        "channels": { "game": game_channel, "life": life_channel },
        "operations": {
            "hearPlayer": traffic("receive", "game", &["client"]),
            "tellPlayer": traffic("send", "game", &["server"]),
            "hearSpectator": traffic("receive", "life", &["ready"]),
            "tellSpectator": traffic("send", "life", &["fullState", "deltaState"]),
        },
        "components": { "schemas": game.take_definitions(true) },
    })
}

/// `action` is the server's.
fn traffic(action: &str, channel: &str, messages: &[&str]) -> Value {
    let channel = format!("#/channels/{channel}");
    let refer = |name| json!({ "$ref": format!("{channel}/messages/{name}") });
    let messages: Value = messages.iter().map(refer).collect();
    json!({ "action": action, "channel": { "$ref": channel }, "messages": messages })
}

fn life_frame(first_byte: u8, shape: Shape) -> Value {
    let settings = SchemaSettings::draft07().for_serialize().with(|it| it.inline_subschemas = true);
    let mut payload = shape(&mut settings.into_generator());
    let mut as_arrays = RecursiveTransform(|schema: &mut schemars::Schema| {
        schema.as_object_mut().into_iter().for_each(fields_to_items);
    });
    schemars::transform::Transform::transform(&mut as_arrays, &mut payload);
    json!({
        "summary": format!("The byte {first_byte}, and then gzip of the payload in MessagePack"),
        "contentType": "application/octet-stream",
        "x-first-byte": first_byte,
        "payload": payload,
    })
}

/// In MessagePack a struct is the array of its fields, which `required` lists in their order.
fn fields_to_items(schema: &mut Map<String, Value>) {
    let Some((Value::Array(names), mut fields)) =
        schema.remove("required").zip(schema.remove("properties"))
    else {
        return;
    };
    let items = names.iter().filter_map(Value::as_str).map(|name| {
        fields[name]["title"] = name.into();
        fields[name].take()
    });
    schema.insert("items".into(), items.collect());
    let kind = if schema["type"].is_array() { json!(["array", "null"]) } else { json!("array") };
    schema.extend([("type".into(), kind), ("minItems".into(), names.len().into())]);
}
