"""Joining straight runs of wall."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import dist, gcd

from ....journal.maps import Segment
from .lines import to_line

_Point = tuple[float, float]
_Run = tuple[_Point, _Point]
"""The two ends of a straight run of wall, the lesser first."""

_STRAIGHT = 0.002
"""How far from a line, in squares, a point on it can be after rounding."""
_MAPS_KEPT = 8
_WALLS_KEPT = 2**14
"""The size of the cache of walls. Under fog, all the known walls are joined again whenever more are seen."""


@lru_cache(_MAPS_KEPT)
def seamless(walls: tuple[Segment, ...]) -> tuple[Segment, ...]:
    """Joins each straight run into one wall, so that no seam, direction or order shows where a secret door is."""
    return tuple(sorted((*start, *end) for start, end in _straightened(sorted(_united(walls)))))


@lru_cache(_WALLS_KEPT)
def _on_its_line(wall: Segment) -> tuple[tuple[int, int, int], _Run]:
    """The line that a wall lies on, and its run.

    Coordinates are normalised, because the cache takes 0, 0.0 and -0.0 for one key.
    """
    x1, y1, x2, y2 = (value + 0.0 for value in wall)
    a, b = (x1, y1), (x2, y2)
    run = (a, b) if a < b else (b, a)
    return _line_of(run), run


def _line_of(run: _Run) -> tuple[int, int, int]:
    """A key that is the same for all runs on one line: its direction in lowest terms, and its offset."""
    x1, y1, x2, y2 = to_line(run[0] + run[1])
    common = gcd(x2 - x1, y2 - y1) or 1
    across, down = (x2 - x1) // common, (y2 - y1) // common
    return across, down, across * y1 - down * x1


def _united(walls: Iterable[Segment]) -> Iterator[_Run]:
    """Joins the walls that touch or overlap on exactly the same line."""
    lines = defaultdict[tuple[int, int, int], list[_Run]](list)
    for line, run in map(_on_its_line, walls):
        lines[line].append(run)
    for runs in lines.values():
        runs.sort()
        start, end = runs[0]
        for next_start, next_end in runs:
            if next_start > end:
                yield start, end
                start = next_start
            if next_end > end:
                end = next_end
        yield start, end


def _straightened(runs: list[_Run]) -> list[_Run]:
    """Joins runs that are nearly in line, since rounding bends a slanted wall at a door's ends.

    The runs must be sorted.
    """
    starts_by_end = defaultdict[_Point, list[_Point]](list)
    for joint, end in runs:
        first = joint
        for start in starts_by_end.get(joint, ()):
            if _in_line(start, joint, end):
                starts_by_end[joint].remove(first := start)
                break
        starts_by_end[end].append(first)
    return [(start, end) for end, starts in starts_by_end.items() for start in starts]


def _in_line(start: _Point, joint: _Point, end: _Point) -> bool:
    twice_area = (end[0] - start[0]) * (joint[1] - start[1]) - (end[1] - start[1]) * (joint[0] - start[0])
    return abs(twice_area) <= _STRAIGHT * dist(start, end) and dist(start, joint) < dist(start, end)
