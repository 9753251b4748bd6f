"""What must be taken out of a map's picture for one viewer, in squares. Nothing here reads a pixel."""

from collections.abc import Iterable
from typing import NamedTuple, Self, TypeVar

from ...journal.fog import Fog
from ...journal.maps import Map, Picture, Segment
from ..board import Board
from ..board.grid.joined_walls import seamless
from ..board.grid.masks import Mask, box, unpacked
from ..players.map import public_walls

Bounds = tuple[int, int, int, int]
"""A rectangle's left, top, right and bottom. The last two are just past the end."""

_Line = TypeVar("_Line", bound=Segment)


class Backdrop(NamedTuple):
    """A stored picture, and what decides how much of it is shown. It holds secrets, so it is never sent to players."""

    picture: Picture
    map: Map
    """The map's size, walls and doors. For the GM's own view it has no walls or doors, since nothing is hidden."""
    fog: Fog | None = None
    """The known squares and the remembered plan, without the rest of the fog. None shows every square."""


def backdrop_of(board: Board, *, gm: bool) -> Backdrop | None:
    """The backdrop for the GM or for players, or None if the map has no picture. `board` is the GM's in both cases."""
    laid, fog = board.map, board.fog
    if not (laid and laid.picture):
        return None
    if gm:
        return Backdrop(laid.picture, Map(laid.width, laid.height))
    remembered = fog and Fog(known=fog.known, walls=fog.walls, doors=fog.doors, seen_as_wall=fog.seen_as_wall)
    return Backdrop(laid.picture, Map(laid.width, laid.height, laid.walls, laid.doors), remembered)


class Cover(NamedTuple):
    """The known squares, walls and doors of a backdrop, grouped by what they do to the picture."""

    size: tuple[int, int]
    """The map's width and height."""
    known: Mask | None
    """The squares that players know, or None if there is no fog."""
    remembered: tuple[Segment, ...] = ()
    """The walls and closed doors as players last saw them."""
    standing: tuple[Segment, ...] = ()
    """The walls as they are now, with every door that players have not seen, open or not."""
    walls: tuple[Segment, ...] = ()
    """The map's walls as they are stored, not joined or rounded."""
    doors: tuple[Segment, ...] = ()
    """All the doors that can stop sight, whether open or closed."""
    secret: tuple[Segment, ...] = ()
    """The secret doors to paint over. The two leaves of a double door are joined."""
    models: tuple[Segment, ...] = ()
    """The walls that players know of, whose paint can be copied over the secret doors."""

    @classmethod
    def of(cls, backdrop: Backdrop) -> Self:
        laid, fog = backdrop.map, backdrop.fog or Fog()
        seen = {_ends(door.bounds) for door in fog.doors}
        unseen = [door for door in laid.doors if _ends(door.bounds) not in seen]
        # A door that players remember is not painted over, since that would tell them of a change that nobody saw.
        secret = seamless(tuple(door.bounds for door in unseen if door.secret and door.id not in fog.seen_as_wall))
        walls = public_walls(laid)
        return cls(
            size=(laid.width, laid.height),
            known=unpacked(fog.known) if backdrop.fog else None,
            remembered=(*fog.walls, *(door.bounds for door in fog.doors if door.closed and not door.window)),
            standing=(*walls, *(door.bounds for door in unseen if not door.window)),
            walls=laid.walls,
            doors=tuple(door.bounds for door in laid.doors if door.secret or not door.window),
            secret=secret,
            models=secret and (seamless(fog.walls) if backdrop.fog else walls),
        )

    def mask_of(self, squares: Bounds) -> Mask:
        """The map's squares that lie in a rectangle, which must overlap the map."""
        (width, height), (left, top, right, bottom) = self.size, squares
        return box((max(left, 0), max(top, 0)), (min(right, width) - 1, min(bottom, height) - 1), width)

    def within(self, squares: Bounds) -> "Cover":
        """The part of the cover that lies in a rectangle of squares, which must overlap the map."""
        known = self.known and self.known & self.mask_of(squares)
        groups = self.remembered, self.standing, self.walls, self.doors, self.secret
        remembered, standing, walls, doors, secret = (lines_within(squares, lines) for lines in groups)
        models = secret and lines_within(squares, self.models)
        return Cover(self.size, known, remembered, standing, walls, doors, secret, models)


def lines_within(bounds: Segment, lines: Iterable[_Line]) -> tuple[_Line, ...]:
    """The lines whose bounding boxes touch the rectangle."""
    left, top, right, bottom = bounds
    return tuple(
        line
        for line in lines
        if (line[1] >= top or line[3] >= top)
        and (line[1] <= bottom or line[3] <= bottom)
        and (line[0] >= left or line[2] >= left)
        and (line[0] <= right or line[2] <= right)
    )


def _ends(line: Segment) -> frozenset[tuple[float, float]]:
    return frozenset((line[:2], line[2:]))
