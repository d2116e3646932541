//! Bad bytes give a fault that says what is wrong, and never a panic.

use crate::client_messages::message;
use crate::harness::seeded;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use truetick_protocol::*;

fn intent(action: &str, data: &str) -> String {
    let payload = format!(r#"{{"action":"{action}","data":{data}}}"#);
    format!(r#"{{"type":"intent","clientIntentId":"i-1","payload":{payload}}}"#)
}

fn move_to(x: &str) -> String {
    intent("move", &format!(r#"{{"position":{{"x":{x},"y":1}}}}"#))
}

/// The same in both codecs.
fn read(text: &str) -> Result<ClientMessage, Fault> {
    let outcome = ClientMessage::from_json(text.as_bytes());
    assert_eq!(ClientMessage::from_binary(&[&[1], text.as_bytes()].concat()), outcome);
    outcome
}

#[track_caller]
fn assert_malformed(text: &str, words: &str) -> Fault {
    let fault = read(text).expect_err(text);
    assert_eq!(fault.code, ErrorCode::Malformed, "{text}");
    assert!(fault.message.contains(words), "{text}: {}", fault.message);
    fault
}

fn read_move(text: &str) -> Move {
    match read(text) {
        Ok(ClientMessage::Intent(Intent { payload: Action::Move(step), .. })) => step,
        other => panic!("{other:?}"),
    }
}

#[test]
fn nan_and_infinity_are_malformed() {
    for number in ["NaN", "Infinity", "-Infinity", "1e999"] {
        assert_malformed(&move_to(number), "not JSON");
    }
    // JavaScript writes NaN as null.
    for number in ["null", r#""NaN""#] {
        assert_malformed(&move_to(number), "payload.data.position.x: invalid type");
    }
}

#[test]
fn huge_coordinates_stay_far_off_every_map_instead_of_wrapping_onto_it() {
    for number in ["1e308", "18446744073709551616", "42949673.96"] {
        assert_eq!(read_move(&move_to(number)).position.x, Hundredths(i32::MAX));
        assert_eq!(read_move(&move_to(&format!("-{number}"))).position.x, Hundredths(i32::MIN));
    }
}

#[test]
fn any_direction_becomes_whole_degrees() {
    for (direction, degrees) in [("359.6", 0), ("-90", 270), ("725", 5), ("1e308", 296)] {
        let data = format!(r#"{{"position":{{"x":1,"y":1}},"direction":{direction}}}"#);
        assert_eq!(read_move(&intent("move", &data)).whole_degrees(), Some(degrees), "{direction}");
    }
}

#[test]
fn a_quantity_is_a_whole_number_of_64_bits() {
    for quantity in ["1e308", "1.5", "9223372036854775808", "-9223372036854775809", r#""2""#] {
        let data = format!(r#"{{"subAction":"drop","itemId":"wood","quantity":{quantity}}}"#);
        assert_malformed(&intent("inventory", &data), "payload.data.quantity");
    }
}

#[test]
fn a_bad_intents_fault_names_the_field_and_the_intent() {
    let both =
        r#"{"targetId":"n","interactionType":"trade","buy":{"itemId":"a"},"sell":{"itemId":"a"}}"#;
    let cases = [
        ("move", "{}", "missing field `position`"),
        ("move", "[]", "payload.data must be an object"),
        ("move", r#"{"position":"here"}"#, "payload.data.position: invalid type"),
        ("attack", r#"{"targetId":7}"#, "payload.data.targetId: invalid type"),
        ("useSkill", r#"{"targetId":"npc-1"}"#, "missing field `skillId`"),
        ("interact", r#"{"targetId":"n","interactionType":"hug"}"#, "unknown variant `hug`"),
        ("interact", both, "buy or sell, not both"),
        ("inventory", r#"{"subAction":"move","itemId":"wood"}"#, "needs targetSlot"),
    ];
    for (action, data, words) in cases {
        let fault = assert_malformed(&intent(action, data), words);
        assert_eq!(fault.client_intent_id.as_deref(), Some("i-1"));
    }
}

#[test]
fn other_bad_messages_say_what_is_wrong() {
    let chat = |text: &str| format!(r#"{{"type":"chat","payload":{{"message":"{text}"}}}}"#);
    assert_malformed("", "not JSON");
    assert_malformed(&"[".repeat(10_000), "not JSON");
    assert_malformed("[]", "a JSON object");
    assert_malformed(r#"{"type":3}"#, "type must be a string");
    assert_malformed(r#"{"type":"intent","payload":[]}"#, "payload.action must be a string");
    assert_malformed(r#"{"type":"intent","clientIntentId":1}"#, "clientIntentId must be a string");
    assert_malformed(r#"{"type":"resume","payload":{"tickId":-1}}"#, "payload.tickId");
    assert_malformed(&format!(r#"{{"type":"ping","payload":"{}"}}"#, "x".repeat(1023)), "1024");
    assert_malformed(&chat("  "), "1 to 500 characters");
    assert_malformed(&chat(&"é".repeat(501)), "1 to 500 characters");
    assert!(read(&chat(&"é".repeat(500))).is_ok());
}

#[test]
fn an_unknown_name_is_quoted_but_cut_short() {
    let fault = read(&intent("dance", "{}")).unwrap_err();
    assert_eq!(
        (fault.code, &*fault.message),
        (ErrorCode::UnknownType, r#"unknown action "dance""#)
    );
    let fault = read(&format!(r#"{{"type":"{}"}}"#, "x".repeat(9000))).unwrap_err();
    assert_eq!((fault.code, fault.message.len()), (ErrorCode::UnknownType, 200));
}

#[test]
fn every_id_has_at_most_64_bytes() {
    let cases = [
        ("attack", r#"{"targetId":"@"}"#, "targetId"),
        ("attack", r#"{"targetId":"n","skillId":"@"}"#, "skillId"),
        ("attack", r#"{"targetId":"n","zoneId":"@"}"#, "zoneId"),
        ("useSkill", r#"{"skillId":"@"}"#, "skillId"),
        ("useSkill", r#"{"skillId":"s","targetId":"@"}"#, "targetId"),
        ("interact", r#"{"targetId":"@","interactionType":"talk"}"#, "targetId"),
        (
            "interact",
            r#"{"targetId":"n","interactionType":"trade","sell":{"itemId":"@"}}"#,
            "itemId",
        ),
        ("inventory", r#"{"subAction":"use","itemId":"@"}"#, "itemId"),
    ];
    for (action, data, field) in cases {
        let with = |id: String| intent(action, &data.replace('@', &id));
        assert!(read(&with("é".repeat(32))).is_ok(), "{data}");
        assert_malformed(&with("é".repeat(32) + "x"), &format!("{field} is longer than 64 bytes"));
    }
    let long = ClientMessage::Intent(Intent {
        client_intent_id: Some("x".repeat(65)),
        zone_id: None,
        payload: Action::Move(Move::default()),
    });
    let fault = assert_malformed(&long.to_json(), "clientIntentId is longer than 64 bytes");
    assert_eq!(fault.client_intent_id, None);
    assert_eq!(ClientMessage::from_binary(&long.to_binary()), Err(fault));
}

#[test]
fn bad_binary_moves_say_what_is_wrong() {
    let cases: [(&[u8], &str); 7] = [
        (&[], "ends too soon"),
        (&[2, 0, 5], "ends too soon"),
        (&[2, 0, 0xff, 0xff, 0xff, 0xff, 0x7f, 0], "too large"),
        (&[2, 2, 0, 0, 0xff, 0xff, 0x7f], "too large"),
        (&[2, 1, 4, 0xff, 0, 0], "not UTF-8"),
        (&[2, 1, 0x7d, 0, 0], "unknown word"),
        (&[9], "unknown binary message 9"),
    ];
    for (bytes, words) in cases {
        let fault = ClientMessage::from_binary(bytes).unwrap_err();
        assert!(fault.message.contains(words), "{bytes:?}: {}", fault.message);
    }
    let cut_short = ClientMessage::from_binary(&[2, 1, 4, b'a', 0]).unwrap_err();
    assert_eq!(cut_short.client_intent_id.as_deref(), Some("a"));
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn garbage_never_panics(first in 0..4_u8, rest in vec(prop_oneof![0..8_u8, any::<u8>()], 0..64)) {
        let bytes = [&[first], &*rest].concat();
        prop_assert!(ClientMessage::from_json(&bytes).is_err());
        let _ = ClientMessage::from_binary(&bytes);
        let _ = BinaryDecoder::default().decode(&bytes);
    }

    #[test]
    fn damaged_messages_never_panic(message in message(), damage in vec(any::<(Index, u8)>(), 1..4)) {
        let mut bytes = message.to_binary();
        for (at, byte) in damage {
            *at.get_mut(&mut bytes) = byte;
        }
        if let Err(fault) = ClientMessage::from_binary(&bytes) {
            prop_assert!((1..=200).contains(&fault.message.chars().count()));
        }
    }
}
