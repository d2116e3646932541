//! Logins that come together share a transaction.

use super::refusal::Refusal;
use crate::running_clock::RunningClock;
use tokio::sync::{mpsc, oneshot};
use truetick_host::{DbPool, NodeHandle};
use truetick_store::accounts::{Credential, LoggedIn, LoginRules};

const MAX_WAITING: usize = 16_384;
/// A tick's commit may be waiting for this transaction.
const MAX_AT_A_TIME: usize = 256;

type Request = (Credential, oneshot::Sender<Option<LoggedIn>>);

pub(super) struct LoginQueue(mpsc::Sender<Request>);

impl LoginQueue {
    pub(super) fn start(
        db: DbPool,
        node: NodeHandle,
        clock: RunningClock,
        guest_seconds: u64,
    ) -> Self {
        let (queue, requests) = mpsc::channel(MAX_WAITING);
        tokio::spawn(serve(db, node, clock, guest_seconds, requests));
        Self(queue)
    }

    pub(super) async fn ask(&self, credential: Credential) -> Result<LoggedIn, Refusal> {
        let (answer, answered) = oneshot::channel();
        self.0.try_send((credential, answer)).map_err(|_| Refusal::Busy)?;
        answered.await.map_err(|_| Refusal::Unavailable)?.ok_or(Refusal::UNKNOWN_TOKEN)
    }
}

async fn serve(
    db: DbPool,
    node: NodeHandle,
    clock: RunningClock,
    guest_seconds: u64,
    mut requests: mpsc::Receiver<Request>,
) {
    let mut batch = Vec::new();
    while requests.recv_many(&mut batch, MAX_AT_A_TIME).await > 0 {
        let (credentials, answers): (Vec<_>, Vec<_>) =
            batch.drain(..).filter(|(_, answer)| !answer.is_closed()).unzip();
        let has_unique_names = node.content().rules.unique_names;
        let (now, rules) = (clock.now(), LoginRules { guest_seconds, has_unique_names });
        match db.run(move |store| store.log_in(&credentials, now, rules)).await {
            Ok(logins) => {
                answers.into_iter().zip(logins).for_each(|(answer, it)| drop(answer.send(it)));
            }
            Err(error) => tracing::warn!("{} logins failed: {error}", answers.len()),
        }
    }
}
