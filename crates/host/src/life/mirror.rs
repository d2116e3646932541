//! The town as of the last delta. Full states and deltas are both cut from it, so they agree.

use std::collections::BTreeSet;
use std::io::Write;
use std::sync::Arc;
use truetick_protocol::life::{self, Point, splice};
use truetick_sim::content::{Building, Content, POINT, ZoneMap};
use truetick_sim::{
    Body, ById, Cell, Change, Council, Detail, EntityId, PREFETCHED, Period, Person, Saved, Tenths,
    Tick, VecMap, VecSet, ZoneClock,
};

pub(super) struct Mirror {
    content: Arc<Content>,
    map: Arc<ZoneMap>,
    tick: Tick,
    clock: ZoneClock,
    people: ById<Resident>,
    ids: BTreeSet<EntityId>,
    /// The lots that each council has closed.
    closed: VecMap<EntityId, BTreeSet<u32>>,
    /// In the content's order.
    kinds: Vec<life::Building>,
    needs: Vec<splice::NeedWithoutAmount>,
}

/// A person as of its last update.
struct Resident {
    detail: Arc<Detail>,
    cell: Cell,
    updated_at: Tenths,
    /// In world hours: when its activity ends.
    until: f32,
}

/// A cell, the kind of building that is open on it, and its district.
type Ground = (Cell, Option<u16>, u16);

#[derive(Default)]
pub(super) struct Delta {
    /// How many, and their bytes.
    people: (usize, Vec<u8>),
    removals: Vec<String>,
    cells: Vec<Ground>,
}

fn points(millionths: impl Into<f64>) -> f32 {
    (millionths.into() / f64::from(POINT)) as f32
}

fn kind(content: &Content, building: &Building) -> life::Building {
    let satisfactions = building.satisfactions.iter().map(|it| life::Satisfaction {
        need_name: content.needs[usize::from(it.need)].name.clone(),
        amount: points(it.amount),
        time_cost_in_hours: it.millihours as f32 / 1000.0,
    });
    life::Building {
        name: building.name.clone(),
        weight: building.weight as f64 / 1e6,
        satisfactions: Some(satisfactions.collect()),
    }
}

impl Mirror {
    pub(super) fn new(content: Arc<Content>, saved: Saved) -> Self {
        let needs = content.needs.iter().map(|need| life::Need {
            name: need.name.clone(),
            decay_rate: points(need.decay_per_hour),
            threshold: points(need.threshold),
            amount: 0.0,
        });
        let mut mirror = Self {
            map: content.maps.get(&saved.head.map).cloned().unwrap_or_default(),
            tick: saved.head.tick,
            clock: saved.clock(),
            people: ById::default(),
            ids: BTreeSet::new(),
            closed: VecMap::new(),
            kinds: content.buildings.iter().map(|building| kind(&content, building)).collect(),
            needs: needs.map(|need| splice::NeedWithoutAmount::of(&need)).collect(),
            content,
        };
        for (id, entity) in saved.entities {
            mirror.follow(id, Some(entity.body), Some(entity.detail), &mut Delta::default());
        }
        mirror
    }

    /// Counted from the tick that it shows.
    pub(super) fn tick_after(&self, period: Period) -> Tick {
        self.tick.after(self.clock.rate().ticks_in(period))
    }

    /// Takes the changes, in which each entity comes at most once. Unless the town is watched, the delta lacks its people.
    pub(super) fn advance(
        &mut self,
        tick: Tick,
        changes: &mut Vec<Change>,
        is_watched: bool,
    ) -> Delta {
        self.tick = tick;
        let mut delta = Delta::default();
        for batch in changes.chunks_mut(PREFETCHED) {
            Detail::prefetch_all(
                batch.iter().filter_map(|it| Some(&self.people.get(it.id)?.detail)),
            );
            Detail::prefetch_all(batch.iter().filter_map(|it| it.detail.as_ref()));
            for Change { id, body, detail, .. } in batch {
                if self.follow(*id, *body, detail.take(), &mut delta) && is_watched {
                    self.write_person(*id, &mut delta.people.1);
                    delta.people.0 += 1;
                }
            }
        }
        changes.clear();
        delta
    }

    /// Returns whether it is a person who has changed.
    fn follow(
        &mut self,
        id: EntityId,
        body: Option<Body>,
        detail: Option<Arc<Detail>>,
        delta: &mut Delta,
    ) -> bool {
        match (body.map(|it| it.position.cell()), detail.as_deref()) {
            (Some(_), Some(Detail::Clock(clock))) => self.clock = *clock,
            (Some(_), Some(Detail::Council(council))) => self.follow_council(id, council, delta),
            (Some(cell), Some(Detail::Person(person))) if !person.is_dead() => {
                let until = hours(&self.content, self.clock.world_time_of(person.until));
                let updated_at = self.clock.time(self.tick).tenths();
                let resident = detail.map(|detail| Resident { detail, cell, updated_at, until });
                if resident.and_then(|it| self.people.insert(id, it)).is_none() {
                    self.ids.insert(id);
                }
                return true;
            }
            (Some(cell), None) => {
                let Some(resident) = self.people.get_mut(id).filter(|it| it.cell != cell) else {
                    return false;
                };
                (resident.cell, resident.updated_at) = (cell, self.clock.time(self.tick).tenths());
                return true;
            }
            _ => {
                let gone = self.people.remove(id).filter(|_| self.ids.remove(&id));
                delta
                    .removals
                    .extend(gone.and_then(|it| Some(Person::guid_text(it.detail.person()?.guid))));
            }
        }
        false
    }

    fn follow_council(&mut self, id: EntityId, council: &Council, delta: &mut Delta) {
        let now = if council.district.is_some() { &council.closed } else { &BTreeSet::new() };
        let before = self.closed.entry(id).or_default();
        if before == now {
            return;
        }
        for &number in std::mem::replace(before, now.clone()).symmetric_difference(now) {
            if let Some(lot) = self.map.town.lots.get(number as usize) {
                let building = (!now.contains(&number)).then_some(lot.building);
                delta.cells.push((lot.door, building, lot.district));
            }
        }
    }

    /// The same bytes as a [`life::Cell`], without copying its building.
    fn write_cell(&self, (Cell { x, y }, building, district): Ground, out: &mut impl Write) {
        let building = building.map(|kind| &self.kinds[usize::from(kind)]);
        splice::encode(&(Point { x, y }, building, district), out);
    }

    /// The same bytes as a [`life::Npc`].
    fn write_person(&self, id: EntityId, out: &mut Vec<u8>) {
        let (content, plan) = (&*self.content, &self.map.town);
        let resident = self.people.get(id).and_then(|it| Some((it, it.detail.person()?)));
        let (&Resident { cell: Cell { x, y }, updated_at: now, until, .. }, person) =
            resident.expect("it is a resident");
        splice::begin_array(8, out);
        splice::text(&[&Person::guid_text(person.guid)], out);
        splice::text(&person.name_pieces(content, plan), out);
        splice::encode(&Point { x, y }, out);
        splice::text(&person.status(content, plan), out);
        splice::encode(&until, out);
        splice::encode(&(person.age_years(content, now) as i32), out);
        splice::encode(&(person.health_points() as i32), out);
        let needs = self.needs.iter().zip(person.needs_at(content, now));
        splice::begin_array(needs.len(), out);
        for (need, (_, amount)) in needs {
            need.write_with(points(amount), out);
        }
    }

    fn begin_state(&self, people: usize, out: &mut impl Write) {
        splice::begin_state(hours(&self.content, self.clock.world_time(self.tick)), people, out);
    }

    pub(super) fn write_delta(&self, delta: &Delta, out: &mut impl Write) {
        self.begin_state(delta.people.0, out);
        out.write_all(&delta.people.1).expect("it is written into memory");
        splice::encode(&delta.removals, out);
        splice::begin_array(delta.cells.len(), out);
        delta.cells.iter().for_each(|&cell| self.write_cell(cell, out));
    }

    pub(super) fn write_full_state(&self, out: &mut impl Write) {
        let (plan, width) = (&self.map.town, self.map.walls.width() as usize);
        let index = |cell: Cell| cell.y as usize * width + cell.x as usize;
        let size =
            if plan.districts.is_empty() { 0 } else { width * self.map.walls.height() as usize };
        let mut ground: Vec<Option<(u16, Option<u16>)>> = vec![None; size];
        for (district, number) in plan.districts.iter().zip(0..=u16::MAX) {
            let (first, last) = (district.area.min.cell(), district.area.max.cell());
            let cells =
                (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| Cell { x, y }));
            for cell in cells.filter(|cell| district.area.contains(cell.centre())) {
                ground[index(cell)].get_or_insert((number, None));
            }
        }
        let mut catalogues = vec![VecSet::new(); plan.districts.len()];
        let closed: VecSet<_> = self.closed.values().flatten().collect();
        for (lot, number) in plan.lots.iter().zip(0..) {
            ground[index(lot.door)] =
                Some((lot.district, (!closed.contains(&number)).then_some(lot.building)));
            catalogues[usize::from(lot.district)].insert(lot.building);
        }

        self.begin_state(self.ids.len(), out);
        let mut person = Vec::new();
        for &id in &self.ids {
            person.clear();
            self.write_person(id, &mut person);
            out.write_all(&person).expect("it is written into memory");
        }
        splice::begin_array(1, out);
        splice::begin_array(ground.iter().flatten().count(), out);
        for (at, found) in ground.into_iter().enumerate() {
            let cell = Cell { x: (at % width) as i32, y: (at / width) as i32 };
            found
                .into_iter()
                .for_each(|(district, building)| self.write_cell((cell, building, district), out));
        }
        splice::begin_array(plan.districts.len(), out);
        for ((district, catalogue), district_id) in plan.districts.iter().zip(catalogues).zip(0..) {
            let buildings =
                catalogue.into_iter().map(|kind| self.kinds[usize::from(kind)].clone()).collect();
            let district_name = district.name.clone();
            splice::encode(&life::District { district_name, district_id, buildings }, out);
        }
    }
}

/// From the midnight before the world began.
fn hours(content: &Content, now: Tenths) -> f32 {
    (f64::from(content.clock.start_hour)
        + now.0 as f64 * 24.0 / f64::from(content.clock.day_tenths)) as f32
}
