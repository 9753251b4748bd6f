"""Playing lines onto the end of a branch."""

from collections.abc import Iterable
from typing import NamedTuple

from ...journal.entries import Lineage
from ...journal.events import Event
from ...journal.journal import Journal
from ...journal.operations import Operation
from ...projections.board import Board
from ...projections.history.timeline import Step, steps
from ..language.scripts import Line
from .table_dice import Physical
from .writer import Writer


class Run(NamedTuple):
    entries: range
    steps: list[Step]
    """The steps of those entries: the last few or all of them, as the caller asked."""


def append(
    writer: Writer, branch: Operation, lines: list[Line], tell: int | None, physical: Physical, rolls: Iterable[Event]
) -> Run:
    """Play the lines and move the branch to the last of them.

    The writer must stand at the branch's head, inside the caller's transaction. Real dice are asked for only if there
    is a single line.
    """
    journal, first, before = writer.journal, writer.next_number, writer.board.copy()
    for line in lines:
        writer.play(line, rolls, physical if len(lines) == 1 else "none")
    writer.flush()
    entries = range(first, writer.next_number)
    if entries:
        journal.operations.record("append", branch.branch, entries[-1], branch.undo)
    return told(journal, entries, tell, (branch.head, before))


def told(journal: Journal, entries: range, tell: int | None, known: tuple[int, Board]) -> Run:
    """Tell the last `tell` of some new entries. `known` is the entry before them all, with its board."""
    shown = entries if tell is None else entries[max(len(entries) - tell, 0) :]
    return Run(entries, list(steps(journal, Lineage([shown]), known=known)))
