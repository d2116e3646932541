//! What an operator has chosen.

use ipnet::IpNet;
use std::collections::BTreeMap;
use std::path::PathBuf;
use truetick_store::{Location, Retention};

pub struct Settings {
    /// `None` for the starter world.
    pub world: Option<PathBuf>,
    pub watch: bool,
    pub listen: String,
    /// For every port.
    pub tls: Option<TlsFiles>,
    pub life: Option<LifeSettings>,
    /// Where a proxy has the Life stream, which is then not at `/life`.
    pub life_public_port: Option<u16>,
    pub location: Location,
    /// Where bundles go, wherever the store is.
    pub data: PathBuf,
    /// Makes this a node of a cluster.
    pub nats: Option<String>,
    pub node_name: Option<String>,
    pub seed: Option<u64>,
    pub admin_token: Option<String>,
    pub auth: AuthSettings,
    pub webhooks: WebhookSettings,
    /// That run zones.
    pub threads: usize,
    pub checkpoint_seconds: u32,
    pub retention: Retention,
}

/// A limit of 0 is none.
#[derive(Clone)]
pub struct AuthSettings {
    pub has_guests: bool,
    pub has_accounts: bool,
    pub guest_days: u32,
    pub session_days: u32,
    pub jwt: JwtSettings,
    pub max_connections: u32,
    pub connections_per_address: u32,
    pub signups_per_hour: u32,
    pub passwords_per_minute: u32,
    /// Empty lets any in.
    pub origins: Vec<String>,
    pub trusted_proxies: Vec<IpNet>,
    /// How long an HTTP connection may be idle between requests.
    pub keep_alive_seconds: u32,
}

#[derive(Clone)]
pub struct JwtSettings {
    pub secret: Option<String>,
    /// A file or a URL.
    pub jwks: Option<String>,
    pub issuers: Vec<String>,
    pub audiences: Vec<String>,
    /// The claim that names a new character. Empty is none.
    pub name_claim: String,
}

/// In PEM.
#[derive(Clone)]
pub struct TlsFiles {
    pub certificate: PathBuf,
    pub key: PathBuf,
}

pub struct LifeSettings {
    pub listen: String,
    /// When false the address is only the default, and the world does not stay down for it.
    pub is_required: bool,
    pub token: Option<String>,
    pub interval_tenths: u32,
}

pub struct WebhookSettings {
    /// By name.
    pub urls: BTreeMap<String, String>,
    pub secret: Option<String>,
}
