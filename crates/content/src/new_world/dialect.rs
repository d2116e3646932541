//! What a map that was made for another game needs: `[tiled]` settings, and definitions.

use crate::catalog::{ascii_id, check_id, name_from_id};
use crate::fields::MAX_NAME_CHARS;
use crate::tiled::{self, Map, Names, Object};
use crate::toml_text::toml_string;
use truetick_sim::VecMap;
use truetick_sim::content::Content;

/// The names that games give these properties, our own first.
const COUNT_PROPERTIES: [&str; 4] = ["count", "max_beings", "amount", "quantity"];
const CREATURE_PROPERTIES: [&str; 5] = ["creature", "monster", "monster_id", "mob", "enemy"];
/// To many games a spawn of such a name is where the player appears.
const PLAYER_SPAWNS: [&str; 5] = ["start", "spawn", "spawn-point", "spawnpoint", "hero"];

const WARP_SETTINGS: &str = "\
portal_class = \"warp\"
portal_zone_property = \"dest_map\"
portal_x_property = \"dest_x\"
portal_y_property = \"dest_y\"
";

pub(super) struct Dialect {
    /// The lines of `[tiled]`.
    pub(super) settings: String,
    /// Content tables for what the spawns name and `known` lacks.
    pub(super) definitions: String,
}

fn warp_destination(object: &Object) -> Option<&str> {
    object.properties.get("dest_map").filter(|_| object.is_of("warp"))
}

/// The zones or map files that a map's portals name.
pub(super) fn destinations(map: &Map) -> impl Iterator<Item = &str> {
    map.objects.iter().filter_map(|object| {
        let portal = object.properties.get("zone").filter(|_| object.is_of("portal"));
        portal.or(warp_destination(object))
    })
}

pub(super) fn detect(maps: &[Map], known: &Content) -> Dialect {
    let objects = || maps.iter().flat_map(|map| &map.objects);
    let spawns: Vec<_> = objects().filter(|object| object.is_of("spawn")).collect();
    let first_used = |names: &[&'static str]| {
        let is_used = |name: &&str| spawns.iter().any(|it| it.properties.get(name).is_some());
        names.iter().copied().find(is_used).unwrap_or(names[0])
    };
    // An object's name makes a better id than another game's number.
    let all_are_named = spawns.iter().all(|spawn| !spawn.name.is_empty());
    let creature_property = match first_used(&CREATURE_PROPERTIES) {
        "monster_id" if all_are_named => "creature",
        property => property,
    };
    let mut settings = String::new();
    for (key, name) in [("creature", creature_property), ("count", first_used(&COUNT_PROPERTIES))] {
        if name != key {
            settings += &format!("{key}_property = \"{name}\"\n");
        }
    }
    if objects().any(|object| warp_destination(object).is_some()) {
        // In maps of this family, the collision tileset's first tile paints open ground.
        let mut tilesets = maps.iter().flat_map(|map| &map.tilesets);
        if tilesets.any(|tileset| tileset.name == "collision" && tileset.tile_count == 2) {
            settings += "walkable_tiles = [{ tileset = \"collision\", tile = 0 }]\n";
        }
        settings += WARP_SETTINGS;
    }
    let mut names = Names::default();
    tiled::adopt_wall_rules(maps, &mut names);
    settings += &names.wall_rules.lines();
    let wanted = spawns.iter().filter_map(|spawn| definition(spawn, creature_property, known));
    let definitions = VecMap::from_iter(wanted).into_iter();
    Dialect {
        settings,
        definitions: definitions.map(|(head, body)| head + body.as_str()).collect(),
    }
}

/// A table's header and its keys, if the spawn names something new that can be an id.
fn definition(spawn: &Object, property: &str, known: &Content) -> Option<(String, String)> {
    if let Some(id) = spawn.properties.get("resource") {
        check_id(id, &spawn.place).ok()?;
        let is_known = known.resources.contains_key(id) || known.skills.contains_key(id);
        let is_consumable = known.items.get(id).is_some_and(|item| item.consume.is_some());
        let item = if known.items.contains_key(id) { id } else { "wood" };
        let table = (header("resources", id), format!("item = \"{item}\"\n"));
        return (!is_known && !is_consumable).then_some(table);
    }
    let id = match spawn.properties.get(property) {
        Some(id) => id.to_owned(),
        None => {
            let plain = ascii_id(&spawn.name);
            if plain.starts_with("player") || PLAYER_SPAWNS.contains(&&*plain) {
                return None;
            }
            plain
        }
    };
    check_id(&id, &spawn.place).ok().filter(|()| !known.creatures.contains_key(&*id))?;
    let name = shown_name(&spawn.name).unwrap_or_else(|| name_from_id(&id));
    let keys = "max_health = 30\nskills = [\"bite\"]\nwander_radius = 4\nexperience = 10\n";
    Some((header("creatures", &id), format!("name = {}\n{keys}", toml_string(&name))))
}

fn header(table: &str, id: &str) -> String {
    if id.contains('.') { format!("\n[{table}.\"{id}\"]\n") } else { format!("\n[{table}.{id}]\n") }
}

/// `Pink Flower` for `PinkFlower`.
pub(super) fn shown_name(name: &str) -> Option<String> {
    let mut shown = String::new();
    for letter in name.trim().chars().filter(|letter| !letter.is_control()) {
        if letter.is_uppercase() && shown.ends_with(char::is_lowercase) {
            shown.push(' ');
        }
        shown.push(if shown.is_empty() { letter.to_ascii_uppercase() } else { letter });
    }
    (1..=MAX_NAME_CHARS).contains(&shown.chars().count()).then_some(shown)
}
