"""The latest part of the story, fitted to a frame. The latest step can lose narration, but never a change."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property

from rich.text import Text

from .....engine import Step
from .....journal import events as ev
from ..fitting import MORE, clipped, wrapped
from ..story import beat_line, step_lines

_SHOWN_ANYWAY = (ev.Acted, ev.Noted, ev.Moved, ev.Joined, ev.WallsBuilt, ev.AreaMarked, ev.RouteSet)
"""The events that the typed line or the board already shows."""


class _Priority(IntEnum):
    """How much a sentence matters. Where room is short, the lowest are left out first."""

    SUM = 0
    SHOWN_ANYWAY = 1
    GMS_ROLL = 2
    OPEN_ROLL = 3
    CHANGE = 4


def _priority(event: ev.Event, step: Step) -> _Priority:
    """Any event that is not listed here counts as a change, so that a new kind of event is never left out."""
    match event:
        case ev.Compared():
            return _Priority.SUM
        case ev.Rolled():
            return _Priority.OPEN_ROLL if event.visibility != "gm" or not event.piece else _Priority.GMS_ROLL
        case ev.WoundsShown() if step.entry is not None:  # the GM is also told the exact hit points
            return _Priority.SHOWN_ANYWAY
        case _:
            return _Priority.SHOWN_ANYWAY if isinstance(event, _SHOWN_ANYWAY) else _Priority.CHANGE


class Story:
    def __init__(self, steps: Sequence[Step]) -> None:
        self._steps = steps
        self._run_together: dict[tuple[int, int], list[Text]] = {}

    def least_rows(self, width: int) -> int:
        """How many rows the latest step's changes need."""
        return len(self._condensed(_Priority.CHANGE, width))

    def fair_rows(self, width: int) -> int:
        """How many rows the latest step's changes and rolls need."""
        return len(self._condensed(_Priority.GMS_ROLL, width))

    def changes(self) -> Text:
        return self._sentences(_Priority.CHANGE)

    def rows(self, width: int, height: int) -> list[Text]:
        """The last rows of the story. They are laid out from the end, so that earlier steps cost nothing."""
        rows = list(self.latest(width, height))
        for line in (line for step in reversed(self._steps[:-1]) for line in reversed(_lines(step))):
            if len(rows) >= height or len(rows) + len(more := wrapped(line, width)) > height:
                break
            rows[:0] = more
        return rows

    def latest(self, width: int, height: int) -> list[Text]:
        """As much of the latest step as fits."""
        if not self._steps or height < 1:
            return []
        if len(self._told) <= height:
            rows = [row for line in _lines(self._steps[-1]) for row in wrapped(line, width)]
            if len(rows) <= height:
                return rows
        for level in _Priority:
            if len(rows := self._condensed(level, width)) <= height and self._kept(level):
                return rows
        rows = self._condensed(_Priority.CHANGE if self._kept(_Priority.CHANGE) else _Priority.SUM, width)
        if len(rows) <= height:
            return rows
        return [*rows[: height - 1], clipped(Text.assemble(rows[height - 1], " ", self._more), width)]

    @cached_property
    def _told(self) -> list[tuple[_Priority, Text]]:
        return [
            (_priority(beat.event, step), beat_line(beat))
            for step in self._steps[-1:]
            for beat in step.beats
            if beat.text
        ]

    @property
    def _more(self) -> Text:
        return Text(MORE if self._steps[-1].entry is None else f"{MORE}\xa0`why`", "dim")

    def _kept(self, level: _Priority) -> list[Text]:
        return [line for priority, line in self._told if priority >= level]

    def _sentences(self, level: _Priority) -> Text:
        """The latest step's sentences of at least this priority, run together, with a mark if any are left out."""
        entry, kept = self._steps[-1].entry, self._kept(level)
        told = Text(" ").join([*kept, *[self._more] * (len(kept) < len(self._told))])
        return told if entry is None else Text.assemble((f"#{entry} ", "bold blue"), told)

    def _condensed(self, level: _Priority, width: int) -> list[Text]:
        key = len(self._kept(level)), width
        if self._steps and key not in self._run_together:
            self._run_together[key] = wrapped(self._sentences(level), width)
        return self._run_together.get(key, [])


def _lines(step: Step) -> list[Text]:
    lines = list(step_lines(step))
    if step.entry is not None and [type(event) for event in step.events] == [ev.Noted]:
        return [lines[0].split(" ")[0] + lines[1][1:]]  # a note's typed line would only repeat its text
    return lines
