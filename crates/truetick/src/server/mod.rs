//! Ties zones to sockets, threads, a store and other nodes.
//!
//! | thread | does |
//! | --- | --- |
//! | main | HTTP, logins, and routing a socket to its zone |
//! | zone, for each that is awake; I/O shards | read every socket, step, and write every socket once the tick is stored |
//! | steward | starts and ends zones, and keeps their leases |
//! | writer | commits the ticks of all zones together, and loads characters |
//! | keeper | checkpoints, pruning, and folding in SQLite's log |
//! | desk | all other work with the store |
//! | password; jwks | hash one password; read the keys that verify JWTs |
//! | reload | watches, loads and checks the world folder |
//! | life, for each zone; spectators | encode the Life stream, and serve it |
//! | bus; relay, for each zone elsewhere | in a cluster: talk to NATS, and carry players to other nodes |

mod cluster;
pub(crate) mod door;
mod happenings;
mod http;
pub(crate) mod life;
mod metrics;
mod moderation;
mod node;
mod opening;
mod patching;
mod society;
mod socket;
mod status;
mod system;
mod zone;

use node::Node;
use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};
use system::*;
use truetick_content::WorldPack;
use truetick_store::{Location, Retention, Store};

const LAST_CLOSE_WAIT: Duration = Duration::from_millis(500);

pub(crate) struct Settings {
    /// `None` for the starter world.
    pub world: Option<PathBuf>,
    pub watch: bool,
    pub listen: String,
    pub life: Option<life::Settings>,
    /// What clients are told, when a proxy has the Life stream on another port.
    pub life_public_port: Option<u16>,
    pub location: Location,
    /// Where bundles go, wherever the store is.
    pub data: PathBuf,
    /// Makes this a node of a cluster.
    pub nats: Option<String>,
    pub node_name: Option<String>,
    pub seed: Option<u64>,
    pub admin_token: Option<String>,
    pub door: door::Settings,
    pub io_threads: usize,
    pub checkpoint_ticks: u32,
    pub retention: Retention,
}

/// Runs until it is told to stop.
pub(crate) fn serve(pack: WorldPack, mut settings: Settings) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let told_to_stop = runtime.block_on(async { stop_signal() })?;
    let max_sockets = raise_file_limit(pack.content.limits.max_players);
    let jwt = door::jwt::Verifier::new(&settings.door.jwt)?;

    let mut store = opening::open_store(&settings)?;
    let (listener, address) = listen(&settings.listen, "--listen")?;
    let life = settings.life.as_ref().map(listen_for_spectators).transpose()?.flatten();
    settings.life.take_if(|_| life.is_none() && settings.nats.is_none());
    let (id, secret) = (u64::from_le_bytes(random_bytes()?) >> 1, store.secret()?);
    let connect = |urls: &String| cluster::Bus::connect(urls, id, secret);
    let (bus, deliveries) = settings.nats.as_ref().map(connect).transpose()?.unzip();
    let opening::Opened { store, pack, prepared } =
        opening::open_world(&settings, store, pack, id)?;

    let (happenings, happened) = tokio::sync::mpsc::channel(happenings::MAX_WAITING);
    let parts = node::Parts {
        id,
        name: settings.node_name.clone().unwrap_or_else(|| address.to_string()),
        status: Arc::new(status::Status::new(http::Edition::new(pack))),
        store,
        prepared,
        bus,
        runtime: runtime.handle().clone(),
        happenings,
    };
    let (node, threads) = Node::start(settings, parts)?;
    deliveries.into_iter().for_each(|deliveries| cluster::listen(node.clone(), deliveries));
    runtime.spawn(happenings::run(node.clone(), happened));
    let door = door::Door::open(node.clone(), jwt, max_sockets);
    let gate = door.gate.clone();
    let (life_listener, life_address) = life.unzip();
    life_listener.map(|listener| life::serve(listener, gate.clone())).transpose()?;
    let reloader =
        node.settings.world.clone().map(|folder| patching::Reloader { folder, node: node.clone() });
    let reloads = reloader.map(|reloader| reloader.start(node.settings.watch)).transpose()?;
    let life_port = life_address.map(|it| node.settings.life_public_port.unwrap_or(it.port()));
    let app = http::App::new(node.clone(), door, life_port, reloads);

    runtime.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        let serve_http = async {
            // If the start zone stays down, `/health` and the log say why.
            drop(node.catch_up_with_content().await);
            let name = &node.content().name;
            println!("{name} is running. Play at http://{address} (clients: ws://{address}/ws)");
            if let Some(life) = life_address {
                println!("Watch the town at /town (spectators: ws://{life})");
            }
            http::accept::serve(listener, http::router(app), gate).await
        };
        tokio::select! {
            () = serve_http => {}
            () = told_to_stop => tracing::info!("stopping"),
        }
        stop(node.clone(), threads).await
    })
}

async fn stop(node: Arc<Node>, threads: node::Threads) -> anyhow::Result<()> {
    let stopping = node.clone();
    let stopped = tokio::task::spawn_blocking(move || stopping.stop(threads)).await?;
    if let Some(bus) = &node.bus {
        bus.flush().await;
    }
    let deadline = Instant::now() + LAST_CLOSE_WAIT;
    while node.is_closing_sockets() && Instant::now() < deadline {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    stopped
}

fn listen_for_spectators(
    settings: &life::Settings,
) -> anyhow::Result<Option<(TcpListener, SocketAddr)>> {
    match listen(&settings.listen, "--life-listen") {
        Ok((listener, address)) => {
            if !address.ip().is_loopback() && settings.token.is_none() {
                tracing::warn!(
                    "anyone who reaches {address} sees the whole town: --life-token guards it"
                );
            }
            Ok(Some((listener, address)))
        }
        Err(error) if settings.is_required => Err(error),
        Err(error) => {
            tracing::warn!("the Life stream is off: {error:#}");
            Ok(None)
        }
    }
}
