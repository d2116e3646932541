"""Draws the starter world's maps, tileset and sprites into crates/content/starter."""

import argparse
import sys
import zlib
from collections.abc import Callable
from pathlib import Path

import layout_cave
import layout_town
import layout_wilds
import sprites
import tiled_json
from canvas import png_content
from tilemap import TileMap
from tileset import Tileset

STARTER = Path(__file__).resolve().parents[2] / "crates/content/starter"
MAPS = STARTER / "maps"
ART = STARTER / "art"
IMAGE_NAME = "tiles.png"
SPRITES_NAME = "sprites.png"


def lay_out_vale(tileset: Tileset) -> TileMap:
    world = TileMap(tileset, layout_wilds.SIDE, layout_wilds.GROUND_LAYERS)
    layout_wilds.paint_ground(world)
    layout_town.build(world)
    layout_wilds.populate(world)
    layout_cave.open_mouth(world)
    layout_wilds.plant(world)
    layout_wilds.fill_pockets(world)
    return world


def is_current(path: Path, fresh: bytes, content: Callable[[bytes], object]) -> bool:
    try:
        return content(path.read_bytes()) == content(fresh)
    except (OSError, ValueError, KeyError, zlib.error):
        return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only fail if the files are stale")
    only_check = parser.parse_args().check
    tileset = Tileset()
    vale, cave = lay_out_vale(tileset), layout_cave.lay_out(tileset)
    sprite_sheet, sprite_index = sprites.pack(SPRITES_NAME)
    stale = 0
    for path, fresh, content in (
        (MAPS / "vale.tmj", tiled_json.encode(vale, IMAGE_NAME), tiled_json.content),
        (MAPS / "cave.tmj", tiled_json.encode(cave, IMAGE_NAME), tiled_json.content),
        (MAPS / IMAGE_NAME, tileset.sheet.png(), png_content),
        (ART / SPRITES_NAME, sprite_sheet.png(), png_content),
        (ART / "sprites.json", sprite_index, bytes),
    ):
        if is_current(path, fresh, content):
            continue
        if only_check:
            print(f"{path} is stale: run python3 tools/starter/generate.py", file=sys.stderr)
            stale += 1
        else:
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(fresh)
            print(f"wrote {path}")
    return 1 if stale else 0


if __name__ == "__main__":
    sys.exit(main())
