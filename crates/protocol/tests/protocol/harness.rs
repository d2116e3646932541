//! What the tests share.

use proptest::test_runner::{Config, RngSeed};
use truetick_protocol::{BinaryDecoder, ServerMessage, server};

/// The same cases on every run, so that a failure always repeats.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Sends a packet in parts, as the server does.
pub(crate) fn decode_packet(decoder: &mut BinaryDecoder, packet: &[u8]) -> Vec<ServerMessage> {
    let messages = server::parts(packet).map(|(first, bytes)| [first.as_slice(), bytes].concat());
    messages
        .inspect(|message| assert!(message.len() <= 16 * 1024))
        .flat_map(|message| decoder.decode(&message).unwrap())
        .collect()
}
