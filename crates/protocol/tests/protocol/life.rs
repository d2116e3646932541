//! The Life stream's encoder, against bytes that MessagePack-CSharp wrote and bytes worked out by hand.

use serde::Serialize;
use std::path::Path;
use truetick_protocol::life::*;

/// As the server does it: the people one by one.
fn state(time: f32, people: &[Npc], third: &impl Serialize, fourth: &impl Serialize) -> Vec<u8> {
    let mut out = Vec::new();
    splice::begin_state(time, people.len(), &mut out);
    people.iter().for_each(|it| splice::encode(it, &mut out));
    splice::encode(third, &mut out);
    splice::encode(fourth, &mut out);
    out
}

fn spliced(delta: &DeltaState) -> Vec<u8> {
    state(delta.current_time, &delta.npc_updates, &delta.npc_removals, &delta.cell_updates)
}

#[test]
fn classes_are_arrays_and_floats_keep_their_width() {
    let building = Building { name: "A".into(), weight: 1.0, satisfactions: None };
    let cell = Cell { position: Point { x: -1, y: 200 }, building: Some(building), district_id: 3 };
    let delta = DeltaState { current_time: 2.0, cell_updates: vec![cell], ..Default::default() };
    let expected = b"\x94\xca\x40\0\0\0\x90\x90\x91\x93\x92\xff\xcc\xc8\x93\xa1A\xcb\x3f\xf0\0\0\0\0\0\0\xc0\x03";
    assert_eq!(spliced(&delta), expected);
    assert_eq!(rmp_serde::from_slice::<DeltaState>(expected).unwrap(), delta);
}

#[test]
fn the_reference_vectors_come_out_byte_for_byte() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/life-vectors");
    if !folder.is_dir() {
        return eprintln!("note: {} is absent, so its vectors were not checked", folder.display());
    }
    let read = |name| std::fs::read(folder.join(name)).unwrap();
    let full: FullState = serde_json::from_slice(&read("full.json")).unwrap();
    assert_eq!(
        state(full.current_time, &full.npcs, &full.world_state, &full.districts),
        read("full.msgpack")
    );
    assert_eq!(
        spliced(&serde_json::from_slice(&read("delta.json")).unwrap()),
        read("delta.msgpack")
    );
}
