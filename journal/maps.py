"""A battle map as events carry it. Lengths are in squares, from the top left corner."""

from typing import Literal

from msgspec import Struct

Square = tuple[int, int]
Segment = tuple[float, float, float, float]
"""x1, y1, x2, y2."""


class Door(Struct, frozen=True, omit_defaults=True):
    """A door or a window in a wall. Players take a secret one for part of the wall."""

    bounds: Segment
    closed: bool = True
    secret: bool = False
    window: bool = False
    """Sight passes a window even while it is closed, and nobody opens one on their way."""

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


class Map(Struct, frozen=True, omit_defaults=True):
    width: int
    height: int
    walls: tuple[Segment, ...] = ()
    doors: tuple[Door, ...] = ()
    areas: tuple[Area, ...] = ()
