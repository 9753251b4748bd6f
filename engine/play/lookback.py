"""Finding pieces and entries in a branch's past, through the search index."""

from collections.abc import Callable, Iterable
from functools import cached_property

from ...journal.caches import TermKind
from ...journal.entries import Entry, Lineage
from ...journal.errors import Refusal
from ...journal.events import Event
from ...journal.journal import Journal
from ...journal.pieces import Piece, PieceId
from ...projections.board import Board
from ...projections.history.disclosures import Disclosures
from ...projections.history.indexing import search_index, search_term
from ...projections.history.namings import Naming, namings_of
from ...projections.history.replay import board_at
from ..language.names import matching

_MOST_CANDIDATES = 30


class Lookback:
    """The `Past` of the branch that ends at `head`. `flush` stores any entries that are still waiting to be written."""

    def __init__(self, journal: Journal, head: int, flush: Callable[[], None] = lambda: None) -> None:
        self._journal, self._head, self._flush = journal, head, flush

    def named(self, typed: str) -> list[Piece]:
        term = search_term(typed)
        exact = self._latest("name", term)
        rows = [exact] if exact else [self._latest("name", name) for name in self._names_matching(term)]
        keys = dict.fromkeys(key for _, key in filter(None, rows))
        return [piece for key in keys if (piece := self.last_seen(key))]

    def last_seen(self, piece: PieceId) -> Piece | None:
        row = self._latest("piece", piece)
        if row is None:
            return None
        entry, _ = row
        board = board_at(self._journal, entry)
        return board.pieces.get(piece) or board.gone.get(piece)

    def named_at(self, name: str, entry: int) -> Piece | None:
        self._flush()
        board = board_at(self._journal, self._journal.entries.named(entry).number)
        return next((piece for piece in board.pieces.values() if search_term(piece.name) == search_term(name)), None)

    def namings(self, piece: Piece) -> list[Naming]:
        return namings_of(self._journal, self._lineage, piece)

    def entry(self, number: int) -> Entry | None:
        if not self._head:
            return None
        self._flush()
        entries = self._journal.entries
        entry = entries.named(number or self._head)
        is_elsewhere = number and entry.number not in self._lineage
        if is_elsewhere and not entries.number_of(entry.decode_command().id, self._lineage):
            raise Refusal(f"Entry {entry.number} is not on this branch.", "`footfall log` numbers those that are.")
        return entry

    def secret_entry(self, number: int) -> tuple[list[Event], Board]:
        # The entry is looked up by its command's id, which stays the same when an amend gives the line a new entry.
        self._flush()
        command = self._journal.entries.named(number).decode_command()
        row = self._latest("secret", str(command.id))
        if row is None:
            raise Refusal(
                f"Entry {number} holds no secret for players, or is not on this branch.",
                "`footfall secrets` lists what is left to reveal.",
            )
        entry, _ = row
        return self._journal.entries.get(entry).decode_events(), board_at(self._journal, entry)

    def is_told(self, number: int, about: Iterable[PieceId] = ()) -> bool:
        return self._disclosures.is_told(number, about)

    @cached_property
    def _disclosures(self) -> Disclosures:
        return Disclosures(self._journal, self._lineage)

    @cached_property
    def _lineage(self) -> Lineage:
        self._flush()
        return self._journal.entries.lineage(self._head)

    def _names_matching(self, term: str) -> tuple[str, ...]:
        rows = search_index(self._journal).containing("name", "")
        names = {name for name, entry, _ in rows if entry in self._lineage}
        return matching(term, tuple(sorted(names)))[:_MOST_CANDIDATES]

    def _latest(self, kind: TermKind, term: str) -> tuple[int, str] | None:
        """The entry and the piece of the newest index row on this branch that has this kind and term."""
        lineage = self._lineage  # reading the lineage flushes new entries, so it must come before the index is read
        return next((row for row in search_index(self._journal).newest_first(kind, term) if row[0] in lineage), None)
