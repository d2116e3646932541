//! First come, first served, for the connections of one process. SQLite itself would have them
//! sleep and try again, and a busy one could keep a tick's commit out for good.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

#[derive(Default)]
struct Tickets {
    next: u64,
    served: u64,
}

#[derive(Default)]
pub(super) struct Turns {
    tickets: Mutex<Tickets>,
    moved: Condvar,
}

/// The right to write, until it is dropped.
pub(super) struct Turn(Arc<Turns>);

impl Turns {
    fn tickets(&self) -> MutexGuard<'_, Tickets> {
        self.tickets.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn wait(self: &Arc<Self>) -> Turn {
        let mut tickets = self.tickets();
        let mine = tickets.next;
        tickets.next += 1;
        drop(self.moved.wait_while(tickets, |it| it.served != mine));
        Turn(self.clone())
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let mut tickets = self.0.tickets();
        tickets.served += 1;
        if tickets.served != tickets.next {
            self.0.moved.notify_all();
        }
    }
}
