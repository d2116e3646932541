//! One zone's state, and the ways in which mechanics read it, change it and report.

use crate::content::{Content, CreatureTemplate, Walls, ZoneMap};
use crate::entities::Entities;
use crate::entity::{
    Body, Council, Creature, Detail, Entity, Fighter, Ground, Instance, Notes, Person, Player,
    Stack, Trail, ZoneClock,
};
use crate::geometry::{Distance, Pos};
use crate::hook_table::{Entry, Scripts};
use crate::ids::*;
use crate::keys::{Keys, Purpose, Rng, Secret};
use crate::ledger::{Cause, Good, Place, Transfer};
use crate::outcome::{Event, News, NewsKind, Outcome, ScriptLine};
use crate::path::Pathfinder;
use crate::refusal::Refusal;
use crate::saved::{Head, Saved};
use crate::sorted::VecMap;
use crate::time::{Lag, Tenths, TickRate, Time};
use crate::town_directory::Directory;
use crate::value::Value;
use serde::Serialize;
use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

const MAX_WARNINGS_PER_TICK: usize = 32;
/// Of prints, and of errors, so that the one never hides the other.
const MAX_SCRIPT_LINES_PER_TICK: usize = 32;
const MAX_SCRIPT_LINE_CHARS: usize = 400;

/// Calls a function that only reads, at the expense of a player or of nobody. A failure is logged.
/// Mechanics get it as a pointer, since scripts are built on them.
pub(crate) type Consult =
    fn(&mut World, &Entry, Option<EntityId>, &[Value]) -> Result<Value, Refusal>;

pub struct World {
    pub(crate) content: Arc<Content>,
    pub(crate) map: Arc<ZoneMap>,
    /// Derived: the map's, with the [`Ground`] entities laid over them.
    pub(crate) walls: Walls,
    /// The squares of ground that the running script has changed.
    pub(crate) changed_ground: Vec<EntityId>,
    pub(crate) bounds: CombatBounds,
    /// From a tick's walk until its end, if trails are kept.
    pub(crate) trail: Option<Trail>,
    pub(crate) head: Head,
    /// A copy of the entity's.
    pub(crate) clock: ZoneClock,
    pub(crate) entities: Entities,
    pub(crate) keys: Keys,
    pub(crate) pathfinder: Pathfinder,
    /// With a budget of its own, so that a busy town never slows a monster.
    pub(crate) town_pathfinder: Pathfinder,
    pub(crate) town: Directory,
    pub(crate) scripts: Scripts,
    pub(crate) consult: Consult,
    /// Derived from the entities: who has a panel open, and perhaps some who had.
    pub(crate) panel_viewers: BTreeSet<EntityId>,
    /// Derived from the entities.
    pub(crate) shops: VecMap<ShopId, EntityId>,
    /// Derived from the entities: who has a trade or an invitation.
    pub(crate) traders: BTreeSet<EntityId>,
    /// Who goes to another zone when the running tick ends.
    pub(crate) leaving: Vec<PendingDeparture>,
    /// Those of them for whom `on_leave` has run already.
    pub(crate) announced_leaving: BTreeSet<EntityId>,
    /// The messages that go out when the running tick ends.
    pub(crate) posted: Vec<EntityId>,
    /// What the running tick has decided so far.
    pub(crate) outcome: Outcome,
}

/// Derived from the content: how far a search for targets has to look.
#[derive(Clone, Copy)]
pub(crate) struct CombatBounds {
    pub largest_hitbox: Distance,
    /// `None` if no skill looks back, so that no trails are kept.
    pub max_lag: Option<Lag>,
}

impl CombatBounds {
    pub(crate) fn of(content: &Content, rate: TickRate) -> Self {
        let hitboxes = content.creatures.values().map(|it| it.radius);
        let looks_back = content.skills.values().any(|it| it.looks_back(rate));
        Self {
            largest_hitbox: hitboxes.fold(content.player.radius, Distance::max),
            max_lag: looks_back.then(|| Lag::from_ms(content.rules.max_lag_ms, rate)),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct UnknownZone(pub ZoneId);

impl fmt::Display for UnknownZone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the world has no zone `{}`", self.0)
    }
}

impl std::error::Error for UnknownZone {}

impl World {
    pub(crate) fn new(
        saved: Saved,
        content: Arc<Content>,
        secret: Secret,
        (scripts, consult): (Scripts, Consult),
    ) -> Result<Self, UnknownZone> {
        let (clock, Saved { head, entities, .. }) = (saved.clock(), saved);
        let map = content.ground(&head.map).ok_or(UnknownZone(head.zone.clone()))?;
        let shops = entities.iter().filter_map(|(id, entity)| match &*entity.detail {
            Detail::Shop(shop) => Some((shop.template.clone(), *id)),
            _ => None,
        });
        let traders = entities.iter().filter_map(|(id, entity)| {
            entity.detail.player().filter(|player| !player.trading.is_idle()).map(|_| *id)
        });
        let has_panel =
            |entity: &Entity| entity.detail.player().is_some_and(|it| it.panel.is_some());
        let mut world = Self {
            panel_viewers: entities.iter().filter(|it| has_panel(&it.1)).map(|it| it.0).collect(),
            walls: map.walls.clone(),
            changed_ground: Vec::new(),
            bounds: CombatBounds::of(&content, map.tick_rate),
            trail: None,
            consult,
            traders: traders.collect(),
            leaving: Vec::new(),
            posted: Vec::new(),
            clock,
            announced_leaving: BTreeSet::new(),
            shops: shops.collect(),
            scripts,
            town: Directory::new(&content, &map, entities.iter().map(|(id, entity)| (*id, entity))),
            town_pathfinder: Pathfinder::for_long_paths(),
            entities: Entities::new(&map.walls, entities),
            keys: Keys::new(secret, &head.zone, head.zone_number, head.chain),
            pathfinder: Pathfinder::default(),
            outcome: Outcome::default(),
            content,
            map,
            head,
        };
        world.derive_walls();
        Ok(world)
    }

    pub(crate) fn derive_walls(&mut self) {
        self.walls = self.map.walls.clone();
        let squares = self.entities().map(|(id, _)| id).filter(|id| id.family() == Family::Ground);
        squares.collect::<Vec<_>>().into_iter().for_each(|id| self.derive_walls_of(id));
    }

    pub(crate) fn derive_walls_of(&mut self, square: EntityId) {
        let ground = self.entities.get(square).and_then(|entity| match &*entity.detail {
            Detail::Ground(ground) => Some(ground),
            _ => None,
        });
        for (number, cell) in Ground::cells(square) {
            let changed = ground.and_then(|it| it.blocks(&self.content, number));
            self.walls.set(cell, changed.unwrap_or_else(|| self.map.walls.blocks(cell)));
        }
    }

    /// Whether someone who is there may stay. One whom a fence has enclosed can walk out of it.
    pub(crate) fn can_stand(&self, at: Pos) -> bool {
        !self.walls.blocks(at.cell()) || !self.map.walls.blocks(at.cell())
    }

    /// An empty world, to hold the place of one that is lent out.
    pub(crate) fn placeholder() -> Self {
        let content = Content { maps: [Default::default()].into(), ..Content::default() };
        let saved = Saved::empty(ZoneId::default(), 0, MapId::default());
        Self::new(
            saved,
            Arc::new(content),
            Secret([0; 32]),
            (Scripts::default(), |_, _, _, _| Ok(Value::Nothing)),
        )
        .expect("it has that map")
    }

    pub fn save(&self) -> Saved {
        Saved {
            head: self.head.clone(),
            hash_sum: self.entities.hash_sum(),
            entities: self.entities().map(|(id, entity)| (id, entity.clone())).collect(),
        }
    }

    pub fn head(&self) -> &Head {
        &self.head
    }

    pub fn tick(&self) -> Tick {
        self.head.tick
    }

    pub fn clock(&self) -> ZoneClock {
        self.clock
    }

    /// What deadlines count in: the ticks, and the time that the zone has slept.
    pub(crate) fn time(&self) -> Time {
        self.clock.time(self.head.tick)
    }

    pub(crate) fn tenths(&self) -> Tenths {
        self.time().tenths()
    }

    pub fn rate(&self) -> TickRate {
        self.clock.rate()
    }

    /// The most that an intent's lag counts for. `None` where no skill makes use of it.
    pub fn max_lag(&self) -> Option<Lag> {
        self.bounds.max_lag
    }

    /// In seconds since 1970.
    pub(crate) fn date(&self) -> u64 {
        self.clock.real_ms(self.head.tick) / 1_000
    }

    /// `None` in other zones, and before an instance's first tick has ended.
    pub fn instance(&self) -> Option<Instance> {
        if let Detail::Instance(instance) = self.detail(Instance::id())? {
            Some(*instance)
        } else {
            None
        }
    }

    pub fn is_closed(&self) -> bool {
        self.instance() == Some(Instance::Closed)
    }

    pub fn entity_count(&self) -> usize {
        self.entities.len()
    }

    pub fn projectile_count(&self) -> usize {
        self.entities.projectiles.len()
    }

    pub(crate) fn player_count(&self) -> usize {
        self.entities.players.len()
    }

    /// In no particular order.
    pub fn players(&self) -> impl Iterator<Item = &Player> {
        self.entities.players.near(self.map.walls.bounds()).filter_map(|id| self.player(id).ok())
    }

    pub fn content(&self) -> &Arc<Content> {
        &self.content
    }

    pub fn map(&self) -> &Arc<ZoneMap> {
        &self.map
    }

    /// Whether a tick without inputs, now or later, could change anything but the clock.
    pub fn has_timers(&self) -> bool {
        self.head.content_hash != self.content.hash
            || !self.traders.is_empty()
            || !self.head.script_debts.is_empty()
            || self.entities.has_timers()
    }

    /// Connected or lingering.
    pub fn has_players(&self) -> bool {
        !self.entities.players.is_empty()
    }

    /// Whether the zone may stop while nobody is in it. A town lives on unwatched.
    pub fn may_sleep(&self) -> bool {
        self.map.town.districts.is_empty()
    }

    /// The ground of this zone, or of any other that players can be in.
    pub(crate) fn ground_of(&self, zone: &ZoneId) -> Option<&ZoneMap> {
        if *zone == self.head.zone {
            return Some(&self.map);
        }
        self.content.maps.get(self.content.map_of(zone)?).map(|map| &**map)
    }

    pub fn entity(&self, id: EntityId) -> Option<&Entity> {
        self.entities.get(id)
    }

    /// In the order of their ids.
    pub fn entities(&self) -> impl Iterator<Item = (EntityId, &Entity)> {
        self.entities.iter()
    }

    pub fn player(&self, id: EntityId) -> Result<&Player, Refusal> {
        self.detail(id).and_then(Detail::player).ok_or(Refusal::NotInWorld)
    }

    pub(crate) fn detail(&self, id: EntityId) -> Option<&Detail> {
        self.entity(id).map(|entity| &*entity.detail)
    }

    pub(crate) fn position(&self, id: EntityId) -> Result<Pos, Refusal> {
        self.entity(id).map(|entity| entity.body.position).ok_or(Refusal::InvalidTarget)
    }

    pub(crate) fn creature(&self, id: EntityId) -> Result<&Creature, Refusal> {
        self.detail(id).and_then(Detail::creature).ok_or(Refusal::InvalidTarget)
    }

    pub(crate) fn creature_template(&self, id: EntityId) -> Option<&CreatureTemplate> {
        self.content.creatures.get(&self.creature(id).ok()?.template)
    }

    pub(crate) fn person(&self, id: EntityId) -> Option<&Person> {
        self.detail(id)?.person()
    }

    pub(crate) fn person_mut(&mut self, id: EntityId) -> Option<&mut Person> {
        if let Detail::Person(person) = self.entities.edit(id)? { Some(person) } else { None }
    }

    pub(crate) fn council(&self, id: EntityId) -> Option<&Council> {
        if let Detail::Council(council) = self.detail(id)? { Some(council) } else { None }
    }

    pub(crate) fn council_mut(&mut self, id: EntityId) -> Option<&mut Council> {
        match self.entities.edit_durably(id)? {
            Detail::Council(council) => Some(council),
            _ => None,
        }
    }

    pub(crate) fn fighter(&self, id: EntityId) -> Result<&Fighter, Refusal> {
        self.detail(id).and_then(Detail::fighter).ok_or(Refusal::InvalidTarget)
    }

    pub(crate) fn living(&self, id: EntityId) -> Result<&Fighter, Refusal> {
        self.fighter(id).ok().filter(|fighter| !fighter.is_dead()).ok_or(Refusal::InvalidTarget)
    }

    pub(crate) fn fighter_mut(&mut self, id: EntityId) -> Option<&mut Fighter> {
        self.entities.edit(id)?.fighter_mut()
    }

    pub(crate) fn creature_mut(&mut self, id: EntityId) -> Option<&mut Creature> {
        if let Detail::Creature(creature) = self.entities.edit(id)? { Some(creature) } else { None }
    }

    /// For its plans, which no client is told of.
    pub(crate) fn thoughts_mut(&mut self, id: EntityId) -> Option<&mut Creature> {
        match self.entities.edit_unseen(id)? {
            Detail::Creature(creature) => Some(creature),
            _ => None,
        }
    }

    /// Whatever changes here goes into the ledger.
    pub(crate) fn player_mut(&mut self, id: EntityId) -> Option<&mut Player> {
        match self.entities.edit_durably(id)? {
            Detail::Player(player) => Some(player),
            _ => None,
        }
    }

    /// The zone's own are made when they are first needed.
    pub(crate) fn notes_mut(&mut self, id: EntityId) -> Option<&mut Notes> {
        if id == Notes::world_id() && self.entity(id).is_none() {
            self.place(id, Default::default(), Detail::World(Notes::default()));
        }
        match self.entities.edit_durably(id)? {
            Detail::Player(it) => Some(&mut it.notes),
            Detail::Creature(it) => Some(&mut it.notes),
            Detail::Person(it) => Some(&mut it.notes),
            Detail::Node(it) => Some(&mut it.notes),
            Detail::Object(it) => Some(&mut it.notes),
            Detail::Row(it) => Some(&mut it.notes),
            Detail::World(notes) => Some(notes),
            _ => None,
        }
    }

    pub(crate) fn is_leaving(&self, id: EntityId) -> bool {
        self.leaving.iter().any(|departure| departure.id == id)
    }

    /// Whether a deadline has come. One that has not will wake the entity when it does.
    pub(crate) fn has_come(&mut self, id: EntityId, deadline: Option<Time>) -> bool {
        match deadline {
            Some(at) if at > self.time() => self.entities.wake_by(id, at),
            Some(_) => return true,
            None => {}
        }
        false
    }

    pub(crate) fn new_id(&mut self, family: Family) -> EntityId {
        self.head.counters.entities += 1;
        EntityId::new(family, self.head.counters.entities)
    }

    pub(crate) fn new_stack_id(&mut self) -> StackId {
        self.head.counters.stacks += 1;
        StackId::new(self.head.zone_number, self.head.counters.stacks)
    }

    pub(crate) fn place(&mut self, id: EntityId, position: Pos, detail: Detail) {
        self.entities.insert(id, Body { position, direction: 90, ..Body::default() }, detail);
    }

    /// For what a zone has one of.
    pub(crate) fn put(&mut self, id: EntityId, detail: Detail) {
        match self.entities.edit_durably(id) {
            Some(old) => *old = detail,
            None => self.place(id, Pos::default(), detail),
        }
    }

    pub(crate) fn rng(&mut self, id: EntityId, purpose: Purpose, occasion: impl Serialize) -> Rng {
        self.keys.rng(self.head.tick, id, purpose, occasion)
    }

    pub(crate) fn emit(&mut self, event: Event) {
        self.outcome.events.push(event);
    }

    pub(crate) fn warn(&mut self, text: String) {
        let warnings = &mut self.outcome.warnings;
        match warnings.len().cmp(&MAX_WARNINGS_PER_TICK) {
            Ordering::Less => warnings.push(text),
            Ordering::Equal => warnings.push("there are more like these".into()),
            Ordering::Greater => {}
        }
    }

    /// Players' text may be in it, so it is kept to one short line.
    pub(crate) fn log_script(&mut self, is_error: bool, text: &str) {
        let alike = self.outcome.script_log.iter().filter(|line| line.is_error == is_error);
        if alike.count() < MAX_SCRIPT_LINES_PER_TICK {
            let plain = text.chars().map(|it| if it.is_control() { ' ' } else { it });
            let text = plain.take(MAX_SCRIPT_LINE_CHARS).collect();
            self.outcome.script_log.push(ScriptLine { is_error, text });
        }
    }

    pub(crate) fn record(
        &mut self,
        good: Good,
        quantity: u64,
        (from, to): (Option<Place>, Option<Place>),
        cause: Cause,
    ) {
        // A message has one id where it is sent, and another where it arrives.
        let lasting = |place: Place| match place.holder.family() {
            Family::Message => Place { holder: EntityId::TRANSIT, ..place },
            _ => place,
        };
        if quantity > 0 {
            let (from, to) = (from.map(lasting), to.map(lasting));
            self.outcome.ledger.transfers.push(Transfer { good, quantity, from, to, cause });
        }
    }

    /// Of a whole stack that `holder` had. The caller removes it.
    pub(crate) fn record_destroyed(&mut self, holder: EntityId, stack: &Stack, cause: Cause) {
        let route = (Place::stack(holder, stack.id), None);
        self.record(Good::Item(stack.item.clone()), stack.quantity.into(), route, cause);
    }

    pub(crate) fn announce(&mut self, draft: NewsDraft) {
        let NewsDraft { kind, significance, position, private_to, text } = draft;
        self.head.counters.news += 1;
        let (number, tick) = (self.head.counters.news, self.head.tick);
        let payload_hash = self.keys.publish(&(position, private_to, &text));
        self.outcome.news.push(News {
            hash: self.keys.publish(&(number, tick, kind, payload_hash)),
            region: self.map.region_at(position).map(|region| region.id.clone()),
            number,
            tick,
            kind,
            significance,
            position,
            private_to,
            text,
            payload_hash,
        });
    }
}

/// What a mechanic says of a piece of [`News`].
pub(crate) struct NewsDraft {
    pub kind: NewsKind,
    pub significance: u16,
    pub position: Pos,
    pub private_to: Option<EntityId>,
    pub text: String,
}

/// A player who leaves when the tick ends, and where to.
pub(crate) struct PendingDeparture {
    pub id: EntityId,
    pub zone: ZoneId,
    pub position: Pos,
}
