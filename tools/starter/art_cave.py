"""The cave's rock and water, its mouth, and what lies about in it."""

from canvas import TILE, Canvas
from noise import chance
from palette import BEDROCK, BONE, DEEP, GLIMMER, GRASS, INK, STONE, STRAW, WOOD


def still_water(variant: int) -> Canvas:
    tile = Canvas(fill=DEEP[1])
    if variant % 3 == 0:
        tile.box(2 + variant, 3 + variant, 4, 1, DEEP[2])
    return tile


def crag() -> tuple[Canvas, Canvas]:
    """Six tiles wide: the three rows that block, and the row below with the way in."""
    hill = Canvas(6 * TILE, 4 * TILE)
    for x, y, rx, ry in (
        (34, 22, 21, 19),
        (62, 24, 20, 19),
        (16, 38, 14, 14),
        (80, 38, 14, 14),
        (48, 34, 27, 19),
    ):
        hill.ball(x, y, rx, ry, STONE)
    for x, y in hill.points():
        if hill.get(x, y) == STONE[2] and chance(x // 3, y // 2, 34) < 0.1:
            hill.put(x, y, GRASS[1] if y < 20 else STONE[1])
    hill.outline(STONE[0])
    hill.box(34, 34, 28, 22, INK)
    hill.box(34, 56, 28, 3, BEDROCK[2])
    for left in (30, 61):
        hill.block(left, 32, 5, 27, WOOD)
    hill.block(27, 28, 42, 6, WOOD)
    for x, y in ((40, 44), (55, 40), (49, 50)):
        hill.put(x, y, GLIMMER[2])
    top, foot = Canvas(6 * TILE, 3 * TILE), Canvas(6 * TILE, TILE)
    top.paste(hill)
    foot.paste(hill, 0, -3 * TILE)
    return top, foot


def stairs() -> Canvas:
    """They grow lighter toward the day."""
    steps = Canvas(2 * TILE, TILE)
    for index, shade in enumerate((STONE[1], STONE[2], STONE[3], STRAW[3])):
        steps.box(1, 4 * index, 30, 3, shade)
        steps.box(1, 4 * index + 3, 30, 1, STONE[0])
    for left in (0, 29):
        steps.block(left, 0, 3, TILE, WOOD)
    return steps


def stalagmite() -> Canvas:
    tile = Canvas()
    for middle, top, reach in ((11, 6, 2), (6, 1, 3)):
        for y in range(top, 14):
            half = 1 + (reach - 1) * (y - top) // (13 - top)
            tile.box(middle - half, y, half, 1, STONE[2])
            tile.box(middle, y, half, 1, STONE[1])
    tile.outline(STONE[0])
    return tile.grounded(7)


def glowcaps() -> Canvas:
    tile = Canvas()
    for x, y in ((4, 9), (9, 5), (12, 11)):
        tile.box(x - 1, y, 1, 3, BONE[1])
        tile.ball(x - 0.5, y, 2.5, 1.6, GLIMMER)
    return tile


def pebbles() -> Canvas:
    tile = Canvas()
    for x, y, radius in ((4, 5, 1.6), (11, 8, 2.2), (6, 12, 1.4)):
        tile.ball(x, y, radius, radius * 0.8, STONE)
    return tile
