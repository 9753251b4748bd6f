"""The search index: which entries are about each piece, name, item and note."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from .caches import Cache
from .entries import BATCH
from .errors import Damage

TermKind = Literal[
    "piece", "name", "unaccented", "item", "note", "value", "secret", "disclosure", "session", "start", "feature"
]
IndexRow = tuple[TermKind, str, int, str]
"""A row of the index: the kind of term, the term, the entry where it occurs, and the piece that it names, if any.

Terms are stored without accents, except for names, since accents can tell two people apart. A name with accents also
has an `unaccented` row.
"""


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
