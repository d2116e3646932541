//! Reads history from a snapshot of the store, on a thread that yields to the tick.

use super::params::unavailable;
use crate::http::app::App;
use crate::http::failure::Failure;
use axum::http::StatusCode;
use std::time::Duration;
use tokio::sync::{Semaphore, oneshot};
use truetick_host::system::spawn_background;
use truetick_store::{Database, Error};

const WAIT_FOR_TURN: Duration = Duration::from_secs(5);

/// A replay holds a whole second world in memory.
static TURN: Semaphore = Semaphore::const_new(1);

pub(super) async fn on_snapshot<T: Send + 'static>(
    app: &App,
    work: impl FnOnce(&mut Database) -> Result<T, Failure> + Send + 'static,
) -> Result<T, Failure> {
    let busy = |_| {
        let message = "another replay or trace is running";
        Failure(StatusCode::SERVICE_UNAVAILABLE, "busy", message.into())
    };
    let turn = tokio::time::timeout(WAIT_FOR_TURN, TURN.acquire()).await.map_err(busy)?;
    let (location, (answer, answered)) = (app.location.clone(), oneshot::channel());
    let read = move || {
        let _turn = turn;
        let result = Database::read(&location).map_err(unreadable).and_then(|mut it| work(&mut it));
        drop(answer.send(result));
    };
    spawn_background("forensics", read).map_err(unavailable)?;
    answered.await.map_err(|_| unavailable("reading history panicked: see the server's log"))?
}

pub(super) fn unreadable(error: Error) -> Failure {
    match error {
        Error::Unavailable(_) => unavailable(error),
        _ => Failure(StatusCode::CONFLICT, "unverifiable", error.to_string()),
    }
}
