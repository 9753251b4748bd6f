"""The chart: a lane for each meter and PC, with a line for each value and a strip of the PC's states.

Along a lane, frame N runs from N to N + 1. Up it, 0 is the top and `HEIGHT` the bottom.
"""

from collections.abc import Hashable
from itertools import pairwise
from typing import Generic, TypeVar

from msgspec import Struct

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
        """Each value with the frames at which it starts and stops."""
        changes = pairwise([*self._changes.items(), (frames, None)])
        return [(start, stop, value) for (start, value), (stop, _) in changes if value is not None]


class Curve(Struct):
    """One value over time, as an SVG path."""

    name: str
    path: str
    area: str
    """The same, closed along the bottom of the lane."""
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


class LaneBuilder:
    """Collects the values and states of one lane, frame by frame."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._most = 1
        self._values: dict[str, Series[int]] = {}
        self.states: Series[tuple[str, int]] = Series()

    def note(self, frame: int, values: dict[str, int], most: int = 0) -> None:
        self._most = max(self._most, most)
        for name in values:
            if name not in self._values:
                self._values[name] = Series()
        for name, series in self._values.items():
            series.note(frame, values.get(name))

    def lane(self, frames: int) -> Lane:
        """A value that stays at 0 gets no line, nor does one that never moves beside one that does."""
        all_runs = {name: series.runs(frames) for name, series in self._values.items()}
        drawn = {name: runs for name, runs in all_runs.items() if any(value for *_, value in runs)}
        drawn = {name: runs for name, runs in drawn.items() if len(runs) > 1} or drawn
        values = [value for runs in drawn.values() for *_, value in runs]
        top, bottom = max([self._most, *values]), min([0, *values])
        strips: dict[tuple[str, int], list[str]] = {}
        for start, stop, state in self.states.runs(frames):
            strips.setdefault(state, []).append(f"M{start} 0H{stop}v1H{start}z")
        return Lane(
            self.name,
            top,
            [_curve(name, runs, top, bottom) for name, runs in drawn.items()],
            [Strip(*state, "".join(boxes)) for state, boxes in strips.items()],
        )


def _curve(name: str, runs: list[tuple[int, int, int]], top: int, bottom: int) -> Curve:
    heights = [(round(HEIGHT * (top - value) / (top - bottom)), stop) for _, stop, value in runs]
    steps = "".join(f"V{height}H{stop}" for height, stop in heights)
    start = runs[0][0]
    return Curve(
        name, f"M{start} {heights[0][0]}{steps}", f"M{start} {HEIGHT}{steps}V{HEIGHT}z", runs[0][2], runs[-1][2]
    )
