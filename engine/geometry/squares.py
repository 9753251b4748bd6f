"""Parsing a square, and the distance between two."""

import re

from ...journal.errors import Refusal
from ...journal.maps import Map, Square
from ...journal.text import with_plain_minus

_SQUARE = re.compile(r"\s*([-−–]?\d{1,9})\s*,\s*([-−–]?\d{1,9})\s*")


def parse_square(text: str) -> Square:
    """Reads a square such as `12,4`. It does not check that the square is on the map."""
    match = _SQUARE.fullmatch(text)
    if match is None:
        raise Refusal(
            f'"{text}" is not a square.',
            "Write its column and row as whole numbers, such as 12,4. The top left square is 0,0.",
            word=text,
        )
    x, y = (int(with_plain_minus(number)) for number in match.groups())
    return x, y


def off_the_map(map: Map, square: Square) -> Refusal:
    typed = f"{square[0]},{square[1]}"
    hint = f"Its squares run from 0,0 to {map.width - 1},{map.height - 1}."
    return Refusal(f"Square {typed} is off the map.", hint, word=typed)


def distance(a: Square, b: Square) -> int:
    """The number of steps from A to B, ignoring walls. A diagonal step counts as 1."""
    across, down = abs(a[0] - b[0]), abs(a[1] - b[1])
    return across if across > down else down  # twice as quick as `max`, and odds ask millions of times
