//! A world's scripts, and the intents and fields that they add to the protocol.

use crate::geometry::Distance;
use crate::sorted::{VecMap, VecSet};
use crate::time::Period;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scripting {
    /// In the order of their paths, which is the order that their hooks run in. Each passes
    /// [`check_script`](crate::check_script).
    pub scripts: Vec<Script>,
    /// Exactly one script has the function for each.
    pub intents: VecMap<String, CustomIntent>,
    /// The variables that clients are shown.
    pub fields: VecMap<String, Visibility>,
    /// Of those fields that state one. The rules never read it.
    pub field_types: VecMap<String, ArgumentKind>,
    /// The members of the data of each event that is declared. The rules never read it.
    pub events: VecMap<String, VecMap<String, Argument>>,
    /// Those that scripts may send. The operator says where each goes.
    pub webhooks: VecSet<String>,
    /// `on_migrate` brings characters of a lower one up to it.
    pub version: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Script {
    /// Inside the world folder, with forward slashes.
    pub path: String,
    /// With no byte-order mark, and lines that end in a line feed alone.
    pub source: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CustomIntent {
    /// At most 16.
    pub arguments: VecMap<String, Argument>,
    /// Kept under the intent's id, which therefore is no skill's, resource's or consumable's.
    pub cooldown: Period,
    /// How far away its entities, and the cell of its `x` and `y`, may be.
    pub range: Option<Distance>,
    /// Clients give it no button of its own. The rules never read it.
    pub is_hidden: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Argument {
    pub kind: ArgumentKind,
    pub is_optional: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ArgumentKind {
    Bool,
    Int {
        min: i64,
        max: i64,
    },
    /// At most 500 characters.
    Text {
        max_chars: u32,
    },
    OneOf(Vec<String>),
    /// The id of something in the player's view radius.
    Entity,
    /// The id of a stack that the player carries, or that their panel shows.
    Item,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Visibility {
    /// To everyone who sees the entity.
    Public,
    /// To the character's own player.
    Private,
}

/// What the server looks up by a name that scripts or clients give.
#[derive(Clone, Copy)]
pub enum Handled {
    Intent,
    Panel,
    Message,
    Call,
}

impl Handled {
    pub const ALL: [Self; 4] = [Self::Intent, Self::Panel, Self::Message, Self::Call];

    pub fn prefix(self) -> &'static str {
        ["intent_", "panel_", "message_", "call_"][self as usize]
    }

    pub fn parameters(self) -> &'static [&'static str] {
        match self {
            Self::Intent => &["player", "arguments"],
            Self::Panel => &["player", "subject"],
            Self::Message => &["receiver", "message"],
            Self::Call => &["receiver", "data"],
        }
    }

    /// `intent_cast_line` for `cast-line`.
    pub fn function(self, id: &str) -> String {
        [self.prefix(), &id.replace(['-', '.'], "_")].concat()
    }

    /// Such as `fn panel_shed(player, subject)`.
    pub fn heading(self, id: &str) -> String {
        format!("fn {}({})", self.function(id), self.parameters().join(", "))
    }

    pub fn by(function: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| function.starts_with(it.prefix()))
    }
}
