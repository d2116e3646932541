"""The arena's three maps: the lobby, the pit where matches are fought, and the golem's lair."""

from noise import chance, pick
from tilemap import TileMap, carved, cells_in
from tileset import Tileset

SIDE = 40


def lobby(tileset: Tileset) -> TileMap:
    hall = carved(tileset, SIDE, "paving", [(10, 13, 21, 14)])
    hall.stamp_all("lamp", ((11, 15), (28, 15), (11, 24), (28, 24)))
    hall.stamp_all("crate", ((23, 22), (23, 23)))
    hall.area("start", "Start", (18, 20, 3, 2))
    hall.point("spawn", "marshal", (17, 17), creature="marshal")
    for y in (17, 20, 23):
        hall.point("spawn", "dummy", (26, y), creature="dummy")
    return hall


def pit(tileset: Tileset) -> TileMap:
    """Whoever enters or rises again does so in a closed room, from which a script fetches them."""
    hall = carved(tileset, SIDE, "sand", [(8, 12, 25, 17), (1, 1, 4, 4)])
    hall.stamp_all("pillar", ((14, 16), (25, 16), (14, 23), (25, 23)))
    hall.stamp_all("crate", ((19, 19), (20, 19), (19, 20), (20, 20)))
    hall.area("start", "Start", (2, 2, 1, 1))
    hall.area("region", "Gate", (1, 1, 3, 3))
    return hall


def lair(tileset: Tileset) -> TileMap:
    hall = carved(tileset, SIDE, "cave-floor", [(9, 8, 23, 18), (17, 25, 7, 9)])
    hall.stamp_all("crystal", ((13, 12), (26, 12), (13, 21), (26, 21)))
    hall.stamp("stairs", 19, 32)
    hall.area("start", "Start", (19, 28, 2, 2))
    hall.area("portal", "Lobby", (19, 32, 2, 1), zone="lobby")
    hall.point("spawn", "golem", (20, 15), creature="golem")
    for cell in cells_in(0, 0, SIDE, SIDE):
        if chance(*cell, 51) > 0.93:
            hall.scatter(pick(("bones", "pebbles"), *cell, 52), *cell)
    return hall


def lay_out(tileset: Tileset) -> dict[str, TileMap]:
    return {"lobby": lobby(tileset), "pit": pit(tileset), "lair": lair(tileset)}
