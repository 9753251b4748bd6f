"""`footfall recover`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from ...engine import Campaign
from ...journal.files import SUFFIX
from ...journal.text import counted
from ..journals import crowding_warning, journal_path, named_journal
from ..options import JournalOption, Json
from ..output import progress_bar, show, show_json
from ..terminal.render.recovery import loss_lines


def recover(
    file: Annotated[
        Path | None, typer.Argument(readable=False, description="The new journal, or the damaged one.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", readable=False, description="The new journal.")
    ] = None,
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Copy all that is sound from a damaged journal into a new one, and say what was left."""
    # A journal that exists cannot be the one to make, so `recover OLD.footfall` can only mean the damaged one.
    if file and (output or (file.suffix == SUFFIX and os.path.lexists(file) and not named_journal(journal))):
        damaged, path = file, output
    else:
        damaged, path = journal_path(journal), file or output
    path = path or damaged.with_name(f"{damaged.stem}-recovered{SUFFIX}")
    with progress_bar("Recovering") as progress:
        recovery = Campaign.recover(damaged, path, progress=progress)
    if json:
        show_json(recovery)
    else:
        kept = counted(recovery.kept, "entry", "entries")
        show(f"Copied {kept} to {path}. {damaged} is as it was.{crowding_warning(path)}", *loss_lines(recovery))
