"""The battle map, drawn from a `Status` alone: the players' status can draw only what the players know."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from msgspec import UNSET
from msgspec.structs import replace
from rich.console import Group, RenderableType
from rich.segment import Segment, Segments
from rich.style import Style
from rich.text import Text

from .....engine import Status
from .....journal.maps import Map, Square
from .....projections.formatting import square
from .canvas import STOP, WATCHED_INK, Canvas, Ink, Scale, Viewport
from .fog import mark_last_seen, veil
from .legend import labels, legend

_SCALES = (Scale(4, 2), Scale(3, 2), Scale(2, 2), Scale(3, 1), Scale(2, 1))
"""The scales at which a map can be drawn, largest first."""
_MOST_ROWS = 64
"""The most rows of squares that are drawn when no height is given."""
_RULER_STEP = 5
_BLANK = Ink(" ")


class Grid(NamedTuple):
    """The squares that are drawn, with their rulers and no legend."""

    rows: list[list[Segment]]
    labels: dict[str, Ink]
    """The labels of the pieces on those squares, by name."""
    cropped: str
    """A note that says which part of the map is drawn. It is empty for the whole map."""


def draw_map(status: Status, width: int) -> RenderableType:
    """The map and its legend. A map that does not fit is cropped around the party."""
    laid = status.map
    if laid is None:
        return Group()
    grid = draw_grid(status, laid, width, None)
    notes = [*([Text(grid.cropped, "dim")] if grid.cropped else []), *legend(status, laid, grid.labels, width)]
    for note in notes:
        note.truncate(width, overflow="ellipsis")
    return Group(Segments([segment for row in grid.rows for segment in (*row, Segment.line())]), *notes)


def draw_grid(
    status: Status, laid: Map, width: int, height: int | None, *, watched: bool = False, focus: str | None = None
) -> Grid:
    """Draw the map at the largest scale that shows it whole, or else at the smallest, cropped around `focus`."""
    whole = Viewport(range(laid.width), range(laid.height))
    scales = _scales_for(laid, short=height is not None)
    scale = next((s for s in scales if _fitted(laid, s, width, height) == whole), scales[-1])
    viewport, cropped = _fitted(laid, scale, width, height), ""
    if viewport != whole:
        viewport = _centred(viewport, laid, _squares_to_show(status, focus))
        first, last = (square((viewport.xs[end], viewport.ys[end])) for end in (0, -1))
        cropped = f"Cropped: {first} to {last} of {laid.width}x{laid.height}"
    inks = labels(status, scale.room)
    rows = _ruled(_painted(status, Canvas(laid, viewport, scale), inks, watched), laid, viewport, scale)
    in_view = {name: ink for name, ink in inks.items() if (at := status.pieces[name].at) and viewport.holds(at)}
    return Grid([list(_segments(row[:width])) for row in rows], in_view, cropped)


def least_size(laid: Map) -> tuple[int, int]:
    """The width and height that the whole map takes at its smallest."""
    scale = _SCALES[-1]
    return _margin(laid) + 1 + laid.width * scale.columns, _ruler_rows(laid, scale) + 1 + laid.height * scale.rows


def _scales_for(laid: Map, *, short: bool) -> list[Scale]:
    """The scales that suit this map.

    At one row for each square, a wall between two rows is hard to read, so that scale is used only if rows are `short`,
    or for a text map, which has no such walls.
    """
    if laid.solid and not laid.walls and all(door.fills for door in laid.doors):
        return [scale for scale in _SCALES if scale != Scale(2, 2)]
    return [scale for scale in _SCALES if short or scale.rows == 2]


def _painted(status: Status, canvas: Canvas, inks: dict[str, Ink], watched: bool) -> Canvas:
    if watched:
        from .....engine.queries import watched_squares  # only the table screen needs the geometry of sight

        canvas.dot(watched_squares(status), WATCHED_INK)
    canvas.dot({stop for piece in status.pieces.values() for stop in piece.route}, Ink(STOP, "red"))
    mark_last_seen(canvas, status)
    on_top = {at: ink for name, ink in reversed(inks.items()) if (at := status.pieces[name].at)}
    for at, ink in on_top.items():
        canvas.write(at, ink)
    if status.entry is not UNSET:
        canvas.number_doors()
    canvas.name_rooms()
    veil(canvas, status)
    return canvas


def _fitted(laid: Map, scale: Scale, width: int, height: int | None) -> Viewport:
    """As much of the map as there is room for, from the top left."""
    across = (width - _margin(laid) - 1) // scale.columns
    down = _MOST_ROWS if height is None else (height - _ruler_rows(laid, scale) - 1) // scale.rows
    return Viewport(range(max(min(across, laid.width), 1)), range(max(min(down, laid.height), 1)))


def _squares_to_show(status: Status, focus: str | None) -> list[list[Square]]:
    """Sets of squares for a cropped map to show, largest first. The last is used even if it does not fit."""
    everyone = [piece.at for piece in status.pieces.values() if piece.at]
    party = [piece.at for piece in status.pieces.values() if piece.at and piece.kind == "pc"]
    if focus in status.pieces and (at := status.pieces[focus].at):
        return [everyone, [*party, at], [at]]
    return [squares for squares in (everyone, party, (party or everyone)[:1]) if squares]


def _centred(viewport: Viewport, laid: Map, choices: list[list[Square]]) -> Viewport:
    """Move the viewport so that it is centred on the first of these sets of squares that it can hold."""

    def around(span: range, places: tuple[int, ...], size: int) -> range:
        start = max(min((min(places) + max(places) + 1 - len(span)) // 2, size - len(span)), 0)
        return range(start, start + len(span))

    for squares in choices:
        xs, ys = zip(*squares, strict=True)
        viewport = Viewport(around(viewport.xs, xs, laid.width), around(viewport.ys, ys, laid.height))
        if all(map(viewport.holds, squares)):
            break
    return viewport


def _margin(laid: Map) -> int:
    return len(str(laid.height - 1)) + 1


def _ruler_rows(laid: Map, scale: Scale) -> int:
    return 1 if len(str(laid.width - 1)) <= scale.room or scale.rows == 1 else 2


def _ruled(canvas: Canvas, laid: Map, viewport: Viewport, scale: Scale) -> Iterator[list[Ink]]:
    """The canvas's rows, with coordinates along the top and the left.

    If column numbers would touch, each shows its last digit and every fifth is written in full above. At one row for
    each square, only every second is shown.
    """
    margin = _margin(laid)
    if len(str(laid.width - 1)) <= scale.room:
        rulers = ["".join(f"{x:^{scale.room}} " for x in viewport.xs)]
    elif scale.rows == 1:
        rulers = ["".join(f"{x:<{2 * scale.columns}}" for x in viewport.xs[:-1:2])]
    else:
        marked = viewport.xs[-viewport.xs.start % _RULER_STEP :: _RULER_STEP]
        lead = " " * (-viewport.xs.start % _RULER_STEP * scale.columns + (scale.room - 1) // 2)
        rulers = [
            lead + "".join(f"{x:<{_RULER_STEP * scale.columns}}" for x in marked),
            "".join(f"{x % 10:^{scale.room}} " for x in viewport.xs),
        ]
    for ruler in rulers:
        yield [Ink(letter, "dim") for letter in " " * (margin + 1) + ruler]
    for y, row in canvas.rows():
        yield [*(Ink(letter, "dim") for letter in f"{'' if y is None else y:>{margin - 1}} "), *row]


def _segments(row: list[Ink]) -> Iterator[Segment]:
    """Group a row into runs of one style, since each run costs an escape code.

    A space joins the run before it, unless that style would make it visible.
    """
    while row and row[-1].text == " ":
        row.pop()
    run, style = list[str](), ""
    for ink in row:
        if ink.style != style and not (ink == _BLANK and _hides_blanks(style)):
            yield Segment("".join(run), Style.parse(style) if style else None)
            run, style = [], ink.style
        run.append(ink.text)
    yield Segment("".join(run), Style.parse(style) if style else None)


@cache
def _hides_blanks(style: str) -> bool:
    parsed = Style.parse(style or "none")
    return not (parsed.reverse or parsed.underline or parsed.strike or parsed.bgcolor)


class GridCache:
    """A cache of the map as last drawn. Drawing is the slowest part of a frame, and most lines move nobody."""

    def __init__(self, *, watched: bool = False) -> None:
        self.watched = watched
        """Whether the squares that guards see are marked."""
        self._status: Status | None = None
        self._drawn: dict[tuple[int, int, str | None], Grid] = {}

    def draw(self, status: Status, laid: Map, width: int, height: int, focus: str | None) -> Grid:
        """Draw the map, or reuse it.

        It is drawn from the cache's key, so it can depend on nothing that the key lacks.
        """
        status = _what_the_map_shows(status)
        if status != self._status:
            self._status, self._drawn = status, {}
        grid = self._drawn.get((width, height, None))
        if grid is None or (grid.cropped and focus):  # only a cropped map follows the focus
            grid = self._drawn.get((width, height, focus))
        if grid is None:
            grid = draw_grid(status, laid, width, height, watched=self.watched, focus=focus)
            self._drawn[width, height, focus if grid.cropped else None] = grid
        return grid


def _what_the_map_shows(status: Status) -> Status:
    """The status without the values that change on most lines and are not drawn on the map."""
    pieces = {
        name: replace(piece, pools={}, wounds=None, timers={}, readout="", known_by={})
        for name, piece in status.pieces.items()
    }
    return replace(status, entry=status.entry and 1, encounter=None, meters={}, pieces=pieces)
