//! Brings a blob of an older format up to today's, a version at a time, as it is read.
//!
//! A step edits the MessagePack tree, so it needs no old copy of the sim's types. To change the
//! format, add one to [`STEPS`].

use rmpv::Value;

/// Of the bytes in rows. The database's tables have a version of their own.
pub(super) const FORMAT_VERSION: u8 = STEPS.len() as u8 + 1;

/// What a blob holds.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Character,
    Checkpoint,
    Images,
    Message,
    News,
    Transfers,
    /// A call's result, or a webhook's data.
    Value,
}

/// `None` when the tree has not the shape that its version gave it.
type Step = fn(Kind, &mut Value) -> Option<()>;

/// The first leads from version 1 to 2.
const STEPS: &[Step] = &[to_version_2];

/// `version` is from 1 to [`FORMAT_VERSION`]. `None` for damage.
pub(super) fn upgrade(kind: Kind, version: u8, mut bytes: &[u8]) -> Option<Vec<u8>> {
    let mut tree = rmpv::decode::read_value(&mut bytes).ok()?;
    STEPS[usize::from(version) - 1..].iter().try_for_each(|step| step(kind, &mut tree))?;
    let mut upgraded = Vec::new();
    rmpv::encode::write_value(&mut upgraded, &tree).ok()?;
    Some(upgraded)
}

fn items(list: &mut Value) -> Option<&mut Vec<Value>> {
    if let Value::Array(items) = list { Some(items) } else { None }
}

fn fields(map: &mut Value) -> Option<&mut Vec<(Value, Value)>> {
    if let Value::Map(fields) = map { Some(fields) } else { None }
}

fn field<'a>(map: &'a mut Value, name: &str) -> Option<&'a mut Value> {
    fields(map)?.iter_mut().find(|(key, _)| key.as_str() == Some(name)).map(|(_, value)| value)
}

fn take(map: &mut Value, name: &str) -> Option<Value> {
    field(map, name).map(|value| std::mem::replace(value, Value::Nil))
}

/// Where version 1 counted ticks, in each kind of entity. `*` is every value of a map or a list.
const DEADLINES: [(&str, &[&str]); 7] = [
    ("Player", &["away_since", "trading/open/expires_at", "trading/invitations/*/expires_at"]),
    ("Creature", &["think_at", "search_again_at", "mind/Returning/give_up_at"]),
    ("Loot", &["reserved_until", "expires_at"]),
    ("Node", &["regrow_at"]),
    ("World", &["timers/*/at"]),
    ("*", &["notes/timers/*/at"]),
    (
        "*",
        &[
            "fighter/cooldowns/*",
            "fighter/effects/*/until",
            "fighter/fighting_until",
            "fighter/pulse_at",
            "fighter/respawn_at",
        ],
    ),
];

/// What the path does not lead to is absent, and stays so.
fn tenths_to_sixtieths(tree: &mut Value, path: &str) {
    let (name, rest) = path.split_once('/').unwrap_or((path, ""));
    match (name, tree) {
        ("", number) => {
            number.as_u64().into_iter().for_each(|it| *number = it.saturating_mul(6).into())
        }
        ("*", Value::Array(items)) => items.iter_mut().for_each(|it| tenths_to_sixtieths(it, rest)),
        (_, Value::Map(fields)) => {
            let named =
                fields.iter_mut().filter(|(key, _)| name == "*" || key.as_str() == Some(name));
            named.for_each(|(_, it)| tenths_to_sixtieths(it, rest));
        }
        _ => {}
    }
}

/// Of a list of ids, each with its entity.
fn convert_deadlines(entities: &mut Value) -> Option<()> {
    for entry in items(entities)? {
        let entity = items(entry)?.get_mut(1)?;
        tenths_to_sixtieths(entity, "body/wake_at");
        convert_deadlines_in(field(entity, "detail")?);
    }
    Some(())
}

fn convert_deadlines_in(detail: &mut Value) {
    for (kind, paths) in DEADLINES {
        for (_, it) in fields(detail)
            .into_iter()
            .flatten()
            .filter(|(key, _)| kind == "*" || key.as_str() == Some(kind))
        {
            paths.iter().for_each(|path| tenths_to_sixtieths(it, path));
        }
    }
}

/// A zone names its map, deadlines count in sixtieths of a second, and images and remembered intents
/// lose their field names.
fn to_version_2(kind: Kind, tree: &mut Value) -> Option<()> {
    match kind {
        Kind::Character => {
            let mut detail = Value::Map(vec![("Player".into(), take(tree, "player")?)]);
            convert_deadlines_in(&mut detail);
            *field(tree, "player")? = take(&mut detail, "Player")?;
        }
        Kind::Checkpoint => {
            convert_deadlines(field(tree, "entities")?)?;
            let head = field(tree, "head")?;
            let zone = field(head, "zone")?.clone();
            fields(head)?.push(("map".into(), zone));
        }
        Kind::Images => {
            let images = items(tree)?.get_mut(1)?;
            if !images.is_nil() {
                ["added", "changed"]
                    .into_iter()
                    .try_for_each(|it| convert_deadlines(field(images, it)?))?;
                for entry in items(field(images, "remembered")?)? {
                    *entry = flatten_remembered(entry)?;
                }
                let lists = ["added", "changed", "removed", "remembered"].into_iter();
                *images =
                    Value::Array(lists.map(|name| take(images, name)).collect::<Option<_>>()?);
            }
        }
        Kind::Message | Kind::News | Kind::Transfers | Kind::Value => {}
    }
    Some(())
}

fn flatten_remembered(entry: &mut Value) -> Option<Value> {
    let [player, receipt, answer] = &mut items(entry)?[..] else { return None };
    let stamp = &mut take(answer, "stamp")?;
    Some(Value::Array(vec![
        player.clone(),
        take(receipt, "client")?,
        take(receipt, "intent")?,
        take(stamp, "index")?,
        take(stamp, "order")?,
        take(stamp, "hash")?,
        take(answer, "refusal")?,
    ]))
}

#[cfg(test)]
mod tests {
    use crate::format::state::decode_state;
    use crate::rows::TickRow;
    use rusqlite::Connection;

    /// A deadline that was left in tenths would be a multiple of six only by chance.
    #[test]
    fn every_deadline_of_version_1_is_counted_in_sixtieths() {
        let path = "/../truetick/tests/fixtures/rules-1/data/world.sqlite?immutable=1";
        let old = Connection::open(format!("file:{}{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let blobs = |sql: &str| -> Vec<Vec<u8>> {
            let mut statement = old.prepare(sql).unwrap();
            statement.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
        };
        let mut text = String::new();
        for state in blobs("SELECT state FROM checkpoints") {
            text += &format!("{:?}", decode_state(&state, "").unwrap());
        }
        for state in blobs("SELECT state FROM characters WHERE state IS NOT NULL") {
            text += &format!(
                "{:?}",
                crate::decode_character(truetick_sim::EntityId::player(1), &state).unwrap()
            );
        }
        for images in blobs("SELECT images FROM ticks") {
            text +=
                &format!("{:?}", TickRow { images, ..TickRow::default() }.decode_images().unwrap());
        }
        let pieces: Vec<_> = text.split("Time(").collect();
        assert!(pieces.len() > 100);
        for pair in pieces.windows(2) {
            let time: u64 = pair[1].split(')').next().unwrap().parse().unwrap();
            assert_eq!(time % 6, 0, "{}", &pair[0][pair[0].len().saturating_sub(60)..]);
        }
    }
}
