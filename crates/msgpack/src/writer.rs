use rmp::Marker;
use rmp::encode::{self, ByteBuf};
use serde::ser::{self, Serialize, Serializer};
use std::fmt;

/// # Panics
/// If the value refuses to be serialised, which plain data never does.
pub fn to_vec(value: &impl Serialize) -> Vec<u8> {
    append(Vec::new(), value)
}

/// As [`to_vec`], after these bytes.
pub fn append(bytes: Vec<u8>, value: &impl Serialize) -> Vec<u8> {
    let mut writer = Writer(bytes.into());
    let Ok(()) = value.serialize(&mut writer);
    writer.0.into_vec()
}

/// With no error to pass on, a type's writer has no branches for one.
#[derive(Debug)]
enum Never {}

impl fmt::Display for Never {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        match *self {}
    }
}

impl std::error::Error for Never {}

impl ser::Error for Never {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        panic!("a value cannot be serialised: {cause}")
    }
}

type Done<T = ()> = Result<T, Never>;

/// `rmp`'s results are dropped, since writing into memory cannot fail.
struct Writer(ByteBuf);

impl Writer {
    #[inline(never)]
    fn list(&mut self, length: usize) -> &mut Self {
        _ = encode::write_array_len(&mut self.0, narrow(length));
        self
    }

    #[inline(never)]
    fn map(&mut self, length: usize) -> &mut Self {
        _ = encode::write_map_len(&mut self.0, narrow(length));
        self
    }

    /// A map from the variant's name to what is written next.
    fn variant(&mut self, name: &str) -> &mut Self {
        let Ok(()) = self.map(1).serialize_str(name);
        self
    }

    /// Leaves room for the widest length.
    fn count_later(&mut self, marker: Marker) -> Counted<'_> {
        let bytes = self.0.as_mut_vec();
        bytes.extend([marker.to_u8(), 0, 0, 0, 0]);
        Counted { length_at: Some(bytes.len() - 4), count: 0, writer: self }
    }
}

fn narrow(length: usize) -> u32 {
    length.try_into().expect("nothing has 2^32 items")
}

/// Each of these methods writes one piece. Not inlined, so that the writers of types stay small.
macro_rules! pieces {
    ($($write:ident <= $($method:ident($kind:ty))+;)+) => {$($(
        #[inline(never)]
        fn $method(self, value: $kind) -> Done {
            _ = encode::$write(&mut self.0, value.into());
            Ok(())
        }
    )+)+};
}

impl<'a> Serializer for &'a mut Writer {
    type Ok = ();
    type Error = Never;
    type SerializeSeq = Counted<'a>;
    type SerializeMap = Counted<'a>;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    pieces! {
        write_bool <= serialize_bool(bool);
        write_uint <= serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64);
        write_sint <= serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64);
        write_f32 <= serialize_f32(f32);
        write_f64 <= serialize_f64(f64);
        write_bin <= serialize_bytes(&[u8]);
    }

    /// Most of what is written is the names of fields, and `rmp` takes several calls for a marker.
    #[inline(never)]
    fn serialize_str(self, text: &str) -> Done {
        const SHORT_TEXT: u8 = 0xa0;
        match u8::try_from(text.len()) {
            Ok(length @ ..32) => self.0.as_mut_vec().push(SHORT_TEXT | length),
            _ => _ = encode::write_str_len(&mut self.0, narrow(text.len())),
        }
        self.0.as_mut_vec().extend_from_slice(text.as_bytes());
        Ok(())
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    fn serialize_u128(self, value: u128) -> Done {
        self.serialize_bytes(&value.to_be_bytes())
    }

    fn serialize_char(self, value: char) -> Done {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    #[inline(never)]
    fn serialize_unit(self) -> Done {
        _ = encode::write_nil(&mut self.0);
        Ok(())
    }

    fn serialize_none(self) -> Done {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_unit_struct(self, _: &str) -> Done {
        self.list(0);
        Ok(())
    }

    fn serialize_unit_variant(self, _: &str, _: u32, name: &str) -> Done {
        self.serialize_str(name)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        name: &str,
        value: &T,
    ) -> Done {
        value.serialize(self.variant(name))
    }

    fn serialize_seq(self, length: Option<usize>) -> Done<Counted<'a>> {
        let Some(length) = length else { return Ok(self.count_later(Marker::Array32)) };
        Ok(Counted { writer: self.list(length), length_at: None, count: 0 })
    }

    fn serialize_map(self, length: Option<usize>) -> Done<Counted<'a>> {
        let Some(length) = length else { return Ok(self.count_later(Marker::Map32)) };
        Ok(Counted { writer: self.map(length), length_at: None, count: 0 })
    }

    fn serialize_tuple(self, length: usize) -> Done<Self> {
        Ok(self.list(length))
    }

    fn serialize_tuple_struct(self, _: &str, length: usize) -> Done<Self> {
        Ok(self.list(length))
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, name: &str, length: usize) -> Done<Self> {
        Ok(self.variant(name).list(length))
    }

    fn serialize_struct(self, _: &str, length: usize) -> Done<Self> {
        Ok(self.map(length))
    }

    fn serialize_struct_variant(self, _: &str, _: u32, name: &str, length: usize) -> Done<Self> {
        Ok(self.variant(name).map(length))
    }
}

/// Tuples and structs, whose lengths are written already. A struct's field comes after its name.
macro_rules! fields {
    ($($kind:ident::$method:ident($($name:ident)?))+) => {$(
        impl ser::$kind for &mut Writer {
            type Ok = ();
            type Error = Never;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Done {
                $(self.serialize_str($name)?;)?
                value.serialize(&mut **self)
            }

            fn end(self) -> Done {
                Ok(())
            }
        }
    )+};
}

fields! {
    SerializeTuple::serialize_element()
    SerializeTupleStruct::serialize_field()
    SerializeTupleVariant::serialize_field()
    SerializeStruct::serialize_field(name)
    SerializeStructVariant::serialize_field(name)
}

/// A list or a map.
struct Counted<'a> {
    writer: &'a mut Writer,
    /// If its length was not known at first.
    length_at: Option<usize>,
    count: usize,
}

impl ser::SerializeSeq for Counted<'_> {
    type Ok = ();
    type Error = Never;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        self.count += 1;
        value.serialize(&mut *self.writer)
    }

    #[inline(never)]
    fn end(self) -> Done {
        if let Some(at) = self.length_at {
            self.writer.0.as_mut_vec()[at..at + 4]
                .copy_from_slice(&narrow(self.count).to_be_bytes());
        }
        Ok(())
    }
}

impl ser::SerializeMap for Counted<'_> {
    type Ok = ();
    type Error = Never;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Done {
        ser::SerializeSeq::serialize_element(self, key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        value.serialize(&mut *self.writer)
    }

    fn end(self) -> Done {
        ser::SerializeSeq::end(self)
    }
}
