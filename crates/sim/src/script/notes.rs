//! The variables and timers that scripts keep on an entity. They are as durable as its possessions.

use super::hooks::{self, Hook};
use super::value::Value;
use crate::entity::Detail;
use crate::ids::{EntityId, Family, Tick};
use crate::world::World;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notes {
    pub variables: BTreeMap<String, Value>,
    /// By name, so that setting one again replaces it.
    pub timers: BTreeMap<String, Timer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timer {
    pub at: Tick,
    pub data: Value,
}

impl Notes {
    /// The zone's own notes are on this entity, which exists from the first that is made.
    pub fn world_id() -> EntityId {
        EntityId::new(Family::World, 1)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.variables.is_empty() && self.timers.is_empty()
    }
}

impl Detail {
    pub fn notes(&self) -> Option<&Notes> {
        match self {
            Self::Player(it) => Some(&it.notes),
            Self::Creature(it) => Some(&it.notes),
            Self::Person(it) => Some(&it.notes),
            Self::Node(it) => Some(&it.notes),
            Self::World(notes) => Some(notes),
            Self::Loot(_)
            | Self::Shop(_)
            | Self::Council(_)
            | Self::Chronicle(_)
            | Self::Portal(_) => None,
        }
    }
}

pub(super) fn edit(world: &mut World, id: EntityId) -> Option<&mut Notes> {
    if id == Notes::world_id() && world.entity(id).is_none() {
        world.place(id, Default::default(), Detail::World(Notes::default()));
    }
    match world.entities.edit_durably(id)? {
        Detail::Player(it) => Some(&mut it.notes),
        Detail::Creature(it) => Some(&mut it.notes),
        Detail::Person(it) => Some(&mut it.notes),
        Detail::Node(it) => Some(&mut it.notes),
        Detail::World(notes) => Some(notes),
        Detail::Loot(_)
        | Detail::Shop(_)
        | Detail::Council(_)
        | Detail::Chronicle(_)
        | Detail::Portal(_) => None,
    }
}

/// A timer is spent before its hook runs, so a hook that fails does not fail on every tick.
pub(crate) fn wake(world: &mut World, id: EntityId) {
    let soonest = |world: &World| {
        let timers = &world.detail(id)?.notes()?.timers;
        timers
            .iter()
            .map(|(name, timer)| (timer.at, name))
            .min()
            .map(|(at, name)| (at, name.clone()))
    };
    while let Some((at, name)) = soonest(world)
        && world.has_come(id, Some(at))
        && let Some(timer) = edit(world, id).and_then(|notes| notes.timers.remove(&name))
    {
        hooks::trigger(world, Hook::Timer, || {
            vec![Value::Entity(id), Value::Text(name), timer.data]
        });
        // At once, since it may cancel a timer that is due in this tick too.
        hooks::run_triggered(world);
    }
}
