use crate::input::{Error, Input, Result};
use rmp::Marker;
use serde::de::{self, DeserializeSeed, Visitor};
use serde::{Deserialize, Deserializer};

pub fn from_slice<'de, T: Deserialize<'de>>(bytes: &'de [u8]) -> Result<T> {
    T::deserialize(&mut Input::new(bytes))
}

/// Each of these methods takes one piece, and shows it to the visitor.
macro_rules! pieces {
    ($($($method:ident)+ => $visit:ident($take:ident);)+) => {$($(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit(self.$take()?)
        }
    )+)+};
}

impl<'de> Deserializer<'de> for &mut Input<'de> {
    type Error = Error;

    pieces! {
        deserialize_bool => visit_bool(flag);
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 => visit_u64(unsigned);
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 => visit_i64(signed);
        deserialize_u128 => visit_u128(wide);
        deserialize_f32 deserialize_f64 => visit_f64(float);
        deserialize_char deserialize_str deserialize_string => visit_borrowed_str(text);
        deserialize_identifier => visit_borrowed_str(text);
        deserialize_bytes deserialize_byte_buf => visit_borrowed_bytes(bytes);
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        use Marker::*;
        match self.peek()? {
            Null => self.deserialize_unit(visitor),
            True | False => self.deserialize_bool(visitor),
            FixPos(_) | U8 | U16 | U32 | U64 => self.deserialize_u64(visitor),
            FixNeg(_) | I8 | I16 | I32 | I64 => self.deserialize_i64(visitor),
            F32 | F64 => self.deserialize_f64(visitor),
            FixStr(_) | Str8 | Str16 | Str32 => self.deserialize_str(visitor),
            Bin8 | Bin16 | Bin32 => self.deserialize_bytes(visitor),
            FixArray(_) | Array16 | Array32 => self.deserialize_seq(visitor),
            _ => self.deserialize_map(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_any(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.take_marker(Marker::Null) { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.nil()?;
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        let length = self.enter_list()?;
        self.leave(length)?;
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let mut items = Items { unread: self.enter_list()?, input: self };
        let value = visitor.visit_seq(&mut items)?;
        items.input.leave(items.unread)?;
        Ok(value)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let mut items = Items { unread: self.enter_map()?, input: self };
        let value = visitor.visit_map(&mut items)?;
        items.input.leave(items.unread)?;
        Ok(value)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_enum(Variant { has_value: self.take_marker(Marker::FixMap(1)), input: self })
    }
}

/// Of a list or a map.
struct Items<'a, 'de> {
    input: &'a mut Input<'de>,
    unread: u32,
}

impl<'de> de::SeqAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        let Some(unread) = self.unread.checked_sub(1) else { return Ok(None) };
        self.unread = unread;
        seed.deserialize(&mut *self.input).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.unread as usize)
    }
}

impl<'de> de::MapAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_key_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value> {
        seed.deserialize(&mut *self.input)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.unread as usize)
    }
}

/// Its name alone, or a map from its name to its value.
struct Variant<'a, 'de> {
    input: &'a mut Input<'de>,
    has_value: bool,
}

impl<'a, 'de> Variant<'a, 'de> {
    fn value(self) -> Result<&'a mut Input<'de>> {
        if self.has_value {
            Ok(self.input)
        } else {
            Err(de::Error::custom("a variant lacks its value"))
        }
    }
}

impl<'de> de::EnumAccess<'de> for Variant<'_, 'de> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<(T::Value, Self)> {
        Ok((seed.deserialize(&mut *self.input)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_, 'de> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        if self.has_value { self.input.nil() } else { Ok(()) }
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value> {
        seed.deserialize(self.value()?)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.value()?.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value> {
        self.value()?.deserialize_map(visitor)
    }
}
