//! Carries out what `truetick-node` decides, with sockets, threads, a database and NATS, and serves
//! HTTP. Internal to the `truetick` binary: not a stable API.
//!
//! | thread | does |
//! | --- | --- |
//! | main | HTTP, TLS handshakes and logins |
//! | zones, one for each core and 4 at least | run every zone and relay that is due |
//! | shards, one for each core | share the work on a big zone's sockets |
//! | timers | wakes whatever has come due |
//! | commits, leases, requests, recovery, maintenance | work with the store, by `Lane` |
//! | password; jwks | hash one password; read the keys that verify JWTs |
//! | certificate | takes up a renewed one |
//! | webhook, one for each address | sends what is due |
//! | reload | watches, loads and checks the world folder |
//! | life; spectators | encode the Life stream, and serve it |
//! | log | writes the log, so that a full pipe holds up no other thread |
//! | bus | in a cluster, talks to NATS |

mod auth;
mod bus;
mod certificate;
mod clock;
mod db_pool;
mod encryption;
pub mod history;
mod host;
mod http;
mod life;
mod metrics;
mod outbound;
mod reload;
mod running_clock;
mod scheduler;
mod serve;
mod settings;
mod socket;
mod system;
mod transport;
mod webhooks;

pub use serve::serve;
pub use settings::{AuthSettings, JwtSettings, LifeSettings, Settings, TlsFiles, WebhookSettings};
pub use system::unless_stopped;
