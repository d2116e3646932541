//! What one tick decided.

use crate::entity::{Body, Detail, Order, Stack, TradeEnd, ZoneClock};
use crate::geometry::Pos;
use crate::ids::*;
use crate::ledger::{Counters, Ledger};
use crate::memory::Answer;
use crate::refusal::Refusal;
use crate::value::Value;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Debug, Default)]
pub struct Outcome {
    pub tick: Tick,
    pub hash: u64,
    pub counters: Counters,
    pub clock: ZoneClock,
    /// One for each intent among the inputs, in their order.
    pub verdicts: Vec<Verdict>,
    /// One for each command among the inputs, in their order.
    pub commands: Vec<Result<(), Refusal>>,
    pub events: Vec<Event>,
    pub news: Vec<News>,
    /// In the order of their ids.
    pub changes: Vec<Change>,
    pub ledger: Ledger,
    pub script_calls: u32,
    pub script_operations: u64,
    pub script_log: Vec<ScriptLine>,
    /// For the server's log: what new content took away, or had no place for.
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    pub answer: Answer,
    /// The intent had run before, and this is its first answer.
    pub repeated: bool,
    /// Where the actor stood.
    pub position: Pos,
}

#[derive(Debug)]
pub struct Change {
    pub id: EntityId,
    /// `None` when it is gone.
    pub body: Option<Body>,
    /// Only if it changed, or the entity is new.
    pub detail: Option<Arc<Detail>>,
    /// Nothing in the detail has changed that clients are told of.
    pub is_unseen: bool,
    /// It did not get to its position by following its order.
    pub teleported: bool,
    /// It followed its order, but not as the map's own walls would have it.
    pub is_off_course: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Joined {
        player: EntityId,
        name: String,
        position: Pos,
    },
    Left {
        player: EntityId,
    },
    /// Left for another zone.
    TookPortal {
        player: EntityId,
    },
    TradeEnded {
        player: EntityId,
        partner: EntityId,
        reason: TradeEnd,
    },
    Damage {
        source: EntityId,
        target: EntityId,
        amount: u32,
        critical: bool,
        kind: String,
    },
    Heal {
        source: EntityId,
        target: EntityId,
        amount: u32,
    },
    Death {
        victim: EntityId,
        killer: EntityId,
    },
    Respawn {
        player: EntityId,
        position: Pos,
    },
    LevelUp {
        player: EntityId,
        level: u32,
    },
    LootDrop {
        loot: EntityId,
        items: Vec<(ItemId, u64)>,
        position: Pos,
    },
    Received {
        player: EntityId,
        item: ItemId,
        quantity: u64,
    },
    Dialogue {
        player: EntityId,
        speaker: EntityId,
        name: String,
        text: String,
        choices: Vec<String>,
    },
    Custom {
        subject: EntityId,
        is_private: bool,
        name: String,
        data: Value,
    },
    Offers {
        player: EntityId,
        keeper: EntityId,
        name: String,
        offers: Vec<Quote>,
    },
    /// Each with the price of one.
    Secondhand {
        player: EntityId,
        keeper: EntityId,
        offers: Vec<(Stack, u64)>,
    },
    /// A script kept the player out of a region or a portal.
    Stopped {
        player: EntityId,
        reason: Refusal,
    },
    QuestStarted {
        player: EntityId,
        quest: QuestId,
    },
    QuestProgress {
        player: EntityId,
        quest: QuestId,
        objective: u32,
        current: u32,
        target: u32,
    },
    QuestCompleted {
        player: EntityId,
        quest: QuestId,
    },
    /// A skill took effect that clients would not know of, or not know when.
    SkillReleased {
        source: EntityId,
        skill: SkillId,
        from: Pos,
        toward: Pos,
    },
    CastInterrupted {
        source: EntityId,
        skill: SkillId,
        reason: Interruption,
    },
    ProjectileLaunched {
        id: EntityId,
        source: EntityId,
        skill: SkillId,
        from: Pos,
        to: Pos,
    },
    /// `target` stopped it.
    ProjectileEnded {
        id: EntityId,
        source: EntityId,
        position: Pos,
        target: Option<EntityId>,
    },
    Shoved {
        id: EntityId,
        order: Order,
    },
    /// For moderators: a hit on a target where its attacker saw it.
    HitAsSeen {
        source: EntityId,
        target: EntityId,
        skill: SkillId,
        from: Pos,
        seen_at: Pos,
        stood_at: Pos,
        lag_ms: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Interruption {
    Moved,
    Damaged,
    Stunned,
    KnockedBack,
    Script,
    /// The caster is dead or disconnected, or the skill could no longer be used when it was ready.
    Refused(Refusal),
}

impl Interruption {
    /// As clients know it.
    pub fn code(self) -> &'static str {
        match self {
            Self::Moved => "moved",
            Self::Damaged => "damaged",
            Self::Stunned => "stunned",
            Self::KnockedBack => "knocked_back",
            Self::Script => "script",
            Self::Refused(refusal) => refusal.kind(),
        }
    }
}

/// One line of a shop's list, at this moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Quote {
    pub item: ItemId,
    pub price: u64,
    /// What the shop pays for one.
    pub sell_price: u64,
    pub stock: Option<u32>,
}

/// Something that a player who was away may want to hear of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct News {
    /// Counts the zone's news.
    pub number: u64,
    pub tick: Tick,
    pub kind: NewsKind,
    /// From 0 to 1000.
    pub significance: u16,
    pub position: Pos,
    pub region: Option<RegionId>,
    /// The only player who may know of it.
    pub private_to: Option<EntityId>,
    pub text: String,
    pub payload_hash: u64,
    pub hash: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NewsKind {
    ResourceDepleted,
    MarketPriceChanged,
    NpcActivityChanged,
    QuestCompleted,
    CombatResult,
    GovernanceAction,
    LegendRecorded,
}

/// For the server's log. It is no part of the state.
#[derive(Clone, Debug, PartialEq)]
pub struct ScriptLine {
    pub is_error: bool,
    /// It starts with the script's path.
    pub text: String,
}
