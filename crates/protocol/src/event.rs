//! Things that happen, sent after their tick's snapshot to those who may see them.

use crate::combat::Launch;
use crate::confirmation::ServerTruth;
use crate::sanction::Sanction;
use crate::society::{GroupNews, Listener, Society};
use crate::values::{Hundredths, ItemAmount, Position, StackWithData};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An event's payload. `docs/protocol.md` describes each field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "eventType", content = "data", rename_all = "snake_case")]
#[serde(rename_all_fields = "camelCase")]
#[expect(missing_docs, reason = "the fields' names and their variant's line say it all")]
#[non_exhaustive]
pub enum Event {
    /// An intent that succeeded.
    Action(RelayedAction),
    /// A hit, or a pulse of a harmful effect.
    Damage { source_id: String, target_id: String, damage: u32, is_crit: bool, damage_type: String },
    /// Health given by a skill, an item or an effect.
    Heal { source_id: String, target_id: String, amount: u32 },
    /// A player or a monster died.
    Death { target_id: String, killer_id: String },
    /// A dead player came back.
    Respawn { player_id: String, position: Position },
    /// A player reached a level.
    LevelUp { player_id: String, level: u32 },
    /// A pile appeared on the ground.
    LootDrop { loot_id: String, items: Vec<ItemAmount>, position: Position },
    /// Someone said something.
    Chat {
        player_id: String,
        name: String,
        channel: String,
        message: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        to: Option<Listener>,
    },
    /// The viewer got items or gold.
    ItemReceived(ItemAmount),
    /// An npc answered the viewer.
    Dialogue {
        npc_id: String,
        name: String,
        text: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        choices: Vec<String>,
    },
    /// Sent by one of the world's scripts, about an entity.
    Custom { entity_id: String, name: String, data: serde_json::Value },
    /// A shop's offers, after the viewer's `trade`.
    Shop { npc_id: String, name: String, offers: Vec<ShopOffer> },
    /// What that shop has bought with data and sells again, right after `shop`, if there is any.
    Secondhand { npc_id: String, offers: Vec<SecondhandOffer> },
    /// A script has kept the viewer out of a region or a portal, and ended the walk.
    Stopped { reason: String },
    /// The viewer was given a quest.
    QuestStarted { quest_id: String },
    /// One of the viewer's objectives changed.
    QuestProgress { quest_id: String, objective_index: u32, current: u32, target: u32 },
    /// The viewer completed a quest.
    QuestCompleted { quest_id: String },
    /// A trade with another player is over, or an invitation to one was declined. Private.
    TradeEnded { partner_id: String, reason: String },
    /// The viewer's party, guild, invitations and block list, whole.
    Society(Box<Society>),
    /// Someone joined, left or changed rank, or declined the viewer's invitation.
    GroupNews(GroupNews),
    /// A member of the viewer's party or guild entered or left the world. It may repeat.
    Presence { player_id: String, online: bool },
    /// The viewer's `social`, `block` or `unblock` request is committed.
    SocialDone { client_intent_id: String },
    /// A moderator speaks to everyone.
    Announcement { message: String },
    /// The viewer has been muted, or has joined while muted.
    Muted(Sanction),
    /// The viewer's mute has been lifted, or has run out.
    Unmuted {},
    /// A cone, a line, a dash or a finished cast took effect. Above 10 ticks a second, an area too.
    SkillReleased { source_id: String, skill_id: String, from: Position, target: Position },
    /// A cast ended without effect.
    CastInterrupted { source_id: String, skill_id: String, reason: String },
    /// Nothing more is sent of it until it ends.
    ProjectileLaunched(Launch),
    /// At a target, at a wall, or at the end of its range.
    ProjectileEnded {
        projectile_id: String,
        position: Position,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target_id: Option<String>,
    },
    /// A dash or a knock-back began. Until it ends there, moves wait.
    Shoved { entity_id: String, target: Position, speed: Hundredths },
    /// An event from a later version.
    #[serde(untagged)]
    #[schemars(skip)]
    Other {
        #[serde(rename = "eventType")]
        event_type: String,
        data: serde_json::Value,
    },
}

/// A validated intent, stamped, with its public arguments.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RelayedAction {
    /// Who acted.
    pub character_id: String,
    /// `move`, `attack`, `useSkill`, `interact`, `inventory` or `custom`.
    pub action: String,
    /// Where the server had the character then.
    pub position: Position,
    /// The intent's place in history.
    pub server_truth: ServerTruth,
    /// The point that a move or a skill was aimed at.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Position>,
    /// Whom it was aimed at.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target_id: Option<String>,
    /// Of attacks and skills.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skill_id: Option<String>,
    /// Of `interact`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interaction_type: Option<String>,
    /// Of `inventory`; and the name of a `custom` intent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sub_action: Option<String>,
}

/// One line of a shop's list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ShopOffer {
    /// The item's template.
    pub item_id: String,
    /// What the next one costs.
    pub price: u64,
    /// What the shop pays for the next one.
    pub sell_price: u64,
    /// Absent when it never runs out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stock: Option<u32>,
}

/// A stack that a shop sells as it is. A purchase names its `itemId`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SecondhandOffer {
    /// What is sold.
    pub stack: StackWithData,
    /// Of one.
    pub price: u64,
}
