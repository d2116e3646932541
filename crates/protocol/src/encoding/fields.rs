//! Numbered fields. Each says its own form, so a reader can skip one that it does not know.

use super::primitives::{DecodeError, Put, Reader};
use crate::combat::Casting;
use crate::numbers::field_form::{BLOCK, DELETED, NUMBER, TEXT};
use crate::values::{Hundredths, ItemAmount, Order, Position, StackWithData};
use std::collections::BTreeMap;

pub(crate) enum Field<'a> {
    Deleted,
    Number(u64),
    Text(String),
    Block(Reader<'a>),
}

impl<'a> Reader<'a> {
    pub(crate) fn field(&mut self) -> Result<(u64, Field<'a>), DecodeError> {
        let tag: u64 = self.varint()?;
        let field = match tag & 3 {
            DELETED => Field::Deleted,
            NUMBER => Field::Number(self.varint()?),
            TEXT => Field::Text(self.text()?),
            _ => Field::Block(self.block()?),
        };
        Ok((tag >> 2, field))
    }
}

pub(crate) trait FieldValue: Sized {
    const FORM: u64;
    const IS_JSON: bool = false;

    fn write(&self, out: &mut Vec<u8>);

    fn from_field(field: Field<'_>) -> Option<Self>;

    fn read(field: Field<'_>) -> Result<Option<Self>, DecodeError> {
        match field {
            Field::Deleted => Ok(None),
            field => Self::from_field(field).map(Some).ok_or("a field has the wrong form".into()),
        }
    }
}

/// `None` deletes the field.
pub(crate) fn write_field<T: FieldValue>(out: &mut Vec<u8>, number: u64, value: Option<&T>) {
    out.varint(number << 2 | value.map_or(DELETED, |_| T::FORM));
    if let Some(value) = value {
        value.write(out);
    }
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl FieldValue for $type {
            const FORM: u64 = NUMBER;

            fn write(&self, out: &mut Vec<u8>) {
                out.varint((*self).into());
            }

            fn from_field(field: Field<'_>) -> Option<Self> {
                if let Field::Number(value) = field { value.try_into().ok() } else { None }
            }
        }
    )*};
}

numbers!(u16, u32);

/// Lists and maps change seldom, so they travel as JSON text.
macro_rules! json_texts {
    ($($type:ty),*) => {$(
        impl FieldValue for $type {
            const FORM: u64 = TEXT;
            const IS_JSON: bool = true;

            fn write(&self, out: &mut Vec<u8>) {
                out.text(&serde_json::to_string(self).expect("fields have only string keys"));
            }

            fn from_field(field: Field<'_>) -> Option<Self> {
                serde_json::from_str(&String::from_field(field)?).ok()
            }
        }
    )*};
}

json_texts!(BTreeMap<String, serde_json::Value>, BTreeMap<String, String>, BTreeMap<String, Vec<u32>>, Vec<String>, Vec<u32>, Vec<ItemAmount>, Vec<StackWithData>, Casting);

impl FieldValue for String {
    const FORM: u64 = TEXT;

    fn write(&self, out: &mut Vec<u8>) {
        out.text(self);
    }

    fn from_field(field: Field<'_>) -> Option<Self> {
        if let Field::Text(text) = field { Some(text) } else { None }
    }
}

impl FieldValue for Position {
    const FORM: u64 = BLOCK;

    fn write(&self, out: &mut Vec<u8>) {
        out.block(|out| out.position(*self));
    }

    fn from_field(field: Field<'_>) -> Option<Self> {
        if let Field::Block(mut block) = field { block.position().ok() } else { None }
    }
}

impl FieldValue for [u16; 2] {
    const FORM: u64 = BLOCK;

    fn write(&self, out: &mut Vec<u8>) {
        out.block(|out| self.iter().for_each(|it| out.varint((*it).into())));
    }

    fn from_field(field: Field<'_>) -> Option<Self> {
        let Field::Block(mut block) = field else { return None };
        Some([block.varint().ok()?, block.varint().ok()?])
    }
}

impl FieldValue for Order {
    const FORM: u64 = BLOCK;

    fn write(&self, out: &mut Vec<u8>) {
        out.block(|out| {
            out.position(self.target);
            out.signed(self.speed.0);
        });
    }

    fn from_field(field: Field<'_>) -> Option<Self> {
        let Field::Block(mut block) = field else { return None };
        Some(Self { target: block.position().ok()?, speed: Hundredths(block.signed().ok()?) })
    }
}
