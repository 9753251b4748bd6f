"""The lines that stop steps and sight around a text map's solid squares, and around doors that fill a square."""

from itertools import chain

from ....journal.maps import Door, Map, Segment, Square, Strips
from .strips import squares_of, strips_of


def outline(solid: Strips) -> tuple[Segment, ...]:
    """The sides between a solid square and any other, with each straight run as one wall."""
    squares = set(squares_of(solid))
    # A side is named by the square below it or to its right. Upright sides are transposed, to join them as strips.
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
    """The squares that players take for solid: the solid ones, and those that secret doors fill."""
    secret = [door.fills for door in laid.doors if door.secret and door.fills]
    return strips_of(chain(squares_of(laid.solid), secret)) if secret else laid.solid
