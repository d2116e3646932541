//! The other files that a map, a tileset or a template names, for copying them along with it.

use super::node::{self, Node};
use crate::folder::Source;
use crate::problems::Problem;
use truetick_sim::VecSet;

/// Deeper than the groups of any map that loads.
const MAX_DEPTH: usize = 24;
const XML_PARENTS: &[&str] =
    &["tileset", "tile", "image", "imagelayer", "group", "objectgroup", "object"];
const JSON_LISTS: [&str; 4] = ["tilesets", "tiles", "layers", "objects"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FileKind {
    Map,
    Tileset,
    Template,
    Image,
}

/// Each path is as the file writes it.
pub(crate) type References = VecSet<(String, FileKind)>;

pub(crate) fn references(source: &Source, kind: FileKind) -> Result<References, Problem> {
    let mut found = References::new();
    let root = match kind {
        FileKind::Map => "map",
        FileKind::Tileset => "tileset",
        FileKind::Template => "template",
        FileKind::Image => return Ok(found),
    };
    node::parse(source, root, |root| {
        collect(root, 0, &mut found);
        Ok(found)
    })
}

fn collect(node: &Node, depth: usize, found: &mut References) {
    let is_image = node.element().is_some_and(|element| element.has_tag_name("image"));
    let source = if is_image { FileKind::Image } else { FileKind::Tileset };
    for (key, kind) in
        [("source", source), ("image", FileKind::Image), ("template", FileKind::Template)]
    {
        found.extend(node.text(key).filter(|path| !path.is_empty()).map(|it| (it.into(), kind)));
    }
    if depth < MAX_DEPTH {
        children(node).iter().for_each(|child| collect(child, depth + 1, found));
    }
}

/// Misshapen parts are passed over: reading the map reports those that matter.
fn children<'a>(node: &Node<'a>) -> Vec<Node<'a>> {
    if node.element().is_some() {
        return node.children(XML_PARENTS, "").unwrap_or_default();
    }
    let listed = JSON_LISTS.iter().flat_map(|key| node.children(&[], key).unwrap_or_default());
    let old_tiles = node.keyed("tiles").ok().flatten().into_iter().flatten().map(|(_, tile)| tile);
    listed.chain(old_tiles).chain(node.child("tileset").ok().flatten()).collect()
}
