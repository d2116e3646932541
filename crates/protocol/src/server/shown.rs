//! One entity as viewers last saw it, and what a tick did to it.

use super::looks::Look;
use crate::binary::Stride;
use crate::encoding::{Bits, Put, fit};
use crate::entity::{Group, Traits, TraitsPatch};
use crate::numbers::{op_v1, width};
use crate::values::{Order, Position, SyncMode};
use crate::view_hash;
use std::sync::{Arc, OnceLock};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub position: Position,
    pub direction: u16,
    pub order: Option<Order>,
    pub fraction: [u16; 2],
    /// How far its order takes it in a tick, in hundredths.
    pub pace: u16,
}

impl Pose {
    /// Only a client that repeats the walk needs it.
    pub(super) fn fraction_for(&self, sync: SyncMode) -> Option<[u16; 2]> {
        (sync == SyncMode::Relay && self.fraction != [0; 2]).then_some(self.fraction)
    }

    pub(super) fn order_for(&self, sync: SyncMode) -> Option<Order> {
        self.order.filter(|_| sync == SyncMode::Relay)
    }
}

#[derive(Debug)]
pub struct Shown {
    id: Box<str>,
    group: Group,
    pub(super) pose: Pose,
    /// Steps are coded against these, so they are the same for every viewer.
    pub(super) stride: Stride,
    pub(super) last_step_v1: [i32; 2],
    /// A field of crops shares a few.
    traits: Arc<Traits>,
    pub(super) look: Arc<Look>,
    /// What follows from the id and the traits. Each is made when a viewer first needs it, on
    /// whichever thread that is.
    hash: OnceLock<u64>,
    pub(super) v2: OnceLock<Box<[u8]>>,
    older: OnceLock<Box<OlderForms>>,
}

#[derive(Debug, Default)]
pub(super) struct OlderForms {
    pub json: OnceLock<Box<[u8]>>,
    pub v1: OnceLock<Box<[u8]>>,
}

/// What one tick did to a [`Shown`].
pub struct Update {
    pub(super) before: Pose,
    pub(super) teleported: bool,
    pub(super) traits: Option<Box<TraitsPatch>>,
    /// How its stride changed, if the step was short enough for one.
    pub(super) stride: Option<Bits>,
    pub(super) has_new_pace: bool,
    /// The step, if it is short enough, and the one before.
    pub(super) steps_v1: (Option<[i32; 2]>, [i32; 2]),
    /// In either mode.
    pub is_visible: bool,
}

/// What viewers of one mode are told of an [`Update`].
pub(super) struct News {
    pub has_moved: bool,
    pub has_turned: bool,
    pub has_new_order: bool,
    pub fraction: Option<[u16; 2]>,
}

impl Shown {
    pub fn new(id: String, pose: Pose, traits: Arc<Traits>, look: Arc<Look>) -> Self {
        Self {
            group: Group::of(&id),
            id: id.into(),
            pose,
            stride: Stride::STANDING,
            last_step_v1: [0, 0],
            traits,
            look,
            hash: OnceLock::new(),
            v2: OnceLock::new(),
            older: OnceLock::new(),
        }
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn group(&self) -> Group {
        self.group
    }

    pub fn pose(&self) -> Pose {
        self.pose
    }

    pub fn traits(&self) -> &Traits {
        &self.traits
    }

    /// Clients of version 2 go on with its step, so it needs an update in the next tick.
    pub fn is_striding(&self) -> bool {
        self.stride.step != [0, 0]
    }

    /// What version 2 has cached of it.
    pub fn cached(&self) -> &[u8] {
        self.v2.get().map_or(&[], |it| it)
    }

    pub(super) fn older(&self) -> &OlderForms {
        self.older.get_or_init(Box::default)
    }

    /// What a binary writer caches. An id is short enough for its length to take one byte.
    pub(super) fn id_and(&self, fields: &TraitsPatch) -> Box<[u8]> {
        const USUAL_BYTES: usize = 64;
        let mut bytes = Vec::with_capacity(USUAL_BYTES);
        bytes.block(|bytes| bytes.text(&self.id));
        fields.write(&mut bytes);
        bytes.into()
    }

    /// The two parts of [`Self::id_and`].
    pub(super) fn split(cached: &[u8]) -> (&[u8], &[u8]) {
        cached[1..].split_at(cached[0].into())
    }

    pub fn view_hash(&self, with_position: bool) -> u64 {
        let traits = *self.hash.get_or_init(|| view_hash::of_traits(&self.id, &self.traits));
        view_hash::of_entity(
            traits,
            self.pose.direction,
            with_position.then_some(self.pose.position),
        )
    }

    pub fn update(&mut self, pose: Pose, traits: Option<Arc<Traits>>, teleported: bool) -> Update {
        let patch = traits.filter(|traits| *traits != self.traits).map(|traits| {
            (self.hash, self.v2, self.older) = Default::default();
            let old = std::mem::replace(&mut self.traits, traits);
            Box::new(self.traits.changes_since(&old))
        });
        let before = std::mem::replace(&mut self.pose, pose);
        let (from, to) = (before.position, pose.position);
        let step = [to.x.0 - from.x.0, to.y.0 - from.y.0];

        let is_short = !teleported && step.iter().all(|it| it.abs() <= op_v1::STEP_REACH);
        let steps_v1 = (is_short.then_some(step), self.last_step_v1);
        if is_short && step != [0, 0] {
            self.last_step_v1 = step;
        }
        let (old_pace, has_turned) = (self.stride.pace, before.direction != pose.direction);
        let stride = fit(step, width::STEP)
            .then(|| self.stride.write(step, (pose.direction, has_turned), pose.pace));
        if stride.is_none() {
            self.stride.set_step([0, 0]);
        }
        Update {
            is_visible: before != pose || patch.is_some(),
            before,
            teleported,
            traits: patch,
            stride,
            has_new_pace: self.stride.pace != old_pace,
            steps_v1,
        }
    }

    pub(super) fn news(&self, update: &Update, sync: SyncMode) -> News {
        let (before, now) = (update.before, self.pose);
        let has_moved = match sync {
            SyncMode::Snapshot => before.position != now.position,
            SyncMode::Relay => update.teleported,
        };
        News {
            has_moved,
            has_turned: before.direction != now.direction,
            has_new_order: before.order_for(sync) != now.order_for(sync),
            fraction: now.fraction_for(sync).filter(|_| has_moved),
        }
    }
}
