"""Whether a piece can put its hand on a door."""

from collections import defaultdict
from collections.abc import Mapping
from math import dist

from ...journal.maps import Square
from ...projections.board.grid.lines import HAIRLINE, UNIT, ExactLine, centre_of, nearest_point, touches
from ...projections.board.grid.steps import own_point
from .bitsets import bits_of, members
from .wall_index import WallIndex

_ARMS_LENGTH = 1.2 * UNIT
"""How far a piece reaches from its square's centre. It is over one square to allow for doors that are off the grid."""


def distance_to(square: Square, door: ExactLine) -> float:
    return dist(centre_of(square), nearest_point(centre_of(square), door))


def within_reach(index: WallIndex, shut: int, square: Square, door_of_line: Mapping[int, int]) -> list[int]:
    """The doors that a piece on a square can touch, without reaching through any of the index's `shut` lines."""
    lines = defaultdict[int, list[int]](list)
    for number in members(index.around(centre_of(square), 2 * UNIT)):
        if number in door_of_line:
            lines[door_of_line[number]].append(number)
    return sorted(
        door
        for door, own in lines.items()
        if any(_can_touch(index, shut & ~bits_of(own), square, index.lines[number]) for number in own)
    )


def _can_touch(index: WallIndex, solid: int, square: Square, door: ExactLine) -> bool:
    """The hand must come within a hairline of the door, and pass no `solid` line."""
    if distance_to(square, door) > _ARMS_LENGTH:
        return False
    x1, y1, x2, y2 = door
    length = dist((x1, y1), (x2, y2))
    walls = [index.lines[number] for number in members(solid & index.around(centre_of(square), 2 * UNIT))]
    x, y = own = own_point(square, walls) or centre_of(square)
    # Keep away from the door's ends, which can also be touched from the next room along the wall.
    margin = min(UNIT / 2 / length, 0.5)
    share = min(max(dist((x1, y1), nearest_point(own, door)) / length, margin), 1 - margin)
    handle = x1 + (x2 - x1) * share, y1 + (y2 - y1) * share
    way = max(1 - HAIRLINE / (dist(own, handle) or 1), 0)
    arm = x, y, round(x + (handle[0] - x) * way), round(y + (handle[1] - y) * way)
    return not any(touches(arm, wall) for wall in walls)
