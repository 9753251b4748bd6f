"""Reading the steps and boards that a recap covers, filtered for the GM or for players.

A players' recap reads the journal only through this module, which passes on no entry number and no GM's board.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ...journal import events as ev
from ...journal.entries import Lineage
from ...journal.journal import Journal
from ...journal.operations import Operation
from ...journal.pieces import Labels
from ..board import Board
from ..drawing.picture import Backdrop, CutPicture, backdrop_of, cut
from ..ladder import Ladder
from ..players import public_board
from ..replay import board_at, visit
from ..sessions import encounter_span, session_span
from ..timeline import Step, steps, tell
from .request import Recap

_CONTEXT_CHANGES = {ev.EncounterStarted, ev.Joined, ev.Renamed}


class Context(NamedTuple):
    """What is needed to narrate a step: the rule system's words, and who the PCs are."""

    labels: Labels
    ladder: Ladder
    pcs: frozenset[str]

    @classmethod
    def of(cls, board: Board) -> "Context":
        pcs = frozenset(piece.name for piece in board.pieces.values() if piece.kind == "pc")
        return cls(board.labels, Ladder.of(board.labels), pcs)

    def worsens(self, change: ev.StateChanged) -> bool:
        return change.piece in self.pcs and self.ladder.worsens(change.before, change.after)


class Moment(NamedTuple):
    """A step with its context."""

    step: Step
    context: Context
    public: Step
    """The step as players know it, even in the GM's recap. It can be empty."""
    date: str = ""
    """Empty for a step of which players know nothing."""
    closing: bool = False
    """The part of a `start` line that ends the encounter before it. The board already shows the next one."""


class Reader:
    def __init__(self, journal: Journal, position: Operation, request: Recap) -> None:
        self._journal, self._request = journal, request
        lineage = journal.entries.lineage(position.head)
        self._span = _span(journal, lineage, request)
        self._before = journal.entries.get(self._span.first).parent
        self._board = board_at(journal, self._before)
        self.superseded = request.encounter is not None and self._span.head != lineage.head
        """Whether the one encounter asked for was followed by another, which ended it."""

    def board(self) -> Board:
        """A filtered copy of the board, as it stands after the latest moment yielded."""
        if self._request.gm:
            return _without_bookkeeping(self._board.copy())
        return public_board(self._board)

    def backdrop(self) -> Backdrop | None:
        """The map's picture as it stands, to be given to `cut_picture`."""
        return backdrop_of(self._board, gm=self._request.gm)

    def cut_picture(self, backdrop: Backdrop) -> CutPicture | None:
        return cut(backdrop, self._journal.pictures)

    def moments(self) -> Iterator[Moment]:
        context, skip_closing = Context.of(self.board()), self._request.encounter is not None
        for step, public, date in self._steps():
            kinds = [type(beat.event) for beat in step.beats]
            if ev.EncounterStarted in kinds:
                (ending, step), (public_ending, public) = _split_at_start(step), _split_at_start(public)
                if ending.beats and not skip_closing:
                    yield Moment(ending, context, public_ending, date, closing=True)
            if not _CONTEXT_CHANGES.isdisjoint(kinds):
                context = Context.of(self.board())
            yield Moment(step, context, public, date)

    def _steps(self) -> Iterator[tuple[Step, Step, str]]:
        """Each step for this audience and for players, with its date. Telling a step folds it, so each has a board."""
        journal, gm = self._journal, self._request.gm
        second = self._board.copy()
        for entry, board in visit(journal, journal.entries.read(self._span), (self._before, self._board)):
            events = entry.decode_events()
            public = tell(entry, events, board, players=True)
            if gm or public.beats:
                yield tell(entry, events, second) if gm else public, public, entry.at[:10] if public.beats else ""


def _split_at_start(step: Step) -> tuple[Step, Step]:
    cut = [type(beat.event) for beat in step.beats].index(ev.EncounterStarted)
    return step._replace(beats=step.beats[:cut], encounter=None, round=None), step._replace(beats=step.beats[cut:])


def _without_bookkeeping(board: Board) -> Board:
    """A pool that players can never see, such as the Actions left this round, is no part of the story."""
    for piece in board.pieces.values():
        piece.pools = {name: pool for name, pool in piece.pools.items() if pool.visibility != "gm"}
    return board


def _span(journal: Journal, lineage: Lineage, request: Recap) -> Lineage:
    if request.whole:
        return lineage
    if request.encounter is not None:
        return encounter_span(journal, lineage, request.encounter)
    span = session_span(journal, lineage, request.session)
    if request.previously and request.session is None:
        # The GM may already have begun the evening that this is to open.
        earlier = lineage.between(0, span.first - 1)
        if earlier and not _has_play(journal, span):
            return session_span(journal, earlier, None)
    return span


def _has_play(journal: Journal, span: Lineage) -> bool:
    events = (event for step in steps(journal, span, players=True) for event in step.events)
    return any(isinstance(event, ev.Acted | ev.Rolled | ev.Noted | ev.RoundBegan) for event in events)
