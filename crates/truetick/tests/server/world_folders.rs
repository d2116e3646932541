//! `truetick new` and `truetick check`.

use crate::bare_client::BareClient;
use crate::harness::{FIELD, Server, run};
use serde_json::Value;

#[test]
fn a_new_folder_checks_serves_and_is_never_overwritten() {
    let server = Server::starter();
    let command = |arguments: &[&str]| run(&mut server.command(arguments));
    assert!(command(&["new", "world"]).succeeded);
    let checked = command(&["check", "world"]);
    assert!(
        checked.stdout.starts_with("world is sound") && checked.stderr.is_empty(),
        "{checked:?}"
    );
    let map = command(&["check", "--json", "world/maps/vale.tmj"]);
    assert_eq!(serde_json::from_str::<Value>(&map.stdout).unwrap()["width"], 256);

    let settings = std::fs::read_to_string(server.path("world/world.toml")).unwrap();
    server.write_world_file("world.toml", settings.replace("max_health = 100", "max_health = 123"));
    let again = command(&["new", "world"]);
    assert!(!again.succeeded && again.stderr.contains("not an empty folder"), "{again:?}");
    assert_eq!(BareClient::join(&server.start(), "").me()["maxHealth"], 123);
}

#[test]
fn a_world_with_a_problem_neither_checks_nor_serves() {
    let server = Server::world(FIELD);
    server.write_world_file("content/rats.toml", "[loot.rat]\n[creatures.rat]\nloot = 'rats'");
    for mut command in [server.command(&["check", "world"]), server.serve_command()] {
        let ran = run(&mut command);
        assert!(!ran.succeeded && ran.stderr.contains("rats.toml:3"), "{ran:?}");
        assert!(ran.stderr.contains("did you mean `rat`?"), "{ran:?}");
    }
    assert!(!server.path("data").exists());
    assert!(!run(&mut server.command(&["check", "nowhere"])).succeeded);
}

fn map(orientation: &str) -> String {
    format!(
        "<map orientation='{orientation}' width='3' height='1' tilewidth='16' tileheight='16'>\
         <layer name='Collision' width='3' height='1'><data encoding='csv'>1,1,0</data></layer>\
         </map>"
    )
}

#[test]
fn a_folder_made_on_a_map_serves_at_once_without_the_original() {
    let server = Server::starter();
    std::fs::write(server.path("isle.tmx"), map("orthogonal")).unwrap();
    let made = run(&mut server.command(&["new", "world", "--map", "isle.tmx"]));
    assert!(made.succeeded, "{made:?}");
    std::fs::remove_file(server.path("isle.tmx")).unwrap();
    assert!(server.path("world/schemas/world.schema.json").is_file());
    assert_eq!(BareClient::join(&server.start(), "").me()["position"]["x"], 2.5);
}

#[test]
fn a_map_that_is_refused_leaves_no_folder() {
    let server = Server::starter();
    std::fs::write(server.path("isle.tmx"), map("isometric")).unwrap();
    let made = run(&mut server.command(&["new", "world", "--map", "isle.tmx"]));
    assert!(!made.succeeded && made.stderr.contains("`isometric`"), "{made:?}");
    assert!(!server.path("world").exists());
}
