"""The Barrow: three rooms in a row, and its warden in the town."""

from noise import chance, pick
from tilemap import Cell, TileMap, carved, cells_in
from tileset import Tileset

SIDE = 48
WARDEN: Cell = (122, 115)
"""In the vale, before the temple."""
STAIRS: Cell = (23, 43)
ROOMS = ((19, 36, 11, 10), (22, 30, 5, 7), (13, 20, 23, 11), (22, 15, 5, 6), (17, 4, 15, 12))


def post_warden(vale: TileMap) -> None:
    vale.point("spawn", "warden", WARDEN, creature="warden")


def lay_out(tileset: Tileset) -> TileMap:
    barrow = carved(tileset, SIDE, "cave-floor", ROOMS)
    x, y = STAIRS
    barrow.stamp("stairs", x, y)
    barrow.stamp_all("lamp", ((20, 37), (27, 37), (19, 6), (28, 6)))
    barrow.reserved.update(cells_in(x - 1, y - 4, 4, 6))
    barrow.area("start", "Start", (x, y - 3, 2, 2))
    back = {"x": WARDEN[0], "y": WARDEN[1] + 2}
    barrow.area("portal", "Alderbrook Vale", (x, y, 2, 1), zone="vale", **back)
    barrow.area("region", "The Barrow", (0, 0, SIDE, SIDE))
    barrow.area("region", "Barrow Stairs", ROOMS[0], safe=True)
    barrow.area("spawn", "cave-bat", (15, 22, 6, 6), creature="cave-bat", count=3)
    barrow.area("spawn", "rock-beetle", (27, 22, 6, 6), creature="rock-beetle", count=2)
    barrow.point("spawn", "barrow-wight", (24, 8), creature="barrow-wight")
    for cell in cells_in(0, 0, SIDE, SIDE):
        if chance(*cell, 41) > 0.9:
            barrow.scatter(pick(("bones", "bones", "web", "pebbles"), *cell, 42), *cell)
    return barrow
