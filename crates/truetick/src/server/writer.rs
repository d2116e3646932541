//! The thread that waits for the disk, so that the tick never does.

use super::status::Status;
use super::unix_seconds;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use tokio::sync::oneshot;
use truetick_sim::EntityId;
use truetick_store::{Admission, Admitted, Commit, Flushed, Sqlite, Store, Writer};

const RETRY_AFTER: Duration = Duration::from_millis(250);
/// From a guest's last login.
const TOKEN_SECONDS: u64 = 30 * 24 * 3600;

/// The tick bounds its own requests, and the door bounds the admissions.
pub(super) enum Request {
    Zone {
        commits: Vec<Commit>,
        loads: Vec<EntityId>,
    },
    /// The answer is `None` for a bad token. There is none if the store fails.
    Admit(Admission, oneshot::Sender<Option<Admitted>>),
}

pub(super) fn run(
    mut store: Sqlite,
    requests: &Receiver<Request>,
    flushed: &Sender<Flushed>,
    status: &Status,
) {
    let mut writer = Writer::default();
    loop {
        let first =
            match requests.recv_timeout(if writer.is_idle() { Duration::MAX } else { RETRY_AFTER })
            {
                Err(RecvTimeoutError::Disconnected) => return,
                first => first.ok(),
            };
        let (mut admissions, mut answers) = (Vec::new(), Vec::new());
        for request in first.into_iter().chain(requests.try_iter()) {
            match request {
                Request::Zone { commits, loads } => writer.push(commits, loads),
                Request::Admit(admission, answer) => {
                    admissions.push(admission);
                    answers.push(answer);
                }
            }
        }
        if !writer.is_idle()
            && let Some(done) = flush(&mut writer, &mut store, status)
            && flushed.send(done).is_err()
        {
            return;
        }
        if writer.is_idle() && !admissions.is_empty() {
            let now = unix_seconds();
            match store.admit(&admissions, now, now + TOKEN_SECONDS) {
                // Whoever no longer waits for an answer needs none.
                Ok(all) => {
                    answers.into_iter().zip(all).for_each(|(answer, it)| drop(answer.send(it)))
                }
                Err(error) => tracing::error!("cannot admit {} players: {error}", admissions.len()),
            }
        }
    }
}

fn flush(writer: &mut Writer, store: &mut Sqlite, status: &Status) -> Option<Flushed> {
    let began = Instant::now();
    let result = writer.flush(store);
    match (&result, status.set_store_failing(result.is_err())) {
        (Err(error), true) => tracing::error!(
            "{error}. The world is paused, and confirms nothing until the store works"
        ),
        (Ok(_), true) => tracing::info!("the store works again, and the world goes on"),
        (Ok(_), false) => status.metrics.commit_seconds.observe(began.elapsed().as_secs_f64()),
        (Err(_), false) => {}
    }
    result.ok()
}
