"""Telling the GM of a copy beside the journal that has something to merge."""

from contextlib import closing, suppress
from pathlib import Path

from ....journal.copies import merge_command
from ....journal.database import Database
from ....journal.errors import FootfallError
from ....journal.journal import Journal
from ....journal.merges import has_seen
from .apply import NotACopy, merge


def offer_merge(journal: Journal, copy: Path, what: str) -> None:
    """Tell the GM how to merge a copy, if it has anything new. `what` is a phrase that says what the copy is."""
    if _has_news(journal, copy):
        command = merge_command(copy, journal.database.path)
        journal.notify(f"{copy} {what}. It can be deleted once its lines are brought in:\n  {command}")


def _has_news(journal: Journal, copy: Path) -> bool:
    """Whether merging the copy would change anything. True if that cannot be found out, as the merge will say why."""
    with suppress(FootfallError):
        with closing(Journal(Database.open(copy, "immutable=1"))) as other:
            if has_seen(journal, *other.operations.newest()):
                return False
        try:
            tried = merge(journal, copy, None, (), 0, dry_run=True)
        except NotACopy:
            return False
        return tried.how != "nothing new" or bool(tried.branches or tried.discarded)
    return True
