//! What entities of one sort have in common. In version 2 a client is told that once.

use crate::encoding::Put;
use crate::entity::Traits;
use crate::numbers::enter_flag::MAX_LOOKS;
use crate::values::Hundredths;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Debug)]
pub struct Look {
    pub(super) number: u8,
    pub(super) traits: Traits,
    /// A block of fields.
    pub(super) bytes: Vec<u8>,
}

/// One zone's. The first has nothing, and serves for all that come too late for a number.
pub struct Looks(Vec<Arc<Look>>);

/// What a client has been told with the entities that entered since its last full snapshot.
#[derive(Default)]
pub struct Introduced {
    /// A bit for each.
    looks: u128,
    speed: Hundredths,
}

impl Look {
    fn new(number: usize, traits: Traits) -> Arc<Self> {
        let mut bytes = Vec::new();
        bytes.block(|out| traits.changes_since(&Traits::default()).write(out));
        Arc::new(Self { number: number as u8, traits, bytes })
    }
}

impl Default for Looks {
    fn default() -> Self {
        Self(vec![Look::new(0, Traits::default())])
    }
}

impl Looks {
    pub fn of(&mut self, traits: &Traits) -> Arc<Look> {
        let is_alike = |it: &&Arc<Look>| {
            it.traits.template_id == traits.template_id && it.traits.kind == traits.kind
        };
        let found = match self.0.iter().find(is_alike) {
            Some(known) => known,
            None if self.0.len() == MAX_LOOKS => &self.0[0],
            None => self.0.push_mut(Look::new(self.0.len(), impersonal(traits))),
        };
        found.clone()
    }
}

/// Viewers get a look who never saw the entity that it was taken from.
fn impersonal(traits: &Traits) -> Traits {
    let is_named_by_template = traits.template_id.is_some() && traits.guid.is_none();
    Traits {
        kind: traits.kind.clone(),
        name: if is_named_by_template { traits.name.clone() } else { String::new() },
        template_id: traits.template_id.clone(),
        state: traits.health.map(|_| "idle".into()),
        health: traits.max_health,
        max_health: traits.max_health,
        mana: traits.max_mana,
        max_mana: traits.max_mana,
        level: traits.level,
        equipment: traits.equipment.as_ref().map(|_| BTreeMap::new()),
        interactions: traits.interactions.clone(),
        ..Traits::default()
    }
}

/// Each returns whether it is new.
impl Introduced {
    pub(super) fn add_look(&mut self, look: &Look) -> bool {
        let before = self.looks;
        self.looks |= 1 << look.number;
        self.looks != before
    }

    pub(super) fn set_speed(&mut self, speed: Hundredths) -> bool {
        std::mem::replace(&mut self.speed, speed) != speed
    }
}
