//! `/ws`: finds out who is connecting, and hands the socket to the tick.

use super::{App, Failure, Shared, upgrade};
use crate::server::socket::Socket;
use crate::server::{random_bytes, unix_seconds};
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use truetick_protocol::{Codec, MAX_ID_BYTES, SyncMode, close};
use truetick_store::{Admission, Store};
use truetick_zone::{Login, Options, Traveller};

/// From a guest's last login.
const TOKEN_SECONDS: u64 = 30 * 24 * 3600;
pub(super) const MAX_LOGINS_UNDER_WAY: usize = 4_096;
const MAX_NAME_CHARS: usize = 32;
const UNAVAILABLE: (u16, &str) = (close::UNAVAILABLE, "the world is unavailable");

#[derive(Deserialize)]
pub(super) struct Wishes {
    token: Option<String>,
    name: Option<String>,
    #[serde(default)]
    codec: Codec,
    #[serde(default)]
    sync: SyncMode,
    v: Option<std::num::NonZeroU32>,
    client: Option<String>,
}

pub(super) async fn connect(
    State(app): Shared,
    query: Result<Query<Wishes>, QueryRejection>,
    request: Request,
) -> Result<Response, Failure> {
    let Query(mut wishes) = query?;
    if wishes.client.as_ref().is_some_and(|client| client.len() > MAX_ID_BYTES) {
        return Err(Failure::bad_request(format!("client is longer than {MAX_ID_BYTES} bytes")));
    }
    wishes.token = upgrade::token(request.headers()).or(wishes.token);
    let busy = |_| {
        Failure(StatusCode::SERVICE_UNAVAILABLE, "busy", "too many logins are under way".into())
    };
    let permit = app.logins.clone().try_acquire_owned().map_err(busy)?;
    let (response, upgraded) = upgrade::accept(request)?;
    let hand_over = async move {
        let _permit = permit;
        let (stream, early) = upgraded.await?;
        let socket = Socket::new(stream.into_std()?, early)?;
        match log_in(&app, wishes).await {
            Ok(login) => app.node.enter(Traveller::new(login, socket, app.node.status.now_ms())),
            Err(closing) => app.node.turn_away(socket, closing),
        }
        anyhow::Ok(())
    };
    tokio::spawn(async {
        hand_over.await.inspect_err(|error| tracing::debug!("a login failed: {error}"))
    });
    Ok(response)
}

async fn log_in(app: &App, wishes: Wishes) -> Result<Login, (u16, &'static str)> {
    let is_new = wishes.token.is_none();
    if app.node.trouble().is_some() {
        return Err(UNAVAILABLE);
    }
    // The zone decides this too, but by then a guest would have been stored for nothing.
    if is_new && app.node.status.metrics.players.get() >= app.content().limits.max_players.into() {
        return Err((close::UNAVAILABLE, "the server is full"));
    }
    let random = || {
        random_bytes()
            .map(|bytes| blake3::Hash::from_bytes(bytes).to_string())
            .map_err(|_| UNAVAILABLE)
    };
    let session_token = wishes.token.map_or_else(random, Ok)?;
    let client = wishes.client.filter(|client| !client.is_empty()).map_or_else(random, Ok)?;
    let token_hash = blake3::derive_key("truetick session token", session_token.as_bytes());
    let admission = if is_new {
        let by_chance =
            || format!("Guest {:04}", u16::from_le_bytes([token_hash[0], token_hash[1]]) % 10_000);
        Admission::NewGuest {
            name: wishes.name.as_deref().and_then(tidy_name).unwrap_or_else(by_chance),
            token_hash,
        }
    } else {
        Admission::Returning { token_hash }
    };
    let now = unix_seconds();
    let admitted = app.node.store(move |store| store.admit(&[admission], now, now + TOKEN_SECONDS));
    let admitted = admitted
        .await
        .map_err(|_| UNAVAILABLE)?
        .pop()
        .flatten()
        .ok_or((close::BAD_TOKEN, "the token is bad or has expired"))?;
    let options = Options {
        codec: wishes.codec,
        sync: wishes.sync,
        version: wishes.v.map(u32::from),
        client,
    };
    Ok(Login { player: admitted.player, name: admitted.name, session_token, options })
}

fn tidy_name(wish: &str) -> Option<String> {
    let printable: String = wish.chars().filter(|letter| !letter.is_control()).collect();
    Some(printable.trim().chars().take(MAX_NAME_CHARS).collect::<String>())
        .filter(|name| !name.is_empty())
}
