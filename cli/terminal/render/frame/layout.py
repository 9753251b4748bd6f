"""How a frame's rows and columns are shared out. The party and the turn come first, then the changes, then the map.

    With room beside the map     With little                  With no map
    heading, turn                heading, turn                heading, turn
    party     │ map              party     party              party
    ── story  │                  others │ map                 others
              │ others           ── story │                   ── story

Changes that do not fit the story's column run across the bottom instead, and the map is cropped to make way.
"""

from collections.abc import Container, Iterator, Sequence
from itertools import dropwhile
from typing import Literal, NamedTuple

from rich.text import Text

from .....engine import Status, Step
from .....engine.session import idle_pieces, stirred_pieces
from .....journal.maps import Map
from ..fitting import Row, beside, filled, row, rule
from ..map.draw import GridCache, least_size
from ..map.legend import labels
from ..roster import Roster
from .heading import heading
from .legend import Legend
from .pieces import bare_rows, other_rows, party_rows
from .story import Story

MapSize = Literal["beside", "large", "hidden"]

_PARTY_COLUMN, _SIDE_COLUMN = 44, 27
"""The least width of the column beside the map, when it holds the party and when it does not."""
_WIDE = 120
_LEAST_MAP, _LEAST_LEGEND = 6, 5
_USUAL_STORY, _SIDE_STORY, _MOST_FOR_ROLLS = 6, 5, 4


class Frame(NamedTuple):
    rows: list[Row]
    key: list[Text]
    """The entries of the map's key that did not fit in the frame."""
    overflow: Text | None = None
    """The latest line's changes, set only if the whole frame is too small for them."""


class FrameLayout:
    """Arranges one board at one width. `focus` is the piece that a cropped map follows."""

    def __init__(
        self,
        status: Status,
        steps: Sequence[Step],
        width: int,
        *,
        changed: Container[str] = (),
        meter_moved: bool = False,
        focus: str | None = None,
        grids: GridCache | None = None,
    ) -> None:
        self._status, self._story, self._width = status, Story(steps), width
        self._meter_moved, self._focus, self._grids = meter_moved, focus, grids or GridCache()
        self._roster = Roster.of(status, changed, stirred_pieces(status))
        self._idle = idle_pieces(status) - {focus}

    def vitals(self, height: int) -> list[Row]:
        """The heading and the party in as few rows as possible. They stay in view above a long reply."""
        head = heading(self._status, self._width, meter_moved=self._meter_moved, tight=True)
        return _rows([*head, *party_rows(self._roster, self._width, 0, height // 4)], self._width)

    def frame(self, height: int, map_size: MapSize = "beside") -> Frame:
        """The best arrangement that fits in this many rows."""
        laid, width, story = self._status.map if map_size != "hidden" else None, self._width, self._story
        tight = laid is not None and height < least_size(laid)[1] + 2 + _USUAL_STORY
        head = _rows(heading(self._status, width, meter_moved=self._meter_moved, tight=tight), width)
        room = height - len(head)
        body = self._with_map(laid, room, with_story=True) if laid and map_size == "beside" else None
        if body is None:
            story_need = max(story.least_rows(width), min(story.fair_rows(width), _MOST_FOR_ROLLS))
            body = (laid and self._over_the_changes(laid, room, story_need, map_size)) or self._without_map(
                room, story_need
            )
        return body._replace(rows=head + filled(body.rows, width, room))

    def _without_map(self, height: int, story_need: int) -> Frame:
        width, roster = self._width, self._roster
        usual = height - max(story_need + 1, _USUAL_STORY, height // 3)
        others = sum(piece.kind != "pc" for piece in self._status.pieces.values())
        lines = party_rows(roster, width, usual - min(others, _LEAST_LEGEND), max(usual, height // 3))
        wanted, most = usual - len(lines), max(height - len(lines) - story_need, 0)
        rows = other_rows(roster, self._idle, width, wanted, most)
        lines += bare_rows(roster, width, wanted)[:most] if rows is None else rows
        room = height - len(lines)
        overflow = self._story.changes() if self._story.least_rows(width) > room else None
        return Frame(_rows(lines, width) + self._story_rows(width, room), [], overflow)

    def _over_the_changes(self, laid: Map, height: int, story_need: int, map_size: MapSize) -> Frame | None:
        """A frame with the story across the bottom, in `story_need` rows and any that the map does not use."""
        columns, rows = least_size(laid)
        # A legend under the map costs rows, so a map that is short only of rows gains nothing by being large.
        if map_size == "large" and (columns >= self._width - _SIDE_COLUMN or height * 2 // 3 >= rows):
            body = self._under_the_party(laid, height - story_need, with_story=False)
        else:
            body = self._with_map(laid, height - story_need, with_story=False)
        if body is None:
            return None
        used = list(dropwhile(_is_blank, reversed(body.rows)))[::-1]
        return body._replace(rows=used + self._story_rows(self._width, height - len(used)))

    def _with_map(self, laid: Map, height: int, *, with_story: bool) -> Frame | None:
        """A frame with the map on the right. Returns None if the party, the legend or the latest changes do not fit."""
        width = self._width
        right = max(least_size(laid)[0], width * 3 // 5 if width >= _WIDE else width // 2)
        if width - right - 1 >= _PARTY_COLUMN:
            return self._beside_the_party(laid, right, height, with_story)
        return self._under_the_party(laid, height, min(right, width - _SIDE_COLUMN - 1), with_story=with_story)

    def _beside_the_party(self, laid: Map, right: int, height: int, with_story: bool) -> Frame | None:
        """A frame with the party in the left column, and the map in a right column of width `right`."""
        left = self._width - right - 1
        story_need = self._story.fair_rows(left) + 1 if with_story else 0
        tallest = min(height, max(least_size(laid)[1], height - _LEAST_LEGEND - 2))
        for legend in self._attempts(laid, right, tallest, only_once=with_story):
            lines, drawn = party_rows(legend.roster, left, height // 2, height * 2 // 3), legend.grid.rows
            under, room = height - len(drawn), height - len(lines)
            if story_need > room:
                return None
            if under >= _LEAST_LEGEND and (fitted := legend.fitted(right, under, under)):
                drawn = drawn + _rows(fitted.lines, right)
            elif fitted := legend.fitted(left, room - max(story_need, _USUAL_STORY * with_story), room - story_need):
                lines += fitted.lines
            else:
                continue
            column = _rows(lines, left) + (self._story_rows(left, height - len(lines)) if with_story else [])
            return Frame(beside(column, left, drawn, right, height), fitted.left_over)
        return None

    def _under_the_party(self, laid: Map, height: int, right: int = 0, *, with_story: bool) -> Frame | None:
        """A frame with the party across the top and a map `right` columns wide.

        If that is 0, the map takes the whole width and its legend goes under it.
        """
        width, pieces = self._width, self._status.pieces
        wanted = min(height - least_size(laid)[1], height // 3) if right else 0
        # The party's rows depend on the map's labels, which depend on the room that those rows leave. So guess the
        # labels first, and draw the rows again if the guess was wrong.
        likely = labels(self._status, 1)
        first = party_rows(self._roster._replace(labels=likely), width, wanted, height // 3)
        for legend in self._attempts(laid, right or width, height - len(first) - 3 * (not right), only_once=with_story):
            party, grid = first, legend.grid
            if any(grid.labels.get(name) != likely[name] for name in likely if pieces[name].kind == "pc"):
                party = party_rows(legend.roster, width, wanted, height // 3)
            if (under := height - len(party) - len(grid.rows)) < 0:
                continue
            if right:
                body = self._beside_the_legend(legend, right, height - len(party), with_story)
            else:
                fitted = legend.fitted(width, under, under)
                body = fitted and Frame(grid.rows + _rows(fitted.lines, width), fitted.left_over)
            if body:
                return body._replace(rows=_rows(party, width) + body.rows)
        return None

    def _beside_the_legend(self, legend: Legend, right: int, height: int, with_story: bool) -> Frame | None:
        """The legend with the map on its right. The story goes under a short map, or else under the legend."""
        width, left, drawn = self._width, self._width - right - 1, legend.grid.rows
        most = height - max(self._story.fair_rows(width) + 1, _SIDE_STORY - 1) if with_story else 0
        if len(drawn) <= most and (fitted := legend.fitted(left, len(drawn), most)):
            rows = beside(_rows(fitted.lines, left), left, drawn, right, max(len(fitted.lines), len(drawn)))
            return Frame(rows + self._story_rows(width, height - len(rows)), fitted.left_over)
        story_need = self._story.fair_rows(left) + 1 if with_story else 0
        if fitted := legend.fitted(left, height - max(story_need, _SIDE_STORY * with_story), height - story_need):
            column = _rows(fitted.lines, left) + (
                self._story_rows(left, height - len(fitted.lines)) if with_story else []
            )
            return Frame(beside(column, left, drawn, right, height), fitted.left_over)
        return None

    def _attempts(self, laid: Map, width: int, height: int, *, only_once: bool) -> Iterator[Legend]:
        """Yield ways to draw the map, best first.

        Each size is tried with a full legend and then with names alone. A smaller map has fewer labels to explain.
        """
        while height >= min(_LEAST_MAP, least_size(laid)[1]) and width >= _LEAST_MAP:
            grid = self._grids.draw(self._status, laid, width, height, self._focus)
            roster = self._roster._replace(labels=grid.labels)
            legend = Legend(laid, grid, roster, self._idle, self._grids.watched, bare=False)
            yield legend
            if only_once:
                return
            yield legend._replace(bare=True)
            height = min(height, len(grid.rows)) * 3 // 4

    def _story_rows(self, width: int, height: int) -> list[Row]:
        """The story's rows under a horizontal line. The line is left out if the latest step needs its row."""
        if len(self._story.latest(width, height)) >= height:
            return _rows(self._story.rows(width, height), width)
        return _rows([rule(Text(), width), *self._story.rows(width, height - 1)], width)


def _is_blank(cells: Row) -> bool:
    return not any(segment.text.strip() for segment in cells)


def _rows(lines: Sequence[Text], width: int) -> list[Row]:
    return [row(line, width) for line in lines]
