//! A thread's inbox, which it can close without losing what was on its way.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, PoisonError, RwLock, mpsc};
use std::time::Instant;

/// More than the logins that can be under way.
const MAX_WAITING: usize = 16_384;

struct Shared<T> {
    sender: RwLock<Option<mpsc::Sender<T>>>,
    waiting: AtomicUsize,
}

pub(in crate::server) struct Post<T>(Arc<Shared<T>>);

pub(in crate::server) struct Inbox<T> {
    receiver: mpsc::Receiver<T>,
    pub post: Post<T>,
}

impl<T> Clone for Post<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Post<T> {
    /// For what clients or other nodes cause. It comes back when the inbox is full or closed.
    pub(in crate::server) fn offer(&self, message: T) -> Result<(), T> {
        if self.waiting() >= MAX_WAITING { Err(message) } else { self.send(message) }
    }

    /// For what has a bound of its own, and matters only while the thread runs.
    pub(in crate::server) fn tell(&self, message: T) {
        drop(self.send(message));
    }

    pub(in crate::server) fn waiting(&self) -> usize {
        self.0.waiting.load(Relaxed)
    }

    fn send(&self, message: T) -> Result<(), T> {
        let sender = self.0.sender.read().unwrap_or_else(PoisonError::into_inner);
        let Some(sender) = &*sender else { return Err(message) };
        self.0.waiting.fetch_add(1, Relaxed);
        sender.send(message).map_err(|error| error.0)
    }
}

impl<T> Inbox<T> {
    pub(in crate::server) fn new() -> Self {
        let (sender, receiver) = mpsc::channel();
        let shared = Shared { sender: RwLock::new(Some(sender)), waiting: AtomicUsize::new(0) };
        Self { receiver, post: Post(Arc::new(shared)) }
    }

    /// Past the deadline it still gives what is waiting.
    pub(in crate::server) fn next_before(&self, deadline: Instant) -> Option<T> {
        let wait = deadline.saturating_duration_since(Instant::now());
        let message = self.receiver.recv_timeout(wait).ok()?;
        self.post.0.waiting.fetch_sub(1, Relaxed);
        Some(message)
    }

    /// Everything that was not yet taken.
    pub(in crate::server) fn close(self) -> Vec<T> {
        self.post.0.sender.write().unwrap_or_else(PoisonError::into_inner).take();
        self.receiver.try_iter().collect()
    }
}
