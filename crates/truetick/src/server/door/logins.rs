//! Turns a token, or the lack of one, into a player. Logins that come together share a transaction.

use super::{Address, DAY_SECONDS, Door, Refusal, SessionToken};
use crate::server::metrics::Counted;
use crate::server::node::Node;
use crate::server::unix_seconds;
use std::sync::Arc;
use tokio::sync::{mpsc, oneshot};
use truetick_store::accounts::{Credential, Entrant};

const MAX_WAITING: usize = 16_384;
/// A tick's commit may be waiting for this transaction.
const MAX_AT_A_TIME: usize = 256;
const MAX_NAME_CHARS: usize = 32;

type Request = (Credential, oneshot::Sender<Option<Entrant>>);

pub(super) struct Queue(mpsc::Sender<Request>);

impl Queue {
    pub(super) fn start(node: Arc<Node>) -> Self {
        let (queue, requests) = mpsc::channel(MAX_WAITING);
        node.runtime.clone().spawn(serve(node, requests));
        Self(queue)
    }

    async fn ask(&self, credential: Credential) -> Result<Entrant, Refusal> {
        let (answer, answered) = oneshot::channel();
        self.0.try_send((credential, answer)).map_err(|_| Refusal::Busy)?;
        answered.await.map_err(|_| Refusal::Unavailable)?.ok_or(Refusal::UNKNOWN_TOKEN)
    }
}

async fn serve(node: Arc<Node>, mut requests: mpsc::Receiver<Request>) {
    let guest_seconds = u64::from(node.settings.door.guest_days) * DAY_SECONDS;
    let mut batch = Vec::new();
    while requests.recv_many(&mut batch, MAX_AT_A_TIME).await > 0 {
        let (credentials, answers): (Vec<_>, Vec<_>) =
            batch.drain(..).filter(|(_, answer)| !answer.is_closed()).unzip();
        let now = unix_seconds();
        match node.store(move |db| db.let_in(&credentials, now, now + guest_seconds)).await {
            Ok(entrants) => {
                answers.into_iter().zip(entrants).for_each(|(answer, it)| drop(answer.send(it)));
            }
            Err(error) => tracing::warn!("{} logins failed: {error}", answers.len()),
        }
    }
}

impl Door {
    /// Also returns the token for the welcome. That is the very one that was given, so a session
    /// cannot outlast its credential.
    pub(in crate::server) async fn log_in(
        &self,
        address: Address,
        token: Option<String>,
        name: Option<&str>,
    ) -> Result<(Entrant, SessionToken), Refusal> {
        let (settings, status) = (&self.node.settings.door, &self.node.status);
        let _waiting = Counted::new(&status.metrics.queues.logins);
        if self.node.trouble().is_some() {
            return Err(Refusal::Unavailable);
        }
        let (credential, token) = match token {
            Some(token) => self.read_token(token).await?,
            None => self.new_guest(address, name)?,
        };
        let is_local = matches!(credential, Credential::Token(_));
        let entrant = self.queue.ask(credential).await?;
        if entrant.standing.banned_until_ms > status.now_ms() {
            Err(Refusal::banned(&entrant.standing.ban_reason))
        } else if entrant.is_guest && !settings.has_guests {
            Err(Refusal::GuestsOff)
        } else if is_local && !entrant.is_guest && !settings.has_accounts {
            Err(Refusal::AccountsOff)
        } else {
            Ok((entrant, token))
        }
    }

    async fn read_token(&self, token: String) -> Result<(Credential, SessionToken), Refusal> {
        let token = SessionToken(token);
        let Some(verifier) = self.jwt.as_ref().filter(|_| token.0.contains('.')) else {
            return Ok((Credential::Token(token.hash()), token));
        };
        let claims = verifier.verify(&token.0).await?;
        let name = name_or(claims.name.as_deref(), "Player", &token);
        let (issuer, subject) = (claims.iss.unwrap_or_default(), claims.sub);
        Ok((Credential::Identity { issuer, subject, name }, token))
    }

    fn new_guest(
        &self,
        address: Address,
        name: Option<&str>,
    ) -> Result<(Credential, SessionToken), Refusal> {
        if !self.node.settings.door.has_guests {
            return Err(Refusal::GuestsOff);
        }
        // The zone decides this too, but by then a guest would have been stored for nothing.
        if self.node.status.metrics.players.get() >= self.node.content().limits.max_players.into() {
            return Err(Refusal::Full);
        }
        self.signups.spend(address).map_err(|_| Refusal::SignupLimit)?;
        let token = SessionToken::new().map_err(|_| Refusal::Unavailable)?;
        let name = name_or(name, "Guest", &token);
        Ok((Credential::NewGuest { token: token.hash(), name }, token))
    }
}

fn name_or(wish: Option<&str>, kind: &str, token: &SessionToken) -> String {
    let by_chance = || format!("{kind} {:04}", SessionToken::mark(&token.hash()) % 10_000);
    wish.and_then(tidy_name).unwrap_or_else(by_chance)
}

pub(in crate::server) fn tidy_name(wish: &str) -> Option<String> {
    let printable: String = wish.chars().filter(|letter| !letter.is_control()).collect();
    Some(printable.trim().chars().take(MAX_NAME_CHARS).collect::<String>())
        .filter(|name| !name.is_empty())
}
