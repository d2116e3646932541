//! Checks what scripts pass, and says what is wrong with it.

use crate::content::MAX_NUMBER;
use crate::entity::{Entity, Fighter, Notes, Player, Stack};
use crate::geometry::{Cell, Pos, UNIT};
use crate::ids::{EntityId, HeldStack};
use crate::sorted::VecMap;
use crate::value::Value;
use crate::world::World;
use rhai::Dynamic;
use std::borrow::Borrow;

const MAX_NAME_BYTES: usize = 64;
/// Far off any map, and still far from overflow.
const FARTHEST: i64 = 1_000_000 * UNIT as i64;

pub(super) fn hundredths(number: &Dynamic) -> Result<i64, String> {
    Value::kept(number)?.in_hundredths()
}

/// A whole number is the middle of that cell, and a fraction is meant exactly.
pub(super) fn place(x: &Dynamic, y: &Dynamic) -> Result<Pos, String> {
    let along = |it: &Dynamic| {
        let middle = if it.is_int() { UNIT / 2 } else { 0 };
        hundredths(it).map(|it| it.clamp(-FARTHEST, FARTHEST) as i32 + middle)
    };
    Ok(Pos { x: along(x)?, y: along(y)? })
}

pub(super) fn cell(x: &Dynamic, y: &Dynamic) -> Result<Cell, String> {
    place(x, y).map(Pos::cell)
}

pub(super) fn open_place(world: &World, x: &Dynamic, y: &Dynamic) -> Result<Pos, String> {
    let at = Some(place(x, y)?).filter(|at| !world.walls.blocks(at.cell()));
    at.ok_or_else(|| format!("({x}, {y}) is blocked or off the map"))
}

pub(super) fn amount(asked: i64) -> Result<u32, String> {
    let fitting = u32::try_from(asked).ok().filter(|it| *it <= MAX_NUMBER);
    fitting.ok_or_else(|| format!("{asked} is not from 0 to {MAX_NUMBER}"))
}

pub(super) fn checked_name(name: &str) -> Result<String, String> {
    let fits = (1..=MAX_NAME_BYTES).contains(&name.len());
    fits.then(|| name.to_owned()).ok_or_else(|| format!("a name has 1 to {MAX_NAME_BYTES} bytes"))
}

/// `noun` is what the table holds, such as `item`.
pub(super) fn defined<Id: Ord + Clone + Borrow<str>, T>(
    table: &VecMap<Id, T>,
    noun: &str,
    id: &str,
) -> Result<Id, String> {
    table
        .get_key_value(id)
        .map(|(id, _)| id.clone())
        .ok_or_else(|| format!("there is no {noun} {id:?}"))
}

pub(super) fn existing(world: &World, id: EntityId) -> Result<&Entity, String> {
    if id == Notes::world_id() {
        return Err("`world()` has only variables and timers".into());
    }
    world.entity(id).ok_or_else(|| format!("{id} is not in the world: ask `exists` first"))
}

pub(super) fn player(world: &World, id: EntityId) -> Result<&Player, String> {
    existing(world, id)?.detail.player().ok_or_else(|| format!("{id} is not a player"))
}

pub(super) fn fighter(world: &World, id: EntityId) -> Result<&Fighter, String> {
    existing(world, id)?.detail.fighter().ok_or_else(|| format!("{id} has no health"))
}

pub(super) fn stack(world: &World, HeldStack { holder, id }: HeldStack) -> Result<&Stack, String> {
    let found = world.detail(holder).and_then(|it| it.stacks().find(|it| it.id == id));
    found.ok_or_else(|| format!("{holder} no longer has {id}: ask `exists` first"))
}
