//! The threads that wait for the store, so that no other does. Each has a connection, and a lane.

use crate::metrics::{Counted, Metrics};
use crate::system::{spawn, spawn_background};
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};
use tokio::sync::oneshot;
use truetick_node::Lane;
use truetick_sim::VecMap;
use truetick_store::{Database, Error, Result, Store};

const THREADS: [(Lane, &str); 7] = [
    (Lane::Commits, "commits"),
    (Lane::Leases, "leases"),
    (Lane::Requests, "requests"),
    (Lane::Requests, "requests"),
    (Lane::Recovery, "recovery"),
    (Lane::Recovery, "recovery"),
    (Lane::Maintenance, "maintenance"),
];
/// More than the logins that can be under way.
const MAX_REQUESTS_WAITING: usize = 16_384;
const FOLD_LOG_EVERY: Duration = Duration::from_secs(2);

/// `None` ends one thread.
type Work = Option<Box<dyn FnOnce(&mut Database) + Send>>;

#[derive(Clone)]
pub struct DbPool {
    lanes: Arc<VecMap<Lane, Sender<Work>>>,
    metrics: Arc<Metrics>,
}

impl DbPool {
    /// The first connection becomes one of the pool's.
    pub fn start(
        first: Database,
        metrics: Arc<Metrics>,
    ) -> anyhow::Result<(Self, Vec<JoinHandle<Database>>)> {
        let mut connections =
            (1..THREADS.len()).map(|_| first.connect_again()).collect::<Result<Vec<_>>>()?;
        connections.insert(0, first);
        let (mut channels, mut threads) = (VecMap::new(), Vec::new());
        for ((lane, name), store) in THREADS.into_iter().zip(connections) {
            let queue = channels.entry(lane).or_insert_with(crossbeam_channel::unbounded).1.clone();
            threads.push(match lane {
                Lane::Maintenance => spawn_background(name, move || maintain(store, &queue))?,
                _ => spawn(name, move || serve(store, &queue))?,
            });
        }
        let lanes = channels.into_iter().map(|(lane, (sender, _))| (lane, sender)).collect();
        Ok((Self { lanes: Arc::new(lanes), metrics }, threads))
    }

    /// Each thread ends once it has done what was asked before.
    pub fn stop(&self) {
        THREADS.iter().for_each(|(lane, _)| drop(self.lanes[lane].send(None)));
    }

    /// Closes the commits' connection last. SQLite's log is folded in only by the last connection to
    /// close, and only if that one has written.
    pub fn close(threads: Vec<JoinHandle<Database>>) {
        threads.into_iter().rev().map(JoinHandle::join).for_each(drop);
    }

    /// For work that has a bound of its own.
    pub(crate) fn submit(&self, lane: Lane, work: impl FnOnce(&mut Database) + Send + 'static) {
        let waiting = (lane == Lane::Requests).then(|| Counted::new(&self.metrics.queues.requests));
        let counted = move |store: &mut Database| {
            let _waiting = waiting;
            work(store);
        };
        // It fails only after a stop.
        drop(self.lanes[&lane].send(Some(Box::new(counted))));
    }

    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Database) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (answer, answered) = oneshot::channel();
        let work = move |store: &mut Database| {
            // After an outage, what nobody waits for any more would only hold up the rest.
            if !answer.is_closed() {
                drop(answer.send(work(store)));
            }
        };
        if self.lanes[&Lane::Requests].len() < MAX_REQUESTS_WAITING {
            self.submit(Lane::Requests, work);
        } else {
            drop(work);
        }
        answered.await.unwrap_or_else(|_| Err(Error::Unavailable("it is too busy".into())))
    }
}

/// The panic is logged, and whoever waits for the work hears that it failed.
fn survive(work: Box<dyn FnOnce(&mut Database) + Send>, store: &mut Database) {
    drop(catch_unwind(AssertUnwindSafe(|| work(store))));
}

fn serve(mut store: Database, queue: &Receiver<Work>) -> Database {
    queue.iter().map_while(|work| work).for_each(|work| survive(work, &mut store));
    store
}

fn maintain(mut store: Database, queue: &Receiver<Work>) -> Database {
    let mut fold_at = Instant::now() + FOLD_LOG_EVERY;
    loop {
        match queue.recv_deadline(fold_at) {
            Ok(Some(work)) => survive(work, &mut store),
            Err(RecvTimeoutError::Timeout) => {}
            Ok(None) | Err(RecvTimeoutError::Disconnected) => return store,
        }
        if Instant::now() >= fold_at {
            fold_at = Instant::now() + FOLD_LOG_EVERY;
            // If this keeps failing, so will commits, and those are reported.
            if let Err(error) = store.fold_log() {
                tracing::debug!("the write-ahead log was not folded in: {error}");
            }
        }
    }
}
