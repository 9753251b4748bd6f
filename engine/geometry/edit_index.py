"""What lies where on a map that is being built.

Each line of a map script makes a new map, so an index built for each would make the script cost the square of its
length. A survey follows the map instead: it finds what differs from the last one that it saw, and files only that.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable
from contextlib import suppress
from math import dist
from threading import local
from typing import Generic, TypeVar

from ...journal.maps import Door, Map, Room, Segment, Square
from ...journal.text import fold_text
from ...projections.board.grid.lines import UNIT, ExactLine, to_line
from ...projections.board.grid.strips import squares_of
from .buckets import Buckets

T = TypeVar("T", bound=Hashable)


class Lines(Generic[T]):
    """A map's walls, or its doors."""

    def __init__(self, segment_of: Callable[[T], Segment]) -> None:
        self._segment_of = segment_of
        self._all: tuple[T, ...] = ()
        self._copies = Counter[T]()
        self._buckets = Buckets[T]()
        self._not_before: dict[T, int] = {}
        """Where to begin looking for each. It is wrong only if earlier ones have since been taken out."""
        self._length = 0

    def follow(self, now: tuple[T, ...]) -> None:
        start, differences = _differences(self._all, now)
        for thing, change in differences:
            line = to_line(self._segment_of(thing))
            self._length += change * round(dist(line[:2], line[2:]))
            self._copies[thing] += change
            if self._copies[thing]:
                self._buckets.add(thing, line)
                self._not_before[thing] = start
            else:
                self._buckets.remove(thing, line)
                del self._copies[thing], self._not_before[thing]
        self._all = now

    @property
    def length(self) -> float:
        """Of all together, in squares."""
        return self._length / UNIT

    def near(self, line: ExactLine, reach: int = UNIT) -> set[T]:
        """All that comes within reach of a line, and some that does not."""
        return self._buckets.near(line, reach)

    def positions(self, thing: T) -> list[int]:
        """Where it is in the map's tuple. A wall can be there twice."""
        if self._copies[thing] > 1:
            return [index for index, other in enumerate(self._all) if other == thing]
        with suppress(ValueError):
            return [self._all.index(thing, self._not_before[thing])]
        return [self._all.index(thing)]


class Rooms:
    def __init__(self) -> None:
        self._all: tuple[Room, ...] = ()
        self._by_name: dict[str, Room] = {}
        self._by_square: dict[Square, Room] = {}

    def follow(self, now: tuple[Room, ...]) -> None:
        for room, change in sorted(_differences(self._all, now)[1], key=lambda difference: difference[1]):
            if change > 0:
                self._by_name[fold_text(room.name)] = room
                self._by_square |= dict.fromkeys(squares_of(room.squares), room)
            else:
                self._by_name.pop(fold_text(room.name), None)
                for square in squares_of(room.squares):
                    self._by_square.pop(square, None)
        self._all = now

    def named(self, name: str) -> Room | None:
        return self._by_name.get(fold_text(name))

    def at(self, square: Square) -> Room | None:
        return self._by_square.get(square)


class _Survey(local):
    """One for each thread."""

    def __init__(self) -> None:
        self.walls = Lines[Segment](lambda wall: wall)
        self.doors = Lines[Door](lambda door: door.bounds)
        self.rooms = Rooms()


_survey = _Survey()


def walls_of(map: Map) -> Lines[Segment]:
    """It holds until this is next asked about another map, as do `doors_of` and `rooms_of`."""
    _survey.walls.follow(map.walls)
    return _survey.walls


def doors_of(map: Map) -> Lines[Door]:
    _survey.doors.follow(map.doors)
    return _survey.doors


def rooms_of(map: Map) -> Rooms:
    _survey.rooms.follow(map.rooms)
    return _survey.rooms


def _differences(old: tuple[T, ...], new: tuple[T, ...]) -> tuple[int, list[tuple[T, int]]]:
    """The index of the first difference, and the change in the count of each thing. Shared ends are skipped quickly."""
    if old is new:
        return 0, []
    start = _shared_beginning(old, new)
    old, new = old[start:][::-1], new[start:][::-1]
    added = new.index(old[0]) if old and old[0] in new else 0  # A cut in the middle can also add walls at the end.
    end = _shared_beginning(old, new[added:])
    changes = Counter(new[:added] + new[added + end :])
    changes.subtract(Counter(old[end:]))
    return start, [(thing, change) for thing, change in changes.items() if change]


def _shared_beginning(old: tuple[T, ...], new: tuple[T, ...]) -> int:
    most = min(len(old), len(new))
    if old[:most] == new[:most]:
        return most
    shared = 0

    def differs(last: int) -> bool:
        nonlocal shared
        if old[shared : last + 1] != new[shared : last + 1]:
            return True
        shared = last + 1  # so that no part is compared twice
        return False

    return bisect_left(range(most), True, key=differs)
