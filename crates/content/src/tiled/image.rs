//! The image of a tileset, a tile or a layer, and Tiled's colours.

use super::node::Node;
use crate::folder::resolve;
use crate::problems::{Place, Problem};
use std::fmt;

#[derive(Clone)]
pub(crate) struct Image {
    /// Relative to the world folder.
    pub(crate) path: String,
    pub(crate) transparent: Option<Colour>,
    pub(crate) place: Place,
}

/// The image that a node in the file `path` has, and its size, which may be stated without one.
pub(super) fn read(
    node: &Node,
    path: &str,
    default_size: [f64; 2],
) -> Result<(Option<Image>, [f64; 2]), Problem> {
    let element = node.xml_child("image")?;
    let (node, [source, width, height, transparent]) = match &element {
        Some(image) => (image, ["source", "width", "height", "trans"]),
        None => (node, ["image", "imagewidth", "imageheight", "transparentcolor"]),
    };
    let size = node.pixels([width, height], default_size)?;
    let image = node.text(source).filter(|source| !source.is_empty()).map(|source| Image {
        path: resolve(path, &source),
        transparent: Colour::read(node, transparent),
        place: node.place(),
    });
    Ok((image, size))
}

/// Red, green, blue and alpha.
#[derive(Clone, Copy)]
pub(crate) struct Colour([u8; 4]);

impl Colour {
    /// Tiled writes `RRGGBB` or `AARRGGBB`, with or without a `#`.
    pub(super) fn read(node: &Node, key: &str) -> Option<Self> {
        let text = node.text(key)?;
        let digits = text.trim_start_matches('#');
        let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        match digits.len() {
            6 => Some(Self([red, green, blue, u8::MAX])),
            8 => Some(Self([red, green, blue, alpha])),
            _ => None,
        }
    }

    pub(super) fn times(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| (u16::from(self.0[at]) * u16::from(other.0[at]) / 255) as u8))
    }

    pub(super) fn opacity(self) -> f64 {
        f64::from(self.0[3]) / 255.0
    }
}

/// As `#rrggbb`.
impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue, _] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}
