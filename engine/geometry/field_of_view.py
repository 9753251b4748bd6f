r"""Field of view: all that one square sees, by casting shadows from each of its viewpoints.

The corners of all squares lie on two levels per row. Light leaves the eye level by level, upwards and then
downwards, as beams between two slopes. Each wall takes its shadow out of the beams that meet it, so the
work grows with what is seen and not with the map.

                 eye
                / | \
    level  o  */ *|  \*  o        * a lit corner
              /   ====\           = a wall
    level  o /*  *|  o \ o        o a dark corner

A slope is the distance to the right of the eye, divided by the depth: the distance above or below it.

Counting lit corners does not settle a square whose own corners are cut off by a wall. Where light enters one of
those, `sight` is asked about it.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from math import floor, inf

from ...journal.maps import Square
from ...projections.board.grid.lines import UNIT, ExactLine, Point
from ...projections.board.grid.masks import Mask, squares_in
from .bitsets import members
from .sight import sees
from .viewpoints import INSET, corners, viewpoints
from .wall_index import WallIndex

Beam = tuple[float, float]
"""The slopes strictly between two bounds, since a line that touches a wall is blocked."""

Rows = defaultdict[int, int]
"""A set of squares: for each row, an int with bit x set for column x."""

_SLACK = 1e-7
"""The margin for rounding errors when a shadow's edge is compared with a corner.

The edge meets a level at a fraction whose denominator is a length on the map. So it either hits a corner exactly or
misses it by over 1e-6 units, while floats err by under 1e-9. Any margin between those two gives the exact answer.
"""


def seen_from(index: WallIndex, solid: int, square: Square, reach: int | None) -> frozenset[Square]:
    return frozenset(squares_in(seen_from_any(index, solid, [square], reach), index.columns.size))


def seen_from_any(index: WallIndex, solid: int, squares: Iterable[Square], reach: int | None) -> Mask:
    """Every square that any of the squares sees. A cut square that one of them has seen is not tested again."""
    seen: Rows = defaultdict(int)

    @cache
    def is_cut(x: int, y: int) -> bool:
        return viewpoints(index, solid, (x, y)) != corners((x, y))

    for square in squares:
        seen[square[1]] |= 1 << square[0]
        lit, entered = _lit_from(index, solid, square, reach)
        for y, columns in entered.items():
            for x in members(columns & index.columns_with_walls(y) & ~seen[y]):
                if is_cut(x, y):
                    lit[y] = lit[y] & ~(1 << x) | sees(index, solid, square, (x, y)) << x
        for y, columns in lit.items():
            seen[y] |= columns
    return sum(columns << y * index.columns.size for y, columns in seen.items())


def _lit_from(index: WallIndex, solid: int, square: Square, reach: int | None) -> tuple[Rows, Rows]:
    """The squares with two corners lit from one viewpoint, and those that any light may enter."""
    columns = _around(square[0], reach, index.columns.size)
    rows = _around(square[1], reach, index.rows.size)
    solid &= index.columns.between(columns[0], columns[-1])
    pairs: Rows = defaultdict(int)
    entered: Rows = defaultdict(int)
    for eye in viewpoints(index, solid, square):
        lit = dict(_Light(index, solid, eye, columns, entered).lit_corners(rows))
        for row in {level // UNIT for level in lit}:
            top, bottom = lit.get(row * UNIT + INSET, 0), lit.get((row + 1) * UNIT - INSET, 0)
            either, both = top | bottom, top & bottom
            # Bit 2x is set if square x has two lit corners: one on each side, or two on the same side.
            pairs[row] |= either & either >> 1 | both | both >> 1
    return defaultdict(int, {y: _even_bits(bits) for y, bits in pairs.items()}), entered


def _even_bits(bits: int) -> int:
    """Keeps every other bit: bit x of the result is bit 2x of the argument."""
    return int(f"{bits:b}"[::-2][::-1], 2)


def _around(middle: int, reach: int | None, size: int) -> range:
    """The columns or rows within `reach` of the middle one, or all of them if there is no limit."""
    return range(size) if reach is None else range(max(middle - reach, 0), min(middle + reach + 1, size))


class _Light:
    """The light from one eye, within some columns. It adds to `entered` the columns that it may reach in each row."""

    def __init__(self, index: WallIndex, solid: int, eye: Point, columns: range, entered: Rows) -> None:
        self._entered = entered
        self._index = index
        self._solid = solid
        self._x, self._y = eye
        self._left, self._right = columns.start * UNIT, columns.stop * UNIT - 1

    def lit_corners(self, rows: range) -> Iterator[tuple[int, int]]:
        """Each level that light reaches, with bits 2x and 2x + 1 for the lit corners of square x on it."""
        yield self._y, _corners_between(*self._open_span())
        levels = [row * UNIT + offset for row in rows for offset in (INSET, UNIT - INSET)]
        yield from self._sweep(levels[bisect_right(levels, self._y) :], 1)
        yield from self._sweep(levels[: bisect_left(levels, self._y)][::-1], -1)

    def _open_span(self) -> tuple[float, float]:
        """Where the nearest walls are to the left and right on the eye's own level, which has no slope."""
        left, right, row = self._left, self._right, self._y // UNIT
        for number in members(self._solid & self._index.rows.between(row, row)):
            x1, y1, x2, y2 = self._index.lines[number]
            if (y1 - self._y) * (y2 - self._y) > 0:
                continue
            if y1 != y2:
                x1 = x2 = x1 + (x2 - x1) * (self._y - y1) / (y2 - y1)
            if min(x1, x2) <= self._x:
                left = max(left, x1, x2)
            if max(x1, x2) >= self._x:
                right = min(right, x1, x2)
        return left, right

    def _sweep(self, levels: list[int], down: int) -> Iterator[tuple[int, int]]:
        """Carries the light through the levels in turn, and yields the lit corners of each.

        `down` is 1 for the levels below the eye, and -1 for those above.
        """
        index, x, left, right = self._index, self._x, self._left, self._right
        beams: list[Beam] = [(left - x, right - x)]  # Already as wide as the columns at a depth of 1.
        last_row, last_depth = self._y // UNIT, 0
        for level in levels:
            row, depth = level // UNIT, (level - self._y) * down
            rows = index.rows.between(last_row, row) if down > 0 else index.rows.between(row, last_row)
            if walls := self._solid & rows:
                for number in members(walls & self._enter(row, beams, last_depth, depth)):
                    if shadow := self._shadow(index.lines[number], depth, down):
                        beams = _without(beams, *shadow)
            lit, onward = 0, list[Beam]()
            for beam in beams:
                start, end = x + beam[0] * depth, x + beam[1] * depth
                if start < right and end > left:
                    lit |= _corners_between(start if start > left else left, end if end < right else right)
                    onward.append(beam)
            if not onward:
                return
            yield level, lit
            beams, last_row, last_depth = onward, row, depth

    def _enter(self, row: int, beams: list[Beam], near: int, far: int) -> int:
        """Note the columns that the beams cross between two depths, and return the walls in them."""
        walls, left, right = 0, self._left, self._right
        for low, high in beams:
            # One unit more on each side takes in a wall on a grid line at the beam's very edge.
            start = self._x + low * (far if low < 0 else near) - 1
            end = self._x + high * (far if high > 0 else near) + 1
            first = int(start if start > left else left) // UNIT
            last = int(end if end < right else right) // UNIT
            walls |= self._index.columns.between(first, last)
            self._entered[row] |= (2 << last) - (1 << first)
        return walls

    def _shadow(self, wall: ExactLine, depth: int, down: int) -> tuple[float, float] | None:
        """The slopes hidden by the part of a wall between the eye's level and a depth."""
        x1, y1, x2, y2 = wall
        x1, near, x2, far = x1 - self._x, (y1 - self._y) * down, x2 - self._x, (y2 - self._y) * down
        if near > far:
            x1, near, x2, far = x2, far, x1, near
        if near > depth or far <= 0:
            return None
        # Each slope is one division of whole numbers, so walls that meet leave no crack between shadows.
        if near > 0:
            one = x1 / near
        else:
            passes_on_the_right = x1 * far > x2 * near
            one = inf if passes_on_the_right else -inf
        other = x2 / far if far <= depth else (x1 * (far - depth) + x2 * (depth - near)) / ((far - near) * depth)
        return (one, other) if one < other else (other, one)


def _without(beams: list[Beam], start: float, end: float) -> list[Beam]:
    """The beams, less the slopes from `start` to `end`."""
    remaining: list[Beam] = []
    for low, high in beams:
        if low < start:
            remaining.append((low, high if high < start else start))
        if high > end:
            remaining.append((low if low > end else end, high))
    return remaining


def _corners_between(start: float, end: float) -> int:
    """The bits of the corners on a level that lie strictly between two x coordinates."""
    first, last = floor(start + _SLACK), floor(end - _SLACK)
    # How many corners lie at or before each: the left ones, plus the right ones.
    skipped = (first + UNIT - INSET) // UNIT + (first + INSET) // UNIT
    reached = (last + UNIT - INSET) // UNIT + (last + INSET) // UNIT
    return (1 << reached) - (1 << skipped) if reached > skipped else 0
