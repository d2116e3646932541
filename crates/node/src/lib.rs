//! All that a server decides, with no socket, clock, thread or database. The server and the
//! simulator both run this code. Internal to the server: not a stable API.
//!
//! There are three kinds of state machine. Each takes events and the time through `handle`, gives
//! effects through `poll_effect`, and wants to be called again at its `next_deadline`.
//!
//! | machine | one for each | decides |
//! | --- | --- | --- |
//! | [`Node`] | process | leases, placement, routing, group commit, patches, messages, notices and queries |
//! | [`ZoneRunner`] | zone that runs here | when to step, commit, show, checkpoint and sleep |
//! | [`RelayRunner`] | zone elsewhere with players here | when to read and write their sockets |
//!
//! Runners are apart from the node so that they can run on other threads. Their host must keep the
//! order of what any one machine says to another.

mod bus_health;
mod checkpointer;
mod cluster;
mod committer;
mod config;
mod content;
mod directory;
mod dispatcher;
mod effect;
mod event;
mod health;
mod job;
mod node;
mod opening;
mod patch;
mod patcher;
mod placement;
mod player_events;
mod queries;
mod query;
mod relay;
mod router;
mod runner;
mod supervisor;
mod world_clock;

pub use cluster::ClusterMessage;
pub use config::Config;
pub use effect::Effect;
pub use event::{Answered, Event, Reply};
pub use health::{Figures, Trouble};
pub use job::{Job, Lane};
pub use node::Node;
pub use opening::{Opened, open_world};
pub use patch::{NotPatched, Patched};
pub use placement::{LEASE_MS, Survey, is_alive};
pub use query::{Answer, Asker, Progress, Query, Target, Unanswered};
pub use relay::{RelayEffect, RelayEvent, RelayReport, RelayRunner};
pub use runner::{
    End, Lease, Panic, Phases, PublishedTick, Stopwatch, ZoneEffect, ZoneEvent, ZoneReport,
    ZoneRunner,
};
