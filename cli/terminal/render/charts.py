"""Bars and columns, as lines of text."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from fractions import Fraction

from rich.text import Text

from ....projections.board.ladder import Ladder

_EIGHTHS = " ▏▎▍▌▋▊▉"


def bar(chance: Fraction | float, style: str, width: int = 20) -> Text:
    """A bar whose length is a chance, to an eighth of a character. Any chance above zero shows."""
    full, part = divmod(max(round(chance * width * 8), chance * width > 0), 8)
    return Text(("█" * full + _EIGHTHS[part].strip()).ljust(width), style)


def state_style(state: str, ladder: Ladder) -> str:
    if state not in ladder:
        return "cyan"
    return "green" if ladder.is_best(state) else "red" if ladder.is_found(state) else "yellow"


def columns(rows: Iterable[Sequence[Text]], *, right: Collection[int] = ()) -> Iterator[Text]:
    """Lay rows out as an indented table. The columns whose indexes are in `right` are aligned to the right."""
    table = list(rows)
    widths = [max(cell.cell_len for cell in column) for column in zip(*table, strict=True)]
    for row in table:
        line = Text()
        for place, (cell, width) in enumerate(zip(row, widths, strict=True)):
            gap = " " * (width - cell.cell_len)
            line += Text.assemble("  ", gap, cell) if place in right else Text.assemble("  ", cell, gap)
        line.rstrip()
        yield line
