"""Two branches side by side: where they part, the lines of each since then, and their boards."""

from itertools import islice

from msgspec import Struct

from ...journal.entries import Lineage
from ...journal.journal import Journal
from ..board.diff import Row, compare, renames
from ..board.status import Status
from .replay import board_at

MOST_LINES = 20


class Side(Struct):
    name: str
    entries_since_fork: int
    lines: dict[int, str]
    """The lines of the first `MOST_LINES` of those entries, by number."""
    status: Status


class Diff(Struct):
    fork: int
    """The last entry that the two share, or 0."""
    fork_line: str
    left: Side
    right: Side
    rows: list[Row]


def diff(journal: Journal, names: tuple[str, str], left: Status, right: Status) -> Diff:
    lineages = [journal.entries.lineage(status.entry or 0) for status in (left, right)]
    fork = lineages[0].fork(lineages[1])

    def side(name: str, lineage: Lineage, status: Status) -> Side:
        own = lineage.between(fork + 1)
        return Side(name, len(own), {e.number: e.line for e in islice(journal.entries.read(own), MOST_LINES)}, status)

    boards = (board_at(journal, status.entry or 0) for status in (left, right))
    sides = side(names[0], lineages[0], left), side(names[1], lineages[1], right)
    return Diff(fork, journal.entries.get(fork).line, *sides, compare(left, right, renames(*boards)))
