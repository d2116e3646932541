//! Takes one piece after another from the bytes. Nothing here is generic, so it is compiled once.

use rmp::{Marker, decode};
use serde::de::Error as _;
use std::fmt;

/// Deeper lists and maps are damage, and would overflow the stack.
const MAX_DEPTH: usize = 1_024;

/// The bytes are not what the type writes.
#[derive(Debug)]
pub struct Error(Box<str>);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

impl serde::de::Error for Error {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self(cause.to_string().into())
    }
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[cold]
fn missing(what: &str) -> Error {
    Error::custom(format_args!("{what} is missing"))
}

pub(crate) struct Input<'de> {
    rest: &'de [u8],
    depth: usize,
}

impl<'de> Input<'de> {
    pub(crate) fn new(bytes: &'de [u8]) -> Self {
        Self { rest: bytes, depth: 0 }
    }

    pub(crate) fn peek(&self) -> Result<Marker> {
        self.rest.first().map(|&byte| Marker::from_u8(byte)).ok_or_else(|| missing("the end"))
    }

    /// Whether it came next.
    pub(crate) fn take_marker(&mut self, marker: Marker) -> bool {
        self.rest.strip_prefix(&[marker.to_u8()]).map(|rest| self.rest = rest).is_some()
    }

    pub(crate) fn nil(&mut self) -> Result<()> {
        decode::read_nil(&mut self.rest).map_err(|_| missing("a nil"))
    }

    pub(crate) fn flag(&mut self) -> Result<bool> {
        decode::read_bool(&mut self.rest).map_err(|_| missing("a flag"))
    }

    pub(crate) fn unsigned(&mut self) -> Result<u64> {
        decode::read_int(&mut self.rest).map_err(|_| missing("an unsigned number"))
    }

    pub(crate) fn signed(&mut self) -> Result<i64> {
        decode::read_int(&mut self.rest).map_err(|_| missing("a signed number"))
    }

    /// MessagePack has no such numbers, so they are 16 bytes. A narrower one counts too.
    pub(crate) fn wide(&mut self) -> Result<u128> {
        if self.peek()? != Marker::Bin8 {
            return self.unsigned().map(u128::from);
        }
        self.bytes()?.try_into().map(u128::from_be_bytes).map_err(|_| missing("a wide number"))
    }

    pub(crate) fn float(&mut self) -> Result<f64> {
        let read = match self.peek()? {
            Marker::F32 => decode::read_f32(&mut self.rest).map(f64::from),
            _ => decode::read_f64(&mut self.rest),
        };
        read.map_err(|_| missing("a fraction"))
    }

    pub(crate) fn text(&mut self) -> Result<&'de str> {
        let length = decode::read_str_len(&mut self.rest).map_err(|_| missing("a text"))?;
        str::from_utf8(self.take(length)?).map_err(Error::custom)
    }

    pub(crate) fn bytes(&mut self) -> Result<&'de [u8]> {
        let length = decode::read_bin_len(&mut self.rest).map_err(|_| missing("a run of bytes"))?;
        self.take(length)
    }

    fn take(&mut self, length: u32) -> Result<&'de [u8]> {
        self.rest.split_off(..length as usize).ok_or_else(|| missing("the end"))
    }

    /// Its length.
    pub(crate) fn enter_list(&mut self) -> Result<u32> {
        self.go_deeper()?;
        decode::read_array_len(&mut self.rest).map_err(|_| missing("a list"))
    }

    /// Its length.
    pub(crate) fn enter_map(&mut self) -> Result<u32> {
        self.go_deeper()?;
        decode::read_map_len(&mut self.rest).map_err(|_| missing("a map"))
    }

    fn go_deeper(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(Error::custom("it is nested too deeply")) } else { Ok(()) }
    }

    pub(crate) fn leave(&mut self, unread: u32) -> Result<()> {
        self.depth -= 1;
        if unread > 0 { Err(Error::custom("a list or a map is too long")) } else { Ok(()) }
    }
}
