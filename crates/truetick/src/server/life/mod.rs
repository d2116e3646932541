//! The Life stream. The tick only hands over each committed tick's changes; one thread encodes and
//! compresses them, and another serves the sockets. Both give way to the tick.

mod feed;
mod mirror;
mod publisher;
mod ring;
mod spectator;

pub(super) use feed::Feed;

use super::http::{Failure, accept, is_token, upgrade};
use super::status::Status;
use axum::Router;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, Request, State};
use axum::response::Response;
use axum::routing::get;
use publisher::Message;
use ring::Ring;
use serde::Deserialize;
use std::sync::{Arc, mpsc};
use tokio::sync::Semaphore;
use truetick_protocol::close;
use truetick_sim::{World, ZoneId};

const MAX_SPECTATORS: usize = 1_024;

pub(crate) struct Settings {
    pub listen: String,
    /// When false the address is only the default, and the world does not stay down for it.
    pub is_required: bool,
    pub token: Option<String>,
    pub interval_ticks: u32,
}

/// What all spectators share.
struct Gallery {
    zone: ZoneId,
    token: Option<String>,
    seats: Arc<Semaphore>,
    publisher: mpsc::Sender<Message>,
    ring: Arc<Ring>,
    status: Arc<Status>,
}

pub(super) fn start(
    listener: std::net::TcpListener,
    settings: Settings,
    world: &World,
    status: &Arc<Status>,
) -> anyhow::Result<Feed> {
    let (publisher, messages) = mpsc::channel();
    let ring = Arc::new(Ring::new(settings.interval_ticks));
    let feed = Feed::new(publisher.clone(), world);
    let state = publisher::Publisher::new(
        ring.clone(),
        status.clone(),
        settings.interval_ticks,
        feed.in_flight(),
    );
    super::spawn_yielding("life", move || state.run(&messages))?;

    let (zone, seats) = (world.head().zone.clone(), Arc::new(Semaphore::new(MAX_SPECTATORS)));
    let gallery =
        Gallery { zone, token: settings.token, seats, publisher, ring, status: status.clone() };
    let router = Router::new()
        .route("/", get(connect))
        .route("/zones/{zone}", get(connect))
        .fallback(async || Failure::not_found())
        .with_state(Arc::new(gallery));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    super::spawn_yielding("spectators", move || runtime.block_on(accept::serve(listener, router)))?;
    Ok(feed)
}

#[derive(Deserialize)]
struct Credentials {
    token: Option<String>,
}

async fn connect(
    State(gallery): State<Arc<Gallery>>,
    zone: Option<Path<String>>,
    query: Result<Query<Credentials>, QueryRejection>,
    request: Request,
) -> Result<Response, Failure> {
    if zone.is_some_and(|Path(zone)| zone != gallery.zone.as_str()) {
        return Err(Failure::not_found());
    }
    let given = upgrade::token(request.headers()).or(query?.0.token);
    let seat = if gallery.token.as_ref().is_some_and(|token| !is_token(given.as_deref(), token)) {
        Err((close::BAD_TOKEN, "this stream needs its token"))
    } else {
        gallery
            .seats
            .clone()
            .try_acquire_owned()
            .map_err(|_| (close::UNAVAILABLE, "too many spectators"))
    };
    let (response, upgraded) = upgrade::accept(request)?;
    tokio::spawn(async move {
        match upgraded.await {
            Ok(upgraded) => spectator::serve(&gallery, upgraded, seat).await,
            Err(error) => tracing::debug!("a spectator's upgrade failed: {error}"),
        }
    });
    Ok(response)
}
