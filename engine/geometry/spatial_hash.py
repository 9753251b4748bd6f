"""A spatial hash, which files things by the cells that their lines cross. They can be added and removed singly."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Generic, TypeVar

from ...projections.board.grid.lines import UNIT, ExactLine

T = TypeVar("T", bound=Hashable)

_CELL = 4 * UNIT


class SpatialHash(Generic[T]):
    def __init__(self) -> None:
        self._cells = defaultdict[tuple[int, int], set[T]](set)

    def add(self, thing: T, line: ExactLine) -> None:
        for cell in _cells_along(line, 0):
            self._cells[cell].add(thing)

    def remove(self, thing: T, line: ExactLine) -> None:
        for cell in _cells_along(line, 0):
            self._cells[cell].discard(thing)

    def near(self, line: ExactLine, reach: int) -> set[T]:
        """Every thing within reach of a line, and possibly some that are a little farther away."""
        return set[T]().union(*(self._cells.get(cell, ()) for cell in _cells_along(line, reach)))


def _cells_along(line: ExactLine, reach: int) -> Iterator[tuple[int, int]]:
    """The cells within reach of a line.

    A slanted line is taken in short parts, since its bounding box could be the whole map.
    """
    x, y, run, rise = line[0], line[1], line[2] - line[0], line[3] - line[1]
    parts = min(abs(run), abs(rise)) // _CELL + 1
    reach += parts > 1  # for the rounding of the parts' ends
    for part in range(parts):
        left, right = sorted((x + run * part // parts, x + run * (part + 1) // parts))
        top, bottom = sorted((y + rise * part // parts, y + rise * (part + 1) // parts))
        for column in range((left - reach) // _CELL, (right + reach) // _CELL + 1):
            for row in range((top - reach) // _CELL, (bottom + reach) // _CELL + 1):
                yield column, row
