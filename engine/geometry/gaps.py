"""Closing hairline gaps. In an exported map, ends that should meet often miss by a few hundredths of a square.

Nothing is moved: a short wall is added from an end to whatever it nearly meets, be that another end, the middle
of a wall or the edge of the map.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from math import dist

from msgspec.structs import replace

from ...journal.errors import Refusal
from ...journal.maps import Map
from ...projections.board.grid.lines import (
    HAIRLINE,
    UNIT,
    ExactLine,
    Point,
    nearest_point,
    to_line,
    to_segment,
    touches,
)
from .bitsets import members
from .limits import MAX_WALLS_AT_A_POINT
from .wall_index import WallIndex


def with_gaps_closed(map: Map) -> Map:
    lines = [to_line(segment) for segment in (*map.walls, *(door.bounds for door in map.doors))]
    added = bridges(map.width, map.height, lines, (end for line in lines for end in (line[:2], line[2:])))
    return replace(map, walls=(*map.walls, *(to_segment(bridge) for bridge in added)))


def bridges(width: int, height: int, lines: list[ExactLine], ends: Iterable[Point]) -> list[ExactLine]:
    """The short walls that close the gaps at these ends of the lines."""
    right, bottom = width * UNIT, height * UNIT
    edges = [(0, 0, right, 0), (right, 0, right, bottom), (0, bottom, right, bottom), (0, 0, 0, bottom)]
    index = WallIndex(width, height, lines + edges)
    added: list[ExactLine] = []
    bridges_to = defaultdict[Point, list[ExactLine]](list)
    for end in dict.fromkeys(ends):
        near = _lines_near(index, end)
        near += {bridge for line in near for point in (line[:2], line[2:]) for bridge in bridges_to.get(point, ())}
        apart = _not_joined(end + end, near)
        while apart := [line for line in apart if _distance(end, line) < HAIRLINE]:
            bridge = _bridge(end, min(apart, key=lambda line: _distance(end, line)))
            added.append(bridge)
            bridges_to[end].append(bridge)
            apart = _not_joined(bridge, apart)
    return added


def _distance(point: Point, line: ExactLine) -> float:
    return dist(point, nearest_point(point, line))


def _lines_near(index: WallIndex, end: Point) -> list[ExactLine]:
    x, y = end
    near = [
        line
        for line in (index.lines[number] for number in members(index.around(end, HAIRLINE)))
        if (line[0] > x - HAIRLINE or line[2] > x - HAIRLINE)  # Four quick tests spare most of the arithmetic.
        and (line[0] < x + HAIRLINE or line[2] < x + HAIRLINE)
        and (line[1] > y - HAIRLINE or line[3] > y - HAIRLINE)
        and (line[1] < y + HAIRLINE or line[3] < y + HAIRLINE)
        and _distance(end, line) < HAIRLINE
    ]
    if len(near) > MAX_WALLS_AT_A_POINT:
        raise Refusal(
            f"The map has {len(near):,} walls at {x / UNIT:g},{y / UNIT:g}, and the limit is {MAX_WALLS_AT_A_POINT}.",
            "Simplify what is drawn there, and export it again.",
        )
    return near


def _not_joined(start: ExactLine, lines: list[ExactLine]) -> list[ExactLine]:
    """The lines that are not connected to `start`, directly or through one another.

    This keeps the short pieces of a curve from being taken for gaps.
    """
    joined = [start]
    for link in joined:
        apart: list[ExactLine] = []
        for line in lines:
            (joined if touches(link, line) else apart).append(line)
        lines = apart
    return lines


def _bridge(end: Point, line: ExactLine) -> ExactLine:
    """A short line from the end to the other line.

    Nearby landing points are tried too, since rounding can leave the nearest just short of a slanted line.
    """
    x, y = map(round, nearest_point(end, line))
    landings = [(x, y), *product((x - 1, x, x + 1), (y - 1, y, y + 1)), line[:2], line[2:]]
    return end + min((at for at in landings if touches(end + at, line)), key=lambda at: dist(at, (x, y)))
