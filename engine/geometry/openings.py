"""What replaces what, where walls, doors and windows lie along each other.

One line lies along another where the two are nearly parallel and less than a hairline apart.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from math import dist
from typing import NamedTuple

from msgspec.structs import replace

from ...journal.maps import Door, Map, Segment
from ...projections.grid.lines import HAIRLINE, ExactLine, Point, nearest_point, to_line, to_segment, touches
from .gaps import with_gaps_closed

_MOST_SLANT = 0.5
"""How far one line may turn from another, as a slope, and still lie along it."""


class _Split(NamedTuple):
    """A line in parts: the one that lies along another line, and any before and after that."""

    along: ExactLine
    rest: list[ExactLine]


def without_walls_along(walls: Iterable[Segment], openings: Sequence[Segment]) -> tuple[Segment, ...]:
    lines = [to_line(wall) for wall in walls]
    for opening in map(to_line, openings):
        for place, split in reversed(list(_splits(lines, opening))):
            lines[place : place + 1] = split.rest
    return tuple(map(to_segment, lines))


def merge_overlapping(doors: Iterable[Door]) -> tuple[Door, ...]:
    """Those that overlap become one, in the place of the first. It is a window only if all of them are."""
    merged: list[Door] = []
    lines: list[ExactLine] = []
    for door in doors:
        line = to_line(door.bounds)
        # The leaves of a double door can overlap by a hair, and are still two.
        places = [at for at, split in _splits(lines, line) if _length(split.along) >= min(HAIRLINE, _length(line) / 2)]
        if places:
            ends = [end for part in (*(lines[at] for at in places), line) for end in (part[:2], part[2:])]
            line = max((a + b for a, b in combinations(ends, 2)), key=_length)
            door = Door(to_segment(line), window=door.window and all(merged[at].window for at in places))
        for place in reversed(places):
            del merged[place], lines[place]
        merged.insert(min(places, default=len(merged)), door)
        lines.insert(min(places, default=len(lines)), line)
    return tuple(merged)


def wall_up(map: Map, wall: Segment) -> Map:
    """Make room for a wall: the doors lose what lies along it. The wall itself is not added."""
    line, walls, doors, more = to_line(wall), list(map.walls), list[Door](), list[Door]()
    splits = dict(_splits([to_line(door.bounds) for door in map.doors], line))
    for place, door in enumerate(map.doors):
        if place not in splits:
            doors.append(door)
            continue
        along, rest = splits[place]
        kept = [replace(door, bounds=to_segment(part)) for part in rest if _length(part) >= HAIRLINE]
        doors += kept[:1]
        more += kept[1:]  # A door that is cut in two takes a new number, so that no other changes.
        # What the wall does not cover exactly turns to wall as well, or it would leave a crack.
        lost = [along, *(part for part in rest if _length(part) < HAIRLINE)]
        walls += [to_segment(part) for part in lost if not _covers(line, part)]
    return replace(map, walls=tuple(walls), doors=(*doors, *more))


def make_opening(map: Map, typed: Segment) -> tuple[Map, int, Segment]:
    """Make room for a door: the map less what it replaces, its place in `doors`, and its bounds.

    The first door that it wholly replaces gives it its place, and is left on the map for the caller to change.
    """
    doors = [to_line(door.bounds) for door in map.doors]
    line = _settled(to_line(typed), [*(to_line(wall) for wall in map.walls), *doors])
    bounds = to_segment(line)
    covered = (at for at, split in _splits(doors, line) if all(_length(part) < HAIRLINE for part in split.rest))
    place = next(covered, None)
    cut = wall_up(map, bounds)
    cut = replace(cut, walls=without_walls_along(cut.walls, [bounds]))
    at = len(cut.doors) if place is None else place
    if not all(_covers(line, split.along) for _, split in _splits([*(to_line(w) for w in map.walls), *doors], line)):
        cut = replace(with_gaps_closed(replace(cut, doors=(*cut.doors, Door(bounds)))), doors=cut.doors)
    if place is not None:
        cut = replace(cut, doors=(*cut.doors[:at], map.doors[at], *cut.doors[at:]))
    return cut, at, bounds


def _settled(line: ExactLine, others: list[ExactLine]) -> ExactLine:
    """The line with each end moved onto a wall that it lies along, so that a secret door makes no kink in it."""
    hosts = [others[place] for place, _ in _splits(others, line)]

    def settle(end: Point) -> Point:
        x, y = min((nearest_point(end, host) for host in hosts), key=lambda at: dist(at, end), default=end)
        return (round(x), round(y)) if dist((x, y), end) < HAIRLINE else end

    return settle(line[:2]) + settle(line[2:])


def _splits(lines: Sequence[ExactLine], other: ExactLine) -> Iterator[tuple[int, _Split]]:
    """The place of each line that lies along the other, with its parts."""
    left, right = min(other[::2]) - HAIRLINE, max(other[::2]) + HAIRLINE
    top, bottom = min(other[1::2]) - HAIRLINE, max(other[1::2]) + HAIRLINE
    for place, (x1, y1, x2, y2) in enumerate(lines):
        if (x1 < left > x2) or (x1 > right < x2) or (y1 < top > y2) or (y1 > bottom < y2):
            continue
        if split := _split(lines[place], other):
            yield place, split


def _split(line: ExactLine, other: ExactLine) -> _Split | None:
    # Measure the line's ends along the other and across it. Both measures are scaled by its length.
    x, y, run, rise, length = other[0], other[1], other[2] - other[0], other[3] - other[1], _length(other)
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
    return _Split(first + last, [a + b for a, b in ((line[:2], first), (last, line[2:])) if a != b])


def _covers(line: ExactLine, part: ExactLine) -> bool:
    return all(touches(line, end + end) for end in (part[:2], part[2:]))


def _length(line: ExactLine) -> float:
    return dist(line[:2], line[2:])
