//! Starts a node on `truetick-host`, and serves its HTTP routes and logins. Internal to the
//! `truetick` binary: not a stable API.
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
//! | memory | gives freed memory back to the system |
//! | bus | in a cluster, talks to NATS |

#[cfg(not(test))]
extern crate truetick_no_schemas as schemars;

mod auth;
mod certificate;
mod cluster_messages;
pub mod history;
mod http;
mod outbound;
mod reload;
mod running_clock;
mod serve;
mod settings;
mod webhooks;

pub use auth::sign_jwt;
pub use outbound::client_tls;
pub use serve::serve;
pub use settings::{AuthSettings, JwtSettings, LifeSettings, Settings, TlsFiles, WebhookSettings};
pub use truetick_host::system::{random_bytes, unless_stopped};
