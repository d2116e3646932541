//! `/api/accounts/…`: usernames and passwords in, tokens for `/ws` out.

use super::app::{App, Shared};
use super::body::Body;
use super::failure::Failure;
use super::routes::{Access, Route, post};
use super::tokens::bearer_token;
use crate::auth::{Address, SessionToken};
use axum::Json;
use axum::extract::{Extension, State};
use axum::http::{HeaderMap, StatusCode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;
use std::time::Duration;
use truetick_protocol::{ErrorCode, close};
use truetick_sim::EntityId;
use truetick_store::Database;
use truetick_store::accounts::{
    Account, Holder, NewToken, Registered, Registrant, TokenHash, token_mark,
};
use truetick_store::moderation::Standing;
use truetick_zone::Notice;

const USERNAME_CHARS: RangeInclusive<usize> = 3..=32;
const PASSWORD_CHARS: RangeInclusive<usize> = 8..=256;

pub(super) fn routes() -> [Route; 4] {
    [
        post(
            "/api/accounts/register",
            register,
            "Make an account. A guest's token keeps its character",
        )
        .access(Access::AnyoneOrPlayer)
        .body::<Registration>()
        .json::<Session>(),
        post("/api/accounts/login", log_in, "Trade a username and a password for a token")
            .body::<PasswordLogin>()
            .json::<Session>(),
        post(
            "/api/accounts/password",
            change_password,
            "Change the password, and revoke every token",
        )
        .access(Access::Player)
        .body::<PasswordChange>()
        .json::<Session>(),
        post("/api/accounts/logout", log_out, "Revoke this token").access(Access::Player),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Registration {
    /// Letter case does not tell two apart.
    #[schemars(pattern(r"^[A-Za-z0-9_.-]{3,32}$"))]
    username: String,
    #[schemars(length(min = 8, max = 256))]
    password: String,
    /// The character's. Without it a guest keeps its name, and a new character gets the username.
    name: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct PasswordLogin {
    username: String,
    password: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct PasswordChange {
    password: String,
    #[schemars(length(min = 8, max = 256))]
    new_password: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Session {
    /// For `/ws`.
    token: String,
    /// Seconds since 1970.
    expires_at: u64,
    player_id: String,
    /// The character's.
    name: String,
}

type Answer = Result<Json<Session>, Failure>;

async fn register(
    State(app): Shared,
    Extension(address): Extension<Address>,
    headers: HeaderMap,
    Body(Registration { username, password, name }): Body<Registration>,
) -> Answer {
    ensure_open(&app)?;
    let guest = match bearer_token(&headers) {
        Some(_) => Some(holder(&app, &headers).await?),
        None => None,
    };
    let key = account_key(&username).ok_or_else(|| {
        Failure::bad_request("a username has 3 to 32 of the characters A-Z, a-z, 0-9, _, . and -")
    })?;
    ensure_fit(&password)?;
    let name = name.as_deref().and_then(truetick_text::name);
    app.auth
        .passwords_by_address
        .spend(address)
        .map_err(too_many("passwords from this address"))?;
    let who = match guest {
        Some((_, Holder { username: Some(_), .. })) => {
            let message = "this character has an account already";
            return Err(Failure(StatusCode::CONFLICT, "already_registered", message.into()));
        }
        Some((token, guest)) => {
            let standing = ensure_not_banned(&app, guest.player).await?;
            let name = name.filter(|name| *name != guest.name);
            if name.is_some() {
                ensure_not_muted(&app, &standing)?;
            }
            Registrant::Guest { token, name }
        }
        None => {
            app.auth.signups.spend(address).map_err(too_many("new players from this address"))?;
            Registrant::New { name: name.unwrap_or(username) }
        }
    };
    let hash = app.auth.passwords.hash(password).await.ok_or_else(busy)?;
    let (was_guest, (token, new)) = (matches!(who, Registrant::Guest { .. }), new_token(&app)?);
    let is_renamed = matches!(who, Registrant::Guest { name: Some(_), .. });
    let has_unique_names = app.content().rules.unique_names;
    match store(&app, move |db| db.register(&who, &key, &hash, new, has_unique_names)).await? {
        Registered::As { player, name } => {
            if was_guest {
                dismiss(&app, player, "the guest has become an account");
            }
            // The account is made in any case, and a zone reads the name when the player enters.
            if is_renamed && let Err(error) = app.node.spread_name(player).await {
                tracing::warn!(%player, "others may see the old name for a while: {error}");
            }
            tracing::info!(%player, %address, was_guest, "registered");
            Ok(session(token, new, player, name))
        }
        Registered::UsernameTaken => {
            Err(Failure(StatusCode::CONFLICT, "username_taken", "that username is taken".into()))
        }
        Registered::NameTaken => Err(Failure::name_taken()),
        Registered::NotAGuest => Err(bad_token()),
    }
}

async fn log_in(
    State(app): Shared,
    Extension(address): Extension<Address>,
    Body(PasswordLogin { username, password }): Body<PasswordLogin>,
) -> Answer {
    ensure_open(&app)?;
    let key = account_key(&truetick_text::folded(&username)).ok_or_else(wrong_password)?;
    let account = check_password(&app, address, key, password).await?;
    let ((token, new), checked) = (new_token(&app)?, account.clone());
    if !store(&app, move |db| db.open_session(&checked, new)).await? {
        return Err(wrong_password());
    }
    tracing::info!(player = %account.player, %address, "logged in with a password");
    Ok(session(token, new, account.player, account.name))
}

async fn change_password(
    State(app): Shared,
    Extension(address): Extension<Address>,
    headers: HeaderMap,
    Body(PasswordChange { password, new_password }): Body<PasswordChange>,
) -> Answer {
    ensure_open(&app)?;
    let no_account =
        || Failure(StatusCode::CONFLICT, "no_account", "a guest has no password".into());
    let key = holder(&app, &headers).await?.1.username.ok_or_else(no_account)?;
    ensure_fit(&new_password)?;
    let account = check_password(&app, address, key, password).await?;
    let hash = app.auth.passwords.hash(new_password).await.ok_or_else(busy)?;
    let ((token, new), checked) = (new_token(&app)?, account.clone());
    if !store(&app, move |db| db.change_password(&checked, &hash, new)).await? {
        return Err(wrong_password());
    }
    dismiss(&app, account.player, "the password has changed");
    tracing::info!(player = %account.player, %address, "changed the password");
    Ok(session(token, new, account.player, account.name))
}

async fn log_out(State(app): Shared, headers: HeaderMap) -> Result<StatusCode, Failure> {
    let (token, _) = holder(&app, &headers).await?;
    let now = app.auth.clock.now();
    let revoked = store(&app, move |db| db.revoke_token(&token, now)).await?;
    let (player, token_mark) = (revoked.ok_or_else(bad_token)?, token_mark(&token));
    app.node.announce(Notice::Revoke { player, token_mark });
    Ok(StatusCode::NO_CONTENT)
}

/// A username that nobody has gets the same answers, after the same work, as a wrong password.
async fn check_password(
    app: &App,
    address: Address,
    key: String,
    password: String,
) -> Result<Account, Failure> {
    let auth = &app.auth;
    auth.passwords_by_address.spend(address).map_err(too_many("passwords from this address"))?;
    // Beforehand, or guesses that come at once would all be tried.
    auth.wrong_passwords
        .spend(key.clone())
        .map_err(too_many("wrong passwords for this account"))?;
    let checked = async {
        let username = key.clone();
        let account = store(app, move |db| db.account(&username)).await?;
        let stored = account.as_ref().map(|account| account.password_hash.clone());
        let is_right = auth.passwords.verify(password, stored).await.ok_or_else(busy)?;
        Ok::<_, Failure>(account.filter(|_| is_right))
    };
    let Some(checked) = checked.await.transpose() else {
        // Not the username, which is where people type their password by mistake.
        tracing::info!(%address, "refused a wrong username or password");
        return Err(wrong_password());
    };
    auth.wrong_passwords.refund(&key);
    let account = checked?;
    ensure_not_banned(app, account.player).await?;
    Ok(account)
}

async fn holder(app: &App, headers: &HeaderMap) -> Result<(TokenHash, Holder), Failure> {
    let hash = SessionToken(bearer_token(headers).ok_or_else(bad_token)?).hash();
    let now = app.auth.clock.now();
    let holder = store(app, move |db| db.holder(&hash, now)).await?;
    Ok((hash, holder.ok_or_else(bad_token)?))
}

async fn ensure_not_banned(app: &App, player: EntityId) -> Result<Standing, Failure> {
    let standing = store(app, move |db| db.standing(player)).await?;
    if let Some(ban) = truetick_social::ban(&standing, app.node.now_ms()) {
        return Err(Failure(StatusCode::FORBIDDEN, "banned", ban.message));
    }
    Ok(standing)
}

/// A new name is words that everyone reads.
fn ensure_not_muted(app: &App, standing: &Standing) -> Result<(), Failure> {
    let now_ms = app.node.now_ms();
    let Some(mute) = truetick_social::mute(standing, now_ms) else { return Ok(()) };
    let why = mute.fault(ErrorCode::Muted, now_ms).message;
    Err(Failure(StatusCode::FORBIDDEN, "muted", format!("keep your name while you are {why}")))
}

async fn store<T: Send + 'static>(
    app: &App,
    work: impl FnOnce(&mut Database) -> truetick_store::Result<T> + Send + 'static,
) -> Result<T, Failure> {
    app.db.run(work).await.map_err(|error| {
        tracing::warn!("a request for an account failed: {error}");
        Failure(StatusCode::SERVICE_UNAVAILABLE, "unavailable", "the store failed".into())
    })
}

fn ensure_open(app: &App) -> Result<(), Failure> {
    let closed =
        || Failure(StatusCode::FORBIDDEN, "closed", "this server's own accounts are off".into());
    app.auth.settings.has_accounts.then_some(()).ok_or_else(closed)
}

fn account_key(username: &str) -> Option<String> {
    let is_plain = username.bytes().all(|it| it.is_ascii_alphanumeric() || b"_.-".contains(&it));
    (is_plain && USERNAME_CHARS.contains(&username.len())).then(|| username.to_ascii_lowercase())
}

fn ensure_fit(password: &str) -> Result<(), Failure> {
    let unfit = || Failure::bad_request("a password has 8 to 256 characters");
    let [kept, typed] = [&truetick_text::password(password), password].map(|it| it.chars().count());
    (kept >= *PASSWORD_CHARS.start() && PASSWORD_CHARS.contains(&typed))
        .then_some(())
        .ok_or_else(unfit)
}

fn new_token(app: &App) -> Result<(SessionToken, NewToken), Failure> {
    let (token, issued_at) = (SessionToken::new().map_err(|_| busy())?, app.auth.clock.now());
    let (hash, expires_at) = (token.hash(), app.auth.session_end(issued_at.wall));
    Ok((token, NewToken { hash, issued_at, expires_at }))
}

fn session(token: SessionToken, new: NewToken, player: EntityId, name: String) -> Json<Session> {
    Json(Session {
        token: token.0,
        expires_at: new.expires_at,
        player_id: player.to_string(),
        name,
    })
}

fn dismiss(app: &App, player: EntityId, reason: &str) {
    app.node.announce(Notice::Dismiss { player, code: close::BAD_TOKEN, reason: reason.into() });
}

fn too_many(what: &str) -> impl FnOnce(Duration) -> Failure {
    move |wait| {
        let message = format!("too many {what}: try again in {} s", wait.as_secs() + 1);
        Failure(StatusCode::TOO_MANY_REQUESTS, "rate_limited", message)
    }
}

fn wrong_password() -> Failure {
    Failure(StatusCode::UNAUTHORIZED, "wrong_password", "the username or password is wrong".into())
}

fn bad_token() -> Failure {
    let message = "give a guest's or an account's token, still valid, as a Bearer token";
    Failure(StatusCode::UNAUTHORIZED, "unauthorized", message.into())
}

fn busy() -> Failure {
    Failure(StatusCode::SERVICE_UNAVAILABLE, "busy", "too many passwords are being checked".into())
}
