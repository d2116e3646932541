//! The world that the simulator plays in, before and after its owner edits it.

use std::sync::{Arc, LazyLock};
use truetick_sim::content::Content;

pub(crate) const WORLD: &str = include_str!("../world.toml");

pub(crate) static EDITIONS: LazyLock<[Arc<Content>; 2]> = LazyLock::new(|| {
    let kept = WORLD.lines().filter(|line| !line.ends_with("# first"));
    let second: Vec<_> =
        kept.map(|line| line.trim_start().trim_start_matches("# second: ")).collect();
    [WORLD, &second.join("\n")].map(load)
});

const BORDER: &str = r#"[zones.cellar]
generate = { width = 28, height = 28 }
start = { x = 12.5, y = 12.5 }
spawns = [{ creature = "rat", count = 2, x = 14, y = 8, width = 4, height = 8 }]
portals = [{ zone = "ground", x = 10, y = 12 }]

[zones.ground]
portals = [{ zone = "cellar", x = 9, y = 11 }]"#;

/// The first edition with a second zone, for a cluster.
pub(crate) static BORDERLANDS: LazyLock<Arc<Content>> = LazyLock::new(|| {
    load(&format!("start_zone = 'ground'\n{}", WORLD.replace("[zones.ground]", BORDER)))
});

fn load(text: &str) -> Arc<Content> {
    let pack = truetick_content::load_files(&[("world.toml", text.as_bytes())]);
    pack.unwrap_or_else(|problems| panic!("{problems}")).content
}
