"""Which steps between neighbouring squares a wall stops.

A step joins two centres. Real walls often pass through a centre or end level with one, so ties are broken as if
a piece stood slightly to the right of its centre, and by a far smaller amount below it. Every square is then on
one side of every wall, and a doorway that is half a square off the grid still has a straight way through.

A diagonal step is also stopped by a wall that only touches it, so nobody squeezes past an end or a corner.
"""

from collections.abc import Iterable, Iterator, Sequence

from ....journal.maps import Door, Segment, Square
from .lines import UNIT, ExactLine, Point, centre_of, to_line, touches

Heading = tuple[int, int]

Spot = tuple[int, int]
"""A point measured in half squares. Two even numbers are a corner, two odd ones a centre, and one of each a side."""

HEADINGS: tuple[Heading, ...] = ((1, 0), (0, 1), (1, 1), (-1, 1))
"""A step and its reverse are one step, so four headings name them all."""

_NUDGES = ((1, 0), (2, 1), (9, 1))
"""The shifts that are tried to get a piece off a wall through its square's centre.

All go mostly to the right, which is how `stopped_steps` breaks the same tie.
"""


def stopped_steps(walls: Iterable[ExactLine], heading: Heading) -> Iterator[Square]:
    """The squares from which the walls stop a step on this heading. Some may be off the map.

    The steps on a heading join up into parallel lanes. A wall stops one step in each lane that it crosses:

        lane 0   o-----o--/--o-----o
                         /
        lane 1   o-----o/----o-----o
                       /
        lane 2   o----/o-----o-----o
    """
    dx, dy = heading
    diagonal = dx != 0 and dy != 0
    for x1, y1, x2, y2 in walls:
        # Shear the map so that centres are at whole squares, `u` counts lanes and `v` runs along them.
        if dy:
            u1, v1, u2, v2 = x1 - dx * y1, y1 - UNIT // 2, x2 - dx * y2, y2 - UNIT // 2
            offset = (1 - dx) * UNIT // 2
        else:
            u1, v1, u2, v2 = y1, x1 - UNIT // 2, y2, x2 - UNIT // 2
            offset = UNIT // 2
        if u1 == u2:
            continue
        if u1 > u2:
            u1, v1, u2, v2 = u2, v2, u1, v1
        u1, u2 = u1 - offset, u2 - offset
        first_lane, last_lane = -(-u1 // UNIT), (u2 if diagonal else u2 - 1) // UNIT
        for lane in range(first_lane, last_lane + 1):
            place, beyond = divmod(v1 * (u2 - u1) + (v2 - v1) * (lane * UNIT - u1), (u2 - u1) * UNIT)
            if not beyond and stands_past((x1, y1, x2, y2), heading):
                place -= 1
            yield (lane + dx * place, place) if dy else (place, lane)


def stands_past(wall: ExactLine, heading: Heading) -> bool:
    """Whether a piece, on a square whose centre is on the wall, has the wall behind it on this heading."""
    x1, y1, x2, y2 = wall
    # Of the wall's two normals, the greater points right, or else down: to where the piece stands.
    across, down = max((y2 - y1, x1 - x2), (y1 - y2, x2 - x1))
    return across * heading[0] + down * heading[1] > 0


def own_point(square: Square, walls: Sequence[ExactLine]) -> Point | None:
    """Where a piece stands: the centre, or just beside a wall through it. None if walls leave it no room at all."""
    x, y = centre = centre_of(square)
    through = [wall for wall in walls if touches(centre + centre, wall)]
    if not through:
        return centre
    for dx, dy in _NUDGES:
        nudge = (x, y, x + dx, y + dy)
        if all(stands_past(wall, (dx, dy)) if wall in through else not touches(nudge, wall) for wall in walls):
            return nudge[2:]
    return None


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
