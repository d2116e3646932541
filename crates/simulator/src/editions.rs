//! The world that the simulator plays in, before and after its owner edits it.

use std::sync::{Arc, LazyLock};
use truetick_sim::content::Content;

pub(crate) const WORLD: &str = include_str!("../world.toml");

pub(crate) static EDITIONS: LazyLock<[Arc<Content>; 2]> = LazyLock::new(|| {
    let kept = WORLD.lines().filter(|line| !line.ends_with("# first"));
    let second: Vec<_> =
        kept.map(|line| line.trim_start().trim_start_matches("# second: ")).collect();
    [WORLD, &second.join("\n")].map(|text| {
        let pack = truetick_content::load_files(&[("world.toml", text.as_bytes())]);
        pack.unwrap_or_else(|problems| panic!("{problems}")).content
    })
});
