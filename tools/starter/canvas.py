"""RGBA pixels, the few shapes that the art is made of, and PNG."""

import struct
import zlib
from collections.abc import Iterator

TILE = 16
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"

Colour = int
"""0xRRGGBBAA. 0 is transparent."""
Ramp = tuple[Colour, Colour, Colour, Colour]
"""One material from its outline to its highlight."""

SHADOW: Colour = 0x14202848


def ramp(darkest: int, dark: int, middle: int, light: int) -> Ramp:
    """From 0xRRGGBB values."""
    return (darkest << 8 | 255, dark << 8 | 255, middle << 8 | 255, light << 8 | 255)


class Canvas:
    def __init__(self, width: int = TILE, height: int = TILE, fill: Colour = 0) -> None:
        self.width = width
        self.height = height
        self.pixels = [fill] * (width * height)

    def points(self) -> Iterator[tuple[int, int]]:
        return ((x, y) for y in range(self.height) for x in range(self.width))

    def get(self, x: int, y: int) -> Colour:
        inside = 0 <= x < self.width and 0 <= y < self.height
        return self.pixels[y * self.width + x] if inside else 0

    def put(self, x: int, y: int, colour: Colour) -> None:
        if 0 <= x < self.width and 0 <= y < self.height:
            self.pixels[y * self.width + x] = colour

    def box(self, left: int, top: int, width: int, height: int, colour: Colour) -> None:
        for y in range(top, top + height):
            for x in range(left, left + width):
                self.put(x, y, colour)

    def block(self, left: int, top: int, width: int, height: int, material: Ramp) -> None:
        """An outlined box, lit from the top left."""
        self.box(left, top, width, height, material[0])
        self.box(left + 1, top + 1, width - 2, height - 2, material[1])
        self.box(left + 1, top + 1, width - 3, height - 3, material[2])
        self.box(left + 1, top + 1, width - 3, 1, material[3])

    def oval(self, cx: float, cy: float, rx: float, ry: float, colour: Colour) -> None:
        for x, y in self.points():
            dx, dy = (x + 0.5 - cx) / rx, (y + 0.5 - cy) / ry
            if dx * dx + dy * dy <= 1:
                self.put(x, y, colour)

    def ball(self, cx: float, cy: float, rx: float, ry: float, material: Ramp) -> None:
        """A shaded oval without an outline, lit from the top left."""
        self.oval(cx, cy, rx, ry, material[1])
        self.oval(cx - rx * 0.12, cy - ry * 0.2, rx * 0.82, ry * 0.76, material[2])
        self.oval(cx - rx * 0.3, cy - ry * 0.45, rx * 0.42, ry * 0.3, material[3])

    def line(self, x0: int, y0: int, x1: int, y1: int, colour: Colour, width: int = 1) -> None:
        steps = max(abs(x1 - x0), abs(y1 - y0), 1)
        for step in range(steps + 1):
            x, y = x0 + (x1 - x0) * step / steps, y0 + (y1 - y0) * step / steps
            self.box(round(x), round(y), width, 1, colour)

    def stamp(self, rows: str, key: dict[str, Colour], left: int, top: int) -> None:
        """Rows of letters, parted by spaces. A full stop leaves its pixel alone."""
        for y, row in enumerate(rows.split()):
            for x, letter in enumerate(row):
                if letter != ".":
                    self.put(left + x, top + y, key[letter])

    def doubled(self) -> "Canvas":
        copy = Canvas(2 * self.width, 2 * self.height)
        copy.pixels = [self.get(x // 2, y // 2) for x, y in copy.points()]
        return copy

    def outline(self, colour: Colour) -> None:
        def touches(x: int, y: int) -> bool:
            return any(self.get(x + dx, y + dy) for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)))

        for x, y in [(x, y) for x, y in self.points() if not self.get(x, y) and touches(x, y)]:
            self.put(x, y, colour)

    def paste(self, other: "Canvas", left: int = 0, top: int = 0) -> None:
        for x, y in other.points():
            if colour := other.get(x, y):
                self.put(left + x, top + y, colour)

    def grounded(self, radius: float) -> "Canvas":
        """A copy that stands on its shadow."""
        copy = Canvas(self.width, self.height)
        copy.oval(self.width / 2, self.height - 3, radius, 3, SHADOW)
        copy.paste(self)
        return copy

    def png(self) -> bytes:
        def chunk(kind: bytes, body: bytes) -> bytes:
            checksum = struct.pack(">I", zlib.crc32(kind + body))
            return struct.pack(">I", len(body)) + kind + body + checksum

        rows = (self.pixels[y * self.width : (y + 1) * self.width] for y in range(self.height))
        scanlines = b"".join(b"\0" + struct.pack(f">{self.width}I", *row) for row in rows)
        header = struct.pack(">IIBBBBB", self.width, self.height, 8, 6, 0, 0, 0)
        body = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(scanlines, 9))
        return PNG_SIGNATURE + body + chunk(b"IEND", b"")


def png_content(png: bytes) -> bytes:
    """The header and the scanlines, which do not depend on the version of zlib."""
    chunks = {b"IHDR": b"", b"IDAT": b""}
    offset = len(PNG_SIGNATURE)
    while offset < len(png):
        size, kind = struct.unpack_from(">I4s", png, offset)
        chunks[kind] = chunks.get(kind, b"") + png[offset + 8 : offset + 8 + size]
        offset += size + 12
    return chunks[b"IHDR"] + zlib.decompress(chunks[b"IDAT"])
