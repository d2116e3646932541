//! Against `rmp_serde`, which wrote the stores of the first release.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use truetick_msgpack::{from_slice, to_vec};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Unit;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Newtype(u16);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Pair(i8, char);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Record {
    maybe: Option<Box<Tree>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", with = "serde_bytes")]
    bytes: Vec<u8>,
}

/// Every kind of value that serde has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Tree {
    Bare,
    Nothing((), Unit),
    Unsigned(u8, Newtype, u32, u64, u128),
    Signed(Pair, i16, i32, i64),
    Fractions { narrow: f32, wide: f64 },
    Text(String),
    Flags([bool; 3]),
    List(Vec<Tree>),
    Map(BTreeMap<u8, Tree>),
    Record(Record),
}

fn tree() -> impl Strategy<Value = Tree> {
    // Shifted, so that numbers of every width come up.
    let number = || (any::<i64>(), 0..64).prop_map(|(it, by)| it >> by);
    let leaf = prop_oneof![
        Just(Tree::Bare),
        Just(Tree::Nothing((), Unit)),
        (number(), any::<u128>()).prop_map(|(it, wide)| {
            Tree::Unsigned(it as u8, Newtype(it as u16), it as u32, it as u64, wide)
        }),
        (number(), any::<char>()).prop_map(|(it, letter)| Tree::Signed(
            Pair(it as i8, letter),
            it as i16,
            it as i32,
            it
        )),
        any::<(f32, f64)>().prop_map(|(narrow, wide)| Tree::Fractions { narrow, wide }),
        ".{0,300}".prop_map(Tree::Text),
        any::<[bool; 3]>().prop_map(Tree::Flags),
    ];
    leaf.prop_recursive(3, 64, 20, |inner| {
        let maybe = prop::option::of(inner.clone().prop_map(Box::new));
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..20).prop_map(Tree::List),
            prop::collection::btree_map(any::<u8>(), inner, 0..20).prop_map(Tree::Map),
            (maybe, any::<Vec<u8>>())
                .prop_map(|(maybe, bytes)| Tree::Record(Record { maybe, bytes })),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_value_has_the_same_bytes_and_is_read_back(tree in tree()) {
        let bytes = rmp_serde::to_vec_named(&tree).unwrap();
        prop_assert_eq!(&to_vec(&tree), &bytes);
        prop_assert_eq!(from_slice::<Tree>(&bytes).unwrap(), tree);
    }

    #[test]
    fn damage_is_refused_or_read_the_same(tree in tree(), at: usize, byte: u8) {
        let mut bytes = to_vec(&tree);
        let at = at % bytes.len();
        prop_assert!(from_slice::<Tree>(&bytes[..at]).is_err());
        bytes[at] = byte;
        if let Ok(read) = from_slice::<Tree>(&bytes) {
            prop_assert_eq!(to_vec(&read), to_vec(&rmp_serde::from_slice::<Tree>(&bytes).unwrap()));
        }
    }

    #[test]
    fn an_unknown_field_is_passed_over(tree in tree()) {
        let fields = BTreeMap::from([("later", tree), ("maybe", Tree::Bare)]);
        let record = Record { maybe: Some(Box::new(Tree::Bare)), bytes: Vec::new() };
        prop_assert_eq!(from_slice::<Record>(&to_vec(&fields)).unwrap(), record);
    }
}

#[test]
fn a_length_that_is_not_known_at_first_is_filled_in() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Flat {
        #[serde(serialize_with = "filtered")]
        list: Vec<u32>,
        #[serde(flatten)]
        rest: BTreeMap<String, i32>,
    }
    fn filtered<S: serde::Serializer>(list: &[u32], out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(list.iter().filter(|it| **it > 0))
    }
    let flat = Flat { list: (1..70_000).collect(), rest: [("a".into(), -1)].into() };
    assert_eq!(rmp_serde::from_slice::<Flat>(&to_vec(&flat)).unwrap(), flat);
    assert_eq!(from_slice::<Flat>(&to_vec(&flat)).unwrap(), flat);
}

#[test]
fn errors_name_their_cause() {
    fn cause<T: for<'a> Deserialize<'a> + std::fmt::Debug>(bytes: &[u8]) -> String {
        from_slice::<T>(bytes).unwrap_err().to_string()
    }
    assert_eq!(cause::<u32>(&to_vec(&-1)), "an unsigned number is missing");
    assert_eq!(cause::<(u8, u8)>(&to_vec(&(1, 2, 3))), "a list or a map is too long");
    assert_eq!(cause::<Tree>(&to_vec(&"Text")), "a variant lacks its value");
    assert_eq!(cause::<serde::de::IgnoredAny>(&[0x91; 100_000]), "it is nested too deeply");
}

#[test]
fn a_narrow_number_is_read_as_a_wide_one() {
    assert_eq!(from_slice::<u128>(&to_vec(&u64::MAX)).unwrap(), u128::from(u64::MAX));
}
