//! One run: starts the servers, lets the bots play, and samples both.

use crate::args::{Args, Workload};
use crate::bots::Bots;
use crate::process::{self, Usage};
use crate::report::{self, Figures, Run, Sample, ServerSample};
use crate::scenario::Scenario;
use crate::server::Server;
use crate::{aim, interrupt, town};
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::time::{Duration, Instant};

const MAX_BOTS: u32 = 20_000;

/// The server under test is the running program, started again with `serve`.
pub fn run(args: Args) -> Result<()> {
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build, so its figures say little; use --release");
    }
    let scenario = Scenario::of(args.workload);
    ensure!(scenario.is_none() || args.players <= MAX_BOTS, "at most {MAX_BOTS} bots can play");
    ensure!(
        args.tick_rate == 10 || !matches!(args.workload, Workload::Town),
        "`town` runs at 10 ticks a second"
    );
    ensure!(scenario.is_some() || args.tls_cert.is_none(), "`town` and `aim` run without TLS");
    rlimit::increase_nofile_limit(u64::MAX).context("cannot raise the limit on open files")?;
    interrupt::listen()?;
    let figures = match (&args.url, scenario) {
        (None, _) => with_own_servers(&args, scenario)?,
        (Some(url), Some(scenario @ (Scenario::Field | Scenario::Crowd))) => {
            report::figures(&args, scenario, &measure(&args, scenario, url, &[])?)?
        }
        (Some(_), _) => {
            bail!("--url takes `field` or `crowd`: the others need worlds of their own")
        }
    };
    report::print(&args, &figures)
}

fn with_own_servers(args: &Args, scenario: Option<Scenario>) -> Result<Figures> {
    let (server_core, load_core) = choose_cores(args)?;
    // A child inherits its core, so the server sees only one from its very start.
    if args.io_threads.is_none() {
        process::pin_to(server_core)?;
    }
    let nodes = 0..=usize::from(args.nats.is_some());
    let servers = nodes.map(|_| Server::start(args, scenario)).collect::<Result<Vec<_>>>()?;
    process::pin_to(load_core)?;

    let entry_node = &servers[usize::from(args.relayed)];
    let figures = match scenario {
        Some(scenario) => measure(args, scenario, &entry_node.url(), &servers)
            .and_then(|run| report::figures(args, scenario, &run)),
        None if matches!(args.workload, Workload::Aim) => aim::measure(args, entry_node),
        None => town::measure(args, entry_node),
    };
    // A server that died is the cause of whatever else went wrong.
    servers
        .into_iter()
        .rev()
        .try_for_each(Server::stop)
        .or_else(|error| interrupt::check().and(Err(error)))?;
    figures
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

/// The first of `servers` runs the zone. There are none with `--url`.
fn measure(args: &Args, scenario: Scenario, url: &str, servers: &[Server]) -> Result<Run> {
    let idle = sample_servers(servers)?;
    let start = Instant::now();
    let mut bots = Bots::join(url, scenario, args)?;
    let joining = start.elapsed();

    bots.play_phase("warming up", args.warmup_seconds.into())?;
    let before = sample(servers, &mut bots)?;
    bots.take_observations();
    bots.play_phase("measuring", args.seconds)?;
    let after = sample(servers, &mut bots)?;
    Ok(Run { idle, joining, before, after, observed: bots.take_observations() })
}

fn sample_servers(servers: &[Server]) -> Result<Option<ServerSample>> {
    let Some(first) = servers.first() else { return Ok(None) };
    let (metrics, mut usage) = (first.metrics()?, Usage::of(first.pid())?);
    servers[1..].iter().try_for_each(|other| Usage::of(other.pid()).map(|it| usage.add(it)))?;
    Ok(Some(ServerSample { metrics, usage }))
}

/// The bots play on while the server answers, or the pause would show in the figures.
fn sample(servers: &[Server], bots: &mut Bots) -> Result<Sample> {
    let server = std::thread::scope(|scope| {
        let request = scope.spawn(|| sample_servers(servers));
        while !request.is_finished() {
            bots.play_for(Duration::from_millis(1))?;
        }
        request.join().map_err(|_| anyhow!("reading the server's metrics panicked"))?
    })?;
    Ok(Sample {
        server,
        at: Instant::now(),
        load: Usage::of(std::process::id()).ok(),
        bots: bots.totals(),
    })
}
