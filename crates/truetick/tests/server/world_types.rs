//! `truetick types`, for ids that are no identifiers. The SDKs' own tests compile what it writes.

use crate::harness::{FIELD, Server};
use crate::storage::stored::{assert_says, succeeds};

const AWKWARD: &str = r#"
[items.2h-axe]
[items.iron-bar]
[items.iron_bar]
[items.json]
[intents.reload]
arguments = { class = "bool" }
[events.event-name]
data = {}
"#;

#[test]
fn ids_that_are_reserved_or_alike_get_names_of_their_own() {
    let server = Server::world(&format!("{FIELD}{AWKWARD}"));
    server.write_world_file("scripts/main.rhai", "fn intent_reload(player, arguments) {}");
    let csharp = [
        r#"_2hAxe = "2h-axe""#,
        r#"IronBar = "iron-bar""#,
        r#"IronBar_ = "iron_bar""#,
        "Reload(bool @class)",
        "struct EventName_\n",
    ];
    let gdscript = [
        r#"_2H_AXE: String = "2h-axe""#,
        r#"IRON_BAR_: String = "iron_bar""#,
        r#"JSON_: String = "json""#,
        "func reload_(class_: bool)",
    ];
    for (language, lines) in [("csharp", &csharp[..]), ("gdscript", &gdscript)] {
        let types = succeeds(&server, &["types", "world", "--lang", language]);
        lines.iter().for_each(|line| assert_says(&types, line));
    }
}
