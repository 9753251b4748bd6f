"""Rows of the terminal, each exactly as wide as its pane, so that nothing of the frame before shows through."""

from collections.abc import Iterable

from rich.console import RenderableType
from rich.segment import Segment
from rich.text import Text

from ....output import console, plain
from ..fitting import clipped, wrapped

Row = list[Segment]


def row(line: Text, width: int) -> Row:
    """A line break would move the cursor, and leave the rest of the row as it was."""
    line = clipped(Text(" ").join(line.split()) if "\n" in line.plain else line, width)
    segments = Segment.apply_style(line.render(console()), console().get_style(line.style or "none"))
    return [*segments, Segment(" " * (width - line.cell_len))]


def rows_of(parts: Iterable[RenderableType], width: int) -> list[Row]:
    """Each part takes as many as it needs."""
    rows: list[Row] = []
    for part in parts:
        if isinstance(part, str | Text):
            lines = (plain(part) if isinstance(part, str) else part).split(allow_blank=True)
            rows += (row(line, width) for whole in lines for line in wrapped(whole, width))
        else:
            rows += console().render_lines(part, console().options.update(width=width, height=None))
    return rows


def filled(rows: list[Row], width: int, height: int) -> list[Row]:
    exact = [Segment.adjust_line_length(each, width) for each in rows[: max(height, 0)]]
    return exact + [[Segment(" " * width)] for _ in range(height - len(rows))]


def beside(left: list[Row], left_width: int, right: list[Row], right_width: int, height: int) -> list[Row]:
    pairs = zip(filled(left, left_width, height), filled(right, right_width, height), strict=True)
    return [[*one, Segment(" "), *other] for one, other in pairs]
