"""Writing new entries after a given one, inside a transaction."""

from collections.abc import Iterable, Sequence
from random import Random

import msgspec

from ...journal.caches import IndexRow
from ...journal.commands import Command, uid_from
from ...journal.entries import BATCH, Entry, now
from ...journal.errors import Damage, Refusal
from ...journal.events import EncounterStarted, Event, MapCut, RoomNamed, WallsBuilt
from ...journal.journal import Journal
from ...projections.board import Board
from ...projections.history.indexing import index_rows, refresh_caches
from ...projections.history.replay import board_at, fold_entry, has_snapshot, snapshot_of
from ..contract.declared import faulty_rule
from ..fog import with_fog
from ..language.scripts import Line
from ..language.words import clean
from . import referee
from .lookback import Lookback
from .table_dice import Physical, TableDice

_encode = msgspec.json.Encoder().encode


class Writer:
    """Adds entries after `head`. It is given the board at `head`, and changes that board as it writes."""

    def __init__(self, journal: Journal, head: Entry, board: Board, rng: Random) -> None:
        self.journal, self.head, self.board, self._rng = journal, head, board, rng
        refresh_caches(journal, head)
        self._number, self._hash = journal.entries.newest()
        self._now = now()
        self._uids = Random()  # this is not the dice's generator, since two copies of a journal can seed that alike
        self._entries: list[Entry] = []
        self._snapshot: tuple[int, Board] | None = None
        self._index_rows: list[IndexRow] = []

    @property
    def next_number(self) -> int:
        return self._number + 1

    def play(
        self,
        line: Line,
        recorded: Iterable[Event] = (),
        physical: Physical = "none",
        in_place_of: Command | None = None,
        at: str = "",
    ) -> list[Event]:
        """Resolve, decide and write one line, and return its stored events.

        A line that is played `in_place_of` a command takes that command's ids, and so keeps its pieces and its dice.
        """
        try:
            if (text := clean(line.text)) != line.text:
                line = line._replace(text=text)
            command = self.resolve(line, in_place_of)
            events = self.decide(command, recorded, physical)
            referee.check_typed(self.board, command, events)
            return self.write(line.text, command, self.with_fog(command, events), at)
        except Refusal as refusal:
            raise line.blame(refusal) from None

    def resolve(self, line: Line, in_place_of: Command | None = None) -> Command:
        command_id = in_place_of.id if in_place_of else self.next_number
        command = referee.resolve(line, self.board, command_id, in_place_of, self._past(), self.journal.pictures.add)
        command.uid = in_place_of.uid if in_place_of else uid_from(self._uids.randbytes(6))
        return command

    def decide(self, command: Command, recorded: Iterable[Event] = (), physical: Physical = "none") -> list[Event]:
        return referee.decide(self.board, command, TableDice(command, self._rng, recorded, physical), self._past())

    def with_fog(self, command: Command, events: list[Event]) -> list[Event]:
        """The events that a rule decided, with the fog's events put between them."""
        return with_fog(self.board, command, events, referee.system_of(self.board))

    def _past(self) -> Lookback:
        return Lookback(self.journal, self.head.number, self.flush)

    def write(self, line: str, command: Command, events: Sequence[Event], at: str = "") -> list[Event]:
        """Add an entry. Its bytes are decoded again and folded first, so that nothing unreadable is ever committed."""
        try:
            content = (at or self._now, line, _encode(command).decode(), _encode(events).decode())
            entry = self.head.child(self.next_number, self._hash, content, EncounterStarted in map(type, events))
            stored = entry.decode_events()
        except (TypeError, Damage) as error:
            raise faulty_rule(
                command.rules, f"made an event that cannot be stored ({error.__cause__ or error})"
            ) from None
        self._add(entry, command.id, stored)
        return stored

    def copy(self, entry: Entry) -> None:
        """Write an entry of another file byte for byte, so that it keeps its hash if it keeps its place."""
        events, content = entry.decode_events(), (entry.at, entry.line, entry.command, entry.events)
        copy = self.head.child(self.next_number, self._hash, content, EncounterStarted in map(type, events))
        self._add(copy, entry.decode_command().id, events)

    def _add(self, entry: Entry, command_id: int, events: list[Event]) -> None:
        fold_entry(self.board, entry, events)
        self.head, self._number, self._hash = entry, entry.number, entry.hash
        self._entries.append(entry)
        self._index_rows += index_rows(entry.number, command_id, events, self.board)
        if has_snapshot(entry, self.board):
            self._take_snapshot(entry, events)
        if len(self._entries) == BATCH:
            self.flush()

    def _take_snapshot(self, entry: Entry, events: list[Event]) -> None:
        """Keep a snapshot of the board, to be stored with the next one or at the next flush.

        While a script draws a map, each snapshot replaces the one before it. Otherwise every one would store all the
        walls again.
        """
        if not (events and isinstance(events[0], WallsBuilt | MapCut | RoomNamed)):
            self._store_snapshot()
        self._snapshot = entry.number, self.board.copy()

    def _store_snapshot(self) -> None:
        if self._snapshot:
            self.journal.snapshots.add(self._snapshot[0], snapshot_of(self._snapshot[1]))
        self._snapshot = None

    def resume(self, head: int, number: int) -> None:
        """Continue writing after the entry `head`, and give the next entry this number."""
        self._number = number - 1
        if head != self.head.number:
            self.flush()
            self.head, self.board = self.journal.entries.get(head), board_at(self.journal, head)

    def flush(self) -> None:
        self._store_snapshot()
        self.journal.entries.add(self._entries)
        self.journal.index.add(self._index_rows)
        self._entries, self._index_rows = [], []
