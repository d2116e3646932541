//! Scripts that give a number in place of the built-in one. Each script is handed what the one
//! before it gave. One that fails, or gives nothing, changes nothing.

use super::storage::max_stack;
use crate::content::{MAX_NUMBER, MAX_SPEED, Stats};
use crate::entity::ItemData;
use crate::geometry::Distance;
use crate::hook_table::Hook;
use crate::ids::{EntityId, ItemId};
use crate::sorted::VecMap;
use crate::time::TENTHS_IN_SECOND;
use crate::value::Value;
use crate::world::World;

const MAX_ITEM_VALUES: usize = 32;
const MAX_ITEM_DATA_BYTES: usize = 1_024;

fn revise<T>(
    world: &mut World,
    hook: Hook,
    mut value: T,
    arguments: impl Fn(&T) -> Vec<Value>,
    accept: impl Fn(&T, Value) -> Result<T, String>,
) -> T {
    for index in 0..world.scripts.listeners(hook).len() {
        let entry = world.scripts.listeners(hook)[index].clone();
        let given = (world.consult)(world, &entry, None, &arguments(&value));
        match given.ok().filter(|it| *it != Value::Nothing).map(|it| accept(&value, it)) {
            Some(Ok(revised)) => value = revised,
            Some(Err(cause)) => {
                let (path, function) = (&entry.script.path, &entry.function);
                let text = format!("{path}: what {function} gave is not used: {cause}");
                world.log_script(true, &text);
            }
            None => {}
        }
    }
    value
}

fn points(given: &Value) -> Result<u32, String> {
    Ok(given.whole()?.clamp(0, MAX_NUMBER.into()) as u32)
}

/// `hit` describes it with a given amount.
pub(crate) fn damage(world: &mut World, amount: u32, hit: impl Fn(u32) -> Value) -> u32 {
    revise(world, Hook::FormulaDamage, amount, |amount| vec![hit(*amount)], |_, it| points(&it))
}

/// One player's share of a kill.
pub(crate) fn experience(world: &mut World, victim: EntityId, player: EntityId, share: u64) -> u64 {
    let kill = |amount: &u64| {
        let amount = Value::Int(amount.cast_signed());
        vec![Value::map([
            ("victim", Value::Entity(victim)),
            ("player", Value::Entity(player)),
            ("amount", amount),
        ])]
    };
    revise(world, Hook::FormulaExperience, share, kill, |_, it| points(&it).map(u64::from))
}

/// By the names that scripts know. The speed is in units a second.
pub(crate) fn stats_by_name(stats: &Stats) -> VecMap<String, Value> {
    let built_in = [
        ("max_health", stats.max_health),
        ("max_mana", stats.max_mana),
        ("power", stats.power),
        ("armour", stats.armour),
        ("crit_percent", stats.crit_percent),
    ];
    let built_in = built_in.into_iter().map(|(name, it)| (name, Value::Int(it.into())));
    let own = stats.own.iter().map(|(id, it)| (id.as_str(), Value::Int((*it).into())));
    let speed = ("speed", Value::hundredths(stats.speed.0 * TENTHS_IN_SECOND));
    built_in.chain(own).chain([speed]).map(|(name, it)| (name.into(), it)).collect()
}

fn members(given: Value) -> Result<VecMap<String, Value>, String> {
    match given {
        Value::Map(members) => Ok(members),
        other => Err(format!("a map is needed, and this is {}", other.kind())),
    }
}

pub(crate) fn stats(world: &mut World, id: EntityId, stats: Stats) -> Stats {
    let arguments = |stats: &Stats| vec![Value::Entity(id), Value::Map(stats_by_name(stats))];
    revise(world, Hook::FormulaStats, stats, arguments, |before, given| {
        let mut stats = before.clone();
        for (name, value) in members(given)? {
            match name.as_str() {
                "max_health" => stats.max_health = points(&value)?.max(1),
                "max_mana" => stats.max_mana = points(&value)?,
                "power" => stats.power = points(&value)?,
                "armour" => stats.armour = points(&value)?,
                "crit_percent" => stats.crit_percent = points(&value)?,
                "speed" => {
                    let step = value.in_hundredths()? / i64::from(TENTHS_IN_SECOND);
                    stats.speed = Distance(step.clamp(0, MAX_SPEED.0.into()) as u32);
                }
                own => {
                    let stat = stats
                        .own
                        .get_mut(own)
                        .ok_or_else(|| format!("there is no stat {own:?}"))?;
                    *stat = value.whole()?.clamp(-i64::from(MAX_NUMBER), MAX_NUMBER.into()) as i32;
                }
            }
        }
        Ok(stats)
    })
}

/// An item goes from zone to zone, so of entities it can name only players.
pub(crate) fn item_data(
    mut values: VecMap<String, Value>,
    is_bound: bool,
) -> Result<ItemData, String> {
    values.retain(|_, value| *value != Value::Nothing);
    let mut is_portable = true;
    let mut note = |value: &mut Value| {
        is_portable &= !matches!(value, Value::Entity(id) if !id.is_player())
            && !matches!(value, Value::Stack(_) | Value::Container(_));
    };
    values.values_mut().for_each(|value| value.each_mut(&mut note));
    if !is_portable {
        return Err("an item's data can name players, and no other entities or items".into());
    }
    let bytes = postcard::serialize_with_flavor(&values, postcard::ser_flavors::Size::default());
    if values.len() > MAX_ITEM_VALUES || !bytes.is_ok_and(|it: usize| it <= MAX_ITEM_DATA_BYTES) {
        return Err(format!(
            "an item has at most {MAX_ITEM_VALUES} variables, of {MAX_ITEM_DATA_BYTES} bytes in all"
        ));
    }
    Ok(ItemData::new(values, is_bound))
}

/// Only for items that do not stack, so that no roll decides how much room is needed. What the
/// item has already stays.
pub(crate) fn new_item(world: &mut World, item: &ItemId, data: &ItemData) -> ItemData {
    if !world.scripts.is_heard(Hook::FormulaNewItem) || max_stack(&world.content, item) > 1 {
        return data.clone();
    }
    let arguments = |_: &ItemData| vec![Value::text(item)];
    revise(world, Hook::FormulaNewItem, data.clone(), arguments, |before, given| {
        let mut values = members(given)?;
        values.extend(before.values().clone());
        item_data(values, before.is_bound())
    })
}
