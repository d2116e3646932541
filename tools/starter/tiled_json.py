"""The map as a Tiled JSON file, with its tileset embedded."""

import base64
import json
import struct
import zlib

from canvas import TILE
from tilemap import OVERHEAD_LAYERS, Cell, MapObject, Property, TileMap, cells_in
from tileset import COLUMNS, ROWS, Tileset

Json = dict[str, object]

OBJECT_LAYERS = {
    "Regions": ("region", "start"),
    "Town": ("district", "building"),
    "Spawns": ("spawn",),
    "Portals": ("portal",),
}
PROPERTY_TYPES = {str: "string", int: "int", bool: "bool"}


def encode(world: TileMap, image_name: str) -> bytes:
    layers = [_tile_layer(name, gids, world.side) for name, gids in world.layers.items()]
    for name, kinds in OBJECT_LAYERS.items():
        objects = [_object(o, n) for n, o in enumerate(world.objects, 1) if o.kind in kinds]
        if objects:
            layers.append({"type": "objectgroup", "name": name, "objects": objects})
    shared: Json = {"x": 0, "y": 0, "opacity": 1, "visible": True}
    document: Json = {
        "type": "map",
        "version": "1.10",
        "orientation": "orthogonal",
        "renderorder": "right-down",
        "infinite": False,
        "width": world.side,
        "height": world.side,
        "tilewidth": TILE,
        "tileheight": TILE,
        "nextlayerid": len(layers) + 1,
        "nextobjectid": len(world.objects) + 1,
        "layers": [{"id": n, **shared, **layer} for n, layer in enumerate(layers, 1)],
        "tilesets": [_tileset(world.tileset, image_name)],
    }
    return json.dumps(document, indent=1).encode() + b"\n"


def content(file: bytes) -> object:
    """The document with its layers decompressed, which does not depend on the version of zlib."""
    document = json.loads(file)
    for layer in document["layers"]:
        if "data" in layer:
            layer["data"] = zlib.decompress(base64.b64decode(layer["data"]))
    return document


def _properties(values: dict[str, Property]) -> Json:
    rows = [{"name": k, "type": PROPERTY_TYPES[type(v)], "value": v} for k, v in values.items()]
    return {"properties": rows} if rows else {}


def _tile_layer(name: str, gids: dict[Cell, int], side: int) -> Json:
    packed = struct.pack(f"<{side * side}I", *(gids.get(c, 0) for c in cells_in(0, 0, side, side)))
    return {
        "type": "tilelayer",
        "name": name,
        "width": side,
        "height": side,
        **_properties({"above": True} if name in OVERHEAD_LAYERS else {}),
        "encoding": "base64",
        "compression": "zlib",
        "data": base64.b64encode(zlib.compress(packed, 9)).decode(),
    }


def _object(thing: MapObject, number: int) -> Json:
    box = {"x": thing.x, "y": thing.y, "width": thing.width, "height": thing.height}
    return {
        "id": number,
        "name": thing.name,
        "type": thing.kind,
        **{key: round(units * TILE) for key, units in box.items()},
        **({} if thing.width else {"point": True}),
        "rotation": 0,
        "visible": True,
        **_properties(thing.properties),
    }


def _tileset(tileset: Tileset, image_name: str) -> Json:
    solid = _properties({"collides": True})
    return {
        "firstgid": 1,
        "name": "tiles",
        "image": image_name,
        "imagewidth": tileset.sheet.width,
        "imageheight": tileset.sheet.height,
        "tilewidth": TILE,
        "tileheight": TILE,
        "columns": COLUMNS,
        "tilecount": COLUMNS * ROWS,
        "margin": 0,
        "spacing": 0,
        "tiles": [{"id": gid - 1, **solid} for gid in sorted(tileset.solid_gids)],
    }
