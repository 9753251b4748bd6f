"""Writing entries below a head, inside a transaction."""

from collections.abc import Iterable, Sequence
from random import Random

import msgspec

from ...journal.clock import now
from ...journal.commands import Command
from ...journal.entries import BATCH, Entry
from ...journal.errors import Refusal
from ...journal.events import EncounterStarted, Event
from ...journal.index import IndexRow
from ...journal.journal import Journal
from ...projections.board import Board
from ...projections.indexing import marks_of
from ...projections.replay import board_at, fold_entry, has_snapshot, snapshot_of
from ..language.scripts import Line
from ..language.words import clean
from . import referee
from .lookback import Lookback
from .table_dice import Physical, TableDice

_encode = msgspec.json.Encoder().encode


class Writer:
    """`board` is the board at `head`, and becomes the writer's own."""

    def __init__(self, journal: Journal, head: Entry, board: Board, rng: Random) -> None:
        self.journal, self.head, self.board, self._rng = journal, head, board, rng
        self._number, self._hash = journal.entries.newest()
        self._now = now()
        self._entries: list[Entry] = []
        self._marks: list[IndexRow] = []

    @property
    def next_number(self) -> int:
        return self._number + 1

    def play(
        self,
        line: Line,
        recorded: Iterable[Event] = (),
        physical: Physical = "none",
        in_place_of: int = 0,
        at: str = "",
    ) -> list[Event]:
        """A line that takes the place of a command takes its id too, and so its pieces and its dice."""
        try:
            line = Line(clean(line.text), line.number, line.path)
            command = referee.resolve(line, self.board, in_place_of or self.next_number)
            events = self.decide(command, recorded, physical)
        except Refusal as refusal:
            raise line.blame(refusal) from None
        return self.write(line.text, command, events, at)

    def decide(self, command: Command, recorded: Iterable[Event] = (), physical: Physical = "none") -> list[Event]:
        past = Lookback(self.journal, self.head.number, self.flush)
        return referee.decide(self.board, command, TableDice(command, self._rng, recorded, physical), past)

    def write(self, line: str, command: Command, events: Sequence[Event], at: str = "") -> list[Event]:
        """The stored bytes are read back and folded first, so nothing unreadable is ever committed."""
        content = (at or self._now, line, _encode(command).decode(), _encode(events).decode())
        starts = EncounterStarted in map(type, events)
        entry = self.head.child(self.next_number, self._hash, content, starts)
        stored = entry.decode_events()
        fold_entry(self.board, entry, stored)
        self.head, self._number, self._hash = entry, entry.number, entry.hash
        self._entries.append(entry)
        self._marks += marks_of(entry.number, command.id, stored)
        if has_snapshot(entry):
            self.journal.index.add_snapshot(entry.number, snapshot_of(self.board))
        if len(self._entries) == BATCH:
            self.flush()
        return stored

    def resume(self, head: int, number: int) -> None:
        """Go on below another entry, or from a later number."""
        self._number = number - 1
        if head != self.head.number:
            self.flush()
            self.head, self.board = self.journal.entries.get(head), board_at(self.journal, head)

    def flush(self) -> None:
        self.journal.entries.add(self._entries)
        self.journal.index.add_marks(self._marks)
        self._entries, self._marks = [], []
