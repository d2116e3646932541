//! A few threads with a connection to the store each, for all that is not a tick or a checkpoint.

use super::post::{Inbox, Post};
use crate::server::spawn;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};
use tokio::sync::oneshot;
use truetick_store::{Database, Error, Result};

const THREADS: usize = 3;
const LONG_WAIT: Duration = Duration::from_secs(3_600);

/// `None` ends one thread.
type Job = Option<Box<dyn FnOnce(&mut Database) + Send>>;

pub(in crate::server) struct Desk(Post<Job>);

impl Desk {
    pub(super) fn start(store: &Database) -> anyhow::Result<(Self, Vec<JoinHandle<()>>)> {
        let inbox = Inbox::<Job>::new();
        let (desk, inbox) = (Self(inbox.post.clone()), Arc::new(Mutex::new(inbox)));
        let start = |_| {
            let (mut store, inbox) = (store.connect_again()?, inbox.clone());
            let next = move || {
                let inbox = inbox.lock().unwrap_or_else(PoisonError::into_inner);
                inbox.next_before(Instant::now() + LONG_WAIT)
            };
            Ok(spawn("desk", move || {
                for job in std::iter::repeat_with(next).flatten().map_while(|job| job) {
                    // The panic is logged, and whoever waits for the job hears that it failed.
                    let work = std::panic::AssertUnwindSafe(|| job(&mut store));
                    drop(std::panic::catch_unwind(work));
                }
            })?)
        };
        Ok((desk, (0..THREADS).map(start).collect::<anyhow::Result<_>>()?))
    }

    pub(super) fn stop(&self) {
        (0..THREADS).for_each(|_| self.0.tell(None));
    }

    pub(super) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Database) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (answer, answered) = oneshot::channel();
        let job = move |store: &mut Database| {
            // After an outage, what nobody waits for any more would only hold up the rest.
            if !answer.is_closed() {
                drop(answer.send(work(store)));
            }
        };
        drop(self.0.offer(Some(Box::new(job))));
        answered.await.unwrap_or_else(|_| Err(Error::Unavailable("it is too busy".into())))
    }
}
