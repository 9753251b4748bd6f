"""What an undo or a redo reports."""

from typing import NamedTuple

from ..journal.branches import Move
from ..journal.journal import Journal
from ..journal.merges import MergeRecord


class Undone(NamedTuple):
    """One step taken back or restored: a line, a whole amend or a whole merge."""

    entry: int
    line: str
    """For an amend, its edits. For a merge, the other copy's name."""
    amend: bool
    merge: bool = False


def undone(journal: Journal, move: Move) -> Undone:
    if move.jump is None:
        return Undone(move.entry, journal.entries.get(move.entry).line, amend=False)
    if move.jump.kind == "merge":
        return Undone(move.entry, MergeRecord.of(move.jump).file, amend=False, merge=True)
    return Undone(move.entry, move.jump.detail, amend=True)
