//! `truetick new` and `truetick check`, and how a folder's maps and images are served and patched.

use crate::bare_client::BareClient;
use crate::harness::{FIELD, Server, Signal, run};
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

#[test]
fn strict_fails_on_a_warning_of_a_folder_or_a_map() {
    let server = Server::world(FIELD);
    let check = |arguments: &[&str]| {
        let output = server.command(&["check"]).args(arguments).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
    };
    assert_eq!(check(&["--strict", "world"]), (0, String::new()));
    server.write_world_file("Content/toad.toml", "broken");
    let moved = map("orthogonal").replace("<layer", "<layer offsetx='16'");
    std::fs::write(server.path("isle.tmx"), moved).unwrap();
    for (path, warning) in [("world", "Content/toad.toml"), ("isle.tmx", "collision_offsets")] {
        for (arguments, expected) in [(&[path][..], 0), (&["--strict", path], 1)] {
            let (code, stderr) = check(arguments);
            assert!(code == expected && stderr.contains(warning), "{code}: {stderr}");
        }
    }
}

const ADMIN: [&str; 2] = ["--admin-token", "sesame"];

fn reload(server: &Server) -> Value {
    server.request("POST", "/api/admin/reload", &["Authorization: Bearer sesame"]).json()
}

#[test]
fn maps_assets_and_content_are_sent_again_only_once_they_have_changed() {
    let server = Server::world(FIELD).flags(&ADMIN);
    server.write_world_file("art/mes héros/草 #1.png", "old");
    let server = server.start();
    let (asset, map) = ("/assets/art/mes%20h%C3%A9ros/%E8%8D%89%20%231.png", "/api/maps/field");
    let requests =
        [(asset, "identity"), (map, "identity"), (map, "gzip"), ("/api/content", "identity")];
    let ask = |index: usize, known: &str| {
        let (path, encoding) = requests[index];
        let headers = [format!("Accept-Encoding: {encoding}"), format!("If-None-Match: {known}")];
        server.request("GET", path, &[&headers[0], &headers[1]])
    };
    let tags = [0, 1, 2, 3].map(|index| ask(index, "\"other\"").header("etag").unwrap().to_owned());
    assert_ne!(tags[1], tags[2]);
    for (index, tag) in tags.iter().enumerate() {
        for known in [tag, &format!("\"other\", W/{tag}"), "*"] {
            let answer = ask(index, known);
            assert_eq!(
                (answer.status, answer.header("etag"), answer.body.len()),
                (304, Some(&**tag), 0)
            );
        }
    }
    server.write_world_file("art/mes héros/草 #1.png", "new");
    assert_eq!(reload(&server)["changed"], true);
    assert_eq!((&*ask(0, &tags[0]).body, ask(1, &tags[1]).status), (&b"new"[..], 304));
    assert_eq!(ask(3, &tags[3]).status, 200);
}

#[test]
#[cfg(target_os = "linux")]
fn slow_downloads_share_one_copy_of_an_image() {
    use std::io::{Read, Write};
    let server = Server::world(FIELD);
    server.write_world_file("art/large.png", vec![1; 8 << 20]);
    let server = server.start();
    let begin_download = |_| {
        let mut stream = server.connect_tcp();
        stream.write_all(b"GET /assets/art/large.png HTTP/1.1\r\nHost: test\r\n\r\n").unwrap();
        let mut status = [0; 12];
        stream.read_exact(&mut status).unwrap();
        assert_eq!(&status, b"HTTP/1.1 200");
        stream
    };
    let before = server.resident_kib();
    let _downloads: Vec<_> = (0..20).map(begin_download).collect();
    let grown_mib = server.resident_kib().saturating_sub(before) >> 10;
    assert!(grown_mib < 32, "{grown_mib} MiB");
}

#[test]
fn a_patch_shifts_an_infinite_map_only_if_its_origin_says_so() {
    let infinite = |tiles: &[[i32; 2]]| {
        let chunk =
            |[x, y]: &[i32; 2]| format!("<chunk x='{x}' y='{y}' width='1' height='1'>1</chunk>");
        format!(
            "<map infinite='1' width='9' height='9' tilewidth='16' tileheight='16'>\
             <layer name='Collision'><data encoding='csv'>{}</data></layer></map>",
            String::from_iter(tiles.iter().map(chunk))
        )
    };
    let world = |origin: &str| format!("[zones.isle]\nmap = 'isle.tmx'\nstart = {{}}\n{origin}");
    let mut server = Server::world(&world("")).flags(&ADMIN);
    server.write_world_file("isle.tmx", infinite(&[[0, 0], [4, 4]]));
    server.restart();
    let first = server.get("/api/maps/isle").body;
    let kept = "origin = { x = 0, y = 0 }";
    for tiles in [&[[1, 0], [4, 4]][..], &[[0, 0], [4, 4], [0, -16]], &[[0, 0], [4, 4], [-16, 0]]] {
        server.write_world_file("isle.tmx", infinite(tiles));
        let error = reload(&server)["error"].take();
        assert!(error["code"] == "in_use" && error.to_string().contains(kept), "{error}");
    }
    server.stop(Signal::TERM);
    let refused = run(&mut server.serve_command());
    assert!(!refused.succeeded && refused.stderr.contains(kept), "{refused:?}");

    server.write_world_file("world.toml", world(kept));
    server.restart();
    assert_eq!(server.get("/api/maps/isle").body, first);

    server.write_world_file("world.toml", world("origin = { x = -16, y = 0 }"));
    let answer = reload(&server);
    assert!(answer["warnings"].to_string().contains("shift by x = 16, y = 0"), "{answer}");
    assert_eq!(server.get("/api/maps/isle").json()["width"], 21);
}
