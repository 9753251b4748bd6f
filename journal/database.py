"""The SQLite file: opening it safely, transactions, and what each failure means to a GM."""

import sqlite3
from collections.abc import Generator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from pathlib import Path
from threading import get_ident
from typing import Any, Literal

import sqlite_utils

from .commits import committing
from .errors import Damage, FileError, FootfallError, Misuse
from .files import destination_of, reporting
from .schema import ADDED_TABLE, APPLICATION_ID, FORMAT, FORMAT_1, UPGRADES

LOCK_WAIT_SECONDS = 10
RECOVER_HINT = "`footfall recover NEW.footfall` copies all that is sound into a new journal."

# The rollback journal is used instead of WAL. A copy of an open WAL database silently lacks its latest commits, and GMs
# copy and sync their files.
_PRAGMAS = "PRAGMA trusted_schema=OFF; PRAGMA synchronous=EXTRA; PRAGMA fullfsync=ON;"

_LOCKED = ("is locked by another program", "Close that program or let it finish, then try again.")
_UNOPENABLE = ("cannot be opened", "Check the permissions of the file and its folder.")
_FAILURES = {
    sqlite3.SQLITE_BUSY: _LOCKED,
    sqlite3.SQLITE_LOCKED: _LOCKED,
    sqlite3.SQLITE_PROTOCOL: _LOCKED,
    sqlite3.SQLITE_CANTOPEN: _UNOPENABLE,
    sqlite3.SQLITE_PERM: _UNOPENABLE,
    sqlite3.SQLITE_READONLY: ("is read-only", "Allow writing to the file and its folder, or play on a copy."),
    sqlite3.SQLITE_FULL: ("cannot grow: the disk is full", "Free some space, then try again."),
    sqlite3.SQLITE_IOERR: ("met a disk error", "The disk may be full or failing. Check it, then try again."),
}


class NotAJournal(FileError):
    """The file is empty, belongs to another program, or is a journal with a damaged header."""


class Locked(FileError):
    """Another program has held the file for longer than we wait."""


class NeedsRollback(FileError):
    """A crash left a rollback file beside the journal, and a read-only connection cannot apply it."""


class Rollback(Exception):
    """Raise this inside `Journal.transaction` to leave the block with no error and nothing written."""


Mode = Literal["mode=rw", "mode=ro", "immutable=1"]
"""How a file is opened. With `immutable=1`, SQLite takes no lock and ignores any rollback file or log beside it."""


_shorter_wait: ContextVar[float | None] = ContextVar("how long to wait for a lock, if not as usual", default=None)


@contextmanager
def waiting_for_locks(seconds: float) -> Generator[None]:
    """Change how long every database waits for a lock within this block, for a front end that must not freeze."""
    token = _shorter_wait.set(seconds)
    try:
        yield
    finally:
        _shorter_wait.reset(token)


def no_journal(path: Path) -> FileError:
    return FileError(f"There is no journal at {path}.", "Check the path, or run `footfall new FILE`.")


def newer_format(path: Path, found: int, hint: str) -> FileError:
    cause = f"{path} is in a newer format ({found}) than this Footfall reads ({FORMAT})."
    return FileError(cause, f"Upgrade Footfall to open it. {hint}")


class Database:
    """A connection to one journal file. No cursor outlives a call, so a slow reader never keeps a writer waiting."""

    def __init__(self, path: Path, uri: str) -> None:
        """Connect to `uri`. Messages refer to the file as `path`, which differs from the URI for a draft."""
        self.path, self.location = path, path.absolute()
        self.writing = False
        """Whether the open transaction has added rows."""
        self._thread = get_ident()
        self._is_draft = False
        self._wait: float | None = None
        with self._translating():
            self._connection = sqlite3.connect(uri, uri=True)
            self._db = sqlite_utils.Database(self._connection, execute_plugins=False)

    @classmethod
    def create(cls, path: Path, draft: Path | None = None) -> "Database":
        """Create an empty journal in the empty file `draft`, or else in a temporary file that is deleted on closing."""
        database = cls(path, _uri(draft) if draft else "")
        database._is_draft = True
        with database._translating():
            database._db.executescript(f"{_PRAGMAS} BEGIN; {FORMAT_1}")
        database.upgrade()
        database.rows("COMMIT")
        return database

    @classmethod
    def open(cls, path: Path, mode: Mode = "mode=rw") -> "Database":
        """Open an existing journal.

        This changes the file only if SQLite finds an unfinished write to roll back, so `leftovers.set_aside_leftovers`
        must be called first.
        """
        with reporting(path, "open"):
            if not path.is_file():
                raise no_journal(path)
        database = cls(path, _uri(path, mode))
        try:
            database._check_is_a_journal()
            with database._translating():
                database._db.executescript(_PRAGMAS)
        except FileError:
            database.close()
            raise
        return database

    def _check_is_a_journal(self) -> None:
        if not self.value("PRAGMA page_count"):
            raise NotAJournal(f"{self.path} is empty.", "Go back to a backup, or delete it and run `footfall new`.")
        if self.value("PRAGMA application_id") != APPLICATION_ID:
            raise self._not_a_journal("is another program's database, not a Footfall journal")
        with self._reading(), reporting(self.path, "open"):
            found, tables = self.format(), {name for (name,) in self.rows("SELECT name FROM sqlite_master")}
            if any((table in tables) != (found >= since) for since, table in ADDED_TABLE.items()):
                raise self.damage(f"its tables are not those of its format number ({found})")
            # SQLite notices when whole pages are missing, but reads the missing end of a page as zeros.
            if self.path.stat().st_size % self.value("PRAGMA page_size"):
                raise self.damage("it is cut short")

    def format(self) -> int:
        """The file's format number. It is not cached, since another program can upgrade the file while it is open."""
        found = self.value("PRAGMA user_version")
        if found > FORMAT:
            hint = f"If no newer Footfall has written to it, that number is damaged, and {RECOVER_HINT}"
            raise newer_format(self.path, found, hint)
        if found < 1:
            raise self.damage("its format number is lost")
        return found

    def upgrade(self) -> None:
        """Upgrade the file to the current format, inside the open transaction."""
        for newer in range(self.format() + 1, FORMAT + 1):
            for statement in (*UPGRADES[newer], f"PRAGMA user_version = {newer}"):
                self.rows(statement)

    @contextmanager
    def _reading(self) -> Generator[None]:
        """Hold a read lock, which keeps other programs from committing to the file."""
        self.rows("BEGIN")
        try:
            self.rows("PRAGMA schema_version")
            yield
        finally:
            with self._translating():
                self._db.rollback()

    def close(self) -> None:
        with self._translating():
            self._db.close()

    def take_over(self, other: "Database") -> None:
        """Close this connection, and use the connection of `other` from now on."""
        self.close()
        self._connection, self._db, self._wait = other._connection, other._db, other._wait

    @property
    def in_transaction(self) -> bool:
        with self._translating():
            return self._connection.in_transaction

    def write_only_at_commit(self) -> None:
        """Keep even a long write in memory until its commit, so that any earlier change to the file is not ours."""
        self.rows("PRAGMA cache_spill=OFF")

    def forget_pages(self) -> None:
        """Drop SQLite's page cache.

        SQLite trusts that cache while the file's count of commits is unchanged, but a copy that has replaced the file
        can have the same count.
        """
        self.rows("PRAGMA shrink_memory")

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        try:
            if self._wait != (wait := _shorter_wait.get() or LOCK_WAIT_SECONDS):
                self._connection.execute(f"PRAGMA busy_timeout = {round(wait * 1000)}")
                self._wait = wait
            return self._db.execute(sql, parameters).fetchall()  # pyright: ignore[reportUnknownMemberType]
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            raise self._translate(error) from error

    def value(self, sql: str, *parameters: object) -> Any:
        """The first column of the first row, if there is one."""
        rows = self.rows(sql, *parameters)
        return rows[0][0] if rows else None

    def insert(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        """Add rows, each with every column in order, inside the open transaction."""
        if rows:
            self.writing, slots = True, ",".join("?" * len(rows[0]))
            with self._translating():
                self._connection.executemany(f"INSERT INTO {table} VALUES ({slots})", rows)

    @contextmanager
    def transaction(self, *, keep: bool = True) -> Generator[None]:
        """Run the block as one transaction, which is on the disk when the block ends, or rolled back if not `keep`.

        The write lock is taken first, so nothing that the block reads can change before it commits.
        """
        if self.in_transaction:
            raise Misuse("A change is already under way.", "Make the next one after that call has returned.")
        self._leave_wal_mode()
        self.rows("BEGIN IMMEDIATE")
        try:
            yield
            if keep:
                with nullcontext() if self._is_draft else committing():
                    self.rows("COMMIT")
        finally:
            self.writing = False
            with self._translating():
                self._db.rollback()

    def _leave_wal_mode(self) -> None:
        """Switch back to the rollback journal if another tool has put the file in WAL mode.

        The switch fails while that tool has the file open, and is then tried again at the next write.
        """
        if self.value("PRAGMA journal_mode") == "wal":
            with suppress(FileError):
                self.rows("PRAGMA journal_mode=DELETE")

    def copy_to(self, empty: Path) -> None:
        """Copy the database into an empty draft file. The copy is consistent even while other programs write."""
        copy = Database(destination_of(empty), _uri(empty))
        # Take the read lock first, because that has a timeout and `backup` would wait for a lock for ever.
        with closing(copy), self._reading(), copy._translating():
            self._connection.backup(copy._connection)

    def damage(self, what: str) -> Damage:
        return Damage(f"{self.path} is damaged: {what}.", RECOVER_HINT)

    @contextmanager
    def _translating(self) -> Generator[None]:
        """Turn SQLite's errors into `FootfallError`s."""
        try:
            yield
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            raise self._translate(error) from error

    def _translate(self, error: Exception) -> FootfallError:
        if get_ident() != self._thread:
            return Misuse(
                f"{self.path} was opened in another thread.", "Open a Campaign in each thread that needs one."
            )
        if isinstance(error, sqlite3.ProgrammingError) and "closed" in str(error):
            hint = "Open it again. `log` and `replay` read as they go, so finish with them before closing."
            return Misuse(f"{self.path} has been closed.", hint)
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_READONLY_ROLLBACK:
            return NeedsRollback(f"{self.path} has a half-written line to take back.", _FAILURES[code][1])
        if code in _FAILURES:
            cause, hint = failure = _FAILURES[code]
            return (Locked if failure is _LOCKED else FileError)(f"{self.path} {cause}.", hint)
        if code == sqlite3.SQLITE_NOTADB:
            return self._not_a_journal("is not a Footfall journal")
        if code == sqlite3.SQLITE_CORRUPT:
            return self.damage("it is cut short, or parts of it were overwritten")
        return self.damage(f"it cannot be read ({str(error)[:80]})")

    def _not_a_journal(self, cause: str) -> NotAJournal:
        return NotAJournal(f"{self.path} {cause}.", f"Check the path. If it was a journal once, {RECOVER_HINT}")


def _uri(path: Path, mode: Mode = "mode=rw") -> str:
    """The URI that opens a file in the given mode. With a plain path, SQLite would create a missing file."""
    uri = path.absolute().as_uri()
    # SQLite accepts no host in a URI, so a Windows share's host goes in the path, as in file:////nas/share.
    return f"{uri if uri.startswith('file:///') else uri.replace('//', '////', 1)}?{mode}"
