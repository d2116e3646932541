//! How needs and health drift between two thoughts.

use super::person::Person;
use crate::content::{Building, Content, FULL, Need};
use crate::time::Tenths;

impl Content {
    /// At least 1.
    pub(crate) fn tenths_in(&self, millihours: u64) -> u32 {
        u32::try_from(millihours * u64::from(self.clock.day_tenths) / 24_000)
            .unwrap_or(u32::MAX)
            .max(1)
    }

    fn drift(&self, per_hour: u32, tenths: u64) -> u32 {
        let day = u64::from(per_hour) * 24;
        (day.saturating_mul(tenths) / u64::from(self.clock.day_tenths)).min(FULL.into()) as u32
    }

    /// How long a need takes to fall so far. `None` if it never falls.
    fn tenths_to_fall(&self, need: &Need, by: u32) -> Option<u64> {
        (u64::from(by) * u64::from(self.clock.day_tenths))
            .checked_div(u64::from(need.decay_per_hour) * 24)
    }
}

impl Person {
    /// Each of the content's needs, with its amount at `now`.
    pub fn needs_at<'a>(
        &'a self,
        content: &'a Content,
        now: Tenths,
    ) -> impl ExactSizeIterator<Item = (&'a Need, u32)> {
        let fallen = move |(need, amount): (&'a Need, &u32)| {
            (need, amount.saturating_sub(content.drift(need.decay_per_hour, now.since(self.since))))
        };
        content.needs.iter().zip(&self.needs).map(fallen)
    }

    /// Brings needs and health up to `now`. Each need harms for as long as it has been at 0.
    pub(crate) fn live_until(&mut self, content: &Content, now: Tenths) {
        let elapsed = now.since(std::mem::replace(&mut self.since, now));
        let (mut harm, mut satisfied_tenths) = (0, elapsed);
        for (need, amount) in content.needs.iter().zip(&mut self.needs) {
            let lasted =
                content.tenths_to_fall(need, *amount).map_or(elapsed, |tenths| tenths.min(elapsed));
            harm += content.drift(content.life.harm_per_hour, elapsed - lasted);
            satisfied_tenths = satisfied_tenths.min(lasted);
            *amount = amount.saturating_sub(content.drift(need.decay_per_hour, elapsed));
        }
        let healed = self.health + content.drift(content.life.healing_per_hour, satisfied_tenths);
        self.health = healed.min(FULL).saturating_sub(harm);
    }

    pub(crate) fn satisfy_needs(&mut self, building: &Building, is_short: bool) {
        for satisfaction in &building.satisfactions {
            let gain = if is_short {
                satisfaction.amount.min(satisfaction.amount / 2)
            } else {
                satisfaction.amount
            };
            if let Some(amount) = self.needs.get_mut(usize::from(satisfaction.need)) {
                *amount = amount.saturating_add_signed(gain).min(FULL);
            }
        }
    }

    /// From `since` until the next need falls below its threshold.
    pub(crate) fn tenths_until_needy(&self, content: &Content) -> Option<u64> {
        let spare = |(need, amount): (&Need, &u32)| {
            content.tenths_to_fall(need, amount.checked_sub(need.threshold)?)
        };
        content.needs.iter().zip(&self.needs).filter_map(spare).min().map(|tenths| tenths + 2)
    }

    pub(crate) fn is_in_want(&self) -> bool {
        self.needs.contains(&0)
    }
}
