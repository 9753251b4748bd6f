"""A private copy of a damaged journal, as of its last commit. The journal and the files beside it are only read.

SQLite can leave two kinds of file beside a journal, and neither says which journal it belongs to. So each is applied to
a copy, and judged by the copy's sound rows before and after:

- A write-ahead log holds later commits. It belongs to the journal if every row is still there.
- A rollback file takes back one write. It belongs if no more than the last write is gone.
"""

import filecmp
import os
import shutil
from collections.abc import Generator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, NamedTuple

from msgspec import Struct

from ..database import Database, Locked, no_journal
from ..errors import FileError
from ..files import ROLLBACK, WAL
from ..leftovers import SET_ASIDE, beside, is_sound_alone
from .salvage import Salvage
from .write_ahead_log import play_log

_TRIES = 20
_HAS_NO_LOG = slice(18, 20), b"\1\1"
"""The place in a file's header, and the bytes there, that mark it as having no write-ahead log."""
_COMMIT_COUNT = slice(24, 28)

Fate = Literal["read", "read in part", "rolled back", "not its own"]


class Leftover(Struct):
    """What became of a file that lay beside the journal."""

    file: str
    fate: Fate


class _Rows(NamedTuple):
    """The hash of each sound row, by its number."""

    entries: dict[int, str]
    operations: dict[int, str]


@contextmanager
def working_copy(path: Path) -> Generator[tuple[Path, list[Leftover]]]:
    if not path.is_file():
        raise no_journal(path)
    with TemporaryDirectory() as folder:
        copy, rollback, log = (Path(folder, name) for name in ("journal", "rollback", "log"))
        rollback_file, log_file = beside(path, ROLLBACK), beside(path, WAL)
        # If the header is damaged, an earlier command may have set aside the journal's own log by mistake.
        if not (log_file.exists() or _has_no_log(path)):
            log_file = beside(path, WAL + SET_ASIDE)
        _copy_at_one_moment(path, {path: copy, rollback_file: rollback, log_file: log})
        fates: dict[Path, Fate | None] = {
            rollback_file: _roll_back(copy, rollback) if rollback.exists() else None,
            log_file: _play_log(copy, log) if log.exists() else None,
        }
        yield copy, [Leftover(file.name, fate) for file, fate in fates.items() if fate]


def _copy_at_one_moment(journal: Path, copies: dict[Path, Path]) -> None:
    """Copy the files, and try again if any of them changed meanwhile.

    Another program may be writing, and a file that SQLite cannot open cannot be locked.
    """
    for _ in range(_TRIES):
        before = list(map(_stamp, copies))
        for source, copy in copies.items():
            copy.unlink(missing_ok=True)
            with suppress(FileNotFoundError):
                shutil.copyfile(source, copy)
        if list(map(_stamp, copies)) == before:
            return
    raise Locked(f"Another program keeps writing to {journal}.", "Close that program or let it finish, then try again.")


def _stamp(path: Path) -> tuple[int, int, int] | None:
    with suppress(FileNotFoundError):
        found = path.stat()
        return found.st_ino, found.st_size, found.st_mtime_ns
    return None


def _roll_back(copy: Path, rollback: Path) -> Fate | None:
    """Apply a rollback file to the copy, if it belongs there. None if the copy needs no rollback."""
    trial = _trial_of(copy)
    rollback.rename(f"{trial}{ROLLBACK}")
    with suppress(FileError):  # SQLite applies the rollback file before it looks at the header
        Database.open(trial).close()
    if filecmp.cmp(copy, trial, shallow=False) or _is_sound(copy):
        return None
    if not _lacks_only_the_last_write(copy, trial):
        return "not its own"
    trial.replace(copy)
    return "rolled back"


def _lacks_only_the_last_write(before: Path, after: Path) -> bool:
    """Whether `after` is `before` with no more than one write taken back.

    One write can make several operations, as a merge does. SQLite's count of commits then shows that it was one.
    """
    old, new = _rows_in(before), _rows_in(after)
    for old_rows, new_rows in zip(old, new, strict=True):
        newest = max(new_rows, default=0)
        if any(new_rows.get(number) != hash_ for number, hash_ in old_rows.items() if number <= newest):
            return False
    commits_before, commits_after = (int.from_bytes(_header(path)[_COMMIT_COUNT]) for path in (before, after))
    return len(old.operations.keys() - new.operations.keys()) <= 1 or commits_before == commits_after + 1


def _play_log(copy: Path, log: Path) -> Fate | None:
    """Apply a write-ahead log to the copy, if it belongs there. None if the log holds no commit."""
    trial = _trial_of(copy)
    with log.open("rb") as frames, trial.open("rb+") as file:
        commits, whole = play_log(frames, file)
    if whole and not commits:
        return None
    if _has_no_log(copy) or (whole and _is_sound(copy) and not _is_sound(trial)):
        return "not its own"
    if not all(old.items() <= new.items() for old, new in zip(_rows_in(copy), _rows_in(trial), strict=True)):
        return "not its own"
    trial.replace(copy)
    return "read" if whole else "read in part"


def _trial_of(copy: Path) -> Path:
    """Make a scratch copy. It has a new name each time, so that SQLite applies no earlier trial's leftovers to it."""
    return shutil.copyfile(copy, copy.with_name(os.urandom(4).hex()))


def _rows_in(path: Path) -> _Rows:
    with path.open("rb") as file:
        salvage = Salvage(file)
        entries = {entry.number: entry.hash for entry, sound in salvage.entries() if sound}
        return _Rows(entries, {row.number: row.hash for row, sound in salvage.operations() if sound})


def _is_sound(path: Path) -> bool:
    with suppress(FileError):
        return is_sound_alone(path)
    return False


def _has_no_log(path: Path) -> bool:
    place, mark = _HAS_NO_LOG
    return _header(path)[place] == mark


def _header(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_COMMIT_COUNT.stop)
