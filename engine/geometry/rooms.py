"""Finding the squares of a room, and checking its name."""

import re
from collections import deque
from collections.abc import Collection, Iterable, Mapping
from typing import TypeVar
from unicodedata import category

from ...journal.errors import Refusal
from ...journal.maps import Map, Square
from ...projections.board.grid.lines import UNIT, to_line
from ...projections.board.grid.strips import squares_within
from .edit_index import doors_of, walls_of
from .step_grid import StepGrid

T = TypeVar("T")

_FIRST_REACH = 6
"""How far around its starting square a room is first searched for. The distance doubles until the room fits."""

LONGEST_ROOM_NAME = 60

_MEANS_SOMETHING_ELSE = re.compile(r"off|d\d+|[-−]?\d+ ?, ?[-−]?\d+", re.IGNORECASE)


def room_name(typed: str) -> str:
    """The name as it is stored, without zero-width characters or repeated spaces. Refuses one that cannot be used."""
    name = " ".join("".join(c for c in typed if category(c) != "Cf").split())
    if not 0 < len(name) <= LONGEST_ROOM_NAME:
        raise Refusal(f"A room's name has from 1 to {LONGEST_ROOM_NAME} characters.", "For example: Great Hall.")
    if not name.isprintable() or "=" in name:
        raise Refusal("A room's name cannot hold `=` or a control character.", "Leave that out.")
    if _MEANS_SOMETHING_ELSE.fullmatch(name):
        raise Refusal(f"After `to=` or `at=`, “{name}” means something else.", "Choose another name.", word=name)
    return name


def walkable_from(map: Map, start: Square) -> list[Square]:
    """The squares that can be walked to without passing a door or a window.

    The cost grows with the room, not the map.
    """
    x, y = start
    reach = _FIRST_REACH
    while True:
        left, top = max(x - reach, 0), max(y - reach, 0)
        right, bottom = min(x + reach, map.width - 1), min(y + reach, map.height - 1)
        found = _Window(map, (left, top), (right, bottom)).walkable_from(start)
        if all(abs(column - x) < reach and abs(row - y) < reach for column, row in found):
            return found
        reach *= 2


def largest_within(map: Map, first: Square, last: Square) -> list[Square]:
    """The largest connected part of a rectangle. This leaves out the insides of pillars and tables."""
    return _Window(map, first, last).largest_part()


def shared_out(floor: Collection[Square], marks: Mapping[Square, T]) -> dict[Square, T]:
    """Gives each floor square to the mark that is the shortest walk away. A square that reaches no mark is left out."""
    owners, waiting = dict(marks), deque(marks)
    while waiting:
        x, y = square = waiting.popleft()
        for neighbour in ((x, y - 1), (x - 1, y), (x + 1, y), (x, y + 1)):
            if neighbour in floor and neighbour not in owners:
                owners[neighbour] = owners[square]
                waiting.append(neighbour)
    return owners


class _Window:
    """The steps that can be taken within a rectangle of the map, with every door shut.

    Its grid has its own coordinates.
    """

    def __init__(self, map: Map, first: Square, last: Square) -> None:
        self._left, self._top = left, top = first
        width, height = last[0] - left + 1, last[1] - top + 1
        middle = to_line((left, top + height / 2, left + width, top + height / 2))
        reach = height * UNIT // 2 + UNIT
        doors = doors_of(map).near(middle, reach)
        blocks = [*squares_within(map.solid, first, last), *(door.fills for door in doors if door.fills)]
        segments = [*walls_of(map).near(middle, reach), *(door.bounds for door in doors if not door.fills)]
        walls = [to_line((x1 - left, y1 - top, x2 - left, y2 - top)) for x1, y1, x2, y2 in segments]
        grid = StepGrid.bare(width, height)
        self._blocks = grid.region(self._inward(blocks))
        self._floor = (1 << width * height) - 1 & ~self._blocks
        self._grid = grid.with_walls(walls).without(self._blocks)

    def walkable_from(self, start: Square) -> list[Square]:
        return self._outward(self._part_with(self._grid.region(self._inward([start])) & self._floor))

    def largest_part(self) -> list[Square]:
        largest, unseen = 0, self._floor
        while unseen.bit_count() > largest.bit_count():
            part = self._part_with(unseen & -unseen)
            largest, unseen = max(largest, part, key=int.bit_count), unseen & ~part
        return self._outward(largest)

    def _part_with(self, start: int) -> int:
        return sum(self._grid.waves(start))  # No two waves share a square, so their sum is their union.

    def _inward(self, squares: Iterable[Square]) -> list[Square]:
        return [(x - self._left, y - self._top) for x, y in squares]

    def _outward(self, region: int) -> list[Square]:
        return [(x + self._left, y + self._top) for x, y in self._grid.squares(region)]
