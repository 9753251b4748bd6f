"""`footfall demo`."""

from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from ...engine import Campaign, for_shell
from ...journal.files import SUFFIX
from ..journals import named_journal
from ..options import JournalOption, Json
from ..output import console, show, show_json, show_markdown
from ..terminal.render.board import board


def demo(
    name: Annotated[
        str, typer.Argument(description="evening, tokens, alert, states, opposed, dnd, pf2e or map.")
    ] = "evening",
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Play a bundled evening into a new journal, and show its board and recap."""
    names = (Path(f"demo{f'-{number}' if number > 1 else ''}{SUFFIX}") for number in count(1))
    path = named_journal(journal) or next(path for path in names if not path.exists())
    with Campaign.demo(path, name) as campaign:
        if json:
            show_json({"journal": str(path), "status": campaign.status(), "recap": campaign.recap()})
            return
        show_markdown(campaign.recap())
        show("", board(campaign.status(), console().width), "")
    command = f"footfall -j {for_shell(str(path))}"
    show(f"It is all in {path}. Try `{command} log`, or `play`, `undo` or `why Vex` in place of `log`.")
    show(f"`{command} serve` opens the table in a browser, with a live page for players.")
