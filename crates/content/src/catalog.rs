//! Which ids exist, and where. It is filled before any definition is read, so order is free.

use crate::problems::{Place, Problem, quoted, suggest};
use std::collections::BTreeMap;
use truetick_sim::VecMap;

const MAX_ID_BYTES: usize = 64;

/// A sort of definition: the `items` of `[items.ID]`, and what messages call one.
#[derive(Clone, Copy)]
pub(crate) struct Kind {
    pub(crate) table: &'static str,
    pub(crate) noun: &'static str,
}

pub(crate) const BUILDINGS: Kind = Kind { table: "buildings", noun: "building" };
pub(crate) const CONTAINERS: Kind = Kind { table: "containers", noun: "container" };
pub(crate) const CREATURES: Kind = Kind { table: "creatures", noun: "creature" };
pub(crate) const EFFECTS: Kind = Kind { table: "effects", noun: "effect" };
pub(crate) const EVENTS: Kind = Kind { table: "events", noun: "event" };
pub(crate) const FIELDS: Kind = Kind { table: "fields", noun: "field" };
pub(crate) const INTENTS: Kind = Kind { table: "intents", noun: "intent" };
pub(crate) const ITEMS: Kind = Kind { table: "items", noun: "item" };
pub(crate) const LOOT: Kind = Kind { table: "loot", noun: "loot table" };
pub(crate) const NEEDS: Kind = Kind { table: "needs", noun: "need" };
pub(crate) const OBJECTS: Kind = Kind { table: "objects", noun: "object" };
pub(crate) const QUESTS: Kind = Kind { table: "quests", noun: "quest" };
pub(crate) const RESOURCES: Kind = Kind { table: "resources", noun: "resource" };
pub(crate) const SERVICES: Kind = Kind { table: "services", noun: "service" };
pub(crate) const SHOPS: Kind = Kind { table: "shops", noun: "shop" };
pub(crate) const SKILLS: Kind = Kind { table: "skills", noun: "skill" };
pub(crate) const STATS: Kind = Kind { table: "stats", noun: "stat" };
pub(crate) const TILES: Kind = Kind { table: "tiles", noun: "tile" };
pub(crate) const WEBHOOKS: Kind = Kind { table: "webhooks", noun: "webhook" };
pub(crate) const ZONES: Kind = Kind { table: "zones", noun: "zone" };

pub(crate) const BUILT_IN_STATS: [&str; 6] =
    ["max_health", "max_mana", "power", "armour", "crit_percent", "speed"];

#[derive(Default)]
pub(crate) struct Catalog {
    ids: VecMap<&'static str, BTreeMap<String, Place>>,
    /// Whether any zone ticks over ten times a second, so that times need not be whole tenths.
    pub(crate) has_fast_zone: bool,
}

impl Catalog {
    pub(crate) fn declare(&mut self, kind: Kind, id: &str, place: Place) -> Result<(), Problem> {
        if let Some(first) = self.place(kind, id) {
            let cause = format!("the {} {} is already defined at {first}", kind.noun, quoted(id));
            return Err(place.problem(cause, "rename or remove one of the two"));
        }
        self.ids.entry(kind.table).or_default().insert(id.into(), place.clone());
        check_id(id, &place)
    }

    pub(crate) fn place(&self, kind: Kind, id: &str) -> Option<&Place> {
        self.ids.get(kind.table)?.get(id)
    }

    /// `subject` is what names the id, as the start of a sentence.
    pub(crate) fn find<Id: for<'a> From<&'a str>>(
        &self,
        kind: Kind,
        id: &str,
        subject: &str,
        place: &Place,
    ) -> Result<Id, Problem> {
        if self.place(kind, id).is_some() {
            return Ok(id.into());
        }
        let known = self.ids.get(kind.table).into_iter().flat_map(BTreeMap::keys);
        let known: Vec<&str> = known.map(String::as_str).collect();
        let define = || format!("define it in a `[{}.ID]` table", kind.table);
        let cause = format!("{subject} names the unknown {} {}", kind.noun, quoted(id));
        Err(place.problem(cause, suggest(id, &known).unwrap_or_else(define)))
    }
}

pub(crate) fn check_id(id: &str, place: &Place) -> Result<(), Problem> {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    if (1..=MAX_ID_BYTES).contains(&id.len()) && id.bytes().all(is_allowed) {
        return Ok(());
    }
    let help = format!("use 1 to {MAX_ID_BYTES} ASCII letters, digits, `-`, `_` and `.`");
    Err(place.problem(format!("{} is not a valid id", quoted(id)), help))
}

/// `Old Ruins` for `old-ruins`.
pub(crate) fn name_from_id(id: &str) -> String {
    let capitalise = |word: &str| {
        let mut letters = word.chars();
        letters.next().map(|c| c.to_ascii_uppercase()).into_iter().chain(letters).collect()
    };
    id.split(['-', '_', '.']).map(capitalise).collect::<Vec<String>>().join(" ")
}

/// `old-ruins` for `Old Ruins`.
pub(crate) fn id_from_name(name: &str) -> String {
    let name = name.to_lowercase().replace(['\'', '’'], "");
    let words = name.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

/// `foret-noire` for `Forêt Noire`, and `les` for `Лес`.
pub(crate) fn ascii_id(name: &str) -> String {
    let mut id = id_from_name(&deunicode::deunicode(name));
    id.truncate(MAX_ID_BYTES);
    id
}
