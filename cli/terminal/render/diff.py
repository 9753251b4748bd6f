"""Two branches side by side."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from ....journal.text import counted
from ....projections.history.branch_diff import Diff, Side
from ...output import plain


def diff_parts(found: Diff) -> list[RenderableType]:
    parting = f"They part after #{found.fork}: {found.fork_line}" if found.fork else "They share no entry."
    same = [] if any(row.differs for row in found.rows) else [Text("The boards are the same.")]
    return [plain(parting), *_side_lines(found.left), *_side_lines(found.right), Text(), _boards(found), *same]


def _side_lines(side: Side) -> Iterator[Text]:
    yield plain(f"{side.name}: {counted(side.entries_since_fork, 'line')} since", "bold")
    yield from (plain(f"  #{number} {line}") for number, line in side.lines.items())
    if more := side.entries_since_fork - len(side.lines):
        yield Text(f"  and {more} more")


def _boards(found: Diff) -> Table:
    sides = (Column(plain(side.name), overflow="fold") for side in (found.left, found.right))
    table = Table(Column(width=1), Column(overflow="fold"), Column(overflow="fold"), *sides, box=None, pad_edge=False)
    subject = None
    for row in found.rows:
        heading = row.subject if row.subject != subject else ""
        cells = ("≠" if row.differs else "", heading, row.what, row.left or "-", row.right or "-")
        table.add_row(*map(plain, cells), style="bold yellow" if row.differs else "")
        subject = row.subject
    return table
