"""The files that SQLite leaves beside a journal after a crash, and whether they still belong to it.

SQLite plays such a file into whatever lies at the journal's path. If a sound copy has been restored or synced
there meanwhile, that destroys it. So a leftover is played only into a file that is not sound without it.
"""

import os
from contextlib import closing, suppress
from pathlib import Path

from .database import Database, NeedsRollback, NotAJournal
from .errors import Damage
from .files import ROLLBACK, WAL, reporting
from .integrity import check_chain, check_pages
from .journal import Journal

_WAL_MODE = slice(18, 19), b"\2"
"""Where a file's header says that it has a write-ahead log, and how."""


def beside(path: Path, ending: str) -> Path:
    """SQLite follows links before it names these files."""
    return Path(os.path.realpath(path) + ending)


def set_aside_leftovers(path: Path) -> Path | None:
    """Call it before opening the journal. Returns the new name of a file that had to be moved."""
    with reporting(path, "open"):
        for ending, is_in_the_way in ((ROLLBACK, _rollback_would_harm), (WAL, _log_is_foreign)):
            leftover = beside(path, ending)
            with suppress(FileNotFoundError):  # the usual case; or another program has just dealt with it
                found = leftover.stat()
                if path.is_file() and is_in_the_way(path) and _is_unchanged(leftover, found):
                    return leftover.replace(f"{leftover}.unused")
    return None


def _rollback_would_harm(path: Path) -> bool:
    """A write that is still going on has a rollback file too. SQLite tells the two apart by its locks."""
    try:
        Database.open(path, "mode=ro").close()
    except NeedsRollback:
        return _is_sound_alone(path)
    return False


def _is_sound_alone(path: Path) -> bool:
    try:
        with closing(Journal(Database.open(path, "immutable=1"))) as journal:
            pages, size = (journal.database.value(f"PRAGMA {name}") for name in ("page_count", "page_size"))
            if path.stat().st_size != pages * size:  # the write had begun to add pages
                return False
            check_pages(journal)
            check_chain(journal)
    except (Damage, NotAJournal):
        return False
    return True


def _log_is_foreign(path: Path) -> bool:
    place, mark = _WAL_MODE
    with path.open("rb") as file:
        return file.read(place.stop)[place] not in (mark, b"")


def _is_unchanged(leftover: Path, found: os.stat_result) -> bool:
    now = leftover.stat()
    return (now.st_ino, now.st_size, now.st_mtime_ns) == (found.st_ino, found.st_size, found.st_mtime_ns)
