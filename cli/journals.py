"""Finding the journal that a command is about, and opening it."""

import os
from collections.abc import Generator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from ..engine import Campaign, FileError, Refusal
from ..journal.copies import journals_in
from ..journal.files import SUFFIX
from ..journal.text import listed
from .output import show_branch, show_notice

VARIABLE = "FOOTFALL_JOURNAL"

named_first: ContextVar[Path | None] = ContextVar("the -j that stands before the command", default=None)


def named_journal(given: Path | None) -> Path | None:
    """The journal that -j names, after the command or before it, or else the one in the environment variable."""
    if path := given or named_first.get():
        return path
    variable = os.environ.get(VARIABLE)
    return Path(variable) if variable else None


def journal_path(given: Path | None, besides: Path | None = None) -> Path:
    """The journal that is named, or else the only one in this folder.

    `besides` is a second journal that the command names, as `merge` does, and it is passed over.
    """
    if named := named_journal(given):
        return named
    here = journals_in(Path())
    if besides and len(here) > 1:
        here = [path for path in here if path.resolve() != besides.resolve()]
    if not here:
        raise FileError(
            "There is no journal in this folder.", f"Make one with `footfall new NAME{SUFFIX}`, or give -j FILE."
        )
    if len(here) > 1:
        names = listed(path.name for path in here)
        raise FileError(
            f"There are several journals in this folder: {names}.", f"Choose one with -j FILE or ${VARIABLE}."
        )
    return here[0]


@contextmanager
def opened(given: Path | None, besides: Path | None = None) -> Generator[Campaign]:
    """Open the command's journal. If the command is refused on a what-if, the GM is reminded of that branch."""
    with Campaign.open(journal_path(given, besides)) as campaign:
        campaign.on_notice = show_notice
        try:
            yield campaign
        except Refusal:
            show_branch(campaign.current_branch, errors=True)
            raise


def is_found_unasked(path: Path) -> bool:
    """Whether a command with no -j would use this journal."""
    with suppress(FileError):
        return journal_path(None).resolve() == path.resolve()
    return False


def crowding_warning(made: Path) -> str:
    """A warning to add to a reply if the new file is a second journal here, since the next command would stop."""
    beside = made.suffix == SUFFIX and made.parent.resolve() == Path.cwd()
    if not beside or named_journal(None) or is_found_unasked(made):
        return ""
    return " This folder now holds several journals: move one out, or choose with -j FILE."
