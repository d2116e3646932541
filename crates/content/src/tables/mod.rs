//! The content tables, such as `[items.ID]`, which any TOML file may hold.

mod combat;
mod cooldowns;
mod finishable;
mod goods;
mod placed;
mod protocol;
mod quests;
mod replaced;
mod services;
mod skills;
pub(crate) mod town;

pub(crate) use combat::DEFAULT_DAMAGE_KIND;
pub(crate) use finishable::check_quests;
pub(crate) use goods::slots_needed;
pub(crate) use skills::DEFAULT_RANGE;

use crate::catalog::*;
use crate::fields::Table;
use truetick_sim::content::Content;
use truetick_sim::sort_by;

/// Reads the definition with this id and adds it to the content.
type Reader = fn(&str, &mut Table, &mut Content);

/// A reader may name any id, and may look into the settings, the zones and the rows above its own.
const TABLES: &[(Kind, Reader)] = &[
    (STATS, combat::stat),
    (EFFECTS, combat::effect),
    (SKILLS, skills::skill),
    (ITEMS, goods::item),
    (LOOT, goods::loot),
    (RESOURCES, goods::resource),
    (SHOPS, goods::shop),
    (CREATURES, combat::creature),
    (QUESTS, quests::quest),
    (NEEDS, town::need),
    (BUILDINGS, town::building),
    (OBJECTS, placed::object),
    (TILES, placed::tile),
    (CONTAINERS, placed::container),
    (INTENTS, protocol::intent),
    (EVENTS, protocol::event),
    (FIELDS, protocol::field),
    (SERVICES, services::service),
    (WEBHOOKS, services::webhook),
];

pub(crate) fn kinds() -> impl Iterator<Item = Kind> {
    TABLES.iter().map(|(kind, _)| *kind)
}

pub(crate) fn read(files: &mut [Table], content: &mut Content) {
    for (kind, reader) in TABLES {
        let tables = files.iter_mut().filter_map(|file| file.get(kind.table));
        let mut definitions: Vec<_> = tables.flat_map(|table| table.entries()).collect();
        // So that each is added at the end of its sorted list.
        sort_by(&mut definitions, |a, b| a.0.cmp(b.0));
        for (id, definition) in definitions {
            definition.table(|table| {
                reader(id, table, content);
                Some(())
            });
        }
    }
    files.iter_mut().for_each(|file| replaced::read(file, &mut content.replacements));
}
