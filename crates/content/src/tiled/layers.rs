//! Reads a map file, and walks its tree of layers.

use super::grid::Grid;
use super::image::{self, Colour};
use super::map::{ExtraKind, ExtraLayer, Layer, Map, TileLayer};
use super::node::{self, Node, within_limit};
use super::object::{Object, ObjectReader};
use super::properties::Properties;
use super::tile_data::{self, Chunk};
use super::tileset::{self, MAX_TILE_PIXELS};
use crate::folder::Folder;
use crate::problems::{Place, Problem, Report, quoted};
use truetick_sim::content::MAX_MAP_SIDE;
use truetick_sim::sort_by_key;

const MAX_GROUP_DEPTH: usize = 16;
const MAX_LAYERS: usize = 1_024;
const MAX_OBJECTS: usize = 100_000;

/// `None` if the map has problems, which are then reported. An infinite map starts at `origin`, or
/// else at its first painted row and column.
pub(crate) fn read(
    folder: &Folder,
    path: &str,
    origin: Option<[i64; 2]>,
    asked_at: &Place,
    report: &Report,
) -> Option<Map> {
    let source = report.keep(folder.text(path, asked_at))?;
    report.keep(node::parse(&source, "map", |root| map(root, folder, path, origin, report)))?
}

fn map(
    root: &Node,
    folder: &Folder,
    path: &str,
    origin: Option<[i64; 2]>,
    report: &Report,
) -> Result<Option<Map>, Problem> {
    check_format(root)?;
    let is_infinite = root.flag("infinite").unwrap_or(false);
    let sides = if is_infinite { 0..=u32::MAX } else { 1..=MAX_MAP_SIDE };
    let stated_size = [root.need("width", sides.clone())?, root.need("height", sides)?];
    let tile_width = root.need("tilewidth", 1..=MAX_TILE_PIXELS)?;
    let tile_height = root.need("tileheight", 1..=MAX_TILE_PIXELS)?;
    let tilesets = tileset::read_all(root, folder, path)?;
    let tileset_count = tilesets.len();
    let mut tilesets: Vec<_> = tilesets.into_iter().filter_map(|set| report.keep(set)).collect();
    sort_by_key(&mut tilesets, |tileset| tileset.first_gid);

    let mut walk = Walk {
        report,
        path,
        is_infinite,
        is_whole: tilesets.len() == tileset_count,
        object_reader: ObjectReader::new(folder, path, tilesets),
        layer_count: 0,
        cells: 0,
        layers: Vec::new(),
        extra_layers: Vec::new(),
        objects: Vec::new(),
        passed_over: Vec::new(),
    };
    walk.group(root, &outermost(root), 0)?;
    if !walk.is_whole {
        return Ok(None);
    }
    let grid = if is_infinite {
        let chunks = walk.layers.iter().flat_map(|(_, chunks)| chunks);
        Grid::around(chunks, origin, stated_size, root)?
    } else {
        Grid { origin: [0; 2], size: stated_size }
    };
    tile_data::check_cells(grid.cells() * walk.layers.len(), root)?;
    Ok(Some(Map {
        width: grid.size[0],
        height: grid.size[1],
        tile_width,
        tile_height,
        is_infinite,
        origin: grid.origin,
        background: Colour::read(root, "backgroundcolor"),
        render_order: root.text("renderorder").map(String::from),
        layers: walk.lay_on(&grid),
        tilesets: walk.object_reader.tilesets,
        extra_layers: walk.extra_layers,
        objects: walk.objects,
        properties: root.properties().unwrap_or_default(),
        place: root.place(),
        passed_over: walk.passed_over,
    }))
}

fn check_format(root: &Node) -> Result<(), Problem> {
    let refuse = |cause: &str, help| Err(root.place().problem(cause, help));
    if !root.has("tilewidth") && root.element().is_none() && root.kind().is_none() {
        let ldtk_keys = ["__header__", "jsonVersion", "levels", "layerInstances"];
        return if ldtk_keys.iter().any(|key| root.has(key)) {
            let help = "have LDtk export Tiled maps, in its project settings, and name a `.tmx`";
            refuse("this is an LDtk file, and only Tiled maps are read", help)
        } else {
            refuse("this JSON is not a Tiled map", "export the map as TMX or as Tiled's JSON")
        };
    }
    match root.text("orientation").filter(|name| name != "orthogonal") {
        Some(name) => {
            let cause = format!("the orientation {} is not supported", quoted(&name));
            refuse(&cause, "use an orthogonal map")
        }
        None => Ok(()),
    }
}

/// What the layers at the top inherit.
fn outermost(root: &Node) -> Layer {
    Layer {
        name: String::new(),
        visible: true,
        opacity: 1.0,
        tint: None,
        offset: [0.0; 2],
        properties: Properties::default(),
        place: root.place(),
        classes: Vec::new(),
        group_names: Vec::new(),
    }
}

fn layer(node: &Node, outer: &Layer) -> Result<Layer, Problem> {
    let opacity = node.number("opacity", 0.0..=1.0)?.unwrap_or(1.0);
    let (tint, [x, y]) =
        (Colour::read(node, "tintcolor"), node.pixels(["offsetx", "offsety"], [0.0; 2])?);
    let class = node.text("class").filter(|class| !class.is_empty()).map(String::from);
    Ok(Layer {
        name: node.text("name").unwrap_or_default().into_owned(),
        visible: outer.visible && node.flag("visible").unwrap_or(true),
        opacity: outer.opacity * opacity * tint.map_or(1.0, Colour::opacity),
        tint: tint.into_iter().chain(outer.tint).reduce(Colour::times),
        offset: [outer.offset[0] + x, outer.offset[1] + y],
        properties: node.properties()?.over(&outer.properties),
        place: node.place(),
        classes: class.into_iter().chain(outer.classes.clone()).collect(),
        group_names: outer.group_names.clone(),
    })
}

struct Walk<'a> {
    report: &'a Report,
    path: &'a str,
    object_reader: ObjectReader<'a>,
    is_infinite: bool,
    is_whole: bool,
    layer_count: usize,
    cells: usize,
    layers: Vec<(Layer, Vec<Chunk>)>,
    extra_layers: Vec<ExtraLayer>,
    objects: Vec<Object>,
    passed_over: Vec<Problem>,
}

impl Walk<'_> {
    /// Goes on past a bad layer or object, and stops at a limit.
    fn group(&mut self, group: &Node, outer: &Layer, depth: usize) -> Result<(), Problem> {
        within_limit(depth, MAX_GROUP_DEPTH, "groups inside each other", group)?;
        for node in group.children(&["layer", "objectgroup", "imagelayer", "group"], "layers")? {
            let kind = node.kind().unwrap_or_default();
            if kind == "imagelayer" {
                // A picture that cannot be read must not keep a world from loading.
                if let Err(problem) = self.image_layer(&node, outer) {
                    self.passed_over.push(problem.skipped());
                }
                continue;
            }
            self.layer_count += 1;
            within_limit(self.layer_count, MAX_LAYERS, "layers", &node)?;
            let mut layer = layer(&node, outer)?;
            self.note_effects(&node, &layer);
            match &*kind {
                "group" => {
                    layer.group_names.push(layer.name.clone());
                    self.group(&node, &layer, depth + 1)?;
                }
                "objectgroup" => self.object_layer(&node, layer)?,
                "layer" | "tilelayer" => {
                    let chunks = tile_data::chunks(&node, self.is_infinite, &mut self.cells);
                    tile_data::check_cells(self.cells, &node)?;
                    let chunks = self.keep(chunks);
                    self.layers.extend(chunks.map(|chunks| (layer, chunks)));
                }
                _ => {
                    let cause = format!("the layer {} is of no known `type`", quoted(&layer.name));
                    self.passed_over.push(node.problem(cause).skipped());
                }
            }
        }
        Ok(())
    }

    fn object_layer(&mut self, node: &Node, layer: Layer) -> Result<(), Problem> {
        let (nodes, first) = (node.children(&["object"], "objects")?, self.objects.len());
        within_limit(first + nodes.len(), MAX_OBJECTS, "objects", node)?;
        for node in nodes {
            let object = self.object_reader.read(&node, layer.offset);
            let object = self.keep(object);
            self.objects.extend(object);
        }
        let is_drawn_top_down = node.text("draworder").is_none_or(|order| order != "index");
        let kind = ExtraKind::Objects { range: first..self.objects.len(), is_drawn_top_down };
        self.extra_layers.push(ExtraLayer { layer, layers_below: self.layers.len(), kind });
        Ok(())
    }

    fn image_layer(&mut self, node: &Node, outer: &Layer) -> Result<(), Problem> {
        within_limit(self.extra_layers.len() + 1, MAX_LAYERS, "image and object layers", node)?;
        let mut layer = layer(node, outer)?;
        self.note_effects(node, &layer);
        // Before Tiled 0.15, these placed the image.
        let [x, y] = node.pixels(["x", "y"], [0.0; 2])?;
        layer.offset = [layer.offset[0] + x, layer.offset[1] + y];
        if let (Some(image), _) = image::read(node, self.path, [0.0; 2])? {
            let repeats = ["repeatx", "repeaty"].map(|key| node.flag(key).unwrap_or(false));
            let kind = ExtraKind::Image { image, repeats };
            self.extra_layers.push(ExtraLayer { layer, layers_below: self.layers.len(), kind });
        }
        Ok(())
    }

    fn note_effects(&mut self, node: &Node, layer: &Layer) {
        let is_set = |key| node.text(key).is_some_and(|factor| factor.parse() != Ok(1.0));
        let has_parallax = is_set("parallaxx") || is_set("parallaxy");
        let is_blended = node.text("mode").is_some_and(|mode| mode != "normal");
        for (effect, has_it) in [("parallax", has_parallax), ("blend mode", is_blended)] {
            if has_it && layer.visible {
                let cause =
                    format!("the layer {} is drawn without its {effect}", quoted(&layer.name));
                self.passed_over.push(layer.place.problem(cause, "reset that in Tiled"));
            }
        }
    }

    fn lay_on(&mut self, grid: &Grid) -> Vec<TileLayer> {
        let help = match self.is_infinite {
            true => "they lie left of the zone's `origin` or above it: erase them, or move that",
            false => "open the file in Tiled and save it again",
        };
        let lay = |(layer, chunks): (Layer, Vec<Chunk>)| {
            let (gids, outside) = grid.lay(&chunks);
            if outside > 0 {
                let name = quoted(&layer.name);
                let cause = format!("the layer {name} has {outside} tiles outside the map");
                self.passed_over.push(layer.place.problem(cause, help));
            }
            TileLayer { layer, gids }
        };
        self.layers.drain(..).map(lay).collect()
    }

    fn keep<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        self.is_whole &= result.is_ok();
        self.report.keep(result)
    }
}
