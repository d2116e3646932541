//! What an entity is made of. These types are stored by field name: a new field needs
//! `#[serde(default)]`, and a renamed one an alias.

mod chronicle;
mod clock;
mod combat;
mod council;
mod instance;
mod message;
mod needs;
mod notes;
mod panel;
mod person;
mod placed;
mod stack;
mod trade;

pub use chronicle::{Chronicle, Legend};
pub use clock::{Times, ZoneClock};
pub use combat::{Cast, Course, Focus, Projectile, Trail};
pub use council::Council;
pub use instance::Instance;
pub use message::{Message, MessageKind};
pub use notes::{Notes, Timer};
pub use panel::{Click, Element, Panel};
pub use person::{Activity, Errand, Person};
pub use placed::{Ground, Object, TableRow};
pub use stack::{Container, Goods, ItemData, Stack};
pub use trade::{Invitation, Offer, Offered, Trade, TradeEnd, Trading};

use crate::content::{Amount, Objective, Portal, Stats};
use crate::geometry::{Distance, Pos};
use crate::ids::*;
use crate::memory::IntentMemory;
use crate::prefetch::{PREFETCHED, prefetch};
use crate::sorted::VecMap;
use crate::time::Time;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entity {
    pub body: Body,
    /// Shared until changed, so that a checkpoint copies next to nothing on the tick's thread.
    pub detail: Arc<Detail>,
}

/// The part that changes on most ticks. It is hashed and replicated apart from the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub position: Pos,
    pub direction: u16,
    /// Stays after arrival, so that a relay client also learns of a walk of one step.
    pub order: Option<Order>,
    /// False once the order leads no further.
    pub walking: bool,
    pub wake_at: Option<Time>,
    /// What each axis of `position` leaves out, above ten ticks a second.
    #[serde(default)]
    pub fraction: [u16; 2],
    #[serde(default)]
    pub gait: Gait,
}

/// Who gave an order, and so what follows it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Gait {
    #[default]
    Free,
    /// It is one leg of several. [`Fighter::route`] has the rest.
    Routed,
    /// A dash or a knock-back. [`Fighter::route`] has the walk that goes on afterwards.
    Shoved,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub target: Pos,
    /// For each tenth of a second.
    pub speed: Distance,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Detail {
    Player(Box<Player>),
    Creature(Box<Creature>),
    Loot(Loot),
    Node(Node),
    Shop(Shop),
    Person(Box<Person>),
    Council(Box<Council>),
    Chronicle(Chronicle),
    World(Notes),
    Portal(Box<Portal>),
    Object(Object),
    Ground(Ground),
    Row(Box<TableRow>),
    Message(Box<Message>),
    Clock(ZoneClock),
    Instance(Instance),
    Projectile(Box<Projectile>),
    Trail(Trail),
}

/// What players and creatures have in common.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fighter {
    /// With level, equipment and effects counted in.
    pub stats: Stats,
    pub radius: Distance,
    pub health: u32,
    pub mana: u32,
    /// When each is ready again.
    pub cooldowns: VecMap<CooldownId, Time>,
    pub effects: VecMap<EffectId, ActiveEffect>,
    pub fighting_until: Option<Time>,
    /// When regeneration and effects next change health.
    pub pulse_at: Option<Time>,
    /// Set exactly while dead.
    pub respawn_at: Option<Time>,
    #[serde(default)]
    pub team: Option<TeamId>,
    #[serde(default)]
    pub cast: Option<Box<Cast>>,
    /// Waypoints, the next one last. It means nothing while the body's [`Gait`] is free.
    #[serde(default)]
    pub route: Vec<Pos>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActiveEffect {
    pub source: EntityId,
    pub until: Time,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Player {
    pub name: String,
    pub fighter: Fighter,
    pub level: u32,
    pub experience: u64,
    pub gold: u64,
    pub bag: VecMap<u16, Stack>,
    pub equipment: VecMap<EquipSlot, Stack>,
    pub quests: VecMap<QuestId, QuestState>,
    /// Rewards that did not fit. They arrive when there is room.
    pub owed: Vec<Amount>,
    /// What removed items became, where it did not fit. It too arrives when there is room.
    #[serde(default)]
    pub displaced: Vec<Goods>,
    /// What this player put on the ground in each zone, so that it can be bounded.
    #[serde(default)]
    pub piles: VecMap<ZoneId, Vec<EntityId>>,
    /// Set while nobody is connected to the character.
    pub away_since: Option<Time>,
    pub memory: IntentMemory,
    #[serde(default)]
    pub notes: Notes,
    /// Who asked the player something, and the answers that were offered.
    #[serde(default)]
    pub choices: Option<(EntityId, Vec<String>)>,
    #[serde(default)]
    pub party: Option<u64>,
    #[serde(default)]
    pub trading: Trading,
    /// The highest numbers of the moderators' commands that it has had, rising.
    #[serde(default)]
    pub commands_done: Vec<u64>,
    /// Skills that scripts have granted (true) or revoked (false), whatever its level.
    #[serde(default)]
    pub skills: VecMap<SkillId, bool>,
    #[serde(default)]
    pub containers: VecMap<ContainerId, Container>,
    #[serde(default)]
    pub panel: Option<Arc<Panel>>,
    #[serde(default)]
    pub guild: Option<Box<GuildPlace>>,
    /// A username, or a JWT's subject.
    #[serde(default)]
    pub account: Option<String>,
    /// The [`Scripting::version`](crate::content::Scripting::version) that its variables are of.
    #[serde(default)]
    pub version: u32,
    /// In an instance: where it came from, and goes if that closes.
    #[serde(default)]
    pub exit: Option<(ZoneId, Pos)>,
    /// It does not log out before then.
    #[serde(default)]
    pub stays_until: Time,
}

/// The server keeps who is in which guild. The rules only hear of it, for scripts to read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GuildPlace {
    pub id: String,
    pub name: String,
    pub rank: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QuestState {
    /// One count for each objective.
    pub progress: Vec<u32>,
    pub completed: bool,
    /// The objectives that `progress` counts, so that it can follow them through a patch.
    #[serde(default)]
    pub counted: Vec<Objective>,
}

/// Names the map's spawn that keeps an entity alive, by a hash of what that spawn says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SpawnKey(pub u64);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Creature {
    pub template: CreatureId,
    pub spawn: SpawnKey,
    pub home: Pos,
    pub fighter: Fighter,
    pub mind: Mind,
    /// `None` while it sleeps, until a player comes near or hits it.
    pub think_at: Option<Time>,
    /// Waypoints, the next one last.
    pub path: Vec<Pos>,
    pub search_again_at: Time,
    /// The damage that each player has done since it was last whole.
    pub attackers: Vec<(EntityId, u64)>,
    #[serde(default)]
    pub notes: Notes,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mind {
    Idle,
    Chasing { target: EntityId, failed_searches: u8 },
    Returning { give_up_at: Time },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Loot {
    pub gold: u64,
    pub stacks: Vec<Stack>,
    pub reserved_for: Vec<EntityId>,
    pub reserved_until: Time,
    pub expires_at: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub resource: ResourceId,
    pub spawn: SpawnKey,
    pub charges: u32,
    pub regrow_at: Option<Time>,
    #[serde(default)]
    pub notes: Notes,
}

/// A shop's shelves. It stands nowhere: keepers trade on its behalf.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shop {
    pub template: ShopId,
    pub stock: VecMap<ItemId, u32>,
    /// What each item cost when that was last news.
    pub announced_prices: VecMap<ItemId, u64>,
    /// What was sold to it with data, the oldest first. It is no part of `stock`.
    #[serde(default)]
    pub secondhand: Vec<Stack>,
}

impl Fighter {
    pub fn is_dead(&self) -> bool {
        self.respawn_at.is_some()
    }

    pub fn is_fighting(&self, now: Time) -> bool {
        self.fighting_until.is_some_and(|until| now < until)
    }
}

impl Detail {
    /// Asks for up to [`PREFETCHED`] of these, and for what is most read of what they point to.
    pub fn prefetch_all<'a>(all: impl Iterator<Item = &'a Arc<Self>>) {
        let mut batch = [None; PREFETCHED];
        for (place, detail) in batch.iter_mut().zip(all) {
            prefetch(&**detail);
            *place = Some(&**detail);
        }
        for detail in batch.iter().flatten() {
            match detail {
                Self::Player(it) => prefetch(&**it),
                Self::Creature(it) => prefetch(&**it),
                Self::Person(it) => prefetch(&**it),
                _ => {}
            }
        }
        for detail in batch.iter().flatten() {
            match detail {
                Self::Player(it) => prefetch(it.name.as_str()),
                Self::Creature(it) => {
                    prefetch(&*it.path);
                    prefetch(&*it.attackers);
                }
                Self::Person(it) => {
                    prefetch(&*it.path);
                    prefetch(&*it.needs);
                }
                _ => {}
            }
        }
    }

    pub fn player(&self) -> Option<&Player> {
        if let Self::Player(player) = self { Some(player) } else { None }
    }

    pub fn creature(&self) -> Option<&Creature> {
        if let Self::Creature(creature) = self { Some(creature) } else { None }
    }

    pub fn person(&self) -> Option<&Person> {
        if let Self::Person(person) = self { Some(person) } else { None }
    }

    pub fn object(&self) -> Option<&Object> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    pub fn notes(&self) -> Option<&Notes> {
        match self {
            Self::Player(it) => Some(&it.notes),
            Self::Creature(it) => Some(&it.notes),
            Self::Person(it) => Some(&it.notes),
            Self::Node(it) => Some(&it.notes),
            Self::Object(it) => Some(&it.notes),
            Self::Row(it) => Some(&it.notes),
            Self::World(notes) => Some(notes),
            _ => None,
        }
    }

    pub fn row(&self) -> Option<&TableRow> {
        if let Self::Row(row) = self { Some(row) } else { None }
    }

    pub(crate) fn message(&self) -> Option<&Message> {
        if let Self::Message(message) = self { Some(message) } else { None }
    }

    /// Of an object or a row that has been filled, or of a message.
    pub fn contents(&self) -> Option<&Container> {
        match self {
            Self::Object(it) => it.contents.as_deref(),
            Self::Row(it) => it.contents.as_deref(),
            Self::Message(it) => Some(&it.goods),
            _ => None,
        }
    }

    pub(crate) fn contents_mut(&mut self) -> Option<&mut Container> {
        match self {
            Self::Object(it) => Some(it.contents.get_or_insert_default()),
            Self::Row(it) => Some(it.contents.get_or_insert_default()),
            Self::Message(it) => Some(&mut it.goods),
            _ => None,
        }
    }

    pub fn fighter(&self) -> Option<&Fighter> {
        match self {
            Self::Player(player) => Some(&player.fighter),
            Self::Creature(creature) => Some(&creature.fighter),
            _ => None,
        }
    }

    pub(crate) fn fighter_mut(&mut self) -> Option<&mut Fighter> {
        match self {
            Self::Player(player) => Some(&mut player.fighter),
            Self::Creature(creature) => Some(&mut creature.fighter),
            _ => None,
        }
    }
}

/// A player outside any zone. Its timers count from 0, so they stand still meanwhile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Character {
    pub id: EntityId,
    pub zone: ZoneId,
    pub position: Pos,
    pub direction: u16,
    /// The tick of `zone` at which its player last saw the world. `None` after a portal.
    pub last_seen: Option<Tick>,
    /// Of the zone that it logged out in, whose id a later instance may have. `None` after a portal.
    #[serde(default)]
    pub zone_number: Option<u64>,
    pub player: Player,
}
