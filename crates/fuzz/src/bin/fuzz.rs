//! Runs the parser that `PARSER` names under libFuzzer. See the script `run`.

#![no_main]

use std::sync::LazyLock;
use truetick_fuzz::{PARSERS, Parser};

static CHOSEN: LazyLock<Parser> = LazyLock::new(|| {
    let name = std::env::var("PARSER").unwrap_or_default();
    PARSERS.iter().find(|(known, _)| *known == name).expect("PARSER names a parser").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    CHOSEN(bytes);
});
