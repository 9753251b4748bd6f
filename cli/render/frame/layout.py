"""Sharing out the rows and columns. The party and the turn come first, then the latest changes, then the map.

    With room beside the map     With little                  With no map
    heading, turn                heading, turn                heading, turn
    party     │ map              party     party              party
    ── story  │                  others │ map                 others
              │ others           ── story │                   ── story

Changes that do not fit the story's column run across the bottom instead, and the map is cropped to make way.
"""

from collections.abc import Container, Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from msgspec import UNSET
from rich.text import Text

from ....engine import Status, Step
from ....engine.session import idle_pieces, stirred_pieces
from ....journal.maps import Map
from ...output import plain
from ..board import last_seen
from ..fitting import packed, rule
from ..roster import Roster
from .heading import heading
from .pieces import other_rows, party_rows
from .rows import Row, beside, filled, row
from .story import Story

if TYPE_CHECKING:
    from ..map.draw import Grid

MapSize = Literal["beside", "large", "hidden"]

_PARTY_COLUMN, _SIDE_COLUMN = 44, 27
"""The least widths of what stands beside the map, with the party and without."""
_WIDE = 120
_LEAST_MAP, _LEAST_LEGEND = 4, 5
_USUAL_STORY, _SIDE_STORY, _MOST_FOR_ROLLS = 6, 5, 4


class Frame(NamedTuple):
    rows: list[Row]
    key: list[Text]
    """The meanings of the map's marks that found no room."""
    overflow: Text | None = None
    """The latest changes, if even the whole frame is too small for them."""


class Layout:
    """One board, to be drawn at one width. `focus` is the piece that a cropped map follows."""

    def __init__(
        self,
        status: Status,
        steps: Sequence[Step],
        width: int,
        *,
        changed: Container[str] = (),
        meter_moved: bool = False,
        focus: str | None = None,
        watched: bool = False,
    ) -> None:
        self._status, self._story, self._width = status, Story(steps), width
        self._meter_moved, self._focus, self._watched = meter_moved, focus, watched
        self._roster = Roster(status, changed=changed, stirred=stirred_pieces(status))
        self._idle = idle_pieces(status) - {focus}
        self._key: list[Text] = []

    def vitals(self, height: int) -> list[Row]:
        """What is always in view, in as few rows as it can be."""
        head = heading(self._status, self._width, meter_moved=self._meter_moved, tight=True)
        return _rows([*head, *party_rows(self._roster, self._width, 0, height // 4)], self._width)

    def frame(self, height: int, map_size: MapSize = "beside") -> Frame:
        laid, width, story = self._status.map if map_size != "hidden" else None, self._width, self._story
        tight = laid is not None and height < _least_size(laid)[1] + 2 + _USUAL_STORY
        head = _rows(heading(self._status, width, meter_moved=self._meter_moved, tight=tight), width)
        room = height - len(head)
        if laid and map_size == "beside" and (body := self._with_map(laid, room, with_story=True)):
            return Frame(head + body, self._key)
        told = max(story.least_rows(width), min(story.fair_rows(width), _MOST_FOR_ROLLS))
        if laid:
            draw = self._under_the_party if map_size == "large" else self._with_map
            if body := draw(laid, room - told, with_story=False):
                return Frame(head + body + filled(_rows(story.rows(width, told), width), width, told), self._key)
        return self._without_map(head, room, told)

    def _without_map(self, head: list[Row], height: int, told: int) -> Frame:
        width = self._width
        usual = height - max(told + 1, _USUAL_STORY, height // 3)
        others = sum(piece.kind != "pc" for piece in self._status.pieces.values())
        lines = party_rows(self._roster, width, usual - min(others, _LEAST_LEGEND), max(usual, height // 3))
        lines += other_rows(self._roster, self._idle, width, usual - len(lines))[: max(height - len(lines) - told, 0)]
        room = height - len(lines)
        overflow = self._story.changes() if self._story.least_rows(width) > room else None
        return Frame(head + filled(_rows(lines + self._told(width, room), width), width, height), [], overflow)

    def _with_map(self, laid: Map, height: int, *, with_story: bool) -> list[Row] | None:
        """None if the party, the legend or the latest changes would not fit."""
        width, least = self._width, _least_size(laid)[0]
        right = max(least, width * 3 // 5 if width >= _WIDE else width // 2)
        if width - right - 1 >= _PARTY_COLUMN:
            return self._beside_the_party(laid, right, height, with_story)
        return self._under_the_party(laid, height, min(right, width - _SIDE_COLUMN - 1), with_story=with_story)

    def _beside_the_party(self, laid: Map, right: int, height: int, with_story: bool) -> list[Row] | None:
        left = self._width - right - 1
        told = self._story.fair_rows(left) + 1 if with_story else 0
        for grid in self._grids(laid, right, min(height, max(_least_size(laid)[1], height - _LEAST_LEGEND - 2))):
            roster, under = self._roster._replace(labels=grid.labels), height - len(grid.rows)
            lines = party_rows(roster, left, height // 2, height * 2 // 3)
            if len(lines) + told > height:
                return None
            legend = self._legend(laid, grid, right, under) if under >= _LEAST_LEGEND else None
            if legend is None:
                usual = height - len(lines) - max(told, _USUAL_STORY * with_story)
                beneath = self._legend(laid, grid, left, usual, height - len(lines) - told)
                if beneath is None:
                    continue
                lines += beneath
            lines += self._told(left, height - len(lines)) if with_story else []
            return beside(_rows(lines, left), left, grid.rows + _rows(legend or [], right), right, height)
        return None

    def _under_the_party(self, laid: Map, height: int, right: int = 0, *, with_story: bool) -> list[Row] | None:
        """With no width for the `right`, the map takes it all and its legend goes under it."""
        from ..map.legend import labels

        width, wanted = self._width, min(height - _least_size(laid)[1], height // 3) if right else 0
        left = width - right - 1 if right else width
        told = self._story.fair_rows(left) + 1 if with_story else 0
        # Labels widen the party's rows, and the party's rows decide which labels are in view.
        likely = labels(self._status, 1)
        first = party_rows(self._roster._replace(labels=likely), width, wanted, height // 3)
        for grid in self._grids(laid, right or width, height - len(first) - 2 * (not right)):
            party = first
            if any(grid.labels.get(name) != likely[name] for name in likely if self._status.pieces[name].kind == "pc"):
                party = party_rows(self._roster._replace(labels=grid.labels), width, wanted, height // 3)
            if len(party) + len(grid.rows) > height:
                continue
            room = height - len(party) - (0 if right else len(grid.rows))
            usual = room - max(told, _SIDE_STORY * with_story)
            legend = self._legend(laid, grid, left, usual, room - told)
            if legend is None and with_story and _is_sparse(grid, room):
                return None
            if legend is not None and right:
                side = legend + (self._told(left, room - len(legend)) if with_story else [])
                return _rows(party, width) + beside(_rows(side, left), left, grid.rows, right, room)
            if legend is not None:
                return filled(_rows(party, width) + grid.rows + _rows(legend, width), width, height)
        return None

    def _grids(self, laid: Map, width: int, height: int) -> "Iterator[Grid]":
        """Ever less of the map, for as long as its labels are too many for the legend."""
        from ..map.draw import draw_grid

        while height >= _LEAST_MAP and width >= 2 * _LEAST_MAP:
            grid = draw_grid(self._status, laid, width, height, watched=self._watched, focus=self._focus)
            yield grid
            height = min(height, len(grid.rows)) * 3 // 4

    def _legend(self, laid: Map, grid: "Grid", width: int, usual: int, most: int | None = None) -> list[Text] | None:
        """The pieces other than PCs, and then what fits of the key. None if the labels need over `most` rows."""
        from ..map.legend import key, notes

        status, most = self._status, usual if most is None else most
        needed = [Text("map cropped", "dim")] if grid.cropped else []
        if laid.doors and status.entry is not UNSET:
            needed.append(Text(f"1–{len(laid.doors)} doors" if laid.doors[1:] else "1 door", "yellow"))
        last = packed(needed, width, indent=1)
        lines = other_rows(self._roster._replace(labels=grid.labels), self._idle, width, usual - len(last))
        if len(lines) + len(last) > most:
            return None
        lost = (plain(f"{name} last seen {where}", "dim") for name, where in last_seen(status).items())
        lines += packed(lost, width, indent=1)[: max(usual - len(lines) - len(last), 0)]
        marks = list(key(status, laid, self._watched))
        fuller = packed([*needed, *marks], width, indent=1)
        self._key = marks if len(lines) + len(fuller) > usual else []
        if not self._key:
            more = packed(notes(status, laid), width, indent=1)
            last = fuller + more if len(lines) + len(fuller) + len(more) <= usual else fuller
        return lines + last

    def _told(self, width: int, height: int) -> list[Text]:
        """The story under a rule, unless the latest changes need that row too."""
        if self._story.least_rows(width) >= height:
            return self._story.rows(width, height)
        return [rule(Text(), width), *self._story.rows(width, height - 1)]


def _is_sparse(grid: "Grid", height: int) -> bool:
    """Whether its labels could fit a column that had no story in it."""
    return len(grid.labels) <= 2 * height


def _least_size(laid: Map) -> tuple[int, int]:
    from ..map.draw import least_size

    return least_size(laid)


def _rows(lines: Sequence[Text], width: int) -> list[Row]:
    return [row(line, width) for line in lines]
