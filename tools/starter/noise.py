"""Chance as a pure function of position, so that an edit in one place moves nothing elsewhere."""

import math
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def chance(x: int, y: int, salt: int) -> float:
    """From 0 up to 1."""
    bits = (x * 0x9E3779B1 + y * 0x85EBCA77 + salt * 0xC2B2AE3D + 0x27D4EB2F) & 0xFFFFFFFF
    for multiplier in (0x7FEB352D, 0x846CA68B):
        bits = ((bits ^ bits >> 15) * multiplier) & 0xFFFFFFFF
    return (bits ^ bits >> 16) / 2**32


def pick(choices: Sequence[T], x: int, y: int, salt: int) -> T:
    return choices[int(chance(x, y, salt) * len(choices))]


def blend(corners: Sequence[float], across: float, down: float) -> float:
    """Between the top left, top right, bottom left and bottom right values."""
    top = corners[0] + (corners[1] - corners[0]) * across
    bottom = corners[2] + (corners[3] - corners[2]) * across
    return top + (bottom - top) * down


def rolling(x: float, y: float, scale: float, salt: int) -> float:
    """Smooth hills from -1 to 1, about `scale` apart."""
    left, top = math.floor(x / scale), math.floor(y / scale)
    across, down = (t * t * (3 - 2 * t) for t in (x / scale - left, y / scale - top))
    corners = [chance(left + dx, top + dy, salt) for dy in (0, 1) for dx in (0, 1)]
    return 2 * blend(corners, across, down) - 1


def length(dx: float, dy: float) -> float:
    """Unlike `math.hypot`, this rounds the same way in every version of Python."""
    return math.sqrt(dx * dx + dy * dy)
