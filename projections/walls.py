"""Joining straight runs of wall."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import dist, gcd

from ..journal.maps import Segment
from .grid.lines import to_line

_Point = tuple[float, float]
_Run = tuple[_Point, _Point]
"""Its ends, in order."""

_STRAIGHT = 0.002
"""How far from a line, in squares, a point on it can be after rounding."""
_MAPS_KEPT = 8
_WALLS_KEPT = 2**14
"""Under fog the known walls are joined again each time that there are more."""


@lru_cache(_MAPS_KEPT)
def seamless(walls: tuple[Segment, ...]) -> tuple[Segment, ...]:
    """Each straight run as one wall, so that no seam, direction or order shows where a secret door was let in."""
    return tuple(sorted((*start, *end) for start, end in _straightened(sorted(_united(map(_run, walls))))))


def _run(wall: Segment) -> _Run:
    a, b = wall[:2], wall[2:]
    return (a, b) if a < b else (b, a)


@lru_cache(_WALLS_KEPT)
def _line_of(run: _Run) -> tuple[int, int, int]:
    """The same for all runs on one line: its direction in lowest terms, and its offset."""
    x1, y1, x2, y2 = to_line(run[0] + run[1])
    common = gcd(x2 - x1, y2 - y1) or 1
    across, down = (x2 - x1) // common, (y2 - y1) // common
    return across, down, across * y1 - down * x1


def _united(runs: Iterable[_Run]) -> Iterator[_Run]:
    """Runs that touch or overlap on the very same line become one."""
    lines = defaultdict[tuple[int, int, int], list[_Run]](list)
    for run in runs:
        lines[_line_of(run)].append(run)
    for line in lines.values():
        (start, end), *rest = sorted(line)
        for next_start, next_end in rest:
            if next_start > end:
                yield start, end
                start = next_start
            end = max(end, next_end)
        yield start, end


def _straightened(runs: list[_Run]) -> list[_Run]:
    """Rounding puts a slight bend at each end of a door in a slanted wall. The runs must be sorted."""
    starts_by_end = defaultdict[_Point, list[_Point]](list)
    for joint, end in runs:
        starts = starts_by_end[joint]
        start = next((start for start in starts if _in_line(start, joint, end)), None)
        if start:
            starts.remove(start)
        starts_by_end[end].append(start or joint)
    return [(start, end) for end, starts in starts_by_end.items() for start in starts]


def _in_line(start: _Point, joint: _Point, end: _Point) -> bool:
    twice_area = (end[0] - start[0]) * (joint[1] - start[1]) - (end[1] - start[1]) * (joint[0] - start[0])
    return abs(twice_area) <= _STRAIGHT * dist(start, end) and dist(start, joint) < dist(start, end)
