//! The sorted lists do what the standard library's trees and sort do.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::{BTreeMap, BTreeSet};
use truetick_sim::{VecMap, VecSet, sort_by};

fn entries() -> impl Strategy<Value = Vec<(u8, u32)>> {
    prop::collection::vec((0..40_u8, any::<u32>()), 0..80)
}

fn packed(value: &impl serde::Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(value).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn the_sort_is_stable(mut ours in entries()) {
        let mut theirs = ours.clone();
        theirs.sort_by_key(|it| it.0);
        sort_by(&mut ours, |a, b| a.0.cmp(&b.0));
        prop_assert_eq!(ours, theirs);
    }

    #[test]
    fn a_map_changes_as_a_tree_does(first in entries(), changes in entries()) {
        let mut ours = VecMap::from_iter(first.clone());
        let mut tree = BTreeMap::from_iter(first);
        for (key, value) in changes {
            match value % 4 {
                0 => prop_assert_eq!(ours.insert(key, value), tree.insert(key, value)),
                1 => prop_assert_eq!(ours.remove(&key), tree.remove(&key)),
                2 => prop_assert_eq!(ours.entry(key).or_insert(value), tree.entry(key).or_insert(value)),
                _ => prop_assert_eq!(ours.get_mut(&key), tree.get_mut(&key)),
            }
            prop_assert_eq!(packed(&ours), packed(&tree));
        }
    }

    #[test]
    fn stored_entries_may_come_in_any_order_and_twice(entries in entries()) {
        let members: Vec<_> = entries.iter().map(|(key, value)| format!("\"{key}\":{value}")).collect();
        let json = format!("{{{}}}", members.join(","));
        let ours: VecMap<u8, u32> = serde_json::from_str(&json).unwrap();
        prop_assert_eq!(packed(&ours), packed(&BTreeMap::from_iter(entries.clone())));

        let ours: VecSet<(u8, u32)> = rmp_serde::from_slice(&packed(&entries.repeat(2))).unwrap();
        prop_assert_eq!(packed(&ours), packed(&BTreeSet::from_iter(entries)));
    }

    #[test]
    fn a_set_changes_as_a_tree_does(changes in entries()) {
        let (mut ours, mut tree) = (VecSet::new(), BTreeSet::new());
        for (member, choice) in changes {
            match choice % 3 {
                0 => prop_assert_eq!(ours.remove(&member), tree.remove(&member)),
                _ => prop_assert_eq!(ours.insert(member), tree.insert(member)),
            }
        }
        prop_assert!(ours.iter().eq(&tree));
    }

    /// A table's rows are in the order of their keys, which are values.
    #[test]
    fn maps_compare_as_trees_do(a in entries(), b in entries()) {
        let ours = VecMap::from_iter(a.clone()).cmp(&VecMap::from_iter(b.clone()));
        prop_assert_eq!(ours, BTreeMap::from_iter(a).cmp(&BTreeMap::from_iter(b)));
    }
}
