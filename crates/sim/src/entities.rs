//! The table of entities. Every change goes through here and leaves a mark, and the marks drive
//! the incremental hash, replication and the ledger's images.

use crate::by_id::ById;
use crate::content::Walls;
use crate::entity::{Body, Course, Detail, Entity, Gait, Order};
use crate::geometry::Pos;
use crate::grid::Grid;
use crate::ids::{EntityId, Family};
use crate::ledger::Images;
use crate::outcome::Change;
use crate::prefetch::{PREFETCHED, prefetch};
use crate::state_hash::hash_state;
use crate::stride::Footing;
use crate::tables::Tables;
use crate::time::Time;
use crate::timers::{Dates, TimerSlot, Timers};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::sync::Arc;

const BODY: u8 = 1;
const DETAIL: u8 = 2;
const IMAGE: u8 = 4;
const TELEPORTED: u8 = 8;
const ADDED: u8 = 16;
const OFF_COURSE: u8 = 32;
/// The detail has changed, but in nothing that anyone sees.
const UNSEEN: u8 = 64;

#[derive(Clone)]
struct Row {
    entity: Entity,
    /// Of the detail alone, so that a step does not hash a whole bag again.
    detail_hash: u64,
    hash: u64,
    marks: u8,
    /// While the body has a `wake_at`.
    timer: TimerSlot,
}

/// All but `rows` is derived, and rebuilt on a restore.
pub(crate) struct Entities {
    rows: ById<Row>,
    ids: BTreeSet<EntityId>,
    marked: Vec<EntityId>,
    /// Summed rather than XORed, so that two equal errors do not cancel.
    hash_sum: u64,
    /// Exactly the bodies' `wake_at`: a stale entry could lie here for a year.
    timers: Timers,
    walkers: Vec<EntityId>,
    /// This tick's walk has begun.
    has_walked: bool,
    /// While a script runs: how long `marked` was, and each changed row as it was before.
    undo: Option<(usize, BTreeMap<EntityId, Option<Row>>)>,
    /// As of the end of the last tick.
    pub(crate) dates: Dates,
    pub(crate) tables: Tables,
    pub(crate) players: Grid,
    pub(crate) creatures: Grid,
    pub(crate) objects: Grid,
    pub(crate) resources: Grid,
    pub(crate) projectiles: BTreeMap<EntityId, Course>,
}

fn hashes(id: EntityId, entity: &Entity) -> (u64, u64) {
    let detail_hash = hash_state(id.bits(), &entity.detail);
    (detail_hash, hash_state(detail_hash, &entity.body))
}

fn first_date(entity: &Entity) -> Option<u64> {
    entity.detail.notes()?.first_date().map(|(date, _)| date)
}

/// The sum that [`Entities`] keeps up by marks, computed without them.
pub(crate) fn full_hash_sum(entities: &[(EntityId, Entity)]) -> u64 {
    let each = entities.chunks(PREFETCHED).flat_map(|batch| {
        Detail::prefetch_all(batch.iter().map(|(_, entity)| &entity.detail));
        batch.iter().map(|(id, entity)| hashes(*id, entity).1)
    });
    each.fold(0, u64::wrapping_add)
}

impl Entities {
    pub(crate) fn new(walls: &Walls, entities: Vec<(EntityId, Entity)>) -> Self {
        let mut table = Self {
            rows: ById::default(),
            ids: BTreeSet::new(),
            marked: Vec::new(),
            hash_sum: 0,
            timers: Timers::default(),
            walkers: Vec::new(),
            has_walked: false,
            undo: None,
            dates: Dates::default(),
            tables: Tables::default(),
            players: Grid::covering(walls),
            creatures: Grid::covering(walls),
            objects: Grid::covering(walls),
            resources: Grid::covering(walls),
            projectiles: BTreeMap::new(),
        };
        for (id, entity) in entities {
            let (detail_hash, hash) = hashes(id, &entity);
            table.hash_sum = table.hash_sum.wrapping_add(hash);
            table.dates.set(id, first_date(&entity));
            table.index(id, Row { entity, detail_hash, hash, marks: 0, timer: 0 });
        }
        table
    }

    #[inline]
    pub(crate) fn get(&self, id: EntityId) -> Option<&Entity> {
        self.rows.get(id).map(|row| &row.entity)
    }

    /// Of up to [`PREFETCHED`] entities.
    pub(crate) fn prefetch_bodies(&self, ids: &[EntityId]) {
        ids.iter().filter_map(|&id| self.rows.get(id)).for_each(prefetch);
    }

    /// Likewise.
    pub(crate) fn prefetch_details(&self, ids: impl Iterator<Item = EntityId>) {
        Detail::prefetch_all(ids.filter_map(|id| Some(&self.get(id)?.detail)));
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (EntityId, &Entity)> {
        self.after(None)
    }

    /// Those with greater ids, or without one, all.
    pub(crate) fn after(&self, id: Option<EntityId>) -> impl Iterator<Item = (EntityId, &Entity)> {
        let start = id.map_or(Bound::Unbounded, Bound::Excluded);
        self.ids.range((start, Bound::Unbounded)).filter_map(|&id| Some((id, self.get(id)?)))
    }

    pub(crate) fn hash_sum(&self) -> u64 {
        self.hash_sum
    }

    /// The id must be free.
    pub(crate) fn insert(&mut self, id: EntityId, body: Body, detail: Detail) {
        self.remember(id);
        let entity = Entity { body, detail: Arc::new(detail) };
        let marks = DETAIL | TELEPORTED | ADDED;
        self.index(id, Row { entity, detail_hash: 0, hash: 0, marks, timer: 0 });
        self.marked.push(id);
    }

    pub(crate) fn remove(&mut self, id: EntityId) -> Option<Entity> {
        self.remember(id);
        let row = self.rows.remove(id)?;
        self.ids.remove(&id);
        self.projectiles.remove(&id);
        self.hash_sum = self.hash_sum.wrapping_sub(row.hash);
        self.marked.push(id);
        if let Some(at) = row.entity.body.wake_at {
            self.cancel_timer(at, row.timer);
        }
        if let Some(grid) = self.grid_for(id) {
            grid.remove(id, row.entity.body.position);
        }
        row.entity.detail.row().into_iter().for_each(|it| self.tables.remove(it));
        Some(row.entity)
    }

    /// For what may step back after a crash and an upgrade: health, timers, thoughts.
    pub(crate) fn edit(&mut self, id: EntityId) -> Option<&mut Detail> {
        self.mark(id, DETAIL).map(|entity| Arc::make_mut(&mut entity.detail))
    }

    /// For what no client is told of, so that nobody need look for what to tell them.
    pub(crate) fn edit_unseen(&mut self, id: EntityId) -> Option<&mut Detail> {
        self.mark(id, UNSEEN).map(|entity| Arc::make_mut(&mut entity.detail))
    }

    /// For what may never step back: possessions and progress.
    pub(crate) fn edit_durably(&mut self, id: EntityId) -> Option<&mut Detail> {
        self.mark(id, DETAIL | IMAGE).map(|entity| Arc::make_mut(&mut entity.detail))
    }

    pub(crate) fn face(&mut self, id: EntityId, direction: u16) {
        if let Some(entity) = self.mark(id, BODY) {
            entity.body.direction = direction;
        }
    }

    pub(crate) fn set_order(&mut self, id: EntityId, order: Option<Order>, gait: Gait) {
        // Clients that repeat the walk would take this tick's step by an order that came after it.
        let marks = if self.has_walked { BODY | OFF_COURSE } else { BODY };
        let Some(Entity { body, .. }) = self.mark(id, marks) else { return };
        let starts = order.is_some() && !body.walking;
        (body.order, body.walking, body.gait) = (order, order.is_some(), gait);
        if starts {
            self.walkers.push(id);
        }
    }

    /// Ends one tick's walking, which [`Self::take_walkers`] began.
    pub(crate) fn walk_to(&mut self, id: EntityId, footing: Footing, goes_on: bool) {
        let Some(Entity { body, .. }) = self.mark(id, BODY) else { return };
        let (from, to) = (body.position, footing.position);
        (body.position, body.fraction, body.walking) = (to, footing.fraction, goes_on);
        if goes_on {
            self.walkers.push(id);
        }
        self.regrid(id, from, to);
    }

    pub(crate) fn note_off_course(&mut self, id: EntityId) {
        self.mark(id, OFF_COURSE);
    }

    /// In this tick, and in more than its body.
    pub(crate) fn has_changed(&self, id: EntityId) -> bool {
        self.rows.get(id).is_some_and(|row| row.marks & DETAIL != 0)
    }

    /// In this tick: it came into the zone, or got to its place without walking.
    pub(crate) fn has_jumped(&self, id: EntityId) -> bool {
        self.rows.get(id).is_some_and(|row| row.marks & TELEPORTED != 0)
    }

    /// Those that this tick has touched, in no order, and some of them twice.
    pub(crate) fn marked(&self) -> &[EntityId] {
        &self.marked
    }

    pub(crate) fn teleport(&mut self, id: EntityId, to: Pos) {
        let Some(Entity { body, .. }) = self.mark(id, BODY | TELEPORTED) else { return };
        let from = std::mem::replace(&mut body.position, to);
        (body.order, body.walking, body.gait, body.fraction) = (None, false, Gait::Free, [0; 2]);
        self.regrid(id, from, to);
    }

    /// Makes sure that the entity wakes no later than `at`.
    pub(crate) fn wake_by(&mut self, id: EntityId, at: Time) {
        let Some(row) = self.rows.get(id) else { return };
        match row.entity.body.wake_at {
            Some(sooner) if sooner <= at => return,
            Some(later) => self.cancel_timer(later, row.timer),
            None => {}
        }
        let timer = self.timers.set(at, id);
        if let Some(row) = self.mark_row(id, BODY) {
            (row.entity.body.wake_at, row.timer) = (Some(at), timer);
        }
    }

    fn cancel_timer(&mut self, at: Time, slot: TimerSlot) {
        if let Some(row) = self.timers.cancel(at, slot).and_then(|id| self.rows.get_mut(id)) {
            row.timer = slot;
        }
    }

    /// Those whose timers ran out, in the order of their ids. Their timers are cleared.
    pub(crate) fn take_due(&mut self, now: Time) -> Vec<EntityId> {
        let due = self.timers.take_due(now);
        for batch in due.chunks(PREFETCHED) {
            self.prefetch_bodies(batch);
            for &id in batch {
                self.mark(id, BODY).into_iter().for_each(|entity| entity.body.wake_at = None);
            }
        }
        due
    }

    pub(crate) fn next_due(&self) -> Option<Time> {
        self.timers.first()
    }

    pub(crate) fn len(&self) -> usize {
        self.ids.len()
    }

    /// Whether anything will wake, or is walking or flying.
    pub(crate) fn has_timers(&self) -> bool {
        let is_walking = |&id: &EntityId| self.get(id).is_some_and(|entity| entity.body.walking);
        self.next_due().is_some()
            || !self.projectiles.is_empty()
            || self.walkers.iter().any(is_walking)
    }

    /// Everyone who is walking, and perhaps some who stopped, in the order of their ids.
    pub(crate) fn take_walkers(&mut self) -> Vec<EntityId> {
        self.has_walked = true;
        let capacity = self.walkers.len();
        let mut walkers = std::mem::replace(&mut self.walkers, Vec::with_capacity(capacity));
        walkers.sort_unstable();
        walkers.dedup();
        walkers
    }

    /// For a new map, which may have another size.
    pub(crate) fn rebuild_grids(&mut self, walls: &Walls) {
        [self.players, self.creatures, self.objects, self.resources] =
            [(); 4].map(|()| Grid::covering(walls));
        let places: Vec<_> = self.iter().map(|(id, entity)| (id, entity.body.position)).collect();
        for (id, position) in places {
            if let Some(grid) = self.grid_for(id) {
                grid.insert(id, position);
            }
        }
    }

    /// Ends the tick: brings the hash up to date, and reports and clears the marks.
    pub(crate) fn settle(&mut self, images: &mut Images) -> Vec<Change> {
        self.has_walked = false;
        self.marked.sort_unstable();
        self.marked.dedup();
        let mut marked = std::mem::take(&mut self.marked);
        let mut changes = Vec::with_capacity(marked.len());
        for batch in marked.chunks(PREFETCHED) {
            self.prefetch_bodies(batch);
            let rows = batch.iter().filter_map(|&id| self.rows.get(id));
            let edited = rows.filter(|row| row.marks & (DETAIL | UNSEEN) != 0);
            Detail::prefetch_all(edited.map(|row| &row.entity.detail));
            changes.extend(batch.iter().map(|&id| self.settle_one(id, images)));
        }
        marked.clear();
        self.marked = marked;
        changes
    }

    fn settle_one(&mut self, id: EntityId, images: &mut Images) -> Change {
        let Some(row) = self.rows.get_mut(id) else {
            images.removed.push(id);
            self.dates.set(id, None);
            return Change {
                id,
                body: None,
                detail: None,
                is_unseen: false,
                teleported: false,
                is_off_course: false,
            };
        };
        let marks = std::mem::take(&mut row.marks);
        let detail = (marks & (DETAIL | UNSEEN) != 0).then(|| row.entity.detail.clone());
        if detail.is_some() {
            row.detail_hash = hash_state(id.bits(), &row.entity.detail);
            self.dates.set(id, first_date(&row.entity));
        }
        let hash = hash_state(row.detail_hash, &row.entity.body);
        self.hash_sum = self.hash_sum.wrapping_sub(row.hash).wrapping_add(hash);
        row.hash = hash;
        if marks & ADDED != 0 {
            images.added.push((id, row.entity.clone()));
        } else if marks & IMAGE != 0 {
            images.changed.push((id, without_memory(&row.entity)));
        }
        Change {
            id,
            body: Some(row.entity.body),
            detail,
            is_unseen: marks & DETAIL == 0,
            teleported: marks & TELEPORTED != 0,
            is_off_course: marks & OFF_COURSE != 0,
        }
    }

    /// From here until [`Self::finish`], every change can be taken back.
    pub(crate) fn begin(&mut self) {
        self.undo = Some((self.marked.len(), BTreeMap::new()));
    }

    /// Walkers that were added stay behind, and count for nothing: the bodies disown them.
    pub(crate) fn finish(&mut self, keeps: bool) {
        let Some((marked, rows)) = self.undo.take().filter(|_| !keeps) else { return };
        for (id, before) in rows {
            self.remove(id);
            if let Some(row) = before {
                self.hash_sum = self.hash_sum.wrapping_add(row.hash);
                self.index(id, row);
            }
        }
        self.marked.truncate(marked);
    }

    fn remember(&mut self, id: EntityId) {
        if let Some((_, rows)) = &mut self.undo {
            rows.entry(id).or_insert_with(|| self.rows.get(id).cloned());
        }
    }

    fn mark(&mut self, id: EntityId, marks: u8) -> Option<&mut Entity> {
        self.mark_row(id, marks).map(|row| &mut row.entity)
    }

    fn mark_row(&mut self, id: EntityId, marks: u8) -> Option<&mut Row> {
        self.remember(id);
        let row = self.rows.get_mut(id)?;
        if row.marks == 0 {
            self.marked.push(id);
        }
        row.marks |= marks;
        Some(row)
    }

    fn index(&mut self, id: EntityId, mut row: Row) {
        assert!(self.ids.insert(id), "{id} was inserted twice");
        let body = row.entity.body;
        if let Some(at) = body.wake_at {
            row.timer = self.timers.set(at, id);
        }
        row.entity.detail.row().into_iter().for_each(|it| self.tables.insert(id, it));
        if let Detail::Projectile(projectile) = &*row.entity.detail {
            self.projectiles.insert(id, projectile.course);
        }
        self.rows.insert(id, row);
        if body.walking {
            self.walkers.push(id);
        }
        if let Some(grid) = self.grid_for(id) {
            grid.insert(id, body.position);
        }
    }

    fn regrid(&mut self, id: EntityId, from: Pos, to: Pos) {
        if !Grid::same_square(from, to)
            && let Some(grid) = self.grid_for(id)
        {
            grid.remove(id, from);
            grid.insert(id, to);
        }
    }

    fn grid_for(&mut self, id: EntityId) -> Option<&mut Grid> {
        match id.family() {
            Family::Player => Some(&mut self.players),
            Family::Npc => Some(&mut self.creatures),
            Family::Object => Some(&mut self.objects),
            Family::Node => Some(&mut self.resources),
            _ => None,
        }
    }
}

/// The memory is many times the size of the rest, and the ledger has each addition to it anyway.
fn without_memory(entity: &Entity) -> Entity {
    let mut image = entity.clone();
    if entity.detail.player().is_some()
        && let Detail::Player(player) = Arc::make_mut(&mut image.detail)
    {
        player.memory = Default::default();
    }
    image
}
