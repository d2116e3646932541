"""Trees, rocks, plants and what lies about in the Blight."""

from canvas import TILE, Canvas, Ramp
from noise import chance
from palette import BONE, CRYSTAL, DEAD_WOOD, LEAVES, MOSS, NEEDLES, RED, STONE, STRAW, WOOD


def _on_trunk(crown: Canvas) -> Canvas:
    tree = Canvas(2 * TILE, 3 * TILE)
    tree.block(13, 30, 7, 15, WOOD)
    tree.box(11, 44, 11, 1, WOOD[0])
    tree.box(12, 43, 9, 1, WOOD[1])
    tree.paste(crown)
    return tree.grounded(13)


def broadleaf(leaves: Ramp) -> Canvas:
    crown = Canvas(2 * TILE, 3 * TILE)
    clumps = ((16, 30, 9), (9, 27, 8), (23, 27, 8), (10, 18, 8), (22, 18, 8), (16, 13, 8))
    for x, y, radius in (*clumps, (15, 22, 7)):
        crown.ball(x, y, radius, radius * 0.9, leaves)
    for x, y in crown.points():
        if crown.get(x, y) == leaves[2] and chance(x // 2, y, 4) < 0.12:
            crown.put(x, y, leaves[3] if x + y < 36 else leaves[1])
    crown.outline(leaves[0])
    return _on_trunk(crown)


def pine() -> Canvas:
    crown = Canvas(2 * TILE, 3 * TILE)
    for top, height, reach in ((20, 19, 14), (11, 17, 11), (2, 15, 8)):
        for down in range(height):
            half = 1 + (reach - 1) * down // (height - 1)
            for dx in range(-half, half):
                if down < height - 1 or dx % 4 < 2:
                    is_dark = dx > half // 3 or down >= height - 3 + (dx % 4 < 2)
                    shade = 1 if is_dark else 3 if dx < -half // 2 and down % 3 else 2
                    crown.put(16 + dx, top + down, NEEDLES[shade])
    crown.outline(NEEDLES[0])
    return _on_trunk(crown)


def dead_tree() -> Canvas:
    tree = Canvas(2 * TILE, 3 * TILE)
    for x0, y0, x1, y1, width in (
        (13, 43, 14, 26, 5),
        (11, 44, 13, 41, 9),
        (14, 27, 17, 10, 3),
        (14, 31, 6, 22, 3),
        (6, 22, 4, 14, 2),
        (17, 27, 25, 20, 3),
        (25, 20, 27, 12, 2),
        (16, 18, 10, 9, 2),
        (18, 12, 21, 6, 1),
    ):
        tree.line(x0, y0, x1, y1, DEAD_WOOD[2], width)
        tree.line(x0, y0, x1, y1, DEAD_WOOD[3])
    tree.outline(DEAD_WOOD[0])
    return tree.grounded(11)


def bush(berries: Ramp | None = None) -> Canvas:
    tile = Canvas()
    for x, y in ((5, 10), (11, 10), (8, 7)):
        tile.ball(x, y, 4.4, 4, LEAVES)
    if berries:
        for x, y in ((4, 9), (8, 6), (11, 9), (7, 11)):
            tile.box(x, y, 2, 1, berries[3])
    tile.outline(LEAVES[0])
    return tile.grounded(8)


def rock(tiles: int) -> Canvas:
    stone = Canvas(tiles * TILE, tiles * TILE)
    stone.ball(7 * tiles, 8.5 * tiles, 5.6 * tiles, 5.2 * tiles, STONE)
    stone.ball(11 * tiles, 11.4 * tiles, 3.8 * tiles, 2.9 * tiles, STONE)
    stone.outline(STONE[0])
    return stone.grounded(8 * tiles)


def flowers(petals: Ramp) -> Canvas:
    tile = Canvas()
    for x, y in ((3, 4), (11, 6), (6, 11)):
        tile.box(x, y + 1, 1, 3, MOSS[0])
        tile.box(x - 1, y, 3, 1, petals[3])
        tile.box(x, y - 1, 1, 3, petals[3])
        tile.put(x, y, STRAW[2])
    return tile


def tuft(blades: Ramp) -> Canvas:
    tile = Canvas()
    for foot, x, y in ((6, 3, 7), (7, 6, 4), (8, 9, 5), (9, 12, 8)):
        tile.line(foot, 12, x, y, blades[0])
        tile.put(x, y, blades[3])
    return tile


def mushrooms() -> Canvas:
    tile = Canvas()
    for x, y in ((5, 7), (11, 11)):
        tile.box(x - 1, y, 2, 4, BONE[2])
        tile.ball(x, y, 3, 2, RED)
        tile.put(x, y - 1, BONE[3])
    return tile


def crystal() -> Canvas:
    tile = Canvas()
    for foot, x, y in ((5, 2, 7), (8, 11, 6), (6, 6, 2)):
        tile.line(foot, 13, x, y, CRYSTAL[1], 3)
        tile.line(foot, 13, x, y, CRYSTAL[2], 2)
        tile.line((foot + x) // 2, (13 + y) // 2, x, y, CRYSTAL[3])
        tile.put(x + 1, y - 1, CRYSTAL[3])
    tile.outline(CRYSTAL[0])
    return tile.grounded(7)


def bones() -> Canvas:
    tile = Canvas()
    tile.ball(5, 6, 3, 2.6, BONE)
    tile.box(4, 8, 3, 2, BONE[1])
    tile.put(4, 6, BONE[0])
    tile.put(6, 6, BONE[0])
    tile.line(8, 13, 13, 10, BONE[2])
    tile.box(13, 9, 1, 3, BONE[2])
    return tile


def web() -> Canvas:
    tile = Canvas()
    thread = 0xE8ECF0A0
    for x0, y0, x1, y1 in ((1, 8, 15, 8), (8, 1, 8, 15), (3, 3, 13, 13), (3, 13, 13, 3)):
        tile.line(x0, y0, x1, y1, thread)
    for x0, y0, x1, y1 in ((8, 3, 13, 8), (13, 8, 8, 13), (8, 13, 3, 8), (3, 8, 8, 3)):
        tile.line(x0, y0, x1, y1, thread)
    return tile
