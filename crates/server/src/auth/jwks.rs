//! Public keys from a JWKS file or URL, which a thread reads again as they rotate.

use super::refusal::Refusal;
use crate::outbound::{agent_for, is_local};
use anyhow::{Context, Result, ensure};
use jsonwebtoken::jwk::{AlgorithmParameters, EllipticCurve, Jwk, KeyAlgorithm, PublicKeyUse};
use jsonwebtoken::{Algorithm, DecodingKey};
use serde::Deserialize;
use std::io::Read;
use std::sync::mpsc;
use std::time::Duration;
use tokio::sync::watch;
use truetick_host::system::spawn;
use ureq::http::Uri;

/// The longest that a withdrawn key still counts.
const READ_EVERY: Duration = Duration::from_secs(300);
/// Anyone can ask for a key that does not exist.
const REST: Duration = Duration::from_secs(3);
const FETCH_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_BYTES: u64 = 256 << 10;

struct Key {
    id: Option<String>,
    algorithm: Algorithm,
    key: DecodingKey,
}

#[derive(Default)]
struct Known {
    /// Of the last reading that worked.
    keys: Vec<Key>,
    is_failing: bool,
}

pub(super) struct Keys {
    known: watch::Receiver<Known>,
    ask_to_read: mpsc::SyncSender<()>,
}

impl Keys {
    pub(super) fn follow(place: &str) -> Result<Self> {
        let source = Source::new(place)?;
        let keys = match source {
            Source::File(_) => source.read().with_context(|| format!("cannot read {place}"))?,
            // The world does not stay down for another server.
            Source::Url(..) => Vec::new(),
        };
        let (ask_to_read, asked) = mpsc::sync_channel(1);
        if keys.is_empty() {
            ask_to_read.send(())?;
        }
        let (publish, known) = watch::channel(Known { keys, is_failing: false });
        spawn("jwks", move || {
            while asked.recv_timeout(READ_EVERY) != Err(mpsc::RecvTimeoutError::Disconnected) {
                let read = source.read();
                publish.send_modify(|known| known.take_on(read));
                std::thread::sleep(REST);
            }
        })?;
        Ok(Self { known, ask_to_read })
    }

    /// For an id that is not known, it waits for the next reading.
    pub(super) async fn find(
        &self,
        algorithm: Algorithm,
        id: Option<&str>,
    ) -> Result<Vec<DecodingKey>, Refusal> {
        let mut known = self.known.clone();
        let found = known.borrow_and_update().find(algorithm, id);
        if found.is_ok() {
            return found;
        }
        // When it is full, another login has asked already.
        let _ = self.ask_to_read.try_send(());
        known.changed().await.map_err(|_| Refusal::NoKeys)?;
        known.borrow().find(algorithm, id)
    }
}

impl Known {
    fn take_on(&mut self, read: Result<Vec<Key>>) {
        let was_failing = std::mem::replace(&mut self.is_failing, read.is_err());
        match read {
            Ok(keys) => self.keys = keys,
            Err(_) if was_failing => {}
            Err(error) => tracing::warn!(
                "cannot read the JWKS, and goes on with the {} keys known: {error:#}",
                self.keys.len()
            ),
        }
    }

    fn find(&self, algorithm: Algorithm, id: Option<&str>) -> Result<Vec<DecodingKey>, Refusal> {
        let fits =
            |it: &&Key| it.algorithm == algorithm && (id.is_none() || it.id.as_deref() == id);
        let keys: Vec<_> = self.keys.iter().filter(fits).map(|it| it.key.clone()).collect();
        match (keys.is_empty(), self.is_failing) {
            (false, _) => Ok(keys),
            (true, true) => Err(Refusal::NoKeys),
            (true, false) => Err(Refusal::BadToken("the token's key is not in the JWKS")),
        }
    }
}

enum Source {
    File(String),
    Url(Uri, ureq::Agent),
}

impl Source {
    fn new(place: &str) -> Result<Self> {
        if !place.contains("://") {
            return Ok(Self::File(place.into()));
        }
        let url: Uri = place.parse().context("--jwks is not a URL")?;
        let is_tls = url.scheme_str() == Some("https");
        ensure!(
            is_tls || is_local(&url) && url.scheme_str() == Some("http"),
            "--jwks must be a file or an https:// URL: whoever can change the keys can be any player"
        );
        let agent = agent_for(&url, FETCH_TIMEOUT);
        Ok(Self::Url(url, agent))
    }

    fn read(&self) -> Result<Vec<Key>> {
        #[derive(Deserialize)]
        struct Set {
            keys: Vec<serde_json::Value>,
        }
        let mut bytes = Vec::new();
        match self {
            Self::File(path) => std::fs::File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes),
            Self::Url(url, agent) => {
                let response = agent.get(url).call()?;
                ensure!(response.status() == 200, "it answered {}", response.status());
                response.into_body().into_reader().take(MAX_BYTES).read_to_end(&mut bytes)
            }
        }?;
        let set: Set = serde_json::from_slice(&bytes).context("it is not a JWKS")?;
        // A set may also hold keys for other uses, of kinds unknown here.
        let jwks = set.keys.into_iter().filter_map(|key| serde_json::from_value(key).ok());
        let keys: Vec<_> = jwks.filter_map(usable).collect();
        ensure!(!keys.is_empty(), "it has no key for RS256 or ES256");
        Ok(keys)
    }
}

fn usable(jwk: Jwk) -> Option<Key> {
    let (algorithm, stated) = match &jwk.algorithm {
        AlgorithmParameters::RSA(_) => (Algorithm::RS256, KeyAlgorithm::RS256),
        AlgorithmParameters::EllipticCurve(it) if it.curve == EllipticCurve::P256 => {
            (Algorithm::ES256, KeyAlgorithm::ES256)
        }
        _ => return None,
    };
    let is_meant = jwk.common.key_algorithm.is_none_or(|it| it == stated)
        && jwk.common.public_key_use.as_ref().is_none_or(|it| *it == PublicKeyUse::Signature);
    let key = DecodingKey::from_jwk(&jwk).ok().filter(|_| is_meant)?;
    Some(Key { id: jwk.common.key_id, algorithm, key })
}
