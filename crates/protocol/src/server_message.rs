//! What the server sends.

use crate::confirmation::Confirmation;
use crate::entity::{Entity, EntityPatch, Group};
use crate::event::Event;
use crate::fault::Fault;
use crate::own::{Own, OwnPatch, Surroundings};
use crate::values::{Hash, Hundredths, Position};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Anything that the server may send.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
#[expect(missing_docs, reason = "each has a tick and a payload")]
#[non_exhaustive]
pub enum ServerMessage {
    /// Always first.
    Welcome { tick_id: u64, payload: Welcome },
    /// One for every tick.
    Snapshot(Box<Snapshot>),
    /// After its tick's snapshot.
    Event { tick_id: u64, payload: Event },
    /// A character came into the world within view.
    PlayerJoin { tick_id: u64, payload: PlayerJoin },
    /// A character within view left the world.
    PlayerLeave { tick_id: u64, payload: PlayerLeave },
    /// The answer to `ping`. The round trip is the time that it took, less `heldMs`.
    Pong {
        tick_id: u64,
        held_ms: u64,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        payload: Option<serde_json::Value>,
    },
    /// The answer to `resume`.
    Resumed { payload: Resumed },
    /// What the player missed. For display only.
    CausalCatchupSummary { payload: Summary },
    /// A message never reached a tick. The connection stays open.
    Error { payload: Fault },
    /// A message from a later version.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

impl ServerMessage {
    /// Reads a text message. Unknown fields are ignored.
    #[inline] // So that its large reader is compiled only in clients.
    pub fn from_json(text: &[u8]) -> serde_json::Result<Self> {
        serde_json::from_slice(text)
    }
}

/// Who the client is, and what it needs to know before the first snapshot.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Welcome {
    /// The same on every login.
    pub player_id: String,
    /// The character's name.
    pub name: String,
    /// Given as `token`, it logs in as the same character.
    pub session_token: String,
    /// Where the character is.
    pub zone_id: String,
    /// Ticks in a second, until a full snapshot says otherwise.
    pub tick_rate: u32,
    /// The newest version that both sides know.
    pub protocol_version: u32,
    /// Units a second.
    pub move_speed: Hundredths,
    /// Units.
    pub view_radius: Hundredths,
    /// The most entities that a snapshot shows: the nearest.
    pub view_limit: u32,
}

/// The viewer's part of one tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Snapshot {
    /// Belongs to the zone.
    pub tick_id: u64,
    /// The tick before.
    pub previous_tick_id: u64,
    /// Names this point in the zone's history.
    pub state_hash: Hash,
    /// Of the tick before.
    pub previous_state_hash: Hash,
    /// In full snapshots.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub zone_id: Option<String>,
    /// In full snapshots. When it changes, so has the content served over HTTP.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub content_hash: Option<Hash>,
    /// In full snapshots: ticks in a second, from now on. Without it, 10.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tick_rate: Option<u32>,
    /// At least once a second: covers what the client should now hold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub view_hash: Option<Hash>,
    /// Everything, or what changed.
    pub payload: SnapshotPayload,
}

impl Snapshot {
    /// The answers to this client's intents.
    pub fn confirmations(&self) -> &[Confirmation] {
        match &self.payload {
            SnapshotPayload::Full(full) => &full.confirmations,
            SnapshotPayload::Delta(delta) => &delta.confirmations,
        }
    }
}

/// A delta has the field `delta`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum SnapshotPayload {
    /// What changed since the tick before.
    Delta(DeltaPayload),
    /// Replaces all that the client held.
    Full(FullPayload),
}

/// Everything in view.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct FullPayload {
    /// With the viewer.
    pub players: Vec<Entity>,
    /// Monsters and townsfolk.
    pub npcs: Vec<Entity>,
    /// Loot, resource nodes, portals, and what scripts have placed.
    pub objects: Vec<Entity>,
    /// Time, weather and place.
    pub world: Surroundings,
    /// What only the viewer sees.
    #[serde(rename = "self")]
    pub own: Own,
    /// The answers to this client's intents.
    #[serde(default)]
    pub confirmations: Vec<Confirmation>,
}

/// What changed since the tick before.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DeltaPayload {
    /// The changes.
    pub delta: Delta,
    /// The tick before.
    pub previous_tick_id: u64,
    /// Of the tick before.
    pub previous_state_hash: Hash,
    /// With `sync=relay`, now and then: `[x, y]` of every player and npc in view.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub positions: Option<Positions>,
    /// The answers to this client's intents.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub confirmations: Vec<Confirmation>,
}

pub(crate) type Positions = BTreeMap<String, [Hundredths; 2]>;

/// Empty groups are left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Delta {
    /// By id.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub players: BTreeMap<String, EntityPatch>,
    /// By id.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub npcs: BTreeMap<String, EntityPatch>,
    /// By id.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub objects: BTreeMap<String, EntityPatch>,
    /// Whole, when any of it changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub world: Option<Surroundings>,
    /// What changed of what only the viewer sees.
    #[serde(rename = "self", skip_serializing_if = "Option::is_none")]
    pub own: Option<OwnPatch>,
    /// What left the view or the world.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<String>,
}

impl Delta {
    /// Unless it says nothing.
    pub(crate) fn add(&mut self, id: &str, patch: EntityPatch) {
        let group = match Group::of(id) {
            _ if patch == EntityPatch::default() => return,
            Group::Players => &mut self.players,
            Group::Npcs => &mut self.npcs,
            Group::Objects => &mut self.objects,
        };
        group.insert(id.into(), patch);
    }
}

/// Who came.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlayerJoin {
    /// The character.
    pub player_id: String,
    /// Its name.
    pub name: String,
    /// Where it appeared.
    pub position: Position,
}

/// Who went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlayerLeave {
    /// The character.
    pub player_id: String,
    /// `disconnected` or `portal`.
    pub reason: String,
}

/// How a client's last snapshot compares with the zone's history.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Resumed {
    /// The verdict.
    pub status: ResumeStatus,
}

/// A verdict on a tick and its hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ResumeStatus {
    /// That tick had that hash.
    Matched,
    /// That tick had another hash.
    Diverged,
    /// That tick is too old, in the future, or of another zone.
    Unknown,
}

/// The most significant of what a player missed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// At most 64.
    pub event_count: usize,
    /// `null` when there are no events.
    pub first_tick: Option<u64>,
    /// `null` when there are no events.
    pub last_tick: Option<u64>,
    /// By tick, then significance (highest first), then id.
    pub events: Vec<SummaryEvent>,
    /// Covers the events' hashes, in order.
    pub summary_hash: Hash,
    /// Always true: nothing here may change a client's game state.
    pub side_channel_only: bool,
}

/// One thing that a player missed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SummaryEvent {
    /// The same in every summary that has this event.
    pub event_id: String,
    /// `resource_depleted`, `combat_result`, `quest_completed`, …
    #[serde(rename = "type")]
    pub kind: String,
    /// When it happened.
    pub tick: u64,
    /// From 0 to 1000.
    pub significance_per_mille: u16,
    /// The smallest region around it, or else the zone.
    pub region_id: String,
    /// `x:y`.
    pub chunk_key: String,
    /// Covers what happened.
    pub payload_hash: Hash,
    /// Covers the event's id, tick, type and payload hash.
    pub event_hash: Hash,
    /// A line for people. It may contain players' names.
    pub text: String,
}
