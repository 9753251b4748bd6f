"""Reading the steps and boards that a recap covers, filtered for the GM or for players.

A players' recap reads the journal only through this module, which gives it neither entry numbers nor the GM's board.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from ...journal import events as ev
from ...journal.entries import Entry, Lineage
from ...journal.journal import Journal
from ...journal.operations import Operation
from ..board import Board
from ..history.disclosures import Disclosures
from ..history.replay import board_at, visit
from ..history.sessions import encounter_span, entries_with, session_span
from ..history.timeline import Step, steps, tell
from ..players.view import PublicBoards, public_board
from ..svg import Backdrop, CutPicture, backdrop_of, cut
from .narration import NarrationContext, narrate
from .request import Recap
from .sentences import Sentence


class Moment(Struct, frozen=True, dict=True):
    """One line of play, as it is given to every part of a recap."""

    step: Step
    """The step as the recap's audience knows it."""
    context: NarrationContext
    public: Step
    """The step as players know it, even in the GM's recap. It can have no beats."""
    date: str = ""
    """The day on which the line was typed. It is empty if players know nothing of the line."""
    featured: bool | None = None
    """True if the GM featured the line, False if they omitted it, and None if they did neither."""
    featured_in_public: bool | None = None
    """Like `featured`, except that a secret line never counts as featured."""
    closing: bool = False
    """True for the part of a `start` line that ends the encounter before. The board already shows the next one."""

    @cached_property
    def sentences(self) -> list[Sentence]:
        """The step's narration. It is cached, since both the rounds and the replay's caption use it."""
        return narrate(self.step.beats, self.context)


_CONTEXT_CHANGES = {ev.EncounterStarted, ev.Joined, ev.Renamed}
"""The events after which the `NarrationContext` must be made again."""


class BoardView(NamedTuple):
    """Two ways to get the board after the latest moment, as one audience sees it."""

    board: Callable[[], Board]
    party: Callable[[], Board]
    """Gives a board with only the PCs and the meters, which is much quicker to make."""


class Reader:
    """Reads the entries that a recap covers, once, and gives each as a `Moment`."""

    def __init__(self, journal: Journal, position: Operation, request: Recap) -> None:
        self._journal, self._request = journal, request
        lineage = journal.entries.lineage(position.head)
        self._span = _span(journal, lineage, request)
        self._choices = _choices(journal, lineage, self._span.first)
        self._before = journal.entries.get(self._span.first).parent
        self._board = board_at(journal, self._before)
        self.untold_backdrop: Backdrop | None = None
        """The backdrop after any untold lines that came just before the latest moment, or that ended the recap."""
        self.superseded = request.encounter is not None and self._span.head != lineage.head
        """True if the recap is of one encounter, and the start of a later one ended it."""

    def board(self) -> Board:
        """A copy of the board after the latest moment, filtered for the recap's audience."""
        if self._request.gm:
            return _without_bookkeeping(self._board.copy())
        return public_board(self._board)

    def boards(self) -> Callable[[], Board]:
        """A quicker way to get the board at every step. The boards that it gives must not be changed."""
        shown = Board.copy if self._request.gm else PublicBoards()
        return lambda: shown(self._board)

    def backdrop(self) -> Backdrop | None:
        """What the audience may see of the map's picture after the latest moment. `cut_picture` takes it."""
        return backdrop_of(self._board, gm=self._request.gm)

    def cut_picture(self, backdrop: Backdrop) -> CutPicture | None:
        return cut(backdrop, self._journal.pictures)

    def view(self, *, gm: bool) -> BoardView:
        """The board as the GM or as players see it. A players' recap always gets the players' view."""
        shown = Board.copy if gm and self._request.gm else public_board
        return BoardView(lambda: shown(self._board), lambda: shown(_party_alone(self._board)))

    def moments(self) -> Iterator[Moment]:
        """Yield each line in turn. A `start` that also ends an encounter is yielded as two moments."""
        party, skip_closing = self.view(gm=True).party, self._request.encounter is not None
        context = NarrationContext.of(party())
        for entry, step, public in self._steps():
            date, choice = entry.at[:10] if public.beats else "", self._choice_for(entry)
            kinds = [type(beat.event) for beat in step.beats]
            if ev.EncounterStarted in kinds:
                (ending, step), (public_ending, public) = _split_at_start(step), _split_at_start(public)
                if ending.beats and not skip_closing:
                    yield Moment(ending, context, public_ending, date, *choice, closing=True)
            if not _CONTEXT_CHANGES.isdisjoint(kinds):
                context = NarrationContext.of(party())
            yield Moment(step, context, public, date, *choice)

    def _choice_for(self, entry: Entry) -> tuple[bool | None, bool | None]:
        """A moment's `featured` and `featured_in_public`."""
        if not self._choices:
            return None, None
        command = entry.decode_command()
        featured = self._choices.get(command.id)
        return featured, None if featured and command.secret else featured

    def _steps(self) -> Iterator[tuple[Entry, Step, Step]]:
        """Yield each entry with its step for this audience and its step for players.

        Telling a step also folds it onto a board, so the GM's steps need a second board.
        """
        journal, gm = self._journal, self._request.gm
        second, disclosures = self._board.copy(), Disclosures(journal, self._span)
        for entry, board in visit(journal, journal.entries.read(self._span), (self._before, self._board)):
            events = entry.decode_events()
            public = tell(entry, events, board, players=True)
            if gm or public.beats:
                yield entry, disclosures.marked(tell(entry, events, second)) if gm else public, public
                self.untold_backdrop = None
            else:
                self.untold_backdrop = self.backdrop()


def _choices(journal: Journal, lineage: Lineage, since: int) -> dict[int, bool]:
    """For each command's id, True if the GM featured it and False if they omitted it. The latest choice counts."""
    choices: dict[int, bool] = {}
    for entry in journal.entries.read(Lineage.of(entries_with(journal, lineage.between(since), "feature"))):
        number = int(entry.decode_command().values.get("entry", 0))
        featured = any(type(event) is ev.Featured and event.featured for event in entry.decode_events())
        for meant in journal.entries.scan(number, number):
            choices[meant.decode_command().id] = featured
    return choices


def _party_alone(board: Board) -> Board:
    pcs = {key: piece for key, piece in board.pieces.items() if piece.kind == "pc"}
    return Board(board.session, board.encounter, board.meters, pcs, board.gone | board.pieces)


def _split_at_start(step: Step) -> tuple[Step, Step]:
    cut = [type(beat.event) for beat in step.beats].index(ev.EncounterStarted)
    return step._replace(beats=step.beats[:cut], encounter=None, round=None), step._replace(beats=step.beats[cut:])


def _without_bookkeeping(board: Board) -> Board:
    """Take out the pools that players can never see, such as the actions left, which are no part of the story."""
    for piece in board.pieces.values():
        piece.pools = {name: pool for name, pool in piece.pools.items() if pool.visibility != "gm"}
    return board


def _span(journal: Journal, lineage: Lineage, request: Recap) -> Lineage:
    """The entries that the recap covers."""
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
    """Whether players were told of any play in these entries, as against mere setting up."""
    events = (event for step in steps(journal, span, players=True) for event in step.events)
    return any(isinstance(event, ev.Acted | ev.Rolled | ev.Noted | ev.RoundBegan) for event in events)
