"""Checks that the stored bytes are the ones that were written."""

from collections import deque
from collections.abc import Iterator
from itertools import chain

from .database import RECOVER_HINT
from .entries import BATCH, Entry
from .errors import Damage
from .journal import Journal
from .operations import Operation


def checked_entries(journal: Journal, last: int, after: int = 0) -> Iterator[Entry]:
    """Every entry up to `last` in the order written, raising `Damage` at the first bad one."""
    previous, number = journal.entries.hash_before(after + 1) if after else "", after
    for entry in _rows(journal, last, after):
        if not entry.follows(previous):
            if entry.number > number + 1:
                raise journal.database.damage(f"entry {number + 1} is missing")
            break
        previous, number = entry.hash, entry.number
        yield entry
    if number != last:
        raise journal.database.damage(f"entry {number + 1} is not as it was written")


def _rows(journal: Journal, last: int, after: int) -> Iterator[Entry]:
    """Yield entries until one is unreadable. When a batch fails, that entry is found by reading one at a time."""
    size = BATCH
    while True:
        try:
            sql = "SELECT * FROM entries WHERE number > ? AND number <= ? ORDER BY number LIMIT ?"
            rows = journal.database.rows(sql, after, last, size)
        except Damage:
            if size == 1:
                return
            size = 1
            continue
        if not rows:
            return
        yield from map(Entry._make, rows)
        after = rows[-1][0]


def checked_operations(journal: Journal, last: int) -> Iterator[Operation]:
    number = 0
    for operation in journal.operations.scan(last):
        if not journal.operations.is_sound(operation):
            newest, _ = journal.entries.newest()
            if journal.database.value("SELECT written > ? FROM operations WHERE number = ?", newest, operation.number):
                raise journal.database.damage(f"entry {newest + 1} is missing")
            break
        number = operation.number
        yield operation
    if number != last:
        raise journal.database.damage(f"operation {number + 1} is not as it was written")


def check_chain(journal: Journal) -> None:
    """Check every entry and operation against its hash."""
    now = journal.operations.current()
    deque(chain(checked_entries(journal, now.written), checked_operations(journal, now.number)), maxlen=0)


def check_pictures(journal: Journal) -> None:
    if any(journal.pictures.get(hash) is None for hash in journal.pictures.hashes()):
        cause = f"{journal.database.path} is damaged: a map's picture is not as it was stored."
        raise Damage(cause, f"`map load` of the same file mends it. Or {RECOVER_HINT}")


def check_pages(journal: Journal) -> None:
    """Run SQLite's own check of its pages and indexes."""
    verdict = journal.database.value("PRAGMA integrity_check(1)")
    if verdict != "ok":
        raise journal.database.damage(f"SQLite finds a fault ({' '.join(str(verdict).split())})")
