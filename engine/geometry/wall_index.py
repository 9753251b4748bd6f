"""A spatial index that finds the walls in a rectangle of squares."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate

from ...projections.grid.lines import UNIT, ExactLine


class Axis:
    """The walls that reach into a run of columns, or of rows, as a set of bits.

    Such a wall begins at or before the run's last square, and ends at or after its first. Both sets are
    precomputed for every square, so a query is one `&`, however long the wall or the run.
    """

    def __init__(self, size: int, extents: Iterable[tuple[int, int]]) -> None:
        beginning: defaultdict[int, int] = defaultdict(int)
        ending: defaultdict[int, int] = defaultdict(int)
        for number, (low, high) in enumerate(extents):
            if low > high:
                low, high = high, low
            bit = 1 << number
            # A wall on a grid line begins after it and ends before it: only a run across the line has it.
            beginning[low // UNIT] |= bit
            ending[(high - 1) // UNIT] |= bit
        self.size = size
        self._begun_by = list(accumulate(self._by_square(beginning), int.__or__))
        self._ending_from = list(accumulate(reversed(self._by_square(ending)), int.__or__))[::-1]

    def between(self, first: int, last: int) -> int:
        """Both squares are included, and must be on the map."""
        return self._begun_by[last] & self._ending_from[first]

    def _by_square(self, walls: dict[int, int]) -> list[int]:
        squares = [0] * self.size
        for square, bits in walls.items():
            squares[min(max(square, 0), self.size - 1)] |= bits
        return squares


class WallIndex:
    """Bit N stands for `lines[N]`, and `columns.between(...) & rows.between(...)` is a rectangle's walls."""

    def __init__(self, width: int, height: int, lines: Sequence[ExactLine]) -> None:
        self.lines = lines
        self.columns = Axis(width, ((x1, x2) for x1, _, x2, _ in lines))
        self.rows = Axis(height, ((y1, y2) for _, y1, _, y2 in lines))
