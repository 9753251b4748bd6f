"""Line of sight, by the corner rule: A sees B if two clear lines join one corner of A to two corners of B.

Corners are moved a little towards the centre of their square, so that they lie on a definite side of a
wall along its edge. A line that touches a wall or a closed door is blocked. A square always sees itself.

`solid` is the set of the index's lines that block sight: the walls, and the doors that are closed.
"""

from collections.abc import Iterator

from msgspec import Struct

from ...journal.maps import Segment, Square
from ...projections.grid.lines import UNIT, ExactLine, Point, to_segment, touches
from .wall_index import WallIndex

INSET = UNIT // 100
CORNER_NAMES = ("top left", "top right", "bottom left", "bottom right")

_HALF = UNIT // 2 - INSET
"""From the centre of a square to its corners, along each axis."""

_STRIDE = 5
"""Squares searched at a time. Most questions end at a wall near A, so the far ones are never fetched."""


class Clear(Struct, frozen=True):
    """A sees B: `lines` run from A's `corner` to the `targets` corners of B."""

    corner: str
    targets: tuple[str, str]
    lines: tuple[Segment, Segment]


class Blocked(Struct, frozen=True):
    """A does not see B: these together leave no corner two lines. `doors` are places in `Map.doors`."""

    walls: tuple[Segment, ...]
    doors: tuple[int, ...]


def corners(square: Square) -> tuple[Point, Point, Point, Point]:
    """In the order of `CORNER_NAMES`."""
    left, top = square[0] * UNIT + INSET, square[1] * UNIT + INSET
    right, bottom = left + UNIT - 2 * INSET, top + UNIT - 2 * INSET
    return (left, top), (right, top), (left, bottom), (right, bottom)


def sees(index: WallIndex, solid: int, a: Square, b: Square) -> bool:
    numbers, blocks_all = _walls_in_the_way(index, solid, a, b)
    if blocks_all:
        return False
    return not numbers or _clear_pair(a, b, [index.lines[number] for number in numbers]) is not None


def explain(index: WallIndex, solid: int, a: Square, b: Square, first_door: int) -> Clear | Blocked:
    """`first_door` is the number of the index's first line that is a door."""
    numbers, _ = _walls_in_the_way(index, solid, a, b)
    walls = {number: index.lines[number] for number in numbers}
    if clear := _clear_pair(a, b, list(walls.values())):
        return _describe(a, b, *clear)

    # Name few walls, greedily: each time the one that blocks most of the remaining lines, and of those the nearest.
    blamed: list[int] = []
    fans = [[eye + target for target in corners(b)] for eye in corners(a)]
    while fans := [fan for fan in fans if len(fan) >= 2]:
        lines = [line for fan in fans for line in fan]
        blocks = {number: sum(touches(line, wall) for line in lines) for number, wall in walls.items()}
        blamed.append(max(blocks, key=blocks.__getitem__))
        fans = [[line for line in fan if not touches(line, walls[blamed[-1]])] for fan in fans]
    return Blocked(
        walls=tuple(to_segment(walls[number]) for number in blamed if number < first_door),
        doors=tuple(number - first_door for number in blamed if number >= first_door),
    )


def _describe(a: Square, b: Square, one: ExactLine, other: ExactLine) -> Clear:
    of_a = dict(zip(corners(a), CORNER_NAMES, strict=True))
    of_b = dict(zip(corners(b), CORNER_NAMES, strict=True))
    return Clear(of_a[one[:2]], (of_b[one[2:]], of_b[other[2:]]), (to_segment(one), to_segment(other)))


def _clear_pair(a: Square, b: Square, walls: list[ExactLine]) -> tuple[ExactLine, ExactLine] | None:
    """Two lines from one corner of A that touch no wall. This reorders `walls`."""
    targets = corners(b)
    for eye in corners(a):
        clear: ExactLine | None = None
        for target in targets:
            if clear is None and target is targets[-1]:
                break  # One line would not be enough.
            line = eye + target
            for wall in walls:
                if touches(line, wall):
                    if wall is not walls[0]:  # What blocked this line is likely to block the next.
                        walls.remove(wall)
                        walls.insert(0, wall)
                    break
            else:
                if clear:
                    return clear, line
                clear = line
    return None


def _walls_in_the_way(index: WallIndex, solid: int, a: Square, b: Square) -> tuple[list[int], bool]:
    """The walls that may block a line, from A onwards. One that blocks all sixteen comes alone, with True.

    All the lines lie in the lane that A covers as it slides to B.

                  | 1
                      |      | 3
        +---+ - - - - | - - -|- - +---+     1  is beside the lane, and is left out
        | A |         | 2    |    | B |     2  reaches into it, and may block some lines
        +---+ - - - - - - - -|- - +---+     3  spans it and has A and B on opposite sides
                             |
    """
    numbers: list[int] = []
    if a == b:
        return numbers, False
    ax, ay = a[0] * UNIT + UNIT // 2, a[1] * UNIT + UNIT // 2
    run, rise = b[0] - a[0], b[1] - a[1]
    lane = _HALF * (abs(run) + abs(rise))
    for nearby in _along_lane(index, a, b):
        nearby &= solid
        solid ^= nearby
        while nearby:  # `members` is inlined, because its generator is measurably slower here.
            number = nearby.bit_length() - 1
            nearby ^= 1 << number
            x1, y1, x2, y2 = index.lines[number]
            across, down, x, y = x2 - x1, y2 - y1, x1 - ax, y1 - ay
            # Cross products: how far the wall's ends are from the lane's middle, on the scale of `lane`.
            turn = run * down - rise * across
            low = run * y - rise * x
            low, high = (low, low + turn) if turn > 0 else (low + turn, low)
            if low > lane or high < -lane:
                continue
            if low <= -lane and high >= lane:
                # Likewise how far the centres are from the wall. Corners are within `margin` of that.
                side_a = down * x - across * y
                side_b = side_a - turn * UNIT
                margin = _HALF * (abs(across) + abs(down))
                if (side_a > margin and side_b < -margin) or (side_a < -margin and side_b > margin):
                    return [number], True
            numbers.append(number)
    return numbers, False


def _along_lane(index: WallIndex, a: Square, b: Square) -> Iterator[int]:
    """The walls in each of a chain of small rectangles that covers the lane from A to B."""
    (left, top), run, rise = a, b[0] - a[0], b[1] - a[1]
    parts = max(abs(run), abs(rise)) // _STRIDE + 1
    for near in range(parts):
        far = near + 1
        x1, x2 = (run * near, run * far) if run > 0 else (run * far, run * near)
        y1, y2 = (rise * near, rise * far) if rise > 0 else (rise * far, rise * near)
        # Round outwards: `-(-n // parts)` rounds up.
        columns = index.columns.between(left + x1 // parts, left - (-x2 // parts))
        yield columns & index.rows.between(top + y1 // parts, top - (-y2 // parts))
