//! `/api/admin/call`: the game's own backend runs a script.

use super::audit_log::{Attempt, Caller, IfUnknown, ensure_plain};
use super::orders::CallOrder;
use super::params::{missing, player_id, unavailable};
use crate::http::app::App;
use crate::http::failure::Failure;
use axum::http::StatusCode;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};
use truetick_node::{Answer, Event, Query, Target};
use truetick_sim::content::Handled;
use truetick_sim::{Address, Command, Value};
use truetick_zone::{CommandResult, value_as_json, value_from_json};

const TIMEOUT: Duration = Duration::from_secs(10);
const LOOK_EVERY: Duration = Duration::from_millis(50);
/// Less than a character stays for.
const BRING_IN_EVERY: Duration = Duration::from_millis(800);
const MAX_NAME_BYTES: usize = 64;

/// The script has run, and its tick is committed.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Called {
    /// What the function gave.
    result: serde_json::Value,
}

pub(super) async fn call(caller: Caller, mut order: CallOrder) -> Result<Called, Failure> {
    let receiver = receiver(&caller.app, &order).await?;
    if let Address::Character(player) = receiver {
        order.player_id = Some(player.to_string());
    }
    if !(1..=MAX_NAME_BYTES).contains(&order.name.len()) {
        return Err(Failure::bad_request(format!("name must have 1 to {MAX_NAME_BYTES} bytes")));
    }
    let data = value_from_json(order.data.clone().unwrap_or_default().into());
    let data = data.and_then(|it| it.ensure_keepable().map(|()| it));
    let data = data.map_err(|cause| Failure::bad_request(format!("in data: {cause}")))?;
    let act = |Attempt { number, .. }| run(&caller.app, number, receiver, order.name.clone(), data);
    caller.logged(&order, IfUnknown::Repeat, act).await
}

async fn receiver(app: &App, order: &CallOrder) -> Result<Address, Failure> {
    match (&order.player_id, order.sub.clone(), &order.service) {
        (Some(player), None, None) => player_id(player).map(Address::Character),
        (None, Some(subject), None) => {
            ensure_plain("sub", &subject)?;
            let found = app.db.run(move |store| store.players_with_subject(&subject)).await;
            match found.map_err(unavailable)?[..] {
                [player] => Ok(Address::Character(player)),
                [] => Err(missing("nobody has logged in with that sub".into())),
                _ => Err(Failure::bad_request("several issuers have that sub: give playerId")),
            }
        }
        (None, None, Some(service)) => {
            let zone = format!("@{}", service.trim_start_matches('@')).as_str().into();
            let exists = app.content().map_of(&zone).is_some();
            exists
                .then_some(Address::Zone(zone))
                .ok_or_else(|| missing(format!("the world has no service {service:?}")))
        }
        _ => Err(Failure::bad_request("give one of playerId, sub and service")),
    }
}

async fn run(
    app: &App,
    number: u64,
    receiver: Address,
    name: String,
    data: Value,
) -> Result<Called, Failure> {
    let (to, function) = (receiver.clone(), Handled::Call.function(&name));
    app.db.run(move |store| store.call(number, to, &name, data)).await.map_err(unavailable)?;
    app.node.handle(Event::Posted(receiver.clone()));
    let (began, mut bring_in_at) = (Instant::now(), Instant::now());
    while began.elapsed() < TIMEOUT {
        match app.db.run(move |store| store.answer_to_call(number)).await.map_err(unavailable)? {
            Some(Ok(result)) => return Ok(Called { result: value_as_json(&result) }),
            Some(Err(reason)) => return Err(refused(reason, &function)),
            None => {}
        }
        // A character gets its messages only in a zone.
        if let Address::Character(player) = receiver
            && Instant::now() >= bring_in_at
        {
            bring_in_at = Instant::now() + BRING_IN_EVERY;
            let query = Query::Command { player, command: Command::Stay };
            if let Ok((_, Answer::Command(CommandResult::Refused(_)))) =
                app.node.ask(Target::Character(player), query).await
            {
                return Err(pending("it runs when the player first comes into the world"));
            }
        }
        tokio::time::sleep(LOOK_EVERY).await;
    }
    Err(pending("it has not run yet"))
}

fn pending(why: &str) -> Failure {
    let message =
        format!("the call is stored, and {why}. The same Idempotency-Key gives its result");
    Failure(StatusCode::SERVICE_UNAVAILABLE, "pending", message)
}

fn refused(reason: String, function: &str) -> Failure {
    let (code, why) = match reason.as_str() {
        "no_handler" => ("no_handler", &*format!("no script there has the function `{function}`")),
        "script_failed" => ("script_failed", "the script failed, and the server's log says why"),
        "inbox_full" => ("inbox_full", "too many messages wait for that receiver"),
        "no_receiver" => ("no_receiver", "that receiver is gone"),
        _ => return Failure(StatusCode::CONFLICT, "refused", reason),
    };
    Failure(StatusCode::CONFLICT, code, format!("nothing was changed: {why}"))
}
