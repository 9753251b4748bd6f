"""What an undo or a redo reports."""

from typing import NamedTuple

from ...journal.branches import Move, PromotionRecord
from ...journal.journal import Journal
from ...journal.merges import MergeRecord


class Undone(NamedTuple):
    """One step taken back or restored: a line, or a whole amend, merge or promotion."""

    entry: int
    line: str
    """The line's text. For an amend this is its edits, and for a merge or a promotion the copy's or what-if's name."""
    amend: bool
    merge: bool = False
    promotion: bool = False


def undone(journal: Journal, move: Move) -> Undone:
    if move.jump is None:
        return Undone(move.entry, journal.entries.get(move.entry).line, amend=False)
    if move.jump.kind == "merge":
        return Undone(move.entry, MergeRecord.of(move.jump).file, amend=False, merge=True)
    if move.jump.kind == "promote":
        return Undone(move.entry, PromotionRecord.of(move.jump).name, amend=False, promotion=True)
    return Undone(move.entry, move.jump.detail, amend=True)
