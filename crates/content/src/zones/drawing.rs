//! What of a Tiled map is drawn, and the images that clients need for it.

use super::map_json::*;
use crate::assets::Assets;
use crate::problems::{Report, quoted};
use crate::tiled::{
    ExtraKind, ExtraLayer, Image, Layer, Map, Names, Object, Tile, TileLayer, Tileset,
};
use base64::prelude::{BASE64_STANDARD, Engine};
use truetick_sim::sort_by;

const PLAIN_TILE_PIXELS: u32 = 16;
const OTHER_RENDER_ORDERS: [&str; 3] = ["right-up", "left-down", "left-up"];

pub(super) fn plain() -> Drawing {
    Drawing { tile_width: PLAIN_TILE_PIXELS, tile_height: PLAIN_TILE_PIXELS, ..Drawing::default() }
}

pub(super) fn of(map: &Map, names: &Names, assets: &mut Assets, report: &Report) -> Drawing {
    let mut builder = Builder { map, names, assets, report };
    let drawn = map.layers.iter().filter(|tiles| builder.is_drawn(tiles));
    Drawing {
        tile_width: map.tile_width,
        tile_height: map.tile_height,
        background: map.background.map(|colour| colour.to_string()),
        render_order: map.render_order.clone().filter(|it| OTHER_RENDER_ORDERS.contains(&&**it)),
        layers: drawn.map(|tiles| builder.tile_layer(tiles)).collect(),
        tilesets: map.tilesets.iter().map(|set| builder.tileset(set)).collect(),
        extra_layers: map.extra_layers.iter().filter_map(|it| builder.extra_layer(it)).collect(),
    }
}

struct Builder<'a, 'b> {
    map: &'a Map,
    names: &'a Names,
    assets: &'a mut Assets<'b>,
    report: &'a Report,
}

impl Builder<'_, '_> {
    fn is_drawn(&self, TileLayer { layer, .. }: &TileLayer) -> bool {
        layer.visible && !self.names.is_collision_layer(&layer.name)
    }

    /// Its path, if it is served.
    fn serve(&mut self, image: &Image) -> Option<String> {
        self.assets.add_image(&image.path, &image.place).then(|| image.path.clone())
    }

    fn tileset(&mut self, set: &Tileset) -> TilesetJson {
        let image = set.image.as_ref().and_then(|image| self.serve(image));
        self.check_columns(set);
        TilesetJson {
            first_gid: set.first_gid,
            name: set.name.clone(),
            image,
            tile_width: set.tile_width,
            tile_height: set.tile_height,
            columns: set.columns,
            tile_count: set.tile_count,
            margin: set.margin,
            spacing: set.spacing,
            transparent_colour: set.image.as_ref().and_then(transparent_colour),
            offset: offset(set.offset),
            fits_grid: set.fits_grid,
            keeps_aspect: set.keeps_aspect,
            tiles: set.tiles.iter().filter_map(|(id, tile)| self.tile(*id, tile)).collect(),
        }
    }

    /// Tiled counts the columns in the image itself, so it shows other tiles than clients would.
    fn check_columns(&self, set: &Tileset) {
        let Some(image) = &set.image else { return };
        let Some([width, _]) = self.assets.image_size(&image.path) else { return };
        let room = (width as u32).saturating_add(set.spacing).saturating_sub(set.margin);
        let columns = room.checked_div(set.tile_width + set.spacing).unwrap_or(0);
        if columns != set.columns {
            let (name, stated) = (quoted(&set.name), set.columns);
            let cause = format!("the tileset {name} has {stated} columns, and its image {columns}");
            self.report.warn(set.place.problem(cause, "open it in Tiled and save it again"));
        }
    }

    fn tile(&mut self, id: u32, tile: &Tile) -> Option<TileJson> {
        let ([x, y], [width, height]) = (tile.corner, tile.size);
        let image = tile.image.as_ref().and_then(|image| self.serve(image));
        let picture = image.map(|image| PictureJson { image, x, y, width, height });
        let frame = |&(tile_id, duration_ms): &(u32, u32)| FrameJson { tile_id, duration_ms };
        let animation: Vec<_> = tile.frames.iter().map(frame).collect();
        (picture.is_some() || !animation.is_empty()).then_some(TileJson { id, picture, animation })
    }

    fn appearance(&self, layer: &Layer) -> Appearance {
        Appearance {
            name: layer.name.clone(),
            opacity: layer.opacity,
            above: layer.properties.is_true(&self.names.above_property),
            tint: layer.tint.map(|colour| colour.to_string()),
        }
    }

    fn tile_layer(&self, TileLayer { layer, gids }: &TileLayer) -> LayerJson {
        let gids: Vec<[u8; 4]> = gids.iter().map(|gid| gid.to_le_bytes()).collect();
        LayerJson {
            appearance: self.appearance(layer),
            offset: offset(layer.offset),
            data: BASE64_STANDARD.encode(gids.as_flattened()),
        }
    }

    fn extra_layer(&mut self, extra: &ExtraLayer) -> Option<ExtraLayerJson> {
        let layer = Some(&extra.layer).filter(|layer| layer.visible)?;
        let content = match &extra.kind {
            ExtraKind::Objects { range, is_drawn_top_down } => {
                let mut objects = Vec::from_iter(&self.map.objects[range.clone()]);
                if *is_drawn_top_down {
                    sort_by(&mut objects, |one, other| {
                        one.shape.at[1].total_cmp(&other.shape.at[1])
                    });
                }
                let objects = Vec::from_iter(objects.into_iter().filter_map(|it| self.object(it)));
                (!objects.is_empty()).then_some(ExtraContent::Objects { objects })?
            }
            &ExtraKind::Image { ref image, repeats: [repeat_x, repeat_y] } => {
                let [x, y] = self.in_zone(layer.offset);
                let (transparent_colour, image) = (transparent_colour(image), self.serve(image)?);
                ExtraContent::Image { image, x, y, repeat_x, repeat_y, transparent_colour }
            }
        };
        let below = self.map.layers[..extra.layers_below].iter().filter(|it| self.is_drawn(it));
        Some(ExtraLayerJson {
            appearance: self.appearance(layer),
            layers_below: below.count(),
            content,
        })
    }

    /// The tile of a spawn is only how the editor shows it, and spawns are not public.
    fn object(&self, object: &Object) -> Option<ObjectJson> {
        let gid = object.gid.filter(|_| object.visible && !self.names.is_marker(object))?;
        let Object { shape, opacity, .. } = object;
        let ([x, y], [width, height]) = (self.in_zone(shape.outward([0.0; 2])), shape.size);
        Some(ObjectJson { gid, x, y, width, height, rotation: shape.degrees, opacity: *opacity })
    }

    /// From the pixels of the file to those counted from the zone's top left corner.
    fn in_zone(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let Map { origin: [left, top], tile_width, tile_height, .. } = *self.map;
        [x - left as f64 * f64::from(tile_width), y - top as f64 * f64::from(tile_height)]
    }
}

fn offset([x, y]: [f64; 2]) -> Option<Offset> {
    ([x, y] != [0.0; 2]).then_some(Offset { x, y })
}

fn transparent_colour(image: &Image) -> Option<String> {
    image.transparent.map(|colour| colour.to_string())
}
