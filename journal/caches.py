"""The two tables that are derived from the entries for speed: snapshots of the board, and the search index.

Each has a version of its own, and can be rebuilt at any time.
"""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from .database import Database
from .entries import BATCH, chain_hash
from .errors import Damage
from .schema import CACHE_VERSIONS

TermKind = Literal[
    "piece", "name", "unaccented", "item", "note", "value", "secret", "disclosure", "session", "start", "feature"
]
IndexRow = tuple[TermKind, str, int, str]
"""A row of the index: the kind of term, the term, the entry where it occurs, and the piece that it names, if any.

Terms are stored without accents, except for names, since accents can tell two people apart. A name with accents also
has an `unaccented` row.
"""


class Cache:
    """A table of derived rows. The table `caches` records which version of the cache filled it."""

    table: str

    def __init__(self, database: Database) -> None:
        self._database = database

    def is_current(self) -> bool:
        """Whether the table's rows are of the cache version that this Footfall reads."""
        if self._database.format() == 1:  # format 1 has no `caches` table
            return CACHE_VERSIONS[self.table] == 1
        stored = self._database.value("SELECT version FROM caches WHERE name = ?", self.table)
        return CACHE_VERSIONS[self.table] == stored

    def reset(self) -> None:
        """Empty the table, and mark it as being of the current version."""
        self._database.rows(f"DELETE FROM {self.table}")
        self._database.rows("REPLACE INTO caches VALUES (?, ?)", self.table, CACHE_VERSIONS[self.table])

    def mark_stale(self) -> None:
        self._database.rows("DELETE FROM caches WHERE name = ?", self.table)


class Snapshots(Cache):
    """Boards that were saved at intervals, so that a replay need not begin at the start of a long encounter."""

    table = "snapshots"

    def get(self, entry: int) -> str | None:
        """The board's JSON just after an entry, or None if that snapshot is missing, stale or damaged."""
        rows = self._rows(entry)
        return rows[0][0] if rows and rows[0] == _sealed(entry, rows[0][0]) else None

    def contradicts(self, entry: int, board: str) -> bool:
        """Whether the stored snapshot differs from `board`. A missing or stale snapshot does not count as different."""
        return self._rows(entry) not in ([], [_sealed(entry, board)])

    def add(self, entry: int, board: str) -> None:
        self._database.insert(self.table, [(entry, *_sealed(entry, board))])

    def _rows(self, entry: int) -> list[tuple[str, str]]:
        sql = "SELECT board, hash FROM snapshots WHERE entry = ?"
        return self._database.rows(sql, entry) if self.is_current() else []


def _sealed(entry: int, board: str) -> tuple[str, str]:
    return board, chain_hash("", (entry, board))


class Index(Cache):
    """The search index, which lists the entries about each piece, name, item and note."""

    table = "marks"

    def add(self, rows: Sequence[IndexRow]) -> None:
        self._database.insert(self.table, rows)

    def newest_first(self, kind: TermKind, term: str = "") -> Iterator[tuple[int, str]]:
        """Yield the entry and piece of each row with exactly this term, on all branches."""
        sql = "SELECT entry, piece FROM marks WHERE kind = ? AND term = ? AND (entry, piece) < (?, ?)"
        last = (2**62, "")
        while rows := self._read((int, str), f"{sql} ORDER BY entry DESC, piece DESC LIMIT {BATCH}", kind, term, *last):
            yield from rows
            last = rows[-1]

    def containing(self, kind: TermKind, text: str) -> list[tuple[str, int, str]]:
        """The term, entry and piece of each row whose term contains the text. There are no wildcards."""
        sql = "SELECT term, entry, piece FROM marks WHERE kind = ? AND instr(term, ?)"
        return self._read((str, int, str), sql, kind, text)

    def beginning(self, kind: TermKind, text: str) -> list[tuple[str, int, str]]:
        """The term, entry and piece of each row whose term begins with the text. This is faster than `containing`."""
        sql = "SELECT term, entry, piece FROM marks WHERE kind = ? AND term BETWEEN ? AND ?"
        return self._read((str, int, str), sql, kind, text, f"{text}\U0010ffff")

    def rows(self) -> Iterator[IndexRow]:
        sql = f"SELECT * FROM marks WHERE (kind, term, entry, piece) > (?, ?, ?, ?) ORDER BY 1, 2, 3, 4 LIMIT {BATCH}"
        last = ("", "", 0, "")
        while rows := self._database.rows(sql, *last):
            yield from rows
            last = rows[-1]

    def _read(self, shape: tuple[type, ...], sql: str, *parameters: object) -> list[Any]:
        """Run a query, and check each column's type against `shape`.

        The index's rows have no hash, and SQLite lets a damaged column hold a value of any type.
        """
        rows = self._database.rows(sql, *parameters)
        if rows and any(
            {*map(type, column)} != {kind} for column, kind in zip(zip(*rows, strict=True), shape, strict=True)
        ):
            raise Damage(f"The index of {self._database.path} is damaged.", "`footfall reindex` builds it again.")
        return rows
