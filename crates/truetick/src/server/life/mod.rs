//! The Life stream. The tick only hands over each committed tick's changes; one thread encodes and
//! compresses them, and another serves the sockets. Both give way to the tick.

mod feed;
mod follower;
mod mirror;
mod publisher;
mod ring;
mod spectator;
mod stream;

pub(super) use feed::Feed;
pub(super) use stream::Stream;

use super::door::{Address, Gate};
use super::http::{Failure, accept, is_token, upgrade};
use super::node::{Node, Place};
use axum::Router;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Extension, Path, Query, Request, State};
use axum::response::Response;
use axum::routing::get;
use follower::Followers;
use publisher::Start;
use serde::Deserialize;
use std::sync::Arc;
use std::time::Duration;
use stream::Watcher;
use tokio::sync::Semaphore;
use truetick_protocol::close;
use truetick_sim::ZoneId;

const MAX_SPECTATORS: usize = 1_024;
/// Long enough for a zone to wake or move.
const FIND_TIME: Duration = Duration::from_secs(10);

pub(crate) struct Settings {
    pub listen: String,
    /// When false the address is only the default, and the world does not stay down for it.
    pub is_required: bool,
    pub token: Option<String>,
    pub interval_ticks: u32,
}

/// What all spectators share.
struct Gallery {
    node: Arc<Node>,
    gate: Arc<Gate>,
    token: Option<String>,
    seats: Arc<Semaphore>,
    followers: Followers,
}

impl Gallery {
    async fn join(&self, zone: &ZoneId) -> Option<(Watcher, Start)> {
        let find = async {
            loop {
                if let Some(place) = self.node.locate(zone).await {
                    break place;
                }
            }
        };
        match tokio::time::timeout(FIND_TIME, find).await.ok()? {
            Place::Here(hosted) => {
                let watcher = Watcher::new(hosted.life.clone()?);
                watcher.0.start().await.map(|start| (watcher, start))
            }
            Place::There(_) => self.followers.join(&self.node, zone).await,
        }
    }
}

pub(super) fn serve(listener: std::net::TcpListener, gate: Arc<Gate>) -> anyhow::Result<()> {
    let node = gate.node.clone();
    let token = node.settings.life.as_ref().and_then(|settings| settings.token.clone());
    let seats = Arc::new(Semaphore::new(MAX_SPECTATORS));
    let gallery =
        Gallery { node, gate: gate.clone(), token, seats, followers: Followers::default() };
    let router = Router::new()
        .route("/", get(connect))
        .route("/zones/{zone}", get(connect))
        .fallback(async || Failure::not_found())
        .with_state(Arc::new(gallery));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    super::spawn_yielding("spectators", move || {
        runtime.block_on(accept::serve(listener, router, gate))
    })?;
    Ok(())
}

#[derive(Deserialize)]
struct Credentials {
    token: Option<String>,
}

async fn connect(
    State(gallery): State<Arc<Gallery>>,
    Extension(address): Extension<Address>,
    zone: Option<Path<String>>,
    query: Result<Query<Credentials>, QueryRejection>,
    request: Request,
) -> Result<Response, Failure> {
    let content = gallery.node.content();
    let zone = zone.map_or(content.start_zone.clone(), |Path(zone)| zone.as_str().into());
    if !content.zones.contains_key(&zone) {
        return Err(Failure::not_found());
    }
    let given = upgrade::token(request.headers()).or(query?.0.token);
    let seat = if gallery.token.as_ref().is_some_and(|token| !is_token(given.as_deref(), token)) {
        Err((close::BAD_TOKEN, "this stream needs its token"))
    } else {
        let seat = gallery.seats.clone().try_acquire_owned().ok();
        seat.zip(gallery.gate.pass(address).ok()).ok_or((close::UNAVAILABLE, "too many spectators"))
    };
    let (response, upgraded) = upgrade::accept(request)?;
    tokio::spawn(async move {
        match upgraded.await {
            Ok(upgraded) => spectator::serve(&gallery, &zone, upgraded, seat).await,
            Err(error) => tracing::debug!("a spectator's upgrade failed: {error}"),
        }
    });
    Ok(response)
}
