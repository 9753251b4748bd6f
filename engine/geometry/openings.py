"""Overlaps between walls, doors and windows: finding them, cutting one out of another, and fitting a door in.

One line lies along another where the two are nearly parallel and less than a hairline apart.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from math import dist
from typing import NamedTuple

from ...journal.maps import Door, Segment, Square
from ...projections.board.grid.lines import HAIRLINE, ExactLine, Point, nearest_point, to_line, to_segment, touches
from .spatial_hash import SpatialHash

_MOST_SLANT = 0.5
"""How far one line may turn from another, as a slope, and still lie along it."""


class Overlap(NamedTuple):
    """A line split into the part that lies along another line, and any parts before and after that."""

    along: ExactLine
    rest: list[ExactLine]


def without_walls_along(walls: Iterable[Segment], openings: Sequence[Segment]) -> tuple[Segment, ...]:
    """The walls, less the parts that lie along any of the openings."""
    lines, filed = [to_line(opening) for opening in openings], SpatialHash[int]()
    for place, line in enumerate(lines):
        filed.add(place, line)
    left: list[ExactLine] = []
    for wall in map(to_line, walls):
        parts = [wall]
        for place in sorted(filed.near(wall, HAIRLINE)):
            parts = [kept for part in parts for kept in without(part, lines[place])]
        left += parts
    return tuple(map(to_segment, left))


def merge_overlapping(doors: Iterable[Door]) -> tuple[Door, ...]:
    """Joins overlapping doors into one, at the position of the first. It is a window only if all of them are."""
    merged: dict[int, Door] = {}
    filed = SpatialHash[int]()
    for place, door in enumerate(doors):
        line = to_line(door.bounds)
        near = {at: to_line(merged[at].bounds) for at in sorted(filed.near(line, HAIRLINE))}
        if overlapped := {at: other for at, other in near.items() if _overlap(other, line)}:
            ends = [end for part in (*overlapped.values(), line) for end in (part[:2], part[2:])]
            line = max((a + b for a, b in combinations(ends, 2)), key=length_of)
            door = Door(to_segment(line), window=door.window and all(merged[at].window for at in overlapped))
        for at, other in overlapped.items():
            filed.remove(at, other)
            del merged[at]
        place = min(overlapped, default=place)
        merged[place] = door
        filed.add(place, line)
    return tuple(door for _, door in sorted(merged.items()))


def _overlap(door: ExactLine, other: ExactLine) -> bool:
    """Whether two doors overlap by more than a hairline. The leaves of a double door can overlap by less."""
    split = split_along(door, other)
    return split is not None and length_of(split.along) >= min(HAIRLINE, length_of(other) / 2)


def without(wall: ExactLine, line: ExactLine) -> list[ExactLine]:
    """What is left of a wall once the part along a line is gone."""
    split = split_along(wall, line)
    return split.rest if split else [wall]


def settled(line: ExactLine, others: list[ExactLine]) -> ExactLine:
    """The line with each end moved onto a wall that it lies along, so that a secret door makes no kink in it."""
    hosts = [other for other in others if split_along(other, line)]

    def settle(end: Point) -> Point:
        x, y = min((nearest_point(end, host) for host in hosts), key=lambda at: dist(at, end), default=end)
        return (round(x), round(y)) if dist((x, y), end) < HAIRLINE else end

    return settle(line[:2]) + settle(line[2:])


def split_along(line: ExactLine, other: ExactLine) -> Overlap | None:
    """Splits a line at the ends of the part that lies along another. None if no part does."""
    # Measure the line's ends along the other and across it. Both measures are scaled by its length.
    x, y, run, rise, length = other[0], other[1], other[2] - other[0], other[3] - other[1], length_of(other)
    (u1, v1), (u2, v2) = (
        ((px - x) * run + (py - y) * rise, (py - y) * run - (px - x) * rise) for px, py in (line[:2], line[2:])
    )
    if abs(v2 - v1) >= _MOST_SLANT * abs(u2 - u1):
        return None
    enters, leaves = sorted(min(max((u - u1) / (u2 - u1), 0), 1) for u in (0, run * run + rise * rise))
    if any(abs(v1 + (v2 - v1) * share) >= HAIRLINE * length for share in (enters, leaves)):
        return None
    x1, y1, x2, y2 = line
    first, last = ((round(x1 + (x2 - x1) * share), round(y1 + (y2 - y1) * share)) for share in (enters, leaves))
    if first == last:
        return None
    return Overlap(first + last, [a + b for a, b in ((line[:2], first), (last, line[2:])) if a != b])


def covers(line: ExactLine, part: ExactLine) -> bool:
    """Whether both ends of the part lie exactly on the line."""
    return all(touches(line, end + end) for end in (part[:2], part[2:]))


def length_of(line: ExactLine) -> float:
    return dist(line[:2], line[2:])


def clipped(segment: Segment, rectangle: Segment) -> Segment | None:
    """The part of a segment inside a rectangle, rounded, or None if it has no length.

    The rectangle is given as left, top, right and bottom.
    """
    x1, y1, x2, y2 = segment
    left, top, right, bottom = rectangle
    run, rise = x2 - x1, y2 - y1
    # The shares of its length at which the segment enters and leaves the rectangle (Liang and Barsky).
    enters, leaves = 0.0, 1.0
    for start, change, size in ((x1 - left, run, right - left), (y1 - top, rise, bottom - top)):
        if change:
            low, high = sorted((-start / change, (size - start) / change))
            enters, leaves = max(enters, low), min(leaves, high)
        elif not 0 <= start <= size:
            return None
    if enters >= leaves:
        return None
    line = to_line((x1 + run * enters, y1 + rise * enters, x1 + run * leaves, y1 + rise * leaves))
    return to_segment(line) if line[:2] != line[2:] else None


def line_across(square: Square, is_wall: Callable[[Square], bool]) -> Segment:
    """The line to draw for a door that fills a square: through the middle, in line with the wall around it."""
    x, y = square
    level = is_wall((x - 1, y)) + is_wall((x + 1, y)) > is_wall((x, y - 1)) + is_wall((x, y + 1))
    return (x, y + 0.5, x + 1, y + 0.5) if level else (x + 0.5, y, x + 0.5, y + 1)
