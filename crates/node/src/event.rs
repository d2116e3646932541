//! All that can happen to a node.

use crate::cluster::ClusterMessage;
use crate::content::LiveContent;

use crate::patch::{CheckedPatch, NotPatched, Patched};
use crate::placement::Survey;
use crate::query::{Answer, Asker, Query, Target, Unanswered};
use crate::relay::RelayReport;
use crate::runner::{Fetched, Lease, Wanted, ZoneReport, ZoneRunner};
use std::collections::BTreeSet;
use std::sync::Arc;
use truetick_content::WorldPack;
use truetick_sim::{Address, EntityId, Tenths, VecMap, VecSet, ZoneId};
use truetick_store::moderation::Sanction;
use truetick_store::{Commit, NodeId, RecoveredBy, Result, ZoneRow};
use truetick_zone::{Handoff, Notice};

/// Called once, from within the node, so it must not block.
pub type Reply<T> = Box<dyn FnOnce(T) + Send>;
/// With the zone that gave it.
pub type Answered = std::result::Result<(ZoneId, Answer), Unanswered>;

pub enum Event<L> {
    /// The node's deadline has come.
    Timer,
    /// A connection has logged in.
    Enter(Box<Handoff<L>>),
    Ask(Target, Query, Reply<Answered>),
    /// For every zone of every node.
    Announce(Notice),
    /// It holds once the reply comes, though another node may take a moment to hear of it.
    Sanction(EntityId, Sanction, Reply<Result<()>>),
    /// The store has a new name for this player. The reply comes as a sanction's does.
    Renamed(EntityId, Reply<Result<()>>),
    Patch(Arc<WorldPack>, Reply<std::result::Result<Patched, NotPatched>>),
    /// The store has a message for this receiver, which no tick has sent.
    Posted(Address),
    /// Checkpoint every zone, and hand it to another node if there is one.
    Stop,
    Zone(Lease, ZoneReport<L>),
    /// With the relay's stream.
    Relay(u64, RelayReport<L>),
    SubscriberAnswered(Asker, Answer),
    Cluster(NodeId, ClusterMessage),
    /// The connection to the bus was made anew, so messages may have been lost.
    BusReconnected,
    Stored(Stored<L>),
}

/// The end of a job.
pub struct Stored<L>(pub(crate) Box<JobResult<L>>);

impl<L> From<JobResult<L>> for Event<L> {
    fn from(result: JobResult<L>) -> Self {
        Self::Stored(Stored(Box::new(result)))
    }
}

pub(crate) type Refusable<T> = std::result::Result<T, NotPatched>;

/// What one zone has for the store, and then wants of it.
#[derive(Default)]
pub(crate) struct Write {
    pub commits: Vec<Commit>,
    pub wanted: Wanted,
}

/// Asks where a connection is to go.
pub(crate) struct Lookup {
    pub ticket: u64,
    pub player: EntityId,
    pub login: u64,
}

pub(crate) struct Started<L> {
    pub runner: ZoneRunner<L>,
    pub by: RecoveredBy,
    pub content: LiveContent,
}

pub(crate) struct Surveyed {
    pub survey: Survey,
    pub content: LiveContent,
    /// Of the first zone that sleeps and is not yet due.
    pub next_alarm_ms: Option<u64>,
    /// As the nodes of a cluster have it.
    pub world_time: Option<Tenths>,
}

pub(crate) enum JobResult<L> {
    /// With the zones that were wanted.
    Surveyed(VecSet<ZoneId>, Result<Surveyed>),
    /// `None` when another claim came first.
    Claimed(ZoneId, Result<Option<ZoneRow>>),
    Recovered(ZoneId, Result<Box<Started<L>>>),
    SavedLast(ZoneId, Result<()>),
    /// The node's row is gone, and history is pruned a last time.
    Left(Result<()>),
    /// With a result for each zone.
    Written(Vec<(Lease, Write)>, Result<Vec<Result<Fetched>>>),
    Checkpointed(Lease, ZoneId, Result<()>),
    Pruned(Result<()>),
    LocatedHandoffs(Vec<Lookup>, Result<Vec<Result<Option<ZoneId>>>>),
    LocatedCharacter(u64, Result<ZoneId>),
    LocatedReceivers(Result<VecMap<ZoneId, Vec<Address>>>),
    /// With the notices for this node's zones, and those for all.
    PlayersChecked(PlayerCheck, Result<(Vec<Notice>, Vec<Notice>)>),
    /// With everyone whose ties may have changed, and the askers' ties and answers.
    Served(Vec<truetick_social::Request>, BTreeSet<EntityId>, Result<(Vec<Notice>, Vec<Notice>)>),
    /// With everyone whose ties changed with it.
    PlayerChanged(EntityId, Reply<Result<()>>, Result<BTreeSet<EntityId>>),
    PatchChecked(Refusable<CheckedPatch>),
    PatchStored(Refusable<LiveContent>),
}

/// Players whose rows are to be read, and told to their zones.
#[derive(Default)]
pub(crate) struct PlayerCheck {
    /// For bans, mutes, names and revoked tokens.
    pub access: BTreeSet<EntityId>,
    pub ties: BTreeSet<EntityId>,
    /// Whose group mates are to hear whether they are online.
    pub presence: BTreeSet<EntityId>,
    /// Called once the zones have been told.
    pub replies: Vec<Reply<Result<()>>>,
}
