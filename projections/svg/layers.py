"""A map's plan and its fog, as SVG paths. One unit is one square."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from ...journal.fog import Fog
from ...journal.maps import Area, Door, Map, Segment, Square, Strips
from ..board.grid.masks import Mask, mask_of_strips, strips_in, unpacked
from ..board.grid.solid import outline
from .backdrop import Cover
from .behind_walls import behind_walls

_OPENINGS = ("open-windows", "windows", "open-doors", "doors", "secret-windows", "secret-doors")
LAYERS = (
    *("floor", "shadow", "cover", "grid", "remembered", "unknown", "behind-walls", "solid"),
    *("secret-areas", "walls", *_OPENINGS, "trail"),
)
"""The names of the layers, in drawing order."""

_PARTS_KEPT = 2**14


def plan_layers(laid: Map) -> dict[str, str]:
    ground = _ground(laid.areas, laid.width)
    return {
        "floor": f"M0 0h{laid.width}v{laid.height}H0z",
        **{kind: boxes(strips_in(ground[kind], laid.width)) for kind in ("shadow", "cover")},
        "solid": boxes(laid.solid),
        "grid": "".join(
            [f"M{x} 0v{laid.height}" for x in range(1, laid.width)]
            + [f"M0 {y}h{laid.width}" for y in range(1, laid.height)]
        ),
        "secret-areas": _lines(outline(secret_ground(laid))),
        "walls": _lines(laid.walls),
        **{layer: _lines(door.bounds for door in laid.doors if _layer_of(door) == layer) for layer in _OPENINGS},
    }


def fog_layers(fog: Fog, laid: Map) -> dict[str, str]:
    """The paths of the remembered and the unknown squares.

    Fog changes at most steps, so these are kept short: each strip is one line, which the style sheet makes a square
    wide.
    """
    known, everything = unpacked(fog.known), (1 << laid.width * laid.height) - 1
    layers = {"remembered": known & ~unpacked(fog.sight), "unknown": everything & ~known}
    return {layer: "".join(map(_row, rows_of(squares, laid), range(laid.height))) for layer, squares in layers.items()}


@lru_cache(1)
def behind_walls_layer(laid: Map, known: bytes) -> str:
    """Fog over the parts of known squares that lie behind a wall. `laid` is the map as players remember it."""
    lines = (*laid.walls, *(door.bounds for door in laid.doors if door.closed and not door.window))
    cover = Cover((laid.width, laid.height), unpacked(known), remembered=lines)
    shapes = (" ".join(f"{x:.2f} {y:.2f}" for x, y in shape) for shape in behind_walls(cover, unpacked(known)))
    return "".join(f"M{shape}z" for shape in dict.fromkeys(shapes))


def rows_of(squares: Mask, laid: Map) -> list[Mask]:
    whole_row = (1 << laid.width) - 1
    return [squares >> y * laid.width & whole_row for y in range(laid.height)]


def secret_ground(laid: Map) -> Strips:
    """The squares whose ground is not what players take it for."""
    if not any(area.secret for area in laid.areas):
        return ()
    real = _ground(laid.areas, laid.width)
    public = _ground((area for area in laid.areas if not area.secret), laid.width)
    return strips_in((real["shadow"] ^ public["shadow"]) | (real["cover"] ^ public["cover"]), laid.width)


def through(squares: Sequence[Square]) -> str:
    """A path through the middle of each square. It has a point only where it turns."""
    steps = [None, *((x - from_x, y - from_y) for (from_x, from_y), (x, y) in pairwise(squares)), ()]
    turns = (square for square, (into, out_of) in zip(squares, pairwise(steps), strict=True) if into != out_of)
    return "M" + " ".join(f"{x}.5 {y}.5" for x, y in turns)


def _layer_of(door: Door) -> str:
    if not door.closed:
        return f"open-{door.kind}s"
    return f"secret-{door.kind}s" if door.secret else f"{door.kind}s"


def _ground(areas: Iterable[Area], width: int) -> dict[str, Mask]:
    """The squares of shadow and of cover. A later area lies over an earlier one."""
    ground = {"shadow": 0, "cover": 0}
    for area in areas:
        (left, right), (top, bottom) = map(sorted, zip(area.first, area.last, strict=True))
        squares = mask_of_strips(tuple((left, y, right - left + 1) for y in range(top, bottom + 1)), width)
        ground = {kind: had | squares if kind == area.kind else had & ~squares for kind, had in ground.items()}
    return ground


def boxes(strips: Strips) -> str:
    """A path that fills some strips. Equal strips that lie one under another are joined into one rectangle."""
    tops: dict[tuple[int, int, int], int] = {}
    for x, y, length in strips:
        tops[x, y, length] = tops.pop((x, y - 1, length), y)
    return "".join(f"M{x} {top}h{length}v{y - top + 1}h-{length}z" for (x, y, length), top in tops.items())


def _lines(segments: Iterable[Segment]) -> str:
    return "".join(map(_line, segments))


@lru_cache(_PARTS_KEPT)
def _line(segment: Segment) -> str:
    return "M{:g} {:g} {:g} {:g}".format(*(round(end, 2) + 0.0 for end in segment))


@lru_cache(_PARTS_KEPT)
def _row(squares: Mask, y: int) -> str:
    return "".join(f"M{x} {y}h{length}" for x, _, length in strips_in(squares, squares.bit_length() or 1))
