//! Portals on maps, and zones that skip the objects they cannot use.

use crate::harness::{assert_refused, csv_layer, load, tmx, zone};
use truetick_content::{Problems, WorldPack};

const ZONES: &str = "start_zone = 'z'\n[creatures.rat]\n\
    [zones.cave]\nmap = 'maps/009-1.tmx'\nstart = { x = 0, y = 0 }\n\
    [zones.z]\nmap = 'maps/m.tmx'\nstart = { x = 0, y = 0 }\n";

fn object(class: &str, properties: &[(&str, &str)]) -> String {
    let property = |(name, value): &(_, _)| format!("<property name='{name}' value='{value}'/>");
    let properties: String = properties.iter().map(property).collect();
    format!("<object type='{class}' x='8' y='8'><properties>{properties}</properties></object>")
}

/// Both maps are an open cell and then a wall.
fn world(settings: &str, objects: &str) -> Result<WorldPack, Problems> {
    let ground = csv_layer("Collision", 2, 1, "0,1");
    let map = tmx(2, 1, &format!("{ground}<objectgroup>{objects}</objectgroup>"));
    let world = format!("{ZONES}{settings}");
    load(&[("world.toml", &world), ("maps/m.tmx", &map), ("maps/009-1.tmx", &tmx(2, 1, &ground))])
}

#[test]
fn a_portal_names_a_zone_or_a_map_file_or_stays_in_its_own() {
    let portals = object("portal", &[("zone", "cave")])
        + &*object("portal", &[("zone", "009-1.tmx"), ("x", "0.5"), ("y", "0")])
        + &*object("portal", &[("x", "0"), ("y", "0")]);
    let pack = world("", &portals).unwrap();
    assert_eq!(pack.warnings, [""; 0]);
    let ends = zone(&pack).portals.iter().map(|it| (it.zone.as_str(), it.arrival.map(|at| at.y)));
    assert_eq!(Vec::from_iter(ends), [("cave", None), ("cave", Some(0)), ("z", Some(50))]);
}

#[test]
fn a_portal_to_a_zone_that_is_not_there_is_left_out_with_a_warning() {
    let pack = world("", &object("portal", &[("zone", "cove")])).unwrap();
    assert!(matches!(&pack.warnings[..], [only] if only.contains("did you mean `cave`?")));
    assert_eq!(zone(&pack).portals, []);
}

#[test]
fn a_portal_to_nowhere_is_refused() {
    for (properties, part) in [
        (&[("zone", "cave"), ("x", "1"), ("y", "0")][..], "in `cave` at x = 1, y = 0 is in a wall"),
        (&[("x", "9"), ("y", "0")], "outside the map"),
        (&[("x", "far"), ("y", "0")], "cannot be `far`"),
        (&[("zone", "cave"), ("x", "1")], "does not say where it leads"),
        (&[], "does not say where it leads"),
    ] {
        assert_refused(world("", &object("portal", properties)), &[part, "maps/m.tmx:2"]);
    }
}

#[test]
fn the_class_and_properties_can_be_renamed() {
    let names = "[tiled]\nportal_class = 'warp'\nportal_zone_property = 'dest_map'\n\
        portal_x_property = 'dest_x'\nportal_y_property = 'dest_y'";
    let warp = object("warp", &[("dest_map", "009-1"), ("dest_x", "1"), ("dest_y", "0")]);
    assert_refused(world(names, &warp), &["in `cave` at x = 1, y = 0 is in a wall"]);
}

#[test]
fn skipping_bad_objects_keeps_the_good_ones_and_spares_nothing_in_toml() {
    let objects = object("portal", &[("zone", "cove")])
        + &*object("spawn", &[("creature", "bat")])
        + &*object("region", &[])
        + "<object type='spawn' name='rat' x='24' y='8'/>"
        + &*object("spawn", &[("creature", "rat"), ("count", "3")]);
    let pack = world("skip_bad_objects = true", &objects).unwrap();
    assert_eq!(zone(&pack).spawns.iter().map(|spawn| spawn.count).collect::<Vec<_>>(), [3]);
    assert_eq!(pack.warnings.iter().filter(|it| it.contains("m.tmx:2: skipped: ")).count(), 4);
    let stated = "skip_bad_objects = true\nspawns = [{ creature = 'rat', x = 1, y = 0 }]";
    assert_refused(world(stated, &objects), &["world.toml:10", "in a wall"]);
}
