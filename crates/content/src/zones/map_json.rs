//! The one form in which clients get a map, so that none of them needs a Tiled reader.

use crate::assets::Assets;
use crate::tiled::{Map, Names, TileLayer, Tileset};
use base64::prelude::{BASE64_STANDARD, Engine};
use schemars::JsonSchema;
use serde::Serialize;
use truetick_sim::UNIT;
use truetick_sim::content::{Region, ZoneMap};

const PLAIN_TILE_PIXELS: u32 = 16;

/// The part of a map that only matters to the eye.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Drawing {
    tile_width: u32,
    tile_height: u32,
    tilesets: Vec<TilesetJson>,
    layers: Vec<LayerJson>,
}

/// A zone's map, as clients get it.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "ZoneMap")]
pub struct MapJson<'a> {
    width: u32,
    height: u32,
    #[serde(flatten)]
    drawing: Drawing,
    /// Base64 of one bit for each cell, row by row.
    walls: String,
    regions: Vec<RegionJson<'a>>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "MapTileset")]
struct TilesetJson {
    first_gid: u32,
    name: String,
    image: Option<String>,
    tile_width: u32,
    tile_height: u32,
    columns: u32,
    tile_count: u32,
    margin: u32,
    spacing: u32,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "MapLayer")]
struct LayerJson {
    name: String,
    opacity: f64,
    above: bool,
    /// Base64 of Tiled's tile ids, row by row, each in four bytes, lowest first.
    data: String,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "MapRegion")]
struct RegionJson<'a> {
    id: &'a str,
    name: &'a str,
    safe: bool,
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

impl Drawing {
    pub(super) fn plain() -> Self {
        let (tile_width, tile_height) = (PLAIN_TILE_PIXELS, PLAIN_TILE_PIXELS);
        Self { tile_width, tile_height, tilesets: Vec::new(), layers: Vec::new() }
    }

    pub(super) fn of(map: &Map, names: &Names, assets: &mut Assets) -> Self {
        let is_drawn = |layer: &&TileLayer| layer.visible && !names.is_collision_layer(&layer.name);
        Self {
            tile_width: map.tile_width,
            tile_height: map.tile_height,
            tilesets: map.tilesets.iter().map(|set| tileset(set, assets)).collect(),
            layers: map.layers.iter().filter(is_drawn).map(|drawn| layer(drawn, names)).collect(),
        }
    }

    pub(super) fn into_json(self, zone: &ZoneMap) -> Vec<u8> {
        let map = MapJson {
            width: zone.walls.width(),
            height: zone.walls.height(),
            drawing: self,
            walls: BASE64_STANDARD.encode(zone.walls.bits()),
            regions: zone.regions.iter().map(region).collect(),
        };
        serde_json::to_vec(&map).expect("plain data with text keys")
    }
}

fn tileset(tileset: &Tileset, assets: &mut Assets) -> TilesetJson {
    TilesetJson {
        first_gid: tileset.first_gid,
        name: tileset.name.clone(),
        image: tileset.image.clone().filter(|path| assets.add_image(path, &tileset.place)),
        tile_width: tileset.tile_width,
        tile_height: tileset.tile_height,
        columns: tileset.columns,
        tile_count: tileset.tile_count,
        margin: tileset.margin,
        spacing: tileset.spacing,
    }
}

fn layer(layer: &TileLayer, names: &Names) -> LayerJson {
    let gids: Vec<[u8; 4]> = layer.gids.iter().map(|gid| gid.to_le_bytes()).collect();
    LayerJson {
        name: layer.name.clone(),
        opacity: layer.opacity,
        above: layer.properties.is_true(&names.above_property),
        data: BASE64_STANDARD.encode(gids.as_flattened()),
    }
}

fn region(region: &Region) -> RegionJson<'_> {
    let units = |hundredths: i32| f64::from(hundredths) / f64::from(UNIT);
    let Region { id, name, area, safe } = region;
    RegionJson {
        id: id.as_str(),
        name,
        safe: *safe,
        x: units(area.min.x),
        y: units(area.min.y),
        width: units(area.max.x - area.min.x + 1),
        height: units(area.max.y - area.min.y + 1),
    }
}
