//! `viewHash`. The fields that it covers are fixed for good: later ones need a later
//! protocol version.

use crate::entity::{Entity, Traits};
use crate::own::{Own, Surroundings};
use crate::values::{Hash, Position};

/// FNV-1a over a line of values, each followed by `|`.
struct Line(u64);

impl Line {
    fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    fn text(self, text: &str) -> Self {
        let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        Self(step(text.bytes().fold(self.0, step), b'|'))
    }

    fn number(self, number: impl itoa::Integer) -> Self {
        self.text(itoa::Buffer::new().format(number))
    }

    /// The items' values, and then an empty one.
    fn list<T>(
        self,
        items: impl IntoIterator<Item = T>,
        each: impl FnMut(Self, T) -> Self,
    ) -> Self {
        items.into_iter().fold(self, each).text("")
    }
}

/// The finaliser of SplitMix64.
fn mix(value: u64) -> u64 {
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

pub(crate) fn of_traits(id: &str, traits: &Traits) -> u64 {
    let line = Line::new().text(id).text(&traits.kind).text(&traits.name);
    let line = [&traits.template_id, &traits.state]
        .into_iter()
        .fold(line, |line, text| line.text(text.as_deref().unwrap_or("")));
    let Traits { health, max_health, mana, max_mana, level, remaining, .. } = *traits;
    [health, max_health, mana, max_mana, level, remaining]
        .into_iter()
        .fold(line, |line, number| match number {
            Some(number) => line.number(number),
            None => line.text(""),
        })
        .list(traits.equipment.iter().flatten(), |line, (slot, item)| line.text(slot).text(item))
        .list(traits.effects.iter().flatten(), |line, effect| line.text(effect))
        .list(traits.items.iter().flatten(), |line, item| line.text(&item.id).number(item.quantity))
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
        .number(own.gold)
        .number(own.experience)
        .list(&own.inventory, |line, it| {
            line.number(it.slot).text(&it.item_id).text(&it.template_id).number(it.quantity)
        })
        .list(&own.equipment, |line, (slot, it)| line.text(slot).text(&it.item_id))
        .list(&own.cooldowns, |line, (id, tick)| line.text(id).number(*tick))
        .list(&own.quests, |line, quest| {
            let line = line.text(&quest.quest_id).text(&quest.status);
            line.list(&quest.objectives, |line, objective| line.number(objective.current))
        });
    mix(line.0)
}

pub(crate) fn of_world(world: &Surroundings) -> u64 {
    mix(Line::new()
        .text(&world.time)
        .text(&world.weather)
        .number(world.chunk_x)
        .number(world.chunk_y)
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
