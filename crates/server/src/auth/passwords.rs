//! Argon2id, a few at a time, on threads that give way to the tick.

use argon2::Argon2;
use argon2::password_hash::{PasswordHasher, PasswordVerifier, phc::PasswordHash};
use prometheus_client::metrics::gauge::Gauge;
use std::sync::Arc;
use tokio::sync::{Semaphore, oneshot};
use truetick_host::system::spawn_background;
use truetick_host::{Counted, Metrics};

/// Each takes a core and 19 MiB.
const AT_A_TIME: usize = 2;
const MAX_WAITING: i64 = 256;

pub(crate) struct Passwords {
    turns: Arc<Semaphore>,
    waiting: Gauge,
}

impl Passwords {
    pub(super) fn new(metrics: &Metrics) -> Self {
        Self {
            turns: Arc::new(Semaphore::new(AT_A_TIME)),
            waiting: metrics.queues.passwords.clone(),
        }
    }

    /// `None` when the server is too busy.
    pub(crate) async fn hash(&self, password: String) -> Option<String> {
        self.run(move || hash(&truetick_text::password(&password))).await.flatten()
    }

    /// With no hash to compare, it takes just as long. `None` when the server is too busy.
    pub(crate) async fn verify(&self, password: String, stored: Option<String>) -> Option<bool> {
        self.run(move || {
            let stored = stored.and_then(|stored| PasswordHash::new(&stored).ok());
            let is_right = |form: &str| match &stored {
                Some(stored) => Argon2::default().verify_password(form.as_bytes(), stored).is_ok(),
                None => {
                    std::hint::black_box(hash(form));
                    false
                }
            };
            // Earlier versions hashed a password as it was typed.
            let normal = truetick_text::password(&password);
            is_right(&normal) || normal != password && is_right(&password)
        })
        .await
    }

    async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
        let _waiting = (self.waiting.get() < MAX_WAITING).then(|| Counted::new(&self.waiting))?;
        let turn = self.turns.clone().acquire_owned().await.ok()?;
        let (answer, answered) = oneshot::channel();
        // The thread holds the turn, since a client that hangs up does not stop it.
        let thread = spawn_background("password", move || {
            let _turn = turn;
            drop(answer.send(work()));
        });
        thread.inspect_err(|error| tracing::error!("cannot check a password: {error}")).ok()?;
        answered.await.ok()
    }
}

fn hash(password: &str) -> Option<String> {
    let hashed = Argon2::default().hash_password(password.as_bytes());
    let hashed = hashed.inspect_err(|error| tracing::error!("cannot hash a password: {error}"));
    hashed.ok().map(|hash| hash.to_string())
}
