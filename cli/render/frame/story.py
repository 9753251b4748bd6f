"""The end of the story. The latest step gives up its narration to fit, and never a change of state."""

from collections.abc import Sequence
from functools import cached_property

from rich.text import Text

from ....engine import Step
from ....journal import events as ev
from ..fitting import MORE, clipped, wrapped
from ..story import beat_line, step_lines

_ON_THE_BOARD = (ev.Compared, ev.Moved, ev.Joined, ev.WallsBuilt, ev.AreaMarked, ev.RouteSet, ev.Acted, ev.Noted)
"""What the line itself or the board shows anyway, and the sums behind a result."""
_NARRATION = (*_ON_THE_BOARD, ev.Rolled)
"""All else counts as a change, so a new kind of event is kept."""

_LEFT_OUT = ((), (ev.Compared,), _ON_THE_BOARD, _NARRATION)
_ALL, _WITH_ROLLS, _CHANGES = 0, 2, 3


class Story:
    def __init__(self, steps: Sequence[Step]) -> None:
        self._steps = steps
        self._run_together: dict[tuple[int, int], list[Text]] = {}

    def least_rows(self, width: int) -> int:
        """For the latest step's changes."""
        return len(self._condensed(_CHANGES, width))

    def fair_rows(self, width: int) -> int:
        """For its changes and its rolls."""
        return len(self._condensed(_WITH_ROLLS, width))

    def changes(self) -> Text:
        return self._sentences(_CHANGES)

    def rows(self, width: int, height: int) -> list[Text]:
        """Only as much as fits is laid out, from the end."""
        if not self._steps or height < 1:
            return []
        rows = self._latest(width, height)
        for line in (line for step in reversed(self._steps[:-1]) for line in reversed(_lines(step))):
            if len(rows) >= height or len(rows) + len(more := wrapped(line, width)) > height:
                break
            rows[:0] = more
        return rows

    def _latest(self, width: int, height: int) -> list[Text]:
        if len(self._told) <= height:
            rows = [row for line in _lines(self._steps[-1]) for row in wrapped(line, width)]
            if len(rows) <= height:
                return rows
        for level in range(len(_LEFT_OUT)):
            if len(rows := self._condensed(level, width)) <= height and self._kept(level):
                return rows
        rows = self._condensed(_CHANGES if self._kept(_CHANGES) else _ALL, width)
        if len(rows) <= height:
            return rows
        return [*rows[: height - 1], clipped(Text.assemble(rows[height - 1], " ", self._more), width)]

    @cached_property
    def _told(self) -> list[tuple[ev.Event, Text]]:
        return [(beat.event, beat_line(beat)) for step in self._steps[-1:] for beat in step.beats if beat.text]

    @property
    def _more(self) -> Text:
        return Text(MORE if self._steps[-1].entry is None else f"{MORE}\xa0`why`", "dim")

    def _kept(self, level: int) -> list[Text]:
        has_numbers = level and self._steps and self._steps[-1].entry is not None  # players have only the word
        left_out = (*_LEFT_OUT[level], ev.WoundsShown) if has_numbers else _LEFT_OUT[level]
        return [line for event, line in self._told if not isinstance(event, left_out)]

    def _sentences(self, level: int) -> Text:
        entry, kept = self._steps[-1].entry, self._kept(level)
        number = [] if entry is None else [Text(f"#{entry}", "bold blue")]
        return Text(" ").join([*number, *kept, *[self._more] * (len(kept) < len(self._told))])

    def _condensed(self, level: int, width: int) -> list[Text]:
        key = len(self._kept(level)), width
        if self._steps and key not in self._run_together:
            self._run_together[key] = wrapped(self._sentences(level), width)
        return self._run_together.get(key, [])


def _lines(step: Step) -> list[Text]:
    lines = list(step_lines(step))
    if step.entry is not None and [type(event) for event in step.events] == [ev.Noted]:
        return [lines[0].split(" ")[0] + lines[1][1:]]  # its line would only say it twice
    return lines
