//! Peoples a town, and keeps it peopled: whoever dies is followed by a newcomer.

use super::{council, names, news};
use crate::content::{FULL, Span};
use crate::entity::{Activity, Detail, Person};
use crate::geometry::Pos;
use crate::ids::{EntityId, Family};
use crate::keys::Purpose;
use crate::mechanics::{movement, new_spawns, population, stock};
use crate::time::Tenths;
use crate::town_directory::Directory;
use crate::world::World;

/// People's first thoughts are spread over this long, or a large town's would all fall in one tick.
const FIRST_THOUGHT_TENTHS: u64 = 100;

/// A plan's lots are numbered, so on any change of content everyone starts the day anew.
pub(crate) fn follow_content(world: &mut World) {
    let (content, map) = (world.content.clone(), world.map.clone());
    council::follow_content(world);
    world.town = Directory::new(&content, &map, world.entities.iter());

    let wanted = if map.town.lots.is_empty() { 0 } else { map.town.population as usize };
    let business = |lot: u32| content.building_on(&map.town, lot)?.business.as_ref();
    // A town of nothing but keepers would have no customers.
    let posts = (0..map.town.lots.len() as u32)
        .filter(|&lot| business(lot).is_some())
        .take(wanted.div_ceil(2));
    let mut posts = posts.collect::<Vec<_>>().into_iter();
    for business in posts.clone().filter_map(business) {
        stock::open(world, &business.shop);
    }

    // Keepers first and by their posts, so that they stay what they were if the plan did.
    let mut people: Vec<_> = world
        .entities()
        .filter_map(|(id, it)| Some((it.detail.person()?.post.unwrap_or(u32::MAX), id)))
        .collect();
    people.sort_unstable();
    for &(_, id) in people.iter().skip(wanted) {
        new_spawns::discard(world, id);
    }
    for &(_, id) in people.iter().take(wanted) {
        reset_person(world, id, posts.next());
    }
    for _ in people.len()..wanted {
        add_person(world, posts.next(), Span { min: 200, max: 999 });
    }
}

fn reset_person(world: &mut World, id: EntityId, post: Option<u32>) {
    let (needs, now) = (world.content.needs.len(), world.tenths());
    let until = first_thought(now, id);
    if let Some(Detail::Person(person)) = world.entities.edit_durably(id) {
        person.needs.resize(needs, FULL);
        (person.post, person.since, person.until, person.path) = (post, now, until, Vec::new());
        if !person.is_dead() {
            person.activity = Activity::Idle;
        }
    }
    movement::halt(world, id);
    world.entities.wake_by(id, until.into());
    if world.position(id).is_ok_and(|at| world.map.walls.blocks(at.cell())) {
        let door = some_door(world, id, post);
        world.entities.teleport(id, door);
    }
}

fn first_thought(now: Tenths, id: EntityId) -> Tenths {
    now.after(1 + (id.number() % FIRST_THOUGHT_TENTHS) as u32)
}

fn some_door(world: &mut World, id: EntityId, post: Option<u32>) -> Pos {
    let map = world.map.clone();
    let own = post.and_then(|lot| map.town.lots.get(lot as usize));
    match own.or_else(|| world.rng(id, Purpose::Placement, ()).pick(&map.town.lots)) {
        Some(lot) => lot.door.centre(),
        None => population::open_spot(world, id, map.start),
    }
}

/// `lived` is in thousandths of the person's whole life.
fn add_person(world: &mut World, post: Option<u32>, lived: Span) -> EntityId {
    let (content, now, id) = (world.content.clone(), world.tenths(), world.new_id(Family::Npc));
    let mut rng = world.rng(id, Purpose::Birth, ());
    let year = content.year_tenths();
    let life = u64::from(rng.span(content.life.lifespan_years)) * year + rng.below(year);
    let [youngest, oldest] = [lived.min, lived.max].map(|share| life * u64::from(share) / 1000);
    let age = youngest + rng.below(oldest - youngest);
    let until = first_thought(now, id);
    let person = Person {
        guid: names::guid(content.seed, &world.head.zone, id),
        name: names::name(content.seed, &world.head.zone, id),
        born: now.0.cast_signed() - age.cast_signed(),
        old_age_at: Tenths(now.0 + life - age),
        // Some are already in need, so that a new town is busy from its first minute.
        needs: content
            .needs
            .iter()
            .map(|need| rng.span(Span { min: need.threshold / 4 * 3, max: FULL }))
            .collect(),
        health: FULL,
        since: now,
        post,
        activity: Activity::Idle,
        until,
        path: Vec::new(),
        notes: Default::default(),
    };
    let door = some_door(world, id, post);
    world.place(id, door, Detail::Person(Box::new(person)));
    world.entities.wake_by(id, until.into());
    id
}

/// The newcomer is young, and takes over the shop if there was one.
pub(super) fn replace(world: &mut World, dead: EntityId) {
    let post = world.entities.remove(dead).and_then(|entity| entity.detail.person()?.post);
    let id = add_person(world, post, Span { min: 200, max: 400 });
    news::announce(world, id, 350, "came to live in town");
}
