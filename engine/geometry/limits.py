"""How large a map may be. A big dungeon is some 100 squares a side, with a few thousand walls."""

from math import dist

from ...journal.errors import Refusal
from ...journal.maps import Map, Segment
from ...projections.board.grid.solid import outline
from .edit_index import doors_of, walls_of

MAX_FILE_BYTES = 256 * 2**20
MAX_FILE_POINTS = 200_000
"""The limit on a file's points.

A cropped export keeps its whole level's walls, so it can hold far more than its map.
"""
MAX_COORDINATE = 100_000
MAX_DRAWING_BYTES = 2_000_000

MAX_SOURCE_PIXELS = 160_000_000
"""The limit on the pixels of a picture in a file. Reading it takes four bytes of memory for each."""
MAX_PICTURE_SIDE = 4096
"""The longest side of a picture in a journal. A picture that is over this or `MAX_PICTURE_BYTES` is reduced."""
MAX_PICTURE_BYTES = 3_000_000

MAX_SIDE = 500
MAX_SQUARES = 100_000
MAX_WALLS = 20_000
MAX_WALLS_AT_A_POINT = 200
"""The limit on walls within a hairline of one point. Closing gaps compares each of them with every other."""
MAX_DOORS = 2_000
MAX_AREAS = 2_000
MAX_ROOMS = 2_000
MAX_WALL_LENGTH = 100_000
"""The limit on the total length of walls and doors, in squares."""


def check_limits(map: Map) -> None:
    """Refuse a map that is too large, or that has a wall or a door off its edge."""
    check_size(map.width, map.height)
    walls = (*map.walls, *outline(map.solid))
    _check_counts(map, len(walls))
    for wall in map.walls:
        check_segment(map, wall, "wall")
    for door in map.doors:
        check_segment(map, door.bounds, door.kind)
    _check_length(sum(dist(segment[:2], segment[2:]) for segment in (*walls, *(door.bounds for door in map.doors))))


def check_growth(map: Map) -> None:
    """Refuse a map that a line has made too large. Unlike `check_limits`, this looks only at what the line changed."""
    _check_counts(map, len(map.walls))
    _check_length(walls_of(map).length + doors_of(map).length)


def _check_counts(map: Map, walls: int) -> None:
    _check_count(walls, MAX_WALLS, "walls")
    _check_count(len(map.doors), MAX_DOORS, "doors")
    _check_count(len(map.areas), MAX_AREAS, "areas")
    _check_count(len(map.rooms), MAX_ROOMS, "rooms")


def _check_length(length: float) -> None:
    _check_count(round(length), MAX_WALL_LENGTH, "squares' length of wall")


def check_size(width: int, height: int) -> None:
    if width < 1 or height < 1:
        raise Refusal(f"A map of {width}x{height} has no squares.", "Each side must be at least 1.")
    if max(width, height) > MAX_SIDE or width * height > MAX_SQUARES:
        raise Refusal(
            f"A map of {width}x{height} is too large.",
            f"The limit is {MAX_SIDE} squares a side and {MAX_SQUARES:,} in all.",
        )


def _check_count(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise Refusal(
            f"The map has {count:,} {things}, and the limit is {limit:,}.",
            "Use only the part where the encounter takes place.",
        )


def check_segment(map: Map, segment: Segment, kind: str) -> None:
    x1, y1, x2, y2 = segment
    # NaN fails every comparison, so it is refused here too.
    if not (0 <= x1 <= map.width and 0 <= x2 <= map.width and 0 <= y1 <= map.height and 0 <= y2 <= map.height):
        raise Refusal(
            f"The {kind} from {x1:g},{y1:g} to {x2:g},{y2:g} leaves the map.",
            f"The corners of its grid run from 0,0 to {map.width},{map.height}.",
        )
    if (x1, y1) == (x2, y2):
        raise Refusal(f"The {kind} at {x1:g},{y1:g} has no length.", "Give two different corners.")
