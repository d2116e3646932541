//! The thread that waits for the disk, so that no tick does. All zones share its transactions.

use super::post::Post;
use crate::server::status::Status;
use crate::server::zone;
use std::collections::BTreeMap;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};
use truetick_sim::EntityId;
use truetick_store::{Commit, Database, Error, Writer, ZoneNumber, flush_together};

const RETRY_AFTER: Duration = Duration::from_millis(250);

/// A zone's number and epoch.
pub(in crate::server) type Tenure = (ZoneNumber, u64);

/// Each zone bounds its own.
pub(in crate::server) enum Request {
    Write {
        tenure: Tenure,
        commits: Vec<Commit>,
        loads: Vec<EntityId>,
        zone: Post<zone::Message>,
    },
    /// Nobody will be shown the zone's unwritten ticks.
    Forget(Tenure),
    Stop,
}

type Pending = BTreeMap<Tenure, (Writer, Post<zone::Message>)>;

pub(super) fn run(mut store: Database, requests: &Receiver<Request>, status: &Status) {
    let mut pending = Pending::new();
    loop {
        let first =
            requests.recv_timeout(if pending.is_empty() { Duration::MAX } else { RETRY_AFTER });
        for request in first.into_iter().chain(requests.try_iter()) {
            match request {
                Request::Write { tenure, commits, loads, zone } => {
                    let (writer, _) = pending.entry(tenure).or_insert((Writer::default(), zone));
                    writer.push(commits, loads);
                }
                Request::Forget(tenure) => drop(pending.remove(&tenure)),
                Request::Stop => return,
            }
        }
        let began = Instant::now();
        let had_work = !pending.is_empty();
        let failure = flush(&mut pending, &mut store);
        match (&failure, status.set_store_failing(failure.is_some())) {
            (Some(error), true) => tracing::error!(
                "{error}. The world is paused, and confirms nothing until the store works"
            ),
            (None, true) if had_work => {
                tracing::info!("the store works again, and the world goes on")
            }
            (None, false) if had_work => {
                status.metrics.commit_seconds.observe(began.elapsed().as_secs_f64());
            }
            _ => {}
        }
    }
}

/// Keeps what is worth trying again, and returns why.
fn flush(pending: &mut Pending, store: &mut Database) -> Option<Error> {
    let mut writers: Vec<_> = pending.values_mut().map(|(writer, _)| writer).collect();
    let (mut results, mut failure) = (flush_together(&mut writers, store).into_iter(), None);
    pending.retain(|_, (_, zone)| {
        match results.next().expect("each writer has a result") {
            Ok(flushed) => zone.tell(zone::Message::Flushed(flushed)),
            Err(Error::Deposed(_)) => zone.tell(zone::Message::End(zone::End::Deposed)),
            Err(error @ (Error::Conflict(_) | Error::NotOffline(_))) => {
                zone.tell(zone::Message::End(zone::End::Failed(error.into())));
            }
            Err(error) => {
                failure = Some(error);
                return true;
            }
        }
        false
    });
    failure
}
