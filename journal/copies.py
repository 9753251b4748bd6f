"""The copies that lie beside a journal, known by their names."""

import os
import re
from itertools import count
from pathlib import Path

from .files import SUFFIX

_OUR_COPY = r"\.format-\d+(-\d+)?"


def journals_in(folder: Path) -> list[Path]:
    """A copy does not count while the journal that it was made from is there."""
    found = sorted(path for path in folder.glob(f"*{SUFFIX}") if not path.name.startswith("."))
    return [path for path in found if not any(_is_copy_of(other, path) for other in found)]


def unused_copy_name(journal: Path, label: str) -> Path:
    """Such as `campaign.format-1.footfall`, or else `campaign.format-1-2.footfall`."""
    numbers = (f"-{number}" if number > 1 else "" for number in count(1))
    paths = (journal.with_name(f"{journal.stem}.{label}{number}{SUFFIX}") for number in numbers)
    return next(path for path in paths if not os.path.lexists(path))


def _is_copy_of(journal: Path, path: Path) -> bool:
    return bool(re.fullmatch(re.escape(journal.stem) + _OUR_COPY, path.stem))
