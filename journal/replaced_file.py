"""A journal that stays open while a sync client or a restore can replace its file at any moment.

Before each use it asks whether the file is as it was left. If not, it opens the path afresh:

    the new file has our last operation    another program wrote, or a newer version came: go on
    it does not, or it cannot be read      keep what we wrote or read in a file beside it, and say so

A write asks again just before its commit.

The rows to keep are held in memory from the moment that the journal first changes, whichever program changes it, or
from a call to `hold_newest_rows`. So a command that only looks and leaves pays nothing for this.
"""

from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from .commits import watching_commits
from .copies import UNMERGED, merge_command, unmerged_copies, unused_copy_name
from .database import Database, Locked
from .errors import Damage, FileError, FootfallError
from .files import ROLLBACK
from .integrity import check_chain, check_pages
from .journal import Journal, Notify
from .leftovers import beside, set_aside_leftovers
from .merges import has_seen
from .tail import Tail

T = TypeVar("T")


class _Stamp(NamedTuple):
    """What the file system says of a file, by which a change is noticed. Every value is 0 for a missing file."""

    identity: tuple[int, int] = (0, 0)
    content: tuple[int, int] = (0, 0)
    status: int = 0
    """The time of the last change of status, which includes a change of permissions."""


class FollowedJournal(Journal):
    """A journal that notices when its file is replaced, and saves the lines that would be lost."""

    def __init__(self, path: Path, notify: Notify) -> None:
        self._stamp, self._rollback_file = _stamp_of(path), beside(path, ROLLBACK)
        self._set_aside = set_aside_leftovers(path)
        super().__init__(_opened(path), notify)
        self.caches_in_doubt = False
        """True if a crash may have left the caches half written. Whoever checks them clears this."""
        self.replacements = 0
        self.kept: Path | None = None
        """The latest file in which this program has kept its lines."""
        self._last = _newest_in(self)
        """The number and hash of the newest operation that this program has seen."""
        self._tail: Tail | None = None
        """The newest rows that this program has written or read. It is None rather than empty."""
        self._tail_tried_at: _Stamp | None = None
        self._has_written = False
        self._tail_is_kept = False
        self._may_be_mixed = False
        """True if the file may hold pages of two versions, as it does while a copy overwrites it bit by bit."""
        self._version_base = 0

    @property
    def version(self) -> int:
        """A number that rises with each operation, and with each replacement of the file."""
        return self._version_base + self._last[0]

    def follow(self) -> None:
        """Open the file again if it has changed since it was last used. Call this before each use."""
        if self.database.in_transaction:
            return
        self.database.forget_pages()  # it also refuses a call after closing, or from another thread
        if not self._is_as_left():
            with watching_commits(None):
                self._open_again()
        if self._set_aside:
            unused, self._set_aside, self.caches_in_doubt = self._set_aside, None, True
            self.notify(f"A crash left a file that {self.database.path} is sound without. It is now {unused.name}.")

    def hold_newest_rows(self) -> None:
        """Begin to hold the newest rows in memory, for a program that stays open and shows the journal.

        Call it after `follow`. Further calls cost almost nothing.
        """
        if not self._tail and self._tail_tried_at != self._stamp and not self.database.in_transaction:
            self._read_into_tail(self)
            self._tail_tried_at = self._stamp

    def unless_replaced(self, items: Iterable[T]) -> Iterator[T]:
        """Pass on items that are read lazily, and raise `FileError` if the file is replaced before the last one."""
        replacements = self.replacements

        def read() -> Iterator[T]:
            try:
                for item in items:
                    if self.replacements != replacements:
                        break
                    yield item
            except Damage:
                self.follow()
                if self.replacements == replacements:
                    raise
            if self.replacements != replacements:
                raise FileError(f"{self.database.path} was replaced while it was being read.", "Read it again.")

        return read()

    @contextmanager
    def transaction(self, *, keep: bool = True) -> Generator[None]:
        if self._may_be_mixed and keep:
            check_pages(self)
            check_chain(self)
            self._may_be_mixed = False
        rows = None
        with super().transaction(keep=keep):
            locked = self._stamp_once_locked()
            tail = (self._tail or Tail(self)) if keep else None
            try:
                yield
                rows = tail and tail.newer_rows(self)
            finally:  # this also replaces any `Damage` that reading the other version's pages has raised
                if _stamp_of(self.database.location)[:2] != locked[:2]:
                    raise self._replaced_meanwhile()
        if tail and rows:
            tail.add(rows)
            self._tail, self._tail_is_kept, self._has_written, self._last = tail, False, True, tail.newest
            # If the file was moved just now, keep the old stamp, so that the next `follow` notices.
            if (now := _stamp_of(self.database.location)).identity == self._stamp.identity:
                self._stamp = now

    def close(self) -> None:
        """Close the journal, after a last check for a replacement, which is the last chance to save our lines."""
        if self._tail:
            with suppress(FootfallError):
                self.follow()
        super().close()

    # Noticing

    def _is_as_left(self) -> bool:
        """Whether the file is unchanged. File times can be too coarse to show a change, so its last row is read too."""
        if _stamp_of(self.database.location) != self._stamp or self._rollback_file.exists():
            return False
        return _newest_in(self) == self._last

    def _stamp_once_locked(self) -> _Stamp:
        """The file's stamp once the write lock is held. It raises if the file was replaced during the wait for it."""
        stamp = _stamp_of(self.database.location)
        if stamp != self._stamp:
            self.database.forget_pages()
            if stamp.identity != self._stamp.identity or not _holds(self, self._last):
                raise self._replaced_meanwhile()
        return stamp

    def _replaced_meanwhile(self) -> FileError:
        cause = f"{self.database.path} was replaced while this was being written."
        return FileError(cause, "Nothing was changed. Look at the board, and give it again.")

    def _open_again(self) -> None:
        stamp = _stamp_of(location := self.database.location)
        try:
            self._set_aside = set_aside_leftovers(location)
            with ExitStack() as unless_taken_up:
                new = unless_taken_up.enter_context(closing(Journal(_opened(location))))
                self._take_up(new, stamp)
                unless_taken_up.pop_all()
        except Locked:
            raise
        except FileError as error:
            if self._tail and not self._tail_is_kept:
                where = self._keep_lines(self._tail, None, stamp)
                self.notify(f"{self.database.path} went missing or could not be read. {where}")
            if self._tail and self.kept:
                error.hint += f" What was played here is safe in {self.kept}."
            raise
        self.database.take_over(new.database)
        self._stamp = stamp

    def _take_up(self, new: Journal, stamp: _Stamp) -> None:
        """Accept the file that is now at the path. If it lacks lines that we hold, save those and tell the GM."""
        path, newest = self.database.path, _newest_in(new)
        if _holds(new, self._last):
            self._may_be_mixed |= newest == self._last and stamp.content != self._stamp.content
            if stamp.identity != self._stamp.identity:
                self.notify(f"{path} was replaced by a copy that has all its lines. Footfall has taken that up.")
        else:
            notice = f"{path} was replaced by another version, and Footfall has taken that up."
            if self._tail and _lacks(new, self._tail.newest):
                notice += f" It lacks what was played here. {self._keep_lines(self._tail, new, stamp)}"
            self._version_base, self.replacements = self.version + 1, self.replacements + 1
            self._tail, self._may_be_mixed = None, True
            self.notify(notice)
        has_changed, self._last, self._tail_is_kept = newest != self._last, newest, False
        if has_changed or self._tail:
            self._read_into_tail(new)

    # Keeping our lines

    def _read_into_tail(self, journal: Journal) -> None:
        """Add the journal's newest rows to the tail.

        Damage is ignored here, for the command itself to report. The rows are read again when the file next changes.
        """
        with suppress(Damage):
            tail = self._tail or Tail(journal)
            tail.catch_up(journal)
            if tail.operations:  # a line may have been added since the last check, so `_last` moves on too
                self._tail, self._last = tail, max(self._last, tail.newest)

    def _keep_lines(self, tail: Tail, new: Journal | None, stamp: _Stamp) -> str:
        """Save the tail beside the journal unless that is already done, and return what to tell the GM."""
        if not self._tail_is_kept:
            try:
                self.kept = self._copy_that_holds(tail) or self._save(tail, new, stamp)
            except FileError:
                # Another program that has the journal open may have just taken the name, for the same lines.
                self.kept = self._copy_that_holds(tail)
                # A program that only shows the journal may have no right to write beside it, and must go on.
                if not self.kept and self._has_written:
                    raise
            self._tail_is_kept = True
        if not self.kept:
            return "That could not be kept, since no file can be written beside the journal."
        kept = self.database.path.with_name(self.kept.name)
        if new and tail.is_of_another(new):
            return f"It is another campaign altogether. This one is kept in {kept}."
        return f"That is kept in {kept}. To bring it back:\n  {merge_command(kept, self.database.path)}"

    def _copy_that_holds(self, tail: Tail) -> Path | None:
        """Find a file in which another program has already saved these rows, so that the GM has only one to merge."""
        for path in unmerged_copies(self.database.location):
            with suppress(FileError), closing(Journal(Database.open(path, "immutable=1"))) as copy:
                if _holds(copy, tail.newest) and copy.operations.hash_of(tail.operations[0].number):
                    return path
        return None

    def _save(self, tail: Tail, new: Journal | None, stamp: _Stamp) -> Path:
        """Save our version beside the journal, and return its path.

        A file that was moved or deleted can still be read through our connection, and is a better source than the tail.
        """
        kept = unused_copy_name(self.database.location, UNMERGED)
        # Our connection is not used if there is a rollback file at the path, which it would take for its own.
        moved = stamp.identity != self._stamp.identity and not self._rollback_file.exists()
        if moved and _newest_in(self)[0] and _holds(self, tail.newest):
            self.backup(kept)
        else:
            tail.save(kept, new)
        return kept


def _opened(path: Path) -> Database:
    database = Database.open(path)
    database.write_only_at_commit()
    return database


def _holds(journal: Journal, operation: tuple[int, str]) -> bool:
    number, hash_ = operation
    return journal.operations.hash_of(number) == hash_


def _lacks(journal: Journal, operation: tuple[int, str]) -> bool:
    with suppress(Damage):
        return not has_seen(journal, *operation)
    return True


def _newest_in(journal: Journal) -> tuple[int, str]:
    """The number and hash of the newest operation. Damage is not raised here, since `audit` must open the file."""
    try:
        return journal.operations.newest()
    except Damage:
        return 0, ""


def _stamp_of(path: Path) -> _Stamp:
    try:
        found = path.stat()
    except OSError:
        return _Stamp()
    return _Stamp((found.st_dev, found.st_ino), (found.st_size, found.st_mtime_ns), found.st_ctime_ns)
