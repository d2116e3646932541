//! Where everyone stood in the last few ticks. Each tick's trail is an entity, in a ring of them,
//! so the past is hashed and saved like the present.

use crate::entity::{Detail, Trail};
use crate::geometry::{Distance, Pos};
use crate::ids::{EntityId, Family, Tick};
use crate::time::Lag;
use crate::world::World;

/// Among the ids of what a zone has one of.
const FIRST_NUMBER: u64 = 64;
/// More than a second of ticks at any rate.
const MOST_TRAILS: u64 = 64;

impl Trail {
    /// In the order of the ids.
    pub(super) fn note(&mut self, id: EntityId, from: Pos, to: Pos) {
        if from != to {
            self.walked.push((id, from));
            let length = from.x.abs_diff(to.x).max(from.y.abs_diff(to.y));
            self.longest_stride = self.longest_stride.max(Distance(length));
        }
    }
}

/// A lag's whole ticks, one for its fraction, and one for the step that ended then.
fn ticks_needed(lag: Lag) -> u64 {
    u64::from(lag.0 / Lag::TICK.0) + 2
}

fn id_of(world: &World, tick: Tick) -> Option<EntityId> {
    Some(EntityId::new(Family::World, FIRST_NUMBER + tick.0 % ticks_needed(world.max_lag()?)))
}

/// At the end of each tick. One in which nobody moved leaves none.
pub(crate) fn record(world: &mut World) {
    let Some((mut trail, id)) = world.trail.take().zip(id_of(world, world.tick())) else { return };
    let has_jumped = |id: &EntityId| world.entities.has_jumped(*id) && world.fighter(*id).is_ok();
    trail.jumped = world.entities.marked().iter().copied().filter(has_jumped).collect();
    trail.jumped.sort_unstable();
    trail.jumped.dedup();
    trail.tick = world.tick();
    if trail.walked.is_empty() && trail.jumped.is_empty() {
        return;
    }
    match world.entities.edit_unseen(id) {
        Some(old) => *old = Detail::Trail(trail),
        None => world.place(id, Pos::default(), Detail::Trail(trail)),
    }
}

/// For new content, which may have another rate.
pub(crate) fn forget(world: &mut World) {
    for id in (0..MOST_TRAILS).map(|it| EntityId::new(Family::World, FIRST_NUMBER + it)) {
        world.entities.remove(id);
    }
}

/// The world some way behind the newest positions.
pub(super) struct Past<'a> {
    world: &'a World,
    lag: Lag,
    /// The newest first. `None` for a tick in which nobody moved.
    trails: Vec<Option<&'a Trail>>,
}

impl<'a> Past<'a> {
    pub(super) fn new(world: &'a World, lag: Lag) -> Self {
        let stored = (1..).map(|back| {
            let tick = Tick(world.tick().0.checked_sub(back)?);
            match world.detail(id_of(world, tick)?)? {
                Detail::Trail(trail) if trail.tick == tick => Some(trail),
                _ => None,
            }
        });
        let count = world.max_lag().map_or(0, |_| ticks_needed(lag) as usize);
        Self {
            world,
            lag,
            trails: world.trail.iter().map(Some).chain(stored).take(count).collect(),
        }
    }

    /// How far anyone may be now from where they were, along either axis.
    pub(super) fn reach(&self) -> Distance {
        Distance(self.trails.iter().flatten().map(|it| it.longest_stride.0).sum())
    }

    /// Where someone stood then, and one tick before that. It never looks across a jump.
    pub(super) fn places(&self, id: EntityId, now: Pos) -> [Pos; 2] {
        if self.trails.is_empty() || self.world.entities.has_jumped(id) {
            return [now; 2];
        }
        let (mut recent, mut has_jumped, mut found) = ([now; 3], false, Err(0));
        for trail in &self.trails {
            has_jumped |= trail.is_some_and(|it| it.jumped.binary_search(&id).is_ok());
            let walked = trail.filter(|_| !has_jumped).map_or(&[][..], |it| &it.walked);
            // The same ones mostly walk on, so its place is likely to be the same.
            if !found.is_ok_and(|at: usize| walked.get(at).is_some_and(|(it, _)| *it == id)) {
                found = walked.binary_search_by_key(&id, |(id, _)| *id);
            }
            recent = [recent[1], recent[2], found.map_or(recent[2], |at| walked[at].1)];
        }
        let (part, whole) = (u64::from(self.lag.0 % Lag::TICK.0), u64::from(Lag::TICK.0));
        [0, 1].map(|at| recent[at].between(recent[at + 1], part, whole))
    }
}
