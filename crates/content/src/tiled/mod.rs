//! Reads Tiled maps, XML or JSON, into one flat form: no groups, chunks, templates or encodings.

mod collision;
mod layers;
mod names;
mod node;
mod object;
mod references;
mod shape;
mod tile_data;
mod tileset;

pub(crate) use collision::walls;
pub(crate) use layers::{TileLayer, read};
pub(crate) use names::Names;
pub(crate) use object::Object;
pub(crate) use references::{FileKind, references};
pub(crate) use shape::Outline;
pub(crate) use tileset::Tileset;

use crate::problems::Place;
use std::collections::BTreeMap;
use std::rc::Rc;

/// A gid's top four bits are flags. The fourth only has a meaning on hexagonal maps.
const GID_MASK: u32 = 0x0FFF_FFFF;
const FLIP_HORIZONTAL: u32 = 1 << 31;
const FLIP_VERTICAL: u32 = 1 << 30;
const FLIP_DIAGONAL: u32 = 1 << 29;

const MAX_TILE_PIXELS: u32 = 16_384;
const RESAVE: &str = "open the file in Tiled and save it again";

pub(crate) struct Map {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) tile_width: u32,
    pub(crate) tile_height: u32,
    /// The top left cell in the file's own coordinates, in which objects stay. An infinite map's
    /// may be anywhere.
    pub(crate) origin: [i64; 2],
    /// By rising `first_gid`.
    pub(crate) tilesets: Vec<Tileset>,
    /// Bottom first.
    pub(crate) layers: Vec<TileLayer>,
    pub(crate) objects: Vec<Object>,
    pub(crate) properties: Properties,
    place: Place,
}

/// Custom properties with plain values, as text. Names are matched in any letter case.
///
/// A thing's own come first, then each set that it inherits. Many objects may share one set.
#[derive(Clone, Default)]
pub(crate) struct Properties(Vec<Rc<BTreeMap<String, String>>>);

impl Properties {
    fn new(own: impl Iterator<Item = (impl AsRef<str>, impl Into<String>)>) -> Self {
        let own = own.map(|(name, value)| (name.as_ref().to_lowercase(), value.into()));
        Self(vec![Rc::new(own.collect())])
    }

    /// An empty value is how Tiled leaves a property unset.
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        let name = name.to_lowercase();
        Some(self.0.iter().find_map(|set| set.get(&name))?.trim()).filter(|value| !value.is_empty())
    }

    pub(crate) fn is_true(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    /// Without the inherited ones, and in lower case.
    pub(crate) fn own_names(&self) -> impl Iterator<Item = &str> {
        self.0.first().into_iter().flat_map(|own| own.keys()).map(String::as_str)
    }

    fn over(mut self, inherited: &Self) -> Self {
        self.0.extend_from_slice(&inherited.0);
        self
    }
}
