//! `truetick serve`.

use super::data::Data;
use super::{auth, folder, log};
use clap::builder::{FalseyValueParser, NonEmptyStringValueParser};
use clap::{Parser, value_parser};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use truetick_server::{LifeSettings, Settings, TlsFiles, WebhookSettings};
use truetick_sim::TENTHS_IN_SECOND;
use truetick_store::Retention;

const DEFAULT_LIFE_ADDRESS: &str = "127.0.0.1:5050";

#[derive(Parser)]
pub(super) struct Args {
    /// The world folder. Without it, the starter world
    #[arg(env = "TRUETICK_WORLD")]
    world: Option<PathBuf>,
    /// Patch the running world whenever a file in its folder is saved
    #[arg(long, env = "TRUETICK_WATCH", requires = "world", value_parser = FalseyValueParser::new())]
    watch: bool,
    /// Where players connect
    #[arg(long, env = "TRUETICK_LISTEN", value_name = "ADDRESS", default_value = "127.0.0.1:3000")]
    listen: String,
    /// Speak TLS with this certificate and its chain, in PEM. A renewed one is taken up by itself
    #[arg(long, env = "TRUETICK_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's private key, in PEM
    #[arg(long, env = "TRUETICK_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Where spectators get the Life stream besides /life, or `off` for neither [default: 127.0.0.1:5050]
    #[arg(long, env = "TRUETICK_LIFE_LISTEN", value_name = "ADDRESS")]
    life_listen: Option<String>,
    /// The Life stream's port as browsers reach it, if a proxy has it on another. /life is then off
    #[arg(long, env = "TRUETICK_LIFE_PUBLIC_PORT", value_name = "PORT")]
    life_public_port: Option<u16>,
    /// Spectators must give this token
    #[arg(long, env = "TRUETICK_LIFE_TOKEN", value_name = "TOKEN", hide_env_values = true)]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    life_token: Option<String>,
    /// Time between the Life stream's deltas, rounded up to whole ticks
    #[arg(long, env = "TRUETICK_LIFE_INTERVAL_MS", value_name = "MS", default_value_t = 500)]
    #[arg(value_parser = value_parser!(u32).range(1..=10_000))]
    life_interval_ms: u32,
    #[command(flatten)]
    data: Data,
    /// Join the cluster that shares --store and this NATS server
    #[arg(long, env = "TRUETICK_NATS", value_name = "URL", hide_env_values = true)]
    nats: Option<String>,
    /// What the console calls this node [default: the address that it listens on]
    #[arg(long, env = "TRUETICK_NODE_NAME", value_name = "NAME")]
    node_name: Option<String>,
    /// Fix a new store's secret, for tests. Whoever knows it can foresee every roll
    #[arg(long, env = "TRUETICK_SEED")]
    seed: Option<u64>,
    /// Opens /metrics and /api/admin/… to whoever gives it as a Bearer token
    #[arg(long, env = "TRUETICK_ADMIN_TOKEN", value_name = "TOKEN", hide_env_values = true)]
    admin_token: Option<String>,
    /// Where the world's webhook of this name goes. Give it once for each
    #[arg(
        long = "webhook",
        env = "TRUETICK_WEBHOOKS",
        value_name = "NAME=URL",
        hide_env_values = true
    )]
    #[arg(value_delimiter = ' ', value_parser = named_url)]
    webhooks: Vec<(String, String)>,
    /// Signs webhooks. It is Base64, with or without `whsec_` before it
    #[arg(long, env = "TRUETICK_WEBHOOK_SECRET", value_name = "SECRET", hide_env_values = true)]
    webhook_secret: Option<String>,
    /// Threads that run zones, and read and write their sockets [default: one for each core]
    #[arg(long, env = "TRUETICK_IO_THREADS", value_name = "COUNT")]
    io_threads: Option<NonZeroUsize>,
    /// Time between checkpoints. A zone in which little happens waits up to ten times as long
    #[arg(long, env = "TRUETICK_CHECKPOINT_SECONDS", value_name = "SECONDS", default_value_t = 30)]
    #[arg(value_parser = value_parser!(u32).range(1..=3600))]
    checkpoint_seconds: u32,
    /// The most history to keep for replay, by size
    #[arg(long, env = "TRUETICK_KEEP_MEGABYTES", value_name = "MB", default_value_t = 1024)]
    keep_megabytes: u32,
    /// The most history to keep for replay, by age
    #[arg(long, env = "TRUETICK_KEEP_HOURS", value_name = "HOURS", default_value_t = 168)]
    keep_hours: u32,
    #[command(flatten)]
    pub log: log::LogArgs,
    #[command(flatten)]
    auth: auth::AuthArgs,
}

fn named_url(text: &str) -> Result<(String, String), &'static str> {
    let parts = text.split_once('=').filter(|(name, _)| !name.is_empty() && !name.contains('/'));
    parts
        .map(|(name, url)| (name.into(), url.into()))
        .ok_or("write NAME=URL, such as sold=https://example.com/sold")
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let pack = folder::load(args.world.as_deref())?;
    let cores = || std::thread::available_parallelism().ok();
    let settings = Settings {
        world: args.world,
        watch: args.watch,
        listen: args.listen,
        tls: args
            .tls_cert
            .zip(args.tls_key)
            .map(|(certificate, key)| TlsFiles { certificate, key }),
        life: (args.life_listen.as_deref() != Some("off")).then(|| LifeSettings {
            is_required: args.life_listen.is_some(),
            listen: args.life_listen.unwrap_or(DEFAULT_LIFE_ADDRESS.into()),
            token: args.life_token,
            interval_tenths: (args.life_interval_ms * TENTHS_IN_SECOND).div_ceil(1000),
        }),
        life_public_port: args.life_public_port,
        auth: args.auth.settings()?,
        webhooks: WebhookSettings {
            urls: args.webhooks.into_iter().collect(),
            secret: args.webhook_secret,
        },
        location: args.data.location(),
        data: args.data.folder,
        nats: args.nats,
        node_name: args.node_name,
        seed: args.seed,
        admin_token: args.admin_token.filter(|token| !token.is_empty()),
        threads: args.io_threads.or_else(cores).map_or(1, NonZeroUsize::get),
        checkpoint_seconds: args.checkpoint_seconds,
        retention: Retention {
            max_bytes: u64::from(args.keep_megabytes) << 20,
            max_age_seconds: u64::from(args.keep_hours) * 3600,
        },
    };
    truetick_server::serve(pack, &settings)
}
