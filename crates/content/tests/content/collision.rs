//! Which cells block.

use crate::harness::*;

fn tileset(side: u32, tiles: &str) -> String {
    format!(
        "<tileset firstgid='1' name='t' tilewidth='{side}' tileheight='{side}'>{tiles}</tileset>"
    )
}

/// Tiled's eight orientations, as a gid's top three bits: horizontal, vertical, diagonal.
fn orientations(gid: u32) -> [String; 8] {
    std::array::from_fn(|flips| ((flips as u32) << 29 | gid).to_string())
}

#[test]
fn a_collision_layer_blocks_in_any_case_and_when_hidden_and_is_never_drawn() {
    let hidden = csv_layer("My COLLISIONS", 3, 1, "7,0,0").replace("<layer", "<layer visible='0'");
    let shown = csv_layer("collision", 3, 1, "0,7,0") + &*csv_layer("Ground", 3, 1, "7,7,7");
    let pack =
        load_map(&tmx(3, 1, &format!("<group visible='0'>{hidden}</group>{shown}"))).unwrap();
    assert_eq!(walls(&pack), "##.");
    assert_eq!(map_json(&pack)["walls"], base64(&[0b011]));
    assert_eq!(map_json(&pack)["layers"].as_array().unwrap().len(), 1);
}

#[test]
fn a_tile_property_blocks_in_all_orientations() {
    let tile = |id, name, value| {
        format!(
            "<tile id='{id}'><properties><property name='{name}' value='{value}'/></properties></tile>"
        )
    };
    let tiles =
        tile(0, "collides", true) + &*tile(1, "collision", true) + &*tile(2, "collides", false);
    let gids = format!("{},{},3,4", orientations(1).join(","), 1 << 28 | 2);
    let map = tmx(11, 1, &(tileset(16, &tiles) + &*csv_layer("Ground", 11, 1, &gids)));
    assert_eq!(walls(&load_map(&map).unwrap()), "#########..");
}

#[test]
fn a_collision_shape_turns_with_its_tile() {
    // The tile covers 3 by 3 cells, and its shape the first two of the top row.
    let shape = "<tile id='0'><objectgroup><object width='32' height='16'/></objectgroup></tile>";
    let expected = [
        "##. ... ...",
        "#.. #.. ...",
        "... ... ##.",
        "... #.. #..",
        ".## ... ...",
        "..# ..# ...",
        "... ... .##",
        "... ..# ..#",
    ];
    for (gid, expected) in orientations(1).iter().zip(expected) {
        let layer = csv_layer("Ground", 3, 3, &format!("0,0,0,0,0,0,{gid},0,0"));
        let pack = load_map(&tmx(3, 3, &(tileset(48, shape) + &*layer))).unwrap();
        assert_eq!(walls(&pack), expected, "gid {gid}");
    }
}

#[test]
fn a_shape_blocks_only_if_it_covers_the_centre() {
    let tile = |id, side| {
        format!(
            "<tile id='{id}'><objectgroup><object width='{side}' height='{side}'/></objectgroup></tile>"
        )
    };
    let gids = [orientations(1), orientations(2)].concat().join(",");
    let body = tileset(16, &(tile(0, 9) + &*tile(1, 7))) + &*csv_layer("Ground", 8, 2, &gids);
    assert_eq!(walls(&load_map(&tmx(8, 2, &body)).unwrap()), "######## ........");
}

#[test]
fn objects_block_the_cells_whose_centres_they_cover() {
    for (object, expected) in [
        ("x='4' y='4' width='19' height='21'>", "#... #... .... ...."),
        ("x='32' y='0' width='48' height='16' rotation='90'>", ".#.. .#.. .#.. ...."),
        ("width='64' height='64'><ellipse/>", ".##. #### #### .##."),
        ("width='64' height='32'><capsule/>", "#### #### .... ...."),
        ("><polygon points='0,0 60,0 0,60'/>", "###. ##.. #... ...."),
        ("><polyline points='0,0 60,0 0,60'/>", ".... .... .... ...."),
        ("gid='1' x='16' y='48' width='32' height='16'>", ".... .... .##. ...."),
        ("x='-1e9' y='48' width='2e9' height='1e9'>", ".... .... .... ####"),
    ] {
        let objects =
            format!("<objectgroup><object type='collision' {object}</object></objectgroup>");
        let pack = load_map(&tmx(4, 4, &(tileset(16, "") + &*objects))).unwrap();
        assert_eq!(walls(&pack), expected, "{object}");
    }
}

#[test]
fn the_offsets_of_groups_move_their_objects() {
    let object = "<object class='collision' width='16' height='16'/>";
    let body =
        format!("<group offsetx='16'><objectgroup offsetx='16'>{object}</objectgroup></group>");
    assert_eq!(walls(&load_map(&tmx(4, 1, &body)).unwrap()), "..#.");
}

#[test]
fn the_world_renames_layers_and_lists_walkable_tiles() {
    let names = "[tiled]
        collision_layers = ['Solid']
        walkable_tiles = [{ tileset = 't', tile = 0 }]";
    let layers = csv_layer("solid 2", 3, 1, "1,2,0") + &*csv_layer("Collision", 3, 1, "0,0,2");
    let map = tmx(3, 1, &(tileset(16, "") + &*layers));
    let pack = load(&[("world.toml", &format!("{MAPPED}{names}")), ("maps/m", &map)]).unwrap();
    assert_eq!(walls(&pack), ".#.");
}
