"""`footfall secrets`."""

from typing import Annotated

import typer

from ..journals import opened
from ..options import JournalOption, Json
from ..output import show_branch, show_json, show_lines
from ..terminal.render.secrets import secrets_lines


def secrets(
    everything: Annotated[
        bool, typer.Option("--all", description="Every secret action, and not only the latest.")
    ] = False,
    journal: JournalOption = None,
    json: Json = False,
) -> None:
    """List what players have not been told yet, each with the line that reveals it."""
    with opened(journal) as campaign:
        untold = campaign.secrets()
        show_branch(campaign.current_branch, errors=json)
    if json:
        show_json(untold)
    else:
        show_lines(secrets_lines(untold, everything=everything))
