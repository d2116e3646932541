//! `viewHash`. The fields that it covers are fixed for good: later ones need a later
//! protocol version.

use crate::entity::{Entity, Traits};
use crate::own::{Own, Surroundings};
use crate::values::{Hash, Position};
use std::fmt::{self, Display, Write};

/// FNV-1a over a line of values, each followed by `|`.
struct Line(u64);

impl Write for Line {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        self.0 = text.bytes().fold(self.0, step);
        Ok(())
    }
}

impl Line {
    fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    fn value(mut self, value: impl Display) -> Self {
        write!(self, "{value}|").expect("hashing cannot fail");
        self
    }

    fn optional(self, value: Option<impl Display>) -> Self {
        match value {
            Some(value) => self.value(value),
            None => self.value(""),
        }
    }

    /// The items' values, and then an empty one.
    fn list<T>(
        self,
        items: impl IntoIterator<Item = T>,
        each: impl FnMut(Self, T) -> Self,
    ) -> Self {
        items.into_iter().fold(self, each).value("")
    }
}

/// The finaliser of SplitMix64.
fn mix(value: u64) -> u64 {
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

pub(crate) fn of_traits(id: &str, traits: &Traits) -> u64 {
    let line = Line::new().value(id).value(&traits.kind).value(&traits.name);
    let line = line.optional(traits.template_id.as_ref()).optional(traits.state.as_ref());
    let Traits { health, max_health, mana, max_mana, level, remaining, .. } = *traits;
    [health, max_health, mana, max_mana, level, remaining]
        .into_iter()
        .fold(line, Line::optional)
        .list(traits.equipment.iter().flatten(), |line, (slot, item)| line.value(slot).value(item))
        .list(traits.effects.iter().flatten(), Line::value)
        .list(traits.items.iter().flatten(), |line, item| line.value(&item.id).value(item.quantity))
        .0
}

pub(crate) fn of_entity(traits: u64, direction: u16, position: Option<Position>) -> u64 {
    let unplaced = mix(traits ^ u64::from(direction));
    let bits =
        |at: Position| u64::from(at.x.0.cast_unsigned()) << 32 | u64::from(at.y.0.cast_unsigned());
    position.map_or(unplaced, |at| mix(unplaced ^ bits(at)))
}

pub(crate) fn of_own(own: &Own) -> u64 {
    let line = Line::new()
        .value(own.gold)
        .value(own.experience)
        .list(&own.inventory, |line, it| {
            line.value(it.slot).value(&it.item_id).value(&it.template_id).value(it.quantity)
        })
        .list(&own.equipment, |line, (slot, it)| line.value(slot).value(&it.item_id))
        .list(&own.cooldowns, |line, (id, tick)| line.value(id).value(tick))
        .list(&own.quests, |line, quest| {
            let line = line.value(&quest.quest_id).value(&quest.status);
            line.list(&quest.objectives, |line, objective| line.value(objective.current))
        });
    mix(line.0)
}

pub(crate) fn of_world(world: &Surroundings) -> u64 {
    mix(Line::new()
        .value(&world.time)
        .value(&world.weather)
        .value(world.chunk_x)
        .value(world.chunk_y)
        .0)
}

/// What a snapshot's `viewHash` should be. Positions count unless the snapshot is a relay delta
/// without `positions`.
pub fn view_hash<'a>(
    entities: impl IntoIterator<Item = &'a Entity>,
    own: &Own,
    world: &Surroundings,
    with_positions: bool,
) -> Hash {
    let each = entities.into_iter().map(|entity| {
        let position = with_positions.then_some(entity.position);
        of_entity(of_traits(&entity.id, &entity.traits), entity.direction, position)
    });
    Hash(each.fold(of_own(own).wrapping_add(of_world(world)), u64::wrapping_add))
}
