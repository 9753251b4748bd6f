"""Fitting text to a width, and rows to a pane. A number is never cut, since part of one is another number."""

import re
from collections.abc import Iterable, Iterator

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.console import RenderableType
from rich.segment import Segment
from rich.text import Text

from ...output import console, plain

Row = list[Segment]
"""One row of the terminal, ready to draw."""

MORE = "…"

_LAST_NUMBER = re.compile(r" ?\d[\d,./]*$")
_WORD = re.compile(r"[^ ]+ *")
_WORD_AND_NUMBER = re.compile(r"[^ ]*\w \d[^ ]* *|[^ ]+ *")
_NUMBER = re.compile(r"\d(?:[\d,./]*\d)?")


def clipped(line: Text, width: int) -> Text:
    """The line if it fits, or else its beginning followed by an ellipsis."""
    if line.cell_len <= width:
        return line
    end = len(set_cell_size(line.plain, max(width - 1, 0)).rstrip())
    end = next((number.start() for number in _NUMBER.finditer(line.plain) if number.start() < end < number.end()), end)
    return line[:end].append(MORE * (width > 0))


def shortened(name: str, width: int) -> str:
    """Shorten a name but keep its last number, which tells it from its neighbours: `Town Gu… 12`."""
    if cell_len(name) <= width:
        return name
    number = found[0] if (found := _LAST_NUMBER.search(name)) and len(found[0]) + 2 <= width else ""
    return clipped(Text(name.removesuffix(number)), width - len(number)).plain + number


def padded(line: Text, width: int) -> Text:
    return line if line.cell_len >= width else Text.assemble(line, " " * (width - line.cell_len))


def wrapped(line: Text, width: int) -> list[Text]:
    """Wrap a line, keeping its indent on each row. A number stays with the word before it, as in `Guard 2`."""
    if line.cell_len <= width:
        return [line]
    indent = min(len(line.plain) - len(line.plain.lstrip()), width // 2)
    room = max(width - indent, 2)
    breaks, used, offset = [indent], 0, indent
    for word in _unbroken(line.plain[indent:], room):
        if used and used + cell_len(word.rstrip()) > room:
            breaks, used = [*breaks, offset], 0
        used, offset = used + cell_len(word), offset + len(word)
    parts = line.divide(breaks)[1:]
    for part in parts:
        part.rstrip()
    return [Text.assemble(" " * indent, part) for part in parts]


def _unbroken(text: str, room: int) -> Iterator[str]:
    """Split text into the runs that must stay on one row, each with the spaces after it."""
    for run in _WORD_AND_NUMBER.findall(text):
        for word in [run] if cell_len(run.rstrip()) <= room else _WORD.findall(run):
            yield from [word] if cell_len(word.rstrip()) <= room else chop_cells(word, room)


def packed(entries: Iterable[Text], width: int, gap: str = "  ", *, indent: int = 0) -> list[Text]:
    """Put as many entries on each line as fit. An entry is broken only if it is longer than a line."""
    lines: list[Text] = []
    room = -1
    for entry in entries:
        if (size := len(gap) + entry.cell_len) <= room:
            lines[-1].append(gap).append_text(entry)
            room -= size
        else:
            lines += (Text.assemble(" " * indent, line) for line in wrapped(entry, width - indent))
            room = width - lines[-1].cell_len
    return lines


def rule(label: Text, width: int) -> Text:
    """A horizontal line across the screen, with a label set into it."""
    line = Text.assemble(("── ", "dim"), clipped(label, width - 4), " ") if label else Text()
    return line.append("─" * (width - line.cell_len), "dim")


def row(line: Text, width: int) -> Row:
    """Render a line as a row of exactly this width, so that nothing of the last frame shows through.

    Line breaks become spaces, since they would move the cursor.
    """
    line = clipped(Text(" ").join(line.split()) if "\n" in line.plain else line, width)
    segments = Segment.apply_style(line.render(console()), console().get_style(line.style or "none"))
    return [*segments, Segment(" " * (width - line.cell_len))]


def rows_of(parts: Iterable[RenderableType], width: int) -> list[Row]:
    """Render each part in as many rows as it needs."""
    rows: list[Row] = []
    for part in parts:
        if isinstance(part, str | Text):
            lines = (plain(part) if isinstance(part, str) else part).split(allow_blank=True)
            rows += (row(line, width) for whole in lines for line in wrapped(whole, width))
        else:
            rows += console().render_lines(part, console().options.update(width=width, height=None))
    return rows


def filled(rows: list[Row], width: int, height: int) -> list[Row]:
    """Crop or pad rows to exactly this width and height."""
    exact = [Segment.adjust_line_length(each, width) for each in rows[: max(height, 0)]]
    return exact + [[Segment(" " * width)] for _ in range(height - len(rows))]


def beside(left: list[Row], left_width: int, right: list[Row], right_width: int, height: int) -> list[Row]:
    """Set two columns of rows side by side, with a space between them."""
    pairs = zip(filled(left, left_width, height), filled(right, right_width, height), strict=True)
    return [[*one, Segment(" "), *other] for one, other in pairs]
