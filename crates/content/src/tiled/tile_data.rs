//! Decodes a tile layer's data, in every encoding and compression that Tiled writes.

use super::gid::GID_MASK;
use super::node::{Node, without_zero_fraction};
use crate::problems::{Problem, quoted};
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use std::io::{self, Read};
use truetick_sim::content::MAX_MAP_SIDE;

/// For all tile layers of a map together.
const MAX_CELLS: usize = 1 << 26;

/// A rectangle of gids. A finite layer is one chunk.
pub(super) struct Chunk {
    x: i64,
    y: i64,
    width: usize,
    gids: Vec<u32>,
}

impl Chunk {
    /// The cells that have a tile, with their gids.
    pub(super) fn painted(&self) -> impl Iterator<Item = ([i64; 2], u32)> {
        let rows = (self.y..).zip(self.gids.chunks(self.width));
        let cells = rows.flat_map(|(y, row)| (self.x..).zip(row).map(move |(x, &g)| ([x, y], g)));
        cells.filter(|(_, gid)| gid & GID_MASK != 0)
    }
}

pub(super) fn check_cells(cells: usize, node: &Node) -> Result<(), Problem> {
    if cells <= MAX_CELLS {
        return Ok(());
    }
    let cause = format!("the tile layers have more cells than the limit of {MAX_CELLS}");
    Err(node.place().problem(cause, "merge layers, or split the map into zones"))
}

/// `cells` counts what the map has asked for so far. It is checked before anything is decoded.
pub(super) fn chunks(
    layer: &Node,
    is_infinite: bool,
    cells: &mut usize,
) -> Result<Vec<Chunk>, Problem> {
    let wrapper = layer.xml_child("data")?;
    let data = wrapper.as_ref().unwrap_or(layer);
    let mut chunk = |frame: &Node, body: &Node| {
        let [width, height] = ["width", "height"].map(|k| frame.need(k, 1..=MAX_MAP_SIDE as usize));
        let [x, y] = ["x", "y"].map(|key| frame.number(key, i32::MIN..=i32::MAX));
        let (width, height) = (width?, height?);
        *cells += width * height;
        check_cells(*cells, layer)?;
        let gids = decode(data, body, width * height).map_err(|reason| {
            let name = quoted(&layer.text("name").unwrap_or_default());
            body.problem(format!("the data of the layer {name} {reason}"))
        })?;
        Ok(Chunk { x: x?.unwrap_or(0).into(), y: y?.unwrap_or(0).into(), width, gids })
    };
    let parts = data.children(&["chunk"], "chunks")?;
    if is_infinite || !parts.is_empty() {
        parts.iter().map(|part| chunk(part, part)).collect()
    } else {
        Ok(vec![chunk(layer, data)?])
    }
}

/// `format` states the encoding and `body` holds the tiles. An error ends "the data ...".
fn decode(format: &Node, body: &Node, count: usize) -> Result<Vec<u32>, String> {
    let text = match body.element() {
        Some(element) => element.text().unwrap_or_default().into(),
        None => body.text("data").unwrap_or_default(),
    };
    let gids = match (format.text("encoding").as_deref(), body.element()) {
        (Some("base64"), _) => {
            unpack(&text, &format.text("compression").unwrap_or_default(), count)?
        }
        (None, Some(element)) => {
            let tiles = element.children().filter(|child| child.has_tag_name("tile"));
            numbers(tiles.map(|tile| tile.attribute("gid").unwrap_or("0")), count)?
        }
        (Some("csv") | None, _) => {
            let words = text.split([',', '[', ']', '\n']).map(str::trim);
            numbers(words.filter(|word| !word.is_empty()), count)?
        }
        (Some(other), _) => return Err(format!("has the unknown encoding {}", quoted(other))),
    };
    match gids.len() {
        found if found < count => Err(format!("has {found} tiles instead of {count}")),
        found if found > count => Err(format!("has more than its {count} tiles")),
        _ => Ok(gids),
    }
}

fn numbers<'a>(words: impl Iterator<Item = &'a str>, count: usize) -> Result<Vec<u32>, String> {
    // Some exporters write a flipped gid as a negative number.
    let gid = |word: &str| word.parse().or_else(|_| word.parse().map(i32::cast_unsigned));
    let checked = |word| gid(word).map_err(|_| format!("has {} for a tile", quoted(word)));
    words.take(count + 1).map(without_zero_fraction).map(checked).collect()
}

/// Stops one tile past `count`, however far the data would expand.
fn unpack(text: &str, compression: &str, count: usize) -> Result<Vec<u32>, String> {
    let digits: String = text.split_ascii_whitespace().collect();
    let packed = BASE64_STANDARD_NO_PAD.decode(digits.trim_end_matches('='));
    let packed = packed.map_err(|error| format!("is not base64: {error}"))?;
    let damaged = |error: io::Error| format!("is not valid {compression}: {error}");
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        "zstd" => Box::new(
            ruzstd::decoding::StreamingDecoder::new(&packed[..])
                .map_err(|error| damaged(io::Error::other(error)))?,
        ),
        other => return Err(format!("has the unknown compression {}", quoted(other))),
    };
    let mut bytes = Vec::new();
    reader.take(4 * (count as u64 + 1)).read_to_end(&mut bytes).map_err(damaged)?;
    Ok(bytes.as_chunks().0.iter().map(|&gid| u32::from_le_bytes(gid)).collect())
}
