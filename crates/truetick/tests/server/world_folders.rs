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
