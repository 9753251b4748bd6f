"""A battle map as events carry it. Lengths are in squares, from the top left corner."""

from typing import Literal

from msgspec import Struct

Square = tuple[int, int]
Segment = tuple[float, float, float, float]
"""x1, y1, x2, y2."""
Strips = tuple[tuple[int, int, int], ...]
"""A set of squares, in reading order. Each strip is x, y and a length: that square and those to its right."""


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
    """In a drawing, its square. Closed, it shuts all four sides, and `bounds` is only the line to draw across it.

    Players take a secret one for a solid square.
    """

    @property
    def kind(self) -> str:
        return "window" if self.window else "door"

    def is_same(self, other: "Door") -> bool:
        """Whether they are one door at two moments, and not a door and what replaced it."""
        return self.window == other.window and other.bounds in (self.bounds, (*self.bounds[2:], *self.bounds[:2]))


class Area(Struct, frozen=True, omit_defaults=True):
    """A rectangle of squares, both corners included. A later area lies over an earlier one."""

    kind: Literal["shadow", "cover", "open"]
    first: Square
    last: Square
    secret: bool = False


class Room(Struct, frozen=True, omit_defaults=True):
    """No square is in two rooms. A solid square is in none, and nor is one that a door fills."""

    name: str
    squares: Strips


class Picture(Struct, frozen=True, omit_defaults=True):
    """What a map looks like. `Journal.pictures` holds the bytes: a PNG, JPEG or WebP file."""

    hash: str
    pixels: tuple[int, int]
    covers: tuple[float, float]
    """The width and height, in squares, that it is stretched over from corner 0,0.

    They need not be whole. What lies beyond the map's edge is not drawn.
    """


class Map(Struct, frozen=True, omit_defaults=True):
    width: int
    height: int
    walls: tuple[Segment, ...] = ()
    doors: tuple[Door, ...] = ()
    areas: tuple[Area, ...] = ()
    solid: Strips = ()
    """The squares that are all wall, in a drawing. Their sides stop steps and sight, and are not among `walls`."""
    rooms: tuple[Room, ...] = ()
    picture: Picture | None = None
