"""What F1 shows: the keys, and then the session's overview."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from ...engine.session import Overview
from ..output import plain

_KEYS = {
    "Tab, Shift+Tab": "Complete the word, and go through the candidates.",
    "↑ ↓": "Earlier lines that begin with what is typed.",
    "1 2 3": "Answer a pending choice, when the input is empty.",
    "Ctrl+N": "The next turn.",
    "Ctrl+Z, Ctrl+Y": "Undo, redo.",
    "PgUp, PgDn": "Step through the timeline, or scroll a reply.",
    "Esc": "Abandon a roll, close a reply, clear the line, return to the present.",
    "F1": "Help for the verb on the line.",
    "F2": "Make the map large, or hide it.",
    "F3": "Change whose rolls are made with real dice.",
    "Ctrl+Q": "Quit.",
}


def overview_parts(overview: Overview) -> Iterator[RenderableType]:
    for title, rows in {"Keys": _KEYS, **overview.sections}.items():
        table = Table(Column(width=19, style="cyan"), Column(ratio=1), box=None, show_header=False, expand=True)
        for name, text in rows.items():
            table.add_row(plain(name), plain(text))
        yield from (Text(title, "bold"), table)
