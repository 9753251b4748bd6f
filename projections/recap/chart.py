"""A replay's chart: a lane for each meter and PC, with a line for each value and a strip of the PC's states.

Along a lane, frame N runs from N to N + 1. Up it, 0 is the top and `HEIGHT` the bottom.
"""

from collections.abc import Hashable
from itertools import pairwise
from typing import Generic, TypeVar

from msgspec import Struct

from ...journal.pieces import AWAY, Gauge, Piece
from ..formatting import words
from .page_cards import pools_of
from .piece_phrases import marked

HEIGHT = 100

T = TypeVar("T", bound=Hashable)


class Series(Generic[T]):
    """A value over the frames, kept as its changes. It is None while its owner is off the board."""

    def __init__(self) -> None:
        self._changes: dict[int, T | None] = {}
        self._latest: T | None = None

    def note(self, frame: int, value: T | None) -> None:
        if value != self._latest:
            self._changes[frame] = self._latest = value

    def runs(self, frames: int) -> list[tuple[int, int, T]]:
        """Each run of one value, as its first frame, the frame after its last, and the value."""
        changes = pairwise([*self._changes.items(), (frames, None)])
        return [(start, stop, value) for (start, value), (stop, _) in changes if value is not None]


class Curve(Struct):
    """One value over time, as an SVG path."""

    name: str
    path: str
    area: str
    """The same path closed along the bottom of the lane, so that it can be filled."""
    first: int
    last: int


class Strip(Struct):
    """All the stretches that a PC spent in one state."""

    state: str
    danger: int
    path: str


class Lane(Struct):
    name: str
    top: int
    lines: list[Curve]
    strips: list[Strip]
    secret: bool


class LaneBuilder:
    """Collects the values and states of one lane, frame by frame."""

    def __init__(self, name: str) -> None:
        self.name, self.secret = name, False
        self._most: dict[str, int] = {}
        self._values: dict[str, Series[int]] = {}
        self.states: Series[tuple[str, int]] = Series()

    def note(self, frame: int, gauges: dict[str, Gauge]) -> None:
        for name, gauge in gauges.items():
            if name not in self._values:
                self._values[name] = Series()
            self._most[name] = gauge.max or 0
        for name, series in self._values.items():
            series.note(frame, gauges[name].value if name in gauges else None)

    def lane(self, frames: int) -> Lane:
        """Build the lane. A value that never changes gets no line, since its card shows it."""
        all_runs = {name: series.runs(frames) for name, series in self._values.items()}
        drawn = {name: runs for name, runs in all_runs.items() if len({value for *_, value in runs}) > 1}
        values = [value for runs in drawn.values() for *_, value in runs]
        top, bottom = max([1, *values, *(self._most[name] for name in drawn)]), min([0, *values])
        strips: dict[tuple[str, int], list[str]] = {}
        for start, stop, state in self.states.runs(frames):
            strips.setdefault(state, []).append(f"M{start} 0H{stop}v1H{start}z")
        return Lane(
            self.name,
            top,
            [_curve(name, runs, top, bottom) for name, runs in drawn.items()],
            [Strip(*state, "".join(boxes)) for state, boxes in strips.items()],
            self.secret,
        )


class ChartBuilder:
    """Builds the lanes of a chart: the meters first, then the NPCs' pools added up, then the PCs."""

    def __init__(self) -> None:
        self._meters: dict[str, LaneBuilder] = {}
        self._npcs = LaneBuilder("NPCs, in all")
        self._npc_pools: dict[str, dict[str, Gauge]] = {}
        self._pcs: list[LaneBuilder] = []

    def rename(self, before: str, after: str) -> None:
        if lane := self._lane_of(before):
            lane.name = after

    def note_meter(self, frame: int, name: str, meter: Gauge | None) -> None:
        lane = self._meters.get(name) or self._meters.setdefault(name, LaneBuilder(name))
        if meter:
            lane.secret = meter.visibility != "public"
        lane.note(frame, {name: meter} if meter else {})

    def note_piece(self, frame: int, piece: Piece, danger: int) -> None:
        if piece.kind == "npc":
            self._note_npc(frame, piece.name, {} if AWAY in piece.conditions else pools_of(piece))
        elif piece.kind == "pc":
            if not (lane := self._lane_of(piece.name)):
                self._pcs.append(lane := LaneBuilder(piece.name))
            lane.note(frame, {_line_name(pool, gauge): gauge for pool, gauge in pools_of(piece).items()})
            is_there = piece.state and AWAY not in piece.conditions
            lane.states.note(frame, (words(piece.state), danger) if is_there else None)
            lane.secret = piece.secret

    def note_leaving(self, frame: int, piece: Piece) -> None:
        if piece.kind == "npc":
            self._note_npc(frame, piece.name, {})
        elif piece.kind == "pc" and (lane := self._lane_of(piece.name)):
            lane.note(frame, {})
            lane.states.note(frame, None)

    def lanes(self, frames: int) -> list[Lane]:
        lanes = (builder.lane(frames) for builder in (*self._meters.values(), self._npcs, *self._pcs))
        return [lane for lane in lanes if lane.lines or lane.strips]

    def _lane_of(self, pc: str) -> LaneBuilder | None:
        return next((lane for lane in self._pcs if lane.name == pc), None)

    def _note_npc(self, frame: int, name: str, pools: dict[str, Gauge]) -> None:
        if pools == self._npc_pools.get(name, {}):
            return
        self._npc_pools[name] = pools
        totals: dict[str, int] = {}
        for held in self._npc_pools.values():
            for pool, gauge in held.items():
                line = _line_name(pool, gauge)
                totals[line] = totals.get(line, 0) + gauge.value
        self._npcs.note(frame, {line: Gauge(total) for line, total in totals.items()})


def _line_name(pool: str, gauge: Gauge) -> str:
    return marked(words(pool), gauge.visibility == "secret")


def _curve(name: str, runs: list[tuple[int, int, int]], top: int, bottom: int) -> Curve:
    heights = [(round(HEIGHT * (top - value) / (top - bottom)), stop) for _, stop, value in runs]
    steps = "".join(f"V{height}H{stop}" for height, stop in heights)
    start = runs[0][0]
    return Curve(
        name, f"M{start} {heights[0][0]}{steps}", f"M{start} {HEIGHT}{steps}V{HEIGHT}z", runs[0][2], runs[-1][2]
    )
