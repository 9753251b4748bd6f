"""Sets of squares as bits, where one operator joins or compares two whole sets. Square x,y is bit y * width + x."""

import re
from collections.abc import Iterable

from ...journal.maps import Square, Strips

Mask = int

_RUN = re.compile("1+")


def mask_of(squares: Iterable[Square], width: int) -> Mask:
    rows: dict[int, int] = {}
    for x, y in squares:
        rows[y] = rows.get(y, 0) | 1 << x
    return sum(row << y * width for y, row in rows.items())


def mask_of_strips(strips: Strips, width: int) -> Mask:
    rows: dict[int, int] = {}
    for x, y, length in strips:
        rows[y] = rows.get(y, 0) | ((1 << length) - 1) << x
    return sum(row << y * width for y, row in rows.items())


def strips_in(mask: Mask, width: int) -> Strips:
    digits = f"{mask:b}"[::-1]
    return tuple(
        (run.start() - start, y, len(run[0]))
        for y, start in enumerate(range(0, len(digits), width))
        for run in _RUN.finditer(digits, start, start + width)
    )


def has(mask: Mask, square: Square, width: int) -> bool:
    """The square must be on the map."""
    return bool(mask >> square[1] * width + square[0] & 1)


def packed(mask: Mask) -> bytes:
    """For a board, which is stored as JSON."""
    return mask.to_bytes((mask.bit_length() + 7) // 8, "little")


def unpacked(stored: bytes) -> Mask:
    return int.from_bytes(stored, "little")
