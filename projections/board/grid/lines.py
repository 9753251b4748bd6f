"""Lines in whole thousandths of a square, so that whether two of them touch has an exact answer."""

from ....journal.maps import Segment, Square

DECIMALS = 3
UNIT: int = 10**DECIMALS
"""The side of a square, in the units of these lines."""
HAIRLINE = UNIT // 10
"""Lines that are less than this apart were meant to meet."""

Point = tuple[int, int]
ExactLine = tuple[int, int, int, int]
"""x1, y1, x2, y2."""


def to_line(segment: Segment) -> ExactLine:
    x1, y1, x2, y2 = segment
    return round(x1 * UNIT), round(y1 * UNIT), round(x2 * UNIT), round(y2 * UNIT)


def to_segment(line: ExactLine) -> Segment:
    x1, y1, x2, y2 = line
    return x1 / UNIT, y1 / UNIT, x2 / UNIT, y2 / UNIT


def centre_of(square: Square) -> Point:
    return square[0] * UNIT + UNIT // 2, square[1] * UNIT + UNIT // 2


def nearest_point(point: Point, line: ExactLine) -> tuple[float, float]:
    """The point on a line that is nearest to the given point."""
    x1, y1, x2, y2 = line
    run, rise = x2 - x1, y2 - y1
    share = min(max(((point[0] - x1) * run + (point[1] - y1) * rise) / (run * run + rise * rise or 1), 0), 1)
    return x1 + run * share, y1 + rise * share


def touches(line: ExactLine, other: ExactLine) -> bool:
    """Whether the two share a point, their ends included. Either may have no length."""
    ax, ay, bx, by = line
    cx, cy, dx, dy = other
    run, rise = bx - ax, by - ay
    side_c = run * (cy - ay) - rise * (cx - ax)
    side_d = run * (dy - ay) - rise * (dx - ax)
    if side_c * side_d > 0:
        return False
    run, rise = dx - cx, dy - cy
    side_a = run * (ay - cy) - rise * (ax - cx)
    side_b = run * (by - cy) - rise * (bx - cx)
    if side_a * side_b > 0:
        return False
    if side_a or side_b or side_c or side_d:
        return True
    # All four ends are in a row, and points in a row sort in their order along it.
    first, last = sorted(((ax, ay), (bx, by)))
    other_first, other_last = sorted(((cx, cy), (dx, dy)))
    return first <= other_last and other_first <= last
