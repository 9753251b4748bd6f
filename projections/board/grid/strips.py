"""Sets of squares: as the strips that a journal stores, and as rectangles."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import count, takewhile

from ....journal.maps import Square, Strips


def strips_of(squares: Iterable[Square]) -> Strips:
    """A set of squares as strips. The same squares always give the same strips, in whatever order they were added."""
    strips: list[tuple[int, int, int]] = []
    for y, x in sorted({(y, x) for x, y in squares}):
        left, row, length = strips[-1] if strips else (0, -1, 0)
        if (left + length, row) == (x, y):
            strips[-1] = (left, row, length + 1)
        else:
            strips.append((x, y, 1))
    return tuple(strips)


def squares_of(strips: Strips) -> Iterator[Square]:
    """The squares of some strips, in reading order."""
    return ((x, y) for left, y, length in strips for x in range(left, left + length))


def holds(strips: Strips, square: Square) -> bool:
    x, y = square
    place = _first_reaching(strips, square)
    return place < len(strips) and strips[place][1] == y and strips[place][0] <= x


def squares_within(strips: Strips, first: Square, last: Square) -> Iterator[Square]:
    """The squares of some strips that lie in a rectangle, given by its top left and bottom right squares."""
    for y in range(first[1], last[1] + 1):
        row = strips[_first_reaching(strips, (first[0], y)) : _first_reaching(strips, (last[0], y)) + 1]
        for left, _, length in (strip for strip in row if strip[1] == y):
            yield from ((x, y) for x in range(max(left, first[0]), min(left + length, last[0] + 1)))


def without(strips: Strips, squares: Iterable[Square]) -> Strips:
    kept = list(strips)
    for x, y in squares:
        place = _first_reaching(kept, (x, y))
        if place < len(kept) and kept[place][1] == y and (left := kept[place][0]) <= x:
            parts = ((left, y, x - left), (x + 1, y, left + kept[place][2] - x - 1))
            kept[place : place + 1] = [part for part in parts if part[2]]
    return tuple(kept)


def rectangles(squares: Iterable[Square]) -> Iterator[tuple[Square, Square]]:
    """Opposite corners of rectangles that tile the squares. Each grows down, then right, as far as it can."""
    untiled = set(squares)
    for left, top in sorted(untiled):
        if (left, top) not in untiled:
            continue
        right, rows = left, list(takewhile(lambda y, x=left: (x, y) in untiled, count(top)))
        while all((right + 1, y) in untiled for y in rows):
            right += 1
        untiled.difference_update((x, y) for x in range(left, right + 1) for y in rows)
        yield (left, top), (right, rows[-1])


def _first_reaching(strips: Strips | list[tuple[int, int, int]], square: Square) -> int:
    """The position of the first strip that ends at or after a square, in reading order."""
    return bisect_left(strips, (square[1], square[0]), key=lambda strip: (strip[1], strip[0] + strip[2] - 1))
