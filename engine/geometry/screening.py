"""A quick test of whether opening a door can change what is seen from a square."""

from itertools import chain, product
from math import ceil, floor

from ...journal.maps import Door, Square
from ...projections.board.grid.lines import UNIT, Point, touches
from ...projections.board.grid.solid import faces
from .bitsets import members
from .terrain import Terrain
from .viewpoints import corners

_MOSTLY_WITHIN = 6 * UNIT
"""Walls within this distance of the square are tried first, since the wall that screens it is seldom farther."""


def is_screened(land: Terrain, square: Square, door: Door) -> bool:
    """Whether a single wall blocks every line from the square to the door.

    True is certain. After False, several walls together may still block them.
    """
    first, *others = (eye + end for eye, end in product(corners(square), _box_around(door)))
    index, (x1, y1, x2, y2) = land.layout.index, first
    between = index.columns.covering(min(x1, x2), max(x1, x2)) & index.rows.covering(min(y1, y2), max(y1, y2))
    between &= land.layout.walls_and(0)
    near = between & index.around((x1, y1), _MOSTLY_WITHIN)
    walls = (index.lines[number] for number in chain(members(near), members(between ^ near)))
    return any(touches(first, wall) and all(touches(line, wall) for line in others) for wall in walls)


def _box_around(door: Door) -> set[Point]:
    """The corners of the squares around a door.

    They include any square that the door cuts through, since the door changes how that square is seen.
    """
    xs, ys = ([place for face in faces(door) for place in face[axis::2]] for axis in (0, 1))
    return {(x * UNIT, y * UNIT) for x in (floor(min(xs)), ceil(max(xs))) for y in (floor(min(ys)), ceil(max(ys)))}
