"""Walls moved onto the grid, for a drawing that shows which steps they stop."""

from ....journal.maps import Door, Segment, Square
from .lines import to_line
from .steps import stopped_steps

Spot = tuple[int, int]
"""A point measured in half squares. Two even numbers are a corner, two odd ones a centre, and one of each a side."""


def sides_of(segment: Segment) -> list[Spot]:
    """The sides of squares that a wall shuts, for drawing it on the grid.

    A wall too short to shut any gets the nearest corner.
    """
    line = to_line(segment)
    sides = [(2 * x + 2, 2 * y + 1) for x, y in stopped_steps([line], (1, 0))]
    sides += [(2 * x + 1, 2 * y + 2) for x, y in stopped_steps([line], (0, 1))]
    x1, y1, x2, y2 = segment
    return sides or [(2 * round((x1 + x2) / 2), 2 * round((y1 + y2) / 2))]


def squares_beside(door: Door) -> list[Square]:
    """The squares on both sides of a door. Some can be solid, or off the map."""
    if door.fills:
        return [(door.fills[0] + dx, door.fills[1] + dy) for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1))]
    return [at for u, v in sides_of(door.bounds) for at in ((u // 2, v // 2), ((u - 1) // 2, (v - 1) // 2))]
