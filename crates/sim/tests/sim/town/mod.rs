//! The town. In these tests a world hour is 100 ticks, and people walk a cell in five.

mod chronicle;
mod councils;
mod errands;
mod histories;
mod lives;
mod markets;

use crate::harness::Game;
use std::sync::Arc;
use truetick_sim::content::{Content, FULL, POINT};
use truetick_sim::*;

const HOUR: u32 = 100;

const KINDS: &str = "
[clock]
day_seconds = 240
[needs.hunger]
decay_per_hour = 10
threshold = 40
[buildings]
kitchen = { satisfies = [{ need = 'hunger', amount = 50, hours = 2 }] }
stall = { satisfies = [{ need = 'hunger', amount = 50, hours = 0.1 }], visits_per_day = 12 }
statue = {}
[buildings.bakery]
satisfies = [{ need = 'hunger', amount = 50, hours = 0.1 }]
business = { shop = 'bakery', keeper = 'Baker', consumes = 'bread', produces = [{ item = 'bread', quantity = 4 }] }
[items.bread]
value = 12
[shops.bakery]
restock_seconds = 0
price_swing_percent = 50
offers = [{ item = 'bread', price = 20, stock = 10 }]
";

/// One district, `Z`, of 128 by 64 cells. Players start in cell (10, 10).
fn town(population: u32, lots: &[(&str, i32, i32)]) -> Content {
    let lot =
        |(kind, x, y): &(&str, i32, i32)| format!("{{ building = '{kind}', x = {x}, y = {y} }},");
    let world = format!(
        "[zones.z]
        generate = {{ width = 128, height = 64 }}
        start = {{ x = 10.5, y = 10.5 }}
        town = {{ population = {population}, buildings = [{}] }}
        {KINDS}{}",
        lots.iter().map(lot).collect::<String>(),
        include_str!("../world.toml")
    );
    let pack = truetick_content::load_files(&[("world.toml", world.as_bytes())]);
    Content::clone(&pack.unwrap_or_else(|it| panic!("{it}")).content)
}

/// Nobody gets hungry unless a test makes them.
fn sated(mut content: Content) -> Content {
    (content.needs[0].decay_per_hour, content.needs[0].threshold) = (0, 1);
    content
}

fn people(world: &World) -> impl Iterator<Item = (EntityId, &Person)> {
    world.entities().filter_map(|(id, entity)| Some((id, entity.detail.person()?)))
}

impl Game {
    /// Keepers come first, as long as nobody has died.
    fn townsfolk<const N: usize>(&self) -> [EntityId; N] {
        Vec::from_iter(people(&self.world).map(|(id, _)| id)).try_into().unwrap()
    }

    fn person(&self, id: EntityId) -> &Person {
        self.world.entity(id).unwrap().detail.person().unwrap()
    }

    fn status(&self, id: EntityId) -> String {
        self.person(id).status(self.world.content(), &self.world.map().town).concat()
    }

    fn hunger(&self, id: EntityId) -> u32 {
        self.person(id).needs_at(self.world.content(), self.time().tenths()).next().unwrap().1
    }

    /// Sets a scene, by editing a save.
    fn restage(&mut self, id: EntityId, edit: impl FnOnce(&mut Entity)) {
        let mut saved = self.world.save();
        edit(&mut saved.entities.iter_mut().find(|(other, _)| *other == id).unwrap().1);
        self.world = self.restored(saved);
        // This opens the books anew.
        self.put(id, self.position(id));
    }

    fn edit_person(&mut self, id: EntityId, edit: impl FnOnce(&mut Person)) {
        self.restage(id, |entity| match Arc::make_mut(&mut entity.detail) {
            Detail::Person(person) => edit(person),
            other => panic!("{other:?}"),
        });
    }

    /// Stands someone idle and healthy, to think again after so many ticks.
    fn rest(&mut self, id: EntityId, position: Pos, hunger_points: u32, ticks: u32) {
        let now = self.time().tenths();
        self.restage(id, |entity| {
            entity.body =
                Body { position, wake_at: Some(now.after(ticks).into()), ..Body::default() };
        });
        self.edit_person(id, |person| {
            (person.needs[0], person.health) = (hunger_points * POINT, FULL);
            (person.activity, person.since, person.until) = (Activity::Idle, now, now.after(ticks));
            person.path.clear();
        });
    }

    fn council(&self) -> (EntityId, &Council) {
        let councils = self.world.entities().filter_map(|(id, entity)| match &*entity.detail {
            Detail::Council(council) => Some((id, &**council)),
            _ => None,
        });
        councils.last().unwrap()
    }

    fn edit_council(&mut self, edit: impl FnOnce(&mut Council)) {
        self.restage(self.council().0, |entity| match Arc::make_mut(&mut entity.detail) {
            Detail::Council(council) => edit(council),
            other => panic!("{other:?}"),
        });
    }

    fn told(&self, kind: NewsKind) -> Vec<&str> {
        self.news.iter().filter(|news| news.kind == kind).map(|news| &*news.text).collect()
    }
}
