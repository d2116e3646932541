"""Packs the art into one sheet. A picture's tiles stay together, so Tiled can stamp it whole."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

import art_cave as cave
import art_ground as ground
import art_nature as nature
import art_town as town
import palette as p
from canvas import TILE, Canvas

COLUMNS = 32
ROWS = 34
MOSTLY_COVERED = set(range(ground.ALL_CORNERS + ground.VARIANTS)) - {0, 1, 2, 4, 8}
"""The tiles of water or rock that block: those with more than one corner in it."""


@dataclass(frozen=True)
class Picture:
    first_gid: int
    width: int
    height: int
    solid_rows: int
    """Counted from the bottom. The rows above are drawn over characters, unless this is 0."""

    def gid(self, x: int, y: int = 0) -> int:
        return self.first_gid + y * COLUMNS + x


def fence_name(joins: Iterable[bool]) -> str:
    """`joins` tells whether the fence goes on to the west, east, north and south."""
    return "fence-" + "".join(side for side, joined in zip("wens", joins, strict=True) if joined)


class Tileset:
    def __init__(self) -> None:
        self.sheet = Canvas(COLUMNS * TILE, ROWS * TILE)
        self.pictures: dict[str, Picture] = {}
        self.solid_gids: set[int] = set()
        self._taken: set[tuple[int, int]] = set()
        self._add_terrains()
        self._add_town()
        self._add_nature()
        self._add_cave()

    def _add(self, name: str, art: Canvas, solid_rows: int = 0) -> None:
        width, height = art.width // TILE, art.height // TILE
        for top, left in product(range(ROWS - height + 1), range(COLUMNS - width + 1)):
            cells = set(product(range(left, left + width), range(top, top + height)))
            if not cells & self._taken:
                break
        else:
            raise ValueError(f"no room for {name}: raise ROWS")
        self._taken |= cells
        self.sheet.paste(art, left * TILE, top * TILE)
        picture = self.pictures[name] = Picture(1 + top * COLUMNS + left, width, height, solid_rows)
        solid = product(range(width), range(height - solid_rows, height))
        self.solid_gids.update(picture.gid(x, y) for x, y in solid)

    def _add_terrains(self) -> None:
        for name, texture, rim, raggedness in (
            ("grass", ground.turf(p.GRASS), [], 0.3),
            ("moss", ground.turf(p.MOSS), [p.GRASS[1]] * 2, 0.4),
            ("blight", ground.turf(p.BLIGHT), [p.MOSS[0], p.BLIGHT[1], p.BLIGHT[1]], 0.4),
            ("sand", ground.earth(p.SAND), [p.SAND[0], p.SAND[1]], 0.15),
            ("dirt", ground.earth(p.DIRT), [p.DIRT[0], p.DIRT[1]], 0.15),
            ("ash", ground.earth(p.ASH), [p.ASH[0], p.ASH[1]], 0.15),
            ("field", ground.field, [p.SOIL[0], p.SOIL[1]], 0.0),
            ("paving", ground.paving, [p.PAVING[0], p.PAVING[3]], 0.0),
            ("water", ground.water, [p.SAND[1], p.WATER[3], *[p.WATER[2]] * 4], 0.06),
        ):
            self._add(name, ground.terrain(texture, rim, raggedness))
        self._block_terrain("water")

    def _block_terrain(self, name: str) -> None:
        self.solid_gids.update(self.pictures[name].gid(index) for index in MOSTLY_COVERED)

    def _add_town(self) -> None:
        self._add("temple", town.temple(p.TEAL), 4)
        self._add("tavern", town.house(7, p.RED, sign=p.PINK), 4)
        self._add("bakery", town.house(5, p.STRAW, sign=p.STRAW), 4)
        self._add("workshop", town.house(5, p.BLUE, p.STONE, sign=p.STONE), 4)
        for name, roof in (("red", p.RED), ("blue", p.BLUE), ("straw", p.STRAW)):
            self._add(f"house-{name}", town.house(5, roof), 4)
        self._add("mosaic", town.mosaic())
        self._add("market", town.market(), 2)
        self._add("well", town.well(), 1)
        self._add("tent", town.tent(), 1)
        for name, art in (("lamp", town.lamp()), ("pillar", town.pillar())):
            self._add(name, art, 1)
        for name, art in (("crate", town.crate()), ("grave", town.grave())):
            self._add(name, art, 1)
        for joins in product((False, True), repeat=4):
            self._add(fence_name(joins), town.fence(*joins), 1)

    def _add_nature(self) -> None:
        self._add("boulder", nature.rock(2), 2)
        for name, art in (
            ("oak", nature.broadleaf(p.LEAVES)),
            ("maple", nature.broadleaf(p.AUTUMN)),
            ("pine", nature.pine()),
            ("dead-tree", nature.dead_tree()),
            ("bush", nature.bush()),
            ("berry-bush", nature.bush(p.PINK)),
            ("rock", nature.rock(1)),
            ("crystal", nature.crystal()),
        ):
            self._add(name, art, 1)
        for name, art in (
            ("daisies", nature.flowers(p.BONE)),
            ("poppies", nature.flowers(p.RED)),
            ("clover", nature.flowers(p.PINK)),
            ("tuft", nature.tuft(p.GRASS)),
            ("fern", nature.tuft(p.LEAVES)),
            ("thorns", nature.tuft(p.DEAD_WOOD)),
            ("mushrooms", nature.mushrooms()),
            ("bones", nature.bones()),
            ("web", nature.web()),
        ):
            self._add(name, art)

    def _add_cave(self) -> None:
        self._add("cave-floor", ground.terrain(ground.earth(p.CAVE_FLOOR), [], 0))
        ledge = [p.CAVE_FLOOR[0], p.STONE[0], p.STONE[1], p.STONE[1], p.STONE[0], p.BEDROCK[3]]
        self._add("bedrock", ground.terrain(ground.earth(p.BEDROCK), ledge, 0.16))
        shore = [p.CAVE_FLOOR[0], p.DEEP[3], p.DEEP[2], p.DEEP[2]]
        self._add("cave-water", ground.terrain(cave.still_water, shore, 0.06))
        self._block_terrain("bedrock")
        self._block_terrain("cave-water")
        crag, foot = cave.crag()
        self._add("crag", crag, 3)
        self._add("crag-foot", foot)
        self._add("stalagmite", cave.stalagmite(), 1)
        self._add("stairs", cave.stairs())
        self._add("glowcaps", cave.glowcaps())
        self._add("pebbles", cave.pebbles())
