"""A journal that stays open while a sync client or a restore can replace its file at any moment.

Before each use it asks whether the file is as it was left. If not, it opens the path afresh:

    the new file has our last operation    another program wrote, or a newer version came: go on
    it does not, or it cannot be read      keep what we acknowledged in a file beside it, and say so
"""

from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from .commits import watching_commits
from .copies import UNMERGED, copies_to_merge, unused_copy_name
from .database import Database, Locked
from .errors import Damage, FileError, FootfallError
from .files import ROLLBACK, replacing
from .journal import Journal, Notify
from .leftovers import beside, set_aside_leftovers
from .merges import has_seen
from .shell import for_shell
from .tail import Tail

T = TypeVar("T")

_SCRIPT = ".txt"


class _Stamp(NamedTuple):
    file: tuple[int, int]
    content: tuple[int, int, int]


class FollowedJournal(Journal):
    def __init__(self, path: Path, notify: Notify) -> None:
        self._stamp, self._rollback_file = _stamp_of(path), beside(path, ROLLBACK)
        self._set_aside = set_aside_leftovers(path)
        super().__init__(Database.open(path), notify)
        self.caches_in_doubt = False
        """A crash may have left them half written. Whoever checks them clears this."""
        self._replacements = 0
        self.copies_known: set[Path] = set()
        """The copies to merge that the GM needs no word of."""
        self._looked_for_copies = False
        self._last = _newest_in(self)
        """The number and hash of the newest operation that this program has seen."""
        self._version_base = 0
        self._tail: Tail | None = None
        """None until this program writes."""
        self._acknowledged: list[range] = []
        """The entries that it wrote."""
        self._own_last = (0, "")
        self._kept: Path | None = None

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
        if not self._looked_for_copies:
            self._looked_for_copies = True
            self._offer_copies()

    def steadily(self, items: Iterable[T]) -> Iterator[T]:
        """For what is read bit by bit: it must not begin in one file and end in another."""
        replacements = self._replacements

        def read() -> Iterator[T]:
            try:
                for item in items:
                    if self._replacements != replacements:
                        break
                    yield item
            except Damage:
                self.follow()
                if self._replacements == replacements:
                    raise
            if self._replacements != replacements:
                raise FileError(f"{self.database.path} was replaced while it was being read.", "Read it again.")

        return read()

    @contextmanager
    def transaction(self, *, keep: bool = True) -> Generator[None]:
        rows = None
        with super().transaction(keep=keep):
            tail, (before, _) = self._tail or Tail(self), self.entries.newest()
            yield
            rows = tail.newer_rows(self) if keep else None
        if rows is not None:
            tail.add(rows)
            newest, self._tail, self._kept = tail.operations[-1], tail, None
            self._own_last = self._last = newest.number, newest.hash
            self._acknowledged += filter(None, [range(before + 1, newest.written + 1)])
            self._stamp = self._stamp_after_writing()

    def close(self) -> None:
        """A replacement that nobody has noticed yet is the last chance to keep our lines."""
        if self._tail:
            with suppress(FootfallError):
                self.follow()
        super().close()

    def _is_as_left(self) -> bool:
        """File times can be too coarse to show a change, so the newest operation is read from the disk as well."""
        if _stamp_of(self.database.location) != self._stamp or self._rollback_file.exists():
            return False
        return _newest_in(self) == self._last

    def _stamp_after_writing(self) -> _Stamp | None:
        """If the file was moved during the write, the old stamp stays, so that the next look finds it out."""
        now = _stamp_of(self.database.location)
        return now if now and self._stamp and now.file == self._stamp.file else self._stamp

    def _open_again(self) -> None:
        location = self.database.location
        stamp = _stamp_of(location)
        moved = not (stamp and self._stamp and stamp.file == self._stamp.file)
        try:
            self._set_aside = set_aside_leftovers(location)
            with ExitStack() as unless_taken_up:
                new = unless_taken_up.enter_context(closing(Journal(Database.open(location))))
                self._take_up(new, moved)
                unless_taken_up.pop_all()
        except Locked:
            raise
        except FileError as error:
            if self._keep_lines(None, moved):
                self.notify(f"{self.database.path} went missing or could not be read. {self._how_to_restore()}")
            if self._kept:
                error.hint += f" What was played here is safe in {self._kept}."
            raise
        self.database.take_over(new.database)
        self._stamp = stamp

    def _take_up(self, new: Journal, moved: bool) -> None:
        number, hash_ = self._last
        path = self.database.path
        if new.operations.hash_of(number) == hash_:
            if self._tail:
                self._tail.add(self._tail.newer_rows(new))
            if moved:
                self.notify(f"{path} was replaced by a copy that has all its lines. Footfall has taken that up.")
        else:
            notice = f"{path} was replaced by another version, and Footfall has taken that up."
            if self._tail and not has_seen(new, *self._own_last):
                self._keep_lines(new, moved)
                notice += f" It lacks what was played here. {self._how_to_restore()}"
            self._version_base, self._replacements = self.version + 1, self._replacements + 1
            self._tail, self._acknowledged, self._looked_for_copies = None, [], False
            self.notify(notice)
        self._last, self._kept = _newest_in(new), None

    def _keep_lines(self, new: Journal | None, moved: bool) -> bool:
        """As a whole journal if there is a way, since only that can be merged, and otherwise as a script.

        Returns whether it wrote a file.
        """
        tail, location = self._tail, self.database.location
        if tail is None or (self._kept and self._kept.suffix != _SCRIPT):
            return False
        kept = unused_copy_name(location, UNMERGED)
        if tail.can_rebuild(new):
            tail.rebuild(kept, new)
        elif moved and not self._rollback_file.exists():  # the old connection would take that file for its own
            self.backup(kept)
        elif self._kept:
            return False
        else:
            kept = unused_copy_name(location, UNMERGED, _SCRIPT)
            lines = [entry.line for entry in tail.entries if any(entry.number in own for own in self._acknowledged)]
            with replacing(kept) as draft:
                draft.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        self._kept = kept
        self.copies_known.add(kept.resolve())
        return True

    def _how_to_restore(self) -> str:
        kept = self.database.path.with_name(self._kept.name if self._kept else "")
        if kept.suffix == _SCRIPT:
            return f"Its past is not there either, so the lines are kept as a script, without their dice, in {kept}."
        return f"All of it is kept in {kept}. To bring it back:\n  {self._merge_command(kept)}"

    def _offer_copies(self) -> None:
        for copy, what in copies_to_merge(self.database.location).items():
            if copy.resolve() not in self.copies_known and self._lacks_some_of(copy):
                self.copies_known.add(copy.resolve())
                shown = self.database.path.with_name(copy.name)
                self.notify(
                    f"{shown} {what}. It can be deleted once its lines are brought in:\n  {self._merge_command(shown)}"
                )

    def _lacks_some_of(self, copy: Path) -> bool:
        """If it cannot be read, `merge` will say why."""
        with suppress(FileError), closing(Journal(Database.open(copy, "immutable=1"))) as other:
            return not has_seen(self, *other.operations.newest())
        return True

    def _merge_command(self, other: Path) -> str:
        return f"footfall merge {for_shell(str(other))} -j {for_shell(str(self.database.path))}"


def _newest_in(journal: Journal) -> tuple[int, str]:
    """Damage is left for the use itself to meet, since `audit` must be able to report it."""
    try:
        return journal.operations.newest()
    except Damage:
        return 0, ""


def _stamp_of(path: Path) -> _Stamp | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return _Stamp((found.st_dev, found.st_ino), (found.st_size, found.st_mtime_ns, found.st_ctime_ns))
