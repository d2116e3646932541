//! Starts the server's parts, ties them together, and stops them.

use crate::auth::{Auth, Verifier};
use crate::cluster_messages;
use crate::reload::Reloader;
use crate::running_clock::RunningClock;
use crate::settings::{LifeSettings, Settings};
use crate::{certificate, http, webhooks};
use anyhow::Context;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};
use tokio::sync::watch;
use truetick_bus::Bus;
use truetick_content::WorldPack;
use truetick_host::system::{listen, raise_file_limit, random_bytes, stop_signal};
use truetick_host::{
    Bundles, Clock, DbPool, Metrics, NodeHandle, Scheduler, Services, Subscriber, life,
};
use truetick_node::{Config, Node, Query, Target, open_world};
use truetick_sim::Secret;
use truetick_store::{Access, Database, Retention, ZoneStore, prune};

const LIFE_PATH: &str = "/life";
const LAST_CLOSE_WAIT: Duration = Duration::from_millis(500);
/// About a millisecond of copying.
const CHECKPOINT_SLICE: usize = 2_048;

/// Runs until it is told to stop.
pub fn serve(pack: WorldPack, settings: &Settings) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let _in_runtime = runtime.enter();
    let told_to_stop = stop_signal()?;
    let max_sockets = raise_file_limit(pack.content.limits.max_players);
    truetick_host::keep_returning_memory()?;
    let jwt = Verifier::new(&settings.auth.jwt)?;

    let endpoints = webhooks::endpoints(&settings.webhooks, &pack.content)?;
    let tls = settings.tls.as_ref().map(certificate::acceptor).transpose()?;
    // Before the store, so that a port that is taken leaves it unmigrated.
    let (listener, address) = listen(&settings.listen, "--listen")?;
    let life = settings.life.as_ref();
    let (life_listener, life_address) =
        life.map(listen_for_spectators).transpose()?.flatten().unzip();
    // A proxy that has the stream on another port may be keeping it from the public.
    let life_path = (life.is_some() && settings.life_public_port.is_none()).then_some(LIFE_PATH);
    if life.is_some_and(|it| it.token.is_none()) {
        life_path.map(|_| address).into_iter().chain(life_address).for_each(warn_if_public);
    }
    let streams = life.map(|it| life::Streams::start(it.interval_tenths)).transpose()?;

    let store = open_store(settings)?;
    let name = settings.node_name.clone().unwrap_or_else(|| address.to_string());
    let subscriber = streams.clone().map(|it| it as Arc<dyn Subscriber>);
    let running = Running::start(store, pack, settings, name, subscriber)?;
    let Running { node, db, metrics, running_clock, .. } = &running;
    let auth = Auth::start(&settings.auth, jwt, max_sockets, node, db, metrics, running_clock);
    let connections = auth.connections.clone();
    endpoints.into_iter().try_for_each(|endpoint| endpoint.start(db.clone()))?;

    let (stopping, is_stopping) = watch::channel(false);
    let spectators =
        streams.map(|it| life::Spectators::start(node.clone(), it, metrics.clone(), is_stopping));
    let life_routes = spectators.transpose()?.map(|spectators| http::LifeRoutes {
        node: node.clone(),
        spectators,
        connections: connections.clone(),
        token: life.and_then(|it| it.token.clone()),
    });
    if let Some((listener, routes)) = life_listener.zip(life_routes.as_ref()) {
        routes.serve(listener, tls.clone())?;
    }
    let reloader = settings.world.clone().map(|folder| Reloader { folder, node: node.clone() });
    let app = http::App {
        node: node.clone(),
        node_id: running.config.id,
        is_cluster: running.config.is_cluster,
        db: db.clone(),
        location: settings.location.clone(),
        metrics: metrics.clone(),
        auth,
        admin_token: settings.admin_token.clone(),
        life_port: life_address.map(|it| settings.life_public_port.unwrap_or(it.port())),
        life_path,
        reloads: reloader.map(|it| it.start(settings.watch)).transpose()?,
        files: http::FileCache::default(),
    };
    let mut router = http::router(app);
    if let Some((path, routes)) = life_path.zip(life_routes) {
        router = router.nest_service(path, routes.router());
    }

    let listener = tokio::net::TcpListener::from_std(listener)?;
    let serve_http = async {
        // If the start zone stays down, `/health` and the log say why.
        drop(node.ask(Target::PatchedStartZone, Query::Progress).await);
        let name = &node.content().name;
        let (http, ws) = if tls.is_some() { ("https", "wss") } else { ("http", "ws") };
        println!("{name} is running. Play at {http}://{address} (clients: {ws}://{address}/ws)");
        let on_main_port = life_path.map(|path| format!("{address}{path}"));
        if let Some(life) = life_address.map(|it| it.to_string()).or(on_main_port) {
            println!("Watch the town at /town (spectators: {ws}://{life})");
        }
        if settings.admin_token.is_some() {
            println!("Moderate at {http}://{address}/admin, with the admin token");
        }
        http::accept::serve(listener, tls, router, connections).await
    };
    runtime.block_on(async {
        tokio::select! {
            () = serve_http => {}
            () = told_to_stop => tracing::info!("stopping"),
        }
    });
    stopping.send_replace(true);
    runtime.block_on(running.stop())
}

fn open_store(settings: &Settings) -> anyhow::Result<Database> {
    let secret = match settings.seed {
        Some(seed) => Secret::from_seed(seed),
        None => Secret(random_bytes()?),
    };
    let access = if settings.nats.is_some() { Access::Cluster } else { Access::Alone };
    let mut store = Database::open(&settings.location, secret, access)?;
    if settings.seed.is_some() && store.secret()? != secret {
        tracing::warn!("--seed is ignored: {} already has another secret", settings.location);
    }
    Ok(store)
}

/// Before anything is written that needs room.
fn prune_for_room(store: &mut Database, retention: Retention) {
    tracing::warn!("the data folder's disk is nearly full");
    if let Err(error) = prune(store, Retention { max_age_seconds: u64::MAX, ..retention }, 0) {
        tracing::error!("history was not pruned: {error}");
    }
}

/// A node, and what it runs on.
struct Running {
    config: Config,
    node: NodeHandle,
    db: DbPool,
    db_threads: Vec<JoinHandle<Database>>,
    bus: Option<Bus>,
    metrics: Arc<Metrics>,
    running_clock: RunningClock,
}

impl Running {
    fn start(
        mut store: Database,
        pack: WorldPack,
        settings: &Settings,
        name: String,
        subscriber: Option<Arc<dyn Subscriber>>,
    ) -> anyhow::Result<Self> {
        if store.is_short_of_room() {
            prune_for_room(&mut store, settings.retention);
        }
        let config = Config {
            id: u64::from_le_bytes(random_bytes()?) >> 1,
            name,
            is_cluster: settings.nats.is_some(),
            checkpoint_seconds: settings.checkpoint_seconds,
            checkpoint_slice: CHECKPOINT_SLICE,
            retention: settings.retention,
        };
        let secret = store.secret()?;
        let connect = |urls: &String| Bus::connect(urls, config.id, secret);
        let (bus, deliveries) = settings.nats.as_ref().map(connect).transpose()?.unzip();
        let opened = open_world(&mut store, &config, Arc::new(pack))
            .with_context(|| format!("cannot open {}", settings.location))?;

        let (clock, metrics) = (Clock::start(store.wall_clock_ms()?), Arc::new(Metrics::default()));
        let running_clock = RunningClock::start(&mut store, clock)?;
        let (db, db_threads) = DbPool::start(store, metrics.clone())?;
        tokio::spawn(running_clock.clone().keep_stored(db.clone()));
        let services = Services {
            scheduler: Scheduler::start(settings.threads, clock)?,
            db: db.clone(),
            send_to_nodes: cluster_messages::sender(bus.clone()),
            subscriber,
            metrics: metrics.clone(),
            bundles: Bundles(settings.data.join("panics")),
            runtime: tokio::runtime::Handle::current(),
        };
        let node = NodeHandle::start(Node::new(config.clone(), opened, clock.now_ms()), services);
        if let Some(deliveries) = deliveries {
            let node = node.clone();
            deliveries.start(move |delivery| cluster_messages::deliver(delivery, &node));
        }
        Ok(Self { config, node, db, db_threads, bus, metrics, running_clock })
    }

    async fn stop(self) -> anyhow::Result<()> {
        let stopped = self.node.stop().await;
        self.db.stop();
        tokio::task::spawn_blocking(|| DbPool::close(self.db_threads)).await?;
        if let Some(bus) = &self.bus {
            bus.flush().await;
        }
        let deadline = Instant::now() + LAST_CLOSE_WAIT;
        while self.metrics.sockets.get() > 0 && Instant::now() < deadline {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        stopped
    }
}

fn listen_for_spectators(
    settings: &LifeSettings,
) -> anyhow::Result<Option<(TcpListener, SocketAddr)>> {
    match listen(&settings.listen, "--life-listen") {
        Ok(socket) => Ok(Some(socket)),
        Err(error) if settings.is_required => Err(error),
        Err(error) => {
            tracing::warn!("the Life stream has no port of its own: {error:#}");
            Ok(None)
        }
    }
}

fn warn_if_public(address: SocketAddr) {
    if !address.ip().is_loopback() {
        tracing::warn!("anyone who reaches {address} sees the whole town: --life-token guards it");
    }
}
