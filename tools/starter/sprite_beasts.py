"""Animals and things that stand about. Animals face right, and clients mirror them."""

from art_nature import broadleaf
from canvas import TILE, Canvas, Ramp, ramp
from palette import (
    AUTUMN,
    BONE,
    CRYSTAL,
    GLIMMER,
    INK,
    LEATHER,
    MOON,
    PINK,
    RED,
    SLIME,
    STONE,
    STRAW,
    WOOD,
)

BRISTLE = ramp(0x33221C, 0x573A2B, 0x75503A, 0x96704E)
FUR = ramp(0x2F3340, 0x646B7E, 0x8C93A3, 0xC3C8D0)
CHITIN = ramp(0x1C1826, 0x332A47, 0x4D3F69, 0x75629B)
ALDER = ramp(0x2A4A26, 0x55922F, 0x7DB83E, 0xBBDD66)


def _finished(body: Canvas, shadow: float) -> Canvas:
    body.outline(INK)
    return body.grounded(shadow)


def slime(frame: int) -> Canvas:
    body = Canvas(20, 18)
    rx, ry, lift = ((7, 5.5, 0), (8, 4.5, 0), (6, 6, 2))[frame]
    middle = 15 - ry - lift
    body.ball(10, middle, rx, ry, SLIME)
    for x in (10, 14):
        body.box(x, round(middle) - 1, 1, 2, INK)
    body.box(11, round(middle) + 2, 3, 1, SLIME[0])
    body.box(6, round(middle) - 3, 2, 1, BONE[3])
    return _finished(body, 7)


def _legs(body: Canvas, hips: tuple[int, int], top: int, frame: int, coat: Ramp) -> None:
    swing, ground = (0, 2, -1)[frame], body.height - 4
    for hip in hips:
        body.line(hip + 2, top, hip + 2 - swing, ground, coat[0], 2)
        body.line(hip, top, hip + swing, ground, coat[1], 2)


def boar(frame: int) -> Canvas:
    body = Canvas(26, 20)
    _legs(body, (5, 14), 12, frame, BRISTLE)
    body.ball(11, 9, 8.5, 5.5, BRISTLE)
    body.ball(18, 10, 4.5, 4, BRISTLE)
    for x in range(7, 17, 2):
        body.box(x, 3, 1, 2, BRISTLE[1])
    body.box(17, 4, 2, 3, BRISTLE[1])
    body.box(22, 10, 2, 3, PINK[2])
    body.box(20, 11, 1, 3, BONE[3])
    body.put(19, 13, BONE[3])
    body.put(20, 9, INK)
    body.line(1, 6, 3, 8, BRISTLE[2])
    return _finished(body, 10)


def wolf(frame: int) -> Canvas:
    body = Canvas(28, 21)
    _legs(body, (7, 16), 12, frame, FUR)
    body.line(1, 6 + frame, 5, 9, FUR[2], 3)
    body.line(1, 7 + frame, 5, 10, FUR[1], 3)
    body.ball(12, 10, 7, 3.5, FUR)
    body.ball(17, 10, 4, 4.5, FUR)
    body.ball(20, 7, 3.5, 3, FUR)
    body.box(22, 7, 4, 2, FUR[3])
    body.box(21, 9, 3, 1, FUR[1])
    for x in (18, 21):
        body.box(x, 2, 1, 3, FUR[1])
        body.put(x + 1, 4, FUR[1])
    body.put(25, 7, INK)
    body.put(21, 6, RED[3])
    return _finished(body, 10)


def spider(frame: int) -> Canvas:
    body = Canvas(28, 20)
    for index, (knee, foot) in enumerate(((5, 2), (9, 7), (19, 20), (22, 25))):
        lift = 2 if frame and index % 2 == frame % 2 else 0
        body.line(14, 11, knee, 7 - lift, CHITIN[3])
        body.line(knee, 7 - lift, foot, 16 - lift, CHITIN[3])
    body.ball(11, 8, 6, 5.5, CHITIN)
    body.ball(18, 11, 3.5, 3, CHITIN)
    body.stamp("rrr .r. rrr", {"r": CRYSTAL[2]}, 10, 6)
    body.stamp("r.r ... w.w", {"r": RED[3], "w": BONE[3]}, 18, 10)
    return _finished(body, 11)


def cave_bat(frame: int) -> Canvas:
    body = Canvas(24, 22)
    tip = (4, 8, 12)[frame]
    for shoulder, far in ((9, 1), (13, 21)):
        for down in range(4):
            body.line(shoulder, 7 + down, far, tip + down // 2, CHITIN[2 if down else 3], 2)
    body.ball(12, 9, 3, 4, BRISTLE)
    body.stamp("b..b b..b .... r..r", {"b": BRISTLE[2], "r": STRAW[3]}, 10, 4)
    return _finished(body, 4)


def rock_beetle(frame: int) -> Canvas:
    body = Canvas(26, 18)
    _legs(body, (5, 13), 11, frame, CHITIN)
    body.ball(19, 10, 3.5, 3, CHITIN)
    body.line(21, 9, 23, 4, BONE[2])
    body.ball(11, 8, 8, 5, AUTUMN)
    body.line(5, 9, 17, 7, AUTUMN[0])
    body.put(20, 10, GLIMMER[3])
    return _finished(body, 10)


def _shards(body: Canvas, shards: tuple[tuple[int, int, int, int], ...]) -> None:
    for x0, y0, x1, y1 in shards:
        for width, shade in ((3, 1), (2, 2), (1, 3)):
            body.line(x0, y0, x1, y1, GLIMMER[shade], width)


def crystal_golem(frame: int) -> Canvas:
    body = Canvas(34, 38)
    swing = (0, 2, -2)[frame]
    _shards(body, ((9, 14, 5, 4), (13, 12, 12, 2), (23, 14, 27, 5)))
    for x, lift in ((12, max(swing, 0)), (21, max(-swing, 0))):
        body.ball(x, 30 - lift, 4, 5, STONE)
    body.ball(17, 19, 10, 9, STONE)
    for x, sway in ((5, swing), (29, -swing)):
        body.ball(x, 21 + sway, 3.6, 7, STONE)
    body.ball(19, 10, 5, 4, STONE)
    body.stamp("gg.gg", {"g": GLIMMER[3]}, 18, 10)
    body.ball(18, 20, 3, 3.5, GLIMMER)
    return _finished(body, 13)


def glimmer_vein(depleted: bool) -> Canvas:
    body = Canvas(22, 22)
    if not depleted:
        _shards(body, ((7, 16, 3, 8), (12, 16, 16, 6), (9, 16, 9, 2)))
    body.ball(11, 17, 7, 2.6, STONE)
    return _finished(body, 9)


def training_dummy() -> Canvas:
    body = Canvas(20, 28)
    body.box(9, 16, 2, 9, WOOD[2])
    body.box(2, 11, 16, 2, WOOD[3])
    body.ball(10, 15, 5, 6, STRAW)
    body.ball(10, 6, 4, 4, STRAW)
    for radius, colour in ((3.4, RED[2]), (2.2, BONE[3]), (1, RED[2])):
        body.oval(10, 15, radius, radius, colour)
    body.stamp("x..x", {"x": INK}, 8, 6)
    return _finished(body, 6)


def _stump() -> Canvas:
    body = Canvas()
    body.box(4, 8, 8, 5, WOOD[1])
    body.box(3, 12, 10, 1, WOOD[1])
    body.oval(8, 8, 4, 2, STRAW[2])
    body.oval(8, 8, 2, 1, WOOD[3])
    return _finished(body, 7)


def tree(depleted: bool) -> Canvas:
    """Paler than the map's trees and with an axe in it, to show that it can be cut."""
    if depleted:
        return _stump()
    body = broadleaf(ALDER)
    body.box(17, 40, 2, 2, STRAW[3])
    axe = Canvas(2 * TILE, 3 * TILE)
    axe.line(21, 40, 26, 43, WOOD[3])
    axe.box(19, 39, 3, 3, STONE[3])
    axe.outline(INK)
    body.paste(axe)
    return body


def moonleaf_patch(depleted: bool) -> Canvas:
    body = Canvas(18, 18)
    for x, y in ((4, 7), (14, 7), (9, 4)):
        body.line(9, 14, x, 12 if depleted else y, MOON[1])
        if not depleted:
            body.ball(x, y, 2.5, 3, MOON)
    return _finished(body, 6)


def iron_vein(depleted: bool) -> Canvas:
    body = Canvas(22, 20)
    if depleted:
        body.ball(8, 14, 4, 2.5, STONE)
        body.ball(15, 15, 3, 2, STONE)
    else:
        body.ball(10, 10, 8, 7, STONE)
        body.ball(16, 13, 4.5, 4, STONE)
        for x, y in ((5, 9), (10, 5), (11, 12), (16, 11)):
            body.stamp("Oo. .oo", {"o": AUTUMN[1], "O": AUTUMN[3]}, x, y)
    return _finished(body, 9)


def loot() -> Canvas:
    body = Canvas()
    body.ball(7, 9, 5, 4, LEATHER)
    body.stamp("LlLl .rr.", {"l": LEATHER[2], "L": LEATHER[3], "r": STRAW[3]}, 5, 3)
    body.ball(12, 11.5, 2.5, 2, STRAW)
    return _finished(body, 6)
