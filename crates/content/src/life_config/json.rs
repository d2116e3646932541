//! JSON as .NET programs read their settings: with comments, trailing commas and keys in any case.
//!
//! A method that gives `None` has reported why.

use crate::fields::MAX_NAME_CHARS;
use crate::folder::Source;
use crate::problems::{Place, Report, nearest, quoted, suggest};
use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions};
use std::fmt::Display;
use std::ops::RangeInclusive;

pub(super) fn parse<'a>(source: &'a Source, report: &Report) -> Option<Value<'a>> {
    // Bare keys, or a missing comma, would let `0,5` and `1 000` pass as other numbers.
    let options = ParseOptions {
        allow_missing_commas: false,
        allow_loose_object_property_names: false,
        ..ParseOptions::default()
    };
    let parsed = jsonc_parser::parse_to_ast(&source.text, &CollectOptions::default(), &options);
    let value = parsed.map_err(|error| {
        let cause = format!("this is not valid JSON: {}", error.kind());
        let help = "check the straight quotes, commas and brackets here; a number is like `1000.5`";
        source.place(error.range().start).problem(cause, help)
    });
    let empty = || source.place(0).problem("this file is empty", "give a Life-Itself config.json");
    report.keep(value.and_then(|parsed| parsed.value.ok_or_else(empty)))
}

#[derive(Clone)]
pub(super) struct Json<'a> {
    source: &'a Source,
    report: &'a Report,
    /// Such as `Needs[0].Name`.
    path: String,
    value: &'a Value<'a>,
}

impl<'a> Json<'a> {
    pub(super) fn root(source: &'a Source, value: &'a Value<'a>, report: &'a Report) -> Self {
        Self { source, report, path: String::new(), value }
    }

    pub(super) fn place(&self) -> Place {
        self.source.place(self.value.start())
    }

    fn subject(&self) -> String {
        if self.path.is_empty() { "the file".into() } else { format!("`{}`", self.path) }
    }

    /// `predicate` continues a sentence that starts with this value's path.
    pub(super) fn refuse(&self, predicate: impl Display, help: impl Into<String>) {
        self.report.add(self.place().problem(format!("{} {predicate}", self.subject()), help));
    }

    pub(super) fn warn(&self, predicate: impl Display, help: impl Into<String>) {
        self.report.warn(self.place().problem(format!("{} {predicate}", self.subject()), help));
    }

    fn expect<T>(&self, found: Option<T>, wanted: impl Display) -> Option<T> {
        if found.is_none() {
            let shown = match self.value {
                Value::Object(_) => "an object".into(),
                Value::Array(_) => "a list".into(),
                other => quoted(other.text(&self.source.text)),
            };
            self.refuse(format_args!("cannot be {shown}"), format!("write {wanted}"));
        }
        found
    }

    /// The values of an object's keys, of which the first `required` must be there. `null` counts
    /// as absent, and any other key gets a warning.
    pub(super) fn fields<const N: usize>(
        &self,
        keys: [&str; N],
        required: usize,
    ) -> Option<[Option<Self>; N]> {
        let object = self.expect(self.value.as_object(), "an object in curly brackets")?;
        let mut found: [Option<Self>; N] = std::array::from_fn(|_| None);
        let mut slips = Vec::new();
        for property in &object.properties {
            let (name, place) = (property.name.as_str(), self.source.place(property.start()));
            let Some(index) = keys.iter().position(|key| key.eq_ignore_ascii_case(name.trim()))
            else {
                let help = suggest(name, &keys).unwrap_or_default();
                self.report
                    .warn(place.problem(format!("the key {} is ignored", quoted(name)), help));
                slips.extend(nearest(name, &keys).map(|meant| (meant, name)));
                continue;
            };
            let dot = if self.path.is_empty() { "" } else { "." };
            let path = format!("{}{dot}{}", self.path, keys[index]);
            let field = Self { path, value: &property.value, ..*self };
            if let Some(first) = &found[index] {
                field.refuse(format!("is already given at {}", first.place()), "keep only one");
            }
            found[index] = Some(field);
        }
        let found = found.map(|field| field.filter(|it| it.value.as_null_keyword().is_none()));
        for (key, _) in keys.iter().zip(&found).take(required).filter(|(_, it)| it.is_none()) {
            let help = match slips.iter().find(|(meant, _)| meant == key) {
                Some((_, slip)) => format!("is {} meant to be it?", quoted(slip)),
                None => "add it".into(),
            };
            self.refuse(format!("has no `{key}`"), help);
        }
        Some(found)
    }

    pub(super) fn list(&self, most: usize) -> Vec<Self> {
        let list = self.expect(self.value.as_array(), "a list in square brackets");
        let elements = list.map_or(&[][..], |list| &list.elements);
        if elements.len() > most {
            self.refuse(format!("has {} entries", elements.len()), format!("list at most {most}"));
        }
        let entry =
            |(index, value)| Self { path: format!("{}[{index}]", self.path), value, ..*self };
        elements.iter().take(most).enumerate().map(entry).collect()
    }

    pub(super) fn name(&self) -> Option<String> {
        let name = self.value.as_string_lit().map(|text| &*text.value).filter(|name| {
            let is_short = name.chars().count() <= MAX_NAME_CHARS;
            is_short && !name.trim().is_empty() && !name.contains(char::is_control)
        });
        let wanted = format_args!("1 to {MAX_NAME_CHARS} characters in quotes, on one line");
        self.expect(name, wanted).map(String::from)
    }

    /// .NET also reads a number in quotes.
    fn as_number(&self) -> Option<f64> {
        match self.value {
            Value::NumberLit(number) => number.value.parse().ok(),
            Value::StringLit(text) => text.value.trim().parse().ok(),
            _ => None,
        }
    }

    pub(super) fn number(&self, range: RangeInclusive<f64>) -> Option<f64> {
        let number = self.as_number().filter(|number| range.contains(number));
        self.expect(number, format_args!("a number from {} to {}", range.start(), range.end()))
    }

    pub(super) fn whole(&self, range: RangeInclusive<u32>) -> Option<u32> {
        let (least, most) = range.into_inner();
        let fits = |it: &f64| it.fract() == 0.0 && (least.into()..=most.into()).contains(it);
        let number = self.as_number().filter(fits).map(|number| number as u32);
        self.expect(number, format_args!("a whole number from {least} to {most}"))
    }
}
