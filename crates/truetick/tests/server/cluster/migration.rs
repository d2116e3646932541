//! From a data folder to PostgreSQL, and back.

use crate::harness::{Server, Signal};
use crate::storage::market::*;
use crate::storage::stored::*;
use truetick_client::Options;
use truetick_services::Postgres;

#[test]
fn a_world_moves_to_postgresql_whole_and_every_tool_works_there() {
    let mut server = Server::world(MARKET).start();
    let mut ada = server.join(Options::new());
    succeed(&mut ada, |it| buy(it, "ore", 3));
    let store = Postgres::new_database();
    assert_says(
        &fails(&server, &["migrate", "--store", &store], 1),
        "another truetick server is using",
    );
    server.stop(Signal::KILL);
    let player = &ada.welcome().player_id;
    let tools = [&["audit", "--json"][..], &["trace", player], &["replay", "--player", player]];
    let before = tools.map(|tool| succeeds(&server, tool));
    succeeds(&server, &["migrate", "--store", &store]);
    assert_says(&fails(&server, &["migrate", "--store", &store], 1), "already holds a world");
    std::fs::remove_dir_all(server.path("data")).unwrap();
    assert_eq!(tools.map(|tool| succeeds(&server, &[tool, &["--store", &store]].concat())), before);

    let server = server.flags(&["--store", &store]).start();
    assert_remembered(&server, &ada);
    let mut again = come_back(&server, &ada);
    assert_eq!(holdings(&again), holdings(&ada));
    assert_ne!(server.join(Options::new()).welcome().player_id, *player);
    succeed(&mut again, |it| sell(it, "ore", 1));
    succeeds(&server, &["backup", "--store", &store, "data"]);
    succeeds(&server, &["replay"]);
    assert_eq!(audit(&server)["totals"]["ore"]["held"], 20);
}
