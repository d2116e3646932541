//! What the two ends of a stream send each other.

use crate::handoff::SessionState;
use crate::link::{Kind, OwnedFrame};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::marker::PhantomData;
use truetick_sim::{TickRate, ZoneId};

/// A connection's number in its stream.
pub(super) type ConnectionNumber = u32;

/// A list as one block of bytes. There are items for each connection in every tick, too many for
/// the unoptimised codec of the bus's messages.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Packed<T>(ByteBuf, #[serde(skip)] PhantomData<T>);

impl<T: Serialize + DeserializeOwned> Packed<T> {
    pub(super) fn new(items: &[T]) -> Self {
        let bytes = postcard::to_stdvec(items).expect("plain data serialises into memory");
        Self(bytes.into(), PhantomData)
    }

    pub(super) fn unpack(&self) -> Option<Vec<T>> {
        postcard::from_bytes(&self.0).ok()
    }
}

/// From a gateway to a zone.
#[derive(Serialize, Deserialize)]
pub struct Up {
    pub(super) stream: u64,
    pub(super) sequence: u64,
    /// These come before the items.
    pub(super) joins: Vec<(ConnectionNumber, SessionState)>,
    pub(super) items: Packed<(ConnectionNumber, UpItem)>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum UpItem {
    /// With how long it had lain in the socket.
    Frame(OwnedFrame, u64),
    Backlog(usize),
    End,
}

/// From a zone to a gateway.
#[derive(Serialize, Deserialize)]
pub struct Down {
    pub(super) stream: u64,
    /// `None` ends the stream.
    pub(super) sequence: Option<u64>,
    /// Every frame that the zone has read is answered by now.
    pub(super) is_settled: bool,
    /// The zone's.
    pub rate: TickRate,
    /// Each with how many of the connection's frames the zone has read.
    pub(super) items: Packed<(ConnectionNumber, u64, DownItem)>,
    /// Likewise. These come after the items.
    pub(super) hand_offs: Vec<(ConnectionNumber, u64, Leaving)>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum DownItem {
    Write(ByteBuf, Vec<(Kind, usize)>),
    Close(u16, String),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Leaving {
    pub session: Box<SessionState>,
    pub toward: Option<ZoneId>,
}

impl Up {
    /// The answer of a node that does not run the zone.
    pub fn refusal(&self) -> Down {
        Down {
            stream: self.stream,
            sequence: None,
            is_settled: false,
            rate: TickRate::default(),
            items: Packed::new(&[]),
            hand_offs: Vec::new(),
        }
    }
}

impl Down {
    pub fn stream(&self) -> u64 {
        self.stream
    }
}
