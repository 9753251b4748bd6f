r"""The points of a square that sight is measured from and to.

They are its corners, moved a little towards the centre so that they lie on a definite side of a wall along its
edge. A wall through the square can cut some of them off from where a piece stands, and those do not count. A
square that is left with one corner or none uses the piece's own point too.

    *-------*      o-/-----*      o-----/-o
    |       |      |/      |      |    /  |      * a point that counts
    |       |      /       |      |   / * |      o a corner that is cut off
    *-------*      *-------*      o--/----*
"""

from functools import lru_cache

from ...journal.maps import Square
from ...projections.board.grid.lines import UNIT, ExactLine, Point, touches
from ...projections.board.grid.steps import own_point
from .bitsets import members
from .wall_index import WallIndex

INSET = UNIT // 100
CORNER_NAMES = ("top left", "top right", "bottom left", "bottom right")
OWN_POINT = "middle"

_SQUARES_KEPT = 2**14


def corners(square: Square) -> tuple[Point, Point, Point, Point]:
    """A square's inset corners, in the order of `CORNER_NAMES`."""
    left, top = square[0] * UNIT + INSET, square[1] * UNIT + INSET
    right, bottom = left + UNIT - 2 * INSET, top + UNIT - 2 * INSET
    return (left, top), (right, top), (left, bottom), (right, bottom)


def viewpoints(index: WallIndex, solid: int, square: Square) -> tuple[Point, ...]:
    if inside := solid & index.inside(square):
        return _among(square, tuple([index.lines[number] for number in members(inside)]))
    return corners(square)


def name_of(point: Point, square: Square) -> str:
    return dict(zip(corners(square), CORNER_NAMES, strict=True)).get(point, OWN_POINT)


@lru_cache(_SQUARES_KEPT)
def _among(square: Square, walls: tuple[ExactLine, ...]) -> tuple[Point, ...]:
    """The viewpoints of a square that these walls may pass through."""
    own = own_point(square, walls)
    if own is None:
        return ()
    kept = list(corners(square))
    for wall in walls:
        kept = [corner for corner in kept if not touches(own + corner, wall)]
    return tuple(kept) if len(kept) > 1 else (*kept, own)
