"""Drawing a map as SVG paths. One unit is one square."""

from collections.abc import Iterable
from itertools import groupby

from ..journal.maps import Area, Door, Map, Segment, Square

_OPENINGS = ("open-windows", "windows", "open-doors", "doors", "secret-windows", "secret-doors")
LAYERS = ("floor", "shadow", "cover", "grid", "walls", *_OPENINGS, "trail")
"""In drawing order."""


def layers(laid: Map) -> dict[str, str]:
    ground = _ground(laid.areas)
    return {
        "floor": f"M0 0h{laid.width}v{laid.height}H0z",
        "shadow": _squares(square for square, kind in ground.items() if kind == "shadow"),
        "cover": _squares(square for square, kind in ground.items() if kind == "cover"),
        "grid": "".join(
            [f"M{x} 0v{laid.height}" for x in range(1, laid.width)]
            + [f"M0 {y}h{laid.width}" for y in range(1, laid.height)]
        ),
        "walls": _lines(laid.walls),
        **{layer: _lines(door.bounds for door in laid.doors if _layer_of(door) == layer) for layer in _OPENINGS},
    }


def trail(squares: Iterable[Square]) -> str:
    """A path through the middle of each square."""
    return "M" + " ".join(f"{x}.5 {y}.5" for x, y in squares)


def _layer_of(door: Door) -> str:
    if not door.closed:
        return f"open-{door.kind}s"
    return f"secret-{door.kind}s" if door.secret else f"{door.kind}s"


def _ground(areas: Iterable[Area]) -> dict[Square, str]:
    """A later area lies over an earlier one."""
    ground: dict[Square, str] = {}
    for area in areas:
        (left, right), (top, bottom) = map(sorted, zip(area.first, area.last, strict=True))
        ground |= {(x, y): area.kind for x in range(left, right + 1) for y in range(top, bottom + 1)}
    return ground


def _squares(squares: Iterable[Square]) -> str:
    """One box for each run along a row."""
    in_rows = enumerate(sorted((y, x) for x, y in squares))
    runs = ([square for _, square in run] for _, run in groupby(in_rows, lambda at: (at[1][0], at[1][1] - at[0])))
    return "".join(f"M{run[0][1]} {run[0][0]}h{len(run)}v1h-{len(run)}z" for run in runs)


def _lines(segments: Iterable[Segment]) -> str:
    return "".join("M{:g} {:g} {:g} {:g}".format(*(round(end, 2) for end in segment)) for segment in segments)
