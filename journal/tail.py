"""The newest rows of a journal, held in memory so that they outlive a file that is overwritten."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from .entries import BATCH, Entry
from .integrity import checked_entries, checked_operations
from .journal import Journal
from .operations import Operation
from .pictures import hash_of

EARLIER_ROWS = 1_000
"""How many existing rows of each table a new tail takes, since the other version may have diverged that early."""
MOST_ROWS = 100_000

Rows = tuple[list[Entry], list[Operation], list[bytes]]
_Row = TypeVar("_Row")


class Tail:
    """The newest entries and operations of a journal, and its new pictures.

    A tail begins empty. With `whole` it takes in every row and picture, and otherwise only the latest.
    """

    def __init__(self, journal: Journal, *, whole: bool = False) -> None:
        self._first_hash = ""
        self.entries: deque[Entry] = deque(maxlen=MOST_ROWS)
        self.operations: deque[Operation] = deque(maxlen=MOST_ROWS)
        self._pictures: list[bytes] = []
        self._passed_over = set[str]() if whole else journal.pictures.hashes()
        """The hashes of pictures not to read: those already held, and older ones, which would slow the first write."""
        self._first_rows = MOST_ROWS if whole else EARLIER_ROWS

    @property
    def newest(self) -> tuple[int, str]:
        """The number and hash of the last operation that is held."""
        return self.operations[-1].number, self.operations[-1].hash

    def newer_rows(self, journal: Journal) -> Rows:
        """Read the rows that follow those held, without checking their hashes."""
        most = MOST_ROWS if self.operations else self._first_rows

        def after(table: str, held: deque[Entry] | deque[Operation]) -> list[tuple[object, ...]]:
            sql = f"SELECT * FROM {table} WHERE number > ? ORDER BY number DESC LIMIT ?"
            return journal.database.rows(sql, held[-1].number if held else 0, most)[::-1]

        self._first_hash = self._first_hash or journal.entries.first_hash()
        # Operations are read first, so that if a line is added meanwhile, no operation is held without its entry.
        operations = [*map(Operation._make, after("operations", self.operations))]
        entries = [*map(Entry._make, after("entries", self.entries))]
        return entries, operations, list(journal.pictures.sound(besides=self._passed_over))

    def catch_up(self, journal: Journal) -> None:
        """Hold the rows that other programs have written. If any fails its hash, raise `Damage` and hold none.

        A file that is being overwritten can be read with pages of two versions, and those rows would spoil the tail.
        """
        entries, operations, pictures = self.newer_rows(journal)
        if not operations:
            return
        entries = [entry for entry in entries if entry.number <= operations[-1].written]
        hashes = [_hash_before(entry, journal) for entry in entries[:1]] + [entry.hash for entry in entries]
        if not (all(map(Entry.follows, entries, hashes)) and all(map(journal.operations.is_sound, operations))):
            raise journal.database.damage("its newest rows are not as they were written")
        self.add((entries, operations, pictures))

    def add(self, rows: Rows) -> None:
        self.entries += rows[0]
        self.operations += rows[1]
        self._pictures += rows[2]
        self._passed_over.update(map(hash_of, rows[2]))

    def goes_on_from(self, other: Journal | None) -> bool:
        """Whether `other` has all the rows that came before these. With None, whether no rows came before them."""
        entry_is_linked = all(entry.follows(_hash_before(entry, other)) for entry in islice(self.entries, 1))
        first = self.operations[0]
        if other is None or first.number == 1:
            return entry_is_linked and first.number == 1
        held = (entry.hash for entry in self.entries if entry.number == first.written)
        written = next(held, None) or other.entries.hash_before(first.written + 1)
        return entry_is_linked and first.hash == first.seal(other.operations.hash_of(first.number - 1), written)

    def is_of_another(self, journal: Journal) -> bool:
        """Whether `journal` is another campaign, and not a copy of the one that these rows came from."""
        return bool(self._first_hash) and journal.entries.first_hash() not in ("", self._first_hash)

    def save(self, path: Path, other: Journal | None) -> None:
        """Write these rows as a journal, taking the rows before them from the other version.

        If that lacks them, the file is a fragment, which `merge` completes. Its caches are left stale.
        """
        other = other if self.goes_on_from(other) else None
        entries: Iterable[Entry] = self.entries
        operations: Iterable[Operation] = self.operations
        if other and self.entries:
            entries = chain(checked_entries(other, other.entries.before(self.entries[0].number)), entries)
        if other:
            operations = chain(checked_operations(other, self.operations[0].number - 1), operations)
        with Journal.building(path) as journal:
            for batch in _batches(entries):
                journal.entries.add(batch)
            for batch in _batches(operations):
                journal.operations.add(batch)
            for picture in chain(self._pictures, other.pictures.sound() if other else ()):
                journal.pictures.add(picture)
            journal.snapshots.mark_stale()
            journal.index.mark_stale()


def is_fragment(journal: Journal) -> bool:
    """Whether a journal lacks its beginning: its first entry or operation follows a row that is not there."""
    sql = "SELECT * FROM {0} WHERE number = (SELECT min(number) FROM {0}) AND number > 1"
    entries = map(Entry._make, journal.database.rows(sql.format("entries")))
    operations = map(Operation._make, journal.database.rows(sql.format("operations")))
    return not (all(entry.follows("") for entry in entries) and all(map(journal.operations.is_sound, operations)))


def _hash_before(entry: Entry, other: Journal | None) -> str:
    return other.entries.hash_before(entry.number) if other else ""


def _batches(rows: Iterable[_Row]) -> Iterator[list[_Row]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, BATCH)):
        yield batch
