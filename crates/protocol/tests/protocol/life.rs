//! The Life stream's encoder, against bytes that MessagePack-CSharp wrote and bytes worked out by hand.

use serde::Serialize;
use std::path::Path;
use truetick_protocol::life::splice::{self, List};
use truetick_protocol::life::*;

fn list(items: &[impl Serialize]) -> List {
    let mut list = List::default();
    items.iter().for_each(|item| list.push(item));
    list
}

fn spliced(delta: &DeltaState) -> Vec<u8> {
    let lists = [list(&delta.npc_updates), list(&delta.npc_removals), list(&delta.cell_updates)];
    splice::delta_state(delta.current_time, &lists[0], &lists[1], &lists[2])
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
    let lists = [list(&full.npcs), list(&full.world_state.cells), list(&full.districts)];
    assert_eq!(
        splice::full_state(full.current_time, &lists[0], &lists[1], &lists[2]),
        read("full.msgpack")
    );
    assert_eq!(
        spliced(&serde_json::from_slice(&read("delta.json")).unwrap()),
        read("delta.msgpack")
    );
}
