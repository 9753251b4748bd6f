"""`Journal`: one campaign's file, with an object for each of its tables."""

from collections.abc import Callable, Generator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from .branches import Branches
from .caches import Index, Snapshots
from .commits import watching_commits
from .copies import unused_copy_name
from .database import Database, Locked, Rollback
from .entries import Entries
from .files import creating
from .operations import Operations
from .pictures import Pictures
from .schema import FORMAT

Notify = Callable[[str], None]
"""A callback that receives notices for the GM about the file."""


class Journal:
    def __init__(self, database: Database, notify: Notify = lambda notice: None) -> None:
        self.database, self.notify = database, notify
        self.entries = Entries(database)
        self.operations = Operations(database, self.entries)
        self.branches = Branches(self.entries, self.operations)
        self.pictures = Pictures(database)
        self.snapshots = Snapshots(database)
        self.index = Index(database)
        self.temporary_index: tuple[str, Journal] | None = None
        """While the index is stale: the hash of the last entry indexed, and a temporary journal with a fresh index."""

    @classmethod
    def open(cls, path: Path) -> "Journal":
        """Open a journal without looking for a crash's leftovers, which the caller must already have dealt with."""
        return cls(Database.open(path))

    @classmethod
    @contextmanager
    def building(cls, path: Path) -> Generator["Journal"]:
        """Yield an empty journal to fill in one transaction. It appears at `path` only once it is complete."""
        with creating(path) as draft, closing(Database.create(path, draft)) as database, database.transaction():
            journal = cls(database)
            journal.snapshots.reset()
            journal.index.reset()
            yield journal

    @contextmanager
    def transaction(self, *, keep: bool = True) -> Generator[None]:
        """The transaction that every write goes through.

        The first write to a file in an older format upgrades it, and leaves a copy in the old format beside it.
        """
        copy, found = None, FORMAT
        try:
            with suppress(Rollback), self.database.transaction(keep=keep):
                found = self.database.format()
                if found < FORMAT:
                    self.database.upgrade()
                if found == FORMAT or not keep:
                    yield
                    return
                # The copy holds what was last committed, and gets its name only if the write succeeds.
                name = unused_copy_name(self.database.location, f"format-{found}")
                with watching_commits(None), creating(name) as draft:
                    with closing(Database.open(self.database.location)) as committed:
                        committed.copy_to(draft)
                    yield
                copy = name
        except Locked:  # a reader held up the commit, and the next try will make a copy of its own
            if copy:
                copy.unlink(missing_ok=True)
            raise
        if copy:
            self.notify(
                f"{self.database.path} is now in format {FORMAT}, so every computer that opens it needs this version of"
                f" Footfall or a later one. A copy in format {found} is kept beside it, as {copy.name}."
            )

    def backup(self, path: Path) -> None:
        with creating(path) as draft:
            self.database.copy_to(draft)

    def close(self) -> None:
        self.database.close()
        if self.temporary_index:
            self.temporary_index[1].close()
