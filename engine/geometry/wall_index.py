"""A spatial index that finds the walls in a rectangle of squares."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate

from ...journal.maps import Square
from ...projections.board.grid.lines import UNIT, ExactLine, Point
from .bitsets import bits_of


class Axis:
    """Finds the walls that reach into a run of columns, or of rows, as a bitset.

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
        """The walls that reach into a run of squares. Both ends are included, and must be on the map."""
        return self._begun_by[last] & self._ending_from[first]

    def covering(self, low: int, high: int) -> int:
        """The walls between two coordinates that are given in thousandths, including any on the edge of the map."""
        return self.between(min(max(low // UNIT, 0), self.size - 1), min(high // UNIT, self.size - 1))

    def _by_square(self, walls: dict[int, int]) -> list[int]:
        squares = [0] * self.size
        for square, bits in walls.items():
            squares[min(max(square, 0), self.size - 1)] |= bits
        return squares


class WallIndex:
    """Finds walls as bitsets, in which bit N stands for `lines[N]`.

    The walls in a rectangle are `columns.between(...) & rows.between(...)`.
    """

    def __init__(self, width: int, height: int, lines: Sequence[ExactLine]) -> None:
        self.lines = lines
        self.columns = Axis(width, ((x1, x2) for x1, _, x2, _ in lines))
        self.rows = Axis(height, ((y1, y2) for _, y1, _, y2 in lines))
        self._columns_with_walls: dict[int, int] = {}

    def inside(self, square: Square) -> int:
        """The walls that may pass through a square. Those along its sides are not among them."""
        x, y = square
        return self.columns.between(x, x) & self.rows.between(y, y)

    def columns_with_walls(self, row: int) -> int:
        """A bitset of the squares in a row that have a wall `inside` them."""
        if row not in self._columns_with_walls:
            self._columns_with_walls[row] = bits_of(x for x in range(self.columns.size) if self.inside((x, row)))
        return self._columns_with_walls[row]

    def around(self, point: Point, reach: int) -> int:
        """The walls that may come within some distance of a point on the map."""
        x, y = point
        return self.columns.covering(x - reach, x + reach) & self.rows.covering(y - reach, y + reach)
