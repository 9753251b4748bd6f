"""`footfall merge`."""

from pathlib import Path
from typing import Annotated

import typer

from ...engine.history import Stopped
from ..journals import opened
from ..options import DryRun, JournalOption, Json, journal_to_repeat
from ..output import show_branch, show_json, show_lines
from ..terminal.render.merge import merge_lines


def merge(
    other: Annotated[
        Path, typer.Argument(metavar="OTHER", readable=False, description="Another copy. It is only read.")
    ],
    as_: Annotated[
        str | None, typer.Option("--as", metavar="NAME", description="Keep its main as a what-if, exactly as played.")
    ] = None,
    also: Annotated[
        list[str] | None,
        typer.Option(metavar="EDIT", description="An edit to its new lines, as for `amend`, by its numbers."),
    ] = None,
    dry_run: DryRun = False,
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """Bring in what another copy of this journal has."""
    with opened(journal, besides=other) as campaign:
        try:
            merged = campaign.merge(other, as_=as_, edits=also or (), dry_run=dry_run)
        except Stopped as stopped:
            stopped.hint += journal_to_repeat(journal)
            raise
        show_branch(campaign.current_branch, errors=json)
    if json:
        show_json(merged)
    else:
        show_lines(merge_lines(merged))
