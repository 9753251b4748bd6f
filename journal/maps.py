"""A battle map as events carry it. Lengths are in squares, from the top left corner.

Doors, walls and rooms each have ids that count up from 1. An id is given once on a map, so erasing one thing changes
the id of no other. A map keeps each kind in the order of its ids.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

Square = tuple[int, int]
Segment = tuple[float, float, float, float]
"""x1, y1, x2, y2."""
Strips = tuple[tuple[int, int, int], ...]
"""A set of squares, in reading order. Each strip is x, y and a length: that square and those to its right."""

DoorId = int
"""A door's id is also the number that the GM types: door 3 is `D3`."""
WallId = int
RoomId = int

NO_ID = 0
"""Marks a door or a room that is not on a map yet. Players' copies have it too, since a real id would show how many
doors they have not seen."""

_ID = attrgetter("id")


def door_name(door: DoorId) -> str:
    """A door's name as it is typed and shown, such as `D3`."""
    return f"D{door}"


class Door(Struct, frozen=True, omit_defaults=True):
    """A door or a window in a wall. Players take a secret one for part of the wall."""

    bounds: Segment
    closed: bool = True
    secret: bool = False
    window: bool = False
    """Sight passes a window even while it is closed, and nobody opens one on their way."""
    locked: bool = False
    tried: bool = False
    """Whether a PC has found it locked. Until then, the lock is the GM's secret."""
    fills: Square | None = None
    """The square that the door fills, on a map that was drawn as text.

    When such a door is closed it shuts all four sides of its square, and `bounds` is only the line to draw across it.
    Players take a secret one for a solid square.
    """
    id: DoorId = NO_ID

    @property
    def kind(self) -> str:
        return "window" if self.window else "door"

    @property
    def name(self) -> str:
        return door_name(self.id)

    def is_same(self, other: "Door") -> bool:
        """Whether the two are one door at different moments, and not a door and what was built in its place."""
        return self.window == other.window and self.spans(other.bounds)

    def spans(self, bounds: Segment) -> bool:
        """Whether the door runs between the segment's two ends, in either direction."""
        return bounds in (self.bounds, (*self.bounds[2:], *self.bounds[:2]))


class Area(Struct, frozen=True, omit_defaults=True):
    """A rectangle of squares, both corners included. A later area lies over an earlier one."""

    kind: Literal["shadow", "cover", "open"]
    first: Square
    last: Square
    secret: bool = False


class Room(Struct, frozen=True, omit_defaults=True):
    """A named set of squares. No square is in two rooms, and a square that is solid or filled by a door is in none."""

    name: str
    squares: Strips
    id: RoomId = NO_ID


class Picture(Struct, frozen=True, omit_defaults=True):
    """What a map looks like. `Journal.pictures` holds the bytes: a PNG, JPEG or WebP file."""

    hash: str
    pixels: tuple[int, int]
    covers: tuple[float, float]
    """The width and height, in squares, that the picture is stretched over from corner 0,0.

    They need not be whole numbers. What lies beyond the map's edge is not drawn.
    """


class Map(Struct, frozen=True, omit_defaults=True):
    width: int
    height: int
    walls: tuple[Segment, ...] = ()
    doors: tuple[Door, ...] = ()
    areas: tuple[Area, ...] = ()
    solid: Strips = ()
    """The squares that are all wall, on a map that was drawn as text. Their sides are not listed in `walls`."""
    rooms: tuple[Room, ...] = ()
    picture: Picture | None = None
    last_door: DoorId = NO_ID
    """The highest id that a door has ever had on this map."""
    last_room: RoomId = NO_ID
    """The highest id that a room has ever had on this map."""
    erased_walls: tuple[WallId, ...] = ()
    """The ids of the walls that are gone, in order. The walls in `walls` have all the other ids, from 1 upwards.

    A map can have thousands of walls, so this costs much less than an id on each.
    """

    def door(self, door: DoorId) -> Door:
        """The door with an id. Raises `KeyError` if the map has none."""
        if found := self.find_door(door):
            return found
        raise KeyError(door)

    def find_door(self, door: DoorId) -> Door | None:
        position = position_of(door, self.doors)
        return self.doors[position] if position < len(self.doors) and self.doors[position].id == door else None

    def door_spanning(self, bounds: Segment) -> Door | None:
        return next((door for door in self.doors if door.spans(bounds)), None)

    def wall_id(self, position: int) -> WallId:
        """The id of `walls[position]`."""
        erased = self.erased_walls
        # Of the ids below `erased[n]`, n are erased, and the others belong to walls that stand.
        return position + 1 + bisect_right(range(len(erased)), position, key=lambda n: erased[n] - 1 - n)

    def wall_position(self, wall: WallId) -> int:
        """The position in `walls` of the wall with an id. Raises `KeyError` if the map has none."""
        position = wall - 1 - bisect_left(self.erased_walls, wall)
        if not 0 <= position < len(self.walls) or self.wall_id(position) != wall:
            raise KeyError(wall)
        return position


def position_of(wanted: int, things: Sequence[Door | Room]) -> int:
    """Where the door or room with an id is in a map's list, or where it would be inserted."""
    if 0 < wanted <= len(things) and things[wanted - 1].id == wanted:  # true until an earlier one is erased
        return wanted - 1
    return bisect_left(things, wanted, key=_ID)


def with_ids(new: Map) -> Map:
    """Gives ids to the doors and rooms of a map that is about to be laid, in their present order."""
    doors = tuple([replace(door, id=number) for number, door in enumerate(new.doors, 1)])
    rooms = tuple([replace(room, id=number) for number, room in enumerate(new.rooms, 1)])
    return replace(new, doors=doors, rooms=rooms, last_door=len(doors), last_room=len(rooms))
