"""Sharing out the rows and columns. The party and the turn come first, then the latest changes, then the map.

    With room beside the map     With little                  With no map
    heading, turn                heading, turn                heading, turn
    party     │ map              party     party              party
    ── story  │                  others │ map                 others
              │ others           ── story │                   ── story

Changes that do not fit the story's column run across the bottom instead, and the map is cropped to make way.
"""

from collections.abc import Container, Iterator, Sequence
from itertools import dropwhile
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
from .pieces import bare_rows, other_rows, party_rows
from .rows import Row, beside, filled, row
from .story import Story

if TYPE_CHECKING:
    from ..map.draw import Grid

MapSize = Literal["beside", "large", "hidden"]

_PARTY_COLUMN, _SIDE_COLUMN = 44, 27
"""The least widths of what stands beside the map, with the party and without."""
_WIDE = 120
_LEAST_MAP, _LEAST_LEGEND = 6, 5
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
            draw = self._under_the_party if map_size == "large" and self._gains_by_width(laid, room) else self._with_map
            if body := draw(laid, room - told, with_story=False):
                body = list(dropwhile(_is_blank, body[::-1]))[::-1]
                told = room - len(body)
                return Frame(head + body + filled(_rows(self._told(width, told), width), width, told), self._key)
        return self._without_map(head, room, told)

    def _gains_by_width(self, laid: Map, height: int) -> bool:
        """A legend under the map costs rows, so a map that is short of rows and not of columns is better as it is."""
        columns, rows = _least_size(laid)
        return columns >= self._width - _SIDE_COLUMN or height * 2 // 3 >= rows

    def _without_map(self, head: list[Row], height: int, told: int) -> Frame:
        width, roster = self._width, self._roster
        usual = height - max(told + 1, _USUAL_STORY, height // 3)
        others = sum(piece.kind != "pc" for piece in self._status.pieces.values())
        lines = party_rows(roster, width, usual - min(others, _LEAST_LEGEND), max(usual, height // 3))
        wanted, most = usual - len(lines), max(height - len(lines) - told, 0)
        rows = other_rows(roster, self._idle, width, wanted, most)
        lines += bare_rows(roster, width, wanted)[:most] if rows is None else rows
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
        tallest = min(height, max(_least_size(laid)[1], height - _LEAST_LEGEND - 2))
        for grid, bare in self._attempts(laid, right, tallest, with_story):
            lines = party_rows(self._roster._replace(labels=grid.labels), left, height // 2, height * 2 // 3)
            under, room = height - len(grid.rows), height - len(lines)
            if told > room:
                return None
            legend = self._legend(laid, grid, right, under, under, bare) if under >= _LEAST_LEGEND else None
            if legend is None:
                beneath = self._legend(laid, grid, left, room - max(told, _USUAL_STORY * with_story), room - told, bare)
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
        for grid, bare in self._attempts(laid, right or width, height - len(first) - 3 * (not right), with_story):
            party = first
            if any(grid.labels.get(name) != likely[name] for name in likely if self._status.pieces[name].kind == "pc"):
                party = party_rows(self._roster._replace(labels=grid.labels), width, wanted, height // 3)
            if len(party) + len(grid.rows) > height:
                continue
            room = height - len(party) - (0 if right else len(grid.rows))
            if with_story and (rows := self._over_the_story(laid, grid, right, room)):
                return _rows(party, width) + rows
            legend = self._legend(laid, grid, left, room - max(told, _SIDE_STORY * with_story), room - told, bare)
            if legend is not None and right:
                side = legend + (self._told(left, room - len(legend)) if with_story else [])
                return _rows(party, width) + beside(_rows(side, left), left, grid.rows, right, room)
            if legend is not None:
                return filled([*_rows(party, width), *grid.rows, *_rows(legend, width)], width, height)
        return None

    def _over_the_story(self, laid: Map, grid: "Grid", right: int, height: int) -> list[Row] | None:
        """A short map leaves the story the whole width."""
        left, most = self._width - right - 1, height - max(self._story.fair_rows(self._width) + 1, _SIDE_STORY - 1)
        legend = self._legend(laid, grid, left, len(grid.rows), most, False) if len(grid.rows) <= most else None
        if legend is None:
            return None
        taken = max(len(legend), len(grid.rows))
        story = filled(_rows(self._told(self._width, height - taken), self._width), self._width, height - taken)
        return beside(_rows(legend, left), left, grid.rows, right, taken) + story

    def _attempts(self, laid: Map, width: int, height: int, only_once: bool) -> "Iterator[tuple[Grid, bool]]":
        """The map, and whether its legend may be bare names. Then ever less of it, so that it has fewer labels."""
        from ..map.draw import draw_grid

        while height >= min(_LEAST_MAP, _least_size(laid)[1]) and width >= _LEAST_MAP:
            grid = draw_grid(self._status, laid, width, height, watched=self._watched, focus=self._focus)
            yield grid, False
            if only_once:
                return
            yield grid, True
            height = min(height, len(grid.rows)) * 3 // 4

    def _legend(self, laid: Map, grid: "Grid", width: int, usual: int, most: int, bare: bool) -> list[Text] | None:
        """The pieces other than PCs, and then what fits of the key. None if they need over `most` rows."""
        from ..map.legend import key, notes

        status, roster = self._status, self._roster._replace(labels=grid.labels)
        needed = [Text("map cropped", "dim")] if grid.cropped else []
        if laid.doors and status.entry is not UNSET:
            needed.append(Text(f"1–{len(laid.doors)} doors" if laid.doors[1:] else "1 door", "yellow"))
        last = packed(needed, width, indent=1)
        if bare:
            lines = bare_rows(roster, width, most - len(last))
        else:
            lines = other_rows(roster, self._idle, width, usual - len(last), most - len(last))
        if lines is None or len(lines) + len(last) > most:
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
        """The story under a rule, unless the latest step needs that row too."""
        if len(self._story.latest(width, height)) >= height:
            return self._story.rows(width, height)
        return [rule(Text(), width), *self._story.rows(width, height - 1)]


def _is_blank(row: Row) -> bool:
    return not any(segment.text.strip() for segment in row)


def _least_size(laid: Map) -> tuple[int, int]:
    from ..map.draw import least_size

    return least_size(laid)


def _rows(lines: Sequence[Text], width: int) -> list[Row]:
    return [row(line, width) for line in lines]
