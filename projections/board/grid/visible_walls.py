r"""The parts of walls and doors that face some squares: what one learns of a plan by seeing those squares.

A wall is cut wherever it crosses the grid, and each part is known or not as a whole. A part on a grid line faces the
two squares that share it. Any other faces the centres on either side of it, since the wall of a real map seldom keeps
to the grid. Either way, nothing may stand between.

    +-------+-------+
    |       | a  b  |      a faces the square on the left
    |   *   | a  b  |      b is as near, but lies behind a
    +-------+-------+
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise, product
from math import dist

from ....journal.maps import Door, Map, Segment, Square, Strips
from .lines import UNIT, ExactLine, Point, centre_of, to_line, touches
from .masks import Mask, mask_of
from .steps import own_point

_SHORT_OF_IT = 20
"""A line of sight to a part stops this many thousandths short of it, so as not to touch the part itself."""
_WALLS_KEPT = 4096
_MARGIN = 1
"""How many squares beyond the seen ones a wall can lie, and still face them."""


@lru_cache(_WALLS_KEPT)
def parts_of(segment: Segment) -> tuple[ExactLine, ...]:
    """A wall cut wherever it crosses the grid.

    Walls along one line give equal parts where both cross a whole square.
    """
    x1, y1, x2, y2 = to_line(segment)
    if (x1, y1) > (x2, y2):
        x1, y1, x2, y2 = x2, y2, x1, y1
    points = {(x1, y1), (x2, y2), *_crossings(x1, y1, x2, y2), *((x, y) for y, x in _crossings(y1, x1, y2, x2))}
    in_order = sorted(points) if y1 <= y2 else sorted(points, key=lambda at: (at[0], -at[1]))
    return tuple(min(a + b, b + a) for a, b in pairwise(in_order))


def squares_beside(part: ExactLine) -> list[Square]:
    """The squares that a part of a wall faces, if nothing is between. Some may be off the map."""
    x1, y1, x2, y2 = part
    x, y = (x1 + x2) // 2, (y1 + y2) // 2
    column, row = x // UNIT, y // UNIT
    if x1 == x2 and not x1 % UNIT:
        return [(column - 1, row), (column, row)]
    if y1 == y2 and not y1 % UNIT:
        return [(column, row - 1), (column, row)]
    columns, rows = _centres_around(x), _centres_around(y)
    if len(columns) == len(rows) == 1:  # it runs through a centre
        columns = (column - 1, column + 1) if y1 != y2 else ()
        rows = (row - 1, row + 1) if x1 != x2 else ()
        return [(column, row), *product(columns, [row]), *product([column], rows)]
    return list(product(columns, rows))


def squares_at(door: Door) -> set[Square]:
    """The squares from which a door can be seen. Some may be off the map."""
    if door.fills:
        x, y = door.fills
        return {(x, y), (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)}
    return {square for part in parts_of(door.bounds) for square in squares_beside(part)}


def beside(door: Door, laid: Map) -> Mask:
    """The squares of the map from which a door can be seen."""
    return mask_of(((x, y) for x, y in squares_at(door) if 0 <= x < laid.width and 0 <= y < laid.height), laid.width)


class Facing:
    """Finds the parts of walls that face a set of squares. `opaque` are the walls and closed doors that can hide them.

    The squares come as strips, since on open ground there are far too many to list.
    """

    def __init__(self, squares: Strips, opaque: Iterable[Segment]) -> None:
        self._rows = defaultdict[int, int](int)
        for x, y, length in squares:
            self._rows[y] |= (1 << x + length) - (1 << x)
        left, right = min(x for x, _, _ in squares), max(x + length for x, _, length in squares)
        self._bounds = left - _MARGIN, min(self._rows) - _MARGIN, right + _MARGIN, max(self._rows) + _MARGIN + 1
        self._sides: dict[ExactLine, list[Square]] = {}
        self._opaque = defaultdict[Square, list[ExactLine]](list)
        for segment in self.near(opaque):
            for part in parts_of(segment):
                for square in self._beside(part):
                    self._opaque[square].append(part)

    def holds(self, square: Square) -> bool:
        x, y = square
        return x >= 0 and bool(self._rows.get(y, 0) >> x & 1)

    def near(self, segments: Iterable[Segment]) -> list[Segment]:
        """The segments near the squares' bounding box. They include all that can face the squares."""
        left, top, right, bottom = self._bounds
        return [
            (x1, y1, x2, y2)
            for x1, y1, x2, y2 in segments
            if (x1 > left or x2 > left)
            and (x1 < right or x2 < right)
            and (y1 > top or y2 > top)
            and (y1 < bottom or y2 < bottom)
        ]

    def parts(self, segments: Iterable[Segment]) -> set[ExactLine]:
        return {part for segment in self.near(segments) for part in parts_of(segment) if self.faces(part)}

    def faces(self, part: ExactLine) -> bool:
        return any(self._is_clear(square, part) for square in self._beside(part))

    def _beside(self, part: ExactLine) -> list[Square]:
        if part not in self._sides:
            self._sides[part] = list(filter(self.holds, squares_beside(part)))
        return self._sides[part]

    def _is_clear(self, square: Square, part: ExactLine) -> bool:
        others = [other for other in self._opaque.get(square, ()) if other != part]
        if not others:
            return True
        x, y = eye = own_point(square, [part, *others]) or centre_of(square)
        middle = (part[0] + part[2]) / 2, (part[1] + part[3]) / 2
        share = max(1 - _SHORT_OF_IT / (dist(eye, middle) or 1), 0)
        look = x, y, round(x + (middle[0] - x) * share), round(y + (middle[1] - y) * share)
        return not any(touches(look, other) for other in others)


def _crossings(u1: int, v1: int, u2: int, v2: int) -> Iterator[Point]:
    """Where a line crosses the grid lines of its first coordinate, to the nearest thousandth."""
    if u1 > u2:
        u1, v1, u2, v2 = u2, v2, u1, v1
    for u in range(u1 // UNIT * UNIT + UNIT, u2, UNIT):
        yield u, v1 + (2 * (v2 - v1) * (u - u1) + u2 - u1) // (2 * (u2 - u1))


def _centres_around(place: int) -> tuple[int, ...]:
    """The columns or rows whose centres are less than a square away."""
    before, beyond = divmod(place - UNIT // 2, UNIT)
    return (before, before + 1) if beyond else (before,)
