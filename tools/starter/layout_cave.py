"""Glimmer Cave: its mouth beside the west road, and the chambers inside."""

from collections.abc import Iterator
from itertools import pairwise

from noise import chance, length, pick, rolling
from tilemap import Cell, TileMap, cells_in
from tileset import Tileset

SIDE = 64
MOUTH: Cell = (89, 122)
"""In the vale: the left of the two cells that lead in."""
STAIRS: Cell = (31, 58)
"""In the cave: the left of the two cells that lead out."""

HALL, ROOST, POOL, NEST, HEART = (32, 52), (15, 39), (47, 39), (20, 18), (44, 14)
CHAMBERS = ((HALL, 6.5), (ROOST, 9), (POOL, 10), (NEST, 9), (HEART, 9))
TUNNELS = (
    ((32, 57), HALL, (23, 48), ROOST, (12, 28), NEST, (32, 20), HEART),
    (HALL, (41, 49), POOL, (52, 27), HEART),
)
MONSTERS = (
    ("cave-bat", 5, (11, 34, 8, 8)),
    ("cave-bat", 2, (49, 31, 4, 3)),
    ("rock-beetle", 4, (16, 14, 8, 8)),
)
CRYSTALS = ((9, 39), (53, 42), (51, 44), (14, 17), (21, 12), (41, 9), (48, 10), (50, 15))
LITTER = ("glowcaps", "glowcaps", "mushrooms", "bones", "web", "pebbles", "pebbles", "pebbles")


def open_mouth(vale: TileMap) -> None:
    x, y = MOUTH
    vale.paint("Roads", "dirt", {*cells_in(x, y + 1, 3, 5), *vale.corners["dirt"]})
    vale.bare.update(cells_in(x - 3, y - 3, 8, 8))
    vale.reserved.update(cells_in(x - 4, y - 4, 10, 10))
    vale.stamp("crag", x - 2, y - 1)
    vale.stamp("crag-foot", x - 2, y)
    vale.stamp("lamp", x - 2, y + 2)
    vale.stamp("crate", x + 4, y + 1)
    vale.point("spawn", "miner", (x + 3, y + 2), creature="miner")
    vale.area("portal", "Glimmer Cave", (x, y, 2, 1), zone="cave")


def _hollow() -> Iterator[Cell]:
    """The corners that are not rock."""
    discs: list[tuple[float, float, float]] = [(x, y, radius) for (x, y), radius in CHAMBERS]
    for (x0, y0), (x1, y1) in (leg for tunnel in TUNNELS for leg in pairwise(tunnel)):
        discs += [(x0 + (x1 - x0) * n / 16, y0 + (y1 - y0) * n / 16, 2.8) for n in range(17)]
    for x, y in cells_in(0, 0, SIDE + 1, SIDE + 1):
        swell = 1 + 0.18 * rolling(x, y, 4, 30)
        if any(length(x - cx, y - cy) < radius * swell for cx, cy, radius in discs):
            yield x, y


def lay_out(tileset: Tileset) -> TileMap:
    cave = TileMap(tileset, SIDE, ("Floor", "Rock and water"))
    corners = set(cells_in(0, 0, SIDE + 1, SIDE + 1))
    cave.paint("Floor", "cave-floor", corners, bare=False)
    cave.paint("Rock and water", "bedrock", corners - set(_hollow()))
    pool = (c for c in corners if length(c[0] - POOL[0] + 1, (c[1] - POOL[1]) * 1.3) < 3.8)
    cave.paint("Rock and water", "cave-water", pool)
    _populate(cave)
    for x, y in cells_in(0, 0, SIDE, SIDE):
        roll = chance(x, y, 31)
        if roll < 0.025:
            cave.scatter(pick(("stalagmite", "stalagmite", "crystal"), x, y, 32), x, y)
        elif roll > 0.92:
            cave.scatter(pick(LITTER, x, y, 33), x, y)
    cave.stamp_all("stalagmite", cave.cut_off_from(HALL))
    return cave


def _populate(cave: TileMap) -> None:
    x, y = STAIRS
    cave.stamp("stairs", x, y)
    cave.stamp("lamp", x - 3, y - 3)
    cave.reserved.update(cells_in(x - 3, y - 8, 8, 10))
    cave.area("start", "Start", (x, y - 3, 2, 2))
    cave.area("portal", "Alderbrook Vale", (x, y, 2, 1), zone="vale", x=MOUTH[0], y=MOUTH[1] + 2)
    cave.area("region", "Glimmer Cave", (0, 0, SIDE, SIDE))
    cave.area("region", "Miners' Landing", (26, 48, 12, 12), safe=True)
    cave.area("region", "Heart of the Cave", (36, 6, 17, 16))
    for creature, count, lair in MONSTERS:
        cave.area("spawn", creature, lair, creature=creature, count=count)
    cave.point("spawn", "crystal-golem", HEART, creature="crystal-golem")
    for cell in CRYSTALS:
        cave.point("spawn", "glimmer-vein", cell, resource="glimmer-vein")
