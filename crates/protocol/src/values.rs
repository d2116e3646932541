//! The small values that messages are made of.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::str::FromStr;

/// A number with two decimals, held exactly as a count of hundredths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, JsonSchema)]
pub struct Hundredths(#[schemars(with = "f64")] pub i32);

impl Hundredths {
    /// To the nearest hundredth. What does not fit becomes the nearest number that does.
    pub fn from_units(units: f64) -> Self {
        Self((units * 100.0).round() as i32)
    }

    /// As it is written in JSON.
    pub fn units(self) -> f64 {
        f64::from(self.0) / 100.0
    }
}

impl Serialize for Hundredths {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.units())
    }
}

impl<'de> Deserialize<'de> for Hundredths {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        f64::deserialize(deserializer).map(Self::from_units)
    }
}

/// A point of a zone. A unit is one tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Position {
    /// Grows to the right.
    pub x: Hundredths,
    /// Grows downward.
    pub y: Hundredths,
}

impl Position {
    /// From counts of hundredths.
    pub const fn from_hundredths(x: i32, y: i32) -> Self {
        Self { x: Hundredths(x), y: Hundredths(y) }
    }

    /// From units, to the nearest hundredth.
    pub fn from_units(x: f64, y: f64) -> Self {
        Self { x: Hundredths::from_units(x), y: Hundredths::from_units(y) }
    }
}

/// 64 bits, written as `0x` and 16 hex digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hash(pub u64);

impl Hash {
    /// A state hash as it comes with [`Verbosity::Lean`].
    pub fn short(self) -> Self {
        Self(self.0 & u64::from(u32::MAX))
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#018x}", self.0)
    }
}

impl FromStr for Hash {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        u64::from_str_radix(text.strip_prefix("0x").unwrap_or(text), 16).map(Self)
    }
}

impl Serialize for Hash {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Hash {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(feature = "schemas")]
impl JsonSchema for Hash {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Hash".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "string", "pattern": "^0x[0-9a-f]{16}$" })
    }
}

/// How a connection's messages are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Codec {
    /// One JSON object in each text message.
    #[default]
    Json,
    /// The same values in far fewer bytes.
    Binary,
}

/// How a client learns where everyone is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SyncMode {
    /// Positions come in each delta.
    #[default]
    Snapshot,
    /// Orders come in deltas, the client walks everyone itself, and positions come now and then.
    Relay,
}

/// How much the binary codec carries, from version 2 on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verbosity {
    /// All that a game needs. Stamps have only their tick, and state hashes only their lowest 32
    /// bits. Moves are relayed only as orders, and ticks in which nothing happens may come late.
    #[default]
    Lean,
    /// The very messages that JSON carries.
    Full,
}

/// The WebSocket close codes that the server uses.
pub mod close {
    /// The client broke the WebSocket protocol.
    pub const PROTOCOL_ERROR: u16 = 1002;
    /// A text message was not UTF-8.
    pub const INVALID_TEXT: u16 = 1007;
    /// A message was larger than [`MAX_MESSAGE_BYTES`](crate::MAX_MESSAGE_BYTES).
    pub const TOO_LARGE: u16 = 1009;
    /// The server is restarting.
    pub const RESTARTING: u16 = 1012;
    /// The server is full, or the zone is unavailable.
    pub const UNAVAILABLE: u16 = 1013;
    /// The same player connected again, and the newer connection wins.
    pub const REPLACED: u16 = 4001;
    /// The token is bad or has expired.
    pub const BAD_TOKEN: u16 = 4003;
    /// The player was kicked or is banned.
    pub const KICKED: u16 = 4004;
    /// The client read too slowly, or stopped answering pings.
    pub const TOO_SLOW: u16 = 4008;
    /// The client was far over a limit for seconds on end.
    pub const FLOODING: u16 = 4029;

    /// Whether connecting again would only end the same way.
    pub fn is_final(code: u16) -> bool {
        matches!(code, TOO_LARGE | REPLACED | BAD_TOKEN | KICKED | FLOODING)
    }
}

/// A walk. It stays after arrival, and then moves nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Order {
    /// Where it leads.
    pub target: Position,
    /// Units a second.
    pub speed: Hundredths,
}

/// Some of an item. Gold is so many of the world's currency.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ItemAmount {
    /// The item's template.
    pub id: String,
    /// How many.
    pub quantity: u64,
}

/// One slot of a bag.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InventoryStack {
    /// From 0.
    pub slot: u16,
    /// The stack's own id.
    pub item_id: String,
    /// What it is a stack of.
    pub template_id: String,
    /// At least 1.
    pub quantity: u32,
}

/// What scripts have written on an item, by name.
pub type ItemData = serde_json::Map<String, serde_json::Value>;

/// A stack with data that lies on the ground or in a shop.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct StackWithData {
    /// The stack's own id.
    pub item_id: String,
    /// What it is a stack of.
    pub template_id: String,
    /// At least 1.
    pub quantity: u32,
    /// It is the same for each of them.
    pub data: ItemData,
}
