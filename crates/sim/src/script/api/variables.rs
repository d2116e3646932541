//! Variables and timers, on entities and on items.

use super::arguments::{checked_name, existing, hundredths, stack};
use crate::entity::{Notes, Timer};
use crate::hook_table::Hook;
use crate::ids::{EntityId, HeldStack};
use crate::mechanics::{formulas, vitals};
use crate::script::session::{ScriptResult, read, write};
use crate::sorted::VecMap;
use crate::time::{Period, Time};
use crate::value::Value;
use crate::world::World;
use rhai::{Dynamic, Engine};

/// Variables, and also timers. The world's own notes hold ten times as many.
const MAX_NOTES: usize = 100;
const MAX_TIMER_SECONDS: i64 = 365 * 24 * 3600;

/// In 1973. A smaller number was meant as a delay.
const FIRST_DATE: u64 = 100_000_000;
/// The end of the year 9999. A date in milliseconds is later.
const LAST_DATE: u64 = 253_402_300_799;

pub(super) fn register_queries(engine: &mut Engine) {
    engine.register_fn("get", get).register_fn("get", get_of_item);
    engine.register_fn("get", |id: EntityId, name: &str| get(id, name, Dynamic::UNIT));
    engine.register_fn("get", |held: HeldStack, name: &str| get_of_item(held, name, Dynamic::UNIT));
}

pub(super) fn register_actions(engine: &mut Engine) {
    engine.register_fn("set", set).register_fn("set", set_of_item);
    engine.register_fn("after", after);
    engine.register_fn("after", |id: EntityId, seconds: Dynamic, name: &str| {
        after(id, seconds, name, Dynamic::UNIT)
    });
    engine.register_fn("at", at);
    engine
        .register_fn("at", |id: EntityId, date: i64, name: &str| at(id, date, name, Dynamic::UNIT));
    engine.register_fn("cancel", |id: EntityId, name: &str| {
        write(|world| Ok(notes_of(world, id)?.timers.remove(name).is_some()))
    });
}

fn get(id: EntityId, name: &str, default: Dynamic) -> ScriptResult<Dynamic> {
    read(|world| {
        let detail = if id == Notes::world_id() {
            world.detail(id)
        } else {
            Some(&*existing(world, id)?.detail)
        };
        Ok(detail.and_then(|it| it.notes()?.variables.get(name)).map_or(default, Value::to_script))
    })
}

fn get_of_item(held: HeldStack, name: &str, default: Dynamic) -> ScriptResult<Dynamic> {
    read(|world| Ok(stack(world, held)?.data.values().get(name).map_or(default, Value::to_script)))
}

fn notes_of(world: &mut World, id: EntityId) -> Result<&mut Notes, String> {
    world.notes_mut(id).ok_or_else(|| format!("{id} is gone, or cannot have variables and timers"))
}

fn insert<T>(
    id: EntityId,
    entries: &mut VecMap<String, T>,
    name: String,
    value: T,
) -> Result<(), String> {
    let most = if id == Notes::world_id() { 10 * MAX_NOTES } else { MAX_NOTES };
    if entries.len() >= most && !entries.contains_key(&name) {
        return Err(format!("{id} has {most} of these already"));
    }
    // Most objects have one, and a list that grows by itself makes room for four.
    if entries.is_empty() {
        *entries = VecMap::with_capacity(1);
    }
    entries.insert(name, value);
    Ok(())
}

/// A formula may read any variable.
fn refresh_stats(world: &mut World, id: EntityId) {
    if world.scripts.is_heard(Hook::FormulaStats) {
        vitals::refresh(world, id);
    }
}

/// `()` deletes the variable.
fn set(id: EntityId, name: &str, value: Dynamic) -> ScriptResult<()> {
    write(|world| {
        let (name, value) = (checked_name(name)?, Value::kept(&value)?);
        let variables = &mut notes_of(world, id)?.variables;
        if value == Value::Nothing {
            variables.remove(&name);
        } else {
            insert(id, variables, name, value)?;
        }
        refresh_stats(world, id);
        Ok(())
    })
}

fn set_of_item(held: HeldStack, name: &str, value: Dynamic) -> ScriptResult<()> {
    write(|world| {
        let old = &stack(world, held)?.data;
        let mut values = old.values().clone();
        values.insert(checked_name(name)?, Value::kept(&value)?);
        let new = formulas::item_data(values, old.is_bound())?;
        let stack = world.entities.edit_durably(held.holder).and_then(|it| it.stack_mut(held.id));
        stack.into_iter().for_each(|stack| stack.data = new.clone());
        refresh_stats(world, held.holder);
        Ok(())
    })
}

fn after(id: EntityId, seconds: Dynamic, name: &str, data: Dynamic) -> ScriptResult<()> {
    write(|world| {
        let hundredths = hundredths(&seconds)?;
        if !(0..=MAX_TIMER_SECONDS * 100).contains(&hundredths) {
            return Err(format!("a timer runs for 0 to {MAX_TIMER_SECONDS} seconds"));
        }
        let rate = world.rate();
        let ticks = (hundredths.cast_unsigned() * u64::from(rate.per_second())).div_ceil(100);
        let at = world.time().after(Period(ticks.max(1) as u32 * rate.period().0));
        let (name, data) = (checked_name(name)?, Value::kept(&data)?);
        insert(id, &mut notes_of(world, id)?.timers, name, Timer { at, data, date: None })?;
        world.entities.wake_by(id, at);
        Ok(())
    })
}

fn at(id: EntityId, date: i64, name: &str, data: Dynamic) -> ScriptResult<()> {
    write(|world| {
        let seconds = u64::try_from(date)
            .ok()
            .filter(|it| (FIRST_DATE.min(world.date())..=LAST_DATE).contains(it));
        let date = seconds.ok_or_else(|| {
            format!("{date} is no date in seconds since 1970, such as `now() + 60`")
        })?;
        let timer = Timer { at: Time(0), data: Value::kept(&data)?, date: Some(date) };
        insert(id, &mut notes_of(world, id)?.timers, checked_name(name)?, timer)
    })
}
