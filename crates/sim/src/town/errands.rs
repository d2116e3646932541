//! A person's day: see what is lacking, walk to a building that has it, stay, and think again.

use super::news::announce;
use super::{council, founding, walking};
use crate::content::{Content, POINT, TownPlan};
use crate::entity::{Activity, Detail, Errand, Person};
use crate::geometry::{Area, Distance, Pos};
use crate::ids::EntityId;
use crate::keys::{Purpose, Rng};
use crate::mechanics::{movement, stock};
use crate::path::Search;
use crate::world::World;

const HOUR: u64 = 1_000;
/// Among needs this close to each other, chance decides, so one out of reach cannot starve the rest.
const URGENCY_NOISE: u32 = 20 * POINT;
const STROLL_RADIUS: Distance = Distance::units(6);
/// Of a hundred idle moments, so many become a stroll.
const STROLL_PERCENT: u32 = 50;

pub(crate) fn wake(world: &mut World, id: EntityId) {
    let Some(&Person { activity, until, .. }) = world.person(id) else { return };
    let is_over = world.tenths() >= until;
    match activity {
        Activity::Going(_) | Activity::Strolling
            if !is_over && walking::walk_next_leg(world, id) => {}
        Activity::Going(errand) if !is_over => arrive(world, id, errand),
        Activity::Going(_) | Activity::Strolling => think(world, id),
        _ if !world.has_come(id, Some(until.into())) => {}
        Activity::Dead => founding::replace(world, id),
        Activity::Idle | Activity::Staying { .. } => think(world, id),
    }
}

fn begin(world: &mut World, id: EntityId, activity: Activity, tenths: u32) {
    let until = world.tenths().after(tenths);
    if let Some(person) = world.person_mut(id) {
        (person.activity, person.until, person.path) = (activity, until, Vec::new());
    }
    movement::halt(world, id);
    world.entities.wake_by(id, until.into());
}

fn begin_work(world: &mut World, id: EntityId, errand: Errand) {
    let tenths = world.content.tenths_in(HOUR);
    begin(world, id, Activity::Staying { errand, is_short: false }, tenths);
}

/// Brings needs and health up to now. False when that finds the person dead.
fn catch_up(world: &mut World, id: EntityId) -> bool {
    let (content, now) = (world.content.clone(), world.tenths());
    let Some(person) = world.person_mut(id) else { return false };
    person.live_until(&content, now);
    let cause = match person.health {
        0 => "want",
        _ if now >= person.old_age_at => "old age",
        _ => return true,
    };
    person.health = 0;
    let age = person.age_years(&content, now);
    announce(world, id, 450, &format!("died of {cause} at {age}"));
    let wait = HOUR / 4 + world.rng(id, Purpose::Mourning, ()).below(HOUR);
    begin(world, id, Activity::Dead, content.tenths_in(wait));
    // Or a recovery from the ledger would raise the dead.
    world.entities.edit_durably(id);
    false
}

fn arrive(world: &mut World, id: EntityId, errand: Errand) {
    let (content, map) = (world.content.clone(), world.map.clone());
    let Some(building) = content.building_on(&map.town, errand.lot) else {
        return think(world, id);
    };
    if world.town.is_closed[errand.lot as usize] {
        return think(world, id);
    }
    if !catch_up(world, id) {
        return;
    }
    let Some(need) = errand.need else {
        announce(world, id, 200, &format!("went to work at the {}", building.name));
        return begin_work(world, id, errand);
    };
    let door = map.town.lots[errand.lot as usize].door.centre();
    let wanted = building.business.as_ref().and_then(|it| Some((&it.shop, it.consumes.as_ref()?)));
    let is_short = wanted.is_some_and(|(shop, item)| !stock::consume(world, shop, item, door));
    let is_in_want = is_short || world.person(id).is_some_and(Person::is_in_want);
    council::note_visit(world, errand.lot, is_in_want);
    let sought = building.satisfactions.iter().find(|it| it.need == need);
    let tenths = content.tenths_in(sought.map_or(0, |it| it.millihours.into()));
    begin(world, id, Activity::Staying { errand, is_short }, tenths);
}

fn think(world: &mut World, id: EntityId) {
    let (content, map) = (world.content.clone(), world.map.clone());
    let Ok(at) = world.position(id) else { return };
    if !catch_up(world, id) {
        return;
    }
    let finished = finish_stay(world, id, &content, &map.town, at);
    let mut rng = world.rng(id, Purpose::Errands, ());
    let Some(person) = world.person(id) else { return };
    let work = person.post.map(|lot| Errand { lot, need: None });
    let errand = most_pressing(world, person, at, &mut rng).or(work);
    let quiet_tenths = person.tenths_until_needy(&content).unwrap_or(u64::MAX);

    if let Some(errand) = errand {
        if errand.need.is_none() && finished == Some(errand) {
            return begin_work(world, id, errand);
        }
        let door = map.town.lots[errand.lot as usize].door.centre();
        match world.town_pathfinder.find(&world.walls, at, door) {
            Search::Found(path) => return start_walk(world, id, Activity::Going(errand), path),
            Search::Postponed => {
                return begin(world, id, Activity::Idle, 1 + rng.below(10) as u32);
            }
            Search::Failed => {}
        }
    }
    // A stroll also gets someone who found no way out of a dead end.
    let Area { min, max } = Area::around(at, STROLL_RADIUS);
    let spot = Pos { x: rng.between(min.x, max.x), y: rng.between(min.y, max.y) };
    let has_rested = world.person(id).is_some_and(|it| it.activity != Activity::Strolling);
    if has_rested && rng.chance(STROLL_PERCENT, 100) && world.walls.is_clear(at, spot) {
        return start_walk(world, id, Activity::Strolling, vec![spot]);
    }
    let rest = content.tenths_in(HOUR / 20 + rng.below(HOUR / 2));
    begin(world, id, Activity::Idle, u64::from(rest).min(quiet_tenths) as u32);
}

/// Gives what a stay was for, and returns its errand.
fn finish_stay(
    world: &mut World,
    id: EntityId,
    content: &Content,
    plan: &TownPlan,
    at: Pos,
) -> Option<Errand> {
    let Detail::Person(person) = world.entities.edit(id)? else { return None };
    let Activity::Staying { errand, is_short } = person.activity else { return None };
    let building = content.building_on(plan, errand.lot)?;
    match (errand.need, &building.business) {
        (Some(_), _) => person.satisfy_needs(building, is_short),
        (None, Some(business)) => business
            .produces
            .iter()
            .for_each(|made| stock::produce(world, &business.shop, made, at)),
        (None, None) => {}
    }
    Some(errand)
}

fn most_pressing(world: &World, person: &Person, at: Pos, rng: &mut Rng) -> Option<Errand> {
    let amounts = world.content.needs.iter().zip(&person.needs).enumerate();
    let lacking = amounts.filter(|(_, (need, amount))| **amount < need.threshold);
    let mut by_urgency: Vec<_> = lacking
        .map(|(need, (_, amount))| (u64::from(*amount) + rng.below(URGENCY_NOISE.into()), need))
        .collect();
    by_urgency.sort_unstable();
    by_urgency.into_iter().find_map(|(_, need)| {
        Some(Errand { lot: world.town.choose(need, at.cell(), rng)?, need: Some(need as u8) })
    })
}

fn start_walk(world: &mut World, id: EntityId, activity: Activity, path: Vec<Pos>) {
    let at = world.position(id).unwrap_or_default();
    let allowance = walking::allowance_tenths(at, &path, world.content.life.speed);
    let (next, until) = (world.tenths().after(1), world.tenths().after(allowance));
    if let Some(person) = world.person_mut(id) {
        (person.activity, person.until, person.path) = (activity, until, path);
    }
    if !walking::walk_next_leg(world, id) {
        world.entities.wake_by(id, next.into());
    }
}
