//! Reads the map with which a script describes a panel.

use crate::entity::{Click, Element};
use crate::ids::Holder;
use crate::mechanics::storage::Storage;
use crate::sorted::VecMap;
use crate::value::Value;
use crate::world::World;

const MAX_ELEMENTS: usize = 512;
const MAX_SLOTS: usize = 2_000;

type Rows = Vec<Vec<Element>>;

/// Whatever is left in it at the end is a mistake.
struct Members(VecMap<String, Value>);

impl Members {
    fn take(&mut self, key: &str) -> Option<Value> {
        self.0.remove(key).filter(|it| *it != Value::Nothing)
    }

    fn text(&mut self, key: &str) -> Result<String, String> {
        self.take(key).map_or(Ok(String::new()), text)
    }

    fn finish<T>(self, read: T) -> Result<T, String> {
        self.0.keys().next().map_or(Ok(read), |key| Err(format!("`{key}` means nothing there")))
    }
}

fn text(value: Value) -> Result<String, String> {
    match value {
        Value::Text(text) => Ok(text),
        Value::Int(number) => Ok(number.to_string()),
        Value::Fraction(number) => Ok(number.decimal().to_string()),
        other => Err(format!("text is needed, and this is {}", other.kind())),
    }
}

fn list(value: Value) -> Vec<Value> {
    let items = if let Value::List(items) = value { items } else { vec![value] };
    // So that `if … { … }` can leave something out.
    items.into_iter().filter(|it| *it != Value::Nothing).collect()
}

/// Its title and its rows. `None` for `()`.
pub(super) fn read(world: &World, given: Value) -> Result<Option<(String, Rows)>, String> {
    let mut panel = match given {
        Value::Nothing => return Ok(None),
        Value::Map(members) => Members(members),
        other => {
            return Err(format!(
                "a map with `title` and `rows` is needed, and this is {}",
                other.kind()
            ));
        }
    };
    let (title, rows) = (panel.text("title")?, panel.take("rows").map(list).unwrap_or_default());
    let row = |(index, row): (usize, Value)| {
        let elements = list(row).into_iter().map(|it| element(world, it));
        elements.collect::<Result<_, _>>().map_err(|cause| format!("row {}: {cause}", index + 1))
    };
    let rows: Rows = rows.into_iter().enumerate().map(row).collect::<Result<_, _>>()?;
    let slots =
        |it: &Element| if let Element::Slots { count, .. } = it { usize::from(*count) } else { 0 };
    if rows.iter().flatten().count() > MAX_ELEMENTS
        || rows.iter().flatten().map(slots).sum::<usize>() > MAX_SLOTS
    {
        return Err(format!("a panel has at most {MAX_ELEMENTS} elements and {MAX_SLOTS} slots"));
    }
    panel.finish(Some((title, rows)))
}

fn element(world: &World, given: Value) -> Result<Element, String> {
    let Value::Map(members) = given else { return text(given).map(Element::Text) };
    let mut it = Members(members);
    let element = if let Some(heading) = it.take("heading") {
        Element::Heading(text(heading)?)
    } else if let Some(lines) = it.take("list") {
        Element::List(list(lines).into_iter().map(text).collect::<Result<_, _>>()?)
    } else if let Some(sprite) = it.take("picture") {
        Element::Picture { sprite: text(sprite)?, label: it.text("label")? }
    } else if let Some(name) = it.take("field") {
        let value = it.take("value").unwrap_or(Value::text(""));
        if !matches!(value, Value::Text(_) | Value::Int(_) | Value::Bool(_)) {
            return Err("a field's `value` is text, a whole number, or true or false".into());
        }
        Element::Field { name: text(name)?, label: it.text("label")?, value }
    } else if let Some(label) = it.take("button") {
        let click = click(world, &mut it)?.ok_or("a button needs an `intent`")?;
        Element::Button {
            label: text(label)?,
            click,
            is_enabled: it.take("enabled") != Some(Value::Bool(false)),
        }
    } else if let Some(holder) = it.take("slots") {
        slots(world, holder, &mut it)?
    } else {
        return Err(
            "a map needs one of `heading`, `list`, `picture`, `field`, `button` and `slots`".into(),
        );
    };
    it.finish(element)
}

fn slots(world: &World, holder: Value, rest: &mut Members) -> Result<Element, String> {
    let holder = match holder {
        Value::Entity(id) => Some(Holder::from(id)),
        Value::Container(holder) => Some(*holder),
        _ => None,
    };
    let found = holder.and_then(|holder| Some((Storage::of(world, &holder).ok()?, holder)));
    let (Storage { stacks, slots, .. }, holder) =
        found.ok_or("`slots` is a player, a container or an object")?;
    let count = stacks.keys().last().map_or(slots, |last| slots.max(last + 1));
    Ok(Element::Slots {
        label: rest.text("label")?,
        holder,
        count,
        stacks: stacks.clone(),
        click: click(world, rest)?,
    })
}

fn click(world: &World, members: &mut Members) -> Result<Option<Click>, String> {
    let Some(intent) = members.take("intent").map(text).transpose()? else { return Ok(None) };
    let declared = world
        .content
        .scripting
        .intents
        .get(&intent)
        .ok_or_else(|| format!("there is no intent {intent:?}"))?;
    let arguments = match members.take("arguments") {
        None => VecMap::new(),
        Some(Value::Map(arguments)) => arguments,
        Some(other) => return Err(format!("`arguments` is a map, and this is {}", other.kind())),
    };
    if let Some(key) = arguments.keys().find(|key| !declared.arguments.contains_key(*key)) {
        return Err(format!("the intent {intent:?} has no argument `{key}`"));
    }
    Ok(Some(Click { intent, arguments }))
}
