"""Fitting text to a width. A number is shown whole or not at all, since a part of one is another number."""

import re
from collections.abc import Iterable, Iterator

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.text import Text

MORE = "…"

_LAST_NUMBER = re.compile(r" ?\d[\d,./]*$")
_WORD = re.compile(r"[^ ]+ *")
_WORD_AND_NUMBER = re.compile(r"[^ ]*\w \d[^ ]* *|[^ ]+ *")
_NUMBER = re.compile(r"\d(?:[\d,./]*\d)?")


def clipped(line: Text, width: int) -> Text:
    """The line itself if it fits, or else its beginning."""
    if line.cell_len <= width:
        return line
    end = len(set_cell_size(line.plain, max(width - 1, 0)).rstrip())
    end = next((number.start() for number in _NUMBER.finditer(line.plain) if number.start() < end < number.end()), end)
    return line[:end].append(MORE * (width > 0))


def shortened(name: str, width: int) -> str:
    """A name keeps its last number, which tells it from its neighbours: `Town Gu… 12`."""
    if cell_len(name) <= width:
        return name
    number = found[0] if (found := _LAST_NUMBER.search(name)) and len(found[0]) + 2 <= width else ""
    return clipped(Text(name.removesuffix(number)), width - len(number)).plain + number


def padded(line: Text, width: int) -> Text:
    return line if line.cell_len >= width else Text.assemble(line, " " * (width - line.cell_len))


def wrapped(line: Text, width: int) -> list[Text]:
    """Later lines keep the indent of the first. A number stays with the word before it, as in `Guard 2`."""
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
    """The runs between which a line may break, each with the spaces after it."""
    for run in _WORD_AND_NUMBER.findall(text):
        for word in [run] if cell_len(run.rstrip()) <= room else _WORD.findall(run):
            yield from [word] if cell_len(word.rstrip()) <= room else chop_cells(word, room)


def packed(entries: Iterable[Text], width: int, gap: str = "  ", *, indent: int = 0) -> list[Text]:
    """As many on each line as fit. Only an entry that is longer than a line is broken."""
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
    """A line across the screen, with words set into it."""
    line = Text.assemble(("── ", "dim"), clipped(label, width - 4), " ") if label else Text()
    return line.append("─" * (width - line.cell_len), "dim")
