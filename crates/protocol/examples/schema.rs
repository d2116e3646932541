//! Prints the JSON Schema of the game protocol, from which the TypeScript types are generated.

use truetick_protocol::{ClientMessage, ServerMessage};

#[derive(schemars::JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct Protocol {
    client: ClientMessage,
    server: ServerMessage,
}

fn main() {
    println!("{:#}", schemars::schema_for!(Protocol).as_value());
}
