"""The players' view of `main`, kept up to date one line at a time."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from ...journal.entries import ROOT, Entry
from ...journal.journal import Journal
from ...journal.operations import MAIN
from ...projections.board import Board
from ...projections.board.status import Status, status_of
from ...projections.history.replay import board_at
from ...projections.history.timeline import Step, steps
from ...projections.players.view import PublicBoards
from ...projections.svg import Backdrop, backdrop_of

STEPS_TOLD = 80
_HEADS_KEPT = 10
"""The boards of this many recent heads are kept, so that an undo needs no replay."""


class _Reached(NamedTuple):
    """The board and the players' story as they stood at one head of `main`."""

    head: Entry
    whole: Board
    """The GM's board."""
    story: list[Step]


class Audience:
    """The players' board, status and story. Later boards share their parts, so callers must not change them.

    `backdrop` is the one attribute that is not safe to send to players: it says how to cut the picture for them.
    """

    def __init__(self, journal: Callable[[], Journal]) -> None:
        """`journal` is called for each use, so that it can first check that the file has not been replaced."""
        self._journal, self._public = journal, PublicBoards()
        self._reached = deque([_Reached(ROOT, Board(), [])], _HEADS_KEPT)
        self.board = Board()
        self.status: Status = status_of(self.board, MAIN)
        self.story: list[Step] = []
        """The latest steps that have something to tell."""
        self.backdrop: Backdrop | None = None
        self.catch_up()

    def catch_up(self) -> bool:
        """Update to the head of `main`, and return whether that has moved. A secret line moves it too."""
        journal = self._journal()
        head = journal.entries.get(journal.branches.find(MAIN).head)
        if head.hash == self._reached[-1].head.hash:
            return False
        self._reached.append(now := self._reach(journal, head))
        self.board, self.story, self.backdrop = self._public(now.whole), now.story, backdrop_of(now.whole, gm=False)
        self.status = status_of(self.board, MAIN)
        return True

    def _reach(self, journal: Journal, head: Entry) -> _Reached:
        lineage = journal.entries.lineage(head.number, STEPS_TOLD)
        for last, board, story in sorted(self._reached, key=lambda reached: -reached.head.number):
            if last.number in lineage and journal.entries.get(last.number).hash == last.hash:
                whole = board.copy()  # reading the steps folds them onto it
                new = steps(journal, lineage.between(last.number + 1), players=True, known=(last.number, whole))
                return _Reached(head, whole, [*story, *(step for step in new if step.text)][-STEPS_TOLD:])
        return _Reached(head, board_at(journal, head.number), _latest_told(journal, head.number))


def _latest_told(journal: Journal, head: int) -> list[Step]:
    """The last `STEPS_TOLD` steps for players.

    It reads back until it has that many. With a fixed window of entries, a short story would show how many were secret.
    """
    story, length = list[Step](), 2 * STEPS_TOLD
    while head and len(story) < STEPS_TOLD:
        lineage = journal.entries.lineage(head, length)
        story[:0] = (step for step in steps(journal, lineage, players=True) if step.text)
        head, length = journal.entries.get(lineage.first).parent, 2 * length
    return story[-STEPS_TOLD:]
