//! The vectors come from the specification's text, by way of another language.

use serde::Deserialize;
use truetick_protocol::server::{Looks, Pose, Shown, private_view_hash};
use truetick_protocol::{Entity, Hash, Own, Surroundings, view_hash};

#[derive(Deserialize)]
struct Vectors {
    cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Case {
    name: String,
    entities: Vec<Entity>,
    #[serde(rename = "self")]
    own: Own,
    world: Surroundings,
    with_positions: Hash,
    without_positions: Hash,
}

#[test]
fn the_clients_hash_and_the_servers_agree_with_the_vectors() {
    let json = include_str!("../../vectors/view-hash.json");
    let Vectors { cases } = serde_json::from_str(json).unwrap();
    assert_eq!(cases.len(), 6);
    for Case { name, entities, own, world, with_positions, without_positions } in cases {
        for (positions_count, expected) in [(true, with_positions), (false, without_positions)] {
            assert_eq!(view_hash(&entities, &own, &world, positions_count), expected, "{name}");
            let parts = entities.iter().map(|entity| {
                let Entity { position, direction, order, .. } = *entity;
                let pose = Pose { position, direction, order, ..Pose::default() };
                Shown::new(
                    entity.id.clone(),
                    pose,
                    entity.traits.clone().into(),
                    Looks::default().of(&entity.traits),
                )
                .view_hash(positions_count)
            });
            let sum = parts.fold(private_view_hash(&own, &world), u64::wrapping_add);
            assert_eq!(Hash(sum), expected, "{name}");
        }
    }
}
