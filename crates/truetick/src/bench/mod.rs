//! `truetick bench`: the server as its own process, against bots on real WebSockets.

mod bots;
mod interrupt;
mod metrics;
mod process;
mod report;
mod scenario;
mod server;
mod town;
mod walker;

use anyhow::{Context, Result, anyhow, ensure};
use bots::Bots;
use process::Usage;
use report::{Run, Sample};
use scenario::Scenario;
use server::Server;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use truetick_protocol::Codec;

const MAX_BOTS: u32 = 20_000;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Workload {
    /// Everyone walks, on a map so large that each sees about 50 others
    Field,
    /// Everyone walks in a square of 20 by 20 units, and sees everyone
    Crowd,
    /// Townsfolk live by their needs, ten cells to each, and spectators follow them
    Town,
}

impl Workload {
    /// `None` for the one without players.
    fn scenario(self) -> Option<Scenario> {
        match self {
            Self::Field => Some(Scenario::Field),
            Self::Crowd => Some(Scenario::Crowd),
            Self::Town => None,
        }
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// What to measure
    #[arg(value_name = "SCENARIO")]
    workload: Workload,
    /// How many bots play, or how many townsfolk live in the town
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=200_000))]
    players: u32,
    /// How many follow the town's Life stream
    #[arg(long, value_name = "N", default_value_t = 100)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1_000))]
    spectators: u16,
    /// How messages are written: json or binary
    #[arg(long, default_value = "binary", value_parser = parse_codec)]
    codec: Codec,
    /// How long to measure
    #[arg(long, env = "MEASURE_S", default_value_t = 15)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=86_400))]
    seconds: u32,
    /// How long the bots play before that
    #[arg(long, value_name = "SECONDS", env = "WARMUP_S", default_value_t = 5)]
    warmup_seconds: u16,
    /// The core that the server is pinned to [default: the first]
    #[arg(long, value_name = "CORE", env = "SERVER_CORE")]
    server_core: Option<usize>,
    /// The core that the bots are pinned to [default: another one]
    #[arg(long, value_name = "CORE", env = "LOAD_CORE")]
    load_core: Option<usize>,
    /// Keep the run's history in this new or empty folder
    #[arg(long, value_name = "DIR")]
    keep_data: Option<PathBuf>,
    /// Print the figures as one line of JSON
    #[arg(long)]
    json: bool,
}

fn parse_codec(name: &str) -> Result<Codec, &'static str> {
    serde_json::from_value(name.into()).map_err(|_| "the codecs are json and binary")
}

pub(crate) fn run(args: Args) -> Result<()> {
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build, so its figures say little; use --release");
    }
    let scenario = args.workload.scenario();
    ensure!(scenario.is_none() || args.players <= MAX_BOTS, "at most {MAX_BOTS} bots can play");
    let (server_core, load_core) = choose_cores(&args)?;
    rlimit::increase_nofile_limit(u64::MAX).context("cannot raise the limit on open files")?;
    process::pin_to(load_core)?;
    interrupt::listen()?;

    // A child inherits its core, so the server sees only one from its very start.
    process::pin_to(server_core)?;
    let world =
        scenario.map_or_else(|| town::world_toml(args.players), |it| it.world_toml(args.players));
    // Just under the measured time, so that a checkpoint falls inside it.
    let checkpoint_seconds = (args.seconds - 1).max(1);
    let server =
        Server::start(&world, args.keep_data.as_deref(), checkpoint_seconds, scenario.is_none())?;
    process::pin_to(load_core)?;

    let figures = match scenario {
        Some(scenario) => {
            measure(&args, scenario, &server).and_then(|run| report::figures(&args, scenario, &run))
        }
        None => town::measure(&args, &server),
    };
    // A server that died is the cause of whatever else went wrong.
    server.stop().or_else(|error| interrupt::check().and(Err(error)))?;
    report::print(&args, &figures?)
}

fn choose_cores(args: &Args) -> Result<(usize, usize)> {
    let allowed = process::allowed_cores()?;
    let first_but = |taken| allowed.iter().copied().find(|&core| Some(core) != taken);
    let server = args.server_core.or(first_but(args.load_core)).or(args.load_core);
    let server = server.context("there is no core to run on")?;
    let load = args.load_core.or(first_but(Some(server))).unwrap_or(server);
    if server == load {
        eprintln!("warning: the server and the bots share core {load}");
    }
    Ok((server, load))
}

fn measure(args: &Args, scenario: Scenario, server: &Server) -> Result<Run> {
    let idle = Usage::of(server.pid())?;
    eprintln!("joining {} players", args.players);
    let start = Instant::now();
    let mut bots = Bots::join(&server.url(), scenario, args.players, args.codec)?;
    let joining = start.elapsed();

    eprintln!("warming up for {} s", args.warmup_seconds);
    bots.play_for(Duration::from_secs(args.warmup_seconds.into()))?;
    let before = sample(server, &mut bots)?;
    bots.take_sight();
    eprintln!("measuring for {} s", args.seconds);
    bots.play_for(Duration::from_secs(args.seconds.into()))?;
    let after = sample(server, &mut bots)?;
    Ok(Run { idle, joining, before, after, sight: bots.take_sight() })
}

/// The bots play on while the server answers, or the pause would show in the figures.
fn sample(server: &Server, bots: &mut Bots) -> Result<Sample> {
    let metrics = std::thread::scope(|scope| {
        let request = scope.spawn(|| server.metrics());
        while !request.is_finished() {
            bots.play_for(Duration::from_millis(1))?;
        }
        request.join().map_err(|_| anyhow!("reading the server's metrics panicked"))?
    })?;
    Ok(Sample {
        metrics,
        at: Instant::now(),
        server: Usage::of(server.pid())?,
        load: Usage::of(std::process::id())?,
        bots: bots.totals(),
    })
}
