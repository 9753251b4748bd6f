"""Sharing out the terminal's rows and columns.

heading and meters                    | On a wide terminal the map has a
the pieces, in as many columns as fit | column of its own. On a narrow one
── the story ──────────────────────── | it stands beside the story.
a notice about the file
a pending choice, a roll or a short reply
"""

from collections.abc import Iterable, Sequence
from typing import Literal

from rich.console import Console, RenderableType
from rich.segment import Segment
from rich.text import Text

from ...engine import MAIN, Step
from ...engine.session import TableSession
from ...journal import events as ev
from ...journal.text import counted
from ..output import notice_lines, plain, what_if
from ..render import board
from ..render.story import step_lines
from .replies import Replies
from .roster import roster

Row = list[Segment]
MapSize = Literal["beside", "large", "hidden"]

_LEAST_BODY = 2
_LEAST_STORY = 6
_LEAST_TITLE = 40
_WIDE = 120
_LEFT_OF_THE_MAP = 70


class Layout:
    def __init__(self, session: TableSession, replies: Replies, console: Console) -> None:
        self._session, self._view, self._replies, self._console = session, session.view, replies, console
        self.map_size: MapSize = "beside"
        self._reply: tuple[Sequence[RenderableType], int, list[Row]] = ((), 0, [])
        self._top = self._page = 0

    def scroll_reply(self, pages: int) -> None:
        self._top += pages * self._page

    def rows(self, width: int, height: int) -> list[Row]:
        head = [self.row(line, width) for line in self._heading(width)]
        foot = self._wrapped(self._foot(), width)[: max(height // 3, 1)]
        foot[:0] = self._notices(width)[: max(height - len(head) - len(foot) - _LEAST_BODY, 0)]
        room = max(height - len(head) - len(foot), _LEAST_BODY)
        body = self._reply_rows(width, room) if self._replies.long else self._table(width, room, room + len(foot))
        return [*head, *_filled(body, width, room), *foot]

    def row(self, line: Text, width: int) -> Row:
        line.truncate(width, overflow="ellipsis", pad=True)
        return list(Segment.apply_style(line.render(self._console), self._console.get_style(line.style or "none")))

    def _heading(self, width: int) -> list[Text]:
        view, status = self._view, self._view.status
        banners = [what_if(status.branch)] if status.branch != MAIN else []
        if view.looking_back:
            back = f"Looking back {counted(view.looking_back, 'line')}, at #{view.entry}."
            banners.append(Text(f"{back} `branch` forks here. Esc returns.", "bold yellow"))
        for banner in banners:
            banner.truncate(width, overflow="ellipsis", pad=True)
            banner.stylize("reverse")
        title, meters = board.heading(status), board.meters(status)
        if view.meter_moved:
            meters = Text.assemble(("*", "bold yellow"), meters)
        room = width - meters.cell_len - 2
        if room < _LEAST_TITLE:
            return [*banners, title, meters]
        name, *facts = title.split(" · ", allow_blank=True)
        facts = Text().join(Text.assemble(" · ", fact) for fact in facts)
        name.truncate(max(room - facts.cell_len, 1), overflow="ellipsis")
        title = name + facts
        title.truncate(room, overflow="ellipsis", pad=True)
        return [*banners, Text.assemble(title, "  ", meters)]

    def _notices(self, width: int) -> list[Row]:
        """They take their rows from the board, so that they are shown whole."""
        lines = [line for notice in self._session.notices for line in notice_lines(notice)]
        return self._wrapped([rule(Text("About the file · Esc closes"), width), *lines] if lines else (), width)

    def _foot(self) -> list[Text]:
        session, short, pending = self._session, self._replies.short, self._view.status.pending
        if session.asked:
            return [
                plain(session.asked.line, "cyan"),
                *short,
                plain(f"Roll: {session.asked.needed.prompt}", "bold yellow"),
            ]
        if not (pending and session.answers):
            return short
        choice = plain(f"{pending.piece}: {pending.prompt}", "bold yellow")
        for key, answer in session.answers.items():
            choice.append("  ").append(f"[{key}]", "reverse").append(f"\xa0{answer}")
        return [*short, choice]

    def _table(self, width: int, height: int, usual: int) -> list[Row]:
        """The pieces are fitted to the `usual` height, so that they stay where they are when a reply comes."""
        if not self._view.status.map or self.map_size == "hidden":
            return self._pieces_and_story(width, height, usual)
        if self.map_size == "large":
            drawn = self._map(width, max(height - 3, 1))
            return [*drawn, *self._story(width, height - len(drawn))]
        if width >= _WIDE:
            left = max(_LEFT_OF_THE_MAP, width * 2 // 5)
            table = self._pieces_and_story(left, height, usual)
            return _beside(table, left, self._map(width - left - 1, height), height)
        pieces = self._pieces(width, usual - max(_LEAST_STORY, usual // 3))
        left, room = width // 2, max(height - len(pieces), 1)
        return [*pieces, *_beside(self._story(left, room), left, self._map(width - left - 1, room), room)]

    def _pieces_and_story(self, width: int, height: int, usual: int) -> list[Row]:
        pieces = self._pieces(width, usual - max(_LEAST_STORY, usual // 3))
        return [*pieces, *self._story(width, max(height - len(pieces), 1))]

    def _pieces(self, width: int, most_rows: int) -> list[Row]:
        lines = roster(self._view.status, self._view.changed_pieces, width, max(most_rows, 1))
        return [self.row(line, width) for line in lines]

    def _story(self, width: int, height: int) -> list[Row]:
        """Only as much as fits is laid out, from the end."""
        rows: list[Row] = []
        for step in reversed(self._view.story):
            if len(rows) >= height - 1:
                break
            rows[:0] = self._step(step, width, height - 1, latest=not rows)
        return [self.row(rule(Text(), width), width), *rows[max(len(rows) - height + 1, 0) :]]

    def _step(self, step: Step, width: int, height: int, *, latest: bool) -> list[Row]:
        """The latest step runs its sentences together if that is the only way to show them all."""
        title, *told = step_lines(step)
        if [type(event) for event in step.events] == [ev.Noted]:  # its line would only say it twice
            return self._wrapped([title.split(" ")[0] + told[0][1:]], width)
        rows = self._wrapped([title, *told[-height:]], width)
        if latest and len(rows) > height > 2:
            rows = self._wrapped([title, Text.assemble("  ", Text(" ").join(line[2:] for line in told))], width)
            if len(rows) > height:
                rows[1 : len(rows) - height + 2] = [self.row(Text("  … `why` tells all of it.", "dim"), width)]
        return rows

    def _map(self, width: int, height: int) -> list[Row]:
        from ..render.map.draw import draw_map

        actor = self._view.shorthand.actor
        return self._rendered(
            draw_map(self._view.status, width, height, watched=True, focus=actor and actor.name), width
        )

    def _reply_rows(self, width: int, height: int) -> list[Row]:
        reply = self._replies.long
        if self._reply[0] is not reply or self._reply[1] != width:
            self._reply, self._top = (reply, width, self._wrapped(reply, width)), 0
        rows, self._page = self._reply[2], height - 1
        self._top = max(min(self._top, len(rows) - self._page), 0)
        shown = rows[self._top : self._top + self._page]
        more = f"{self._top + 1}–{self._top + len(shown)} of {len(rows)} · PgUp and PgDn scroll · " * (shown != rows)
        return [self.row(rule(Text(f"{more}Esc closes"), width), width), *shown]

    def _wrapped(self, parts: Iterable[RenderableType], width: int) -> list[Row]:
        rows: list[Row] = []
        for part in parts:
            if not isinstance(part, Text):
                rows += self._rendered(part, width)
            elif part.cell_len <= width:
                rows.append(self.row(part.copy(), width))
            else:
                indent = min(len(part.plain) - len(part.plain.lstrip()), width // 2)
                lines = part[indent:].wrap(self._console, width - indent)
                rows += (self.row(Text.assemble(" " * indent, line), width) for line in lines)
        return rows

    def _rendered(self, part: RenderableType, width: int) -> list[Row]:
        part = plain(part) if isinstance(part, str) else part
        return self._console.render_lines(part, self._console.options.update(width=width, height=None))


def rule(label: Text, width: int) -> Text:
    """A line across the screen, with words set into it."""
    line = Text.assemble(("── ", "dim"), label, " ") if label else Text()
    return line.append("─" * (width - line.cell_len), "dim")


def _filled(rows: list[Row], width: int, height: int) -> list[Row]:
    return [*rows[:height], *([Segment(" " * width)] for _ in range(height - len(rows)))]


def _beside(left: list[Row], width: int, right: list[Row], height: int) -> list[Row]:
    pairs = zip(_filled(left, width, height), _filled(right, 0, height), strict=True)
    return [[*one, Segment(" "), *other] for one, other in pairs]
