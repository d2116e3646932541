//! The intents that scripts add: a world's own actions, and answers in a dialogue.

use super::runner;
use crate::content::{ArgumentKind, Handled, MAX_MAP_SIDE};
use crate::geometry::{Cell, Distance};
use crate::hook_table::Hook;
use crate::ids::{EntityId, HeldStack, StackId};
use crate::input::Action;
use crate::mechanics::storage::Storage;
use crate::mechanics::{hooks, reach, vetoes, vitals};
use crate::refusal::Refusal;
use crate::sorted::VecMap;
use crate::value::Value;
use crate::world::World;

/// The script is called only with arguments that are as declared, and never with others.
pub(crate) fn custom(
    world: &mut World,
    actor: EntityId,
    name: &str,
    given: &VecMap<String, Value>,
) -> Result<(), Refusal> {
    let content = world.content.clone();
    let intent = content.scripting.intents.get(name).ok_or(Refusal::UnknownIntent)?;
    let function = Handled::Intent.function(name);
    let script = world.scripts.defining(&function).ok_or(Refusal::UnknownIntent)?;
    vitals::ensure_ready(world, actor, name)?;
    let mut arguments = VecMap::new();
    for (key, argument) in &intent.arguments {
        match given.get(key).filter(|value| **value != Value::Nothing) {
            Some(value) => {
                drop(arguments.insert(key.clone(), checked(world, actor, &argument.kind, value)?))
            }
            None if argument.is_optional => {}
            None => return Err(Refusal::InvalidArguments),
        }
    }
    if let Some(range) = intent.range {
        ensure_in_range(world, actor, &arguments, range)?;
    }
    if world.scripts.is_heard(Hook::BeforeAction) {
        let action = Action::Custom { name: name.into(), arguments: arguments.clone() };
        vetoes::before_action(world, actor, &action)?;
    }
    runner::run(world, &script, Some(actor), &[Value::Entity(actor), Value::Map(arguments)])?;
    vitals::start_cooldown(world, actor, name, intent.cooldown);
    Ok(())
}

fn ensure_in_range(
    world: &World,
    actor: EntityId,
    arguments: &VecMap<String, Value>,
    range: Distance,
) -> Result<(), Refusal> {
    if let [Some(&Value::Int(x)), Some(&Value::Int(y))] = ["x", "y"].map(|axis| arguments.get(axis))
    {
        let [x, y] = [x, y].map(|it| it.clamp(-1, MAX_MAP_SIDE.into()) as i32);
        if !(Cell { x, y }).centre().is_within(range, world.position(actor)?) {
            return Err(Refusal::OutOfRange);
        }
    }
    arguments.values().try_for_each(|value| match value {
        Value::Entity(target) => reach::ensure_entity(world, actor, *target, range),
        _ => Ok(()),
    })
}

fn checked(
    world: &World,
    actor: EntityId,
    kind: &ArgumentKind,
    value: &Value,
) -> Result<Value, Refusal> {
    let fits = match (kind, value) {
        (ArgumentKind::Bool, Value::Bool(_)) => true,
        (ArgumentKind::Int { min, max }, Value::Int(number)) => (min..=max).contains(&number),
        (ArgumentKind::Text { max_chars }, Value::Text(text)) => {
            text.chars().count() <= *max_chars as usize
        }
        (ArgumentKind::OneOf(words), Value::Text(text)) => words.contains(text),
        (ArgumentKind::Entity, Value::Text(id)) => {
            let id = reach::as_seen_by(world, actor, id.parse().unwrap_or(EntityId::NOBODY));
            return world.entity(id).map(|_| Value::Entity(id)).ok_or(Refusal::InvalidTarget);
        }
        (ArgumentKind::Item, Value::Text(id)) => {
            let stack = id.parse().ok().and_then(|id| stack_at_hand(world, actor, id));
            return stack.map(Value::Stack).ok_or(Refusal::UnknownItem);
        }
        _ => false,
    };
    if fits { Ok(value.clone()) } else { Err(Refusal::InvalidArguments) }
}

/// In the bag, worn, or still in the slots where the open panel shows it.
fn stack_at_hand(world: &World, actor: EntityId, id: StackId) -> Option<HeldStack> {
    let player = world.player(actor).ok()?;
    if player.bag.values().chain(player.equipment.values()).any(|it| it.id == id) {
        return Some(HeldStack { holder: actor, id });
    }
    let mut shown = player.panel.as_ref()?.slots().map(|(holder, _)| holder);
    let has_it = |holder: &&_| {
        Storage::of(world, holder).is_ok_and(|it| it.stacks.values().any(|it| it.id == id))
    };
    shown.find(has_it).map(|holder| HeldStack { holder: holder.entity, id })
}

/// Only a choice that was offered can be made, and only once.
pub(crate) fn choose(
    world: &mut World,
    actor: EntityId,
    speaker: EntityId,
    index: i64,
) -> Result<(), Refusal> {
    let offered = world.player(actor)?.choices.as_ref().filter(|(asker, _)| *asker == speaker);
    let choice = offered.and_then(|(_, choices)| choices.get(usize::try_from(index).ok()?));
    let choice = choice.ok_or(Refusal::InvalidChoice)?.clone();
    reach::ensure_in_interact_range(world, actor, reach::as_seen_by(world, actor, speaker))?;
    if let Some(player) = world.player_mut(actor) {
        player.choices = None;
    }
    hooks::trigger(world, Hook::Choice, || {
        vec![Value::Entity(actor), Value::Entity(speaker), Value::Text(choice)]
    });
    Ok(())
}
