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
"""A kind, a term to find, the entry where it occurs, and the piece that it names, if any.

Terms have no accents, but for a name: accents tell two people apart, so such a name has an `unaccented` row as well.
"""


class Index(Cache):
    table = "marks"

    def add(self, rows: Sequence[IndexRow]) -> None:
        self._database.insert(self.table, rows)

    def newest_first(self, kind: TermKind, term: str = "") -> Iterator[tuple[int, str]]:
        """The entries with exactly this term, on all branches, each with the piece named."""
        sql = "SELECT entry, piece FROM marks WHERE kind = ? AND term = ? AND (entry, piece) < (?, ?)"
        last = (2**62, "")
        while rows := self._read((int, str), f"{sql} ORDER BY entry DESC, piece DESC LIMIT {BATCH}", kind, term, *last):
            yield from rows
            last = rows[-1]

    def containing(self, kind: TermKind, text: str) -> list[tuple[str, int, str]]:
        """Term, entry and piece, wherever a term holds the text. No character in it is special."""
        sql = "SELECT term, entry, piece FROM marks WHERE kind = ? AND instr(term, ?)"
        return self._read((str, int, str), sql, kind, text)

    def beginning(self, kind: TermKind, text: str) -> list[tuple[str, int, str]]:
        """As `containing`, but only where a term begins with the text, which needs no scan."""
        sql = "SELECT term, entry, piece FROM marks WHERE kind = ? AND term BETWEEN ? AND ?"
        return self._read((str, int, str), sql, kind, text, f"{text}\U0010ffff")

    def rows(self) -> Iterator[IndexRow]:
        sql = f"SELECT * FROM marks WHERE (kind, term, entry, piece) > (?, ?, ?, ?) ORDER BY 1, 2, 3, 4 LIMIT {BATCH}"
        last = ("", "", 0, "")
        while rows := self._database.rows(sql, *last):
            yield from rows
            last = rows[-1]

    def _read(self, shape: tuple[type, ...], sql: str, *parameters: object) -> list[Any]:
        """The rows have no hash, and SQLite lets a damaged column hold a value of any type."""
        rows = self._database.rows(sql, *parameters)
        if rows and any(
            {*map(type, column)} != {kind} for column, kind in zip(zip(*rows, strict=True), shape, strict=True)
        ):
            raise Damage(f"The index of {self._database.path} is damaged.", "`footfall reindex` builds it again.")
        return rows
