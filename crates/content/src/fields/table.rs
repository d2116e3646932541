//! A TOML table with fixed keys. The keys that its reader asks for are the ones that exist, so
//! a reader asks for all of them before it gives up.

use super::Value;
use crate::catalog::{ITEMS, Kind, STATS, name_from_id};
use crate::problems::{nearest, quoted, suggest};
use std::fmt::Display;
use std::ops::RangeInclusive;
use truetick_sim::content::{Amount, Bonus, MAX_NUMBER, MAX_REACH, MAX_SPEED, Stats};
use truetick_sim::{Distance, Period, StatId, TENTHS_IN_SECOND, TickRate, UNIT, VecMap};

const SIGNED: RangeInclusive<i32> = -(MAX_NUMBER as i32)..=MAX_NUMBER as i32;
const DEFAULT_HITBOX: Distance = Distance(40);
const MAX_HITBOX: Distance = Distance::units(8);
/// A shorter one rounds to nothing on both axes.
const LEAST_DIAGONAL_STEP: Distance = Distance(2);

pub(crate) struct Table<'a> {
    pub(crate) value: Value<'a>,
    asked: Vec<&'static str>,
    missing: Vec<&'static str>,
}

impl<'a> Value<'a> {
    /// Reads a table with fixed keys, and reports those that `read` did not ask for.
    pub(crate) fn table<T>(&self, read: impl FnOnce(&mut Table<'a>) -> Option<T>) -> Option<T> {
        self.expect(self.raw.get_ref().as_table(), "a table, such as `{ key = value }`")?;
        let mut table = Table::new(self.clone());
        let result = read(&mut table);
        table.finish();
        result
    }

    /// Written in units a second, and kept as the way of a tenth of a second.
    pub(crate) fn speed(&self, least: Distance) -> Option<Distance> {
        self.speed_within(least..=MAX_SPEED)
    }

    pub(crate) fn speed_within(&self, range: RangeInclusive<Distance>) -> Option<Distance> {
        let per_tenth = f64::from(UNIT) / f64::from(TENTHS_IN_SECOND);
        let written_as = |step: Distance| f64::from(step.0) / per_tenth;
        let speed =
            self.decimal(written_as(*range.start())..=written_as(*range.end()), "units a second")?;
        let step = Distance((speed * per_tenth).round() as u32);
        if speed > 0.0 && step < LEAST_DIAGONAL_STEP {
            let help = format!("write {} or more", written_as(LEAST_DIAGONAL_STEP));
            self.warn("is too low to walk in every direction", help);
        }
        Some(step)
    }

    pub(crate) fn amount(&self) -> Option<Amount> {
        self.table(|table| {
            let quantity = table.number("quantity", 1, 1);
            Some(Amount { item: table.need("item")?.reference(ITEMS)?, quantity })
        })
    }
}

impl<'a> Table<'a> {
    pub(super) fn new(value: Value<'a>) -> Self {
        Self { value, asked: Vec::new(), missing: Vec::new() }
    }

    pub(crate) fn get(&mut self, key: &'static str) -> Option<Value<'a>> {
        if !self.asked.contains(&key) {
            self.asked.push(key);
        }
        self.value.raw.get_ref().get(key).map(|raw| self.value.child(key, raw))
    }

    pub(crate) fn need(&mut self, key: &'static str) -> Option<Value<'a>> {
        let value = self.get(key);
        if value.is_none() {
            self.missing.push(key);
        }
        value
    }

    /// The value of exactly one of several keys, with that key.
    pub(crate) fn one_of(&mut self, keys: &[&'static str]) -> Option<(&'static str, Value<'a>)> {
        let mut found: Vec<_> = keys.iter().filter_map(|&k| Some((k, self.get(k)?))).collect();
        if found.len() == 1 {
            return found.pop();
        }
        let predicate = format!("needs exactly one of `{}`", keys.join("`, `"));
        self.value.refuse(predicate, if found.is_empty() { "add one" } else { "keep only one" });
        None
    }

    /// Reports a problem at a key, or at the table if the key was left to its default.
    pub(crate) fn refuse(&mut self, key: &'static str, predicate: impl Display, help: &str) {
        self.get(key).as_ref().unwrap_or(&self.value).refuse(predicate, help);
    }

    /// Reports unknown and missing keys. A misspelt key is one problem, not one of each.
    pub(crate) fn finish(mut self) {
        let Value { source, report, path, raw, .. } = &self.value;
        for (key, _) in raw.get_ref().as_table().into_iter().flatten() {
            let name: &str = key.get_ref();
            if !self.asked.contains(&name) {
                self.missing.retain(|&missing| Some(missing) != nearest(name, &self.asked));
                let within = if path.is_empty() { String::new() } else { format!(" in `{path}`") };
                let cause = format!("unknown key {}{within}", quoted(name));
                let help = suggest(name, &self.asked).unwrap_or("remove it".into());
                report.add(source.place(key.span().start).problem(cause, help));
            }
        }
        for key in &self.missing {
            self.value.refuse(format!("has no `{key}`"), format!("add `{key} = ...`"));
        }
    }

    /// Reads a table inside this one, if it is there.
    pub(crate) fn section<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        self.get(key)?.table(read)
    }

    /// The entries of a list that could be read. A missing list is empty.
    pub(crate) fn list<T>(
        &mut self,
        key: &'static str,
        read: impl FnMut(&Value<'a>) -> Option<T>,
    ) -> Vec<T> {
        self.get(key).map(|list| list.list()).unwrap_or_default().iter().filter_map(read).collect()
    }

    /// A list of some of these.
    pub(crate) fn words(
        &mut self,
        key: &'static str,
        known: &[&'static str],
    ) -> Option<Vec<&'static str>> {
        let choices: Vec<_> = known.iter().map(|word| (*word, *word)).collect();
        self.get(key).map(|list| list.list().iter().filter_map(|it| it.choice(&choices)).collect())
    }

    pub(crate) fn name(&mut self, id: &str) -> String {
        self.get("name").and_then(|name| name.name()).unwrap_or_else(|| name_from_id(id))
    }

    pub(crate) fn text(&mut self, key: &'static str) -> String {
        self.get(key).and_then(|text| text.text()).unwrap_or_default()
    }

    pub(crate) fn flag(&mut self, key: &'static str, default: bool) -> bool {
        self.get(key).and_then(|flag| flag.flag()).unwrap_or(default)
    }

    pub(crate) fn reference<Id>(&mut self, key: &'static str, kind: Kind) -> Option<Id>
    where
        Id: for<'b> From<&'b str>,
    {
        self.get(key)?.reference(kind)
    }

    pub(crate) fn whole<T>(&mut self, key: &'static str, range: RangeInclusive<T>, default: T) -> T
    where
        T: TryFrom<i64> + PartialOrd + Display,
    {
        self.get(key).and_then(|number| number.whole(range)).unwrap_or(default)
    }

    pub(crate) fn number(&mut self, key: &'static str, least: u32, default: u32) -> u32 {
        self.whole(key, least..=MAX_NUMBER, default)
    }

    pub(crate) fn signed(&mut self, key: &'static str) -> i32 {
        self.whole(key, SIGNED, 0)
    }

    /// In seconds, and never 0.
    pub(crate) fn period(&mut self, key: &'static str, default: Period) -> Period {
        self.get(key).and_then(|seconds| seconds.period(false)).unwrap_or(default)
    }

    pub(crate) fn period_or_zero(&mut self, key: &'static str, default: Period) -> Period {
        self.get(key).and_then(|seconds| seconds.period(true)).unwrap_or(default)
    }

    /// The file says seconds; `least` and `default` are tenths, like the result.
    pub(crate) fn tenths(&mut self, key: &'static str, least: u32, default: u32) -> u32 {
        self.get(key).and_then(|seconds| seconds.tenths(least)).unwrap_or(default)
    }

    pub(crate) fn tick_rate(&mut self) -> TickRate {
        let Some(value) = self.get("tick_rate") else { return TickRate::default() };
        let is_stated = |it: &TickRate| value.as_decimal() == Some(it.per_second().into());
        value
            .expect(TickRate::ALL.into_iter().find(is_stated), "10, 20, 30 or 60")
            .unwrap_or_default()
    }

    pub(crate) fn reach(&mut self, key: &'static str, default: Distance) -> Distance {
        self.get(key).and_then(|units| units.distance(Distance(0)..=MAX_REACH)).unwrap_or(default)
    }

    pub(crate) fn hitbox(&mut self) -> Distance {
        let radius = self.get("radius").and_then(|units| units.distance(Distance(1)..=MAX_HITBOX));
        radius.unwrap_or(DEFAULT_HITBOX)
    }

    pub(crate) fn stats(&mut self, default: Stats) -> Stats {
        let speed = self.get("speed").and_then(|speed| speed.speed(Distance(0)));
        Stats {
            max_health: self.number("max_health", 1, default.max_health),
            max_mana: self.number("max_mana", 0, default.max_mana),
            power: self.number("power", 0, default.power),
            armour: self.number("armour", 0, default.armour),
            crit_percent: self.whole("crit_percent", 0..=100, default.crit_percent),
            speed: speed.unwrap_or(default.speed),
            own: self.own_stats(),
        }
    }

    pub(crate) fn bonus(&mut self) -> Bonus {
        Bonus {
            max_health: self.signed("max_health"),
            max_mana: self.signed("max_mana"),
            power: self.signed("power"),
            armour: self.signed("armour"),
            crit_percent: self.whole("crit_percent", -100..=100, 0),
            speed_percent: self.whole("speed_percent", -100..=1_000, 0),
            own: self.own_stats(),
        }
    }

    fn own_stats(&mut self) -> VecMap<StatId, i32> {
        let Some(stats) = self.get("stats") else { return VecMap::new() };
        let subject = format!("`{}`", stats.path);
        let stat = |(id, value): (&str, Value)| {
            let id = value.report.keep(value.catalog.find(STATS, id, &subject, &value.place()));
            id.zip(value.whole(SIGNED))
        };
        stats.entries().into_iter().filter_map(stat).collect()
    }
}
