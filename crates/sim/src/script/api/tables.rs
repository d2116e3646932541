//! Tables: rows in the order of their keys, with ranks and ranges.

use super::arguments::{checked_name, existing};
use super::entities::listed;
use crate::entity::{Detail, TableRow};
use crate::ids::EntityId;
use crate::mechanics::rows;
use crate::script::session::{ScriptResult, read, spend, write};
use crate::value::Value;
use crate::world::World;
use rhai::{Array, Dynamic, Engine};

/// In all tables of one zone or service.
const MAX_ROWS: usize = 2_000_000;
const MAX_ROWS_AT_A_TIME: usize = 500;
const MAX_KEY_PARTS: usize = 8;
const MAX_KEY_TEXT_BYTES: usize = 128;
/// A row lasts, so adding one counts as this many operations.
const INSERT_OPERATIONS: u32 = 50;

#[derive(Clone)]
struct Table(String);

fn key(given: &Dynamic) -> Result<Value, String> {
    let is_part = |part: &Value| match part {
        Value::Text(text) => text.len() <= MAX_KEY_TEXT_BYTES,
        other => matches!(other, Value::Bool(_) | Value::Int(_) | Value::Entity(_)),
    };
    let key = Value::kept(given)?;
    let is_key = match &key {
        Value::List(parts) => parts.len() <= MAX_KEY_PARTS && parts.iter().all(is_part),
        single => is_part(single),
    };
    is_key.then_some(key).ok_or_else(|| {
        format!(
            "a key is a whole number, true or false, an entity, a text of up to \
             {MAX_KEY_TEXT_BYTES} bytes, or a list of up to {MAX_KEY_PARTS} of those"
        )
    })
}

fn find(world: &World, Table(name): &Table, given: &Dynamic) -> Result<Option<EntityId>, String> {
    Ok(world.entities.tables.get(name, &key(given)?))
}

fn row(world: &World, id: EntityId) -> Result<&TableRow, String> {
    existing(world, id)?.detail.row().ok_or_else(|| format!("{id} is not a row"))
}

fn take(rows: impl Iterator<Item = EntityId>, count: i64) -> Result<Array, String> {
    let count = usize::try_from(count).ok().filter(|it| *it <= MAX_ROWS_AT_A_TIME);
    let count = count.ok_or_else(|| format!("ask for 0 to {MAX_ROWS_AT_A_TIME} rows at a time"))?;
    let rows = listed(rows.take(count));
    spend(rows.len() as u32);
    Ok(rows)
}

pub(super) fn register_queries(engine: &mut Engine) {
    engine.register_type_with_name::<Table>("Table");
    engine.register_fn("table", |name: &str| read(|_| checked_name(name).map(Table)));
    let len = |table: &mut Table| read(|world| Ok(world.entities.tables.len(&table.0) as i64));
    engine.register_fn("len", len).register_get("len", len);
    engine.register_fn("get", get);
    engine.register_fn("get", |table: Table, key: Dynamic| get(table, key, Dynamic::UNIT));
    engine.register_fn("row", |table: Table, key: Dynamic| {
        read(|world| Ok(find(world, &table, &key)?.map_or(Dynamic::UNIT, Dynamic::from)))
    });
    engine.register_fn("rank", |table: Table, given: Dynamic| {
        read(|world| Ok(world.entities.tables.rank(&table.0, &key(&given)?) as i64))
    });
    engine.register_fn("rows", |table: Table, first: i64, count: i64| {
        read(|world| {
            let first = usize::try_from(first).map_err(|_| "the first row has the rank 0")?;
            take(world.entities.tables.from(&table.0, first).map(|(_, id)| id), count)
        })
    });
    engine.register_fn("rows_between", rows_between);
    engine.register_get("key", |id: &mut EntityId| {
        read(|world| Ok(row(world, *id)?.key.to_script()))
    });
    engine.register_get("value", |id: &mut EntityId| {
        read(|world| Ok(row(world, *id)?.value.to_script()))
    });
}

pub(super) fn register_actions(engine: &mut Engine) {
    engine.register_fn("set", set);
}

fn get(table: Table, key: Dynamic, default: Dynamic) -> ScriptResult<Dynamic> {
    read(|world| {
        let found = find(world, &table, &key)?.map(|id| row(world, id)).transpose()?;
        Ok(found.map_or(default, |row| row.value.to_script()))
    })
}

/// Both ends count, and so does every list that begins with `high`.
fn rows_between(table: Table, low: Dynamic, high: Dynamic, count: i64) -> ScriptResult<Array> {
    read(|world| {
        let (tables, high) = (&world.entities.tables, key(&high)?);
        let is_within = |key: &Value| {
            *key <= high
                || matches!((key, &high), (Value::List(key), Value::List(high)) if key.starts_with(high))
        };
        let rows = tables.from(&table.0, tables.rank(&table.0, &key(&low)?));
        take(rows.take_while(|(key, _)| is_within(key)).map(|(_, id)| id), count)
    })
}

/// Gives the row. `()` deletes it.
fn set(table: Table, given: Dynamic, value: Dynamic) -> ScriptResult<Dynamic> {
    write(|world| match (find(world, &table, &given)?, Value::kept(&value)?) {
        (None, Value::Nothing) => Ok(Dynamic::UNIT),
        (None, _) if world.entities.tables.total_rows() >= MAX_ROWS => {
            Err(format!("the tables of one zone have at most {MAX_ROWS} rows"))
        }
        (None, value) => {
            spend(INSERT_OPERATIONS);
            Ok(Dynamic::from(rows::insert(world, &table.0, key(&given)?, value)))
        }
        (Some(id), Value::Nothing) => {
            if row(world, id)?.contents.as_ref().is_some_and(|it| !it.is_empty()) {
                return Err("the row holds goods: `transfer` or `take` them first".into());
            }
            world.entities.remove(id);
            Ok(Dynamic::UNIT)
        }
        (Some(id), value) => {
            if let Some(Detail::Row(row)) = world.entities.edit_durably(id) {
                row.value = value;
            }
            Ok(Dynamic::from(id))
        }
    })
}
