//! The thread that serves all spectators, and how many it takes.

use super::finder::Finder;
use super::spectator::{self, Shared};
use super::streams::Streams;
use crate::handle::NodeHandle;
use crate::metrics::Metrics;
use crate::socket::Upgraded;
use crate::system::spawn_background;
use std::sync::Arc;
use tokio::runtime::{Builder, Handle};
use tokio::sync::{Semaphore, watch};
use truetick_protocol::close;
use truetick_sim::ZoneId;
use truetick_zone::Closing;

const MAX_SPECTATORS: usize = 1_024;
/// Those that wait to be told why. Any more are dropped without a word.
const MAX_REFUSED: usize = 128;

#[derive(Clone)]
pub struct Spectators {
    /// Of the thread that serves them, whichever port they came by.
    pub runtime: Handle,
    seats: Arc<Semaphore>,
    refused: Arc<Semaphore>,
    shared: Arc<Shared>,
}

impl Spectators {
    pub const TOO_MANY: Closing = (close::UNAVAILABLE, "too many spectators");

    pub fn start(
        node: NodeHandle,
        streams: Arc<Streams>,
        metrics: Arc<Metrics>,
        is_stopping: watch::Receiver<bool>,
    ) -> std::io::Result<Self> {
        let own = Builder::new_current_thread().enable_all().build()?;
        let runtime = own.handle().clone();
        spawn_background("spectators", move || own.block_on(std::future::pending::<()>()))?;
        let shared = Arc::new(Shared { finder: Finder::new(node, streams), metrics, is_stopping });
        let [seats, refused] = [MAX_SPECTATORS, MAX_REFUSED].map(|it| Arc::new(Semaphore::new(it)));
        Ok(Self { runtime, seats, refused, shared })
    }

    /// `admission` is kept for as long as the spectator stays, or else says why it is turned away.
    pub fn serve(&self, zone: ZoneId, socket: Upgraded, admission: Result<Box<dyn Send>, Closing>) {
        let take_seat = || self.seats.clone().try_acquire_owned().map_err(|_| Self::TOO_MANY);
        let seat = admission.and_then(|admission| Ok((admission, take_seat()?)));
        let refusal = seat.is_err().then(|| self.refused.clone().try_acquire_owned());
        let Ok(refusal) = refusal.transpose() else { return };
        let shared = self.shared.clone();
        self.runtime.spawn(async move {
            let _refusal = refusal;
            spectator::serve(&shared, &zone, socket, seat).await;
        });
    }
}
