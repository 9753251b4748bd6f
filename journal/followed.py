"""A journal that stays open while a sync client or a restore can replace its file at any moment.

Before each use it asks whether the file is as it was left. If not, it opens the path afresh:

    the new file has our last operation    another program wrote, or a newer version came: go on
    it does not, or it cannot be read      keep what we acknowledged in a file beside it, and say so

A write asks again just before its commit.
"""

from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from .commits import watching_commits
from .copies import UNMERGED, merge_command, unused_copy_name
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
    """What the system says of a file. All are 0 for a missing one."""

    identity: tuple[int, int] = (0, 0)
    content: tuple[int, int] = (0, 0)
    status: int = 0
    """It changes with the permissions too."""


class FollowedJournal(Journal):
    def __init__(self, path: Path, notify: Notify) -> None:
        self._stamp, self._rollback_file = _stamp_of(path), beside(path, ROLLBACK)
        self._set_aside = set_aside_leftovers(path)
        super().__init__(_opened(path), notify)
        self.caches_in_doubt = False
        """A crash may have left them half written. Whoever checks them clears this."""
        self.replacements = 0
        self.kept: Path | None = None
        """The latest file in which this program has kept its lines."""
        self._last = _newest_in(self)
        """The number and hash of the newest operation that this program has seen."""
        self._own_last = (0, "")
        """The same of the newest that it wrote."""
        self._tail: Tail | None = None
        """None until it writes."""
        self._tail_is_kept = False
        self._may_be_mixed = False
        """A copy that overwrites the file bit by bit leaves pages of both versions in it for a while."""
        self._version_base = 0

    @property
    def version(self) -> int:
        """It rises with each operation, and with each replacement of the file."""
        return self._version_base + self._last[0]

    def follow(self) -> None:
        """Call it before each use."""
        if self.database.in_transaction:
            return
        self.database.forget_pages()  # it also refuses a call after closing, or from another thread
        if not self._is_as_left():
            with watching_commits(None):
                self._open_again()
        if self._set_aside:
            unused, self._set_aside, self.caches_in_doubt = self._set_aside, None, True
            self.notify(f"A crash left a file that {self.database.path} is sound without. It is now {unused.name}.")

    def steadily(self, items: Iterable[T]) -> Iterator[T]:
        """For what is read bit by bit: it must not begin in one file and end in another."""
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
            finally:  # also in place of any damage that the other version's pages made it seem to have
                if _stamp_of(self.database.location)[:2] != locked[:2]:
                    raise self._replaced_meanwhile()
        if tail and rows:
            tail.add(rows)
            newest, self._tail, self._tail_is_kept = tail.operations[-1], tail, False
            self._own_last = self._last = newest.number, newest.hash
            # If the file was moved just now, the old stamp stays, so that the next look finds that out.
            if (now := _stamp_of(self.database.location)).identity == self._stamp.identity:
                self._stamp = now

    def close(self) -> None:
        """A replacement that nobody has noticed yet is the last chance to keep our lines."""
        if self._tail:
            with suppress(FootfallError):
                self.follow()
        super().close()

    # Noticing

    def _is_as_left(self) -> bool:
        """File times can be too coarse to show a change, so the newest operation is read from the disk as well."""
        if _stamp_of(self.database.location) != self._stamp or self._rollback_file.exists():
            return False
        return _newest_in(self) == self._last

    def _stamp_once_locked(self) -> _Stamp:
        """While we waited for the lock, another program may have written, or the file may have been replaced."""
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
                self._keep_lines(self._tail, None, stamp)
                self.notify(f"{self.database.path} went missing or could not be read. {self._how_to_restore()}")
            if self._tail:
                error.hint += f" What was played here is safe in {self.kept}."
            raise
        self.database.take_over(new.database)
        self._stamp = stamp

    def _take_up(self, new: Journal, stamp: _Stamp) -> None:
        path, newest = self.database.path, _newest_in(new)
        if _holds(new, self._last):
            self._may_be_mixed |= newest == self._last and stamp.content != self._stamp.content
            if self._tail:
                self._tail.add(self._tail.newer_rows(new))
            if stamp.identity != self._stamp.identity:
                self.notify(f"{path} was replaced by a copy that has all its lines. Footfall has taken that up.")
        else:
            notice = f"{path} was replaced by another version, and Footfall has taken that up."
            if self._tail and _lacks(new, self._own_last):
                if not self._tail_is_kept:
                    self._keep_lines(self._tail, new, stamp)
                notice += f" It lacks what was played here. {self._how_to_restore(self._tail.is_of_another(new))}"
            self._version_base, self.replacements = self.version + 1, self.replacements + 1
            self._tail, self._may_be_mixed = None, True
            self.notify(notice)
        self._last, self._tail_is_kept = newest, False

    # Keeping our lines

    def _keep_lines(self, tail: Tail, new: Journal | None, stamp: _Stamp) -> None:
        """A file that was moved or deleted can still be read through our connection, and is the better source."""
        kept = unused_copy_name(self.database.location, UNMERGED)
        # That connection would take a rollback file at the path for its own.
        moved = stamp.identity != self._stamp.identity and not self._rollback_file.exists()
        if moved and _newest_in(self)[0] and _holds(self, self._own_last):
            self.backup(kept)
        else:
            tail.save(kept, new)
        self.kept, self._tail_is_kept = kept, True

    def _how_to_restore(self, is_another_campaign: bool = False) -> str:
        kept = self.database.path.with_name(self.kept.name if self.kept else "")
        if is_another_campaign:
            return f"It is another campaign altogether. This one is kept in {kept}."
        return f"That is kept in {kept}. To bring it back:\n  {merge_command(kept, self.database.path)}"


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
    """Damage is left for the use itself to meet, since `audit` must be able to report it."""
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
