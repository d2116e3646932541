//! Each district's council. It collects the sales tax and pays for the district's upkeep and its
//! poor, and at each session it sets the tax and opens or closes buildings.

use crate::content::Content;
use crate::entity::{Council, Detail};
use crate::ids::{EntityId, Family};
use crate::keys::Purpose;
use crate::ledger::{Cause, Good, Place};
use crate::outcome::NewsKind;
use crate::sorted::VecMap;
use crate::world::{NewsDraft, World};

/// What a visit is taxed on, in gold. Townsfolk have no purses of their own.
const VISIT_PRICE: u64 = 10;
/// For each open building.
const UPKEEP_PER_DAY: u64 = 18;
const RELIEF_PER_VISITOR_IN_WANT: u64 = 2;
/// The treasury that a council aims at, in sessions' spending.
const LEAST_RESERVE: u64 = 2;
const MOST_RESERVE: u64 = 6;
/// With more than one visitor in this many in want, the tax falls, whatever the treasury holds.
const IN_WANT_ONE_IN: u32 = 3;
/// A session opens or closes at most one in this many of a kind, and at least one.
const CHANGE_PACE: usize = 20;

fn session_tenths(content: &Content) -> u32 {
    content.tenths_in(u64::from(content.life.council_hours) * 1000)
}

/// Every building opens again, since the lots may have been numbered anew.
pub(super) fn follow_content(world: &mut World) {
    let (map, most_tax, period) =
        (world.map.clone(), world.content.life.max_tax_percent, session_tenths(&world.content));
    let sitting =
        world.entities().filter_map(|(id, _)| Some((world.council(id)?.name.clone(), id)));
    let mut by_name: VecMap<_, _> = sitting.collect();
    for (district, number) in map.town.districts.iter().zip(0..=u16::MAX) {
        let id = by_name.remove(&district.name).unwrap_or_else(|| {
            let (id, name) = (world.new_id(Family::Council), district.name.clone());
            let council = Box::new(Council { name, ..Council::default() });
            world.place(id, district.area.centre(), Detail::Council(council));
            id
        });
        // Councils sit one after another, not all in one tick.
        let share = u64::from(period) * (u64::from(number) + 1) / map.town.districts.len() as u64;
        let session_at = world.tenths().after(period / 2 + share as u32 / 2);
        if let Some(council) = world.council_mut(id) {
            let (name, tax_percent) =
                (std::mem::take(&mut council.name), council.tax_percent.min(most_tax));
            *council = Council {
                name,
                district: Some(number),
                treasury: council.treasury,
                tax_percent,
                session_at,
                ..Council::default()
            };
        }
        world.entities.wake_by(id, session_at.into());
    }
    for id in by_name.into_values() {
        world.council_mut(id).into_iter().for_each(|council| council.district = None);
    }
}

pub(super) fn note_visit(world: &mut World, lot: u32, is_in_want: bool) {
    let lot = world.map.town.lots[lot as usize];
    if let Some(id) = world.town.councils[usize::from(lot.district)]
        && let Some(Detail::Council(council)) = world.entities.edit(id)
    {
        let visits = council.visits.entry(lot.building).or_default();
        *visits = visits.saturating_add(1);
        council.visits_in_want = council.visits_in_want.saturating_add(is_in_want.into());
    }
}

pub(crate) fn wake(world: &mut World, id: EntityId) {
    let Some(mut sitting) = world.council(id).cloned() else { return };
    let Some(district) = sitting.district.map(usize::from) else { return };
    if !world.has_come(id, Some(sitting.session_at.into())) {
        return;
    }
    let mut decisions = meet_demand(world, id, district, &mut sitting);
    let tax_before = sitting.tax_percent;
    settle_accounts(world, id, district, &mut sitting);
    if sitting.tax_percent != tax_before {
        let way = if sitting.tax_percent > tax_before { "raised" } else { "lowered" };
        decisions.insert(0, format!("{way} the sales tax to {}%", sitting.tax_percent));
    }
    if !decisions.is_empty() {
        world.announce(NewsDraft {
            kind: NewsKind::GovernanceAction,
            significance: if sitting.tax_percent == tax_before { 250 } else { 480 },
            position: world.map.town.districts[district].area.centre(),
            private_to: None,
            text: format!("The council of {} {}", sitting.name, decisions.join(", and ")),
        });
    }
    let session_at = world.tenths().after(session_tenths(&world.content));
    if let Some(council) = world.council_mut(id) {
        *council = Council { visits: VecMap::new(), visits_in_want: 0, session_at, ..sitting };
    }
    world.entities.wake_by(id, session_at.into());
}

fn settle_accounts(world: &mut World, id: EntityId, district: usize, council: &mut Council) {
    let visits: u64 = council.visits.values().copied().map(u64::from).sum();
    let revenue = visits * VISIT_PRICE * u64::from(council.tax_percent) / 100;
    let open = (world.town.lots[district].len() - council.closed.len()) as u64;
    let upkeep = (open * UPKEEP_PER_DAY * u64::from(world.content.life.council_hours)).div_ceil(24);
    let bill = upkeep + u64::from(council.visits_in_want) * RELIEF_PER_VISITOR_IN_WANT;
    let paid = bill.min(council.treasury + revenue);
    council.treasury = council.treasury + revenue - paid;
    world.record(Good::Gold, revenue, (None, Place::loose(id)), Cause::Taxed);
    world.record(Good::Gold, paid, (Place::loose(id), None), Cause::Upkeep);

    let is_hard = u64::from(council.visits_in_want) * u64::from(IN_WANT_ONE_IN) > visits;
    if is_hard || council.treasury > bill * MOST_RESERVE {
        council.tax_percent = council.tax_percent.saturating_sub(1);
    } else if council.treasury < bill * LEAST_RESERVE {
        council.tax_percent = (council.tax_percent + 1).min(world.content.life.max_tax_percent);
    }
}

/// Of each kind, as many stay open as its visits call for, and never fewer than half.
fn meet_demand(
    world: &mut World,
    id: EntityId,
    district: usize,
    council: &mut Council,
) -> Vec<String> {
    let (content, map) = (world.content.clone(), world.map.clone());
    let mut by_kind = VecMap::<u16, [Vec<u32>; 2]>::new();
    for &lot in &world.town.lots[district] {
        let both = by_kind.entry(map.town.lots[lot as usize].building).or_default();
        both[usize::from(world.town.is_closed[lot as usize])].push(lot);
    }
    let mut rng = world.rng(id, Purpose::Council, ());
    let (mut opened, mut closed) = (Vec::new(), Vec::new());
    for (kind, [open, shut]) in by_kind {
        let building = &content.buildings[usize::from(kind)];
        if building.business.is_some() || building.satisfactions.is_empty() {
            continue;
        }
        let visits = u64::from(council.visits.get(&kind).copied().unwrap_or(0));
        let capacity = u64::from(building.visits_per_day.max(1))
            * u64::from(content.life.council_hours.max(1));
        let all = open.len() + shut.len();
        let wanted = ((visits * 24).div_ceil(capacity) as usize).clamp(all.div_ceil(2), all);
        let (closes, count) =
            (wanted < open.len(), wanted.abs_diff(open.len()).min(all.div_ceil(CHANGE_PACE)));
        let (mut candidates, names) =
            if closes { (open, &mut closed) } else { (shut, &mut opened) };
        for _ in 0..count {
            let lot = candidates.swap_remove(rng.below(candidates.len() as u64) as usize);
            world.town.is_closed[lot as usize] = closes;
            if closes {
                council.closed.insert(lot)
            } else {
                council.closed.remove(&lot)
            };
            names.push(building.name.as_str());
        }
    }
    let say = |verb: &str, names: &[&str]| match names {
        [] => None,
        [only] => Some(format!("{verb} one {only}")),
        several => Some(format!("{verb} {} buildings", several.len())),
    };
    say("opened", &opened).into_iter().chain(say("closed", &closed)).collect()
}
