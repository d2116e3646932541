//! The options of `truetick bench`.

use std::path::PathBuf;
use truetick_protocol::{Codec, SyncMode};

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(crate) enum Workload {
    /// Everyone walks, on a map so large that each sees about 50 others
    Field,
    /// Everyone walks in a square of 20 by 20 units, and sees everyone
    Crowd,
    /// A field with 2.5 monsters to each player. Everyone also fights and chats, and some loot
    Battle,
    /// A field in which nobody moves, or sends anything
    Idle,
    /// Townsfolk live by their needs, ten cells to each, and spectators follow them
    Town,
    /// Fours walk and shoot, each in a small instance
    Matches,
    /// A field in which each player keeps about twelve slow projectiles in flight
    Volleys,
    /// Pairs, of which one strafes and one shoots at what it sees, with and without a delay
    Aim,
}

#[derive(Debug, clap::Args)]
pub struct Args {
    /// What to measure
    #[arg(value_name = "SCENARIO")]
    pub(crate) workload: Workload,
    /// How many bots play, or how many townsfolk live in the town
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=1_000_000))]
    pub(crate) players: u32,
    /// Ticks in a second: 10, 20, 30 or 60. Bots act ten times a second at any rate
    #[arg(long, value_name = "RATE", default_value_t = 10, conflicts_with = "url", value_parser = parse_rate)]
    pub(crate) tick_rate: u32,
    /// In `aim`: the round trip of those who have a delay
    #[arg(long, value_name = "MS", default_value_t = 150)]
    pub(crate) round_trip_ms: u16,
    /// How many follow the town's Life stream
    #[arg(long, value_name = "N", default_value_t = 100)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1_000))]
    pub(crate) spectators: u16,
    /// How messages are written: json or binary
    #[arg(long, default_value = "binary", value_parser = parse_codec)]
    pub(crate) codec: Codec,
    /// How movement reaches the bots: snapshot or relay
    #[arg(long, default_value = "snapshot", value_parser = parse_sync)]
    pub(crate) sync: SyncMode,
    /// Bots click on each waypoint, instead of asking for every step
    #[arg(long)]
    pub(crate) clicks: bool,
    /// Aim `field` or `crowd` at your own running server, such as ws://localhost:3000. Each bot
    /// becomes a guest there
    #[arg(long, conflicts_with_all = ["keep_data", "store", "io_threads", "server_core"])]
    pub(crate) url: Option<String>,
    /// Measure this build of the server, with the same bots and world [default: this one]
    #[arg(long, value_name = "PATH", conflicts_with = "url")]
    pub(crate) server_binary: Option<PathBuf>,
    /// Add this script to the workload's world, to see what its hooks cost
    #[arg(long, value_name = "FILE", conflicts_with = "url")]
    pub(crate) script: Option<PathBuf>,
    /// Measure with TLS. The bots trust this certificate, which must be for 127.0.0.1
    #[arg(long, value_name = "FILE", requires = "tls_key", conflicts_with = "url")]
    pub(crate) tls_cert: Option<PathBuf>,
    /// Its private key
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    pub(crate) tls_key: Option<PathBuf>,
    /// Store the world in this empty PostgreSQL database
    #[arg(long, value_name = "postgres://…", conflicts_with = "keep_data")]
    pub(crate) store: Option<String>,
    /// Start two nodes that share this NATS server, and measure both. The first runs the zone
    #[arg(long, value_name = "URL", requires = "store")]
    pub(crate) nats: Option<String>,
    /// Connect the bots to the second node
    #[arg(long, requires = "nats")]
    pub(crate) relayed: bool,
    /// Let the server use every core, with this many threads for its sockets
    #[arg(long, value_name = "COUNT", conflicts_with = "server_core")]
    pub(crate) io_threads: Option<std::num::NonZeroUsize>,
    /// How long to measure
    #[arg(long, env = "MEASURE_S", default_value_t = 15)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=86_400))]
    pub(crate) seconds: u32,
    /// How long the bots play before that
    #[arg(long, value_name = "SECONDS", env = "WARMUP_S", default_value_t = 5)]
    pub(crate) warmup_seconds: u16,
    /// The core that the server is pinned to [default: the first]
    #[arg(long, value_name = "CORE", env = "SERVER_CORE")]
    pub(crate) server_core: Option<usize>,
    /// The core that the bots are pinned to [default: another one]
    #[arg(long, value_name = "CORE", env = "LOAD_CORE")]
    pub(crate) load_core: Option<usize>,
    /// Keep the run's history in this new or empty folder
    #[arg(long, value_name = "DIR")]
    pub(crate) keep_data: Option<PathBuf>,
    /// Print the figures as one line of JSON
    #[arg(long)]
    pub(crate) json: bool,
}

fn parse_codec(name: &str) -> Result<Codec, &'static str> {
    serde_json::from_value(name.into()).map_err(|_| "the codecs are json and binary")
}

fn parse_rate(text: &str) -> Result<u32, &'static str> {
    text.parse()
        .ok()
        .filter(|it| [10, 20, 30, 60].contains(it))
        .ok_or("the rates are 10, 20, 30 and 60")
}

fn parse_sync(name: &str) -> Result<SyncMode, &'static str> {
    serde_json::from_value(name.into()).map_err(|_| "the sync modes are snapshot and relay")
}
