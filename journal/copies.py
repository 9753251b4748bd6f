"""The copies that Footfall or a sync client leaves beside a journal, known by their names."""

import os
import re
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from .database import Database
from .entries import Entries
from .errors import FileError
from .files import SUFFIX
from .shell import for_shell

UNMERGED = "unmerged"

_OLD_FORMAT = r"\.format-\d+(-\d+)?"
_OURS_TO_MERGE = rf"\.{UNMERGED}(-\d+)?"
_FROM_A_SYNC_CLIENT = "|".join(
    (
        r" ?[(\[].*(?:[ck]onfli[ck]?t|конфликт|競合|冲突|충돌).*[)\]]",  # Dropbox, Nextcloud, Seafile, Google Drive
        r"[._](?:sync-)?conflict-\d.*",  # Syncthing, ownCloud
        r"-(?:DESKTOP|LAPTOP)-\w{7,8}(?:-\d+)?",  # OneDrive adds the computer's name
        r" \(\d+\)",  # Google Drive
    )
)
_FROM_ICLOUD = r" \d+"
"""iCloud adds a number. A GM may name a second campaign that way too, so the name alone does not prove a copy."""


def journals_in(folder: Path) -> list[Path]:
    """The journals in a folder, leaving out any copy whose original is there too."""
    found = _named_as_journals(folder)
    return [path for path in found if not any(_is_copy_of(other, path) for other in found)]


def copies_to_merge(journal: Path) -> dict[Path, str]:
    """The copies beside a journal that may hold lines which it lacks, each with a phrase that says what it is."""
    kinds = {
        _is_unmerged_copy: "holds what was played on a version of this journal that was then replaced",
        _is_conflicted_copy: "is a sync client's conflicted copy: the journal was changed on two computers at once",
    }
    # A sync client leaves its copy beside the file itself, and not beside a link to it.
    places = [journal, journal.resolve()] if journal.is_symlink() else [journal]
    return {
        path: what
        for place in places
        for path in _named_as_journals(place.parent)
        for is_of_that_kind, what in kinds.items()
        if is_of_that_kind(place, path)
    }


def unmerged_copies(journal: Path) -> list[Path]:
    """The files in which a program has kept its lines after the journal was replaced."""
    return [path for path in _named_as_journals(journal.parent) if _is_unmerged_copy(journal, path)]


def merge_command(other: Path, journal: Path) -> str:
    return f"footfall merge {for_shell(str(other))} -j {for_shell(str(journal))}"


def unused_copy_name(journal: Path, label: str) -> Path:
    """A free name for a copy, such as `campaign.format-1.footfall`, or else `campaign.format-1-2.footfall`."""
    numbers = (f"-{number}" if number > 1 else "" for number in count(1))
    paths = (journal.with_name(f"{journal.stem}.{label}{number}{SUFFIX}") for number in numbers)
    return next(path for path in paths if not os.path.lexists(path))


def _named_as_journals(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob(f"*{SUFFIX}") if not path.name.startswith("."))


def _is_copy_of(journal: Path, path: Path) -> bool:
    return _adds_to_name(journal, path, f"{_OLD_FORMAT}|{_OURS_TO_MERGE}") or _is_conflicted_copy(journal, path)


def _is_unmerged_copy(journal: Path, path: Path) -> bool:
    return _adds_to_name(journal, path, _OURS_TO_MERGE)


def _is_conflicted_copy(journal: Path, path: Path) -> bool:
    if _adds_to_name(journal, path, _FROM_ICLOUD):
        return _first_hash(journal) == _first_hash(path) != ""
    return _adds_to_name(journal, path, _FROM_A_SYNC_CLIENT)


def _first_hash(path: Path) -> str:
    """The hash of a journal's first entry, or "" if there is none to read. It takes no lock and changes no file."""
    with suppress(FileError), closing(Database.open(path, "immutable=1")) as database:
        return Entries(database).first_hash()
    return ""


def _adds_to_name(journal: Path, path: Path, ending: str) -> bool:
    """Whether the name of `path` is the journal's, followed by something that matches the pattern `ending`."""
    extra = path.stem.removeprefix(journal.stem)
    return extra not in ("", path.stem) and bool(re.fullmatch(ending, extra, re.IGNORECASE))
