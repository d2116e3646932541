//! Ties a zone to sockets, threads and a store.
//!
//! | thread | does |
//! | --- | --- |
//! | main | HTTP and logins, until a socket is handed to the tick |
//! | tick, and its I/O shards | read every socket, step, and write every socket once the tick is stored |
//! | writer | commits ticks, loads characters, admits players |
//! | keeper | checkpoints, pruning, and folding in SQLite's log |

mod http;
mod keeper;
mod metrics;
mod socket;
mod status;
mod tick_loop;
mod writer;

use anyhow::{Context, anyhow};
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::{Instant, SystemTime};
use truetick_content::WorldPack;
use truetick_sim::Secret;
use truetick_store::{Retention, Route, Sqlite, Store};
use truetick_zone::{HASHES_KEPT, History, Zone};

/// A whole server's players may come back at once after a restart.
const LISTEN_BACKLOG: i32 = 4_096;
/// For the store, the listeners and HTTP requests.
const SPARE_FILES: u64 = 256;

pub(crate) struct Settings {
    pub listen: String,
    pub data: PathBuf,
    pub seed: Option<u64>,
    pub admin_token: Option<String>,
    pub io_threads: usize,
    pub checkpoint_ticks: u32,
    pub retention: Retention,
}

/// Runs until it is told to stop.
pub(crate) fn serve(pack: WorldPack, settings: Settings) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let _inside = runtime.enter();
    let told_to_stop = stop_signal()?;
    raise_file_limit(pack.content.limits.max_players);

    let secret = match settings.seed {
        Some(seed) => Secret::from_seed(seed),
        None => Secret(random_bytes()?),
    };
    let mut store = Sqlite::open(&settings.data, secret)?;
    if settings.seed.is_some() && store.secret()? != secret {
        tracing::warn!("--seed is ignored: {} already has another secret", settings.data.display());
    }
    let (listener, address) = listen(&settings.listen, "--listen")?;
    let (zone, history) = recover(&mut store, &pack)
        .with_context(|| format!("cannot open {}", settings.data.display()))?;

    let status = Arc::new(status::Status::new(history));
    let (requests, requests_in) = mpsc::channel();
    let (flushed_out, flushed) = mpsc::channel();
    let (arrivals, arrivals_in) = mpsc::sync_channel(http::MAX_LOGINS_UNDER_WAY);
    let (checkpoints, checkpoints_in) = mpsc::sync_channel(1);
    let keeper = keeper::Keeper {
        store: store.connect_again()?,
        retention: settings.retention,
        status: status.clone(),
    };
    let keeper = spawn("keeper", move || keeper.run(&checkpoints_in))?;
    let writer_status = status.clone();
    spawn("writer", move || writer::run(store, &requests_in, &flushed_out, &writer_status))?;

    let (world_name, zone_id) = (pack.content.name.clone(), zone.world().head().zone.clone());
    let channels = tick_loop::Channels {
        arrivals: arrivals_in,
        requests: requests.clone(),
        flushed,
        checkpoints,
    };
    let tick_loop = tick_loop::TickLoop::new(zone, channels, status.clone(), &settings)?;
    let (is_ticking, stopped_ticking) = tokio::sync::oneshot::channel::<()>();
    let ticking = spawn("tick", move || {
        let _until_this_thread_ends = is_ticking;
        tick_loop.run()
    })?;

    let app = http::App::new(
        pack,
        zone_id,
        status.clone(),
        http::Door { requests, arrivals },
        settings.admin_token,
    );
    println!("{world_name} is running. Play at http://{address} (clients: ws://{address}/ws)");
    runtime.block_on(async {
        tokio::select! {
            _ = axum::serve(listener, http::router(app)) => {}
            _ = stopped_ticking => {}
            () = told_to_stop => tracing::info!("stopping"),
        }
    });
    status.stop();
    let ticked = ticking
        .join()
        .map_err(|_| anyhow!("the tick panicked; nothing that was confirmed is lost"));
    let kept = keeper.join().map_err(|_| anyhow!("the checkpoint thread panicked"))?;
    ticked??;
    kept.context("the last checkpoint was not written; nothing that was confirmed is lost")
}

fn recover(
    store: &mut Sqlite,
    pack: &WorldPack,
) -> truetick_store::Result<(Zone<socket::Socket>, truetick_zone::Hashes)> {
    let began = Instant::now();
    let (world, route) = truetick_store::start(store, &pack.content, unix_seconds())?;
    let mut history = History::default();
    truetick_store::each_headline(store, &world, HASHES_KEPT, |tick, hash, news| {
        history.push(tick, hash, news)
    })?;
    let (tick, ms) = (world.tick(), began.elapsed().as_millis());
    match route {
        Route::Fresh => tracing::info!("founded a new world"),
        Route::Journal { ticks } => {
            tracing::info!("recovered tick {tick} in {ms} ms, running {ticks} ticks again")
        }
        Route::Ledger { ticks } => tracing::warn!(
            "recovered tick {tick} in {ms} ms through the ledger of {ticks} ticks, and began a new hash chain: \
             possessions and progress are whole, while positions and timers step back"
        ),
    }
    let (hashes, is_outdated) =
        (history.hashes().clone(), world.content().hash != pack.content.hash);
    let mut zone = Zone::new(world, history);
    if is_outdated {
        tracing::info!("the world folder has changed: its content takes over in the next tick");
        zone.patch(pack.content.clone());
    }
    Ok((zone, hashes))
}

fn listen(address: &str, flag: &str) -> anyhow::Result<(tokio::net::TcpListener, SocketAddr)> {
    let bind = || {
        let address =
            address.to_socket_addrs()?.next().ok_or(std::io::ErrorKind::AddrNotAvailable)?;
        let socket = socket2::Socket::new(
            socket2::Domain::for_address(address),
            socket2::Type::STREAM,
            None,
        )?;
        // On Windows the same option would let two servers share a port.
        socket.set_reuse_address(cfg!(unix))?;
        socket.bind(&address.into())?;
        socket.listen(LISTEN_BACKLOG)?;
        socket.set_nonblocking(true)?;
        let listener = tokio::net::TcpListener::from_std(socket.into())?;
        listener.local_addr().map(|bound| (listener, bound))
    };
    bind()
        .with_context(|| format!("cannot listen on {address} (choose another address with {flag})"))
}

fn spawn<T: Send + 'static>(
    name: &str,
    work: impl FnOnce() -> T + Send + 'static,
) -> std::io::Result<JoinHandle<T>> {
    std::thread::Builder::new().name(name.into()).spawn(work)
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    // A file-size limit must make writes fail, like a full disk, and not end the process.
    drop(signal(SignalKind::from_raw(libc::SIGXFSZ))?);
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}

fn raise_file_limit(max_players: u32) {
    match rlimit::increase_nofile_limit(u64::MAX) {
        Ok(limit) if limit < u64::from(max_players) + SPARE_FILES => {
            tracing::warn!(
                "the open-file limit, {limit}, is too low for this world's {max_players} players"
            );
        }
        Ok(_) => {}
        Err(error) => tracing::warn!("cannot raise the open-file limit: {error}"),
    }
}

fn random_bytes<const N: usize>() -> anyhow::Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes)
        .map_err(|error| anyhow!("the system gives no random numbers: {error}"))?;
    Ok(bytes)
}

fn unix_seconds() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs())
}
