//! Projectiles. Each tick tests the whole stretch that one has flown against the whole step that
//! each target has made, so no speed passes through anything.

use super::enmity::ensure_enemy;
use super::hitboxes::{Hitbox, Hitboxes};
use super::impact::Impact;
use super::{reach, targeting};
use crate::content::{Flight, Skill, Targeting};
use crate::entity::{Course, Detail, Projectile};
use crate::geometry::{Area, Pos};
use crate::ids::{EntityId, Family};
use crate::outcome::Event;
use crate::refusal::Refusal;
use crate::sorted::VecMap;
use crate::time::{Lag, Period, Time};
use crate::world::World;

/// As [`Pos::first_contact`] counts.
const WHOLE_STRETCH: u64 = 1_000;

pub(super) fn ensure_room(world: &World) -> Result<(), Refusal> {
    let is_full = world.entities.projectiles.len() >= world.content.limits.max_projectiles as usize;
    if is_full { Err(Refusal::TooManyProjectiles) } else { Ok(()) }
}

pub(super) fn launch(
    world: &mut World,
    Impact { source, id, skill, origin: from, lag }: Impact<'_>,
    Flight { speed, radius, .. }: Flight,
    toward: Pos,
) {
    let mut length = reach::radius(world, source) + skill.range;
    if let Targeting::Area(_) = skill.targeting {
        length = length.min(from.distance(toward));
    }
    // One that is launched before this tick's walk flies in this tick.
    let head_start = if world.trail.is_some() { 0 } else { world.rate().period().0 };
    let launched_at = Time(world.time().since(Time(head_start.into())));
    let (to, skill, id) =
        (from.toward(toward, length), id.clone(), world.new_id(Family::Projectile));
    world.emit(Event::ProjectileLaunched { id, source, skill: skill.clone(), from, to });
    let course =
        Course { source, from, to, length: from.distance(to), speed, radius, launched_at, lag };
    let projectile = Projectile { skill, course, pierced: Vec::new() };
    world.place(id, from, Detail::Projectile(Box::new(projectile)));
}

fn get(world: &World, id: EntityId) -> Option<(&Projectile, &Skill, Flight)> {
    let Detail::Projectile(projectile) = world.detail(id)? else { return None };
    let skill = world.content.skills.get(&projectile.skill)?;
    Some((projectile, skill, skill.projectile?))
}

/// What one projectile met in this tick.
struct Stretch {
    id: EntityId,
    /// In the order in which it came to them, each with where it then was.
    contacts: Vec<(Pos, Hitbox)>,
    /// At a wall, or at the end of its range.
    end: Option<Pos>,
}

/// Right after the walk. All are tested before any hits, so that they can share the search.
pub(crate) fn fly(world: &mut World) {
    let mut searches = VecMap::new();
    let sweep = |(&id, course): (&EntityId, &Course)| {
        searches
            .entry(course.lag)
            .or_insert_with(|| Search::new(world, course.lag))
            .sweep(id, course)
    };
    let eventful: Vec<_> = world.entities.projectiles.iter().filter_map(sweep).collect();
    eventful.into_iter().for_each(|stretch| _ = resolve(world, stretch));
}

/// For new content, in which their skills may be others.
pub(crate) fn end_all(world: &mut World) {
    for (id, course) in world.entities.projectiles.clone() {
        end(world, id, course.source, (course.from, None));
    }
}

/// The targets of all the projectiles that have one lag.
struct Search<'a> {
    world: &'a World,
    hitboxes: Hitboxes<'a>,
    by_square: VecMap<usize, Vec<Hitbox>>,
}

impl<'a> Search<'a> {
    fn new(world: &'a World, lag: Lag) -> Self {
        Self { world, hitboxes: Hitboxes::new(world, lag), by_square: VecMap::new() }
    }

    /// `None` if it only flew on.
    fn sweep(&mut self, id: EntityId, course: &Course) -> Option<Stretch> {
        let (world, &Course { from, to, source, length, speed, radius, .. }) = (self.world, course);
        let whole = u64::from(length.0) * u64::from(Period::TENTH.0);
        let place = |age: u64| from.between(to, (age * u64::from(speed.0)).min(whole), whole);
        let age = world.time().since(course.launched_at);
        let (start, goal) = (place(age.saturating_sub(world.rate().period().0.into())), place(age));
        let stop = world.walls.furthest_clear(start, goal);

        let (area, mut contacts) = (self.hitboxes.search_area((start, stop), radius), Vec::new());
        for square in world.entities.players.squares_touching(area) {
            let all = || self.hitboxes.in_square(square, Area::EVERYWHERE).collect();
            let near = self.by_square.entry(square).or_insert_with(all).iter();
            for hitbox in near.filter(|it| area.contains(it.centre) && it.id != source) {
                // As the target sees it, so that the two cannot swap sides unnoticed.
                let (dx, dy) =
                    (hitbox.centre.x - hitbox.was_at.x, hitbox.centre.y - hitbox.was_at.y);
                let seen_from = Pos { x: start.x + dx, y: start.y + dy };
                let share = seen_from.first_contact(stop, hitbox.centre, radius + hitbox.radius);
                contacts.extend(share.map(|share| (share, *hitbox)));
            }
        }
        let end = (stop != goal || goal == to).then_some(stop);
        if contacts.is_empty() {
            return end.map(|_| Stretch { id, contacts: Vec::new(), end });
        }
        let (projectile, ..) = get(world, id)?;
        contacts.sort_unstable_by_key(|(share, hitbox)| (*share, hitbox.id));
        let placed = contacts
            .into_iter()
            .map(|(share, it)| (start.between(stop, share.into(), WHOLE_STRETCH), it));
        let is_new = |(at, it): &(Pos, Hitbox)| {
            !projectile.pierced.contains(&it.id) && world.walls.is_clear(*at, it.centre)
        };
        let contacts: Vec<_> = placed.filter(is_new).collect();
        (end.is_some() || !contacts.is_empty()).then_some(Stretch { id, contacts, end })
    }
}

fn resolve(world: &mut World, Stretch { id, contacts, end: stop }: Stretch) -> Option<()> {
    let (projectile, _, flight) = get(world, id)?;
    let (Projectile { skill, course: Course { source, from, lag, .. }, mut pierced }, content) =
        (projectile.clone(), world.content.clone());
    let impact =
        Impact { source, id: &skill, skill: content.skills.get(&skill)?, origin: from, lag };
    let is_blast = matches!(impact.skill.targeting, Targeting::Area(_));
    let (mut ending, had_pierced) = (stop.map(|at| (at, None)), pierced.len());
    for (at, hitbox) in contacts {
        // Whoever has left the zone hurts nobody in it.
        if world.fighter(source).and_then(|_| ensure_enemy(world, source, hitbox.id)).is_err() {
            continue;
        }
        if !is_blast {
            impact.apply(world, hitbox);
        }
        if is_blast || pierced.len() >= flight.piercing as usize {
            ending = Some((at, Some(hitbox.id)));
            break;
        }
        pierced.push(hitbox.id);
    }
    if let Some((at, target)) = ending {
        end(world, id, source, (at, target));
        burst(world, Impact { origin: at, ..impact }, target);
    } else if pierced.len() > had_pierced
        && let Detail::Projectile(projectile) = world.entities.edit_unseen(id)?
    {
        projectile.pierced = pierced;
    }
    Some(())
}

/// Of an area skill. It reaches whomever the projectile struck, however small it is.
fn burst(world: &mut World, impact: Impact<'_>, struck: Option<EntityId>) {
    let Impact { source, skill, origin, lag, .. } = impact;
    let (Targeting::Area(radius), Ok(_)) = (skill.targeting, world.fighter(source)) else { return };
    let mut found =
        targeting::enemies_in_circle(world, source, (origin, radius), lag).unwrap_or_default();
    if let Some(id) = struck.filter(|id| found.iter().all(|it| it.id != *id)) {
        found.push(Hitbox { id, centre: origin, was_at: origin, radius });
    }
    targeting::nearest(found, origin, skill.max_targets)
        .into_iter()
        .for_each(|it| impact.apply(world, it));
}

fn end(
    world: &mut World,
    id: EntityId,
    source: EntityId,
    (position, target): (Pos, Option<EntityId>),
) {
    world.entities.remove(id);
    world.emit(Event::ProjectileEnded { id, source, position, target });
}
