"""The files that SQLite leaves beside a journal after a crash, and whether they still belong to it.

SQLite applies such a file to whatever is at the journal's path. If a sound copy has been restored or synced there since
the crash, that destroys the copy. So a leftover is set aside if the journal is sound without it.
"""

import os
from contextlib import closing, suppress
from pathlib import Path

from .database import Database, NeedsRollback, NotAJournal
from .errors import Damage
from .files import ROLLBACK, WAL, reporting
from .integrity import check_chain, check_pages
from .journal import Journal

SET_ASIDE = ".unused"

_WAL_MODE = slice(18, 19), b"\2"
"""The place in a file's header, and the byte there, that mark it as having a write-ahead log."""


def beside(path: Path, ending: str) -> Path:
    """The path of a journal's rollback file or log. SQLite resolves symbolic links before it names these."""
    return Path(os.path.realpath(path) + ending)


def set_aside_leftovers(path: Path) -> Path | None:
    """Rename a leftover that would harm the journal, and return its new path. Call this before opening the journal."""
    with reporting(path, "open"):
        for ending, is_in_the_way in ((ROLLBACK, _rollback_would_harm), (WAL, _log_is_foreign)):
            leftover = beside(path, ending)
            with suppress(FileNotFoundError):  # usually there is none, or another program has just dealt with it
                found = leftover.stat()
                if path.is_file() and is_in_the_way(path) and _is_unchanged(leftover, found):
                    return leftover.replace(f"{leftover}{SET_ASIDE}")
    return None


def _rollback_would_harm(path: Path) -> bool:
    """Whether SQLite would roll back a journal that is sound as it is.

    A write that is still in progress has a rollback file too, so SQLite is asked: it tells the two apart by its locks.
    """
    try:
        Database.open(path, "mode=ro").close()
    except NeedsRollback:
        return is_sound_alone(path)
    return False


def is_sound_alone(path: Path) -> bool:
    """Whether the journal passes every check when the files beside it are ignored."""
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
    """Whether a write-ahead log must belong to another file, because the journal is not in WAL mode."""
    place, mark = _WAL_MODE
    with path.open("rb") as file:
        return file.read(place.stop)[place] not in (mark, b"")


def _is_unchanged(leftover: Path, found: os.stat_result) -> bool:
    now = leftover.stat()
    return (now.st_ino, now.st_size, now.st_mtime_ns) == (found.st_ino, found.st_size, found.st_mtime_ns)
