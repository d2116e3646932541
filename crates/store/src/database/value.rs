//! What goes into a statement's parameters, and comes out of its rows.

use crate::error::{Error, Result};
use truetick_sim::{EntityId, Tick, ZoneId};

/// A null has a type too, which PostgreSQL needs to know.
#[derive(Clone, Copy)]
pub(crate) enum Value<'a> {
    Integer(Option<i64>),
    Text(Option<&'a str>),
    Blob(Option<&'a [u8]>),
}

/// The values of `$1`, `$2` and so on.
macro_rules! params {
    ($($value:expr),* $(,)?) => { vec![$($crate::database::value::Param::into_value($value)),*] };
}
pub(crate) use params;

pub(crate) trait Param<'a> {
    const NULL: Value<'a>;
    fn into_value(self) -> Value<'a>;
}

impl<'a, T: Param<'a>> Param<'a> for Option<T> {
    const NULL: Value<'a> = T::NULL;
    fn into_value(self) -> Value<'a> {
        self.map_or(T::NULL, T::into_value)
    }
}

impl<'a, T: Param<'a> + Copy> Param<'a> for &T {
    const NULL: Value<'a> = T::NULL;
    fn into_value(self) -> Value<'a> {
        (*self).into_value()
    }
}

macro_rules! borrowed {
    ($($variant:ident: $type:ty,)*) => {$(
        impl<'a> Param<'a> for &'a $type {
            const NULL: Value<'a> = Value::$variant(None);
            fn into_value(self) -> Value<'a> {
                Value::$variant(Some(self))
            }
        }
    )*};
}

borrowed! { Text: str, Text: String, Blob: [u8], Blob: Vec<u8>, Blob: [u8; 32], }

/// One row of a result, from either backend.
pub(super) trait Columns {
    fn integer(&self, column: usize) -> Result<Option<i64>>;
    fn text(&self, column: usize) -> Result<Option<&str>>;
    fn blob(&self, column: usize) -> Result<Option<&[u8]>>;
}

pub(crate) struct Row<'a>(pub(super) &'a dyn Columns);

impl Row<'_> {
    /// Columns count from 0. One that may be null is read as an `Option`.
    pub(crate) fn get<T: Column>(&self, column: usize) -> Result<T> {
        T::read(self, column)?.ok_or_else(|| Error::Damaged(format!("column {column} is null")))
    }
}

/// The first two columns.
pub(super) fn pair<A: Column, B: Column>(row: &Row<'_>) -> Result<(A, B)> {
    Ok((row.get(0)?, row.get(1)?))
}

pub(crate) trait Column: Sized {
    /// `None` for a null.
    fn read(row: &Row<'_>, column: usize) -> Result<Option<Self>>;
}

impl<T: Column> Column for Option<T> {
    fn read(row: &Row<'_>, column: usize) -> Result<Option<Self>> {
        T::read(row, column).map(Some)
    }
}

impl Column for String {
    fn read(row: &Row<'_>, column: usize) -> Result<Option<Self>> {
        Ok(row.0.text(column)?.map(String::from))
    }
}

impl Column for ZoneId {
    fn read(row: &Row<'_>, column: usize) -> Result<Option<Self>> {
        Ok(row.0.text(column)?.map(Self::from))
    }
}

impl Column for Vec<u8> {
    fn read(row: &Row<'_>, column: usize) -> Result<Option<Self>> {
        Ok(row.0.blob(column)?.map(Vec::from))
    }
}

impl Column for [u8; 32] {
    fn read(row: &Row<'_>, column: usize) -> Result<Option<Self>> {
        row.0.blob(column)?.map(|it| it.try_into().map_err(|_| out_of_range(column))).transpose()
    }
}

fn out_of_range(column: usize) -> Error {
    Error::Damaged(format!("column {column} is out of range"))
}

macro_rules! integers {
    ($($type:ty: $write:expr, $read:expr;)*) => {$(
        impl<'a> Param<'a> for $type {
            const NULL: Value<'a> = Value::Integer(None);
            fn into_value(self) -> Value<'a> {
                let write: fn(Self) -> i64 = $write;
                Value::Integer(Some(write(self)))
            }
        }

        impl Column for $type {
            fn read(row: &Row<'_>, column: usize) -> Result<Option<Self>> {
                let read: fn(i64) -> Option<Self> = $read;
                let stored = row.0.integer(column)?;
                stored.map(|it| read(it).ok_or_else(|| out_of_range(column))).transpose()
            }
        }
    )*};
}

integers! {
    i64: |it| it, Some;
    // Stored integers are signed. A hash keeps all its bits, and so may sort as a negative number.
    u64: u64::cast_signed, |it| Some(it.cast_unsigned());
    u32: i64::from, |it| it.try_into().ok();
    u16: i64::from, |it| it.try_into().ok();
    usize: |it| it.try_into().unwrap_or(i64::MAX), |it| it.try_into().ok();
    bool: i64::from, |it| Some(it != 0);
    Tick: |it| it.0.try_into().unwrap_or(i64::MAX), |it| it.try_into().ok().map(Tick);
    // Only characters have rows.
    EntityId: |it| it.number().cast_signed(), |it| it.try_into().ok().map(EntityId::player);
}

/// The pattern for `LIKE … ESCAPE '!'` of whatever contains this text.
pub(super) fn containing(text: &str) -> String {
    format!("%{}%", text.replace('!', "!!").replace('%', "!%").replace('_', "!_"))
}
