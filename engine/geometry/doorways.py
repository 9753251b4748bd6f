"""Which way a door that fills a square is hung."""

from collections.abc import Callable

from ...journal.maps import Segment, Square


def line_across(square: Square, is_wall: Callable[[Square], bool]) -> Segment:
    """The line to draw for a door that fills a square: through the middle, in line with the wall around it."""
    x, y = square
    level = is_wall((x - 1, y)) + is_wall((x + 1, y)) > is_wall((x, y - 1)) + is_wall((x, y + 1))
    return (x, y + 0.5, x + 1, y + 0.5) if level else (x + 0.5, y, x + 0.5, y + 1)
