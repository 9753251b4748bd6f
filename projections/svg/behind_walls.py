r"""The parts of known squares that lie behind a wall.

Fog knows a square as a whole, but a slanted or off-grid wall can run through one. A point of a known square is shown
if a clear line joins it to where a piece would stand, on that square or on a known neighbour.

    +-------+-----/-+-------+
    |       |    /##|       |      * a known square
    |   *   | * /###|   ?   |      # hidden, until the square marked ? is known too
    +-------+--/----+-------+

The shapes are exact convex polygons, so a wall that was seen from both sides leaves no seam.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import product
from math import dist, hypot

from ...journal.maps import Segment, Square
from ..board.grid.lines import UNIT, ExactLine, Point, centre_of, nearest_point, to_line, touches
from ..board.grid.masks import Mask, has, strips_in
from ..board.grid.steps import own_point
from ..board.grid.visible_walls import Facing, parts_of
from .backdrop import Cover, lines_within

Polygon = tuple[tuple[float, float], ...]
"""The corners of a convex shape, in order."""

REACH = 3
"""The hidden part of a square depends on nothing that is more than this many squares away."""

_AROUND = tuple(sorted(product((-1, 0, 1), repeat=2), key=lambda step: abs(step[0]) + abs(step[1])))
"""The offsets of a square itself, and then of its neighbours."""
_ROUNDING = 3
"""How far rounding can move a wall's parts from the wall itself, in thousandths of a square."""
_THINNEST = 0.5
"""A shape that is thinner than this, in thousandths, comes from rounding and is dropped."""
_SQUARES_KEPT = 4096
"""The size of the cache of squares' hidden shapes."""


def behind_walls(cover: Cover, squares: Mask) -> Iterator[Polygon]:
    """The hidden parts of those `squares` that are known, with their corners measured in squares."""
    (width, height), known = cover.size, cover.known
    if not known:
        return
    remembered = _parts(cover.remembered)
    filed = _by_square(remembered | _left_out(remembered, cover, known))

    def is_in(mask: Mask, square: Square) -> bool:
        return 0 <= square[0] < width and 0 <= square[1] < height and has(mask, square, width)

    @cache
    def eye_on(square: Square) -> Point | None:
        return _eye(square, filed.get(square, ()), cover) if is_in(known, square) else None

    wanted = known & squares
    for x, y in sorted(filed):
        if is_in(wanted, (x, y)) and not all(map(_is_on_the_grid, filed[x, y])):
            around = [(x + dx, y + dy) for dx, dy in _AROUND]
            # The remembered parts come first, so that a part which is wholly behind them splits no shape.
            near = sorted((part not in remembered, part) for square in around for part in filed.get(square, ()))
            yield from _hidden_from((x, y), tuple(filter(None, map(eye_on, around))), tuple(part for _, part in near))


def _left_out(remembered: set[ExactLine], cover: Cover, known: Mask) -> set[ExactLine]:
    """The parts of walls and doors that hide the picture although players do not remember them.

    The remembered plan leaves out a part whose middle is behind another wall, though its end may be in view. Such a
    part hides what is behind it. Any other part that the plan lacks was put up since players looked, so it must not
    change their picture.
    """
    if not (others := _parts(cover.standing) - remembered):
        return set()
    facing = Facing(strips_in(known, cover.size[0]), (*cover.standing, *cover.doors))
    return {part for part in others if not facing.faces(part)}


def _parts(lines: Iterable[Segment]) -> set[ExactLine]:
    return {part for line in lines for part in parts_of(line)}


def _by_square(parts: Iterable[ExactLine]) -> dict[Square, list[ExactLine]]:
    """The parts, by the square that each lies in. A part on a grid line goes to the square below or to the right."""
    filed = defaultdict[Square, list[ExactLine]](list)
    for part in parts:
        filed[min(part[0], part[2]) // UNIT, min(part[1], part[3]) // UNIT].append(part)
    return filed


def _is_on_the_grid(part: ExactLine) -> bool:
    x1, y1, x2, y2 = part
    return (x1 == x2 and not x1 % UNIT) or (y1 == y2 and not y1 % UNIT)


def _eye(square: Square, parts: Iterable[ExactLine], cover: Cover) -> Point | None:
    """Where a piece stands on the square, or None if walls leave it no room.

    A wall's parts are rounded, so a part that grazes the centre can pass it on the wrong side. In that case the map's
    unrounded walls decide the side, as they did for sight, and the point is moved a little way clear of them.
    """
    centre = centre_of(square)

    def clearance(point: Point, lines: Iterable[ExactLine]) -> float:
        return min(dist(point, nearest_point(point, line)) for line in lines)

    def grazing(lines: Iterable[ExactLine]) -> list[ExactLine]:
        x, y = centre
        close = lines_within((x - _ROUNDING, y - _ROUNDING, x + _ROUNDING, y + _ROUNDING), lines)
        return [line for line in close if clearance(centre, [line]) <= _ROUNDING]

    if not (rounded := grazing(parts)):
        return centre
    bounds = (*square, square[0] + 1, square[1] + 1)
    walls = grazing(map(to_line, lines_within(bounds, (*cover.walls, *cover.doors)))) or rounded
    if (own := own_point(square, walls)) is None:
        return None
    steps = [(own[0] + 3 * _ROUNDING * dx, own[1] + 3 * _ROUNDING * dy) for dx, dy in _AROUND]
    reached = (step for step in steps if not any(touches(own + step, wall) for wall in walls))
    return max(reached, key=lambda step: clearance(step, walls), default=None)


@lru_cache(_SQUARES_KEPT)
def _hidden_from(square: Square, eyes: tuple[Point, ...], parts: tuple[ExactLine, ...]) -> tuple[Polygon, ...]:
    """The pieces of the square that none of the eyes sees."""
    left, top = square[0] * UNIT, square[1] * UNIT
    hidden: list[Polygon] = [((left, top), (left + UNIT, top), (left + UNIT, top + UNIT), (left, top + UNIT))]
    for eye in eyes:
        # Only a part that lies between the eye and the square can cast a shadow on it.
        between = min(left, eye[0]), min(top, eye[1]), max(left + UNIT, eye[0]), max(top + UNIT, eye[1])
        shadows = [shadow for part in lines_within(between, parts) if (shadow := _shadow(eye, part))]
        hidden = [piece for shape in hidden for piece in _in_shadow(shape, shadows)]
        if not hidden:
            break
    return tuple(tuple((x / UNIT, y / UNIT) for x, y in shape) for shape in hidden)


def _shadow(eye: Point, part: ExactLine) -> tuple[ExactLine, ...]:
    """The three lines that bound what the part hides from the eye, with the shadow on their positive sides.

    A part that is seen edge on has no shadow, and gives no lines.
    """
    a, b = part[:2], part[2:]
    turn = (a[0] - eye[0]) * (b[1] - eye[1]) - (a[1] - eye[1]) * (b[0] - eye[0])
    if turn < 0:
        a, b = b, a
    return (b + a, eye + a, b + eye) if turn else ()


def _in_shadow(shape: Polygon, shadows: list[tuple[ExactLine, ...]]) -> list[Polygon]:
    """The pieces of a shape that lie in any of the shadows. If that is all of it, it stays in one piece."""
    lit, dark = [shape], list[Polygon]()
    for shadow in shadows:
        still_lit: list[Polygon] = []
        for piece in lit:
            inside, outside = _split(piece, shadow)
            dark += inside
            still_lit += outside
        if not (lit := still_lit):
            return [shape]
    return dark


def _split(shape: Polygon, shadow: tuple[ExactLine, ...]) -> tuple[list[Polygon], list[Polygon]]:
    """The piece of a shape that is in the shadow, if there is one, and the pieces that are not."""
    inside, cuts = shape, list[tuple[Polygon, ExactLine]]()
    for edge in shadow:
        if not (kept := _clipped(inside, edge)):
            return [], [shape]
        if kept is not inside:
            cuts.append((inside, edge))
        inside = kept
    return [inside], [piece for whole, edge in cuts if (piece := _clipped(whole, edge[2:] + edge[:2]))]


def _clipped(shape: Polygon, line: ExactLine) -> Polygon:
    """The part of a shape on the line's positive side (Sutherland and Hodgman), or nothing if that is too thin.

    If the line cuts nothing off, the result is the same object as `shape`.
    """
    x1, y1, x2, y2 = line
    across, down = x2 - x1, y2 - y1
    sides = [across * (y - y1) - down * (x - x1) for x, y in shape]
    if max(sides) <= _THINNEST * hypot(across, down):
        return ()
    if min(sides) >= 0:
        return shape
    corners: list[tuple[float, float]] = []
    (last_x, last_y), last_side = shape[-1], sides[-1]
    for (x, y), side in zip(shape, sides, strict=True):
        if side * last_side < 0:
            share = last_side / (last_side - side)
            corners.append((last_x + (x - last_x) * share, last_y + (y - last_y) * share))
        if side >= 0:
            corners.append((x, y))
        last_x, last_y, last_side = x, y, side
    return tuple(corners)
