//! Ties a zone to sockets, threads and a store.
//!
//! | thread | does |
//! | --- | --- |
//! | main | HTTP and logins, until a socket is handed to the tick |
//! | tick, and its I/O shards | read every socket, step, and write every socket once the tick is stored |
//! | writer | commits ticks, loads characters, admits players |
//! | keeper | checkpoints, pruning, and folding in SQLite's log |
//! | reload | watches, loads and checks the world folder |
//! | life, spectators | encode the Life stream, and serve it |

mod http;
mod keeper;
pub(crate) mod life;
mod metrics;
mod patching;
mod socket;
mod status;
mod system;
mod tick_loop;
mod writer;

use anyhow::{Context, anyhow};
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use system::*;
use truetick_content::WorldPack;
use truetick_sim::{Chronicle, Secret};
use truetick_store::{Retention, Route, Sqlite, Store};
use truetick_zone::{HASHES_KEPT, History, Zone};

const LAST_SPECTATOR_WAIT: Duration = Duration::from_millis(500);

pub(crate) struct Settings {
    /// `None` for the starter world.
    pub world: Option<PathBuf>,
    pub watch: bool,
    pub listen: String,
    pub life: Option<life::Settings>,
    pub data: PathBuf,
    pub seed: Option<u64>,
    pub admin_token: Option<String>,
    pub io_threads: usize,
    pub checkpoint_ticks: u32,
    pub retention: Retention,
}

/// Runs until it is told to stop.
pub(crate) fn serve(pack: WorldPack, mut settings: Settings) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let told_to_stop = runtime.block_on(async { stop_signal() })?;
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
    let life = settings.life.take().map(listen_for_spectators).transpose()?.flatten();
    let (mut zone, hashes) = recover(&mut store, &pack)
        .with_context(|| format!("cannot open {}", settings.data.display()))?;

    let content = pack.content.clone();
    let status = Arc::new(status::Status::new(hashes, http::Edition::new(pack)));
    let (mut patches, orders) = patching::Gate::new();
    let first_patch = (zone.world().content().hash != content.hash).then(|| {
        tracing::info!("the world folder has changed: its content takes over in the next tick");
        patches.admit_checked(status.edition(), &mut zone)
    });
    status.note_chronicle(zone.world().entity(Chronicle::id()));
    let life_address = life.as_ref().map(|(_, address, _)| *address);
    let start_life =
        |(listener, _, settings)| life::start(listener, settings, zone.world(), &status);
    let feed = life.map(start_life).transpose()?;
    let (requests, requests_in) = mpsc::channel();
    let (flushed_out, flushed) = mpsc::channel();
    let (arrivals, arrivals_in) = mpsc::sync_channel(http::MAX_LOGINS_UNDER_WAY);
    let (checkpoints, checkpoints_in) = mpsc::sync_channel(1);
    let keeper = keeper::Keeper {
        store: store.connect_again()?,
        retention: settings.retention,
        status: status.clone(),
    };
    let keeper = spawn_yielding("keeper", move || keeper.run(&checkpoints_in))?;
    let writer_status = status.clone();
    spawn("writer", move || writer::run(store, &requests_in, &flushed_out, &writer_status))?;

    let (world_name, zone_id) = (content.name.clone(), zone.world().head().zone.clone());
    let channels = tick_loop::Channels {
        arrivals: arrivals_in,
        requests: requests.clone(),
        flushed,
        checkpoints,
        life: feed,
        patches,
    };
    let tick_loop = tick_loop::TickLoop::new(zone, channels, status.clone(), &settings)?;
    let (is_ticking, stopped_ticking) = tokio::sync::oneshot::channel::<()>();
    let ticking = spawn("tick", move || {
        let _until_this_thread_ends = is_ticking;
        tick_loop.run()
    })?;

    let reloader = settings.world.map(|folder| patching::Reloader {
        folder,
        data: settings.data,
        zone: zone_id.clone(),
        orders,
        status: status.clone(),
    });
    let app = http::App::new(
        zone_id,
        status.clone(),
        http::Door { requests, arrivals },
        settings.admin_token,
        life_address.map(|address| address.port()),
        reloader.map(|reloader| reloader.start(settings.watch)).transpose()?,
    );
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    let serve_http = async {
        // Only the new folder's files are at hand, and nobody may see them before their tick.
        if let Some(committed) = first_patch
            && committed.await.is_err()
        {
            return;
        }
        println!("{world_name} is running. Play at http://{address} (clients: ws://{address}/ws)");
        if let Some(life) = life_address {
            println!("Watch the town at /town (spectators: ws://{life})");
        }
        http::accept::serve(listener, http::router(app)).await
    };
    runtime.block_on(async {
        tokio::select! {
            () = serve_http => {}
            _ = stopped_ticking => {}
            () = told_to_stop => tracing::info!("stopping"),
        }
    });
    status.stop();
    let ticked = ticking
        .join()
        .map_err(|_| anyhow!("the tick panicked; nothing that was confirmed is lost"));
    let kept = keeper.join().map_err(|_| anyhow!("the checkpoint thread panicked"))?;
    let deadline = Instant::now() + LAST_SPECTATOR_WAIT;
    while status.metrics.spectators.get() > 0 && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(10));
    }
    ticked??;
    kept.context("the last checkpoint was not written; nothing that was confirmed is lost")
}

type LifeListener = (std::net::TcpListener, std::net::SocketAddr, life::Settings);

fn listen_for_spectators(settings: life::Settings) -> anyhow::Result<Option<LifeListener>> {
    match listen(&settings.listen, "--life-listen") {
        Ok((listener, address)) => {
            if !address.ip().is_loopback() && settings.token.is_none() {
                tracing::warn!(
                    "anyone who reaches {address} sees the whole town: --life-token guards it"
                );
            }
            Ok(Some((listener, address, settings)))
        }
        Err(error) if settings.is_required => Err(error),
        Err(error) => {
            tracing::warn!("the Life stream is off: {error:#}");
            Ok(None)
        }
    }
}

fn recover(
    store: &mut Sqlite,
    pack: &WorldPack,
) -> anyhow::Result<(Zone<socket::Socket>, truetick_zone::Hashes)> {
    let began = Instant::now();
    let recovered = truetick_store::recover(store, 0)?;
    if let Some(recovered) = &recovered {
        patching::check_start(store, recovered, &pack.content)?;
    }
    let (world, route) = truetick_store::resume(store, recovered, &pack.content, unix_seconds())?;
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
    let hashes = history.hashes().clone();
    Ok((Zone::new(world, history), hashes))
}
