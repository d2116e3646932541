"""Everything outside the fence: meadows, the lake, the forest, the quarry and the Blight."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from layout_town import SQUARE
from noise import chance, length, pick, rolling
from tilemap import Cell, TileMap, cells_in

SIDE = 256
GROUND_LAYERS = ("Grass", "Moss and sand", "Blight", "Roads", "Paving and water")

THRONE: Cell = (128, 15)
QUARRY: Cell = (32, 104)
HOLLOW: Cell = (206, 88)
LAKE: Cell = (76, 190)

ROADS: tuple[tuple[Cell, ...], ...] = (
    ((128, 151), (128, 168), (131, 180), (144, 192), (152, 206)),
    ((129, 174), (116, 180), (103, 183)),
    ((160, 128), (176, 128), (190, 133), (203, 124), (200, 108), HOLLOW),
    ((190, 133), (196, 148), (192, 160)),
    ((97, 128), (80, 128), (64, 121), (50, 110), QUARRY),
    ((128, 101), (128, 88), (121, 72), (126, 56), (132, 42), (128, 30), THRONE),
)
FIELDS = ((103, 155, 12, 7), (143, 155, 13, 6), (143, 164, 9, 5), (82, 133, 11, 8))

REGIONS = (
    ("South Meadow", (108, 152, 62, 70)),
    ("Mirror Lake", (50, 170, 58, 42)),
    ("Whisperwood", (176, 56, 80, 140)),
    ("Spider Hollow", (193, 75, 27, 27)),
    ("Old Quarry", (16, 88, 33, 33)),
    ("The Blight", (0, 0, 256, 48)),
    ("Hollow Throne", (117, 5, 23, 21)),
)
# The creature, how many, and where.
MONSTERS = (
    ("slime", 6, (123.5, 154.5, 10, 1.5)),
    ("boar", 6, (116, 184, 24, 14)),
    ("boar", 5, (140, 178, 18, 18)),
    ("wolf", 4, (186, 122, 18, 16)),
    ("wolf", 5, (186, 144, 16, 18)),
    ("spider", 8, (196, 78, 21, 21)),
    ("bandit", 8, (22, 94, 21, 21)),
    ("skeleton", 4, (104, 25, 16, 9)),
    ("skeleton", 4, (137, 25, 16, 9)),
    ("skeleton", 5, (60, 16, 26, 18)),
    ("skeleton", 5, (172, 16, 26, 18)),
)
RESOURCES = {
    "moonleaf-patch": ((97, 183), (100, 189), (98, 195), (93, 201), (91, 180), (85, 177)),
    "iron-vein": ((23, 98), (27, 94), (22, 108), (29, 114), (38, 95)),
    "tree": ((168, 122), (171, 134), (166, 136), (173, 120)),
}
LANDMARKS = {
    "house-straw": ((105, 178),),
    "tent": ((170, 125), (28, 100), (35, 100), (33, 111)),
    "boulder": ((19, 101), (20, 96), (23, 93), (29, 91), (35, 92), (40, 94), (19, 107), (22, 113)),
    "crate": ((173, 125), (31, 100), (38, 101), (36, 111)),
    "pillar": ((124, 23), (132, 23), (120, 19), (136, 19), (120, 12), (136, 12), (124, 8)),
    "crystal": ((126, 9), (128, 8), (130, 9), (132, 8)),
}

# For each kind of land: how dense its trees are, the trees, and what else lies about.
PLANTS = {
    "meadow": (0.01, ("oak", "oak", "oak", "maple"), ("bush", "berry-bush", "rock")),
    "forest": (0.11, ("pine", "pine", "pine", "oak", "oak"), ("bush", "bush", "rock")),
    "hills": (0.035, ("boulder", "pine", "pine"), ("rock",)),
    "blight": (0.03, ("dead-tree",), ("crystal", "grave", "rock")),
}
UNDERGROWTH = {
    "meadow": ("tuft",),
    "forest": ("fern", "fern", "fern", "mushrooms"),
    "hills": ("tuft",),
    "blight": ("thorns", "thorns", "thorns", "bones"),
}


def _land(x: int, y: int) -> str:
    sway = 7 * rolling(x, y, 17, 10) + 2 * rolling(x, y, 5, 11)
    if y + sway < 50:
        return "blight"
    if x + sway > 175 + max(0, y - 170) * 0.6 or y + sway > 236:
        return "forest"
    return "hills" if x + sway < 54 and y + sway < 160 else "meadow"


def _patch(centre: Cell, radius: float, squash: float = 1) -> Iterator[Cell]:
    """The corners of a rough disc."""
    reach = int(radius * 1.3) + 1
    for x, y in cells_in(centre[0] - reach, centre[1] - reach, 2 * reach, 2 * reach):
        distance = length(x - centre[0], (y - centre[1]) * squash)
        if distance < radius * (1 + 0.16 * rolling(x, y, 9, 12)):
            yield x, y


def _road(stops: Sequence[Cell]) -> Iterator[Cell]:
    for (x0, y0), (x1, y1) in pairwise(stops):
        steps = max(abs(x1 - x0), abs(y1 - y0))
        for step in range(steps + 1):
            x, y = x0 + 0.5 + (x1 - x0) * step / steps, y0 + 0.5 + (y1 - y0) * step / steps
            near = cells_in(int(x) - 2, int(y) - 2, 6, 6)
            yield from ((cx, cy) for cx, cy in near if length(cx - x, cy - y) < 1.7)


def paint_ground(world: TileMap) -> None:
    lands = {corner: _land(*corner) for corner in cells_in(0, 0, SIDE + 1, SIDE + 1)}
    blight = {corner for corner, land in lands.items() if land == "blight"}
    # Moss reaches under the Blight's edge, so that no bright grass shows between the two.
    moss = {(x, y) for (x, y), land in lands.items() if land == "forest" or (x, y - 3) in blight}
    world.paint("Grass", "grass", lands, bare=False)
    world.paint("Moss and sand", "moss", moss, bare=False)
    world.paint("Blight", "blight", blight, bare=False)
    world.paint("Moss and sand", "sand", _patch(LAKE, 21.5, 1.4))
    world.paint("Paving and water", "water", _patch(LAKE, 19, 1.5))
    world.paint("Roads", "field", (corner for field in FIELDS for corner in cells_in(*field)))
    trodden = {corner for road in ROADS for corner in _road(road)}
    trodden |= {*_patch(QUARRY, 11), *_patch(THRONE, 8.5), *_patch(HOLLOW, 4)}
    world.paint("Roads", "dirt", trodden)
    world.paint("Paving and water", "ash", trodden & blight)
    world.reserved.update(cell for x, y in trodden for cell in cells_in(x - 2, y - 2, 4, 4))


def populate(world: TileMap) -> None:
    for name, box in REGIONS:
        world.area("region", name, box)
    for creature, count, lair in MONSTERS:
        world.area("spawn", creature, lair, creature=creature, count=count)
    for creature, cell in (("herbalist", (105, 180)), ("ranger", (171, 126))):
        world.point("spawn", creature, cell, creature=creature)
    world.point("spawn", "hollow-king", THRONE, creature="hollow-king")
    for resource, cells in RESOURCES.items():
        for cell in cells:
            world.point("spawn", resource, cell, resource=resource)
    for name, cells in LANDMARKS.items():
        world.stamp_all(name, cells)
    world.reserved.update(cells_in(116, 150, 25, 14), cells_in(103, 172, 9, 9), _patch(HOLLOW, 10))
    for x, y in _patch(HOLLOW, 13):
        if chance(x, y, 13) < 0.06:
            world.scatter("web", x, y)


def plant(world: TileMap) -> None:
    for x, y in cells_in(0, 0, SIDE, SIDE):
        land = _land(x, y)
        density, trees, obstacles = PLANTS[land]
        grove = rolling(x, y, 12, 14)
        density = density * (1 + grove) + (0.08 if grove > 0.6 else 0)
        if min(x, y, SIDE - 2 - x, SIDE - 1 - y) < 4 + 2 * grove:
            density = 0.6
        roll = chance(x, y, 15)
        if roll < density:
            world.scatter(pick(trees, x, y, 16), x, y)
        elif roll > 0.992:
            world.scatter(pick(obstacles, x, y, 17), x, y)
        elif roll > 0.95:
            world.scatter(pick(UNDERGROWTH[land], x, y, 18), x, y)
        elif roll > 0.75 and land == "meadow" and rolling(x, y, 6, 19) > 0.55:
            world.scatter(pick(("daisies", "poppies", "clover"), x // 9, y // 9, 20), x, y)


def fill_pockets(world: TileMap) -> None:
    """Blocks every open cell that cannot be walked to, so that nothing spawns in one."""
    for x, y in world.cut_off_from(SQUARE):
        world.stamp("rock" if _land(x, y) == "blight" else "bush", x, y)
