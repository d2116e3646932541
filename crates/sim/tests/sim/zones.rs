//! A map is not a zone.

use crate::harness::load;
use crate::wishes::at;
use std::sync::Arc;
use truetick_sim::*;

#[test]
fn two_zones_on_one_map_run_apart() {
    let content = Arc::new(load(&[("deer", 14, 10)], ""));
    let ada = EntityId::player(1);
    let run = |zone: &str, number| {
        let saved = Saved::empty(zone.into(), number, "z".into());
        let mut world = World::restore(saved, content.clone(), Secret::from_seed(1)).unwrap();
        let order = |command| Input::Command { player: ada, command };
        let outcome = world.step(&[
            Input::Create { id: ada, name: "Ada".into() },
            order(Command::Give { item: "sword".into(), quantity: 1 }),
            order(Command::Teleport { zone: None, position: Some(at(2, 10)) }),
        ]);
        assert_eq!((outcome.commands, outcome.ledger.departures), (vec![Ok(()); 2], vec![]));
        let sword = world.player(ada).unwrap().bag.values().last().unwrap().id;
        let wandering: Vec<_> = (0..300)
            .flat_map(|_| world.step(&[]).changes)
            .filter(|change| change.id != ada)
            .map(|change| change.body.unwrap().position)
            .collect();
        (sword, wandering)
    };
    let (first, second) = (run("first", 1), run("second", 1 << 32));
    assert_eq!(first, run("first", 1));
    assert_ne!(first.0, second.0);
    assert_ne!(first.1, second.1);
    assert_eq!(content.zones().collect::<Vec<_>>(), ["z".into()]);
    assert_eq!(content.map_of(&"first".into()), None);
}

#[test]
fn an_item_id_keeps_its_text_and_its_stored_number_in_a_zone_of_any_number() {
    for (zone, serial, text) in [
        (0, 4, "item-4"),
        (1, 4, "item-1099511627780"),
        (u64::MAX, (1 << 40) - 1, "item-20282409603651670423947251286015"),
    ] {
        let id = StackId::new(zone, serial);
        assert_eq!((id.to_string().as_str(), text.parse()), (text, Ok(id)));
        assert_eq!(rmp_serde::from_slice(&rmp_serde::to_vec(&id).unwrap()).ok(), Some(id));
    }
    let released = rmp_serde::to_vec(&1_099_511_627_780_u64).unwrap();
    assert_eq!(rmp_serde::from_slice(&released).ok(), Some(StackId::new(1, 4)));
    assert_eq!("item-20282409603651670423947251286016".parse::<StackId>(), Err(NotAnId));
}
