//! `deploy/nginx.conf` in real nginx. It needs all of 127.0.0.0/8, which Linux has.

#![cfg(target_os = "linux")]

use super::*;
use crate::harness::PATIENCE;
use crate::tls::{Tls, secure};
use socket2::{Domain, Socket, Type};
use std::net::SocketAddr;
use truetick_services::Nginx;
use tungstenite::ClientRequestBuilder;

/// Only addresses and paths are changed.
fn in_front_of(server: &Server) -> Nginx {
    let changes = [
        ("127.0.0.1:3000;", format!("{};", server.address)),
        ("listen 443", "listen 127.0.0.1:PORT".into()),
        ("/etc/letsencrypt/live/game.example.com", "FOLDER".into()),
        ("/var/log/nginx", "FOLDER".into()),
    ];
    let shipped = include_str!("../../../../../deploy/nginx.conf").to_owned();
    Nginx::start(&changes.iter().fold(shipped, |site, (from, to)| {
        assert!(site.contains(from), "{from}");
        site.replace(from, to)
    }))
}

/// From an address of 127.0.0.0/24.
fn tls(nginx: &Nginx, from: u8) -> Tls {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.bind(&SocketAddr::from(([127, 0, 0, from], 0)).into()).unwrap();
    socket.connect(&SocketAddr::from(([127, 0, 0, 1], nginx.port())).into()).unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    secure(socket.into(), &nginx.file("fullchain.pem"))
}

fn wss(stream: Tls, path: &str, (name, value): (&str, &str)) -> WebSocket<Tls> {
    let request = ClientRequestBuilder::new(format!("wss://localhost{path}").parse().unwrap());
    tungstenite::client(request.with_header(name, value), stream).unwrap().0
}

#[test]
fn players_register_and_play_over_tls_each_under_their_own_address() {
    let server = field(&["--trusted-proxy", "127.0.0.1", "--connections-per-address", "1"]);
    let server =
        server.flags(&["--life-listen", "127.0.0.1:0", "--allow-origin", "https://a.example"]);
    let server = server.start();
    let nginx = in_front_of(&server);

    let (mut https, mut answer) = (tls(&nginx, 5), String::new());
    let body = json!({ "username": "ada", "password": PASSWORD }).to_string();
    let head = format!("Host: localhost\r\nContent-Length: {}", body.len());
    write!(https, "POST /api/accounts/register HTTP/1.0\r\n{head}\r\n\r\n{body}").unwrap();
    https.read_to_string(&mut answer).unwrap();
    let session: Value = serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).unwrap();
    let token = session["token"].as_str().unwrap();

    let own_page = ("Origin", "https://localhost");
    let mut ada = wss(tls(&nginx, 5), &format!("/ws?token={token}"), own_page);
    assert_eq!(reception(&mut ada).unwrap(), "player-1");
    ada.send(Message::text(json!({ "type": "ping" }).to_string())).unwrap();
    eventually("a pong", || ada.read().unwrap().to_string().contains("\"pong\"").then_some(()));

    let claim = ("X-Forwarded-For", "192.0.2.1");
    assert_closed(reception(&mut wss(tls(&nginx, 5), "/ws", claim)), 1013, "this address");
    assert_eq!(reception(&mut wss(tls(&nginx, 6), "/ws", claim)).unwrap(), "player-2");
    assert_eq!(wss(tls(&nginx, 7), "/life", claim).read().unwrap().into_data()[0], 1);

    drop(ada);
    let log = eventually("the log", || {
        let log = std::fs::read_to_string(nginx.file("truetick.log")).unwrap();
        (log.matches("GET /ws").count() == 3).then_some(log)
    });
    assert!(!log.contains(token));
}

#[test]
fn clients_are_told_the_life_port_that_the_proxy_has() {
    let server = field(&["--life-listen", "127.0.0.1:0", "--life-public-port", "5443"]).start();
    let config = server.get("/client-config.json").json();
    assert_eq!((&config["lifePort"], config.get("lifePath")), (&json!(5443), None));
    assert_eq!(server.get("/life").status, 404);
}
