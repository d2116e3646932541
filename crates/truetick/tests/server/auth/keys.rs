//! RS256 and ES256, from a JWKS that rotates.

use super::*;
use crate::harness::run;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use jsonwebtoken::Algorithm::{self, ES256, HS256, RS256, RS384};
use jsonwebtoken::jwk::Jwk;
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::Command;
use std::sync::{Arc, Mutex};
use truetick_services::Nginx;

struct Key {
    id: &'static str,
    algorithm: Algorithm,
    private: EncodingKey,
}

impl Key {
    fn new(id: &'static str, algorithm: Algorithm) -> Self {
        let openssl = |script| Command::new("sh").args(["-c", script]).output().unwrap().stdout;
        let private = match algorithm {
            RS256 => EncodingKey::from_rsa_der(&openssl(
                "openssl genrsa 2048 | openssl rsa -traditional -outform DER",
            )),
            _ => EncodingKey::from_ec_der(&openssl(
                "openssl ecparam -name prime256v1 -genkey -noout | openssl pkcs8 -topk8 -nocrypt -outform DER",
            )),
        };
        Self { id, algorithm, private }
    }

    fn public(&self) -> Value {
        let mut jwk = json!(Jwk::from_encoding_key(&self.private, self.algorithm).unwrap());
        jwk["kid"] = self.id.into();
        jwk
    }

    fn token(&self) -> String {
        let header = Header { kid: Some(self.id.into()), ..Header::new(self.algorithm) };
        let claims = json!({ "sub": "ada", "exp": now() + 600 });
        jsonwebtoken::encode(&header, &claims, &self.private).unwrap()
    }
}

#[test]
fn keys_in_a_file_rotate_and_each_has_one_algorithm() {
    let (rsa, curve, next) = (Key::new("r", RS256), Key::new("e", ES256), Key::new("n", ES256));
    let server = field(&[]);
    let path = server.path("keys.json");
    let publish = |keys: Value| std::fs::write(&path, json!({ "keys": keys }).to_string()).unwrap();
    let server = server.flags(&["--jwks", path.to_str().unwrap()]);
    assert!(run(&mut server.serve_command()).stderr.contains("cannot read"));
    let shared = json!({ "kty": "oct", "kid": "o", "alg": "HS256", "k": "c2VjcmV0" });
    publish(json!([{ "kty": "new" }, shared, rsa.public(), curve.public()]));
    let server = server.start();
    for key in [&rsa, &curve] {
        assert_eq!(connect_with(&server, &key.token()).unwrap(), "player-1");
    }

    let hmac = |id, secret: &str| Key {
        id,
        algorithm: HS256,
        private: EncodingKey::from_secret(secret.as_bytes()).unwrap(),
    };
    let longer = Key { algorithm: RS384, private: rsa.private.clone(), ..rsa };
    for confused in [hmac("r", &rsa.public().to_string()), hmac("o", "secret"), longer] {
        assert_closed(connect_with(&server, &confused.token()), 4003, "algorithm");
    }
    for stranger in [Key::new("e", ES256), Key::new("r", RS256)] {
        assert_closed(connect_with(&server, &stranger.token()), 4003, "signature is wrong");
    }

    // As Java writes a modulus: with a zero for its sign.
    let mut signed = rsa.public();
    let modulus = BASE64_URL_SAFE_NO_PAD.decode(signed["n"].as_str().unwrap()).unwrap();
    signed["n"] = BASE64_URL_SAFE_NO_PAD.encode([&[0], &modulus[..]].concat()).into();
    publish(json!([signed, next.public()]));
    for key in [&next, &rsa] {
        assert_eq!(connect_with(&server, &key.token()).unwrap(), "player-1");
    }
    assert_closed(connect_with(&server, &curve.token()), 4003, "not in the JWKS");
}

/// What an identity provider answers, and how often it was asked.
type Provider = Arc<Mutex<(Value, usize)>>;

fn provide(keys: Value) -> (Provider, u16) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (provider, port) = (Arc::new(Mutex::new((keys, 0))), listener.local_addr().unwrap().port());
    let shared = provider.clone();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            let (keys, asked) = &mut *shared.lock().unwrap();
            *asked += 1;
            drop(write!(stream, "HTTP/1.0 200 OK\r\n\r\n{}", json!({ "keys": keys })));
        }
    });
    (provider, port)
}

#[test]
fn keys_at_a_url_rotate_are_fetched_sparingly_and_outlast_an_outage() {
    let (old, new, stranger) = (Key::new("1", ES256), Key::new("2", ES256), Key::new("3", ES256));
    let (provider, port) = provide(json!([old.public()]));
    let nginx = Nginx::start(&format!(
        "server {{ listen 127.0.0.1:PORT ssl;
           ssl_certificate FOLDER/fullchain.pem; ssl_certificate_key FOLDER/privkey.pem;
           location / {{ proxy_pass http://127.0.0.1:{port}; }} }}"
    ));
    let url = format!("https://127.0.0.1:{}/keys", nginx.port());
    let untrusting = field(&["--jwks", &url]).start();
    assert_closed(connect_with(&untrusting, &old.token()), 1013, "cannot be read");
    untrusting.wait_for_log("certificate");
    let server =
        untrusting.env("SSL_CERT_FILE", nginx.file("fullchain.pem").to_str().unwrap()).start();
    assert!(connect_with(&server, &old.token()).is_ok());

    *provider.lock().unwrap() = (json!([new.public()]), 0);
    let query = format!("?token={}", stranger.token());
    let strangers: Vec<_> = (0..30).map(|_| BareClient::open(&server, &query, &[])).collect();
    assert!(connect_with(&server, &new.token()).is_ok());
    assert!(strangers.into_iter().all(|mut it| it.close_code() == 4003));
    assert!(provider.lock().unwrap().1 <= 3);

    drop(nginx);
    assert_closed(connect_with(&server, &stranger.token()), 1013, "cannot be read");
    assert!(connect_with(&server, &new.token()).is_ok());
}

#[test]
fn keys_are_not_fetched_without_tls() {
    // No client speaks this scheme, so nothing would be sent even if the check failed.
    let ran = run(&mut field(&["--jwks", "gopher://127.0.0.1/keys"]).serve_command());
    assert!(!ran.succeeded && ran.stderr.contains("https://"), "{ran:?}");
}
