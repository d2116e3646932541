//! The events that are frequent enough to have records of their own, written and read.

use super::confirmations::{read_truth, write_stamp};
use crate::combat::Launch;
use crate::dialect::Dialect;
use crate::encoding::{DecodeError, FieldValue, Put, Reader, write_field};
use crate::event::{Event, RelayedAction};
use crate::numbers::action_field::{INTERACTION_TYPE, SKILL_ID, SUB_ACTION, TARGET, TARGET_ID};
use crate::numbers::record;
use crate::values::{ItemAmount, Position};

/// A value in a record, with nothing to say its name or form.
trait Plain: Default {
    /// What the other SDKs know it by.
    fn form(&self) -> &'static str;

    fn put(&self, out: &mut Vec<u8>);

    fn take(from: &mut Reader<'_>) -> Result<Self, DecodeError>;
}

macro_rules! plain {
    ($($form:literal $type:ty: |$it:ident, $out:ident| $put:expr, |$from:ident| $take:expr;)*) => {$(
        impl Plain for $type {
            fn form(&self) -> &'static str {
                $form
            }

            fn put(&self, $out: &mut Vec<u8>) {
                let $it = self;
                $put
            }

            fn take($from: &mut Reader<'_>) -> Result<Self, DecodeError> {
                Ok($take)
            }
        }
    )*};
}

plain! {
    "text" String: |it, out| out.text(it), |from| from.text()?;
    "maybeText" Option<String>:
        |it, out| out.text(it.as_deref().unwrap_or_default()),
        |from| Some(from.text()?).filter(|it| !it.is_empty());
    "number" u32: |it, out| out.varint((*it).into()), |from| from.varint()?;
    "flag" bool: |it, out| out.push((*it).into()), |from| from.byte()? != 0;
    "position" Position: |it, out| out.position(*it), |from| from.position()?;
    "items" Vec<ItemAmount>:
        |it, out| {
            out.varint(it.len() as u64);
            for ItemAmount { id, quantity } in it {
                out.text(id);
                out.varint(*quantity);
            }
        },
        |from| (0..from.varint::<u32>()?)
            .map(|_| Ok(ItemAmount { id: from.text()?, quantity: from.varint()? }))
            .collect::<Result<_, DecodeError>>()?;
}

/// Each line has a record's number, the first dialect that has it, its values, and their event.
macro_rules! records {
    ($($number:literal $since:ident [$($field:ident),*] ($($event:tt)*),)*) => {
        fn write_plain(event: &Event, dialect: Dialect, out: &mut Vec<u8>) -> bool {
            match event {
                $($($event)* if dialect >= Dialect::$since => {
                    out.tagged($number, |out| { $($field.put(out);)* });
                })*
                _ => return false,
            }
            true
        }

        /// Each record's number, an example of its event, and the names and forms of its values.
        pub(super) fn layouts() -> Vec<(u8, Event, Vec<(&'static str, &'static str)>)> {
            vec![$({
                $(let $field = Default::default();)*
                let values = vec![$((stringify!($field), Plain::form(&$field))),*];
                ($number, $($event)*, values)
            }),*]
        }

        fn read_plain(number: u8, mut body: Reader<'_>) -> Result<Option<Event>, DecodeError> {
            Ok(match number {
                $($number => {
                    $(let $field = Plain::take(&mut body)?;)*
                    Some($($event)*)
                })*
                _ => None,
            })
        }
    };
}

records! {
    4 BinaryV1 [source_id, target_id, damage, is_crit, damage_type]
        (Event::Damage { source_id, target_id, damage, is_crit, damage_type }),
    5 BinaryV1 [projectile_id, source_id, skill_id, from, to]
        (Event::ProjectileLaunched(Launch { projectile_id, source_id, skill_id, from, to })),
    6 BinaryV1 [projectile_id, position, target_id]
        (Event::ProjectileEnded { projectile_id, position, target_id }),
    8 BinaryV2 [source_id, target_id, amount] (Event::Heal { source_id, target_id, amount }),
    9 BinaryV2 [target_id, killer_id] (Event::Death { target_id, killer_id }),
    10 BinaryV2 [loot_id, items, position] (Event::LootDrop { loot_id, items, position }),
    11 BinaryV2 [player_id, name, channel, message]
        (Event::Chat { player_id, name, channel, message, to: None }),
    12 BinaryV2 [source_id, skill_id, from, target]
        (Event::SkillReleased { source_id, skill_id, from, target }),
}

/// Returns whether the event has a record in this dialect.
pub(crate) fn write_event(event: &Event, dialect: Dialect, out: &mut Vec<u8>) -> bool {
    let Event::Action(action) = event else { return write_plain(event, dialect, out) };
    let is_stamped = dialect != Dialect::Lean;
    out.tagged(if is_stamped { record::ACTION } else { record::UNSTAMPED_ACTION }, |out| {
        out.text(&action.character_id);
        out.text(&action.action);
        out.position(action.position);
        if is_stamped {
            write_stamp(out, &action.server_truth);
        }
        action.target.iter().for_each(|it| write_field(out, TARGET, Some(it)));
        let texts = [
            (TARGET_ID, &action.target_id),
            (SKILL_ID, &action.skill_id),
            (INTERACTION_TYPE, &action.interaction_type),
            (SUB_ACTION, &action.sub_action),
        ];
        for (number, text) in texts.into_iter().filter(|(_, text)| text.is_some()) {
            write_field(out, number, text.as_ref());
        }
    });
    true
}

/// `None` for a record of a later version.
pub(super) fn read_event(
    number: u8,
    mut body: Reader<'_>,
    tick: u64,
) -> Result<Option<Event>, DecodeError> {
    if !matches!(number, record::ACTION | record::UNSTAMPED_ACTION) {
        return read_plain(number, body);
    }
    let mut action = RelayedAction {
        character_id: body.text()?,
        action: body.text()?,
        position: body.position()?,
        server_truth: read_truth(&mut body, tick, number == record::ACTION)?,
        ..Default::default()
    };
    while body.has_more() {
        match body.field()? {
            (TARGET, field) => action.target = FieldValue::read(field)?,
            (TARGET_ID, field) => action.target_id = FieldValue::read(field)?,
            (SKILL_ID, field) => action.skill_id = FieldValue::read(field)?,
            (INTERACTION_TYPE, field) => action.interaction_type = FieldValue::read(field)?,
            (SUB_ACTION, field) => action.sub_action = FieldValue::read(field)?,
            _ => {}
        }
    }
    Ok(Some(Event::Action(action)))
}
