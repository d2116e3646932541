//! What scripts can store, send and be given.

use crate::ids::{EntityId, HeldStack, Holder};
use crate::sorted::VecMap;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Value {
    #[default]
    Nothing,
    Bool(bool),
    Int(i64),
    Text(String),
    Entity(EntityId),
    List(Vec<Value>),
    Map(VecMap<String, Value>),
    Fraction(Fraction),
    /// This and the next are passed to scripts and shown in panels, but never kept in a variable.
    Stack(HeldStack),
    Container(Box<Holder>),
}

/// An exact decimal number. Its order is that of its bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fraction([u8; 16]);

impl Fraction {
    pub(crate) fn new(number: Decimal) -> Self {
        Self(number.normalize().serialize())
    }

    pub fn decimal(self) -> Decimal {
        Decimal::deserialize(self.0)
    }
}

impl Value {
    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    pub fn hundredths(count: impl Into<i64>) -> Self {
        Self::Fraction(Fraction::new(Decimal::new(count.into(), 2)))
    }

    pub fn fraction(digits: &str) -> Option<Self> {
        digits.parse().ok().map(Fraction::new).map(Self::Fraction)
    }

    pub fn map<const N: usize>(members: [(&str, Self); N]) -> Self {
        Self::Map(members.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    /// Itself, and all that is in it.
    pub(crate) fn each_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        match self {
            Self::List(items) => items.iter_mut().for_each(|it| it.each_mut(visit)),
            Self::Map(members) => members.values_mut().for_each(|it| it.each_mut(visit)),
            _ => {}
        }
        visit(self);
    }

    /// For messages: `text`, `a number`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Nothing => "nothing",
            Self::Bool(_) => "true or false",
            Self::Int(_) | Self::Fraction(_) => "a number",
            Self::Text(_) => "text",
            Self::Entity(_) => "an entity",
            Self::List(_) => "a list",
            Self::Map(_) => "a map",
            Self::Stack(_) => "an item",
            Self::Container(_) => "a container",
        }
    }

    /// Rounded down, and cut to what fits.
    pub fn in_hundredths(&self) -> Result<i64, String> {
        let Self::Fraction(number) = self else { return Ok(self.whole()?.saturating_mul(100)) };
        let scaled = number.decimal().saturating_mul(Decimal::ONE_HUNDRED).floor();
        Ok(scaled.try_into().unwrap_or(if scaled.is_sign_negative() { i64::MIN } else { i64::MAX }))
    }

    /// A fraction is rounded down.
    pub fn whole(&self) -> Result<i64, String> {
        match self {
            Self::Int(number) => Some(*number),
            Self::Fraction(number) => number.decimal().floor().try_into().ok(),
            _ => None,
        }
        .ok_or_else(|| format!("a number is needed, and this is {}", self.kind()))
    }
}

/// As a script would write it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => f.write_str("()"),
            Self::Bool(flag) => flag.fmt(f),
            Self::Int(number) => number.fmt(f),
            Self::Fraction(number) => number.decimal().fmt(f),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Entity(id) => id.fmt(f),
            Self::Stack(stack) => stack.id.fmt(f),
            Self::Container(holder) => write!(f, "a container of {}", holder.entity),
            Self::List(items) => {
                write!(f, "[{}]", Vec::from_iter(items.iter().map(Self::to_string)).join(", "))
            }
            Self::Map(members) => {
                let members = members.iter().map(|(key, value)| format!("{key}: {value}"));
                write!(f, "#{{{}}}", Vec::from_iter(members).join(", "))
            }
        }
    }
}
