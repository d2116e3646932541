//! A whole zone at a glance, for operators. It is taken from the published state, so all of it is committed.

use super::round::Zone;
use crate::describe;
use crate::handoff::Refusals;
use crate::intents::position;
use crate::link::Link;
use crate::published::Class;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use truetick_protocol::{Group, Position, Traits};
use truetick_sim::{Entity, EntityId, World, sort_by_key};

/// For each of players, npcs and objects.
const MAX_MARKERS: usize = 2_000;
const MAX_PLAYERS_LISTED: usize = 200;

/// An entity on an operator's map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Marker {
    pub id: String,
    pub kind: String,
    pub name: String,
    pub position: Position,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub state: Option<String>,
    /// In percent, while it is hurt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub health: Option<u8>,
}

/// A player who is connected.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Attendee")]
pub struct ConnectedPlayer {
    pub player_id: String,
    pub name: String,
    pub position: Position,
    pub logged_in_ms: u64,
    pub is_muted: bool,
    /// How often each reason was given since the login.
    pub refusals: Refusals,
}

/// What is in a zone.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Census {
    pub tick_id: u64,
    pub connections: usize,
    /// At most 200, those with the most refusals first.
    pub players: Vec<ConnectedPlayer>,
    pub entities: usize,
    /// An even sample, where there are over 2,000 players, npcs or objects.
    pub markers: Vec<Marker>,
}

impl Marker {
    /// `None` for what nobody sees.
    pub fn of(world: &World, id: EntityId, entity: &Entity) -> Option<Self> {
        let traits =
            describe::traits(world.content(), &world.map().town, world.clock(), &entity.detail)
                .filter(|_| id.is_visible())?;
        Some(Self::new(id.to_string(), position(entity.body.position), &traits))
    }

    fn new(id: String, position: Position, traits: &Traits) -> Self {
        let hurt = traits.health.zip(traits.max_health).filter(|(health, most)| health < most);
        let health = hurt.map(|(health, most)| (u64::from(health) * 100 / u64::from(most)) as u8);
        let (kind, name, state) = (traits.kind.clone(), traits.name.clone(), traits.state.clone());
        Self { id, kind, name, position, state, health }
    }
}

impl<L: Link> Zone<L> {
    pub fn census(&self, now_ms: u64) -> Census {
        // Only the packed spots are read of everyone, so a huge town holds up no tick.
        let spots = || {
            self.published
                .spots
                .iter()
                .zip(0..)
                .filter(|(spot, _)| !spot.is_gone && spot.class != Class::Ground)
        };
        let mut counts = [0_usize; 3];
        spots().for_each(|(spot, _)| counts[spot.class.group() as usize] += 1);
        let mut markers = Vec::new();
        for group in [Group::Objects, Group::Npcs, Group::Players] {
            // By slot, so that the same ones are shown each time.
            let stride = counts[group as usize].div_ceil(MAX_MARKERS).max(1) as u32;
            let sample =
                spots().filter(|(spot, slot)| spot.class.group() == group && slot % stride == 0);
            markers.extend(sample.take(MAX_MARKERS).map(|(_, slot)| {
                let shown = self.published.shown(slot);
                Marker::new(shown.id().into(), shown.pose().position, shown.traits())
            }));
        }
        Census {
            tick_id: self.published.head.tick,
            connections: self.connections,
            players: self.connected_players(now_ms),
            entities: counts.iter().sum(),
            markers,
        }
    }

    fn connected_players(&self, now_ms: u64) -> Vec<ConnectedPlayer> {
        let connections = self.seats.iter().filter_map(|seat| seat.connection.as_ref());
        let mut sessions: Vec<_> = connections.map(|it| &*it.session).collect();
        sort_by_key(&mut sessions, |it| {
            (Reverse(it.refusals.values().sum::<u64>()), it.login.player)
        });
        let listed = sessions.into_iter().filter_map(|session| {
            let shown = self.published.shown(self.published.slot(session.login.player)?);
            Some(ConnectedPlayer {
                player_id: shown.id().into(),
                name: shown.traits().name.clone(),
                position: shown.pose().position,
                logged_in_ms: session.logged_in_ms,
                is_muted: session.mute.as_ref().is_some_and(|mute| mute.lasts(now_ms)),
                refusals: session.refusals.clone(),
            })
        });
        listed.take(MAX_PLAYERS_LISTED).collect()
    }
}
