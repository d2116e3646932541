"""Clover Farm: a yard, a field, a pond, and woods around them."""

from noise import chance, length, pick
from tilemap import TileMap, cells_in
from tileset import Tileset

SIDE = 40
FIELD = (12, 15, 16, 12)
POND = (6, 18)
TREES = ((29, 12), (31, 15), (30, 19), (32, 22))
ROCKS = ((30, 25), (8, 25), (9, 11))
UNDERGROWTH = ("tuft", "tuft", "daisies", "clover", "poppies")


def lay_out(tileset: Tileset) -> TileMap:
    world = TileMap(tileset, SIDE, ("Grass", "Field and yard", "Water"))
    corners = list(cells_in(0, 0, SIDE + 1, SIDE + 1))
    left, top, width, height = FIELD
    world.paint("Grass", "grass", corners, bare=False)
    world.paint("Field and yard", "moss", cells_in(left, top, width + 1, height + 1))
    world.paint("Field and yard", "dirt", cells_in(13, 10, 14, 4))
    pond = [(x, y) for x, y in corners if length(x - POND[0], y - POND[1]) < 3.3]
    world.paint("Water", "water", pond)
    world.stamp("house-red", 14, 9)
    world.stamp("house-straw", 21, 9)

    world.point("start", "", (18, 12))
    world.point("spawn", "grocer", (24, 11), creature="grocer")
    for name, cells in (("tree", TREES), ("rock", ROCKS)):
        for cell in cells:
            world.point("spawn", name, cell, resource=name)
    world.area("region", "Field", FIELD)
    world.area("region", "Pond", (POND[0] - 3, POND[1] - 3, 6, 6))

    world.reserved.update(cells_in(3, 4, SIDE - 6, SIDE - 9))
    for x, y in cells_in(0, 0, SIDE, SIDE):
        if chance(x, y, 1) < 0.3:
            world.scatter("pine" if chance(x, y, 2) < 0.6 else "oak", x, y)
        if chance(x, y, 3) < 0.08:
            world.scatter(pick(UNDERGROWTH, x, y, 4), x, y)
    return world
