//! Who gets in: guests, passwords and JWTs, and the limits on each address. It keeps only throttles
//! and keys in memory, so any node can take any request.

mod address;
mod gate;
mod jwks;
pub(crate) mod jwt;
mod logins;
mod meter;
mod passwords;
mod refusal;
mod throttle;
mod token;
mod upkeep;

pub(super) use address::Address;
pub(super) use gate::{Gate, Pass};
pub(super) use logins::tidy_name;
pub(super) use meter::Meter;
pub(super) use refusal::Refusal;
pub(super) use token::SessionToken;
pub(super) use upkeep::hear;

use super::node::Node;
use ipnet::IpNet;
use std::sync::Arc;
use std::time::Duration;
use throttle::Throttle;

const DAY_SECONDS: u64 = 24 * 3600;
const WRONG_PASSWORDS: (u32, Duration) = (10, Duration::from_secs(300));

/// A limit of 0 is none.
pub(crate) struct Settings {
    pub has_guests: bool,
    pub has_accounts: bool,
    pub guest_days: u32,
    pub session_days: u32,
    pub jwt: jwt::Settings,
    pub max_connections: u32,
    pub connections_per_address: u32,
    pub signups_per_hour: u32,
    pub passwords_per_minute: u32,
    /// Empty lets any in.
    pub origins: Vec<String>,
    pub trusted_proxies: Vec<IpNet>,
}

pub(super) struct Door {
    pub gate: Arc<Gate>,
    pub passwords: passwords::Passwords,
    /// New guests and new accounts.
    pub signups: Throttle<Address>,
    pub passwords_by_address: Throttle<Address>,
    pub wrong_passwords: Throttle<String>,
    node: Arc<Node>,
    jwt: Option<jwt::Verifier>,
    queue: logins::Queue,
}

impl Door {
    /// `max_sockets` is what the open-file limit allows.
    pub(super) fn open(node: Arc<Node>, jwt: Option<jwt::Verifier>, max_sockets: u64) -> Self {
        let settings = &node.settings.door;
        node.runtime.spawn(upkeep::sweep(node.clone()));
        Self {
            gate: Arc::new(Gate::new(node.clone(), max_sockets)),
            passwords: passwords::Passwords::new(&node.status.metrics),
            signups: Throttle::new(settings.signups_per_hour, Duration::from_secs(3600)),
            passwords_by_address: Throttle::new(
                settings.passwords_per_minute,
                Duration::from_secs(60),
            ),
            wrong_passwords: Throttle::new(WRONG_PASSWORDS.0, WRONG_PASSWORDS.1),
            queue: logins::Queue::start(node.clone()),
            jwt,
            node,
        }
    }

    pub(super) fn takes_jwts(&self) -> bool {
        self.jwt.is_some()
    }

    /// When an account's token that is issued at `now` expires.
    pub(super) fn session_end(&self, now: u64) -> u64 {
        now + u64::from(self.node.settings.door.session_days) * DAY_SECONDS
    }
}
