"""A drawing's solid squares, and the doors that fill a square, as the lines that stop steps and sight."""

from itertools import chain

from ....journal.maps import Door, Map, Segment, Square, Strips
from .strips import squares_of, strips_of


def outline(solid: Strips) -> tuple[Segment, ...]:
    """The sides between a solid square and any other, with each straight run as one wall."""
    squares = set(squares_of(solid))
    # A side is named by the square below it, or to its right. Upright ones are turned over to make strips of them.
    level = squares ^ {(x, y + 1) for x, y in squares}
    upright = squares ^ {(x + 1, y) for x, y in squares}
    return (
        *((x, y, x + length, y) for x, y, length in strips_of(level)),
        *((x, y, x, y + length) for y, x, length in strips_of((y, x) for x, y in upright)),
    )


def sides(square: Square) -> tuple[Segment, ...]:
    x, y = square
    return (x, y, x + 1, y), (x, y, x, y + 1), (x + 1, y, x + 1, y + 1), (x, y + 1, x + 1, y + 1)


def faces(door: Door) -> tuple[Segment, ...]:
    """The lines that a door shuts while it is closed."""
    return sides(door.fills) if door.fills else (door.bounds,)


def solid_to_players(laid: Map) -> Strips:
    """The solid squares, and among them those of secret doors. Players get no other trace of such a door."""
    secret = [door.fills for door in laid.doors if door.secret and door.fills]
    return strips_of(chain(squares_of(laid.solid), secret)) if secret else laid.solid
