//! One TOML value, read in the user's units and given back in the sim's.
//!
//! A method that gives `None` has reported why.

use crate::catalog::{Catalog, Kind, check_id};
use crate::folder::Source;
use crate::problems::{Place, Report, quoted, suggest};
use std::fmt::Display;
use std::ops::RangeInclusive;
use toml::Spanned;
use toml::de::DeValue;
use truetick_sim::content::{MAX_NUMBER, Span};
use truetick_sim::{Distance, Period, UNIT, sort_by_key};

pub(crate) const MAX_NAME_CHARS: usize = 64;
const MAX_TEXT_CHARS: usize = 1_000;
const MAX_LIST_LENGTH: usize = 1_000;
const MAX_SECONDS: f64 = 365.0 * 24.0 * 3_600.0;

#[derive(Clone)]
pub(crate) struct Value<'a> {
    pub(super) source: &'a Source,
    pub(crate) catalog: &'a Catalog,
    pub(crate) report: &'a Report,
    /// Such as `items.sword.value`.
    pub(super) path: String,
    pub(super) raw: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    pub(crate) fn place(&self) -> Place {
        self.source.place(self.raw.span().start)
    }

    /// `predicate` continues a sentence that starts with this value's path.
    pub(crate) fn refuse(&self, predicate: impl Display, help: impl Into<String>) {
        self.report.add(self.place().problem(format!("`{}` {predicate}", self.path), help));
    }

    pub(crate) fn warn(&self, predicate: impl Display, help: impl Into<String>) {
        self.report.warn(self.place().problem(format!("`{}` {predicate}", self.path), help));
    }

    pub(super) fn expect<T>(&self, found: Option<T>, wanted: impl Display) -> Option<T> {
        if found.is_none() {
            let shown = match self.raw.get_ref() {
                DeValue::Table(_) => "a table".into(),
                _ => quoted(self.source.text.get(self.raw.span()).unwrap_or_default()),
            };
            self.refuse(format_args!("cannot be {shown}"), format!("write {wanted}"));
        }
        found
    }

    pub(super) fn child(&self, key: &str, raw: &'a Spanned<DeValue<'a>>) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        Self { path: format!("{}{dot}{key}", self.path), raw, ..*self }
    }

    pub(crate) fn is_table(&self) -> bool {
        self.raw.get_ref().is_table()
    }

    /// Without a complaint, for a key that takes other values too.
    pub(crate) fn as_flag(&self) -> Option<bool> {
        self.raw.get_ref().as_bool()
    }

    pub(crate) fn is_false(&self) -> bool {
        self.as_flag() == Some(false)
    }

    /// Reads a table whose keys the user chooses, sorted by key.
    pub(crate) fn entries(&self) -> Vec<(&'a str, Self)> {
        let wanted = format_args!("a table with ids as keys, such as `[{}.ID]`", self.path);
        let table = self.expect(self.raw.get_ref().as_table(), wanted).into_iter().flatten();
        let mut entries: Vec<(&str, Self)> =
            table.map(|(key, raw)| (&**key.get_ref(), self.child(key.get_ref(), raw))).collect();
        sort_by_key(&mut entries, |(key, _)| *key);
        entries
    }

    pub(crate) fn list(&self) -> Vec<Self> {
        let list = self.expect(self.raw.get_ref().as_array(), "a list in square brackets");
        let length = list.map_or(0, |list| list.len());
        if length > MAX_LIST_LENGTH {
            self.refuse(format!("has {length} entries"), format!("list at most {MAX_LIST_LENGTH}"));
        }
        let entry = |(index, raw)| Self { path: format!("{}[{index}]", self.path), raw, ..*self };
        list.into_iter().flatten().take(MAX_LIST_LENGTH).enumerate().map(entry).collect()
    }

    pub(crate) fn flag(&self) -> Option<bool> {
        self.expect(self.raw.get_ref().as_bool(), "`true` or `false`, without quotes")
    }

    pub(crate) fn string(&self) -> Option<&'a str> {
        self.expect(self.raw.get_ref().as_str(), "text in quotes")
    }

    pub(crate) fn text(&self) -> Option<String> {
        let text = Some(self.string()?).filter(|text| text.chars().count() <= MAX_TEXT_CHARS);
        self.expect(text, format_args!("at most {MAX_TEXT_CHARS} characters")).map(String::from)
    }

    pub(crate) fn name(&self) -> Option<String> {
        let name = Some(self.string()?).filter(|name| {
            (1..=MAX_NAME_CHARS).contains(&name.chars().count()) && !name.contains(char::is_control)
        });
        let wanted = format_args!("1 to {MAX_NAME_CHARS} characters on one line");
        self.expect(name, wanted).map(String::from)
    }

    /// An id that needs no definition, such as an equipment slot.
    pub(crate) fn word(&self) -> Option<&'a str> {
        let word = self.string()?;
        self.report.keep(check_id(word, &self.place())).map(|()| word)
    }

    pub(crate) fn reference<Id: for<'b> From<&'b str>>(&self, kind: Kind) -> Option<Id> {
        let subject = format!("`{}`", self.path);
        self.report.keep(self.catalog.find(kind, self.string()?, &subject, &self.place()))
    }

    pub(crate) fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Option<T> {
        let word = self.string()?;
        let found = choices.iter().find(|(name, _)| *name == word);
        if found.is_none() {
            let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
            let help = suggest(word, &names).unwrap_or_default();
            self.refuse(format_args!("cannot be {}", quoted(word)), help);
        }
        found.map(|(_, choice)| *choice)
    }

    fn as_integer(&self) -> Option<i64> {
        let integer = self.raw.get_ref().as_integer()?;
        i64::from_str_radix(integer.as_str(), integer.radix()).ok()
    }

    pub(super) fn as_decimal(&self) -> Option<f64> {
        match self.raw.get_ref() {
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => self.as_integer().map(|integer| integer as f64),
        }
    }

    pub(crate) fn whole<T>(&self, range: RangeInclusive<T>) -> Option<T>
    where
        T: TryFrom<i64> + PartialOrd + Display,
    {
        let exact = |decimal: &f64| decimal.fract() == 0.0 && decimal.abs() < 1e15;
        let integer = self.as_integer().or(self.as_decimal().filter(exact).map(|d| d as i64));
        let number = integer.and_then(|n| T::try_from(n).ok()).filter(|n| range.contains(n));
        self.expect(
            number,
            format_args!("a whole number from {} to {}", range.start(), range.end()),
        )
    }

    pub(crate) fn decimal(&self, range: RangeInclusive<f64>, unit: &str) -> Option<f64> {
        let number = self.as_decimal().filter(|number| range.contains(number));
        let (least, most) = range.into_inner();
        self.expect(number, format_args!("a number from {least} to {most} ({unit})"))
    }

    /// One that may not be 0 is at least a tick of the fastest rate that the world could mean.
    pub(crate) fn period(&self, may_be_zero: bool) -> Option<Period> {
        if !self.catalog.has_fast_zone {
            return self.tenths((!may_be_zero).into()).map(Period::tenths);
        }
        let seconds =
            self.decimal(if may_be_zero { 0.0 } else { 0.01 }..=MAX_SECONDS, "seconds")?;
        Some(Period((seconds * f64::from(Period::SECOND.0)).round() as u32))
    }

    pub(crate) fn tenths(&self, least: u32) -> Option<u32> {
        let exact = self.decimal(f64::from(least) / 10.0..=MAX_SECONDS, "seconds")? * 10.0;
        let tenths = exact.round();
        if (exact - tenths).abs() > 1e-6 {
            self.warn(
                format!("is rounded to {} seconds", tenths / 10.0),
                "it counts in tenths of a second",
            );
        }
        Some(tenths as u32)
    }

    pub(crate) fn distance(&self, range: RangeInclusive<Distance>) -> Option<Distance> {
        let units = |distance: &Distance| f64::from(distance.0) / f64::from(UNIT);
        let distance = self.decimal(units(range.start())..=units(range.end()), "units")?;
        Some(Distance((distance * f64::from(UNIT)).round() as u32))
    }

    pub(crate) fn span(&self, least: u32) -> Option<Span> {
        if !self.raw.get_ref().is_array() {
            return self.whole(least..=MAX_NUMBER).map(|number| Span { min: number, max: number });
        }
        let ends: Option<Vec<u32>> =
            self.list().iter().map(|end| end.whole(least..=MAX_NUMBER)).collect();
        let span = match ends?[..] {
            [min, max] if min <= max => Some(Span { min, max }),
            _ => None,
        };
        self.expect(span, "one number, or two with the lower first, such as `[3, 8]`")
    }
}
