//! The Life stream's messages. `docs/life-stream.md` is the specification.
//!
//! In MessagePack each of these is an array of its fields in order, and `f32` and `f64` differ.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The first byte of a frame that holds a [`FullState`].
pub const FULL_STATE: u8 = 1;
/// The first byte of a frame that holds a [`DeltaState`].
pub const DELTA_STATE: u8 = 2;
/// The text that a spectator sends to start the deltas.
pub const READY: &str = "READY";

/// The whole town.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
pub struct FullState {
    /// World hours.
    pub current_time: f32,
    /// The living townsfolk.
    pub npcs: Vec<Npc>,
    /// The ground.
    pub world_state: WorldData,
    /// No delta changes these.
    pub districts: Vec<District>,
}

/// The ground of a town.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
pub struct WorldData {
    /// Every cell that lies in a district.
    pub cells: Vec<Cell>,
}

/// What changed since the message before.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
pub struct DeltaState {
    /// World hours.
    pub current_time: f32,
    /// Each replaces the one with its id, or is new.
    pub npc_updates: Vec<Npc>,
    /// The ids of those who died.
    pub npc_removals: Vec<String>,
    /// Each replaces the one at its position.
    pub cell_updates: Vec<Cell>,
}

/// A cell of the map.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "PascalCase")]
pub struct Point {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

/// One of the townsfolk.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
pub struct Npc {
    /// A GUID, in 36 lower-case characters.
    pub id: String,
    /// As players see it.
    pub name: String,
    /// The cell that the person stands in.
    pub position: Point,
    /// What the person is doing, in words.
    pub current_status: String,
    /// The world hour by which that ends.
    pub next_tick_time: f32,
    /// Years.
    pub age: i32,
    /// Up to 100.
    pub health: i32,
    /// As of this person's last update.
    pub needs: Vec<Need>,
}

/// One need of one person.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
pub struct Need {
    /// Which.
    pub name: String,
    /// Points lost in a world hour.
    pub decay_rate: f32,
    /// Below it, the person looks for a building.
    pub threshold: f32,
    /// From 0 to 100.
    pub amount: f32,
}

/// One cell, and what stands on it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
pub struct Cell {
    /// Where.
    pub position: Point,
    /// `None` also while a building is closed.
    pub building: Option<Building>,
    /// Which district it lies in.
    pub district_id: i32,
}

/// A part of the town.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
pub struct District {
    /// For people.
    pub district_name: String,
    /// What its cells name it by.
    pub district_id: i32,
    /// The kinds of building that it has, open or closed.
    pub buildings: Vec<Building>,
}

/// A kind of building.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
pub struct Building {
    /// For people.
    pub name: String,
    /// How often it stands in a generated town.
    pub weight: f64,
    /// What a visit does.
    pub satisfactions: Option<Vec<Satisfaction>>,
}

/// What a visit does for one need.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
pub struct Satisfaction {
    /// Which need.
    pub need_name: String,
    /// Points.
    pub amount: f32,
    /// How long the visit lasts when it is for this need.
    pub time_cost_in_hours: f32,
}

/// The server's encoder, which writes a message piece by piece. Internal to the server: not a
/// stable API.
#[doc(hidden)]
pub mod splice {
    use serde::Serialize;
    use std::io::Write;

    const INFALLIBLE: &str = "plain data serialises into memory";

    pub fn encode(value: &impl Serialize, out: &mut impl Write) {
        rmp_serde::encode::write(out, value).expect(INFALLIBLE);
    }

    /// A struct is an array of its fields too.
    pub fn begin_array(count: usize, out: &mut impl Write) {
        rmp::encode::write_array_len(out, count as u32).expect(INFALLIBLE);
    }

    /// As one string.
    pub fn text(pieces: &[&str], out: &mut Vec<u8>) {
        let length: usize = pieces.iter().map(|piece| piece.len()).sum();
        rmp::encode::write_str_len(out, length as u32).expect(INFALLIBLE);
        pieces.iter().for_each(|piece| out.extend_from_slice(piece.as_bytes()));
    }

    /// A [`Need`](super::Need), encoded once for all people.
    pub struct NeedWithoutAmount(Vec<u8>);

    impl NeedWithoutAmount {
        pub fn of(need: &super::Need) -> Self {
            let mut bytes = Vec::new();
            encode(need, &mut bytes);
            bytes.truncate(bytes.len() - size_of::<f32>());
            Self(bytes)
        }

        #[inline]
        pub fn write_with(&self, amount: f32, out: &mut Vec<u8>) {
            out.extend_from_slice(&self.0);
            out.extend_from_slice(&amount.to_be_bytes());
        }
    }

    /// A full state or a delta, up to its people.
    pub fn begin_state(current_time: f32, people: usize, out: &mut impl Write) {
        begin_array(4, out);
        encode(&current_time, out);
        begin_array(people, out);
    }
}
