"""The panes above the input line, from top to bottom:

a banner, off `main` or when looking back
the frame or, under the party and the turn, a long reply
a notice about the file
a pending choice, a roll or a short reply
"""

from collections.abc import Sequence

from rich.console import RenderableType
from rich.text import Text

from ....engine import MAIN
from ....engine.session import TableSession
from ....journal.text import counted, listed
from ...output import notice_lines, plain, what_if
from ..render import board
from ..render.errors import error_lines
from ..render.fitting import Row, clipped, filled, packed, padded, row, rows_of, rule
from ..render.frame.layout import FrameLayout, MapSize
from ..render.map.draw import GridCache
from .replies import Replies

_LEAST_REPLY = 3


class Panes:
    def __init__(self, session: TableSession, replies: Replies) -> None:
        self._session, self._view, self._replies = session, session.view, replies
        self.map_size: MapSize = "beside"
        self.key = Text()
        """The text for the line above the hint: that players have no map yet, or the map's key if it did not fit."""
        self._reply: tuple[Sequence[RenderableType], int, list[Row]] = ((), 0, [])
        self._top = self._page = 0
        self._grids = GridCache(watched=True)

    def scroll_reply(self, pages: int) -> None:
        self._top += pages * self._page

    def rows(self, width: int, height: int) -> list[Row]:
        view, head = self._view, [row(banner, width) for banner in self._banners(width)]
        actor = view.shorthand.actor
        layout = FrameLayout(
            view.status,
            view.story,
            width,
            changed=view.changed_pieces,
            meter_moved=view.meter_moved,
            focus=actor and actor.name,
            grids=self._grids,
        )
        question = rows_of(self._question(), width)[: max(height // 3, 1)]
        foot = rows_of(self._remarks(), width)[: max(height // 2 - len(question), 1)] + question
        if notices := self._notices(width):
            foot[:0] = notices[: max(height - len(head) - len(foot) - len(layout.vitals(height)), 0)]
        room = height - len(head) - len(foot)
        return filled([*head, *filled(self._body(layout, width, room), width, room), *foot], width, height)

    def _body(self, layout: FrameLayout, width: int, height: int) -> list[Row]:
        replies, self.key = self._replies, Text()
        just_played, replies.just_played = replies.just_played, False
        if not replies.long:
            frame = layout.frame(height, self.map_size)
            if not (frame.overflow and just_played):
                # reversed, since the doors' marks come first and need a key least
                key = packed(reversed(frame.key), width - 4)
                self.key = board.fog_notice(self._view.status) or next(iter(key), self.key)
                return frame.rows
            replies.long = [frame.overflow]
        vitals = layout.vitals(height)[: max(height - _LEAST_REPLY, 0)]
        return vitals + self._reply_rows(width, height - len(vitals))

    def _banners(self, width: int) -> list[Text]:
        view, status = self._view, self._view.status
        banners = [what_if(status.branch)] if status.branch != MAIN else []
        if view.looking_back:
            back = f"Looking back {counted(view.looking_back, 'line')}, at #{view.entry}."
            banners.append(Text(f"{back} `branch` forks here. Esc returns.", "bold yellow"))
        return [
            Text.assemble(padded(clipped(banner, width), width), style=f"{banner.style} reverse") for banner in banners
        ]

    def _notices(self, width: int) -> list[Row]:
        """The notices about the file. They take their rows from the board, so that they are shown whole."""
        lines = [line for notice in self._session.notices for line in notice_lines(notice)]
        return rows_of([rule(Text("About the file · Esc closes"), width), *lines] if lines else (), width)

    def _remarks(self) -> list[Text]:
        session, short = self._session, self._replies.short
        if session.waiting:
            waits = plain("Waiting: another program has the journal locked. Esc abandons.", "bold yellow")
            return [waits, plain(session.waiting.typed, "cyan"), *short]
        if session.trouble and not short:
            short = error_lines(session.trouble)
        return [plain(session.asked.line, "cyan"), *short] if session.asked else short

    def _question(self) -> list[Text]:
        """The roll or the choice that play is waiting for."""
        session, choices = self._session, self._view.status.choices
        if session.asked and not session.waiting:
            roll = plain(f"Roll: {session.asked.needed.prompt}.", "bold yellow")
            return [roll.append(f" {session.asked.how}", "not bold")]
        if not (choices and session.answers):
            return []
        choice = plain(f"{choices[0].piece}: {choices[0].prompt}", "bold yellow")
        for key, answer in session.answers.items():
            choice.append("  ").append(f"[{key}]", "reverse").append(f"\xa0{answer}")
        if choices[1:]:
            choice.append_text(plain(f"  Then {listed(each.piece for each in choices[1:])}.", "not bold"))
        return [choice]

    def _reply_rows(self, width: int, height: int) -> list[Row]:
        reply = self._replies.long
        if self._reply[0] is not reply or self._reply[1] != width:
            self._reply, self._top = (reply, width, rows_of(reply, width)), 0
        rows, self._page = self._reply[2], max(height - 1, 1)
        self._top = max(min(self._top, len(rows) - self._page), 0)
        shown = rows[self._top : self._top + self._page]
        more = f"{self._top + 1}–{self._top + len(shown)} of {len(rows)} · PgUp and PgDn scroll · " * (shown != rows)
        return [row(rule(Text(f"{more}Esc closes"), width), width), *shown]
