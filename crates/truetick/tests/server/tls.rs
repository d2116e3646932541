//! `--tls-cert` and `--tls-key`.

use crate::harness::{FIELD, PATIENCE, Server, Signal, act, eventually, run};
use crate::storage::stored::{assert_says, refuses_to_serve};
use rustls::pki_types::{CertificateDer, pem::PemObject};
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use truetick_client::protocol::{Action, Codec, Move, Position, close};
use truetick_client::{Client, Error, Options};
use tungstenite::Message;

pub(crate) type Tls = StreamOwned<ClientConnection, TcpStream>;

const EC: &str = "ec -pkeyopt ec_paramgen_curve:P-256";

/// To `localhost`, believing only that certificate.
pub(crate) fn secure(socket: TcpStream, certificate: &Path) -> Tls {
    let mut roots = RootCertStore::empty();
    roots.add(CertificateDer::from_pem_file(certificate).unwrap()).unwrap();
    #[allow(deprecated, reason = "the other provider needs more than a C compiler to build")]
    let config = ClientConfig::builder().with_root_certificates(roots).with_no_client_auth();
    let connection = ClientConnection::new(Arc::new(config), "localhost".try_into().unwrap());
    StreamOwned::new(connection.unwrap(), socket)
}

fn shell(server: &Server, script: &str) {
    let ran = run(Command::new("sh").args(["-ec", script]).current_dir(server.path("")));
    assert!(ran.succeeded, "{ran:?}");
}

/// Makes `NAME.crt` and `NAME.key`.
fn certify(server: &Server, name: &str, key: &str) {
    let script = format!(
        "openssl req -x509 -newkey {key} -nodes -days 2 -keyout {name}.key -out {name}.crt \
         -subj /CN=localhost -addext subjectAltName=DNS:localhost,IP:127.0.0.1 \
         -addext basicConstraints=critical,CA:FALSE"
    );
    shell(server, &script);
}

fn with_tls(server: Server) -> Server {
    certify(&server, "own", EC);
    server.flags(&["--tls-cert", "own.crt", "--tls-key", "own.key"])
}

fn join(server: &Server, certificate: &str, options: Options) -> Result<Client, Error> {
    let options = options.trust(&fs::read(server.path(certificate)).unwrap())?;
    Client::connect(&format!("wss://{}", server.address), options.timeout(PATIENCE))
}

fn walk(client: &mut Client) {
    let position = Position::from_units(33.5, 30.5);
    assert!(act(client, Action::Move(Move { position, ..Move::default() })).success);
}

#[test]
fn players_play_over_tls_and_are_told_why_it_ends() {
    let mut server = with_tls(Server::world(FIELD)).start();
    let mut clients = [Codec::Json, Codec::Binary]
        .map(|codec| join(&server, "own.crt", Options::new().codec(codec).predict(true)).unwrap());
    for client in &mut clients {
        walk(client);
        // With its frame's header, it is larger than a TLS record.
        client.ping(Some("a".repeat(16_354).into())).unwrap();
        walk(client);
    }
    assert!(server.stop(Signal::TERM).success());
    for mut client in clients {
        client.wait_until(PATIENCE, |_| false).unwrap_err();
        assert_eq!((client.close_code(), client.counts().mismatches), (Some(close::RESTARTING), 0));
    }
}

#[test]
fn pages_and_a_large_town_come_whole_over_tls_also_after_a_proxy_header() {
    let flags = ["--life-listen", "127.0.0.1:0", "--trusted-proxy", "127.0.0.1"];
    let town = "[zones.town]\ngenerate = { width = 200, height = 200 }\n\
                [zones.town.town]\npopulation = 5000";
    let server = with_tls(Server::world(town)).flags(&flags).start();
    let connect = |header: &str| {
        let mut socket = server.connect_tcp();
        socket.write_all(header.as_bytes()).unwrap();
        secure(socket, &server.path("own.crt"))
    };
    for header in ["", "PROXY TCP4 192.0.2.1 192.0.2.2 1 2\r\n"] {
        let (mut https, mut answer) = (connect(header), Vec::new());
        https.write_all(b"GET /app/game.js HTTP/1.0\r\n\r\n").unwrap();
        https.read_to_end(&mut answer).unwrap();
        assert!(answer.ends_with(include_bytes!("../../../server/pages/game.js")));

        let (mut life, _) = tungstenite::client("wss://localhost/life", connect(header)).unwrap();
        let full_state = life.read().unwrap().into_data();
        assert!(full_state[0] == 1 && full_state.len() > 64 << 10, "{}", full_state.len());
        life.send(Message::text("READY")).unwrap();
        assert_eq!(life.read().unwrap().into_data()[0], 2);
    }
}

#[test]
fn a_renewed_certificate_is_taken_up_and_half_of_one_is_not() {
    let server = with_tls(Server::world(FIELD)).start();
    certify(&server, "new", "rsa:2048");
    let mut earlier = join(&server, "own.crt", Options::new()).unwrap();
    let untrusted = join(&server, "new.crt", Options::new()).err().unwrap();
    assert_says(&untrusted.to_string(), "certificate");

    shell(&server, "mv own.crt old.crt; ln -s new.crt own.crt");
    server.wait_for_log("the old certificate stays in use: --tls-key own.key is not the key");
    join(&server, "old.crt", Options::new()).unwrap();

    shell(&server, "cp new.key own.key");
    eventually("the new certificate", || join(&server, "new.crt", Options::new()).ok());
    walk(&mut earlier);
}

#[test]
fn bad_files_are_named_and_leave_no_store() {
    let server = with_tls(Server::world(FIELD));
    certify(&server, "good", EC);
    certify(&server, "other", EC);
    certify(&server, "weak", "rsa:1024");
    for (spoil, complaint) in [
        ("rm own.crt", "cannot read --tls-cert own.crt"),
        ("rm own.key", "cannot read --tls-key own.key"),
        ("cp good.key own.crt", "--tls-cert own.crt has no -----BEGIN CERTIFICATE-----"),
        ("openssl x509 -in good.crt -outform DER -out own.crt", "not DER, PFX or UTF-16"),
        ("iconv -t UTF-16 good.key >own.key", "not DER, PFX or UTF-16"),
        ("tr '\\n' ' ' <good.key >own.key", "--tls-key own.key is damaged"),
        ("cat good.key good.crt | tr '\\n' ' ' >own.crt", "--tls-cert own.crt is damaged"),
        ("head -n 4 good.crt >own.crt", "--tls-cert own.crt is damaged"),
        ("cp good.crt own.key", "--tls-key own.key must have a private key"),
        ("openssl pkey -in good.key -aes128 -passout pass:four -out own.key", "passphrase"),
        ("cp weak.key own.key", "2,048 to 4,096 bits"),
        ("cat other.crt good.crt >own.crt", "is not the key of the first certificate"),
    ] {
        shell(&server, &format!("cp good.crt own.crt; cp good.key own.key; {spoil}"));
        let said = refuses_to_serve(&server);
        assert_says(&said, complaint);
        assert!(said.len() < 200, "it may be quoting the key: {said}");
    }
    assert!(!server.path("data").exists());
}

#[test]
fn one_file_may_hold_both_as_they_were_pasted_on_windows_and_joined() {
    let server = Server::world(FIELD).flags(&["--tls-cert", "both", "--tls-key", "both"]);
    certify(&server, "own", EC);
    let both = ["own.crt", "own.key"].map(|it| fs::read_to_string(server.path(it)).unwrap());
    let saved = both.map(|it| format!("\u{feff}{}", it.trim().replace('\n', "\r\n  ")));
    fs::write(server.path("both"), saved.concat()).unwrap();
    join(&server.start(), "own.crt", Options::new()).unwrap();
}

#[test]
fn admin_takes_a_certificate_of_ones_own_and_says_when_tls_is_needed() {
    let server = with_tls(Server::world(FIELD)).flags(&["--admin-token", "sesame"]).start();
    let admin = |scheme: &str| {
        let url = format!("{scheme}://{}", server.address);
        let mut command = server.command(&["admin", "players", "--url", &url]);
        run(command.envs([("TRUETICK_ADMIN_TOKEN", "sesame"), ("SSL_CERT_FILE", "own.crt")]))
    };
    assert!(admin("https").succeeded);
    assert_says(&admin("http").stderr, "use https://");
}

#[test]
fn plain_http_is_told_to_use_tls_and_a_stalled_handshake_is_dropped() {
    let server = with_tls(Server::world(FIELD)).start();
    let answer = server.get("/health");
    assert_eq!(answer.status, 400);
    assert_says(&String::from_utf8_lossy(&answer.body), "use https://");

    let stalled = [&[][..], &[22, 3, 1, 2, 0, 1]].map(|beginning| {
        let mut socket = server.connect_tcp();
        socket.write_all(beginning).unwrap();
        socket
    });
    walk(&mut join(&server, "own.crt", Options::new()).unwrap());
    for mut socket in stalled {
        assert_eq!(socket.read(&mut [0]).unwrap(), 0);
    }
}
