//! `/ws`: finds out who is connecting, and hands the socket to the tick.

use super::app::{App, Shared};
use super::failure::Failure;
use super::upgrade;
use crate::auth::{Address, ConnectionPermit, Refusal, SessionToken, SocketMetrics};
use axum::extract::rejection::QueryRejection;
use axum::extract::{Extension, Query, Request, State};
use axum::response::Response;
use schemars::JsonSchema;
use serde::Deserialize;
use std::time::Duration;
use truetick_host::Socket;
use truetick_protocol::{Codec, MAX_ID_BYTES, MAX_MESSAGE_BYTES, SyncMode, Verbosity, close};
use truetick_store::accounts::{LoggedIn, token_mark};
use truetick_zone::{Handoff, Login, Options, send_expulsion};

const LOGIN_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Deserialize, JsonSchema)]
pub(super) struct ConnectQuery {
    /// A session token or a JWT. Without one, the client is a new guest.
    token: Option<String>,
    /// A new character's name.
    name: Option<String>,
    #[serde(default)]
    codec: Codec,
    #[serde(default)]
    sync: SyncMode,
    /// The protocol version that the client knows.
    v: Option<std::num::NonZeroU32>,
    #[serde(default)]
    verbosity: Verbosity,
    /// A random id of this run of the client.
    client: Option<String>,
}

pub(super) async fn connect(
    State(app): Shared,
    Extension(address): Extension<Address>,
    query: Result<Query<ConnectQuery>, QueryRejection>,
    request: Request,
) -> Result<Response, Failure> {
    let Query(mut query) = query?;
    if query.client.as_ref().is_some_and(|client| client.len() > MAX_ID_BYTES) {
        return Err(Failure::bad_request(format!("client is longer than {MAX_ID_BYTES} bytes")));
    }
    query.token = upgrade::token(request.headers()).or(query.token);
    let (response, upgraded) = upgrade::accept(request)?;
    let hand_over = async move {
        let observer = |permit| Box::new(SocketMetrics { metrics: app.metrics.clone(), permit });
        let mut socket =
            Socket::new(upgraded.await?, MAX_MESSAGE_BYTES, app.node.clock(), observer(None))?;
        let codec = query.codec;
        let logging_in = log_in(&app, address, query);
        match tokio::time::timeout(LOGIN_TIMEOUT, logging_in).await.unwrap_or(Err(Refusal::Busy)) {
            Ok((permit, login, stored)) => {
                socket.set_observer(observer(Some(permit)));
                enter(&app, address, login, stored, socket);
            }
            Err(refusal) => {
                tracing::debug!(%address, reason = refusal.label(), "refused a login");
                app.metrics.count_refused_join(refusal.label());
                if let Refusal::Banned(ban) = &refusal {
                    let reason = send_expulsion(&mut socket, codec, ban);
                    app.node.close(socket, (close::KICKED, &reason));
                } else {
                    app.node.close(socket, refusal.closing());
                }
            }
        }
        anyhow::Ok(())
    };
    tokio::spawn(async {
        hand_over.await.inspect_err(|error| tracing::debug!("a login failed: {error}"))
    });
    Ok(response)
}

async fn log_in(
    app: &App,
    address: Address,
    query: ConnectQuery,
) -> Result<(ConnectionPermit, Login, LoggedIn), Refusal> {
    let permit = app.auth.connections.permit(address)?;
    let random = || SessionToken::new().map(|it| it.0).map_err(|_| Refusal::Unavailable);
    let client = query.client.filter(|client| !client.is_empty()).map_or_else(random, Ok)?;
    let (stored, SessionToken(session_token)) =
        app.auth.log_in(address, query.token, query.name.as_deref()).await?;
    let version = query.v.map(u32::from);
    let ConnectQuery { codec, sync, verbosity, .. } = query;
    let options = Options { codec, sync, version, verbosity, client };
    let (player, number, name) = (stored.player, stored.number, stored.name.clone());
    Ok((permit, Login { player, number, name, session_token, options }, stored))
}

fn enter(app: &App, address: Address, login: Login, stored: LoggedIn, socket: Socket) {
    tracing::debug!(player = %login.player, %address, "connected");
    let mark = token_mark(&SessionToken(login.session_token.clone()).hash());
    let now_ms = app.node.now_ms();
    let mut handoff = Handoff::new(login, socket, now_ms);
    handoff.session.mute = truetick_social::mute(&stored.standing, now_ms);
    (handoff.session.blocked, handoff.session.token_mark) = (stored.blocked, mark);
    app.node.enter(handoff);
}
