//! Names and GUIDs, made from the world's public seed.

use crate::ids::{EntityId, ZoneId};
use crate::keys::Hasher;
use smol_str::SmolStr;

const GIVEN_STARTS: [&str; 24] = [
    "Al", "Bel", "Bran", "Cor", "Dar", "El", "Fen", "Gar", "Hal", "Is", "Jor", "Kel", "Lin", "Mar",
    "Nel", "Od", "Per", "Ros", "Sel", "Tam", "Ul", "Ver", "Wen", "Yar",
];
const GIVEN_ENDS: [&str; 14] =
    ["a", "an", "ard", "da", "en", "eth", "ia", "ic", "in", "is", "o", "ra", "win", "yn"];
const FAMILY_STARTS: [&str; 20] = [
    "Ash", "Barley", "Birch", "Clay", "Elm", "Fern", "Flint", "Hazel", "Heath", "Lark", "Marsh",
    "Mill", "Moss", "Oak", "Reed", "Rush", "Stone", "Thorn", "Wheat", "Wren",
];
const FAMILY_ENDS: [&str; 12] = [
    "bank", "brook", "by", "combe", "croft", "dale", "field", "ford", "hill", "ley", "mere", "wick",
];

pub(super) fn name(seed: u64, zone: &ZoneId, id: EntityId) -> SmolStr {
    let mut bits = Hasher::default().hash(seed, &("name", zone, id));
    let mut part = |choices: &[&'static str]| {
        let choice = choices[(bits % choices.len() as u64) as usize];
        bits /= choices.len() as u64;
        choice
    };
    [part(&GIVEN_STARTS), part(&GIVEN_ENDS), " ", part(&FAMILY_STARTS), part(&FAMILY_ENDS)]
        .concat()
        .into()
}

/// With the version and variant bits of a random UUID.
pub(super) fn guid(seed: u64, zone: &ZoneId, id: EntityId) -> (u64, u64) {
    let [high, low] = ["high", "low"].map(|half| Hasher::default().hash(seed, &(half, zone, id)));
    (high & !0xf000 | 0x4000, low >> 2 | 1 << 63)
}
