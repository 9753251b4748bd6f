"""The two tables that are derived from the entries for speed: snapshots of the board, and the search index.

Each has a version of its own, and can be rebuilt at any time.
"""

from .database import Database
from .hashes import chain_hash
from .schema import CACHE_VERSIONS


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

    def disown(self) -> None:
        """Mark it as stale."""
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
