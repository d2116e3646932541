//! Maps that are damaged, too large or of another kind are refused by name, and never panic.

use crate::harness::*;

fn packed_layer(side: u32, compression: &str, data: &[u8]) -> String {
    format!(
        "<layer name='L' width='{side}' height='{side}'>\
         <data encoding='base64' compression='{compression}'>{}</data></layer>",
        base64(data)
    )
}

#[test]
fn other_orientations_are_refused_by_name() {
    for name in ["isometric", "hexagonal", "staggered", "oblique"] {
        assert_refused(load_map(&tmx(1, 1, "").replace("orthogonal", name)), &[name, "maps/m:1: "]);
    }
}

#[test]
fn damaged_maps_say_where() {
    for (body, cause) in [
        (csv_layer("L", 2, 2, "1,2,3"), "has 3 tiles instead of 4"),
        (csv_layer("L", 2, 2, "1,2,3,x"), "has `x` for a tile"),
        (packed_layer(2, "zlib", b"not zlib"), "not valid zlib"),
        (packed_layer(2, "lzma", b""), "unknown compression `lzma`"),
        ("<tileset firstgid='1' source='gone.tsx'/>".into(), "`maps/gone.tsx` does not exist"),
        ("<objectgroup><object template='gone.tx'/></objectgroup>".into(), "does not exist"),
        ("<objectgroup><object x='NaN'/></objectgroup>".into(), "`x` cannot be `NaN`"),
        ("<layer>".into(), "malformed"),
    ] {
        assert_refused(load_map(&tmx(2, 2, &body)), &[cause, "maps/m:2: "]);
    }
    let json = "{\"width\":1,\"height\":1,\"tilewidth\":8,\"tileheight\":8,\"layers\":[\n\n\
                {\"type\":\"tilelayer\",\"width\":1,\"height\":1,\"data\":[]}]}";
    assert_refused(load_map(json), &["maps/m:3: ", "0 tiles instead of 1"]);
    assert_refused(load_map("{\n\"width\": }"), &["maps/m:2: ", "malformed"]);
    assert_refused(load_map("<tileset/>"), &["not a Tiled map but a `tileset`"]);
    assert_refused(load_map(""), &["not a Tiled map"]);
    let own_tileset = tmx(1, 1, "<tileset firstgid='1' source='m'/>");
    assert_refused(load_map(&own_tileset), &["not a Tiled tileset"]);
}

#[test]
fn sizes_past_the_limits_are_refused() {
    assert_refused(load_map(&tmx(4_097, 1, "")), &["from 1 to 4096"]);
    let bomb = packed_layer(2, "zlib", &zlib(&vec![0; 8 << 20]));
    assert_refused(load_map(&tmx(2, 2, &bomb)), &["more than its 4 tiles"]);
    let many_layers = csv_layer("L", 1, 1, "1").repeat(5);
    assert_refused(load_map(&tmx(4_096, 4_096, &many_layers)), &["limit of 67108864"]);
    let chunk = |x: i32| format!("<chunk x='{x}' y='0' width='1' height='1'>1</chunk>");
    let far = format!(
        "<layer><data encoding='csv'>{}{}</data></layer>",
        chunk(i32::MIN),
        chunk(i32::MAX)
    );
    let infinite = tmx(1, 1, &far).replace("<map", "<map infinite='1'");
    assert_refused(load_map(&infinite), &["4294967296 by 1"]);
    let points = "0,0 65536,0 0,65536 ".repeat(10);
    let polygon = format!("<object type='collision'><polygon points='{points}'/></object>");
    let map = tmx(4_096, 4_096, &format!("<objectgroup>{polygon}</objectgroup>"));
    assert_refused(load_map(&map), &["limit of 200000000"]);
}

#[test]
fn nesting_past_the_limits_is_refused() {
    let xml = |depth| tmx(1, 1, &("<group name='/>'>".repeat(depth) + &*"</group>".repeat(depth)));
    load_map(&xml(16)).unwrap();
    assert_refused(load_map(&xml(17)), &["limit of 16"]);
    assert_refused(load_map(&xml(100_000)), &["limit of 64"]);
    let groups = r#"{"type":"group","layers":["#.repeat(10_000) + &*"]}".repeat(10_000);
    let json =
        format!(r#"{{"width":1,"height":1,"tilewidth":8,"tileheight":8,"layers":[{groups}]}}"#);
    assert_refused(load_map(&json), &["limit of 16"]);
    let entities = format!("<!DOCTYPE map [<!ENTITY a 'b'>]>{}", tmx(1, 1, ""));
    assert_refused(load_map(&entities), &["entity definitions"]);
}

#[test]
fn no_extreme_number_or_cut_makes_the_reader_panic() {
    let map = "<map width='3' height='3' tilewidth='16' tileheight='16' infinite='1'>
        <tileset firstgid='1' tilewidth='16' tileheight='16' spacing='1' margin='1'>
        <tileoffset x='1' y='1'/><image source='a.png' width='64' height='64'/>
        <tile id='0' width='9' height='9'><objectgroup><object x='1' width='9' height='9'/>
        </objectgroup></tile></tileset>
        <layer opacity='1'><data encoding='csv'>
        <chunk x='1' y='1' width='2' height='1'>1,2</chunk></data></layer>
        <objectgroup offsetx='1'><object type='collision' gid='1' x='1' y='1' rotation='1'/>
        <object type='spawn' name='rat' x='40' y='20' width='1' height='1'/>
        <object type='region' name='r' x='20' y='20' width='5' height='5'/></objectgroup></map>";
    load_map(map).unwrap();
    let parts: Vec<&str> = map.split('\'').collect();
    for index in (1..parts.len()).step_by(2) {
        for extreme in ["", "0", "-1", "2147483647", "-2147483648", "4294967295", "1e12", "-1e12"] {
            let mut parts = parts.clone();
            parts[index] = extreme;
            drop(load_map(&parts.join("'")));
        }
    }
    assert!((0..map.len()).all(|end| load_map(&map[..end]).is_err()));
}
