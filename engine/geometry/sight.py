"""Line of sight, by the corner rule: A sees B if two clear lines join one point of A to two points of B.

The points of a square are usually its corners: see `viewpoints`. If B has only one, one clear line is enough.
A line that touches a wall or a closed door is blocked. A square always sees itself.

`solid` is the set of the index's lines that block sight: the walls, and the doors that are closed.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec import Struct

from ...journal.maps import DoorId, Segment, Square
from ...projections.board.grid.lines import UNIT, ExactLine, Point, to_segment, touches
from .viewpoints import INSET, name_of, viewpoints
from .wall_index import WallIndex

_HALF = UNIT // 2 - INSET
"""The distance from the centre of a square to its inset corners, along each axis."""

_STRIDE = 5
"""How many squares of the lane are searched at a time.

Most searches end at a wall near A, so far walls are never fetched.
"""


class Clear(Struct, frozen=True):
    """A sees B: `lines` run from A's point `eye` to the `targets` of B. They pass through `windows`."""

    eye: str
    targets: tuple[str, ...]
    lines: tuple[Segment, ...]
    windows: tuple[DoorId, ...] = ()


class Blocked(Struct, frozen=True):
    """A does not see B: `walls` and `doors` leave none of A's `eyes` enough clear lines to B's `targets`."""

    walls: tuple[Segment, ...]
    doors: tuple[DoorId, ...]
    eyes: tuple[str, ...]
    targets: tuple[str, ...]


def sees(index: WallIndex, solid: int, a: Square, b: Square) -> bool:
    numbers, blocks_all = _walls_in_the_way(index, solid, a, b)
    if blocks_all or not numbers:
        return not blocks_all
    walls = [index.lines[number] for number in numbers]
    return bool(_clear_lines(viewpoints(index, solid, a), viewpoints(index, solid, b), walls))


def explain(
    index: WallIndex, solid: int, a: Square, b: Square, door_of_line: Mapping[int, DoorId], windows: Collection[DoorId]
) -> Clear | Blocked:
    """Why A sees B, or why not.

    `door_of_line` says which of the index's lines belong to doors, and `windows` which of those doors are windows.
    """
    if a == b:
        solid = 0
    eyes, targets = viewpoints(index, solid, a), viewpoints(index, solid, b)
    walls = {number: index.lines[number] for number in _walls_in_the_way(index, solid, a, b)[0]}
    if clear := _clear_lines(eyes, targets, list(walls.values())):
        panes = [(door, index.lines[number]) for number, door in door_of_line.items() if door in windows]
        return Clear(
            eye=name_of(clear[0][:2], a),
            targets=tuple(name_of(line[2:], b) for line in clear),
            lines=tuple(map(to_segment, clear)),
            windows=tuple({door: None for door, pane in panes if any(touches(line, pane) for line in clear)}),
        )
    blamed = _blame(eyes, targets, walls)
    return Blocked(
        walls=tuple(to_segment(walls[number]) for number in blamed if number not in door_of_line),
        doors=tuple({door_of_line[number]: None for number in blamed if number in door_of_line}),
        eyes=tuple(name_of(eye, a) for eye in eyes),
        targets=tuple(name_of(target, b) for target in targets),
    )


def _lines_needed(targets: Sequence[Point]) -> int:
    return 2 if len(targets) > 1 else 1


def _blame(eyes: Sequence[Point], targets: Sequence[Point], walls: dict[int, ExactLine]) -> list[int]:
    """A few walls that together block the sight, for the explanation.

    They are chosen greedily: each is the wall that blocks most of the remaining lines, and of those the nearest.
    """
    blamed: list[int] = []
    fans = [[eye + target for target in targets] for eye in eyes]
    while fans := [fan for fan in fans if len(fan) >= _lines_needed(targets)]:
        lines = [line for fan in fans for line in fan]
        blocks = {number: sum(touches(line, wall) for line in lines) for number, wall in walls.items()}
        blamed.append(max(blocks, key=blocks.__getitem__))
        fans = [[line for line in fan if not touches(line, walls[blamed[-1]])] for fan in fans]
    return blamed


def _clear_lines(eyes: Sequence[Point], targets: Sequence[Point], walls: list[ExactLine]) -> list[ExactLine]:
    """The clear lines from one eye, as many as sight needs, or an empty list if no eye has enough.

    This reorders `walls`.
    """
    needed = _lines_needed(targets)
    for eye in eyes:
        clear: list[ExactLine] = []
        spare = len(targets) - needed
        for target in targets:
            line = eye + target
            for wall in walls:
                if touches(line, wall):
                    if wall is not walls[0]:  # What blocked this line is likely to block the next.
                        walls.remove(wall)
                        walls.insert(0, wall)
                    spare -= 1
                    break
            else:
                clear.append(line)
                if len(clear) == needed:
                    return clear
            if spare < 0:
                break
    return []


def _walls_in_the_way(index: WallIndex, solid: int, a: Square, b: Square) -> tuple[list[int], bool]:
    """The walls that may block a line from A to B, starting with those near A, and False. If one wall blocks all
    sixteen lines, this returns that wall alone, and True.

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
