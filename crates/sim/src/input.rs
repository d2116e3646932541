//! Everything that can happen to a world from outside. The journal is a list of these.

use crate::content::Content;
use crate::entity::{Character, GuildPlace, Message, Times};
use crate::geometry::Pos;
use crate::ids::*;
use crate::memory::Receipt;
use crate::sorted::VecMap;
use crate::time::Lag;
use crate::value::Value;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    Intent(Intent),
    /// A character's first login.
    Create {
        id: EntityId,
        name: String,
    },
    Arrive(Box<Character>),
    /// Somebody connected to a character that was still in the world.
    Reconnect(EntityId),
    Disconnect(EntityId),
    /// The world folder changed.
    Patch(Arc<Content>),
    /// The player joined or left a party.
    Party {
        player: EntityId,
        party: Option<u64>,
    },
    Command {
        player: EntityId,
        command: Command,
    },
    /// The store has another name for the character.
    Rename {
        player: EntityId,
        name: String,
    },
    /// The player joined or left a guild, or has another rank in it.
    Guild {
        player: EntityId,
        guild: Option<Box<GuildPlace>>,
    },
    /// The character has an account.
    Account {
        player: EntityId,
        account: String,
    },
    /// It counts only as the first of a tick's inputs.
    Time(Times),
    /// With its number in the store. It counts as received only if the ledger says so.
    Message(u64, Box<Message>),
    /// Sends a player who has just come in on to another copy of the zone.
    Divert {
        player: EntityId,
        zone: ZoneId,
    },
}

/// A moderator's order. It is carried out whole, or refused. Gold goes by the currency's id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    Give {
        item: ItemId,
        quantity: u64,
    },
    Take {
        item: ItemId,
        quantity: u64,
    },
    /// Without a zone, within this one. Without a position, to the zone's start.
    Teleport {
        zone: Option<ZoneId>,
        position: Option<Pos>,
    },
    /// Succeeds and does nothing if a command with this number has been carried out on the
    /// character. A later command has a higher number.
    Once {
        number: u64,
        command: Box<Command>,
    },
    /// Keeps an offline character in the zone for a moment, so that it gets its messages.
    Stay,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Intent {
    pub actor: EntityId,
    pub action: Action,
    /// Where the client thinks that it stands.
    pub from: Option<Pos>,
    /// The zone that the client thinks that it is in.
    pub zone: Option<ZoneId>,
    /// Present when sending the intent again must not run it again.
    pub receipt: Option<Receipt>,
    /// No more than the connection's delay accounts for.
    pub lag: Lag,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Move {
        target: Pos,
        direction: Option<u16>,
    },
    /// Without a skill, the basic attack.
    Attack {
        target: EntityId,
        skill: Option<SkillId>,
    },
    UseSkill {
        skill: SkillId,
        aim: Aim,
    },
    Interact {
        target: EntityId,
        how: Interaction,
    },
    Inventory {
        item: ItemRef,
        how: Handling,
    },
    /// One of the intents that the world declares, for a script to handle.
    Custom {
        name: String,
        arguments: VecMap<String, Value>,
    },
    Trade(TradeStep),
    ClosePanel,
}

/// A step of a trade with another player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TradeStep {
    Invite {
        target: EntityId,
    },
    Accept {
        inviter: EntityId,
    },
    Decline {
        inviter: EntityId,
    },
    /// Replaces the whole offer.
    Offer {
        items: Vec<(ItemRef, i64)>,
        gold: i64,
    },
    Confirm {
        revision: u64,
    },
    Cancel,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Aim {
    Nowhere,
    Entity(EntityId),
    Position(Pos),
}

/// Quantities and slots are as the client sent them: the rules judge them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Interaction {
    Talk,
    Gather,
    Pickup,
    Browse,
    Choose { index: i64 },
    Buy { item: ItemId, quantity: i64, max_price: Option<i64> },
    Sell { item: ItemRef, quantity: i64, min_price: Option<i64> },
    Use,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Handling {
    Equip,
    Unequip { slot: Option<i64> },
    Move { slot: i64 },
    Drop { quantity: Option<i64> },
    Use,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ItemRef {
    Stack(StackId),
    Template(ItemId),
}

impl From<&str> for ItemRef {
    fn from(text: &str) -> Self {
        text.parse().map_or_else(|_| Self::Template(text.into()), Self::Stack)
    }
}

impl Input {
    pub fn intent(&self) -> Option<&Intent> {
        if let Self::Intent(intent) = self { Some(intent) } else { None }
    }
}

impl Interaction {
    /// As clients and scripts know it.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Talk => "talk",
            Self::Gather => "gather",
            Self::Pickup => "pickup",
            Self::Use => "use",
            Self::Choose { .. } => "choose",
            Self::Browse | Self::Buy { .. } | Self::Sell { .. } => "trade",
        }
    }
}
