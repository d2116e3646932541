"""Alderbrook: the square, its streets and buildings, and the fence around them."""

from noise import length
from tilemap import Cell, TileMap, cells_in
from tileset import fence_name

SQUARE: Cell = (128, 128)
LEFT, TOP, WIDTH, HEIGHT = 98, 101, 61, 50

# Left, top, width and height in grid corners.
STREETS = (
    (127, 100, 4, 53),
    (97, 127, 64, 4),
    (101, 112, 56, 3),
    (101, 143, 15, 3),
    (142, 143, 15, 3),
    (114, 130, 2, 14),
    (142, 130, 2, 14),
    (139, 114, 5, 5),
)
# Left, top, width and height in cells. The south gate is wide, so that slimes show from the square.
GATES = ((126, 101, 5, 1), (121, 150, 15, 1), (98, 126, 1, 5), (158, 126, 1, 5))

# The picture, with its left column and bottom row.
BUILDINGS = (
    ("house-straw", 100, 111),
    ("house-red", 106, 111),
    ("house-blue", 112, 111),
    ("temple", 118, 111),
    ("tavern", 132, 111),
    ("house-blue", 142, 111),
    ("house-straw", 150, 111),
    ("workshop", 101, 126),
    ("bakery", 109, 126),
    ("market", 143, 126),
    ("house-red", 151, 126),
    ("house-blue", 101, 142),
    ("house-straw", 107, 142),
    ("house-red", 145, 142),
    ("workshop", 151, 142),
    ("well", 140, 116),
)
ORNAMENTS = {
    "lamp": ((125, 115), (131, 115), (115, 125), (141, 125), (120, 149), (136, 149)),
    "crate": ((106, 125), (107, 125), (148, 125), (149, 125), (139, 110), (156, 141)),
    "oak": ((100, 119), (110, 118), (147, 119), (103, 135), (153, 135), (109, 105), (147, 105)),
    "maple": ((105, 118), (153, 118), (109, 135), (146, 135), (140, 106), (102, 105)),
    "berry-bush": ((117, 115), (119, 115), (135, 115), (148, 110), (103, 148), (153, 148)),
    "bush": ((118, 115), (136, 115), (104, 148), (110, 148), (146, 148), (152, 148)),
}
WOOD_TREES = (
    (123, 142),
    (120, 144),
    (124, 146),
    (119, 140),
    (133, 142),
    (136, 144),
    (132, 146),
    (137, 140),
)


def build(world: TileMap) -> None:
    world.reserved.update(cells_in(LEFT - 2, TOP - 2, WIDTH + 4, HEIGHT + 4))
    _pave(world)
    _fence(world)
    for name, left, bottom in BUILDINGS:
        world.stamp(name, left, bottom)
        door = (left + world.tileset.pictures[name].width // 2, bottom + 1)
        world.point("building", name.split("-")[0], door)
    for name, cells in ORNAMENTS.items():
        world.stamp_all(name, cells)
    _mark(world)


def _pave(world: TileMap) -> None:
    def from_centre(corner: Cell) -> float:
        return length(corner[0] - SQUARE[0] - 0.5, corner[1] - SQUARE[1] - 0.5)

    around = list(cells_in(SQUARE[0] - 12, SQUARE[1] - 12, 26, 26))
    streets = {corner for street in STREETS for corner in cells_in(*street)}
    world.paint("Paving and water", "paving", streets | {c for c in around if from_centre(c) < 8})
    world.stamp("mosaic", SQUARE[0] - 2, SQUARE[1] + 2)
    for x, y in around:
        if 8.5 < length(x - SQUARE[0], y - SQUARE[1]) < 10.2:
            world.scatter(("daisies", "poppies", "clover")[(x + y) % 3], x, y)


def _fence(world: TileMap) -> None:
    posts = set(cells_in(LEFT, TOP, WIDTH, HEIGHT))
    posts -= set(cells_in(LEFT + 1, TOP + 1, WIDTH - 2, HEIGHT - 2))
    posts -= {cell for gate in GATES for cell in cells_in(*gate)}
    for x, y in posts:
        beside = ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
        world.stamp(fence_name(cell in posts for cell in beside), x, y)


def _mark(world: TileMap) -> None:
    x, y = SQUARE
    world.area("start", "Start", (x - 1, y - 1, 3, 3))
    world.area("region", "Alderbrook", (LEFT, TOP, WIDTH, HEIGHT), safe=True)
    world.area("region", "Town Square", (x - 8, y - 8, 17, 17), safe=True)
    for name, box in (
        ("Temple Row", (LEFT, TOP, WIDTH, 16)),
        ("Crafts Quarter", (LEFT, TOP + 16, 18, HEIGHT - 16)),
        ("The Green", (LEFT + 18, TOP + 16, 25, HEIGHT - 16)),
        ("Market Side", (LEFT + 43, TOP + 16, 18, HEIGHT - 16)),
    ):
        world.area("district", name, box)
    for creature, cell in (
        ("elder", (x, y - 4)),
        ("merchant", (x + 4, y)),
        ("training-dummy", (x - 4, y)),
        ("smith", (106, 127)),
    ):
        world.point("spawn", creature, cell, creature=creature)
    for cell in WOOD_TREES:
        world.point("spawn", "tree", cell, resource="tree")
