//! Tilesets, embedded or in files of their own. Their images are never opened.

use super::gid::GID_MASK;
use super::image::{self, Image};
use super::node::{self, Node, within_limit};
use super::properties::Properties;
use super::shape::Shape;
use crate::folder::{Folder, resolve};
use crate::problems::{Place, Problem};
use std::collections::BTreeMap;

pub(super) const MAX_TILE_PIXELS: u32 = 16_384;
const MAX_TILESETS: usize = 1_024;

pub(crate) struct Tileset {
    pub(crate) first_gid: u32,
    pub(crate) name: String,
    /// The one that it is written in.
    pub(super) file: String,
    /// A collection of images has none.
    pub(crate) image: Option<Image>,
    pub(crate) tile_width: u32,
    pub(crate) tile_height: u32,
    pub(crate) columns: u32,
    pub(crate) tile_count: u32,
    pub(crate) margin: u32,
    pub(crate) spacing: u32,
    pub(crate) place: Place,
    /// How far its tiles are drawn from their cells, in pixels.
    pub(crate) offset: [f64; 2],
    /// Where a tile object's position lies in it, as a share of its width and height.
    pub(super) anchor: [f64; 2],
    /// Whether tiles are scaled to the map's grid.
    pub(crate) fits_grid: bool,
    /// Whether a scaled tile keeps its proportions.
    pub(crate) keeps_aspect: bool,
    /// Only those that have something to say.
    pub(crate) tiles: BTreeMap<u32, Tile>,
}

#[derive(Default)]
pub(crate) struct Tile {
    pub(super) class: Option<String>,
    pub(super) properties: Properties,
    pub(super) shapes: Vec<Shape>,
    /// In pixels. In a collection of images each tile has its own.
    pub(crate) size: [f64; 2],
    /// In a collection of images.
    pub(crate) image: Option<Image>,
    /// Where it lies in its own image.
    pub(crate) corner: [f64; 2],
    /// Ids in the same tileset, each with its milliseconds.
    pub(crate) frames: Vec<(u32, u32)>,
    /// Why its animation is left out.
    pub(super) bad_frames: Option<Problem>,
}

impl Tileset {
    pub(super) fn size_of(&self, id: u32) -> [f64; 2] {
        let common = [self.tile_width, self.tile_height].map(f64::from);
        self.tiles.get(&id).map_or(common, |tile| tile.size)
    }

    /// The ids of a collection may have gaps.
    pub(super) fn id_count(&self) -> u32 {
        let listed = self.tiles.last_key_value().map_or(0, |(id, _)| id.saturating_add(1));
        self.tile_count.max(listed).min(GID_MASK)
    }

    /// Where the file states no count, any id may have one.
    pub(super) fn has_picture(&self, id: u32) -> bool {
        match self.image {
            Some(_) => self.tile_count == 0 || id < self.tile_count,
            None => self.tiles.get(&id).is_some_and(|tile| tile.image.is_some()),
        }
    }
}

/// The tileset that a gid belongs to, and the tile's id in it.
pub(super) fn find(tilesets: &[Tileset], gid: u32) -> Option<(&Tileset, u32)> {
    let gid = gid & GID_MASK;
    let tileset = tilesets[..tilesets.partition_point(|set| set.first_gid <= gid)].last()?;
    Some((tileset, gid - tileset.first_gid))
}

/// The tilesets that a map in the file `path` lists, each of which may fail by itself.
pub(super) fn read_all(
    map: &Node,
    folder: &Folder,
    path: &str,
) -> Result<Vec<Result<Tileset, Problem>>, Problem> {
    let entries = map.children(&["tileset"], "tilesets")?;
    within_limit(entries.len(), MAX_TILESETS, "tilesets", map)?;
    Ok(entries.iter().map(|entry| read(entry, folder, path)).collect())
}

pub(super) fn read(entry: &Node, folder: &Folder, path: &str) -> Result<Tileset, Problem> {
    let first_gid = entry.need("firstgid", 1..=GID_MASK)?;
    let Some(target) = entry.text("source") else { return tileset(entry, first_gid, path) };
    let path = resolve(path, &target);
    let source = folder.text(&path, &entry.place())?;
    node::parse(&source, "tileset", |root| tileset(root, first_gid, &path))
}

fn tileset(node: &Node, first_gid: u32, path: &str) -> Result<Tileset, Problem> {
    let length = |key| node.number(key, 0..=MAX_TILE_PIXELS).map(Option::unwrap_or_default);
    let (tile_width, tile_height) = (length("tilewidth")?, length("tileheight")?);
    let (margin, spacing) = (length("margin")?, length("spacing")?);
    let (image, image_size) = image::read(node, path, [0.0; 2])?;
    // Older files leave the counts to be worked out from the image's size.
    let fitting = |image: f64, tile: u32| {
        let room = (image as u32).saturating_add(spacing).saturating_sub(margin);
        room.checked_div(tile + spacing).unwrap_or(0)
    };
    let columns = node.number("columns", 0..=GID_MASK)?;
    let columns = columns.unwrap_or(fitting(image_size[0], tile_width));
    let tile_count = node.number("tilecount", 0..=GID_MASK)?;
    let offset = node.child("tileoffset")?.map(|offset| offset.pixels(["x", "y"], [0.0; 2]));
    Ok(Tileset {
        first_gid,
        name: node.text("name").unwrap_or_default().into_owned(),
        file: path.into(),
        image,
        tile_width,
        tile_height,
        columns,
        tile_count: tile_count
            .unwrap_or(columns.saturating_mul(fitting(image_size[1], tile_height))),
        margin,
        spacing,
        place: node.place(),
        offset: offset.transpose()?.unwrap_or_default(),
        anchor: anchor(&node.text("objectalignment").unwrap_or_default()),
        fits_grid: node.text("tilerendersize").is_some_and(|size| size == "grid"),
        keeps_aspect: node.text("fillmode").is_some_and(|mode| mode == "preserve-aspect-fit"),
        tiles: tiles(node, path, [tile_width, tile_height].map(f64::from))?,
    })
}

fn anchor(alignment: &str) -> [f64; 2] {
    match alignment {
        "topleft" => [0.0, 0.0],
        "top" => [0.5, 0.0],
        "topright" => [1.0, 0.0],
        "left" => [0.0, 0.5],
        "center" => [0.5, 0.5],
        "right" => [1.0, 0.5],
        "bottom" => [0.5, 1.0],
        "bottomright" => [1.0, 1.0],
        _ => [0.0, 1.0],
    }
}

fn tiles(tileset: &Node, path: &str, size: [f64; 2]) -> Result<BTreeMap<u32, Tile>, Problem> {
    let old_id = |id: &str| id.parse().map_err(|_| tileset.problem("a tile's id is not a number"));
    let mut tiles = BTreeMap::new();
    if let Some(keyed) = tileset.keyed("tiles")? {
        for (id, node) in keyed {
            tiles.insert(old_id(&id)?, tile(&node, path, size)?);
        }
    } else {
        for node in tileset.children(&["tile"], "tiles")? {
            tiles.insert(node.need("id", 0..=GID_MASK)?, tile(&node, path, size)?);
        }
    }
    for (id, node) in tileset.keyed("tileproperties")?.unwrap_or_default() {
        let tile = tiles.entry(old_id(&id)?).or_insert(Tile { size, ..Tile::default() });
        tile.properties = node.fields_as_properties();
    }
    Ok(tiles)
}

fn tile(node: &Node, path: &str, size: [f64; 2]) -> Result<Tile, Problem> {
    let objects = node.child("objectgroup")?.map(|group| group.children(&["object"], "objects"));
    let objects = objects.transpose()?.unwrap_or_default();
    let shapes = objects.iter().map(|object| Shape::read(object, &Shape::default()));
    let ((image, image_size), frames) = (image::read(node, path, size)?, frames(node));
    Ok(Tile {
        class: node.class(),
        properties: node.properties()?,
        shapes: shapes.collect::<Result<_, _>>()?,
        size: node.pixels(["width", "height"], image_size)?,
        image,
        corner: node.pixels(["x", "y"], [0.0; 2]).unwrap_or_default(),
        bad_frames: frames.as_ref().err().cloned(),
        frames: frames.unwrap_or_default(),
    })
}

fn frames(tile: &Node) -> Result<Vec<(u32, u32)>, Problem> {
    let wrapper = tile.xml_child("animation")?;
    let frames = wrapper.as_ref().unwrap_or(tile).children(&["frame"], "animation")?;
    let frame =
        |it: &Node| Ok((it.need("tileid", 0..=GID_MASK)?, it.need("duration", 0..=u32::MAX)?));
    frames.iter().map(frame).collect()
}
