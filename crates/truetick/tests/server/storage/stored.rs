//! A data folder from outside: the commands that read it, its files, and a past made up for it.

use crate::harness::{Server, run};
use rusqlite::Connection;
use rusqlite::types::FromSql;
use serde_json::Value;
use std::fs;
use std::path::PathBuf;
use truetick_sim::Secret;
use truetick_store::{
    DATABASE_FILE, Database, FIRST_EPOCH, Location, Sharing, Store, encode_checkpoint, encode_tick,
    start,
};

pub(crate) const LOG_FILE: &str = "world.sqlite-wal";

/// Returns standard output.
#[track_caller]
pub(crate) fn succeeds(server: &Server, arguments: &[&str]) -> String {
    let ran = run(&mut server.command(arguments));
    assert!(ran.succeeded, "{arguments:?}: {ran:?}");
    ran.stdout
}

/// Returns standard error.
#[track_caller]
pub(crate) fn fails(server: &Server, arguments: &[&str], exit_code: i32) -> String {
    let output = server.command(arguments).output().unwrap();
    assert_eq!(output.status.code(), Some(exit_code), "{arguments:?}: {output:?}");
    String::from_utf8(output.stderr).unwrap()
}

/// Returns standard error. A server that starts after all is ended, and fails the test.
#[track_caller]
pub(crate) fn refuses_to_serve(server: &Server) -> String {
    use std::io::Read;
    use std::process::Stdio;
    let mut command = server.serve_command();
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let has_started = child.stdout.as_mut().unwrap().read(&mut [0]).unwrap() > 0;
    if has_started {
        child.kill().unwrap();
    }
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[track_caller]
pub(crate) fn audit(server: &Server) -> Value {
    serde_json::from_str(&succeeds(server, &["audit", "--json"])).unwrap()
}

#[track_caller]
pub(crate) fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "{words:?} is not in:\n{text}");
}

pub(crate) fn file(server: &Server, name: &str) -> PathBuf {
    server.path("data").join(name)
}

pub(crate) fn location(server: &Server) -> Location {
    Location::Folder(server.path("data"))
}

pub(crate) fn database(server: &Server) -> Connection {
    Connection::open(file(server, DATABASE_FILE)).unwrap()
}

pub(crate) fn query<T: FromSql>(server: &Server, sql: &str) -> T {
    database(server).query_row(sql, [], |row| row.get(0)).unwrap()
}

pub(crate) fn tamper(server: &Server, sql: &str) {
    database(server).execute_batch(sql).unwrap();
}

/// As if an earlier version had written everything so far.
pub(crate) fn age_rules(server: &Server) {
    tamper(
        server,
        "UPDATE ticks SET rules = 0; UPDATE checkpoints SET rules = 0; UPDATE contents SET rules = 0",
    );
}

/// Leaves the data folder as a crash would after so many ticks without players. Each is a commit
/// of its own, and all are still in the write-ahead log.
pub(crate) fn make_past(server: &Server, ticks: u64, checkpoint_ticks: u64) {
    let content = truetick_content::load_dir(&server.path("world")).unwrap().content;
    let (scratch, secret) = (tempfile::tempdir().unwrap(), Secret::from_seed(1));
    let mut store =
        Database::open(&Location::Folder(scratch.path().into()), secret, Sharing::Alone).unwrap();
    let (mut world, _) = start(&mut store, &content, 0).unwrap();
    store.tidy().unwrap();
    for tick in 1..=ticks {
        let head = world.head().clone();
        store.commit(&[encode_tick(&head, FIRST_EPOCH, &[], &world.step(&[]))]).unwrap();
        if tick % checkpoint_ticks == 0 {
            let checkpoint = encode_checkpoint(&world.save(), FIRST_EPOCH, &content, 0).unwrap();
            store.save_checkpoint(&checkpoint).unwrap();
        }
    }
    fs::create_dir_all(server.path("data")).unwrap();
    for name in [DATABASE_FILE, LOG_FILE] {
        fs::copy(scratch.path().join(name), file(server, name)).unwrap();
    }
}
