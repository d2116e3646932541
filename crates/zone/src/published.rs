//! The zone as of its newest published tick, with that tick's changes and events already encoded.
//!
//! Viewers read nothing else, and only committed ticks are applied here: that is how nothing
//! uncommitted leaves the server.

use crate::activity::Activity;
use crate::broadcasts::{Broadcasts, Mention};
use crate::format::{EncodedChanges, FORMATS, Format};
use crate::grid::{Grid, Slot};
use crate::messages::Audience;
use crate::objects::Objects;
use crate::replica::{Describer, Private, Replica};
use crate::{describe, describe_own};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use truetick_protocol::server::{self, Pose, Shown, TickHead};
use truetick_protocol::{Group, Hash, ServerMessage, Traits};
use truetick_sim::content::Content;
use truetick_sim::{
    Body, ById, Change, Detail, Distance, EntityId, Family, MapId, PREFETCHED, Player, Pos, Saved,
    Sky, Tick, TickRate, UNIT, ZoneClock, ZoneId, prefetch,
};

const CHUNK_UNITS: i32 = 64;
/// Only a few objects fit on a cell, so this bounds what a view has to choose from.
const MAX_PLACED_RADIUS: Distance = Distance::units(48);

/// How far objects and changed ground are seen.
pub(crate) fn placed_radius(content: &Content) -> Distance {
    content.limits.view_radius.min(MAX_PLACED_RADIUS)
}

pub(crate) fn chunk(coordinate: i32) -> i32 {
    coordinate.div_euclid(CHUNK_UNITS * UNIT)
}

/// What competes for a place in a full view.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Class {
    Player,
    Creature,
    /// A resource or a portal.
    Fixture,
    Loot,
    /// An object of a script. These have a limit of their own.
    Object,
    /// It is never left out.
    Ground,
}

impl Class {
    pub(crate) fn is_placed(self) -> bool {
        matches!(self, Self::Object | Self::Ground)
    }

    pub(crate) fn group(self) -> Group {
        match self {
            Self::Player => Group::Players,
            Self::Creature => Group::Npcs,
            _ => Group::Objects,
        }
    }

    fn of(id: EntityId) -> Self {
        match id.family() {
            Family::Player => Self::Player,
            Family::Npc => Self::Creature,
            Family::Loot => Self::Loot,
            Family::Object => Self::Object,
            Family::Ground => Self::Ground,
            _ => Self::Fixture,
        }
    }
}

/// What is read of each entity for each viewer on each tick, packed close.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub position: Pos,
    pub class: Class,
    /// Removed in this tick. The slot is kept until the next, so that viewers can say what left.
    pub is_gone: bool,
    /// Something of it changed in this tick, even if relay clients work that out themselves.
    pub is_active: bool,
    /// A bit for each format that has a change of it in this tick.
    pub changed_in: u8,
    pub mention: Mention,
}

/// The hour, whether it is day, and the weather.
#[derive(Default)]
pub(crate) struct SkyNow {
    pub shown: (u32, bool, String),
    /// Rises with every change.
    pub version: u32,
}

pub(crate) struct Published {
    pub content: Arc<Content>,
    pub zone: ZoneId,
    map_id: MapId,
    pub head: TickHead,
    pub clock: ZoneClock,
    pub sky: SkyNow,
    /// Whether any skill makes up for a player's delay here.
    pub looks_back: bool,
    has_other_rates: bool,
    pub spots: Vec<Spot>,
    pub broadcasts: Broadcasts,
    pub activity: Activity,
    /// Players and creatures.
    pub walkers: Grid<Pos>,
    pub fixtures: Objects,
    pub loot: Objects,
    /// Objects and ground.
    pub placed: Grid<()>,
    /// Whether any of those came or went in this tick.
    pub has_placed_changed: bool,
    describer: Describer,
    replicas: Vec<Replica>,
    /// With positions, and 0 until a viewer needs it. A replica is too far away to fetch for each one.
    view_hashes: Vec<AtomicU64>,
    /// By slot, in this tick.
    has_own_patch: Vec<bool>,
    slots: ById<Slot>,
    free: Vec<Slot>,
    /// In this tick.
    gone: Vec<Slot>,
    touched: Vec<Slot>,
    striding: Vec<Slot>,
    formats: Vec<Format>,
    encoded: [EncodedChanges; FORMATS],
}

impl Published {
    pub(crate) fn new(content: Arc<Content>, saved: &Saved) -> Self {
        let zone = saved.head.zone.clone();
        let map = content.maps.get(&saved.head.map).cloned().unwrap_or_default();
        let looks_back = content.rules.max_lag_ms > 0
            && content.skills.values().any(|it| it.looks_back(map.tick_rate));
        let has_other_rates = content.maps.values().any(|it| it.tick_rate != TickRate::Ten);
        let mut published = Self {
            walkers: Grid::new(content.limits.view_radius, &map),
            placed: Grid::new(placed_radius(&content), &map),
            has_placed_changed: false,
            activity: Activity::new(&content, &map),
            looks_back,
            has_other_rates,
            fixtures: Objects::new(&content, &map),
            loot: Objects::new(&content, &map),
            map_id: saved.head.map.clone(),
            describer: Describer::new(content.clone(), map),
            content,
            zone,
            head: TickHead::default(),
            clock: saved.clock(),
            sky: SkyNow::default(),
            spots: Vec::new(),
            broadcasts: Broadcasts::default(),
            replicas: Vec::new(),
            view_hashes: Vec::new(),
            has_own_patch: Vec::new(),
            slots: ById::default(),
            free: Vec::new(),
            gone: Vec::new(),
            touched: Vec::new(),
            striding: Vec::new(),
            formats: Vec::new(),
            encoded: Default::default(),
        };
        (published.head.tick, published.head.hash) = (saved.head.tick.0, Hash(saved.head.hash));
        saved
            .entities
            .iter()
            .for_each(|(id, entity)| published.add(*id, &entity.body, &entity.detail));
        published
    }

    /// Forgets the last tick's changes. Only `formats` are encoded in this one.
    pub(crate) fn begin_tick(
        &mut self,
        tick: Tick,
        hash: Hash,
        previous: Hash,
        formats: Vec<Format>,
    ) {
        self.head =
            TickHead::new(tick.0, hash, previous, self.zone.to_string(), Hash(self.content.hash));
        self.head.tick_rate = self.has_other_rates.then(|| self.clock.rate().per_second());
        let sky = Sky::at(&self.content, &self.map_id, self.clock.world_time(tick));
        let shown = (sky.hour, sky.is_day(), sky.weather.to_owned());
        self.sky = SkyNow { version: self.sky.version + u32::from(shown != self.sky.shown), shown };
        for index in self.touched.drain(..).map(|slot| slot as usize) {
            let spot = &mut self.spots[index];
            (spot.mention, spot.changed_in, spot.is_active) = (0, 0, false);
            self.has_own_patch[index] = false;
        }
        self.free.append(&mut self.gone);
        self.encoded.iter_mut().for_each(EncodedChanges::begin_tick);
        self.broadcasts.begin_tick();
        self.activity.clear();
        (self.formats, self.has_placed_changed) = (formats, false);
    }

    /// `speak` is called while both the entities that came and those that went can be found.
    pub(crate) fn apply(&mut self, changes: &[Change], speak: impl FnOnce(&mut Self)) {
        let were_striding = std::mem::take(&mut self.striding);
        for batch in changes.chunks(PREFETCHED) {
            let slots = std::array::from_fn::<_, PREFETCHED, _>(|it| self.slot(batch.get(it)?.id));
            self.prefetch_replicas(slots.iter().flatten());
            let described = batch.iter().zip(slots).filter_map(|(change, slot)| {
                let (detail, replica) =
                    (Self::visible_detail(change)?, &self.replicas[slot? as usize]);
                prefetch(replica.if_shown()?.traits());
                replica.private.iter().for_each(|it| prefetch(&**it));
                Some(detail)
            });
            Detail::prefetch_all(described);
            for &slot in slots.iter().flatten() {
                self.walkers.prefetch(slot, self.spots[slot as usize].position);
            }
            for (change, slot) in batch.iter().zip(slots) {
                match (&change.body, &change.detail, slot) {
                    (Some(body), _, Some(slot)) => self.update(slot, body, change),
                    (Some(body), Some(detail), None) => self.add(change.id, body, detail),
                    _ => {}
                }
            }
        }
        for slot in were_striding {
            if !self.spots[slot as usize].is_active
                && let Some(pose) = self.replicas[slot as usize].seen().map(|it| it.pose())
                && self.shown(slot).is_striding()
            {
                self.show_change(slot, pose, None, false);
            }
        }
        speak(self);
        for change in changes.iter().filter(|change| change.body.is_none()) {
            if let Some(slot) = self.slots.remove(change.id) {
                let spot = &mut self.spots[slot as usize];
                spot.is_gone = true;
                let at = spot.position;
                self.remove_from_grid(change.id, slot, at);
                self.gone.push(slot);
            }
        }
    }

    fn visible_detail(change: &Change) -> Option<&Arc<Detail>> {
        change.detail.as_ref().filter(|_| !change.is_unseen)
    }

    pub(crate) fn prefetch_replicas<'a>(&self, slots: impl Iterator<Item = &'a Slot> + Clone) {
        let replicas = slots.map(|&slot| &self.replicas[slot as usize]);
        replicas.clone().for_each(prefetch);
        replicas.filter_map(Replica::if_shown).for_each(prefetch);
    }

    fn add(&mut self, id: EntityId, body: &Body, detail: &Arc<Detail>) {
        if !describe::is_visible(&self.content, detail) {
            return;
        }
        let own = detail.player().map(|it| describe_own::own(&self.content, it, self.clock));
        let replica = Replica::new(id, describe::pose(body, self.clock), detail.clone(), own);
        let spot = Spot {
            position: body.position,
            class: Class::of(id),
            is_gone: false,
            is_active: false,
            changed_in: 0,
            mention: 0,
        };
        let slot = if let Some(slot) = self.free.pop() {
            (self.spots[slot as usize], self.replicas[slot as usize]) = (spot, replica);
            self.view_hashes[slot as usize] = AtomicU64::default();
            slot
        } else {
            self.spots.push(spot);
            self.replicas.push(replica);
            self.view_hashes.push(AtomicU64::default());
            self.has_own_patch.push(false);
            self.spots.len() as Slot - 1
        };
        self.slots.insert(id, slot);
        self.add_to_grid(id, slot, spot.position);
    }

    fn add_to_grid(&mut self, id: EntityId, slot: Slot, at: Pos) {
        self.activity.note(at);
        self.has_placed_changed |= Class::of(id).is_placed();
        match Class::of(id) {
            Class::Player | Class::Creature => self.walkers.insert(slot, at, at),
            Class::Fixture => self.fixtures.insert(id, slot, at),
            Class::Loot => self.loot.insert(id, slot, at),
            Class::Object | Class::Ground => self.placed.insert(slot, at, ()),
        }
    }

    fn remove_from_grid(&mut self, id: EntityId, slot: Slot, at: Pos) {
        self.activity.note(at);
        self.has_placed_changed |= Class::of(id).is_placed();
        match Class::of(id) {
            Class::Player | Class::Creature => self.walkers.remove(slot, at),
            Class::Fixture => self.fixtures.remove(id, slot, at),
            Class::Loot => self.loot.remove(id, slot, at),
            Class::Object | Class::Ground => self.placed.remove(slot, at),
        }
    }

    fn update(&mut self, slot: Slot, body: &Body, change: &Change) {
        let (pose, replica) = (describe::pose(body, self.clock), &mut self.replicas[slot as usize]);
        let changed = Self::visible_detail(change);
        if replica.seen().is_some() {
            let traits = changed.and_then(|it| self.describer.traits(it, self.clock));
            self.show_change(slot, pose, traits, change.teleported || change.is_off_course);
        } else {
            replica.update_unseen(pose, changed);
        }
        if let Some(player) = changed.filter(|_| change.id.is_player()).and_then(|it| it.player()) {
            self.update_own(slot, player);
        }
        let to = body.position;
        let from = std::mem::replace(&mut self.spots[slot as usize].position, to);
        if from == to {
            return;
        }
        if matches!(Class::of(change.id), Class::Player | Class::Creature) {
            self.activity.note(to);
            self.walkers.relocate(slot, from, to);
        } else {
            self.remove_from_grid(change.id, slot, from);
            self.add_to_grid(change.id, slot, to);
        }
    }

    fn show_change(
        &mut self,
        slot: Slot,
        pose: Pose,
        traits: Option<Arc<Traits>>,
        has_jumped: bool,
    ) {
        let Some(shown) = self.replicas[slot as usize].seen() else { return };
        let (update, spot) =
            (shown.update(pose, traits, has_jumped), &mut self.spots[slot as usize]);
        spot.is_active = update.is_visible;
        // Where it was: the spot moves after this.
        self.activity.note(spot.position);
        for &format in &self.formats {
            let has_changed = self.encoded[format.index()].add(format, slot, shown, &update);
            spot.changed_in |= format.bit() * u8::from(has_changed);
        }
        if shown.is_striding() {
            self.striding.push(slot);
        }
        self.view_hashes[slot as usize] = AtomicU64::default();
        self.touched.push(slot);
    }

    fn update_own(&mut self, slot: Slot, player: &Player) {
        let Some(private) = &mut self.replicas[slot as usize].private else { return };
        let own = describe_own::own(&self.content, player, self.clock);
        if own != private.own {
            private.patch.clear();
            server::write_json(&mut private.patch, &own.changes_since(&private.own));
            (private.own, self.has_own_patch[slot as usize]) = (own, true);
            self.touched.push(slot);
        }
    }

    pub(crate) fn relays_moves(&self) -> bool {
        self.formats.iter().any(|format| format.relays_moves())
    }

    /// Encodes a message once, and pins it to the entities that it is about.
    pub(crate) fn broadcast(&mut self, audience: Audience, message: &ServerMessage) {
        self.broadcasts.add(audience, message, &self.formats);
        for id in audience.subjects() {
            let Some(slot) = self.slot(id) else { continue };
            let spot = &mut self.spots[slot as usize];
            self.broadcasts.mention(&mut spot.mention);
            self.activity.note(spot.position);
            self.touched.push(slot);
        }
    }

    #[inline]
    pub(crate) fn slot(&self, id: EntityId) -> Option<Slot> {
        self.slots.get(id).copied()
    }

    #[inline]
    pub(crate) fn shown(&self, slot: Slot) -> &Shown {
        self.replicas[slot as usize].shown(&self.describer, self.clock)
    }

    /// Neighbours have the same one.
    pub(crate) fn square(&self, slot: Slot) -> usize {
        self.walkers.index(self.spots[slot as usize].position)
    }

    /// Of a player.
    pub(crate) fn private(&self, slot: Slot) -> Option<&Private> {
        self.replicas[slot as usize].private.as_deref()
    }

    /// As JSON, if it changed in this tick.
    pub(crate) fn own_patch(&self, slot: Slot) -> Option<&[u8]> {
        self.has_own_patch[slot as usize].then(|| Some(&*self.private(slot)?.patch))?
    }

    #[inline]
    pub(crate) fn view_hash(&self, slot: Slot, with_position: bool) -> u64 {
        if !with_position {
            return self.shown(slot).view_hash(false);
        }
        let known = &self.view_hashes[slot as usize];
        if known.load(Relaxed) == 0 {
            known.store(self.shown(slot).view_hash(true), Relaxed);
        }
        known.load(Relaxed)
    }

    pub(crate) fn encoded(&self, format: Format) -> &EncodedChanges {
        &self.encoded[format.index()]
    }
}
