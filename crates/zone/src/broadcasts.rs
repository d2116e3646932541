//! One tick's messages for those who see something, each encoded once for each dialect in use.

use crate::format::Format;
use crate::messages::{Audience, speaker};
use truetick_protocol::server::{Dialect, write_message};
use truetick_protocol::{Event, ServerMessage};
use truetick_sim::EntityId;

/// Leads to an entity's newest mention in this tick, and from there to the others. 0 is none.
pub(crate) type Mention = u32;

pub(crate) struct Broadcast {
    pub audience: Audience,
    pub is_action: bool,
    /// Of chat.
    pub speaker: Option<EntityId>,
}

#[derive(Default)]
pub(crate) struct Broadcasts {
    pub all: Vec<Broadcast>,
    /// The indices of those that every viewer gets.
    pub for_everyone: Vec<u32>,
    /// A broadcast's index, and the same entity's mention before this one.
    mentions: Vec<(u32, Mention)>,
    /// By dialect: all their bytes, and where each begins and the last ends.
    encoded: [(Vec<u8>, Vec<usize>); Dialect::ALL.len()],
}

impl Broadcasts {
    pub(crate) fn begin_tick(&mut self) {
        self.all.clear();
        self.for_everyone.clear();
        self.mentions.clear();
        for (bytes, starts) in &mut self.encoded {
            bytes.clear();
            starts.clear();
            starts.push(0);
        }
    }

    pub(crate) fn add(&mut self, audience: Audience, message: &ServerMessage, formats: &[Format]) {
        for (dialect, (bytes, starts)) in Dialect::ALL.into_iter().zip(&mut self.encoded) {
            if formats.iter().any(|format| format.dialect == dialect) {
                write_message(message, dialect, bytes);
                starts.push(bytes.len());
            }
        }
        if matches!(audience, Audience::Everyone) {
            self.for_everyone.push(self.all.len() as u32);
        }
        let event =
            if let ServerMessage::Event { payload, .. } = message { Some(payload) } else { None };
        let is_action = matches!(event, Some(Event::Action(_)));
        self.all.push(Broadcast { audience, is_action, speaker: event.and_then(speaker) });
    }

    /// Pins the newest to an entity.
    pub(crate) fn mention(&mut self, newest: &mut Mention) {
        self.mentions.push((self.all.len() as u32 - 1, *newest));
        *newest = self.mentions.len() as Mention;
    }

    /// Adds the indices of all that are about one entity.
    #[inline]
    pub(crate) fn gather(&self, mut mention: Mention, into: &mut Vec<u32>) {
        while mention != 0 {
            let (broadcast, earlier) = self.mentions[mention as usize - 1];
            into.push(broadcast);
            mention = earlier;
        }
    }

    pub(crate) fn bytes(&self, index: u32, dialect: Dialect) -> &[u8] {
        let ((bytes, starts), index) = (&self.encoded[dialect as usize], index as usize);
        &bytes[starts[index]..starts[index + 1]]
    }
}
