//! What everyone may see of an entity.

use crate::combat::Casting;
use crate::encoding::{DecodeError, Field, FieldValue, Reader, write_field};
use crate::numbers::pose_field::{DIRECTION, FRACTION, ORDER};
use crate::values::{ItemAmount, Order, Position, StackWithData};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use std::collections::BTreeMap;

/// A player, an npc or an object.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Entity {
    /// Never reused within a zone.
    pub id: String,
    /// Where it stands.
    pub position: Position,
    /// Whole degrees, 0 along +x and 90 along +y.
    pub direction: u16,
    /// With `sync=relay`: where it is walking.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order: Option<Order>,
    /// With `sync=relay`, above ten ticks a second: what `position` leaves out, in 600ths of a hundredth.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fraction: Option<[u16; 2]>,
    /// The rest, which changes seldom.
    #[serde(flatten)]
    pub traits: Traits,
}

/// What changed of an entity. For one that enters the view, everything.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct EntityPatch {
    /// Present exactly when the entity enters the view.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Where it stands.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<Position>,
    /// Whole degrees.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub direction: Option<u16>,
    /// `null` when it has none any more.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub order: Option<Option<Order>>,
    /// It belongs to `position`: a patch that has that and not this leaves none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fraction: Option<[u16; 2]>,
    /// The rest.
    #[serde(flatten)]
    pub traits: TraitsPatch,
}

impl Entity {
    /// Folds a delta's patch into the entity.
    pub fn apply(&mut self, patch: &EntityPatch) {
        if let Some(id) = &patch.id {
            self.id.clone_from(id);
        }
        if let Some(position) = patch.position {
            (self.position, self.fraction) = (position, patch.fraction);
        }
        self.direction = patch.direction.unwrap_or(self.direction);
        self.order = patch.order.unwrap_or(self.order);
        self.traits.apply(&patch.traits);
    }
}

impl EntityPatch {
    /// `other` is given the fields that are none of its own.
    pub(crate) fn read_fields(
        &mut self,
        mut block: Reader<'_>,
        mut other: impl FnMut(u64, Field<'_>) -> Result<(), DecodeError>,
    ) -> Result<(), DecodeError> {
        while block.has_more() {
            match block.field()? {
                (DIRECTION, field) => self.direction = FieldValue::read(field)?,
                (ORDER, field) => self.order = Some(FieldValue::read(field)?),
                (FRACTION, field) => self.fraction = FieldValue::read(field)?,
                (number, field) => self.traits.read(number, field, &mut other)?,
            }
        }
        Ok(())
    }
}

impl Traits {
    /// For an entity that enters a view. That has a name even when it is empty.
    pub(crate) fn whole(&self) -> TraitsPatch {
        TraitsPatch { name: Some(self.name.clone()), ..self.changes_since(&Self::default()) }
    }
}

/// Which list of a snapshot an entity is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// `players`.
    Players,
    /// `npcs`.
    Npcs,
    /// `objects`. These never walk.
    Objects,
}

impl Group {
    /// An id's prefix tells its group.
    pub fn of(id: &str) -> Self {
        match id {
            _ if id.starts_with("player-") => Self::Players,
            _ if id.starts_with("npc-") => Self::Npcs,
            _ => Self::Objects,
        }
    }
}

/// Tells `null` from absence.
pub(crate) fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

/// One list of fields makes the full form, the patch, and their binary layout.
macro_rules! traits {
    (
        always { $($(#[$always_doc:meta])* $always_number:literal $always:ident,)* }
        sometimes { $($(#[$doc:meta])* $number:literal $field:ident: $type:ty,)* }
    ) => {
        /// The fields of an entity other than its id and its movement.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "camelCase")]
        #[non_exhaustive]
        pub struct Traits {
            $($(#[$always_doc])* pub $always: String,)*
            $(
                $(#[$doc])*
                #[serde(default, skip_serializing_if = "Option::is_none")]
                pub $field: Option<$type>,
            )*
        }

        /// An absent field is unchanged, a present one replaces the old, and `null` deletes it.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "camelCase")]
        #[non_exhaustive]
        pub struct TraitsPatch {
            $(
                $(#[$always_doc])*
                #[serde(default, skip_serializing_if = "Option::is_none")]
                pub $always: Option<String>,
            )*
            $(
                $(#[$doc])*
                #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
                pub $field: Option<Option<$type>>,
            )*
        }

        impl Traits {
            pub(crate) fn apply(&mut self, patch: &TraitsPatch) {
                $(if let Some(value) = &patch.$always { self.$always.clone_from(value); })*
                $(if let Some(value) = &patch.$field { self.$field.clone_from(value); })*
            }

            pub(crate) fn changes_since(&self, old: &Self) -> TraitsPatch {
                TraitsPatch {
                    $($always: (self.$always != old.$always).then(|| self.$always.clone()),)*
                    $($field: (self.$field != old.$field).then(|| self.$field.clone()),)*
                }
            }
        }

        /// Each one's number and name, its form, and whether that is text which holds JSON.
        pub(crate) const TRAIT_FIELDS: &[(u64, &str, u64, bool)] = &[
            $(($always_number, stringify!($always), String::FORM, false),)*
            $(($number, stringify!($field), <$type>::FORM, <$type>::IS_JSON),)*
        ];

        impl TraitsPatch {
            pub(crate) fn write(&self, out: &mut Vec<u8>) {
                $(if let Some(value) = &self.$always { write_field(out, $always_number, Some(value)); })*
                $(if let Some(value) = &self.$field { write_field(out, $number, value.as_ref()); })*
            }

            fn read(
                &mut self,
                number: u64,
                field: Field<'_>,
                other: impl FnOnce(u64, Field<'_>) -> Result<(), DecodeError>,
            ) -> Result<(), DecodeError> {
                match number {
                    $($always_number => self.$always = FieldValue::read(field)?,)*
                    $($number => self.$field = Some(FieldValue::read(field)?),)*
                    _ => other(number, field)?,
                }
                Ok(())
            }
        }
    };
}

traits! {
    always {
        /// `player`; `monster`, `dummy` or `townsfolk`; `loot`, `resource`, `portal`, `object` or `ground`.
        3 kind,
        /// Text for people. It may contain anything.
        4 name,
    }
    sometimes {
        /// The creature, resource or object in the world's content.
        5 template_id: String,
        /// `idle`, `dead`, `away`, `chasing`, `returning`, `ready`, `depleted`, …
        6 state: String,
        /// 0 while dead.
        7 health: u32,
        /// With level, equipment and effects counted in.
        8 max_health: u32,
        /// Of players.
        9 mana: u32,
        /// Of players.
        10 max_mana: u32,
        /// From 1.
        11 level: u32,
        /// Of resource nodes: the gatherings left.
        12 remaining: u32,
        /// Of players: the item template in each slot.
        13 equipment: BTreeMap<String, String>,
        /// The ids of its buffs and debuffs, when it has any.
        14 effects: Vec<String>,
        /// Of loot: what lies there.
        15 items: Vec<ItemAmount>,
        /// Of npcs and objects: the `interactionType`s that it answers.
        16 interactions: Vec<String>,
        /// Of townsfolk who live by their needs: their `Id` in the Life stream.
        17 guid: String,
        /// Of townsfolk who live by their needs: their `CurrentStatus` in the Life stream.
        18 status: String,
        /// The public fields that the world's scripts have set, when there are any.
        19 fields: BTreeMap<String, serde_json::Value>,
        /// Of portals: the zone that it leads to.
        20 destination: String,
        /// Of portals: how many tiles it covers along x, with `position` in the middle.
        21 width: u32,
        /// Of portals: likewise along y.
        22 height: u32,
        /// Of loot: those of its `items` that have data, when any have.
        23 stacks: Vec<StackWithData>,
        /// Of ground: the cells on which each tile lies. Its 8 by 8 cells are numbered row by row.
        24 tiles: BTreeMap<String, Vec<u32>>,
        /// Of ground: the cells that block, whatever the map says.
        25 blocked: Vec<u32>,
        /// Of ground: the cells that are open, whatever the map says.
        26 opened: Vec<u32>,
        /// Of players and creatures that have one.
        27 team: String,
        /// While a cast time runs.
        28 casting: Casting,
    }
}
