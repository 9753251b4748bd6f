"""Whether a door is screened from a square, so that opening it cannot change what is seen from there."""

from itertools import product

from ...journal.maps import Door, Square
from ...projections.grid.lines import to_line, touches
from ...projections.grid.solid import faces
from .bitsets import members
from .terrain import Terrain
from .viewpoints import corners


def is_screened(land: Terrain, square: Square, door: Door) -> bool:
    """It looks for one wall that stops every line between them. So True is certain, and False is only likely."""
    ends = {end for x1, y1, x2, y2 in map(to_line, faces(door)) for end in ((x1, y1), (x2, y2))}
    first, *others = (eye + end for eye, end in product(corners(square), ends))
    index, (x1, y1, x2, y2) = land.layout.index, first
    between = index.columns.covering(min(x1, x2), max(x1, x2)) & index.rows.covering(min(y1, y2), max(y1, y2))
    walls = (index.lines[number] for number in members(between & land.layout.walls_and(0)))
    return any(touches(first, wall) and all(touches(line, wall) for line in others) for wall in walls)
