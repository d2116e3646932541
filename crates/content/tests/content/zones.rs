//! Starts, regions and spawns, from `world.toml` and from a map's objects.

use crate::harness::*;
use serde_json::json;
use truetick_sim::content::{Region, Spawn, Spawned};
use truetick_sim::{Area, Cell};

fn rats(area: Area, count: u32) -> Spawn {
    Spawn { what: Spawned::Creature("rat".into()), area, count }
}

fn with_objects(objects: &str) -> String {
    let wall = csv_layer("Collision", 5, 2, "0,1,0,0,0, 0,1,0,0,0");
    tmx(5, 2, &format!("{wall}<objectgroup>\n{objects}</objectgroup>"))
}

#[test]
fn a_zone_lists_its_own_areas_in_units() {
    let pack = load_world(&format!(
        "{FIELD}start = {{ x = 2, y = 3, width = 3, height = 1.5 }}
        regions = [{{ id = 'far-end', safe = true, x = 18, y = 0.5, width = 50, height = 2 }}]
        spawns = [{{ creature = 'rat', x = 1.25, y = 9 }}, {{ creature = 'rat', count = 40 }}]
        [creatures.rat]"
    ))
    .unwrap();
    assert_eq!(zone(&pack).start, area(200, 300, 499, 449));
    let spawns = [rats(area(125, 900, 125, 900), 1), rats(area(0, 0, 1_999, 999), 40)];
    assert_eq!(zone(&pack).spawns, spawns);
    let expected = json!({
        "width": 20, "height": 10, "tileWidth": 16, "tileHeight": 16, "tilesets": [], "layers": [],
        "walls": base64(&[0; 25]),
        "regions": [{
            "id": "far-end", "name": "Far End", "safe": true,
            "x": 18.0, "y": 0.5, "width": 2.0, "height": 2.0,
        }],
    });
    assert_eq!(map_json(&pack), expected);
}

#[test]
fn generated_walls_follow_the_seed_and_cut_nothing_off() {
    let generate = |seed| {
        let spawn = |n| format!("{{ creature = 'rat', x = {}, y = {} }},", n * 7, n * 37 % 100);
        let spawns: String = (0..14).map(spawn).collect();
        load_world(&format!(
            "seed = {seed}\n[creatures.rat]\n[zones.z]\nstart = {{ x = 99, y = 0 }}
            generate = {{ width = 100, height = 100, wall_percent = 30 }}\nspawns = [{spawns}]"
        ))
        .unwrap()
    };
    assert_eq!(walls(&generate(1)), walls(&generate(1)));
    assert_ne!(walls(&generate(1)), walls(&generate(2)));
    for pack in (0..5).map(generate) {
        assert_eq!(pack.warnings, [""; 0]);
        assert!((2_600..3_300).contains(&zone(&pack).walls.blocked_count()));
        let (mut flooded, mut frontier) = (zone(&pack).walls.clone(), vec![Cell { x: 99, y: 0 }]);
        while let Some(Cell { x, y }) = frontier.pop() {
            if !flooded.blocks(Cell { x, y }) {
                flooded.block(Cell { x, y });
                let beside = [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)];
                frontier.extend(beside.map(|(x, y)| Cell { x, y }));
            }
        }
        assert_eq!(flooded.blocked_count(), 10_000);
    }
}

#[test]
fn objects_become_the_start_regions_and_spawns_by_type_or_class() {
    let objects = "
        <object type='start' x='32' y='0' width='32' height='16'/>
        <object type='Region' name=\"King's Yard\" x='48' y='16' width='16' height='16'>
          <properties><property name='safe' type='bool' value='true'/></properties></object>
        <object type='spawn' x='36' y='8'><point/><properties>
          <property name='creature' value='rat'/><property name='count' value='3'/>
        </properties></object>
        <object type='spawn' name='rat' x='0' y='0'/>
        <object type='chest' x='1' y='1'/>";
    let pack = load_map(&with_objects(objects)).unwrap();
    assert_eq!((zone(&pack).start, &*pack.warnings), (area(200, 0, 399, 99), &[][..]));
    let (id, name) = ("kings-yard".into(), "King's Yard".into());
    assert_eq!(
        zone(&pack).regions,
        [Region { id, name, area: area(300, 100, 399, 199), safe: true }]
    );
    assert_eq!(
        zone(&pack).spawns,
        [rats(area(225, 50, 225, 50), 3), rats(area(0, 0, 499, 199), 1)]
    );
    let by_class = with_objects(&objects.replace("object type=", "object class="));
    assert_eq!(load_map(&by_class).unwrap().content, pack.content);
}

#[test]
fn a_map_without_a_start_uses_its_largest_open_space() {
    let map = tmx(8, 1, &csv_layer("Collision", 8, 1, "0,0,1,0,1,0,0,0"));
    let pack = load_map(&map).unwrap();
    assert_eq!(zone(&pack).start, area(550, 50, 550, 50));
    assert!(pack.warnings[0].contains("players appear at x = 5.5, y = 0.5"));
    assert_refused(load_map(&tmx(1, 1, &csv_layer("Collision", 1, 1, "1"))), &["no open cell"]);
}

#[test]
fn misplaced_objects_are_refused_at_their_line() {
    let count = "<properties><property name='count' value='0'/></properties>";
    for (object, cause) in [
        ("<object type='spawn' name='rat' x='28' y='8'/>", "such as x = 2.5, y = 0.5"),
        ("<object type='start' x='16' y='0' width='16' height='32'/>", "is in a wall"),
        ("<object type='spawn' name='rat' x='80' y='8'/>", "outside the map"),
        ("<object type='spawn' name='rta' x='8' y='8'/>", "did you mean `rat`?"),
        ("<object type='spawn' x='8' y='8'/>", "does not say what"),
        (&format!("<object type='spawn' name='rat'>{count}</object>"), "from 1 to 100000"),
        ("<object type='region' name='?'/>", "give it the property `id`"),
        ("<object type='start'/><object type='start'/>", "already has a start"),
    ] {
        assert_refused(load_map(&with_objects(object)), &[cause, "maps/m:3: "]);
    }
    let swarm = "spawns = [{ creature = 'a', count = 100_000 }, { creature = 'a' }]\n[creatures.a]";
    assert_refused(load_world(&format!("{FIELD}{swarm}")), &["has 100001 spawned"]);
}

#[test]
fn likely_slips_in_a_map_give_warnings() {
    let objects = "<object type='start' x='40' y='8'/>
        <object type='spwan' name='rat'/>
        <object type='spawn' name='rat' x='8' y='8'>
          <properties><property name='cout' value='2'/></properties></object>";
    assert_eq!(
        load_map(&with_objects(objects)).unwrap().warnings,
        [
            "maps/m:5: the spawn of `rat` cannot be reached on foot from the start; open a way to \
             it, or move it",
            "maps/m:4: the class `spwan` is ignored; did you mean `spawn`?",
            "maps/m:5: the property `cout` is ignored; did you mean `count`?",
        ]
    );
}

#[test]
fn a_slip_in_a_class_is_shown_beside_problems_that_it_may_have_caused() {
    let objects = "<object type='spwan' name='rat'/><object type='spawn' name='yeti'/>";
    assert_refused(load_map(&with_objects(objects)), &["`yeti`", "the class `spwan` is ignored"]);
}
