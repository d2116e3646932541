//! One server process among any number that share a store: what its threads have in common, and
//! the only way from anywhere to a zone.

mod desk;
mod keeper;
mod post;
mod questions;
mod router;
mod sharing;
mod steward;
mod writer;

pub(super) use keeper::Snapshot;
pub(super) use post::{Inbox, Post};
pub(super) use questions::{Answer, Question, Unanswered};
pub(super) use router::Place;
pub(super) use sharing::LEASE_MS;
pub(super) use writer::Request as Write;

use super::cluster::{Bus, Letter, relay::Relays};
use super::metrics::Counted;
use super::status::Status;
use super::zone::{self, End, Hosted, Shards};
use super::{Settings, spawn, spawn_yielding};
use anyhow::anyhow;
use desk::Desk;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::JoinHandle;
use std::time::Duration;
use tokio::sync::{Semaphore, watch};
use truetick_sim::content::Content;
use truetick_sim::{TICKS_PER_SECOND, ZoneId};
use truetick_store::{Database, NodeId, NodeRow, Recovered, ZoneRow};
use truetick_zone::{Happening, Notice};

const MAX_CLOSING: usize = 4_096;
const MAX_CHECKPOINTS_WAITING: usize = 16;
/// Longer than an unwatched zone waits between commits.
const STALLED_AFTER_MS: u64 = 3_000;

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Where the zones that are awake run.
#[derive(Default)]
struct Directory {
    here: BTreeMap<ZoneId, Arc<Hosted>>,
    elsewhere: BTreeMap<ZoneId, NodeId>,
}

impl Directory {
    fn place(&self, zone: &ZoneId, node: &Node) -> Option<Place> {
        let there =
            || self.elsewhere.get(zone).filter(|_| node.bus.as_ref().is_some_and(Bus::is_up));
        self.here.get(zone).cloned().map(Place::Here).or_else(|| there().copied().map(Place::There))
    }
}

/// The store's rows, as the steward last read them.
#[derive(Clone, Default)]
pub(super) struct Survey {
    pub nodes: Vec<NodeRow>,
    pub zones: Vec<ZoneRow>,
}

pub(super) struct Node {
    pub id: NodeId,
    pub name: String,
    pub settings: Settings,
    pub status: Arc<Status>,
    /// `None` unless this is a cluster.
    pub bus: Option<Bus>,
    pub relays: Relays,
    pub runtime: tokio::runtime::Handle,
    pub shards: Shards,
    pub desk: Desk,
    pub writer: mpsc::Sender<Write>,
    pub keeper: mpsc::SyncSender<Option<Snapshot>>,
    pub happenings: tokio::sync::mpsc::Sender<Happening>,
    /// Held while the content in the store may be newer than the content here.
    pub patching: Mutex<()>,
    directory: watch::Sender<Directory>,
    survey: Mutex<Survey>,
    steward: Post<steward::Message>,
    wanted: Mutex<BTreeSet<ZoneId>>,
    closing: Arc<Semaphore>,
}

/// What [`Node::start`] needs beside the settings.
pub(super) struct Parts {
    pub id: NodeId,
    pub name: String,
    pub status: Arc<Status>,
    pub store: Database,
    pub prepared: BTreeMap<ZoneId, Recovered>,
    pub bus: Option<Bus>,
    pub runtime: tokio::runtime::Handle,
    pub happenings: tokio::sync::mpsc::Sender<Happening>,
}

pub(super) struct Threads {
    steward: JoinHandle<anyhow::Result<()>>,
    others: Vec<JoinHandle<()>>,
}

impl Node {
    pub(super) fn start(settings: Settings, parts: Parts) -> anyhow::Result<(Arc<Self>, Threads)> {
        let Parts { id, name, status, store, prepared, bus, runtime, happenings } = parts;
        let (desk, mut others) = Desk::start(&store)?;
        let (writer, requests) = mpsc::channel();
        let (for_writer, writer_status) = (store.connect_again()?, status.clone());
        others.push(spawn("writer", move || writer::run(for_writer, &requests, &writer_status))?);
        let (to_keeper, snapshots) = mpsc::sync_channel(MAX_CHECKPOINTS_WAITING);
        let keeper = keeper::Keeper {
            store: store.connect_again()?,
            retention: settings.retention,
            prune_every: Duration::from_secs((settings.checkpoint_ticks / TICKS_PER_SECOND).into()),
            status: status.clone(),
        };
        others.push(spawn_yielding("keeper", move || keeper.run(&snapshots))?);
        let inbox = Inbox::new();
        let node = Arc::new(Self {
            shards: Shards::new(settings.io_threads)?,
            id,
            name,
            settings,
            status,
            bus,
            relays: Relays::default(),
            runtime,
            desk,
            writer,
            keeper: to_keeper,
            happenings,
            patching: Mutex::default(),
            directory: watch::Sender::default(),
            survey: Mutex::default(),
            steward: inbox.post.clone(),
            wanted: Mutex::default(),
            closing: Arc::new(Semaphore::new(MAX_CLOSING)),
        });
        let steward = steward::Steward::new(node.clone(), store, prepared);
        let steward = spawn("steward", move || steward.run(&inbox))?;
        Ok((node, Threads { steward, others }))
    }

    /// Checkpoints every zone, and hands it to another node if there is one. It blocks.
    pub(super) fn stop(&self, Threads { steward, others }: Threads) -> anyhow::Result<()> {
        self.status.stop();
        self.steward.tell(steward::Message::Stop);
        let stopped = steward.join().map_err(|_| anyhow!("the steward panicked"));
        self.desk.stop();
        // A thread that has ended needs no telling, and its panic is in the log.
        let _ = (self.writer.send(Write::Stop), self.keeper.send(None));
        others.into_iter().for_each(|thread| drop(thread.join()));
        stopped?
    }

    /// Whether any socket has yet to get its close code.
    pub(super) fn is_closing_sockets(&self) -> bool {
        let metrics = &self.status.metrics;
        let gauges = [&metrics.travellers, &metrics.relayed, &metrics.spectators];
        self.closing.available_permits() < MAX_CLOSING || gauges.iter().any(|it| it.get() > 0)
    }

    /// Runs on a thread that may wait for the store.
    pub(super) async fn store<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Database) -> truetick_store::Result<T> + Send + 'static,
    ) -> truetick_store::Result<T> {
        let _waiting = Counted::new(&self.status.metrics.queues.desk);
        self.desk.run(work).await
    }

    pub(super) fn content(&self) -> Arc<Content> {
        self.status.edition().pack.content.clone()
    }

    /// To another node, which may not get it.
    pub(super) fn send(&self, to: NodeId, letter: &Letter) {
        self.bus.iter().for_each(|bus| bus.send(to, letter));
    }

    /// To every other node, which may not get it.
    pub(super) fn broadcast(&self, letter: &Letter) {
        self.bus.iter().for_each(|bus| bus.broadcast(letter));
    }

    /// Tells every zone of every node. One that is on another node may miss it.
    pub(super) fn announce(&self, notice: Notice) {
        self.broadcast(&Letter::Notice(notice.clone()));
        self.announce_here(notice);
    }

    pub(super) fn announce_here(&self, notice: Notice) {
        let notice = Arc::new(notice);
        self.tell_each_zone(|| zone::Message::Notice(notice.clone()));
    }

    pub(super) fn tell_each_zone(&self, message: impl Fn() -> zone::Message) {
        self.directory.borrow().here.values().for_each(|it| drop(it.post.offer(message())));
    }

    pub(super) fn hosted(&self, zone: &ZoneId) -> Option<Arc<Hosted>> {
        self.directory.borrow().here.get(zone).cloned()
    }

    pub(super) fn is_awake(&self, zone: &ZoneId) -> bool {
        self.directory.borrow().place(zone, self).is_some()
    }

    /// The other node that has the zone's lease, if that is alive.
    pub(super) fn owner_elsewhere(&self, zone: &ZoneId) -> Option<NodeId> {
        self.directory.borrow().elsewhere.get(zone).copied()
    }

    pub(super) fn survey(&self) -> Survey {
        lock(&self.survey).clone()
    }

    /// Why players cannot join now, as a code and a sentence.
    pub(super) fn trouble(&self) -> Option<(&'static str, &'static str)> {
        let (directory, now_ms) = (self.directory.borrow(), self.status.now_ms());
        let is_stalled = |it: &Arc<Hosted>| now_ms > it.published_at_ms() + STALLED_AFTER_MS;
        let stalled = ("stalled", "no tick has been committed for seconds");
        self.status.trouble().or(directory.here.values().any(is_stalled).then_some(stalled))
    }

    /// Has the steward read the store's rows now.
    pub(super) fn nudge(&self) {
        if self.steward.waiting() == 0 {
            self.steward.tell(steward::Message::Nudge);
        }
    }

    fn want(&self, zone: &ZoneId) {
        lock(&self.wanted).insert(zone.clone());
        self.nudge();
    }

    fn take_wanted(&self) -> BTreeSet<ZoneId> {
        std::mem::take(&mut lock(&self.wanted))
    }

    fn note_survey(&self, nodes: &[NodeRow], zones: &[ZoneRow], is_alive: impl Fn(NodeId) -> bool) {
        let owned = zones.iter().filter_map(|row| Some((row.id.clone(), row.owner?)));
        let elsewhere = owned.filter(|(_, owner)| *owner != self.id && is_alive(*owner)).collect();
        self.directory
            .send_if_modified(|it| std::mem::replace(&mut it.elsewhere, elsewhere) != it.elsewhere);
        *lock(&self.survey) = Survey { nodes: nodes.to_vec(), zones: zones.to_vec() };
    }

    pub(super) fn note_ready(&self, zone: ZoneId, hosted: Arc<Hosted>) {
        self.directory.send_modify(|directory| {
            directory.here.insert(zone, hosted);
            self.status.metrics.zones.set(directory.here.len() as i64);
        });
    }

    /// From now on nothing is routed to it.
    pub(super) fn note_closed(&self, zone: &ZoneId) {
        self.directory.send_modify(|directory| {
            directory.here.remove(zone);
            self.status.metrics.zones.set(directory.here.len() as i64);
        });
    }

    pub(super) fn note_ended(&self, zone: ZoneId, end: End) {
        self.steward.tell(steward::Message::Ended(zone, end));
    }
}
