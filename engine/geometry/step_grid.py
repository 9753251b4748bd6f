"""The steps that can be taken on a map, as bitsets, so that a search advances on all squares at once.

A region is a set of squares: bit `y * width + x` of an int. A step on one heading adds the same number to
every square, so moving a whole region is a mask and a shift.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Self

from ...journal.maps import Square
from ...projections.board.grid.lines import ExactLine
from ...projections.board.grid.steps import HEADINGS, Heading, stopped_steps
from .bitsets import bits_of, members

Region = int


class StepGrid:
    def __init__(self, width: int, height: int, exits: dict[Heading, Region]) -> None:
        """`exits` holds, for each of `HEADINGS`, the squares from which a step on that heading can be taken."""
        self._width = width
        self._height = height
        self._exits = exits
        self._shifts = [(dy * width + dx, region) for (dx, dy), region in exits.items()]

    @classmethod
    def bare(cls, width: int, height: int) -> Self:
        """A grid on which only the edge of the map stops a step."""
        exits: dict[Heading, Region] = {}
        for dx, dy in HEADINGS:
            row = bits_of(x for x in range(width) if 0 <= x + dx < width)
            exits[dx, dy] = sum(row << y * width for y in range(height - dy))
        return cls(width, height, exits)

    def with_walls(self, walls: Sequence[ExactLine]) -> "StepGrid":
        exits = {
            heading: region & ~self.region(stopped_steps(walls, heading)) for heading, region in self._exits.items()
        }
        return StepGrid(self._width, self._height, exits)

    def without(self, squares: Region) -> "StepGrid":
        """A grid on which no step enters or leaves these squares, or cuts a corner of one."""
        exits: dict[Heading, Region] = {}
        for (dx, dy), region in self._exits.items():
            below, beside = squares >> dy * self._width, squares >> dx if dx >= 0 else squares << -dx
            exits[dx, dy] = region & ~(squares | below | beside | squares >> dy * self._width + dx)
        return StepGrid(self._width, self._height, exits)

    @cached_property
    def without_walls(self) -> "StepGrid":
        return StepGrid.bare(self._width, self._height)

    def region(self, squares: Iterable[Square]) -> Region:
        """The squares as a region, leaving out any that are off the map."""
        width, height = self._width, self._height
        return bits_of({y * width + x for x, y in squares if 0 <= x < width and 0 <= y < height})

    def squares(self, region: Region) -> Iterator[Square]:
        """The squares of a region, in reverse reading order. They are taken a row at a time, to keep the ints small."""
        while region:
            y = (region.bit_length() - 1) // self._width
            row = region >> y * self._width
            region ^= row << y * self._width
            yield from ((x, y) for x in members(row))

    def holds(self, region: Region, square: Square) -> bool:
        return bool(region >> square[1] * self._width + square[0] & 1)

    def allows(self, square: Square, heading: Heading) -> bool:
        """Whether a step can be taken from a square on the map, on any of the eight headings."""
        if heading in self._exits:
            return self.holds(self._exits[heading], square)
        (x, y), (dx, dy) = square, heading
        on_map = 0 <= x + dx < self._width and y + dy >= 0
        return on_map and self.holds(self._exits[-dx, -dy], (x + dx, y + dy))

    def waves(self, source: Region, avoid: Region = 0) -> Iterator[Region]:
        """Breadth-first search: the source, then the squares one step from it, then two, until none is left."""
        wave, unvisited = source, (1 << self._width * self._height) - 1 & ~(source | avoid)
        while wave:
            yield wave
            reached = 0
            for shift, exits in self._shifts:
                reached |= (wave & exits) << shift | (wave >> shift) & exits
            wave = reached & unvisited
            unvisited ^= wave
