"""The journal that a campaign has open. It follows a replaced file, mends caches, and offers to merge copies."""

from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from ..journal.commits import watching_commits
from ..journal.copies import copies_to_merge
from ..journal.errors import Refusal
from ..journal.journal import Notify
from ..journal.replaced_file import FollowedJournal


class TableMoved(Refusal):
    """A change was meant for a board that is no longer the present one."""


def log_notice(notice: str) -> None:
    from logging import getLogger

    getLogger("footfall").warning(notice)


class OpenFile(FollowedJournal):
    def __init__(self, path: Path, notify: Notify) -> None:
        super().__init__(path, notify)
        self._copies_known: set[Path] = set()
        self._looked_for_copies_after = -1
        """The count of `replacements` when the folder was last searched for copies."""
        self.expected: str | None = None
        """The head hash that the file must have for a change to be made, if any."""

    @contextmanager
    def transaction(self, *, keep: bool = True) -> Generator[None]:
        with super().transaction(keep=keep):
            if keep and self.expected is not None and self.expected != self.operations.current().hash:
                cause = "The table has changed since you looked, so that was not done."
                raise TableMoved(cause, "Look at the board, and do it again if it still fits.")
            yield

    def make_ready(self) -> None:
        """Catch up with whatever has happened to the file. Call this before each use."""
        self.follow()
        if self.caches_in_doubt:
            from .history.audit import mend_caches

            self.caches_in_doubt = False
            with watching_commits(None):
                mend_caches(self)
        if self._looked_for_copies_after != self.replacements:
            self._looked_for_copies_after = self.replacements
            self._offer_copies()

    def know_of(self, copy: Path) -> None:
        """Record that the GM knows of a copy, so that no notice offers to merge it."""
        self._copies_known.add(copy.resolve())

    def _offer_copies(self) -> None:
        if self.kept:
            self.know_of(self.kept)
        for copy, what in copies_to_merge(self.database.path).items():
            if copy.resolve() not in self._copies_known:
                from .history.merge.offers import offer_merge

                self.know_of(copy)
                offer_merge(self, copy, what)
