"""What people built. Every door faces south, in the middle tile of the bottom row."""

from canvas import SHADOW, TILE, Canvas, Ramp
from noise import chance
from palette import (
    BONE,
    GLASS,
    LEAVES,
    PAVING,
    PINK,
    PLASTER,
    RED,
    SAND,
    STONE,
    STRAW,
    TEAL,
    WATER,
    WOOD,
)

WALL_HEIGHT = 30


def house(tiles_wide: int, roof: Ramp, walls: Ramp = PLASTER, sign: Ramp | None = None) -> Canvas:
    art = Canvas(tiles_wide * TILE, 5 * TILE)
    eaves = art.height - WALL_HEIGHT
    _wall(art, eaves, walls)
    _roof(art, eaves, roof)
    art.block(art.width - 24, 1, 9, 15, STONE)
    art.block(art.width - 25, 0, 11, 5, STONE)
    door = tiles_wide // 2
    _door(art, door * TILE)
    for tile in range(tiles_wide):
        if abs(tile - door) == 1 and sign:
            art.block(tile * TILE + 2, eaves + 8, 12, 11, WOOD)
            art.ball(tile * TILE + 8, eaves + 13.5, 3.6, 2.8, sign)
        elif tile != door and (sign or 0 < tile < tiles_wide - 1):
            _window(art, tile * TILE + 3 + 3 * ((tile == 0) - (tile == tiles_wide - 1)), eaves + 8)
    return art


def temple(roof: Ramp) -> Canvas:
    art = Canvas(7 * TILE, 7 * TILE)
    art.paste(house(7, roof, STONE), 0, 2 * TILE)
    middle = art.width // 2
    art.block(middle - 13, 26, 26, 44, STONE)
    art.oval(middle, 42, 7, 8, STONE[0])
    art.box(middle - 7, 42, 14, 12, STONE[0])
    art.ball(middle, 45, 4, 5, STRAW)
    art.box(middle - 5, 48, 10, 2, STRAW[1])
    for y in range(2, 29):
        half = 1 + (y - 2) * 15 // 26
        art.box(middle - half - 1, y, 2 * half + 2, 1, roof[0])
        if y < 28:
            art.box(middle - half, y, half, 1, roof[3 if y % 4 else 2])
            art.box(middle, y, half, 1, roof[2 if y % 4 else 1])
    return art


def _wall(art: Canvas, top: int, walls: Ramp) -> None:
    art.box(2, top, art.width - 4, WALL_HEIGHT, walls[0])
    art.box(3, top, art.width - 6, WALL_HEIGHT - 1, walls[2])
    if walls == STONE:
        for y in range(top + 4, art.height - 1, 5):
            art.box(3, y, art.width - 6, 1, STONE[1])
            for x in range(5 + y % 2 * 5, art.width - 3, 10):
                art.box(x, y, 1, 5, STONE[1])
    else:
        for x in (2, art.width - 5):
            art.box(x, top, 3, WALL_HEIGHT, WOOD[1])
    art.box(3, top, art.width - 6, 4, walls[1])
    art.block(2, art.height - 5, art.width - 4, 5, STONE)


def _roof(art: Canvas, eaves: int, roof: Ramp) -> None:
    ridge = 7
    for y in range(ridge, eaves + 1):
        inset = (eaves - y) // 8
        course, down = divmod(y - ridge, 6)
        for x in range(inset, art.width - inset):
            shingle, across = divmod(x + course % 2 * 4, 8)
            if y in (ridge, eaves) or x in (inset, art.width - inset - 1):
                shade = 0
            elif down == 5 or (across == 0 and course > 0):
                shade = 1
            else:
                shade = 3 if course == 0 or (down < 2 and chance(shingle, course, 5) < 0.4) else 2
            art.put(x, y, roof[shade])


def _door(art: Canvas, left: int) -> None:
    top = art.height - 22
    art.block(left + 1, top, 14, 22, WOOD)
    for x in (5, 9):
        art.box(left + x, top + 2, 1, 18, WOOD[1])
    art.box(left + 11, top + 11, 2, 2, STRAW[3])
    art.box(left, art.height - 2, TILE, 2, STONE[3])


def _window(art: Canvas, left: int, top: int) -> None:
    art.block(left, top, 10, 11, GLASS)
    art.box(left + 4, top + 1, 1, 9, WOOD[1])
    art.box(left + 1, top + 5, 8, 1, WOOD[1])
    art.box(left - 1, top + 11, 12, 2, WOOD[2])
    for x in range(10):
        art.put(left + x, top + 10, PINK[2] if x % 3 == 0 else LEAVES[2])


def market() -> Canvas:
    art = Canvas(5 * TILE, 3 * TILE)
    art.box(3, 22, art.width - 6, 26, SHADOW)
    for x in (2, art.width - 6):
        art.block(x, 18, 4, 29, WOOD)
    art.block(4, 35, art.width - 8, 12, WOOD)
    for index, x in enumerate(range(10, art.width - 8, 5)):
        art.ball(x + 1, 34, 2.8, 2.8, (RED, STRAW, LEAVES)[index // 2 % 3])
    for stripe, x in enumerate(range(0, art.width, 8)):
        cloth = BONE if stripe % 2 else RED
        art.oval(x + 4, 22, 4, 4, cloth[1])
        art.box(x, 3, 8, 18, cloth[2])
        art.box(x, 3, 8, 4, cloth[3])
    art.box(0, 2, art.width, 1, RED[0])
    return art


def well() -> Canvas:
    art = Canvas(2 * TILE, 2 * TILE)
    art.oval(16, 24, 12, 6.5, STONE[1])
    art.oval(16, 21, 12, 6, STONE[3])
    art.oval(16, 21, 8, 3.6, WATER[0])
    art.outline(STONE[0])
    for x in (4, 24):
        art.block(x, 8, 4, 15, WOOD)
    art.box(16, 9, 1, 7, STRAW[1])
    art.block(14, 15, 5, 5, WOOD)
    art.block(2, 1, 28, 9, RED)
    return art.grounded(14)


def mosaic() -> Canvas:
    """A compass rose, laid flat in the square."""
    art = Canvas(5 * TILE, 5 * TILE)
    middle = art.width // 2
    for radius, colour in ((39, PAVING[0]), (38, PAVING[3]), (34, TEAL[3]), (31, PAVING[1])):
        art.oval(middle, middle, radius, radius, colour)
    for x, y in art.points():
        dx, dy = x + 0.5 - middle, y + 0.5 - middle
        short, long = sorted((abs(dx), abs(dy)))
        is_lit = (dx * dy > 0) == (abs(dx) > abs(dy))
        if long + 4 * short < 32:
            art.put(x, y, SAND[3 if is_lit else 1])
        elif long + short + 3 * (long - short) < 31:
            art.put(x, y, TEAL[3 if is_lit else 2])
    return art


def fence(west: bool, east: bool, north: bool, south: bool) -> Canvas:
    tile = Canvas()
    for is_joined, left in ((west, 0), (east, 8)):
        for y in (5, 10) if is_joined else ():
            tile.box(left, y, 8, 3, WOOD[0])
            tile.box(left, y, 8, 2, WOOD[2])
            tile.box(left, y, 8, 1, WOOD[3])
    for is_joined, top in ((north, 0), (south, 8)):
        if is_joined:
            tile.box(6, top, 4, 8, WOOD[0])
            tile.box(7, top, 2, 8, WOOD[2])
    tile.block(5, 2, 6, 13, WOOD)
    return tile


def lamp() -> Canvas:
    art = Canvas(TILE, 2 * TILE)
    art.box(7, 10, 2, 19, STONE[0])
    art.block(5, 26, 6, 4, STONE)
    art.block(4, 4, 8, 8, STRAW)
    art.box(6, 6, 3, 4, BONE[3])
    art.box(3, 3, 10, 2, STONE[0])
    art.box(6, 1, 4, 2, STONE[0])
    return art.grounded(5)


def crate() -> Canvas:
    tile = Canvas()
    tile.block(2, 2, 12, 12, WOOD)
    tile.box(3, 5, 10, 1, WOOD[0])
    tile.line(3, 12, 11, 6, WOOD[3], 2)
    return tile.grounded(8)


def tent() -> Canvas:
    art = Canvas(3 * TILE, 2 * TILE)
    for y in range(2, 29):
        half = 6 + (y - 2) * 16 // 26
        art.box(24 - half, y, half, 1, PLASTER[2])
        art.box(24, y, half, 1, PLASTER[1])
        opening = max(0, (y - 11) // 3)
        art.box(24 - opening, y, 2 * opening, 1, WOOD[0])
    art.outline(WOOD[0])
    return art.grounded(24)


def pillar() -> Canvas:
    art = Canvas(TILE, 2 * TILE)
    art.block(3, 6, 10, 22, STONE)
    for x in (6, 9):
        art.box(x, 9, 1, 17, STONE[1])
    art.block(1, 25, 14, 5, STONE)
    art.block(2, 3, 12, 5, STONE)
    return art.grounded(8)


def grave() -> Canvas:
    tile = Canvas()
    tile.ball(8, 6, 4, 4, STONE)
    tile.box(4, 6, 7, 7, STONE[2])
    tile.box(11, 6, 1, 7, STONE[1])
    tile.box(7, 5, 1, 5, STONE[0])
    tile.box(6, 6, 3, 1, STONE[0])
    tile.outline(STONE[0])
    return tile.grounded(7)
