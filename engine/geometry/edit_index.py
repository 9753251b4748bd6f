"""A spatial index of a map's walls, doors and rooms, for the lines that edit the map.

Each such line makes a new map, so building an index for each would make a long script take quadratic time. This index
is updated instead: it compares the map with the last one that it saw, and files only the differences.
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
from .spatial_hash import SpatialHash

T = TypeVar("T", bound=Hashable)

_FEW = 16
"""How many separate changes `_differences` looks for, and how long each can be, before it counts all the rest."""


class LineIndex(Generic[T]):
    """An index of either a map's walls or its doors, by where they lie."""

    def __init__(self, segment_of: Callable[[T], Segment]) -> None:
        self._segment_of = segment_of
        self._all: tuple[T, ...] = ()
        self._copies = Counter[T]()
        self._by_place = SpatialHash[T]()
        self._not_before: dict[T, int] = {}
        """For each thing, the position from which to search `_all` for it.

        Removing earlier things can make it too high.
        """
        self._length = 0

    def follow(self, now: tuple[T, ...]) -> None:
        start, differences = _differences(self._all, now)
        for thing, change in differences:
            line = to_line(self._segment_of(thing))
            self._length += change * round(dist(line[:2], line[2:]))
            self._copies[thing] += change
            if self._copies[thing]:
                self._by_place.add(thing, line)
                self._not_before[thing] = start
            else:
                self._by_place.remove(thing, line)
                del self._copies[thing], self._not_before[thing]
        self._all = now

    @property
    def length(self) -> float:
        """The total length of the lines, in squares."""
        return self._length / UNIT

    def near(self, line: ExactLine, reach: int = UNIT) -> set[T]:
        """Every thing within reach of a line, and possibly some that are a little farther away."""
        return self._by_place.near(line, reach)

    def positions(self, thing: T) -> list[int]:
        """The positions of a thing in the map's list. The same wall can be there twice."""
        if self._copies[thing] > 1:
            return [index for index, other in enumerate(self._all) if other == thing]
        with suppress(ValueError):
            return [self._all.index(thing, self._not_before[thing])]
        return [self._all.index(thing)]


class RoomIndex:
    """An index of a map's rooms, by name and by square."""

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


class _Indexes(local):
    """The indexes of the map that was last asked about. Each thread has its own."""

    def __init__(self) -> None:
        self.walls = LineIndex[Segment](lambda wall: wall)
        self.doors = LineIndex[Door](lambda door: door.bounds)
        self.rooms = RoomIndex()


_indexes = _Indexes()


def walls_of(map: Map) -> LineIndex[Segment]:
    """The index of a map's walls. It is valid until the next call with another map, as are those of doors and rooms."""
    _indexes.walls.follow(map.walls)
    return _indexes.walls


def doors_of(map: Map) -> LineIndex[Door]:
    _indexes.doors.follow(map.doors)
    return _indexes.doors


def rooms_of(map: Map) -> RoomIndex:
    _indexes.rooms.follow(map.rooms)
    return _indexes.rooms


def _differences(old: tuple[T, ...], new: tuple[T, ...]) -> tuple[int, list[tuple[T, int]]]:
    """The position of the first difference between two lists, and the change in the count of each thing.

    An edit changes a few things and leaves long runs alone, so equal runs are skipped without being counted.
    """
    if old is new:
        return 0, []
    start = shared = _shared_beginning(old, new)
    changes = Counter[T]()
    for _ in range(_FEW):
        old, new = old[shared:], new[shared:]
        if not (old and new):
            break
        if new[0] in old[:_FEW]:
            removed, added = old.index(new[0]), 0
        else:
            removed, added = (0, new.index(old[0])) if old[0] in new[:_FEW] else (1, 1)
        changes.update(new[:added])
        changes.subtract(old[:removed])
        old, new = old[removed:], new[added:]
        shared = _shared_beginning(old, new)
    changes.update(new)
    changes.subtract(old)
    return start, [(thing, change) for thing, change in changes.items() if change]


def _shared_beginning(old: tuple[T, ...], new: tuple[T, ...]) -> int:
    """How many items at the start of the two lists are the same."""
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
