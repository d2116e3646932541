//! One of the townsfolk. Needs and health are kept as of a moment, and cost nothing until the next
//! thought.

use super::notes::Notes;
use crate::content::{Building, Business, Content, POINT, TownPlan};
use crate::geometry::Pos;
use crate::time::Tenths;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Person {
    pub guid: (u64, u64),
    pub name: SmolStr,
    /// In tenths of a second. It may lie before the world began.
    pub born: i64,
    pub old_age_at: Tenths,
    /// In the order of the content's needs, as of `since`.
    pub needs: Vec<u32>,
    /// As of `since`.
    pub health: u32,
    pub since: Tenths,
    /// The lot whose shop this person keeps.
    pub post: Option<u32>,
    pub activity: Activity,
    /// When the activity ends. A walk that has not arrived by then is given up.
    pub until: Tenths,
    /// Waypoints, the next one last.
    pub path: Vec<Pos>,
    #[serde(default)]
    pub notes: Notes,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Activity {
    Idle,
    Strolling,
    Going(Errand),
    /// `is_short` when the shop had nothing to give.
    Staying {
        errand: Errand,
        is_short: bool,
    },
    /// Until a newcomer takes the place.
    Dead,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Errand {
    /// A place in the town plan's lots.
    pub lot: u32,
    /// A place in the content's needs. Without one, the errand is work.
    pub need: Option<u8>,
}

impl Content {
    pub(crate) fn building_on(&self, plan: &TownPlan, lot: u32) -> Option<&Building> {
        self.buildings.get(usize::from(plan.lots.get(lot as usize)?.building))
    }

    pub(crate) fn year_tenths(&self) -> u64 {
        u64::from(self.clock.day_tenths) * u64::from(self.life.days_per_year)
    }
}

impl Person {
    pub fn is_dead(&self) -> bool {
        self.activity == Activity::Dead
    }

    /// In lower case, with hyphens.
    pub fn guid_text((high, low): (u64, u64)) -> String {
        // The stream writes thousands on each tick, and `format!` would be most of that work.
        let (number, mut text) = (u128::from(high) << 64 | u128::from(low), [b'-'; 36]);
        let places = [0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 32, 34];
        for (place, byte) in places.into_iter().zip(number.to_be_bytes()) {
            [text[place], text[place + 1]] =
                [byte / 16, byte % 16].map(|it| b"0123456789abcdef"[usize::from(it)]);
        }
        str::from_utf8(&text).expect("digits are text").into()
    }

    pub fn business<'a>(&self, content: &'a Content, plan: &TownPlan) -> Option<&'a Business> {
        content.building_on(plan, self.post?)?.business.as_ref()
    }

    /// With the title, for a keeper.
    pub fn full_name(&self, content: &Content, plan: &TownPlan) -> String {
        self.name_pieces(content, plan).concat()
    }

    pub fn name_pieces<'a>(&'a self, content: &'a Content, plan: &TownPlan) -> [&'a str; 3] {
        match self.business(content, plan) {
            Some(business) => [&self.name, " the ", &business.keeper_title],
            None => [&self.name, "", ""],
        }
    }

    pub fn age_years(&self, content: &Content, now: Tenths) -> u32 {
        (now.0.cast_signed().abs_diff(self.born) / content.year_tenths()) as u32
    }

    /// Whole points, rounded up, so that only the dead have none.
    pub fn health_points(&self) -> u32 {
        self.health.div_ceil(POINT)
    }

    /// In pieces, so that the stream can write thousands on each tick without allocating.
    pub fn status<'a>(&self, content: &'a Content, plan: &TownPlan) -> [&'a str; 4] {
        let place =
            |errand: Errand| content.building_on(plan, errand.lot).map_or("", |it| &it.name);
        match self.activity {
            Activity::Idle => ["Idle", "", "", ""],
            Activity::Strolling => ["Strolling", "", "", ""],
            Activity::Going(errand) => ["Moving to ", place(errand), "", ""],
            Activity::Staying { errand, .. } => {
                match errand.need.and_then(|need| content.needs.get(usize::from(need))) {
                    Some(need) => ["Satisfying ", &need.name, " at ", place(errand)],
                    None => ["Working at ", place(errand), "", ""],
                }
            }
            Activity::Dead => ["Dead", "", "", ""],
        }
    }
}
