"""Tables derived from the entries, for speed. Each has a version of its own, and can be built again at any time."""

from .database import Database
from .hashes import chain_hash
from .schema import CACHE_VERSIONS


class Cache:
    table: str

    def __init__(self, database: Database) -> None:
        self._database = database

    def is_current(self) -> bool:
        """False if another version of Footfall filled it."""
        if self._database.format() == 1:  # it has no table of versions
            return CACHE_VERSIONS[self.table] == 1
        stored = self._database.value("SELECT version FROM caches WHERE name = ?", self.table)
        return CACHE_VERSIONS[self.table] == stored

    def reset(self) -> None:
        """Empty it, ready to be filled by this version."""
        self._database.rows(f"DELETE FROM {self.table}")
        self._database.rows("REPLACE INTO caches VALUES (?, ?)", self.table, CACHE_VERSIONS[self.table])

    def disown(self) -> None:
        """Mark it as stale."""
        self._database.rows("DELETE FROM caches WHERE name = ?", self.table)


class Snapshots(Cache):
    table = "snapshots"

    def get(self, entry: int) -> str | None:
        """The board kept for just after an entry, if it is there, current and whole."""
        rows = self._rows(entry)
        return rows[0][0] if rows and rows[0] == _sealed(entry, rows[0][0]) else None

    def contradicts(self, entry: int, board: str) -> bool:
        """A missing or stale snapshot contradicts nothing."""
        return self._rows(entry) not in ([], [_sealed(entry, board)])

    def add(self, entry: int, board: str) -> None:
        self._database.insert(self.table, [(entry, *_sealed(entry, board))])

    def _rows(self, entry: int) -> list[tuple[str, str]]:
        sql = "SELECT board, hash FROM snapshots WHERE entry = ?"
        return self._database.rows(sql, entry) if self.is_current() else []


def _sealed(entry: int, board: str) -> tuple[str, str]:
    return board, chain_hash("", (entry, board))
