//! Turns a token, or the lack of one, into a player.

use super::address::Address;
use super::connections::Connections;
use super::expiry;
use super::jwt::Verifier;
use super::login_queue::LoginQueue;
use super::passwords::Passwords;
use super::refusal::Refusal;
use super::throttle::Throttle;
use super::token::SessionToken;
use crate::running_clock::RunningClock;
use crate::settings::AuthSettings;
use std::sync::Arc;
use std::time::Duration;
use truetick_host::{Counted, DbPool, Metrics, NodeHandle};
use truetick_store::accounts::{Credential, LoggedIn, token_mark};

const DAY_SECONDS: u64 = 24 * 3600;
const WRONG_PASSWORDS: (u32, Duration) = (10, Duration::from_secs(300));

pub(crate) struct Auth {
    pub settings: AuthSettings,
    pub connections: Arc<Connections>,
    pub passwords: Passwords,
    /// New guests and new accounts.
    pub signups: Throttle<Address>,
    pub passwords_by_address: Throttle<Address>,
    pub wrong_passwords: Throttle<String>,
    pub clock: RunningClock,
    jwt: Option<Verifier>,
    queue: LoginQueue,
    node: NodeHandle,
    metrics: Arc<Metrics>,
}

impl Auth {
    /// `max_sockets` is what the open-file limit allows.
    pub(crate) fn start(
        settings: &AuthSettings,
        jwt: Option<Verifier>,
        max_sockets: u64,
        node: &NodeHandle,
        db: &DbPool,
        metrics: &Arc<Metrics>,
        clock: &RunningClock,
    ) -> Self {
        let guest_seconds = u64::from(settings.guest_days) * DAY_SECONDS;
        tokio::spawn(expiry::sweep(db.clone(), node.clone(), clock.clone(), guest_seconds));
        Self {
            settings: settings.clone(),
            connections: Arc::new(Connections::new(settings.clone(), max_sockets, metrics.clone())),
            passwords: Passwords::new(metrics),
            signups: Throttle::new(settings.signups_per_hour, Duration::from_secs(3600)),
            passwords_by_address: Throttle::new(
                settings.passwords_per_minute,
                Duration::from_secs(60),
            ),
            wrong_passwords: Throttle::new(WRONG_PASSWORDS.0, WRONG_PASSWORDS.1),
            clock: clock.clone(),
            jwt,
            queue: LoginQueue::start(db.clone(), node.clone(), clock.clone(), guest_seconds),
            node: node.clone(),
            metrics: metrics.clone(),
        }
    }

    pub(crate) fn takes_jwts(&self) -> bool {
        self.jwt.is_some()
    }

    /// When an account's token that is issued at `now` expires.
    pub(crate) fn session_end(&self, now: u64) -> u64 {
        now + u64::from(self.settings.session_days) * DAY_SECONDS
    }

    /// Also returns the token for the welcome. That is the very one that was given, so a session
    /// cannot outlast its credential.
    pub(crate) async fn log_in(
        &self,
        address: Address,
        token: Option<String>,
        name: Option<&str>,
    ) -> Result<(LoggedIn, SessionToken), Refusal> {
        let settings = &self.settings;
        let _waiting = Counted::new(&self.metrics.queues.logins);
        if self.node.trouble().is_some() {
            return Err(Refusal::Unavailable);
        }
        let (credential, token) = match token {
            Some(token) => self.read_token(token, name).await?,
            None => self.new_guest(address, name)?,
        };
        let is_local = matches!(credential, Credential::Token(_));
        let login = self.queue.ask(credential).await?;
        if let Some(ban) = truetick_social::ban(&login.standing, self.node.now_ms()) {
            Err(Refusal::Banned(ban))
        } else if login.is_guest && !settings.has_guests {
            Err(Refusal::GuestsOff)
        } else if is_local && !login.is_guest && !settings.has_accounts {
            Err(Refusal::AccountsOff)
        } else {
            Ok((login, token))
        }
    }

    async fn read_token(
        &self,
        token: String,
        chosen: Option<&str>,
    ) -> Result<(Credential, SessionToken), Refusal> {
        let token = SessionToken(token);
        let Some(verifier) = self.jwt.as_ref().filter(|_| token.0.contains('.')) else {
            return Ok((Credential::Token(token.hash()), token));
        };
        let claims = verifier.verify(&token.0).await?;
        let wanted = verifier.names(&claims, chosen).find(|it| truetick_text::name(it).is_some());
        let name = name_or(wanted, "Player", &token);
        let (issuer, subject) = (claims.iss.unwrap_or_default(), claims.sub);
        Ok((Credential::Identity { issuer, subject, name }, token))
    }

    fn new_guest(
        &self,
        address: Address,
        name: Option<&str>,
    ) -> Result<(Credential, SessionToken), Refusal> {
        if !self.settings.has_guests {
            return Err(Refusal::GuestsOff);
        }
        // The zone decides this too, but by then a guest would have been stored for nothing.
        if self.node.figures().players >= self.node.content().limits.max_players as usize {
            return Err(Refusal::Full);
        }
        self.signups.spend(address).map_err(|_| Refusal::SignupLimit)?;
        let token = SessionToken::new().map_err(|_| Refusal::Unavailable)?;
        let name = name_or(name, "Guest", &token);
        Ok((Credential::NewGuest { token: token.hash(), name }, token))
    }
}

fn name_or(wanted: Option<&str>, kind: &str, token: &SessionToken) -> String {
    let by_chance = || format!("{kind} {:04}", token_mark(&token.hash()) % 10_000);
    wanted.and_then(truetick_text::name).unwrap_or_else(by_chance)
}
