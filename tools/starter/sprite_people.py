"""People, and the monsters that walk like them: one figure, dressed in many ways."""

from dataclasses import dataclass

from canvas import Canvas, Colour, Ramp, ramp
from palette import BLUE, BONE, INK, LEATHER, RED, SKIN_LIGHT, STEEL, STRAW, WOOD

WIDTH, HEIGHT = 20, 26
LEFT, HEAD_TOP = 5, 5
DOWN, RIGHT, UP = range(3)
SLATE = ramp(0x232236, 0x3A3850, 0x4E4C68, 0x66648A)

# Letters: h hair, s skin, e eye, c cloth, b belt, p trousers, f boots, a accent, m metal.
# A capital is the lighter shade, and d, S and n are the shadows of cloth, skin and accent.
HEADS = (
    "..hhhhhh.. .hHHHhhhh. hhHhhhhhhh hhhhhhhhhh hhsshssshh hssssssssh .sesssses. .sesssses."
    " ..SssssS..",
    "..hhhhhh.. .hHHHhhhh. hhHhhhhhhh hhhhhhhhhh hhhhhsshs. hhhhsssss. hhhSssses. .hhSssses."
    " ...Sssss..",
    "..hhhhhh.. .hHHHhhhh. hhHhhhhhhh hhhhhhhhhh hhhhhhhhhh hhhhhhhhhh .hhhhhhhh. .hhhhhhhh."
    " ..SSSSSS..",
)
TORSOS = (
    "..cCssCc.. .cCCcccdc. cdCcccccdc cdccccccdc sdbbBBbbds ..cccccd..",
    "...cCCc... ..cCcccd.. ..cCddcd.. ..ccddcd.. ..bbssbB.. ..cccccd..",
    "..cCCCcc.. .cCCcccdc. cdCcccccdc cdccccccdc sdbbbbbbds ..cccccd..",
)
FRONT_LEGS = (
    "..pppppp.. ..pp..pp.. ..ff..ff..",
    "..pppppp.. ..pp..ff.. ..ff......",
    "..pppppp.. ..ff..pp.. ......ff..",
)
SIDE_LEGS = (
    "...pppp... ...pppp... ...fffff..",
    "..pppppp.. .ppp..pp.. .ff...fff.",
    "...pppp... ..fppp.... ....fff...",
)
ROBE = "..cCcccd.. .cCcccccd."

Layer = tuple[int, tuple[str, str, str]]
"""Its first row, counted from the top of the head, and its rows for each facing."""


def _all_round(top: int, rows: str) -> Layer:
    return (top, (rows, rows, rows))


LONG_HAIR: Layer = (
    6,
    (
        "h........h h........h hh......hh hh......hh",
        "hhh....... hhh....... hhh....... hhh.......",
        "hhhhhhhhhh hhhhhhhhhh hhhhhhhhhh .hhhhhhhh.",
    ),
)
BEARD: Layer = (
    8,
    (".hhhsshhh. ..hHHhhh.. ...hHhh... ....hh....", "...hhhhhs. ....hHHhh. ......hhh.", ""),
)
WIDE_HAT = _all_round(-1, "...aAAa... ..aAAaaa.. ..aaaaan.. ..bbbbbb.. aAAaaaaaan")
HOOD: Layer = (
    -1,
    (
        "....aa.... ..aAAaaa.. .aAAaaaaa. aAaaaaaaan aaannnnaan an......nn a........n"
        " a........n a........n .a......n.",
        ".aaa...... .aaAAaaa.. .aAAaaaaa. aAaaaaaaaa aaaaannnnn aaaan..... aaan......"
        " aaan...... aaan...... .aan......",
        "....aa.... ..aAAaaa.. .aAAaaaaa. aAaaaaaaan aaaaaaaaan aaaaaaaaan aaaaaaaann"
        " .aaaaaann. .aaaaannn. ..aannnn..",
    ),
)
MASK: Layer = (8, (".aAaaaaan. ..aaaaan.. ....an....", "..naaaAaa. ......aan.", ""))
APRON: Layer = (10, ("...a..a... ...aAaa... ...aaaa... ...aaan... ...aaan... ...annn...", "", ""))
CAPE: Layer = (
    9,
    (
        "..aa..aa.. .a......n.",
        "..aaaa.... .aa....... .an....... aan....... aan....... ann.......",
        "..aAAaaa.. .aAaaaaan. .aAaaaaan. .aaaaaaan. .aaaaaann. .aannannn.",
    ),
)
CROWN = _all_round(-2, ".B..BB..B. .BB.BB.BB. .BBBBBBBB. .BBaBBaBB.")
SKULL: Layer = (5, (".ee....ee. .ee....ee. ....ee....", "......ee.. ......ee.. ........e.", ""))
RIBS: Layer = (
    8,
    (
        "..sesese.. ...eSSe... .sssssss.. s.eessee.s s.ssssss.s s.eessee.s ..ssssss..",
        "....seses. ....SS.... ..ssssss.. ..seeses.. ..ssssss.. ..eesSee.. ..ssssss..",
        "..SSSSSS.. ...eSSe... .ssssssss. s.eessee.s s.ssssss.s s.eessee.s ..ssssss..",
    ),
)


@dataclass(frozen=True)
class Look:
    cloth: Ramp
    hair: Ramp
    skin: Ramp = SKIN_LIGHT
    accent: Ramp = RED
    trousers: Ramp = SLATE
    eyes: Colour = INK
    layers: tuple[Layer, ...] = ()
    robed: bool = False
    holds: str = ""
    """`staff`, `sword`, or nothing."""


def _key(look: Look) -> dict[str, Colour]:
    return {
        "h": look.hair[2],
        "H": look.hair[3],
        "s": look.skin[2],
        "S": look.skin[1],
        "e": look.eyes,
        "c": look.cloth[2],
        "C": look.cloth[3],
        "d": look.cloth[1],
        "a": look.accent[2],
        "A": look.accent[3],
        "n": look.accent[1],
        "b": LEATHER[1],
        "B": STRAW[3],
        "p": look.trousers[2],
        "f": BONE[2] if look.skin == BONE else LEATHER[1],
    }


def _hold(figure: Canvas, thing: str, x: int, hand: int) -> None:
    if thing == "staff":
        figure.box(x, hand - 10, 1, 15, WOOD[3])
        figure.box(x - 1, hand - 12, 3, 3, BLUE[3])
        figure.put(x - 1, hand - 12, BONE[3])
    elif thing == "sword":
        figure.box(x, hand - 8, 1, 7, STEEL[3])
        figure.box(x + 1, hand - 7, 1, 6, STEEL[2])
        figure.box(x - 1, hand - 1, 4, 1, STRAW[2])
        figure.box(x, hand, 1, 2, WOOD[2])


def _figure(look: Look, facing: int, frame: int) -> Canvas:
    figure, key = Canvas(WIDTH, HEIGHT), _key(look)
    legs = (SIDE_LEGS if facing == RIGHT else FRONT_LEGS)[frame]
    figure.stamp(legs, key, LEFT, HEAD_TOP + 15)
    if look.robed:
        figure.stamp(ROBE, key, LEFT, HEAD_TOP + 15)
    top = HEAD_TOP + (frame == 1)
    figure.stamp(TORSOS[facing], key, LEFT, top + 9)
    figure.stamp(HEADS[facing], key, LEFT, top)
    for first_row, facings in look.layers:
        figure.stamp(facings[facing], key, LEFT, top + first_row)
    _hold(figure, look.holds, LEFT - 2 if facing == UP else LEFT + 10, top + 13)
    figure.outline(INK)
    return figure.grounded(6)


def walker(look: Look) -> list[list[Canvas]]:
    return [[_figure(look, facing, frame) for frame in range(3)] for facing in (DOWN, RIGHT, UP)]
