"""What F1 shows."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from ...engine import Refusal
from ...engine.queries.reference import verb_help
from ...journal.pieces import Kind
from ..output import plain
from ..reference import verbs_in_full
from .desk import Desk

_KEYS = {
    "Tab, Shift+Tab": "Complete the word, and go through the candidates.",
    "↑ ↓": "Earlier lines that begin with what is typed.",
    "1 2 3": "Answer a pending choice, when the input is empty.",
    "Ctrl+Z, Ctrl+Y": "Undo, redo.",
    "PgUp, PgDn": "Step through the timeline, or scroll a reply.",
    "Esc": "Abandon a roll, close a reply, clear the line, return to the present.",
    "F1": "Help for the verb on the line.",
    "F2": "Make the map large, or hide it.",
    "F3": "Change whose rolls are made with real dice.",
    "Ctrl+Q": "Quit.",
}
_WHO: dict[Kind | None, str] = {"pc": "PCs", "npc": "NPCs", None: "With no name"}
_SHORTHAND = {
    "v sn g2 3": "Vex sneak past Guard 2 roll=3. Any unique beginning will do.",
    "hi sh d=hhb": "A line with no name is about the piece shown before the input.",
}


def overview(desk: Desk, commands: Mapping[str, str]) -> Iterator[RenderableType]:
    verbs = desk.shorthand.lexicon.verbs
    by_kind = {
        title: ", ".join(dict.fromkeys(verb.name for verb in verbs[kind].values())) for kind, title in _WHO.items()
    }
    for title, rows in {"Keys": _KEYS, "Short lines": _SHORTHAND, "Verbs": by_kind, "Commands": commands}.items():
        table = Table(Column(width=19, style="cyan"), Column(ratio=1), box=None, show_header=False, expand=True)
        for name, text in rows.items():
            table.add_row(plain(name), plain(text))
        yield from (Text(title, "bold"), table)


def verb_at_hand(desk: Desk, line: str) -> Iterator[Text]:
    """For a line as far as it goes, or for a verb alone."""
    name = line.split()[-1]
    with suppress(Refusal):
        name = desk.shorthand.opened(line)[1].verb.name
    return verbs_in_full(verb_help(name, desk.shorthand.lexicon.rules))
