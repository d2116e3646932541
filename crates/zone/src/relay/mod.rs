//! Carries connections between the node that has their sockets, the [`Gateway`], and the node that
//! runs their zone, where they are [`Remotes`]. Each side sends one numbered batch a tick.
//!
//! Batches may be lost. After a gap or a silence the stream is over: the gateway routes its
//! connections anew, each gets a full snapshot, and what was unanswered and cannot run twice is
//! sent again.

mod any_link;
mod gateway;
mod remotes;

pub use any_link::AnyLink;
pub use gateway::Gateway;
pub use remotes::{RemoteLink, Remotes};

use crate::link::{Kept, Kind};
use crate::traveller::Passport;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use truetick_sim::ZoneId;

/// A connection's number in its stream.
type Session = u32;

/// From a gateway to a zone.
#[derive(Serialize, Deserialize)]
pub struct Up {
    stream: u64,
    sequence: u64,
    items: Vec<(Session, UpItem)>,
}

#[derive(Serialize, Deserialize)]
enum UpItem {
    Join(Box<Passport>),
    /// With how long it had lain in the socket.
    Frame(Kept, u64),
    Backlog(usize),
    End,
}

/// From a zone to a gateway.
#[derive(Serialize, Deserialize)]
pub struct Down {
    stream: u64,
    /// `None` ends the stream.
    sequence: Option<u64>,
    /// Every frame that the zone has read is answered by now.
    is_settled: bool,
    /// Each with how many of the session's frames the zone has read.
    items: Vec<(Session, u64, DownItem)>,
}

#[derive(Serialize, Deserialize)]
enum DownItem {
    Write(ByteBuf, Vec<(Kind, usize)>),
    Close(u16, String),
    Travel(Box<Passport>, Option<ZoneId>),
}

impl Up {
    /// The answer of a node that does not run the zone.
    pub fn refusal(&self) -> Down {
        Down { stream: self.stream, sequence: None, is_settled: false, items: Vec::new() }
    }
}

impl Down {
    pub fn stream(&self) -> u64 {
        self.stream
    }
}
