//! Varints, texts and blocks.

use crate::numbers::text_form::{LITERAL, NUMBERED, WORD};
use crate::values::{Hash, Position};
use std::borrow::Cow;
use std::fmt;

/// Fixed for good: an older client could not skip a word that it does not know.
pub(crate) const WORDS: [&str; 22] = [
    "player",
    "monster",
    "townsfolk",
    "dummy",
    "loot",
    "resource",
    "idle",
    "dead",
    "away",
    "chasing",
    "returning",
    "ready",
    "depleted",
    "{}",
    "move",
    "attack",
    "useSkill",
    "interact",
    "inventory",
    "physical",
    "on_cooldown",
    "out_of_range",
];
pub(crate) const PREFIXES: [&str; 4] = ["player-", "npc-", "loot-", "resource-node-"];

/// A binary message does not follow the layout.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DecodeError(pub(crate) Cow<'static, str>);

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "bad binary message: {}", self.0)
    }
}

impl std::error::Error for DecodeError {}

impl From<&'static str> for DecodeError {
    fn from(cause: &'static str) -> Self {
        Self(cause.into())
    }
}

impl From<serde_json::Error> for DecodeError {
    fn from(error: serde_json::Error) -> Self {
        Self(error.to_string().into())
    }
}

pub(crate) trait Put {
    fn varint(&mut self, value: u64);
    fn signed(&mut self, value: i32);
    fn position(&mut self, at: Position);
    fn hash(&mut self, hash: Hash);
    fn text(&mut self, text: &str);
    /// A text that is not worth looking up among the words.
    fn literal(&mut self, text: &str);
    /// What `body` writes, after its length.
    fn block(&mut self, body: impl FnOnce(&mut Self));
    fn tagged(&mut self, tag: u8, body: impl FnOnce(&mut Self));
}

/// Only a number that prints back as the same digits, and that JavaScript holds exactly.
fn numbered(text: &str) -> Option<(usize, u64)> {
    PREFIXES.iter().enumerate().find_map(|(index, prefix)| {
        let digits = text.strip_prefix(prefix)?;
        let is_plain =
            digits.len() <= 15 && digits.starts_with(|first: char| ('1'..='9').contains(&first));
        Some((index, digits.parse().ok().filter(|_| is_plain)?))
    })
}

impl Put for Vec<u8> {
    #[inline]
    fn varint(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.push(value as u8);
    }

    fn signed(&mut self, value: i32) {
        self.varint(((value << 1) ^ (value >> 31)).cast_unsigned().into());
    }

    fn position(&mut self, at: Position) {
        self.signed(at.x.0);
        self.signed(at.y.0);
    }

    fn hash(&mut self, hash: Hash) {
        self.extend_from_slice(&hash.0.to_le_bytes());
    }

    fn text(&mut self, text: &str) {
        if let Some(index) = WORDS.iter().position(|word| *word == text) {
            self.varint((index as u64) << 2 | WORD);
        } else if let Some((index, number)) = numbered(text) {
            self.varint((index as u64) << 2 | NUMBERED);
            self.varint(number);
        } else {
            self.literal(text);
        }
    }

    fn literal(&mut self, text: &str) {
        self.varint((text.len() as u64) << 2 | LITERAL);
        self.extend_from_slice(text.as_bytes());
    }

    fn block(&mut self, body: impl FnOnce(&mut Self)) {
        let start = self.len();
        self.push(0);
        body(self);
        match self.len() - start - 1 {
            length @ ..0x80 => self[start] = length as u8,
            length => {
                let end = self.len();
                self[start] = length as u8 | 0x80;
                self.varint(length as u64 >> 7);
                let more = self.len() - end;
                self[start + 1..].rotate_right(more);
            }
        }
    }

    fn tagged(&mut self, tag: u8, body: impl FnOnce(&mut Self)) {
        self.push(tag);
        self.block(body);
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub(crate) fn has_more(&self) -> bool {
        !self.0.is_empty()
    }

    fn take(&mut self, count: u64) -> Result<&'a [u8], DecodeError> {
        let taken = usize::try_from(count).ok().and_then(|count| self.0.split_off(..count));
        taken.ok_or("it ends too soon".into())
    }

    pub(crate) fn byte(&mut self) -> Result<u8, DecodeError> {
        Ok(self.take(1)?[0])
    }

    pub(crate) fn varint<T: TryFrom<u64>>(&mut self) -> Result<T, DecodeError> {
        let mut value = 0;
        for shift in (0..63).step_by(7) {
            let byte = self.byte()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return T::try_from(value).map_err(|_| "a number is too large".into());
            }
        }
        Err("a number is too large".into())
    }

    pub(crate) fn signed(&mut self) -> Result<i32, DecodeError> {
        let zigzag: u32 = self.varint()?;
        Ok((zigzag >> 1).cast_signed() ^ -(zigzag & 1).cast_signed())
    }

    pub(crate) fn position(&mut self) -> Result<Position, DecodeError> {
        Ok(Position::from_hundredths(self.signed()?, self.signed()?))
    }

    pub(crate) fn hash(&mut self) -> Result<Hash, DecodeError> {
        self.hash_of(8)
    }

    /// The lowest so many bytes of one.
    pub(crate) fn hash_of(&mut self, bytes: u64) -> Result<Hash, DecodeError> {
        Ok(Hash(self.take(bytes)?.iter().rev().fold(0, |sum, &it| sum << 8 | u64::from(it))))
    }

    pub(crate) fn text(&mut self) -> Result<String, DecodeError> {
        let header: u64 = self.varint()?;
        let entry = |table: &[&'static str]| {
            let found = usize::try_from(header >> 2).ok().and_then(|index| table.get(index));
            found.copied().ok_or(DecodeError::from("unknown word"))
        };
        match header & 3 {
            LITERAL => {
                Ok(str::from_utf8(self.take(header >> 2)?).map_err(|_| "not UTF-8")?.to_owned())
            }
            WORD => Ok(entry(&WORDS)?.to_owned()),
            NUMBERED => Ok(format!("{}{}", entry(&PREFIXES)?, self.varint::<u64>()?)),
            _ => Err("unknown form of text".into()),
        }
    }

    pub(crate) fn block(&mut self) -> Result<Reader<'a>, DecodeError> {
        let length = self.varint()?;
        self.take(length).map(Reader)
    }
}
