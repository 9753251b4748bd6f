"""The copies that Footfall or a sync client leaves beside a journal, known by their names."""

import os
import re
from itertools import count
from pathlib import Path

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


def journals_in(folder: Path) -> list[Path]:
    """A copy does not count while the journal that it was made from is there."""
    found = _named_as_journals(folder)
    endings = f"{_OLD_FORMAT}|{_OURS_TO_MERGE}|{_FROM_A_SYNC_CLIENT}"
    return [path for path in found if not any(_is_copy_of(other, path, endings) for other in found)]


def copies_to_merge(journal: Path) -> dict[Path, str]:
    """Those that can hold lines which the journal lacks, and what each is."""
    kinds = {
        _OURS_TO_MERGE: "holds what was played on a version of this journal that was then replaced",
        _FROM_A_SYNC_CLIENT: "is a sync client's conflicted copy: the journal was changed on two computers at once",
    }
    # A sync client leaves its copy beside the file itself, and not beside a link to it.
    places = [journal, journal.resolve()] if journal.is_symlink() else [journal]
    return {
        path: what
        for place in places
        for path in _named_as_journals(place.parent)
        for ending, what in kinds.items()
        if _is_copy_of(place, path, ending)
    }


def merge_command(other: Path, journal: Path) -> str:
    return f"footfall merge {for_shell(str(other))} -j {for_shell(str(journal))}"


def unused_copy_name(journal: Path, label: str) -> Path:
    """Such as `campaign.format-1.footfall`, or else `campaign.format-1-2.footfall`."""
    numbers = (f"-{number}" if number > 1 else "" for number in count(1))
    paths = (journal.with_name(f"{journal.stem}.{label}{number}{SUFFIX}") for number in numbers)
    return next(path for path in paths if not os.path.lexists(path))


def _named_as_journals(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob(f"*{SUFFIX}") if not path.name.startswith("."))


def _is_copy_of(journal: Path, path: Path, ending: str) -> bool:
    extra = path.stem.removeprefix(journal.stem)
    return extra not in ("", path.stem) and bool(re.fullmatch(ending, extra, re.IGNORECASE))
