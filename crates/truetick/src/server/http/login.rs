//! `/ws`: finds out who is connecting, and hands the socket to the tick.

use super::{App, Failure, Shared, upgrade};
use crate::server::door::{Address, Meter, Pass, Refusal, SessionToken};
use crate::server::socket::Socket;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Extension, Query, Request, State};
use axum::response::Response;
use schemars::JsonSchema;
use serde::Deserialize;
use std::time::Duration;
use truetick_protocol::{Codec, MAX_ID_BYTES, MAX_MESSAGE_BYTES, SyncMode};
use truetick_store::accounts::Entrant;
use truetick_zone::{Login, Options, Traveller};

const LOGIN_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Deserialize, JsonSchema)]
pub(super) struct Wishes {
    /// A session token or a JWT. Without one, the client is a new guest.
    token: Option<String>,
    /// A new guest's name.
    name: Option<String>,
    #[serde(default)]
    codec: Codec,
    #[serde(default)]
    sync: SyncMode,
    /// The protocol version that the client knows.
    v: Option<std::num::NonZeroU32>,
    /// A random id of this run of the client.
    client: Option<String>,
}

pub(super) async fn connect(
    State(app): Shared,
    Extension(address): Extension<Address>,
    query: Result<Query<Wishes>, QueryRejection>,
    request: Request,
) -> Result<Response, Failure> {
    let Query(mut wishes) = query?;
    if wishes.client.as_ref().is_some_and(|client| client.len() > MAX_ID_BYTES) {
        return Err(Failure::bad_request(format!("client is longer than {MAX_ID_BYTES} bytes")));
    }
    wishes.token = upgrade::token(request.headers()).or(wishes.token);
    let (response, upgraded) = upgrade::accept(request)?;
    let hand_over = async move {
        let (stream, early) = upgraded.await?;
        let meter = |pass| Box::new(Meter { status: app.node.status.clone(), pass });
        let mut socket = Socket::new(stream.into_std()?, early, MAX_MESSAGE_BYTES, meter(None))?;
        let logging_in = log_in(&app, address, wishes);
        match tokio::time::timeout(LOGIN_TIMEOUT, logging_in).await.unwrap_or(Err(Refusal::Busy)) {
            Ok((pass, login, muted_until_ms)) => {
                socket.set_witness(meter(Some(pass)));
                enter(&app, address, login, muted_until_ms, socket);
            }
            Err(refusal) => {
                tracing::debug!(%address, reason = refusal.label(), "refused a login");
                app.node.status.metrics.count_refused_join(refusal.label());
                app.node.turn_away(socket, refusal.closing());
            }
        }
        anyhow::Ok(())
    };
    tokio::spawn(async {
        hand_over.await.inspect_err(|error| tracing::debug!("a login failed: {error}"))
    });
    Ok(response)
}

/// Also returns when a mute ends.
async fn log_in(
    app: &App,
    address: Address,
    wishes: Wishes,
) -> Result<(Pass, Login, u64), Refusal> {
    let pass = app.door.gate.pass(address)?;
    let random = || SessionToken::new().map(|it| it.0).map_err(|_| Refusal::Unavailable);
    let client = wishes.client.filter(|client| !client.is_empty()).map_or_else(random, Ok)?;
    let (Entrant { player, name, standing, .. }, SessionToken(session_token)) =
        app.door.log_in(address, wishes.token, wishes.name.as_deref()).await?;
    let version = wishes.v.map(u32::from);
    let options = Options { codec: wishes.codec, sync: wishes.sync, version, client };
    Ok((pass, Login { player, name, session_token, options }, standing.muted_until_ms))
}

fn enter(app: &App, address: Address, login: Login, muted_until_ms: u64, socket: Socket) {
    tracing::debug!(player = %login.player, %address, "connected");
    let token_mark = SessionToken::mark(&SessionToken(login.session_token.clone()).hash());
    let mut traveller = Traveller::new(login, socket, app.node.status.now_ms());
    (traveller.passport.muted_until_ms, traveller.passport.token_mark) =
        (muted_until_ms, token_mark);
    app.node.enter(traveller);
}
