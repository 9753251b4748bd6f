"""Sets of squares as bits, where one operator joins or compares two whole sets. Square x,y is bit y * width + x."""

import re
from collections.abc import Iterable

from ....journal.maps import Square, Strips

Mask = int

_ONE = ord("1")
_RUN = re.compile("1+")


def mask_of(squares: Iterable[Square], width: int) -> Mask:
    places = [y * width + x for x, y in squares]
    digits = bytearray(b"0") * (max(places, default=0) + 1)
    for place in places:
        digits[place] = _ONE
    return int(digits[::-1], 2)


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


def squares_in(mask: Mask, width: int) -> list[Square]:
    return [(x, y) for left, y, length in strips_in(mask, width) for x in range(left, left + length)]


def has(mask: Mask, square: Square, width: int) -> bool:
    """Whether the mask holds a square, which must be on the map."""
    return bool(mask >> square[1] * width + square[0] & 1)


def packed(mask: Mask) -> bytes:
    """The mask as bytes.

    A board holds it so, because a board is stored as JSON, which is not made for such large ints.
    """
    return mask.to_bytes((mask.bit_length() + 7) // 8, "little")


def unpacked(stored: bytes) -> Mask:
    return int.from_bytes(stored, "little")


def box(first: Square, last: Square, width: int) -> Mask:
    """The mask of a rectangle, from its top left square to its bottom right."""
    (left, top), (right, bottom) = first, last
    row, rows = (1 << right + 1) - (1 << left), bottom - top + 1
    return row * (((1 << width * rows) - 1) // ((1 << width) - 1)) << top * width


def grown(mask: Mask, width: int, height: int) -> Mask:
    """The mask with every square added that is next to one of its squares, at a side or a corner."""
    left_edge = box((0, 0), (0, height - 1), width)
    wide = mask | (mask & ~(left_edge << width - 1)) << 1 | (mask & ~left_edge) >> 1
    return (wide | wide << width | wide >> width) & (1 << width * height) - 1
