"""The legend beside a frame's map: the NPCs and tokens with their labels, then as much of the key as fits."""

from collections.abc import Container
from typing import NamedTuple

from msgspec import UNSET
from rich.text import Text

from .....journal.maps import Map
from .....projections.description import last_seen_places
from ....output import plain
from ..fitting import packed
from ..map.canvas import ROOM_STYLE
from ..map.draw import Grid
from ..map.legend import key, notes
from ..roster import Roster
from .pieces import bare_rows, other_rows


class FittedLegend(NamedTuple):
    lines: list[Text]
    left_over: list[Text]
    """The entries of the map's key that did not fit."""


class Legend(NamedTuple):
    laid: Map
    grid: Grid
    roster: Roster
    """The roster, holding the labels that this grid uses."""
    idle: Container[str]
    watched: bool
    bare: bool
    """Whether the legend gives only the pieces' names."""

    def fitted(self, width: int, usual: int, most: int) -> FittedLegend | None:
        """Fit the legend in `usual` rows. Only the pieces may take more. Returns None if they need over `most`."""
        status, laid, needed = self.roster.status, self.laid, self._needed()
        last = packed(needed, width, indent=1)
        if self.bare:
            lines = bare_rows(self.roster, width, most - len(last))
        else:
            lines = other_rows(self.roster, self.idle, width, usual - len(last), most - len(last))
        if lines is None or len(lines) + len(last) > most:
            return None
        lost = (plain(f"{name} last seen {where}", "dim") for name, where in last_seen_places(status).items())
        lines += packed(lost, width, indent=1)[: max(usual - len(lines) - len(last), 0)]
        marks, room = list(key(status, laid, self.watched)), usual - len(lines)
        rooms = [plain(each.name, ROOM_STYLE) for each in laid.rooms]  # the map can cut their names short
        for shown, more in ((marks, notes(status, laid)), (marks, rooms), ([], rooms)) if room > 0 else ():
            if len(fuller := packed([*needed, *shown, *more], width, indent=1)) <= room:
                return FittedLegend(lines + fuller, [] if shown else marks)
        return FittedLegend(lines + last, marks)

    def _needed(self) -> list[Text]:
        """The notes that a legend always has: that the map is cropped, and what its numbers mean."""
        needed, doors = [Text("map cropped", "dim")] if self.grid.cropped else [], self.laid.doors
        if doors and self.roster.status.entry is not UNSET:  # players' doors have no numbers
            needed.append(Text(f"{doors[0].id}–{doors[-1].id} doors" if doors[1:] else f"{doors[0].id} door", "yellow"))
        return needed
