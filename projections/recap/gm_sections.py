"""The sections that only the GM's recap has: luck, overrides, amends and what-ifs."""

from collections.abc import Iterator
from heapq import heappush, heappushpop

from msgspec import Struct

from ...journal import events as ev
from ...journal.entries import Lineage
from ...journal.journal import Journal
from ...journal.operations import MAIN, Operation
from ...journal.text import counted
from ..board import Board
from ..history.replay import board_at
from ..text.sentences import sentence
from .encounter_results import EncounterResult
from .english import with_full_stop
from .narration import comparison_text, likelihood
from .pc_summaries import PcSummary
from .reader import Moment
from .request import Recap
from .where_things_stand import in_short

MOST_UPSETS = 3
"""How many of the least likely results are told."""
_EVEN_LUCK = range(40, 61)


class GmSections(Struct):
    luck: list[str]
    overrides: list[str]
    amends: list[str]
    what_ifs: list[str]

    @property
    def sections(self) -> list[tuple[str, list[str]]]:
        """The sections that are not empty, each with its heading."""
        headed = {"Luck": self.luck, "Overrides": self.overrides, "Amends": self.amends, "What-ifs": self.what_ifs}
        return [(heading, lines) for heading, lines in headed.items() if lines]


class GmSectionsBuilder:
    """Gathers the GM's sections.

    Luck and overrides come from the moments. Amends and what-ifs involve other branches, so they come from the journal.
    """

    def __init__(self, journal: Journal, position: Operation, request: Recap) -> None:
        self._journal, self._position, self._request = journal, position, request
        self._overrides: list[str] = []
        self._upsets: list[tuple[float, int, str]] = []

    def add(self, moment: Moment) -> None:
        entry = moment.step.entry or 0
        for event in moment.step.events:
            if isinstance(event, ev.Overruled):
                self._overrides.append(with_full_stop(f"Entry {entry}: {_ruling(event, moment)}"))
        matches = [event for event in moment.step.events if isinstance(event, ev.Compared)]
        unlikely = [(chance, match) for match in matches if (chance := likelihood(match)) and chance < 0.5]
        if unlikely:
            chance, match = min(unlikely, key=lambda pair: pair[0])
            keep = heappush if len(self._upsets) < MOST_UPSETS else heappushpop
            text = f"Against the odds, in entry {entry}: {match.piece}'s {match.label} of {comparison_text([match])}."
            keep(self._upsets, (-chance, -entry, text))

    def finish(self, party: list[PcSummary], closing: Board) -> GmSections:
        upsets = [text for *_, text in sorted(self._upsets, reverse=True)]
        return GmSections(
            _luck(party) + upsets, self._overrides, list(self._amends(closing))[::-1], list(self._what_ifs(closing))
        )

    def _amends(self, closing: Board) -> Iterator[str]:
        """Yield a sentence for each amend that has not been undone, newest first."""
        operations, entries = self._journal.operations, self._journal.entries
        jumps = self._journal.branches.standing_jumps(self._position)
        for amend in (jump for jump in jumps if jump.kind == "amend"):
            before = operations.get(amend.prior)
            amended, original = entries.lineage(amend.head), entries.lineage(before.head)
            fork = amended.fork(original)
            if self._is_covered(amended.between(fork + 1).first or fork, closing):
                first = entries.get(original.between(fork + 1).first)
                was = f", where entry {first.number} read “{first.line}”" if first.number else ""
                yield f"The edit “{amend.detail}”{was}."

    def _what_ifs(self, closing: Board) -> Iterator[str]:
        entries = self._journal.entries
        ours = entries.lineage(self._position.head)
        for name in self._journal.operations.names():
            theirs = entries.lineage(self._journal.branches.find(name).head)
            fork = ours.fork(theirs)
            if name != self._position.branch and self._is_covered(fork, closing):
                yield self._what_if(name, fork, theirs)

    def _what_if(self, name: str, fork: int, lineage: Lineage) -> str:
        title = f"“{name}”{', the real game,' if name == MAIN else ''}"
        own = lineage.between(fork + 1)
        if not own:
            return f"{title} stops at entry {fork}, with no line of its own."
        board = board_at(self._journal, own.head)
        encounter = board.encounter
        ending = [EncounterResult(encounter.name, encounter.round, encounter.outcome).text] if encounter else []
        first_line = self._journal.entries.get(own.first).line
        summary = f"{title} parts after entry {fork} with “{first_line}”, and runs for {counted(len(own), 'line')}."
        return " ".join([summary, *ending, in_short(board)]).strip()

    def _is_covered(self, entry: int, closing: Board) -> bool:
        """Whether the recap covers an entry. This goes by session or encounter, since an amend renumbers entries."""
        if self._request.whole:
            return True
        board = board_at(self._journal, entry)
        if self._request.encounter is not None:
            return board.encounter is not None and board.encounter.number == self._request.encounter
        return _session_number(board) == _session_number(closing)


def _ruling(ruling: ev.Overruled, moment: Moment) -> str:
    """The sentence for an override. A forced line is quoted too, since its event does not say what was played."""
    text = sentence(ruling, moment.context.labels)
    return f"“{moment.step.line}”. {text}" if ruling.how == "force" else text


def _session_number(board: Board) -> int:
    return board.session.number if board.session else 1


def _luck(party: list[PcSummary]) -> list[str]:
    lucks = sorted(((pc.luck, pc.name) for pc in party if pc.luck is not None), key=lambda pair: -pair[0])
    return [
        f"{name} {'has ordinary luck' if luck in _EVEN_LUCK else 'is lucky' if luck > 50 else 'is unlucky'}:"
        f" on average, {name}'s rolls beat {luck}% of all that the dice could have shown."
        for luck, name in lucks
    ]
