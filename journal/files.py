"""Safe writing of files. A file is written whole or not at all, and never over a journal."""

import errno
import os
from collections.abc import Generator
from contextlib import contextmanager, suppress
from pathlib import Path

from .commits import committing
from .errors import FileError

SUFFIX = ".footfall"
ROLLBACK, WAL = "-journal", "-wal"
"""The endings that SQLite adds to a journal's name for its rollback file and its write-ahead log."""
_SQLITE_HEADER = b"SQLite format 3\0"


@contextmanager
def reporting(path: Path | str, doing: str) -> Generator[None]:
    """Turn an `OSError` into a `FileError` with a cause and a hint. `doing` is a verb, such as "open"."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise FileError(f"Cannot {doing} {path}: {error.strerror or error}.", _hint_for(error)) from error


def _hint_for(error: OSError) -> str:
    """The hint for an error. Windows gives the same error for a file that is open elsewhere as for a forbidden one."""
    if os.name == "nt" and error.errno == errno.EACCES:
        return "If it is open in another program, such as Excel, close it there. Otherwise check its permissions."
    if os.name == "nt" and error.errno == errno.EINVAL:
        return 'On Windows, a name cannot hold any of < > : " | ? *'
    return "Check the path, its permissions and the space left on the disk."


@contextmanager
def _draft(path: Path) -> Generator[Path]:
    """Yield a new, empty, hidden file beside `path`, and delete it afterwards if it is still there."""
    with reporting(path, "write"):
        if os.name == "nt" and ":" in path.name:  # Windows would take it for a hidden stream of another file
            raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))
        draft = path.parent / f".{path.name}.{os.urandom(4).hex()}.part"
        draft.touch(exist_ok=False)
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)
            Path(f"{draft}{ROLLBACK}").unlink(missing_ok=True)


def destination_of(draft: Path) -> Path:
    """The path that a draft will have when it is finished."""
    return draft.with_name(draft.name[1:].rsplit(".", 2)[0])


@contextmanager
def creating(path: Path) -> Generator[Path]:
    """Yield a draft file, which becomes the journal `path` if the block succeeds. `path` must not exist."""
    _refuse_taken_name(path)
    # SQLite would apply the earlier journal's unfinished write to the new one.
    for leftover in filter(os.path.lexists, (f"{path}{ROLLBACK}", f"{path}{WAL}")):
        raise FileError(
            f"{leftover} is left from an earlier journal of that name.",
            "Move it to wherever that journal went, or choose another name.",
        )
    with _draft(path) as draft:
        _refuse_rollback_name(path)
        yield draft
        with _finishing(draft):
            try:
                path.hardlink_to(draft)  # unlike a rename, it fails if the name has been taken meanwhile
            except OSError:  # the name is taken, or the disk has no hard links, as on a memory stick
                _refuse_taken_name(path)
                draft.rename(path)
            draft.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path) -> Generator[Path]:
    """Yield a draft file, which replaces `path`, or the file that it links to, if the block succeeds."""
    target = Path(os.path.realpath(path))
    with reporting(path, "write"):
        _refuse_rollback_name(target)
        if SUFFIX in (path.suffix.lower(), target.suffix.lower()) or (path.exists() and not _is_plain_file(path)):
            raise FileError(f"{path} is a journal, or no ordinary file.", "Write to another name.")
    with _draft(target if path.is_symlink() else path) as draft:
        yield draft
        with _finishing(draft):
            draft.replace(target)


@contextmanager
def _finishing(draft: Path) -> Generator[None]:
    """Flush a draft to the disk before the block gives it its final name, and flush the folder afterwards."""
    with draft.open("rb+") as written:
        os.fsync(written.fileno())
    with committing():
        yield
    with suppress(OSError):  # Windows, and some network drives, cannot flush a folder
        folder = os.open(draft.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _refuse_taken_name(path: Path) -> None:
    if os.path.lexists(path):
        raise FileError(f"{path} already exists.", "Choose another name: Footfall never writes over it.")


def _refuse_rollback_name(path: Path) -> None:
    if path.name.lower().endswith(SUFFIX + ROLLBACK):
        raise FileError(f"SQLite keeps the name {path} for its own use, and would delete it.", "Write to another name.")


def _is_plain_file(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SQLITE_HEADER)) != _SQLITE_HEADER
