//! Hashes an entity's state, field by field. Every changed entity is hashed on every tick, so each
//! number is mixed in as it is met, without first becoming bytes. It is the same on every machine.

use serde::Serialize;
use serde::ser::{self, Serializer};
use std::fmt;

pub(crate) fn hash_state(seed: u64, value: &impl Serialize) -> u64 {
    let mut mixer = Mixer(seed);
    value.serialize(&mut mixer).expect("plain data can be hashed");
    // So that the last number, too, bears on every bit.
    [0, 0].into_iter().for_each(|it| mixer.mix(it));
    mixer.0
}

struct Mixer(u64);

type Done = Result<(), fmt::Error>;

impl Mixer {
    /// Each step can be undone, so two states that differ in one number never hash the same.
    #[inline]
    fn mix(&mut self, number: u64) {
        let product = (self.0 ^ number).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.0 = product ^ product >> 32;
    }

    #[inline]
    fn after(&mut self, number: u64) -> Result<&mut Self, fmt::Error> {
        self.mix(number);
        Ok(self)
    }
}

macro_rules! numbers {
    ($($method:ident: $type:ty,)*) => {$(
        #[inline]
        fn $method(self, number: $type) -> Done {
            self.mix(number as u64);
            Ok(())
        }
    )*};
}

impl Serializer for &mut Mixer {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    numbers! {
        serialize_bool: bool, serialize_char: char,
        serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64,
        serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64,
    }

    fn serialize_u128(self, number: u128) -> Done {
        self.after((number >> 64) as u64)?.serialize_u64(number as u64)
    }

    fn serialize_i128(self, number: i128) -> Done {
        self.serialize_u128(number.cast_unsigned())
    }

    #[expect(clippy::disallowed_types, reason = "it refuses them")]
    fn serialize_f32(self, _: f32) -> Done {
        Err(fmt::Error)
    }

    #[expect(clippy::disallowed_types, reason = "it refuses them")]
    fn serialize_f64(self, _: f64) -> Done {
        Err(fmt::Error)
    }

    #[inline]
    fn serialize_str(self, text: &str) -> Done {
        self.serialize_bytes(text.as_bytes())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Done {
        let (words, rest) = bytes.as_chunks();
        self.mix(bytes.len() as u64);
        words.iter().for_each(|&word| self.mix(u64::from_le_bytes(word)));
        self.serialize_u64(rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)))
    }

    #[inline]
    fn serialize_none(self) -> Done {
        self.serialize_bool(false)
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        value.serialize(self.after(1)?)
    }

    fn serialize_unit(self) -> Done {
        Ok(())
    }

    fn serialize_unit_struct(self, _: &str) -> Done {
        Ok(())
    }

    #[inline]
    fn serialize_unit_variant(self, _: &str, index: u32, _: &str) -> Done {
        self.serialize_u32(index)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Done {
        value.serialize(self)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        index: u32,
        _: &str,
        value: &T,
    ) -> Done {
        value.serialize(self.after(index.into())?)
    }

    #[inline]
    fn serialize_seq(self, length: Option<usize>) -> Result<Self, fmt::Error> {
        self.after(length.ok_or(fmt::Error)? as u64)
    }

    #[inline]
    fn serialize_map(self, length: Option<usize>) -> Result<Self, fmt::Error> {
        self.serialize_seq(length)
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Self, fmt::Error> {
        Ok(self)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self, fmt::Error> {
        Ok(self)
    }

    #[inline]
    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, fmt::Error> {
        Ok(self)
    }

    #[inline]
    fn serialize_tuple_variant(
        self,
        _: &str,
        index: u32,
        _: &str,
        _: usize,
    ) -> Result<Self, fmt::Error> {
        self.after(index.into())
    }

    #[inline]
    fn serialize_struct_variant(
        self,
        _: &str,
        index: u32,
        _: &str,
        _: usize,
    ) -> Result<Self, fmt::Error> {
        self.after(index.into())
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

macro_rules! compounds {
    ($($kind:ident { $($method:ident($($name:ty)?)),* })*) => {$(
        impl ser::$kind for &mut Mixer {
            type Ok = ();
            type Error = fmt::Error;

            $(
                #[inline]
                fn $method<T: Serialize + ?Sized>(&mut self, $(_: $name,)? value: &T) -> Done {
                    value.serialize(&mut **self)
                }
            )*

            #[inline]
            fn end(self) -> Done {
                Ok(())
            }
        }
    )*};
}

compounds! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key(), serialize_value() }
    SerializeStruct { serialize_field(&str) }
    SerializeStructVariant { serialize_field(&str) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn values_that_differ_only_in_their_shape_hash_differently() {
        let pairs = [(vec![], vec![0]), (vec![0], vec![]), (vec![], vec![]), (vec![0], vec![0])];
        let texts = [("", "\0"), ("\0", ""), ("abcdefgh", "i"), ("abcdefghi", ""), ("", "")];
        let options = [None, Some(None), Some(Some(0)), Some(Some(-1))];
        let mut hashes = BTreeSet::new();
        for (pair, text) in pairs.iter().flat_map(|pair| texts.map(|text| (pair, text))) {
            hashes.extend(options.map(|option| hash_state(0, &(pair, text, option))));
        }
        assert_eq!(hashes.len(), pairs.len() * texts.len() * options.len());
    }
}
