//! Between a [`Value`] and Rhai's own values.

use super::session;
use crate::ids::{EntityId, HeldStack, Holder};
use crate::value::{Fraction, Value};
use rhai::{Array, Dynamic, Map};

const SIZE_PER_OPERATION: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Destination {
    /// A variable, a timer or an event.
    Kept,
    /// What a formula or a panel gives.
    Server,
}

impl Destination {
    /// A value's size is one for each thing in it, and one for each byte of its texts and keys.
    fn most_size_and_depth(self) -> (usize, usize) {
        if self == Self::Kept { (2_048, 6) } else { (16_384, 8) }
    }
}

impl Value {
    /// Whether a script could keep it, or else why not.
    pub fn ensure_keepable(&self) -> Result<(), String> {
        session::count_apart(u32::MAX, || Self::kept(&self.to_script())).0.map(drop)
    }

    pub(super) fn to_script(&self) -> Dynamic {
        match self {
            Self::Nothing => Dynamic::UNIT,
            Self::Bool(flag) => (*flag).into(),
            Self::Int(number) => (*number).into(),
            Self::Fraction(number) => number.decimal().into(),
            Self::Text(text) => text.into(),
            Self::Entity(id) => Dynamic::from(*id),
            Self::Stack(stack) => Dynamic::from(*stack),
            Self::Container(holder) => Dynamic::from(Holder::clone(holder)),
            Self::List(items) => items.iter().map(Self::to_script).collect::<Array>().into(),
            Self::Map(members) => {
                // `collect` would first copy them to a list, and sort that.
                let mut map = Map::new();
                map.extend(members.iter().map(|(key, it)| (key.into(), it.to_script())));
                map.into()
            }
        }
    }

    pub(super) fn kept(value: &Dynamic) -> Result<Self, String> {
        Self::from_script(value, Destination::Kept)
    }

    pub(super) fn from_script(value: &Dynamic, to: Destination) -> Result<Self, String> {
        let mut size = 0;
        let value = Self::read(value, to, 0, &mut size)?;
        session::spend((size / SIZE_PER_OPERATION) as u32);
        Ok(value)
    }

    fn read(
        value: &Dynamic,
        to: Destination,
        depth: usize,
        size: &mut usize,
    ) -> Result<Self, String> {
        // A closure may have captured it, and could even have put it inside itself.
        let captured = value.is_shared().then(|| value.flatten_clone());
        let value = captured.as_ref().unwrap_or(value);
        let (max_size, max_depth) = to.most_size_and_depth();
        *size += 1 + value.as_immutable_string_ref().map_or(0, |text| text.len());
        if *size > max_size || depth > max_depth {
            return Err(format!(
                "a value has at most {max_size} items and bytes of text, {max_depth} levels deep"
            ));
        }
        let handle = || {
            let stack = value.read_lock::<HeldStack>().map(|it| Self::Stack(*it));
            stack.or_else(|| {
                value.read_lock::<Holder>().map(|it| Self::Container(it.clone().into()))
            })
        };
        Ok(if value.is_unit() {
            Self::Nothing
        } else if let Ok(flag) = value.as_bool() {
            Self::Bool(flag)
        } else if let Ok(number) = value.as_int() {
            Self::Int(number)
        } else if let Ok(number) = value.as_decimal() {
            Self::Fraction(Fraction::new(number))
        } else if value.is_string() || value.is_char() {
            Self::text(value)
        } else if let Some(id) = value.read_lock::<EntityId>() {
            Self::Entity(*id)
        } else if let Ok(items) = value.as_array_ref() {
            let items = items.iter().map(|item| Self::read(item, to, depth + 1, size));
            Self::List(items.collect::<Result<_, _>>()?)
        } else if let Ok(members) = value.as_map_ref() {
            let member = |(key, item): (&rhai::Identifier, &Dynamic)| {
                *size += key.len();
                Ok((key.to_string(), Self::read(item, to, depth + 1, size)?))
            };
            Self::Map(members.iter().map(member).collect::<Result<_, String>>()?)
        } else if let Some(handle) = handle().filter(|_| to == Destination::Server) {
            handle
        } else {
            return Err(
                "only numbers, booleans, text, entities, lists and maps can be kept or sent".into(),
            );
        })
    }
}
