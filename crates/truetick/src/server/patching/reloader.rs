//! The thread that reads and checks the world folder, one reload at a time.

use super::gate::Order;
use super::holders::Holders;
use super::watch::{POLL_EVERY, Watch};
use crate::server::http::Edition;
use crate::server::status::Status;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::time::Duration;
use tokio::sync::oneshot;
use truetick_content::{Problems, WorldPack, load_dir};
use truetick_protocol::Hash;
use truetick_sim::{Tick, ZoneId};
use truetick_store::Sqlite;

const MAX_WAITING: usize = 8;
/// As much as the main thread has, so that what loads at a start loads here too.
const STACK_BYTES: usize = 8 << 20;

pub(in crate::server) struct Reloaded {
    pub is_changed: bool,
    /// Of the patch, or else the newest committed.
    pub tick: Tick,
    pub content_hash: u64,
    pub warnings: Vec<String>,
}

pub(in crate::server) enum NotReloaded {
    Problems(Problems),
    ZoneGone(ZoneId),
    StillHeld(Holders),
    Store(truetick_store::Error),
    Busy,
    Stopped,
}

impl fmt::Display for NotReloaded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Problems(problems) => problems.fmt(f),
            Self::ZoneGone(zone) => write!(
                f,
                "the world folder has no zone `{zone}`, but the running world is in it\n  \
                 help: keep the zone's id. Its map may change freely"
            ),
            Self::StillHeld(holders) => holders.fmt(f),
            Self::Store(error) => write!(f, "the offline characters cannot be checked: {error}"),
            Self::Busy => write!(f, "{MAX_WAITING} reloads are waiting already"),
            Self::Stopped => f.write_str("the server is stopping"),
        }
    }
}

type Answer = Result<Reloaded, NotReloaded>;

/// Where to ask for a reload.
pub(in crate::server) struct Reloads(SyncSender<oneshot::Sender<Answer>>);

impl Reloads {
    pub(in crate::server) async fn ask(&self) -> Answer {
        let (answer, answered) = oneshot::channel();
        self.0.try_send(answer).map_err(|error| match error {
            TrySendError::Full(_) => NotReloaded::Busy,
            TrySendError::Disconnected(_) => NotReloaded::Stopped,
        })?;
        answered.await.map_err(|_| NotReloaded::Stopped)?
    }
}

pub(in crate::server) struct Reloader {
    pub folder: PathBuf,
    pub data: PathBuf,
    pub zone: ZoneId,
    pub orders: SyncSender<Order>,
    pub status: Arc<Status>,
}

impl Reloader {
    /// The thread ends when the result is dropped.
    pub(in crate::server) fn start(self, is_watching: bool) -> std::io::Result<Reloads> {
        let (sender, requests) = mpsc::sync_channel(MAX_WAITING);
        let thread = std::thread::Builder::new().name("reload".into()).stack_size(STACK_BYTES);
        thread.spawn(move || self.run(&requests, is_watching))?;
        Ok(Reloads(sender))
    }

    fn run(&self, requests: &Receiver<oneshot::Sender<Answer>>, is_watching: bool) {
        let mut watch = Watch::new(&self.folder);
        loop {
            match requests.recv_timeout(if is_watching { POLL_EVERY } else { Duration::MAX }) {
                // Whoever has stopped waiting finds the outcome in the log.
                Ok(answer) => drop(answer.send(self.take_over(load_dir(&self.folder)))),
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) if watch.has_settled_anew() => {
                    let loaded = load_dir(&self.folder);
                    // Otherwise it may be half of a save, and the watch will fire again.
                    if watch.is_still_settled() {
                        drop(self.take_over(loaded));
                    }
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    fn take_over(&self, loaded: Result<WorldPack, Problems>) -> Answer {
        let answer = loaded.map_err(NotReloaded::Problems).and_then(|pack| self.patch(pack));
        match &answer {
            Ok(Reloaded { is_changed: true, tick, content_hash, warnings }) => {
                warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
                tracing::info!("patched at tick {tick}: the content is {}", Hash(*content_hash));
            }
            Ok(_) => tracing::info!("the world runs on what its folder says"),
            Err(NotReloaded::Stopped) => {}
            Err(reason) => tracing::error!("not patched, and the world runs as before:\n{reason}"),
        }
        answer
    }

    fn patch(&self, pack: WorldPack) -> Answer {
        let (content, warnings) = (pack.content.clone(), pack.warnings.clone());
        // Held to the end, so that its memory is freed here and not by the tick.
        let running = self.status.edition();
        let content_hash = content.hash;
        if content_hash == running.pack.content.hash {
            let tick = self.status.hashes.newest().0;
            return Ok(Reloaded { is_changed: false, tick, content_hash, warnings });
        }
        if !content.zones.contains_key(&self.zone) {
            return Err(NotReloaded::ZoneGone(self.zone.clone()));
        }
        self.order(|answer| Order::CheckDepartures(content.clone(), answer))?;
        let offline = Sqlite::read(&self.data)
            .and_then(|mut store| Holders::offline(&mut store, &content))
            .inspect_err(|_| drop(self.orders.send(Order::Abandon)))
            .map_err(NotReloaded::Store)?;
        let edition = Edition::new(pack);
        let verdict = self.order(|answer| Order::Patch { edition, offline, answer })?;
        let tick = verdict.map_err(NotReloaded::StillHeld)?;
        Ok(Reloaded { is_changed: true, tick, content_hash, warnings })
    }

    /// Waits for the tick's answer.
    fn order<T>(&self, order: impl FnOnce(oneshot::Sender<T>) -> Order) -> Result<T, NotReloaded> {
        let (answer, answered) = oneshot::channel();
        self.orders.send(order(answer)).map_err(|_| NotReloaded::Stopped)?;
        answered.blocking_recv().map_err(|_| NotReloaded::Stopped)
    }
}
