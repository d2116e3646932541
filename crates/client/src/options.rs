//! How to connect.

use crate::error::Error;
use crate::trust::Trust;
use crate::walls::Walls;
use std::fmt::Display;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use truetick_protocol::{Codec, SyncMode, Verbosity};

type TokenSource = dyn FnMut() -> Result<String, Error> + Send;

/// By default: a new guest, JSON, and positions in each delta.
// Not `Debug`, so that the token reaches no log.
#[derive(Clone)]
#[must_use]
pub struct Options {
    pub(crate) token: Option<String>,
    token_source: Option<Arc<Mutex<TokenSource>>>,
    pub(crate) name: Option<String>,
    pub(crate) codec: Codec,
    pub(crate) sync: SyncMode,
    pub(crate) verbosity: Verbosity,
    pub(crate) client_id: Option<String>,
    pub(crate) walls: Option<Arc<Walls>>,
    pub(crate) timeout: Duration,
    pub(crate) trust: Option<Trust>,
    pub(crate) count_only: bool,
    pub(crate) predicts: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self {
            token: None,
            token_source: None,
            name: None,
            codec: Codec::default(),
            sync: SyncMode::default(),
            verbosity: Verbosity::Full,
            client_id: None,
            walls: None,
            timeout: Duration::from_secs(10),
            trust: None,
            count_only: false,
            predicts: false,
        }
    }

    /// Logs in with the `session_token` of an earlier welcome. It travels in a header, not the URL.
    pub fn token(self, token: impl Into<String>) -> Self {
        Self { token: Some(token.into()), ..self }
    }

    /// For tokens that soon expire, as JWTs do: `get` is asked for one before each connection, in
    /// place of [`token`](Self::token). It must always be the same player's. If it fails, or gives
    /// an empty one, that attempt ends with [`Error::NoToken`].
    pub fn token_from<E: Display>(
        self,
        mut get: impl FnMut() -> Result<String, E> + Send + 'static,
    ) -> Self {
        let source = move || match get() {
            Ok(token) if token.is_empty() => Err(Error::NoToken("it is empty".into())),
            token => token.map_err(|error| Error::NoToken(error.to_string())),
        };
        Self { token_source: Some(Arc::new(Mutex::new(source))), ..self }
    }

    pub(crate) fn fresh_token(&self) -> Result<Option<String>, Error> {
        let Some(source) = &self.token_source else { return Ok(self.token.clone()) };
        source.lock().unwrap_or_else(PoisonError::into_inner)().map(Some)
    }

    /// A new character's name: a guest's, or that of a JWT's player who comes for the first time.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// How messages are written.
    pub fn codec(self, codec: Codec) -> Self {
        Self { codec, ..self }
    }

    /// How the client learns where everyone is.
    pub fn sync(self, sync: SyncMode) -> Self {
        Self { sync, ..self }
    }

    /// How much the binary codec carries: by default all. [`Verbosity::Lean`] takes far fewer bytes.
    pub fn verbosity(self, verbosity: Verbosity) -> Self {
        Self { verbosity, ..self }
    }

    /// The id under which the server remembers this client's intents; by default a random one.
    /// Every client numbers its intents alike, so one that takes over an earlier client's id must
    /// choose its own ids, with [`Client::send_intent`](crate::Client::send_intent).
    pub fn client_id(self, id: impl Into<String>) -> Self {
        Self { client_id: Some(id.into()), ..self }
    }

    /// In relay mode, the walls of the first zone. Those of any other are fetched.
    pub fn walls(self, walls: Arc<Walls>) -> Self {
        Self { walls: Some(walls), ..self }
    }

    /// The longest wait for each step of connecting, and of fetching walls. By default 10 s.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// For `wss://`: believes these certificates, in PEM, in place of the system's.
    pub fn trust(self, pem: &[u8]) -> Result<Self, Error> {
        Ok(Self { trust: Some(Trust::from_pem(pem)?), ..self })
    }

    /// For a client that draws the world: keeps a [`Prediction`](crate::Prediction). It fetches the
    /// content and the walls whenever the zone or the content changes.
    pub fn predict(self, predicts: bool) -> Self {
        Self { predicts, ..self }
    }

    /// For load tests: after the first snapshot, only adds what arrives to
    /// [`Client::counts`](crate::Client::counts). The view stands still, and no intent is
    /// confirmed or sent again.
    pub fn count_only(self, count_only: bool) -> Self {
        Self { count_only, ..self }
    }
}

/// The standard library seeds its hashers from the system, which is random enough for an id.
pub(crate) fn random_client_id() -> String {
    format!("{:016x}", RandomState::new().hash_one(0))
}
