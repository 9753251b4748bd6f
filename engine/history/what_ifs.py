"""Promoting or discarding a what-if, and the report of each."""

from msgspec import Struct

from ...journal.branches import DASHES
from ...journal.entries import Lineage
from ...journal.journal import Journal
from ...journal.operations import MAIN
from ...journal.shell import for_shell
from ...journal.text import counted


class Promoted(Struct, frozen=True):
    name: str
    kept_as: str
    """The name that the old `main` now has."""
    set_aside: int = 0
    """How many lines of the old `main` the new one lacks, or has in other words."""

    @property
    def text(self) -> str:
        return (
            f"“{self.name}” is now {MAIN}, and you are on it. That sets aside {counted(self.set_aside, 'line')} of the"
            f" old {MAIN}, which is kept as “{self.kept_as}”. One `undo` restores it."
        )


class Discarded(Struct, frozen=True):
    name: str
    entry: int
    """The branch's last entry, or 0 if it had none."""
    left_behind: int
    """How many of its entries are now on no branch."""
    branch: str
    """The current branch, afterwards."""
    revive: str | None
    """The command that makes it a branch again, or None if it had no entries."""

    @property
    def text(self) -> str:
        stay = "Its 1 line stays" if self.left_behind == 1 else f"Its {self.left_behind} lines stay"
        lines = f"{stay} in `tree`, left behind." if self.left_behind else "It had no lines of its own."
        revive = f" `{self.revive}` revives it." if self.revive else ""
        return f"Discarded “{self.name}”. You are on {self.branch}. {lines}{revive}"


def promote(journal: Journal, name: str) -> Promoted:
    with journal.transaction():
        old = journal.entries.lineage(journal.branches.find(MAIN).head)
        record = journal.branches.promote(name)
        new = journal.entries.lineage(journal.branches.find(MAIN).head)
        since = old.fork(new) + 1
        # An amend on the what-if writes later lines again as new entries, and those are not set aside.
        lacking = _lines(journal, old.between(since))
        lacking -= _lines(journal, new.between(since)) if lacking else set()
    return Promoted(record.name, record.kept_as, len(lacking))


def discard(journal: Journal, name: str) -> Discarded:
    with journal.transaction():
        gone, entries = journal.branches.discard(name), journal.entries
        lineage = entries.lineage(gone.head)
        others = (entries.lineage(journal.branches.find(other).head) for other in journal.operations.names())
        left_behind = len(lineage.between(max(map(lineage.fork, others)) + 1))
        revive = revival_command(journal, gone.branch, gone.head) if gone.head else None
        return Discarded(gone.branch, gone.head, left_behind, journal.operations.current().branch, revive)


def revival_command(journal: Journal, name: str, head: int) -> str:
    """The command that makes a branch at `head`, with the nearest name to `name` that is allowed and free."""
    stem = name.lstrip(f"{DASHES} ")
    free = journal.branches.unused_name("what-if" if not stem or stem.isdecimal() else stem)
    return f"footfall branch {for_shell(free)} --at {head}"


def _lines(journal: Journal, lineage: Lineage) -> set[tuple[int, str]]:
    return {entry.identity() for entry in journal.entries.read(lineage)}
