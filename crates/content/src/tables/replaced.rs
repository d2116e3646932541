//! `[replaced]`: what becomes of things that a patch takes away.

use crate::catalog::{CREATURES, ITEMS, Kind, OBJECTS, QUESTS, check_id};
use crate::fields::{Table, Value};
use truetick_sim::VecMap;
use truetick_sim::content::{QuestFate, Replacements};

pub(super) fn read(file: &mut Table, replacements: &mut Replacements) {
    file.section("replaced", |table| {
        add_all(table.get("items"), |id, it| successor(ITEMS, id, it), &mut replacements.items);
        let creature = |id: &str, value: &Value| successor(CREATURES, id, value);
        add_all(table.get("creatures"), creature, &mut replacements.creatures);
        let object = |id: &str, value: &Value| successor(OBJECTS, id, value);
        add_all(table.get("objects"), object, &mut replacements.objects);
        add_all(table.get("quests"), quest, &mut replacements.quests);
        Some(())
    });
}

fn add_all<Id: Ord + for<'a> From<&'a str>, Fate>(
    table: Option<Value>,
    read: impl Fn(&str, &Value) -> Option<Fate>,
    fates: &mut VecMap<Id, Fate>,
) {
    for (id, value) in table.iter().flat_map(Value::entries) {
        value.report.keep(check_id(id, &value.place()));
        if read(id, &value).is_some_and(|fate| fates.insert(id.into(), fate).is_some()) {
            value.refuse("is stated in another file too", "keep only one of the two");
        }
    }
}

fn successor<Id: for<'a> From<&'a str>>(kind: Kind, id: &str, value: &Value) -> Option<Option<Id>> {
    if let Some(place) = value.catalog.place(kind, id) {
        let help = format!("remove the {}, or this line", kind.noun);
        value.refuse(format!("is still defined at {place}"), help);
    }
    if value.is_false() { Some(None) } else { value.reference(kind).map(Some) }
}

fn quest(id: &str, value: &Value) -> Option<QuestFate> {
    let fate = value.choice(&[("forget", QuestFate::Forget), ("continue", QuestFate::Continue)])?;
    if fate == QuestFate::Continue && value.catalog.place(QUESTS, id).is_none() {
        value
            .refuse("cannot continue, as there is no such quest", "write \"forget\", or define it");
    }
    Some(fate)
}
