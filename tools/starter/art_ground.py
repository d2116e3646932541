"""Ground tiles. A terrain is drawn over the one below, shaped by which tile corners lie in it."""

from collections.abc import Callable

from canvas import TILE, Canvas, Colour, Ramp
from noise import blend, chance
from palette import PAVING, SOIL, STRAW, WATER

VARIANTS = 8
ALL_CORNERS = 15

Texture = Callable[[int], Canvas]
"""Draws one of the variants of a whole tile."""


def _spots(variant: int, count: int) -> list[tuple[int, int]]:
    return [
        (1 + int(chance(spot, variant, 1) * 12), 2 + int(chance(spot, variant, 2) * 12))
        for spot in range(count)
    ]


def turf(colours: Ramp) -> Texture:
    def draw(variant: int) -> Canvas:
        tile = Canvas(fill=colours[2])
        for index, (x, y) in enumerate(_spots(variant, variant % 4 + 1)):
            colour = colours[3] if (index + variant) % 3 == 2 else colours[1]
            for dx, dy in ((0, -1), (0, 0), (2, 0), (2, -1), (1, 1))[: 2 + 3 * (index % 2)]:
                tile.put(x + dx, y + dy, colour)
        return tile

    return draw


def earth(colours: Ramp) -> Texture:
    def draw(variant: int) -> Canvas:
        tile = Canvas(fill=colours[2])
        for index, (x, y) in enumerate(_spots(variant + 20, variant % 3 + 2)):
            tile.box(x, y, 1 + index % 2, 1, colours[1])
            if index % 2:
                tile.box(x, y - 1, 2, 1, colours[3])
        return tile

    return draw


def water(variant: int) -> Canvas:
    tile = Canvas(fill=WATER[1])
    for x, y in _spots(variant + 40, variant % 3):
        tile.box(x, y, 3, 1, WATER[2])
        tile.put(x + 3, y - 1, WATER[2])
    return tile


def paving(variant: int) -> Canvas:
    tile = Canvas()
    for x, y in tile.points():
        shifted = x + 4 * (y // 8)
        is_joint = y % 8 == 7 or shifted % 8 == 7
        # Stones that cross into the next tile keep one shade, so that all variants fit together.
        is_pale = 8 * (y // 8) <= shifted < TILE and chance(shifted // 8, y // 8, variant) < 0.3
        tile.put(x, y, PAVING[1 if is_joint else 3 if is_pale or y % 8 == 0 else 2])
    return tile


def field(variant: int) -> Canvas:
    tile = Canvas(fill=SOIL[2])
    for top in (0, 8):
        tile.box(0, top + 6, TILE, 2, SOIL[1])
        for x in range(1, TILE, 3):
            height = 4 + int(chance(x, top, variant) * 3)
            tile.box(x, top + 7 - height, 1, height, STRAW[1])
            tile.box(x, top + 7 - height, 2, 2, STRAW[3])
    return tile


def terrain(texture: Texture, rim: list[Colour], raggedness: float) -> Canvas:
    """A row of tiles: one for each set of corners but the full one, then the whole variants.

    A tile's index has the bits 1, 2, 4 and 8 for its top left, top right, bottom left and bottom
    right corner. `rim` colours the edge from the outside in.
    """
    row = Canvas(TILE * (ALL_CORNERS + VARIANTS), TILE)
    for corners in range(1, ALL_CORNERS):
        tile = texture(corners % VARIANTS)
        heights = [float(corners >> bit & 1) for bit in range(4)]
        for x, y in tile.points():
            depth = blend(heights, (x + 0.5) / TILE, (y + 0.5) / TILE) - 0.5
            depth += (chance(x // 2, y // 2, 3) - 0.5) * raggedness
            if depth < 0:
                tile.put(x, y, 0)
            elif int(depth * TILE) < len(rim):
                tile.put(x, y, rim[int(depth * TILE)])
        row.paste(tile, TILE * corners)
    for variant in range(VARIANTS):
        row.paste(texture(variant), TILE * (ALL_CORNERS + variant))
    return row
