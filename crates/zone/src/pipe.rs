//! A connection in memory: the zone holds one handle, and a bot or a world's test the other.

use crate::link::{Batch, Ended, Frame, Kind, Link};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};

#[derive(Default)]
pub struct Ends {
    /// A `Ping` stands for the answer to one.
    pub to_server: VecDeque<(Kind, Vec<u8>)>,
    pub to_client: VecDeque<(Kind, Vec<u8>)>,
    /// The client reads nothing, so all that is sent to it is backlog.
    pub is_stalled: bool,
    pub has_client_left: bool,
    pub close_code: Option<u16>,
}

#[derive(Clone, Default)]
pub struct Pipe(Arc<Mutex<Ends>>);

impl Pipe {
    pub fn ends(&self) -> MutexGuard<'_, Ends> {
        self.0.lock().expect("a panic ends the run")
    }
}

impl Link for Pipe {
    fn receive<T>(&mut self, read: impl FnOnce(Frame<'_>) -> T) -> Result<Option<T>, Ended> {
        let mut ends = self.ends();
        match ends.to_server.pop_front() {
            Some((Kind::Text, bytes)) => Ok(Some(read(Frame::Text(&bytes)))),
            Some((Kind::Binary, bytes)) => Ok(Some(read(Frame::Binary(&bytes)))),
            Some((Kind::Ping, _)) => Ok(Some(read(Frame::Control))),
            None if ends.has_client_left => Err(Ended::Gone),
            None => Ok(None),
        }
    }

    fn arrived_ms(&self, now_ms: u64) -> u64 {
        now_ms
    }

    fn send(&mut self, batch: Batch<'_>) {
        self.ends().to_client.extend(batch.messages().map(|(kind, bytes)| (kind, bytes.to_vec())));
    }

    fn backlog_bytes(&self) -> usize {
        let ends = self.ends();
        ends.to_client.iter().filter(|_| ends.is_stalled).map(|(_, bytes)| bytes.len()).sum()
    }

    fn close(&mut self, code: u16, _reason: &str) {
        self.ends().close_code = Some(code);
    }

    fn poll_closed(&mut self) -> bool {
        true
    }
}
