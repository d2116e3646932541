"""The map while it is being laid out: tile layers, objects, and which cells must stay open."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from art_ground import ALL_CORNERS, VARIANTS
from noise import chance
from tileset import Tileset

THINGS = "Things"
OVERHEAD_LAYERS = ("Overhead", "Treetops")
"""By height above the ground, so that a near treetop covers a far one."""

Cell = tuple[int, int]
Room = tuple[int, int, int, int]
"""Left, top, width and height in grid corners."""
Property = str | int | bool


def cells_in(left: int, top: int, width: int, height: int) -> Iterator[Cell]:
    return ((x, y) for y in range(top, top + height) for x in range(left, left + width))


@dataclass(frozen=True)
class MapObject:
    """In units. Without a size it is a point."""

    kind: str
    name: str
    x: float
    y: float
    width: float
    height: float
    properties: dict[str, Property]


class TileMap:
    def __init__(self, tileset: Tileset, side: int, ground_layers: Iterable[str]) -> None:
        self.tileset = tileset
        self.side = side
        self.layers: dict[str, dict[Cell, int]] = {
            name: {} for name in (*ground_layers, THINGS, *OVERHEAD_LAYERS)
        }
        self.objects: list[MapObject] = []
        self.corners: dict[str, set[Cell]] = {}
        """Where each terrain was last painted."""
        self.reserved: set[Cell] = set()
        """Nothing solid is scattered here."""
        self.bare: set[Cell] = set()
        """Nothing at all is scattered here."""

    def paint(self, layer: str, terrain: str, corners: Iterable[Cell], bare: bool = True) -> None:
        """Lays a terrain over grid corners. The corner x, y is the top left of the cell x, y."""
        inside = self.corners[terrain] = set(corners)
        steps = ((0, 0), (1, 0), (0, 1), (1, 1))
        for x, y in {(x - dx, y - dy) for x, y in inside for dx, dy in steps}:
            if 0 <= x < self.side and 0 <= y < self.side:
                index = sum(((x + dx, y + dy) in inside) << i for i, (dx, dy) in enumerate(steps))
                if index == ALL_CORNERS:
                    index += int(chance(x, y, 6) * VARIANTS)
                self.layers[layer][x, y] = self.tileset.pictures[terrain].gid(index)
                if bare:
                    self.bare.add((x, y))

    def stamp(self, name: str, left: int, bottom: int) -> None:
        picture = self.tileset.pictures[name]
        for x, y in cells_in(0, 0, picture.width, picture.height):
            rise = picture.height - 1 - y
            overhead = rise - picture.solid_rows
            is_low = overhead < 0 or picture.solid_rows == 0
            layer = THINGS if is_low else OVERHEAD_LAYERS[min(overhead, 1)]
            if bottom >= rise:
                self.layers[layer][left + x, bottom - rise] = picture.gid(x, y)

    def stamp_all(self, name: str, cells: Iterable[Cell]) -> None:
        for cell in cells:
            self.stamp(name, *cell)

    def scatter(self, name: str, left: int, bottom: int) -> None:
        """Stamps a picture if there is room for it."""
        picture = self.tileset.pictures[name]
        rows = max(picture.solid_rows, 1)
        foot = set(cells_in(left, bottom - rows + 1, picture.width, rows))
        is_inside = all(x < self.side and y >= 0 for x, y in foot)
        is_free = is_inside and not any(c in self.layers[THINGS] or c in self.bare for c in foot)
        whole = cells_in(left, bottom - picture.height + 1, picture.width, picture.height)
        if is_free and (picture.solid_rows == 0 or self.reserved.isdisjoint(whole)):
            self.stamp(name, left, bottom)

    def is_open(self, cell: Cell) -> bool:
        inside = 0 <= cell[0] < self.side and 0 <= cell[1] < self.side
        solid = self.tileset.solid_gids
        return inside and all(layer.get(cell) not in solid for layer in self.layers.values())

    def cut_off_from(self, start: Cell) -> set[Cell]:
        """The open cells that cannot be walked to."""
        unreached = {cell for cell in cells_in(0, 0, self.side, self.side) if self.is_open(cell)}
        frontier = [start]
        while frontier:
            x, y = frontier.pop()
            beside = unreached & {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)}
            unreached -= beside
            frontier.extend(beside)
        return unreached

    def point(self, kind: str, name: str, cell: Cell, **properties: Property) -> None:
        x, y = cell
        self.objects.append(MapObject(kind, name, x + 0.5, y + 0.5, 0, 0, properties))
        self.reserved.update(cells_in(x - 1, y - 1, 3, 3))

    def area(
        self, kind: str, name: str, box: tuple[float, float, float, float], **properties: Property
    ) -> None:
        self.objects.append(MapObject(kind, name, *box, properties))


def carved(tileset: Tileset, side: int, floor: str, rooms: Iterable[Room]) -> TileMap:
    """Bedrock, but for the rooms."""
    hall = TileMap(tileset, side, ("Floor", "Rock"))
    corners = set(cells_in(0, 0, side + 1, side + 1))
    hall.paint("Floor", floor, corners, bare=False)
    hall.paint("Rock", "bedrock", corners - {c for room in rooms for c in cells_in(*room)})
    return hall
